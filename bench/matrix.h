/* The symmetric matrices that problems.py writes. */
#ifndef BENCH_MATRIX_H
#define BENCH_MATRIX_H

#include <stddef.h>
#include <stdint.h>

/* The lower triangle in CSR, counting from 0, with the columns of each row ascending. */
typedef struct matrix {
    int32_t rows, nonzeros;
    int32_t *starts, *columns;
    double *values;
} matrix;

/* A file holds the five fields in that order, as they lie in memory. */
matrix matrix_read(const char *path);
void matrix_free(matrix *self);

/* y = A x, where A has this pattern and the given values. */
void matrix_multiply(const matrix *self, const double *values, const double *x, double *y);

typedef double matrix_measure(const matrix *self, const double *values, const double *x,
                              const double *b);
matrix_measure matrix_residual;       /* |b - A x| / |b| in the 2-norm */
matrix_measure matrix_backward_error; /* |b - A x| / (|A| |x| + |b|) in the maximum norm */

#endif
