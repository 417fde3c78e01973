/* Products, triangular division and Cholesky's factorization. All go a sliver of rows at a time,
 * which is kept packed in the nearest cache while the other operand streams past. */
#ifndef CHOLESKY_CPU_ARITHMETIC_FACTORIZATION_H
#define CHOLESKY_CPU_ARITHMETIC_FACTORIZATION_H

#include "cholesky/cpu/arithmetic/pivots.h"

enum { DEPTH = 96 }; /* the most columns of a packed sliver */

INLINE void subtract_packed(int columns, int vectors, sliver_column *sums, const vector *a,
                            const real *b, int64_t leading, int32_t depth) {
    for (int32_t k = 0; k < depth; k++, a += SLIVER_VECTORS, b += leading) {
        __builtin_prefetch(b + 2 * STRIP - 1);
        subtract_column(0, columns, vectors, sums, a, b);
    }
}

/* Products. */

INLINE void multiply_strip(int columns, int vectors, int rows, const product *p, const vector *a,
                           const real *b, real *c) {
    sliver_column sums[STRIP];
    int64_t leading = p->c_leading;
    UNROLLED for (int j = 0; j < columns; j++) {
        __builtin_prefetch(c + j * leading, 1);
        __builtin_prefetch(c + j * leading + rows - 1, 1);
        UNROLLED for (int v = 0; v < vectors; v++) sums[j][v] = (vector){0};
    }
    subtract_packed(columns, vectors, sums, a, b, p->leading, p->depth);
    if (!p->is_fresh) {
        UNROLLED for (int j = 0; j < columns; j++) {
            UNROLLED for (int v = 0; v < vectors; v++) {
                sums[j][v] += load(c + j * leading + v * LANES, rows_in(v, vectors, rows));
            }
        }
    }
    UNROLLED for (int j = 0; j < columns; j++) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            store(c + j * leading + v * LANES, sums[j][v], rows_in(v, vectors, rows));
        }
    }
}

INLINE void multiply_strips(int vectors, int rows, const product *p, const vector *a, real *c,
                            interval columns) {
    for (int32_t j = columns.first; j < columns.end; j += STRIP)
        WITH_CONSTANT(MIN(STRIP, columns.end - j), multiply_strip, vectors, rows, p, a,
                      (const real *)p->b + j, c + j * p->c_leading)
}

INLINE void pack(int vectors, int rows, vector *to, const real *from, int64_t leading,
                 int32_t depth, const real *signs) {
    for (int32_t k = 0; k < depth; k++, to += SLIVER_VECTORS, from += leading) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            vector part = load(from + v * LANES, rows_in(v, vectors, rows));
            to[v] = signs ? part * signs[k] : part;
        }
    }
}

FUNCTION void multiply_sliver(const product *p, int32_t first, int rows, const real *signs) {
    vector a[DEPTH * SLIVER_VECTORS];
    if (signs)
        WITH_VECTORS(rows, pack, a, (const real *)p->a + first, p->leading, p->depth, signs);
    else
        WITH_VECTORS(rows, pack, a, (const real *)p->a + first, p->leading, p->depth, NULL);
    /* At the diagonal, the sliver sheds its top vector as soon as that is above it. */
    interval columns = {0, 0};
    for (int shed = 0; shed < rows && columns.end < p->columns;) {
        int32_t past_top = (first + MIN(rows, shed + LANES) + STRIP - 1) / STRIP * STRIP;
        columns = (interval){columns.end, p->is_lower ? MIN(p->columns, past_top) : p->columns};
        WITH_VECTORS(rows - shed, multiply_strips, p, a + shed / LANES, (real *)p->c + first + shed,
                     columns);
        shed = columns.end - first - (columns.end - first) % LANES;
        if (columns.end >= first + rows) break;
    }
}

FUNCTION void subtract_product(const product *whole) {
    product p = *whole;
    const real *diagonal = p.diagonal;
    real signs[DEPTH];
    for (int32_t k = 0; k < whole->depth; k += DEPTH) {
        p.a = (const real *)whole->a + k * p.leading;
        p.b = (const real *)whole->b + k * p.leading;
        p.depth = MIN(DEPTH, whole->depth - k);
        for (int32_t j = 0; diagonal && j < p.depth; j++)
            signs[j] = sign_of(diagonal[(k + j) * (p.leading + 1)]);
        for (int32_t i = 0; i < p.rows; i += SLIVER)
            multiply_sliver(&p, i, MIN(SLIVER, p.rows - i), diagonal ? signs : NULL);
        p.is_fresh = false;
    }
}

/* Division. */

/* At most DEPTH columns, and the reciprocals of their diagonal. */
typedef struct triangle {
    const real *values, *reciprocals;
    int64_t leading;
    int32_t size;
} triangle;

