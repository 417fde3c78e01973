/* The solves for many right-hand sides. The vectors run across those, and the elements of L are
 * broadcast, so one routine serves L and its transpose. */
#ifndef CHOLESKY_CPU_ARITHMETIC_SUBSTITUTION_MANY_H
#define CHOLESKY_CPU_ARITHMETIC_SUBSTITUTION_MANY_H

#include "cholesky/cpu/arithmetic/vector.h"

enum { DOUBLE_SLIVER = SLIVER_VECTORS * DOUBLE_LANES };

typedef doubles sliver_row[SLIVER_VECTORS];

/* How many of a sliver's columns are in its vector v, of `vectors`. */
INLINE int columns_in(int v, int vectors, int columns) {
    return v < vectors - 1 ? DOUBLE_LANES : columns - v * DOUBLE_LANES;
}

INLINE void subtract_known(int rows, int vectors, int columns, sliver_row *sums,
                           const block_update *u, const real *l, int32_t depth) {
    const double *known = u->known;
    const int32_t *known_rows = u->known_rows;
    int64_t row_step = u->row_step, depth_step = u->depth_step, pitch = u->pitch;
    for (int32_t k = 0; k < depth; k++, l += depth_step) {
        const double *from = known + (known_rows ? known_rows[k] : k) * pitch;
        sliver_row x;
        __builtin_prefetch(l + (2 * STRIP - 1) * row_step);
        UNROLLED for (int v = 0; v < vectors; v++) {
            x[v] = load_doubles(from + v * DOUBLE_LANES, columns_in(v, vectors, columns));
        }
        UNROLLED for (int i = 0; i < rows; i++) {
            double factor = l[i * row_step];
            UNROLLED for (int v = 0; v < vectors; v++) sums[i][v] -= x[v] * factor;
        }
    }
}

INLINE void solve_corner(int rows, int vectors, sliver_row *x, const real *l, int64_t row_step,
                         int64_t depth_step) {
    UNROLLED for (int k = 0; k < rows; k++, l += depth_step) {
        double reciprocal = 1.0 / l[k * row_step];
        UNROLLED for (int v = 0; v < vectors; v++) x[k][v] *= reciprocal;
        UNROLLED for (int i = k + 1; i < rows; i++) {
            double factor = l[i * row_step];
            UNROLLED for (int v = 0; v < vectors; v++) x[i][v] -= x[k][v] * factor;
        }
    }
}

INLINE void update_strip(int rows, int vectors, int columns, const block_update *u, int32_t first) {
    const real *l = (const real *)u->l + first * u->row_step;
    int64_t pitch = u->pitch;
    double *unknown = u->unknown + first * pitch;
    sliver_row sums[STRIP];
    UNROLLED for (int i = 0; i < rows; i++) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            const double *from = unknown + i * pitch + v * DOUBLE_LANES;
            sums[i][v] =
                u->is_fresh ? (doubles){0} : load_doubles(from, columns_in(v, vectors, columns));
        }
    }
    subtract_known(rows, vectors, columns, sums, u, l, u->is_triangle ? first : u->depth);
    if (u->is_triangle)
        solve_corner(rows, vectors, sums, l + first * u->depth_step, u->row_step, u->depth_step);
    UNROLLED for (int i = 0; i < rows; i++) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            store_doubles(unknown + i * pitch + v * DOUBLE_LANES, sums[i][v],
                          columns_in(v, vectors, columns));
        }
    }
}

INLINE void update_sliver(int vectors, int columns, const block_update *u) {
    for (int32_t i = 0; i < u->rows; i += STRIP)
        WITH_CONSTANT(MIN(STRIP, u->rows - i), update_strip, vectors, columns, u, i)
}

FUNCTION void update_block(const block_update *whole) {
    block_update u = *whole;
    for (int32_t first = 0; first < u.columns; first += DOUBLE_SLIVER) {
        int columns = MIN(DOUBLE_SLIVER, u.columns - first);
        u.known = whole->known + first;
        u.unknown = whole->unknown + first;
        if (columns > 2 * DOUBLE_LANES)
            update_sliver(3, columns, &u);
        else if (columns > DOUBLE_LANES)
            update_sliver(2, columns, &u);
        else
            update_sliver(1, columns, &u);
    }
}

#endif
