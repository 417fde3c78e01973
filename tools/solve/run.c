#include "solve/run.h"

#include "base/os/os.h"
#include "base/status.h"
#include "solve/progress.h"
#include "statistics.h"

#include <anywarp/memory.h>

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ANALYSES = 3, MOST_SIDES_AT_ONCE = 32 };

typedef struct run {
    aw_stream *stream;
    aw_device *device;
    const linear_system *system;
    const solve_settings *settings;
    solve_result *result;
    size_t value_count, vector_count, element_bytes; /* a member's elements of A, and of b */

    aw_cholesky *solver;
    char *device_values, *device_b, *device_x; /* the whole batch */

    /* The host holds one member at a time. */
    double *values, *ones_product;
    const double *b;
    float *narrow;
    double *corrections;
    long double *work, *error_scales; /* the second for each vector of the batch */
    aw_cholesky_summary *summaries;
    aw_iteration_report *refinements;
    double *times;
} run;

/* Timing */

static aw_status time_once(run *self, aw_status (*step)(run *), double *ms) {
    TRY(aw_stream_wait(self->stream));
    double began = os_seconds();
    TRY(step(self));
    TRY(aw_stream_wait(self->stream));
    *ms = (os_seconds() - began) * 1e3;
    return AW_OK;
}

/* If the step is to be repeated, the run that came before was its warm-up. */
static aw_status time_repeats(run *self, aw_status (*step)(run *), const char *doing, double *ms) {
    int64_t count = self->settings->repeat;
    if (count == 1) return AW_OK;
    for (int64_t i = 0; i < count; i++) {
        progress_set("%s, %" PRId64 " of %" PRId64, doing, i + 1, count);
        TRY(time_once(self, step, &self->times[i]));
    }
    *ms = median(self->times, (size_t)count);
    return AW_OK;
}

/* The steps that are timed */

/* Refinement is asked for by name below, for its count of steps. */
static aw_status analyze(run *self) {
    const triangle *a = &self->system->a;
    const solve_settings *settings = self->settings;
    bool is_indefinite = settings->kind == AW_MATRIX_SYMMETRIC;
    const void *values = self->element_bytes == sizeof(float) ? (void *)self->narrow : a->values;
    return aw_cholesky_analyze(
        self->device, AW_PATTERN(.size = a->rows, .starts = a->starts, .indices = a->columns),
        AW_CHOLESKY_OPTIONS(.precision = settings->precision, .members = settings->batch,
                            .right_sides = MIN(self->system->sides, MOST_SIDES_AT_ONCE),
                            .ordering = settings->ordering, .threads = settings->threads,
                            .memory_limit = settings->memory_limit, .kind = settings->kind,
                            .flags = is_indefinite ? AW_CHOLESKY_UNREFINED : 0,
                            .typical_values = is_indefinite ? values : NULL),
        &self->solver);
}

static aw_status reserve(run *self) { return aw_cholesky_reserve(self->solver, 0); }

static aw_status factor(run *self) {
    return aw_cholesky_factor(self->stream, self->solver, self->device_values, NULL);
}

static aw_status solve(run *self) {
    const aw_vectors *shape = AW_VECTORS(.count = self->system->sides);
    if (!solve_refines(self->settings))
        return aw_cholesky_solve(self->stream, self->solver, shape, self->device_b, self->device_x);
    aw_status status =
        aw_cholesky_refine(self->stream, self->solver, self->device_values, NULL, NULL, shape,
                           self->device_b, self->device_x, self->refinements);
    self->result->is_unconverged = status == AW_ERROR_NOT_CONVERGED;
    return self->result->is_unconverged ? AW_OK : status;
}

/* Memory */

/* The CPU would grant too much, and the process would be killed once it used it. */
static aw_status check_room(const run *self) {
    size_t free_bytes;
    TRY(aw_device_memory(self->device, &free_bytes, NULL));
    double elements = (double)(self->value_count + 2 * self->vector_count);
    double needed = (double)aw_cholesky_describe(self->solver)->device_bytes +
                    elements * (double)self->element_bytes * (double)self->settings->batch;
    if (needed <= (double)free_bytes) return AW_OK;
    return fail(AW_ERROR_OUT_OF_MEMORY, "out of memory: %s needs %.0f MiB, and %s has %zu MiB free",
                self->system->name, ceil(needed / (1 << 20)), aw_device_describe(self->device)->id,
                free_bytes >> 20);
}

