/* C = alpha op(A) + beta op(B), which BLAS lacks. */
#include "linalg/dense.h"

#include "base/parallel.h"

/* A tile of a transposed operand stays in the cache while it is read across. */
enum { TILE = 64, ELEMENTS_FOR_A_THREAD = 1 << 16 };

typedef struct sum {
    const dense_problem *problem;
    const void *a, *b;
    void *c;
    size_t tile_rows, tiles_down;
} sum;

#define DEFINE_ADD_COLUMN(name, REAL)                                                        \
    static void name(const sum *work, int64_t j, int64_t top, int64_t bottom) {              \
        const dense_problem *p = work->problem;                                              \
        const REAL *a = work->a, *b = work->b, alpha = (REAL)p->alpha, beta = (REAL)p->beta; \
        __typeof__(REAL) *c = work->c;                                                       \
        const int64_t lda = p->a.leading, ldb = p->b.leading, ldc = p->c.leading;            \
        const bool trans_a = p->trans_a, trans_b = p->trans_b;                               \
        for (int64_t i = top; i < bottom; i++) {                                             \
            REAL value = alpha != 0 ? alpha * a[trans_a ? i * lda + j : j * lda + i] : 0;    \
            if (beta != 0) value += beta * b[trans_b ? i * ldb + j : j * ldb + i];           \
            c[j * ldc + i] = value;                                                          \
        }                                                                                    \
    }

DEFINE_ADD_COLUMN(add_doubles, double)
DEFINE_ADD_COLUMN(add_floats, float)

static void add_tiles(void *context, size_t first, size_t end) {
    const sum *work = context;
    const dense_problem *p = work->problem;
    for (size_t tile = first; tile < end; tile++) {
        int64_t top = (int64_t)(tile % work->tiles_down * work->tile_rows);
        int64_t left = (int64_t)(tile / work->tiles_down * TILE);
        int64_t bottom = MIN(top + (int64_t)work->tile_rows, p->m);
        for (int64_t j = left; j < MIN(left + TILE, p->n); j++)
            (p->is_double ? add_doubles
                          : add_floats)(work, j, p->part == LOWER_TRIANGLE ? MAX(top, j) : top,
                                        p->part == UPPER_TRIANGLE ? MIN(bottom, j + 1) : bottom);
    }
}

void cpu_geam(const dense_problem *p, const void *a, const void *b, void *c, size_t threads) {
    size_t m = (size_t)p->m, n = (size_t)p->n;
    size_t tile_rows = p->trans_a || p->trans_b ? TILE : 64 * TILE;
    sum work = {p, a, b, c, tile_rows, divide_up(m, tile_rows)};
    parallel_for(work.tiles_down * divide_up(n, TILE),
                 MIN(threads, divide_up(m * n, ELEMENTS_FOR_A_THREAD)), add_tiles, &work);
}
