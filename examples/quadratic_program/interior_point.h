/* A primal-dual interior-point method for convex quadratic programs:
 *
 *     minimize x'P x / 2 + q'x   such that   A x = b and x >= 0 */
#ifndef INTERIOR_POINT_H
#define INTERIOR_POINT_H

#include <anywarp/anywarp.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct quadratic_program {
    int32_t variables, constraints;
    /* The lower triangle of [P A'; A 0] by rows. A diagonal element that is listed, even as a zero,
     * leaves the ordering free, since it will be regularized. */
    const int32_t *starts, *columns;
    const double *values;
    const double *q, *b;
} quadratic_program;

typedef struct outcome {
    bool is_optimal; /* otherwise the program may be infeasible or unbounded */
    int iterations;
    double objective;
} outcome;

/* `solution` gets x, and then the multipliers y for which P x + q + A'y >= 0. `log` may be NULL. P
 * must be positive semidefinite. A failure of the device ends the process. */
outcome minimize(aw_stream *stream, const quadratic_program *program, double *solution, FILE *log);

void check(aw_status status);
void *allocate(size_t count, size_t size); /* zeroed */

#endif