static aw_status narrow(run *self, const double *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fabs(from[i]) > FLT_MAX)
            return invalid("%g is out of range for a float. Use --precision double", from[i]);
        self->narrow[i] = (float)from[i];
    }
    return AW_OK;
}

static aw_status time_analysis(run *self) {
    if (self->element_bytes == sizeof(float)) {
        self->narrow = calloc(MAX(self->value_count, self->vector_count), sizeof *self->narrow);
        if (!self->narrow) return out_of_host_memory();
        TRY(narrow(self, self->system->a.values, self->value_count));
    }
    double times[MOST_ANALYSES], reserving;
    int64_t count = MIN(self->settings->repeat, MOST_ANALYSES);
    for (int64_t i = 0; i < count; i++) {
        progress_set("analysing %d rows, %" PRId64 " of %" PRId64, self->system->a.rows, i + 1,
                     count);
        aw_cholesky_destroy(self->solver);
        self->solver = NULL;
        TRY(time_once(self, analyze, &times[i]));
        TRY(check_room(self));
        TRY(time_once(self, reserve, &reserving));
        times[i] += reserving;
    }
    self->result->analysis_ms = median(times, (size_t)count);
    return AW_OK;
}

static aw_status allocate(run *self) {
    size_t batch = (size_t)self->settings->batch, rows = (size_t)self->system->a.rows;
    self->values = calloc(self->value_count, sizeof *self->values);
    self->ones_product = calloc(rows, sizeof *self->ones_product);
    self->work = calloc(2 * rows, sizeof *self->work);
    self->corrections = calloc(self->vector_count, sizeof *self->corrections);
    self->error_scales = calloc(batch * (size_t)self->system->sides, sizeof *self->error_scales);
    self->summaries = calloc(batch, sizeof *self->summaries);
    self->refinements = calloc(batch * (size_t)self->system->sides, sizeof *self->refinements);
    self->times = calloc((size_t)self->settings->repeat, sizeof *self->times);
    self->result->x = calloc(self->vector_count, sizeof *self->result->x);
    if (!self->values || !self->ones_product || !self->work || !self->summaries ||
        !self->corrections || !self->error_scales || !self->refinements || !self->times ||
        !self->result->x)
        return out_of_host_memory();
    size_t each = batch * self->element_bytes;
    TRY(aw_alloc(self->device, AW_MEMORY_DEVICE, each * self->value_count, &self->device_values));
    TRY(aw_alloc(self->device, AW_MEMORY_DEVICE, each * self->vector_count, &self->device_b));
    return aw_alloc(self->device, AW_MEMORY_DEVICE, each * self->vector_count, &self->device_x);
}

static void release(run *self) {
    aw_cholesky_destroy(self->solver);
    void *on_host[] = {self->values, self->ones_product, self->narrow,
                       self->work,   self->summaries,    self->refinements,
                       self->times,  self->corrections,  self->error_scales};
    for (size_t i = 0; i < COUNT_OF(on_host); i++) free(on_host[i]);
    aw_free(self->device, self->device_values);
    aw_free(self->device, self->device_b);
    aw_free(self->device, self->device_x);
}

/* Members */

static aw_status make_member(run *self, int64_t member) {
    system_member_values(self->system, member, self->values);
    self->b = self->system->b ? self->system->b : self->ones_product;
    if (self->system->b) return AW_OK;
    return system_times_ones(self->system, self->values, self->work, self->ones_product);
}

static aw_status upload(run *self, char *batch, int64_t member, const double *from, size_t count) {
    size_t bytes = count * self->element_bytes;
    char *to = batch + (size_t)member * bytes;
    if (self->element_bytes == sizeof *from) return aw_copy(self->stream, to, from, bytes);
    TRY(narrow(self, from, count));
    return aw_copy(self->stream, to, self->narrow, bytes);
}

