/* harness.c times whichever file of solvers/ it is linked with, so that every solver gets the same
 * numbers, the same clock and the same check. Any failure ends the program. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include "matrix.h"

#include <stdbool.h>
#include <stdio.h>

/* A batch of systems A x = b with one pattern, in the host's memory. */
typedef struct problem {
    matrix a;
    bool is_indefinite; /* it needs LDL' */
    int32_t batch, right_hand_sides;
    size_t value_bytes, vector_bytes; /* of `values`, and of each of `b` and `x` */
    double *values;                   /* one matrix after another */
    double *b, *x;                    /* column-major, one matrix's after another */
} problem;

/* What the harness gives a solver. */

__attribute__((noreturn, format(printf, 1, 2))) void die(const char *format, ...);
void *allocate(size_t count, size_t size); /* zeroed */

/* What a solver gives the harness. It works on one problem at a time, and each function returns
 * only when the device is idle. */

/* Takes a word from `--set`, or returns false if the solver has no such setting. */
bool solver_set(const char *setting);

/* Opens the device, and prints the solver's name and version and what it runs on. */
void solver_open(FILE *description);

void solver_upload(const problem *given);
void solver_analyze(void);
void solver_factor(void);
void solver_solve(void);

/* Leaves the solution in the problem's x, and frees all that the problem took. */
void solver_finish(void);

#endif
