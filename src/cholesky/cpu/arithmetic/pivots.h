/* The arithmetic of A = L L', and of A = L S L' with the signs S on L's diagonal. Every pivot and
 * every product of L with L' is made here. */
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

INLINE real sign_of(real number) {
    return _Generic(number, float : copysignf, double : copysign)(1, number);
}

/* Column j of L is what is left of A's, over the root of the pivot's magnitude. */
INLINE void factor_signed_corner(int size, real *a, int64_t leading, real *reciprocals,
                                 pivot_rule *rules) {
    real l[STRIP][STRIP];
    UNROLLED for (int j = 0; j < size; j++) {
        UNROLLED for (int i = j; i < size; i++) l[j][i] = a[i + j * leading];
    }
    UNROLLED for (int j = 0; j < size; j++) {
        real pivot = l[j][j];
        if (pivot > rules[j].low && pivot < rules[j].high) {
            pivot = (real)rules[j].replacement;
            rules[j].was_used = true;
        }
        real sign = sign_of(pivot), root = root_of_pivot(sign * pivot), reciprocal = 1 / root;
        UNROLLED for (int i = 0; i < j; i++) a[i + j * leading] = 0;
        a[j + j * leading] = sign * root;
        reciprocals[j] = sign * reciprocal;
        UNROLLED for (int i = j + 1; i < size; i++) a[i + j * leading] = l[j][i] *= reciprocal;
        UNROLLED for (int k = j + 1; k < size; k++) {
            UNROLLED for (int i = k; i < size; i++) l[k][i] -= l[j][i] * (sign * l[j][k]);
        }
    }
}

#endif