INLINE void divide_strip(int columns, int vectors, int rows, const triangle *l, int32_t first,
                         vector *solved, real *b) {
    sliver_column x[STRIP];
    int64_t leading = l->leading;
    const real *corner = l->values + first + first * leading, *reciprocals = l->reciprocals + first;
    b += first * leading;
    UNROLLED for (int j = 0; j < columns; j++) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            x[j][v] = load(b + j * leading + v * LANES, rows_in(v, vectors, rows));
        }
    }
    subtract_packed(columns, vectors, x, solved, l->values + first, leading, first);
    UNROLLED for (int j = 0; j < columns; j++) {
        UNROLLED for (int v = 0; v < vectors; v++) x[j][v] *= reciprocals[j];
        subtract_column(j + 1, columns, vectors, x, x[j], corner + j * leading);
    }
    UNROLLED for (int j = 0; j < columns; j++) {
        UNROLLED for (int v = 0; v < vectors; v++) {
            solved[(first + j) * SLIVER_VECTORS + v] = x[j][v];
            store(b + j * leading + v * LANES, x[j][v], rows_in(v, vectors, rows));
        }
    }
}

INLINE void divide_sliver(int vectors, int rows, const triangle *l, real *b) {
    vector solved[DEPTH * SLIVER_VECTORS];
    for (int32_t j = 0; j < l->size; j += STRIP)
        WITH_CONSTANT(MIN(STRIP, l->size - j), divide_strip, vectors, rows, l, j, solved, b)
}

FUNCTION void divide_by_triangle(real *b, int32_t rows, const triangle *l) {
    for (int32_t i = 0; i < rows; i += SLIVER)
        WITH_VECTORS(MIN(SLIVER, rows - i), divide_sliver, l, b + i);
}

/* b becomes b S. */
FUNCTION void apply_signs(real *b, const real *l, int64_t leading, int32_t rows, int32_t columns) {
    for (int32_t j = 0; j < columns; j++, b += leading) {
        if (l[j + j * leading] > 0) continue;
        int32_t i = 0;
        for (; i + LANES <= rows; i += LANES) store(b + i, -load(b + i, LANES), LANES);
        if (i < rows) store(b + i, -load(b + i, rows - i), rows - i);
    }
}

FUNCTION void divide(void *b, const void *l, int64_t leading, int32_t rows, int32_t columns,
                     bool is_signed) {
    real reciprocals[DEPTH];
    for (int32_t j = 0; j < columns; j += DEPTH) {
        const real *beside = (const real *)l + j;
        real *part = (real *)b + j * leading;
        triangle corner = {beside + j * leading, reciprocals, leading, MIN(DEPTH, columns - j)};
        for (int32_t k = 0; k < corner.size; k++)
            reciprocals[k] = 1 / corner.values[k + k * leading];
        if (j)
            subtract_product(&(product){part, b, beside, leading, leading, rows, corner.size, j,
                                        false, false, NULL});
        divide_by_triangle(part, rows, &corner);
    }
    if (is_signed) apply_signs(b, l, leading, rows, columns);
}

/* The factorization. */

/* Of at most DEPTH columns, a strip of rows at a time. */
FUNCTION void factor_by_rows(real *a, int64_t leading, int32_t size, pivot_rule *rules) {
    real reciprocals[DEPTH];
    for (int32_t i = 0; i < size; i += STRIP) {
        int rows = MIN(STRIP, size - i);
        real *left = a + i, *corner = left + i * leading;
        if (i) {
            divide_by_triangle(left, rows, &(triangle){a, reciprocals, leading, i});
            if (rules) apply_signs(left, a, leading, rows, i);
            subtract_product(&(product){corner, left, left, leading, leading, rows, rows, i, false,
                                        false, rules ? a : NULL});
        }
        if (rules) {
            WITH_CONSTANT(rows, factor_signed_corner, corner, leading, reciprocals + i, rules + i)
        } else {
            WITH_CONSTANT(rows, factor_corner, corner, leading, reciprocals + i)
        }
    }
}

FUNCTION void factor(void *values, int64_t leading, int32_t size, pivot_rule *rules) {
    real *a = values;
    for (int32_t i = 0; i < size; i += DEPTH) {
        int32_t rows = MIN(DEPTH, size - i);
        real *left = a + i, *corner = left + i * leading;
        if (i) {
            divide(left, a, leading, rows, i, rules != NULL);
            subtract_product(&(product){corner, left, left, leading, leading, rows, rows, i, true,
                                        false, rules ? a : NULL});
        }
        factor_by_rows(corner, leading, rows, rules ? rules + i : NULL);
    }
    /* Products write above the diagonal, and not only in the corners. */
    if (size <= STRIP) return;
    for (int32_t j = 1; j < size; j++) {
        int above = MIN(j, MAX(LANES, STRIP));
        for (int i = j - above; i < j; i += LANES)
            store(a + i + j * leading, (vector){0}, MIN(LANES, j - i));
    }
}

#endif
