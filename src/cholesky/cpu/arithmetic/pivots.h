/* The arithmetic of A = L L'. Every pivot and every product of L with L' is made here. */
#ifndef CHOLESKY_CPU_ARITHMETIC_PIVOTS_H
#define CHOLESKY_CPU_ARITHMETIC_PIVOTS_H

#include "cholesky/cpu/arithmetic/vector.h"

#include <math.h>

/* For j from `first` up to `end`, sums(i, j) loses a(i) b(j). Both are of one column of L. */
INLINE void subtract_column(int first, int end, int vectors, sliver_column *sums, const vector *a,
                            const real *b) {
    UNROLLED for (int j = first; j < end; j++) {
        UNROLLED for (int v = 0; v < vectors; v++) sums[j][v] -= a[v] * b[j];
    }
}

INLINE real root_of_pivot(real pivot) {
    if (!(pivot > 0 && pivot < INFINITY)) return NAN;
    return _Generic(pivot, float : sqrtf, double : sqrt)(pivot);
}

INLINE void factor_corner(int size, real *a, int64_t leading, real *reciprocals) {
    real l[STRIP][STRIP];
    UNROLLED for (int j = 0; j < size; j++) {
        UNROLLED for (int i = j; i < size; i++) l[j][i] = a[i + j * leading];
    }
    UNROLLED for (int j = 0; j < size; j++) {
        real root = root_of_pivot(l[j][j]), reciprocal = 1 / root;
        UNROLLED for (int i = 0; i < j; i++) a[i + j * leading] = 0;
        a[j + j * leading] = root;
        reciprocals[j] = reciprocal;
        UNROLLED for (int i = j + 1; i < size; i++) a[i + j * leading] = l[j][i] *= reciprocal;
        UNROLLED for (int k = j + 1; k < size; k++) {
            UNROLLED for (int i = k; i < size; i++) l[k][i] -= l[j][i] * l[j][k];
        }
    }
}

#endif
