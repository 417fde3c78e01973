// A block of SIDE x SIDE threads makes TILE x TILE cells of the product.
#define SIDE 16
#define TILE 64
