/* How the helpers' kernels are told of their operands. This is C, and the host includes it too.
 * Types are told at run time, so that one kernel serves for all and the module compiles quickly. */
#ifndef COMPAT_CUDA_HIP_VIEWS_CUH
#define COMPAT_CUDA_HIP_VIEWS_CUH

/* The numbers are cudaDataType's. */
enum { OF_FLOATS = 0, OF_DOUBLES = 1, OF_HALVES = 2, OF_BFLOATS = 14 };

/* A step of 0 repeats a vector along that axis. */
typedef struct dense_view {
    void *values;
    int64_t row_step, column_step, type;
} dense_view;

/* One operand of a batch. With a stride of BY_POINTERS, the values are an array of pointers. */
typedef struct batch_view {
    dense_view first;
    int64_t stride;
} batch_view;
enum { BY_POINTERS = -1 };

typedef enum sparse_layout { CSR, CSC, COO, VECTOR /* one row, and no offsets */ } sparse_layout;

typedef struct index_view {
    void *indices;
    int64_t is_wide, base;
} index_view;

typedef struct sparse_view {
    index_view offsets, indices; /* for COO, the offsets are each nonzero's row */
    dense_view values;
    int64_t layout, rows, columns, nonzeros;
} sparse_view;

typedef enum reduction { SUM_OF_SIZES, PLACE_OF_LARGEST, PLACE_OF_SMALLEST } reduction;

typedef struct partial_result {
    double value;
    int64_t place;
} partial_result;

/* A triangle by rows. Each entry is a column, and its value's place in the caller's matrix. */
typedef struct triangle_view {
    const int64_t *order, *offsets, *columns, *places;
} triangle_view;

#endif