static aw_status download(run *self, double *to, const char *batch, int64_t member) {
    size_t bytes = self->vector_count * self->element_bytes;
    const char *from = batch + (size_t)member * bytes;
    if (self->element_bytes == sizeof *to) return aw_copy(self->stream, to, from, bytes);
    TRY(aw_copy(self->stream, self->narrow, from, bytes));
    for (size_t i = 0; i < self->vector_count; i++) to[i] = self->narrow[i];
    return AW_OK;
}

/* Verdicts */

static aw_status refuse_factor(const run *self, int64_t member) {
    int64_t row = self->summaries[member].row + 1;
    char which[64] = "";
    if (member) snprintf(which, sizeof which, " in member %" PRId64, member);
    bool is_double = self->settings->precision == AW_PRECISION_DOUBLE;
    const char *in_float = is_double ? "" : " in float";
    const char *advice = is_double ? "" : ". Try --precision double";
    if (self->settings->kind == AW_MATRIX_SYMMETRIC)
        return fail(AW_ERROR_SINGULAR,
                    "%s is singular%s, or too unstable to factor in this order, at row %" PRId64
                    "%s%s",
                    self->system->name, in_float, row, which, advice);
    return fail(AW_ERROR_NOT_POSITIVE_DEFINITE,
                "%s is not positive definite%s: the pivot of row %" PRId64
                "%s is negative, or zero to rounding%s" TRY_SYMMETRIC,
                self->system->name, in_float, row, which, advice);
}

static aw_status check_factor(run *self) {
    aw_status status =
        aw_cholesky_summarize(self->stream, self->solver, self->summaries, sizeof *self->summaries);
    if (status != AW_OK && status != AW_ERROR_NOT_POSITIVE_DEFINITE && status != AW_ERROR_SINGULAR)
        return status;
    self->result->summary = self->summaries[0];
    self->result->smallest_pivot = INFINITY;
    for (int64_t member = 0; member < self->settings->batch; member++) {
        const aw_cholesky_summary *each = &self->summaries[member];
        self->result->smallest_pivot = fmin(self->result->smallest_pivot, each->smallest_pivot);
        if (each->row >= 0) return refuse_factor(self, member);
    }
    return status;
}

static double largest_magnitude(const double *x, int32_t count) {
    double largest = 0;
    for (int32_t i = 0; i < count; i++) largest = fmax(largest, fabs(x[i]));
    return largest;
}

/* Copies the residual at a scale where neither it nor its solution can leave a float's range, and
 * gives the factor that undoes that. */
static long double scale_residual(const run *self, double *scaled) {
    const triangle *a = &self->system->a;
    long double scale = 0;
    for (int32_t row = 0; row < a->rows; row++)
        scale =
            fmaxl(scale, fabsl(self->work[row]) / sqrt(triangle_row_size(a, self->values, row)));
    for (int32_t row = 0; row < a->rows; row++)
        scaled[row] = scale > 0 ? (double)(self->work[row] / scale) : 0;
    return scale;
}

/* It leaves the member's residuals on the device, in place of b. */
static aw_status check_member(run *self, int64_t member) {
    solve_result *result = self->result;
    int32_t rows = self->system->a.rows;
    TRY(make_member(self, member));
    TRY(download(self, result->x, self->device_x, member));
    for (int32_t side = 0; side < self->system->sides; side++) {
        size_t first = (size_t)side * (size_t)rows;
        int64_t vector = member * self->system->sides + side;
        const double *x = result->x + first;
        solution_errors found =
            system_errors(self->system, self->values, x, self->b + first, self->work);
        double size = largest_magnitude(x, rows);
        if (!isfinite(found.residual) && !result->is_unconverged)
            return fail(AW_ERROR_NOT_CONVERGED,
                        "the solution for column %d is not finite: it is out of range for a %s",
                        side + 1, self->element_bytes == sizeof(float) ? "float" : "double");
        if (!(found.residual <= result->residual)) result->residual = found.residual;
        if (!(found.backward_error <= result->backward_error))
            result->backward_error = found.backward_error;
        result->refinements = MAX(result->refinements, self->refinements[vector].iterations);
        if (!isfinite(found.residual)) continue;
        long double scale = scale_residual(self, self->corrections + first);
        self->error_scales[vector] = scale > 0 ? scale / size : 0;
    }
    return upload(self, self->device_b, member, self->corrections, self->vector_count);
}

