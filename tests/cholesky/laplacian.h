/* Problems that are too large for a dense reference. */
#ifndef TESTS_CHOLESKY_LAPLACIAN_H
#define TESTS_CHOLESKY_LAPLACIAN_H

#include "cholesky/solver.h"
#include "cholesky/trial.h"

/* A graph's Laplacian plus the identity, built a row of the lower triangle at a time. */
typedef struct laplacian {
    int32_t rows, count, *starts, *indices;
    double *values;
    bool is_indefinite;
} laplacian;

laplacian laplacian_begin(int32_t most_rows, int32_t most_values);
void join_to(laplacian *self, int32_t earlier);
void end_row(laplacian *self);

/* The grid of seven points. */
laplacian cube(int32_t side);

/* Negates about half of the diagonal, and gives how many elements that is. */
int64_t make_indefinite(laplacian *self);

/* Its solves are not refined, which would hide a small fault. */
aw_cholesky *analysed(const laplacian *self, aw_ordering ordering);

/* Factors, and solves for one column and for many. */
void expect_solution(const laplacian *self, aw_cholesky *solver);

/* After that. The selected inverse gives the diagonal of A times its inverse. */
void expect_inverse(const laplacian *self, aw_cholesky *solver);

#endif
