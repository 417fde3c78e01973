/* Mehrotra's predictor and corrector. With multipliers z >= 0 for x >= 0, each step is Newton's for
 *
 *     P x + q + A'y - z = 0,   A x = b,   x z = target,
 *
 * which, once dz is eliminated, is
 *
 *     [ P + z/x  A' ] [ dx ]   [ -(P x + q + A'y) + target/x ]
 *     [ A        0  ] [ dy ] = [ b - A x                     ],   dz = (target - z dx)/x - z.
 *
 * Only the diagonal z/x changes, so the matrix is analysed and copied to the device once. The
 * vectors stay on the host, for brevity. */
#include "interior_point.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ITERATIONS = 60 };
static const double tolerance = 1e-9, regularization = 1e-8, step_back = 0.995;

typedef struct method {
    const quadratic_program *program;
    int32_t n, rows;
    aw_stream *stream;
    aw_cholesky *solver;
    /* On the device. */
    double *values, *diagonal, *vector;
    int8_t *signs;
    /* On the host. y follows x, and dy follows dx. */
    double *x, *z, *dx, *dz, *targets;
    double *residual; /* P x + q + A'y, and then A x - b */
} method;

void check(aw_status status) {
    if (status == AW_OK) return;
    fprintf(stderr, "%s\n", aw_last_error());
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (memory) return memory;
    fputs("out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static size_t vector_bytes(const method *self) { return (size_t)self->rows * sizeof(double); }

static void *on_device(const method *self, const void *host, size_t bytes) {
    void *copy;
    check(aw_alloc(aw_stream_device(self->stream), AW_MEMORY_DEVICE, bytes, &copy));
    check(aw_copy(self->stream, copy, host, bytes));
    return copy;
}

/* Near the solution the matrix is all but singular, by design, and its steps are still good. */
static void set_up(method *self) {
    const quadratic_program *program = self->program;
    size_t rows = (size_t)self->rows;
    check(aw_cholesky_analyze(
        aw_stream_device(self->stream),
        AW_PATTERN(.size = self->rows, .starts = program->starts, .indices = program->columns),
        AW_CHOLESKY_OPTIONS(.kind = AW_MATRIX_SYMMETRIC,
                            .flags = AW_CHOLESKY_ALLOW_SINGULAR | AW_CHOLESKY_UNREFINED),
        &self->solver));
    self->z = allocate(5 * rows, sizeof(double));
    self->dx = self->z + rows;
    self->dz = self->dx + rows;
    self->targets = self->dz + rows;
    self->residual = self->targets + rows;
    int8_t *signs = allocate(rows, 1);
    for (int32_t i = 0; i < self->rows; i++) {
        signs[i] = i < self->n ? 1 : -1;
        self->x[i] = self->z[i] = i < self->n;
    }
    self->signs = on_device(self, signs, rows);
    self->values = on_device(self, program->values, (size_t)program->starts[rows] * sizeof(double));
    self->diagonal = on_device(self, self->z, vector_bytes(self));
    self->vector = on_device(self, self->z, vector_bytes(self));
    free(signs);
}

static void tear_down(method *self) {
    aw_cholesky_destroy(self->solver);
    void *arrays[] = {self->values, self->diagonal, self->vector, self->signs};
    for (int i = 0; i < 4; i++) check(aw_free(aw_stream_device(self->stream), arrays[i]));
    free(self->z);
}

typedef struct progress {
    double objective, infeasibility, gap; /* the last two are relative */
} progress;

static progress measure(const method *self) {
    const quadratic_program *program = self->program;
    double *residual = self->residual, *x = self->x, size = 1;
    progress now = {0};
    for (int32_t i = 0; i < self->rows; i++) {
        residual[i] = i < self->n ? program->q[i] : -program->b[i - self->n];
        size = fmax(size, fabs(residual[i]));
        if (i < self->n) now.objective += program->q[i] * x[i];
        for (int32_t k = program->starts[i]; k < program->starts[i + 1]; k++) {
            int32_t j = program->columns[k];
            double value = program->values[k] / (i == j ? 2 : 1);
            residual[i] += value * x[j];
            residual[j] += value * x[i];
            if (i < self->n) now.objective += value * x[i] * x[j];
        }
    }
    for (int32_t i = 0; i < self->rows; i++) {
        now.infeasibility = fmax(now.infeasibility, fabs(residual[i] - self->z[i]) / size);
        now.gap += x[i] * self->z[i] / (1 + fabs(now.objective));
    }
    return now;
}

/* The shift makes the matrix quasi-definite, so that it factors in any order, even if some
 * constraints repeat others. False if the iterates have overflowed. */
static bool factor(const method *self) {
    double *ratios = self->dz;
    for (int32_t i = 0; i < self->n; i++) {
        ratios[i] = self->z[i] / self->x[i];
        if (!isfinite(ratios[i])) return false;
    }
    check(aw_copy(self->stream, self->diagonal, ratios, vector_bytes(self)));
    check(aw_cholesky_factor(self->stream, self->solver, self->values,
                             AW_VALUES_OPTIONS(.added_diagonal = self->diagonal,
                                               .signs = self->signs, .shift = regularization)));
    return true;
}

/* Refinement takes the shift out again. If it falls short, the step may still be of use, and the
 * next residuals will tell. Gives the longest step that keeps x and z from going below zero. */
static double find_step(const method *self) {
    double *x = self->x, *z = self->z, *dx = self->dx, *dz = self->dz, length = INFINITY;
    for (int32_t i = 0; i < self->rows; i++)
        dx[i] = (i < self->n ? self->targets[i] / x[i] : 0) - self->residual[i];
    check(aw_copy(self->stream, self->vector, dx, vector_bytes(self)));
    aw_status status =
        aw_cholesky_refine(self->stream, self->solver, self->values,
                           AW_VALUES_OPTIONS(.added_diagonal = self->diagonal),
                           AW_ITERATION_OPTIONS(.tolerance = 1e-11, .most_iterations = 5), NULL,
                           self->vector, self->vector, NULL);
    if (status == AW_ERROR_SINGULAR) return 0;
    if (status != AW_ERROR_NOT_CONVERGED) check(status);
    check(aw_copy(self->stream, dx, self->vector, vector_bytes(self)));
    for (int32_t i = 0; i < self->n; i++) {
        dz[i] = (self->targets[i] - z[i] * dx[i]) / x[i] - z[i];
        if (dx[i] < 0) length = fmin(length, -x[i] / dx[i]);
        if (dz[i] < 0) length = fmin(length, -z[i] / dz[i]);
    }
    return length;
}

static double gap_after(const method *self, double length) {
    double sum = 0;
    for (int32_t i = 0; i < self->n; i++)
        sum += (self->x[i] + length * self->dx[i]) * (self->z[i] + length * self->dz[i]);
    return sum;
}

/* The predictor aims at x z = 0, and how far it gets sets the corrector's target. */
static bool take_step(const method *self) {
    if (!factor(self)) return false;
    for (int32_t i = 0; i < self->n; i++) self->targets[i] = 0;
    double length = fmin(1, find_step(self)), gap = gap_after(self, 0);
    double target = pow(gap_after(self, length) / gap, 3) * gap / self->n;
    for (int32_t i = 0; i < self->n; i++) self->targets[i] = target - self->dx[i] * self->dz[i];
    length = fmin(1, step_back * find_step(self));
    if (!(length > 0 && isfinite(gap_after(self, length)))) return false;
    for (int32_t i = 0; i < self->rows; i++) {
        self->x[i] += length * self->dx[i];
        self->z[i] += length * self->dz[i];
    }
    return true;
}

outcome minimize(aw_stream *stream, const quadratic_program *program, double *solution, FILE *log) {
    method self = {program, program->variables, program->variables + program->constraints,
                   .stream = stream};
    self.x = solution;
    set_up(&self);
    outcome result = {0};
    for (;; result.iterations++) {
        progress now = measure(&self);
        if (log)
            fprintf(log, "%2d  objective %.10g, infeasibility %.1e, gap %.1e\n", result.iterations,
                    now.objective, now.infeasibility, now.gap);
        result.objective = now.objective;
        result.is_optimal = now.infeasibility < tolerance && now.gap < tolerance;
        if (result.is_optimal || result.iterations == MOST_ITERATIONS || !take_step(&self)) break;
    }
    tear_down(&self);
    return result;
}
