/* A x = b on the host, and what a file has to be to give one. */
#ifndef TOOLS_SOLVE_SYSTEM_H
#define TOOLS_SOLVE_SYSTEM_H

#include "solve/market.h"

#include <anywarp/cholesky.h>

/* The lower triangle of a symmetric matrix by rows, with columns ascending. Each row ends in a
 * diagonal element, which is positive unless the matrix was read as indefinite. */
typedef struct triangle {
    int32_t rows;
    int32_t *starts, *columns;
    double *values;
    /* For an indefinite matrix. */
    int32_t added_zeros; /* on the diagonal, where the file has nothing */
    double *largest;     /* the greatest magnitude in each whole row */
} triangle;

/* What a row is measured by. `values` stands in for A's own. */
static inline double triangle_row_size(const triangle *self, const double *values, int32_t row) {
    return self->largest ? self->largest[row] : values[self->starts[row + 1] - 1];
}

typedef struct linear_system {
    const char *name; /* of A's file */
    triangle a;
    int32_t sides; /* columns of b */
    double *b;     /* column-major, or NULL for A x ones */
} linear_system;

/* Ends a refusal of a matrix that may only be indefinite. */
#define TRY_SYMMETRIC ". If it is indefinite, use --kind symmetric"

/* AW_ERROR_NOT_POSITIVE_DEFINITE if the matrix is unsymmetric, or its diagonal shows that it is
 * not of this kind, and AW_ERROR_SINGULAR if a row is empty. `warnings` gains a line for each
 * liberty that was taken. Free it after a failure too. */
aw_status triangle_from_market(const market *file, aw_matrix_kind kind, triangle *self,
                               buffer *warnings);
void triangle_free(triangle *self);

/* The same from files. `b_path` may be NULL. */
aw_status system_read(const char *a_path, const char *b_path, aw_matrix_kind kind,
                      linear_system *self, buffer *warnings);
void system_free(linear_system *self);

/* Member q of a batch has its diagonal scaled by 1 + q / 1024. */
void system_member_values(const linear_system *self, int64_t member, double *values);

/* Here and below, `values` stands in for A's own. `work` has an element for each row. */
aw_status system_times_ones(const linear_system *self, const double *values, long double *work,
                            double *b);

typedef struct solution_errors {
    double residual;       /* |b - A x| / |b|, or |A x| if b is zero */
    double backward_error; /* |b - A x| / (|A| |x| + |b|) */
} solution_errors;

/* For one vector. `work` has two elements for each row here, and is left with b - A x first. */
solution_errors system_errors(const linear_system *self, const double *values, const double *x,
                              const double *b, long double *work);

#endif