/* The error of x is inverse(A) r, and the factor has passed a check that it can solve for that. */
static aw_status estimate_errors(run *self) {
    int32_t rows = self->system->a.rows, sides = self->system->sides;
    TRY(aw_cholesky_solve(self->stream, self->solver, AW_VECTORS(.count = sides), self->device_b,
                          self->device_b));
    for (int64_t member = 0; member < self->settings->batch; member++) {
        TRY(download(self, self->corrections, self->device_b, member));
        for (int32_t side = 0; side < sides; side++) {
            double size = largest_magnitude(self->corrections + (size_t)side * (size_t)rows, rows);
            long double error = size * self->error_scales[member * sides + side];
            self->result->error = fmax(self->result->error, (double)fminl(error, 1));
        }
    }
    return AW_OK;
}

static aw_status run_all(run *self) {
    solve_result *result = self->result;
    int64_t batch = self->settings->batch;
    TRY(time_analysis(self));
    result->info = *aw_cholesky_describe(self->solver);
    result->info.step_count = MIN(result->info.step_count, (int64_t)COUNT_OF(result->steps));
    for (int64_t i = 0; i < result->info.step_count; i++) result->steps[i] = result->info.steps[i];
    result->info.cut_rows = result->info.order = NULL;
    result->info.steps = NULL;
    TRY(allocate(self));
    for (int64_t member = 0; member < batch; member++) {
        progress_set("copying matrix %" PRId64 " of %" PRId64 " to the device", member + 1, batch);
        TRY(make_member(self, member));
        TRY(upload(self, self->device_values, member, self->values, self->value_count));
        TRY(upload(self, self->device_b, member, self->b, self->vector_count));
    }

    progress_set("factoring, %.2g flops", result->info.flops * (double)batch);
    TRY(time_once(self, factor, &result->factor_ms));
    TRY(check_factor(self));
    TRY(time_repeats(self, factor, "factoring", &result->factor_ms));
    progress_set("solving");
    TRY(time_once(self, solve, &result->solve_ms));
    TRY(time_repeats(self, solve, "solving", &result->solve_ms));

    for (int64_t member = batch; member--;) { /* so that x is left as member 0's */
        progress_set("checking solution %" PRId64 " of %" PRId64, batch - member, batch);
        TRY(check_member(self, member));
    }
    return estimate_errors(self);
}

aw_status solve_run(aw_stream *stream, const linear_system *system, const solve_settings *settings,
                    solve_result *result) {
    *result = (solve_result){0};
    bool is_float = settings->precision == AW_PRECISION_FLOAT;
    run self = {.stream = stream,
                .device = aw_stream_device(stream),
                .system = system,
                .settings = settings,
                .result = result,
                .value_count = (size_t)system->a.starts[system->a.rows],
                .vector_count = (size_t)system->a.rows * (size_t)system->sides,
                .element_bytes = is_float ? sizeof(float) : sizeof(double)};
    aw_status status = run_all(&self);
    release(&self);
    return status;
}

aw_status solve_start_up(aw_stream *stream, const solve_settings *settings) {
    int32_t starts[] = {0, 1, 3, 5}, columns[] = {0, 0, 1, 1, 2};
    double values[] = {2, -1, 2, -1, 2};
    linear_system tiny = {
        .name = "the solver", .a = {3, starts, columns, .values = values}, .sides = 1};
    solve_settings once = *settings;
    once.batch = once.repeat = 1;
    once.memory_limit = 0;
    solve_result result;
    aw_status status = solve_run(stream, &tiny, &once, &result);
    free(result.x);
    return status;
}
