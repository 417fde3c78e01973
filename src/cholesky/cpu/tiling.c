#include "cholesky/cpu/engine.h"

/* At most `size`, nearly equal, and made of whole slivers. */
static int32_t even_size(int32_t rows, int32_t size) {
    if (rows <= size) return size;
    size_t tiles = divide_up((size_t)rows, (size_t)size);
    return (int32_t)round_up(divide_up((size_t)rows, tiles), LEAST_TILE / 2);
}

tiling tile_supernode(const supernode *f, int32_t size) {
    int32_t others = f->height - f->width;
    tiling self = {f->width, f->height, even_size(f->width, size), even_size(others, size), 0, 0};
    self.pivot_tiles = (int32_t)divide_up((size_t)f->width, (size_t)self.pivot_size);
    self.tiles = self.pivot_tiles + (int32_t)divide_up((size_t)others, (size_t)self.other_size);
    return self;
}

interval tile_rows(const tiling *self, int32_t tile) {
    if (tile < self->pivot_tiles) {
        int32_t first = tile * self->pivot_size;
        return (interval){first, first + MIN(self->pivot_size, self->width - first)};
    }
    int32_t first = self->width + (tile - self->pivot_tiles) * self->other_size;
    return (interval){first, first + MIN(self->other_size, self->height - first)};
}

static int32_t count_below(const int32_t *places, int32_t count, int32_t limit) {
    if (!count || limit <= places[0]) return 0;
    if (limit > places[count - 1]) return count;
    int32_t low = 0;
    while (count) {
        int32_t half = count / 2;
        bool is_below = places[low + half] < limit;
        low += is_below ? half + 1 : 0;
        count = is_below ? count - half - 1 : half;
    }
    return low;
}

interval rows_within(const int32_t *places, int32_t count, interval in_parent) {
    return (interval){count_below(places, count, in_parent.first),
                      count_below(places, count, in_parent.end)};
}
