#include "cholesky/iterate/iteration.h"

#include <math.h>
#include <stdlib.h>

enum { THREADS = 256, ROWS_FOR_A_BLOCK = 1024, MOST_BLOCKS = 1024 };

/* It fixes the order of every sum, so it depends on nothing but the rows. */
static int64_t blocks_for(int64_t rows) { return MIN(rows / ROWS_FOR_A_BLOCK + 1, MOST_BLOCKS); }

aw_status iteration_step(const iteration *self, const char *step, const aw_arg *args) {
    aw_kernel *kernel;
    TRY(builtin_kernel(self->solver->device, &kernel, "%s<%s>", step,
                       scalars[self->solver->factor.value_type].name));
    aw_shape shape = shape_of(blocks_for(self->frame.row_count), self->frame.batch.total,
                              block_threads(self->solver, THREADS));
    return aw_launch(self->stream, kernel, &shape, args);
}

aw_status iteration_inner_product(const iteration *self, vector_set left, vector_set right,
                                  purpose why) {
    return iteration_step(self, "inner_product", AW_ARGS(self->frame, left, right, (int)why));
}

aw_status iteration_begin(const iteration *self, vector_set b, vector_set x) {
    const vector_batch *batch = &self->frame.batch;
    TRY(aw_fill_async(self->stream, batch->progress, &(char){0}, 1,
                      (size_t)batch->total * sizeof(progress)));
    TRY(iteration_step(self, "begin", AW_ARGS(self->frame, b, self->b, self->r, x)));
    return iteration_inner_product(self, self->b, self->b, SIZE_OF_B);
}

aw_status iteration_look(iteration *self, bool *is_running) {
    const vector_batch *batch = &self->frame.batch;
    TRY(aw_copy(self->stream, self->seen, batch->progress,
                (size_t)batch->total * sizeof(progress)));
    *is_running = false;
    for (int64_t v = 0; v < batch->total; v++) *is_running |= self->seen[v].state == RUNNING;
    return AW_OK;
}

aw_status iteration_judge(const iteration *self, vector_batch which, vector_set x, vector_set spare,
                          purpose why) {
    TRY(product_launch(self->stream, self->product, &self->matrix, which, -1, x, 1, self->b,
                       self->r));
    TRY(product_bound(self->stream, self->product, &self->matrix, which, x, self->b, spare));
    TRY(iteration_step(self, "find_maxima", AW_ARGS(self->frame, self->r, spare)));
    return iteration_inner_product(self, self->r, self->r, why);
}

vectors iteration_vectors(const iteration *self, vector_set from, vector_set to) {
    return (vectors){.b = from.first,
                     .x = to.first,
                     .count = self->frame.batch.count,
                     .leading = from.leading,
                     .stride = from.stride};
}

aw_status iteration_read_options(iteration *self, const aw_iteration_options *given) {
    aw_iteration_options *options = &self->options;
    size_t first_size = offsetof(aw_iteration_options, preconditioner) + sizeof(int64_t);
    TRY(read_options(options, sizeof *options, given, first_size, self->caller));
    if (!isfinite(options->tolerance) || options->tolerance < 0)
        return invalid("%s: tolerance is %g", self->caller, options->tolerance);
    if (options->most_iterations < 0)
        return invalid("%s: most_iterations is %lld", self->caller,
                       (long long)options->most_iterations);
    if (options->preconditioner < 0 || options->preconditioner > AW_PRECONDITION_NONE)
        return invalid("%s: preconditioner %lld is unknown", self->caller,
                       (long long)options->preconditioner);
    bool is_default = options->tolerance == 0;
    if (is_default)
        options->tolerance = self->solver->factor.value_type == SCALAR_DOUBLE ? 1e-12 : 1e-5;
    self->aim = is_default && self->method->goes_to_floor ? 0 : options->tolerance;
    if (!options->most_iterations) options->most_iterations = self->method->most_iterations;
    return AW_OK;
}

typedef struct workspace {
    auxiliary auxiliary;
    progress *progress;
    double *partial_sums;
    void *vectors[MOST_WORK_VECTORS];
} workspace;

static aw_status workspace_for(aw_cholesky *solver, const method *kind, int64_t capacity,
                               const workspace **found) {
    auxiliary *kept = auxiliary_find(solver, kind, capacity);
    if (!kept) {
        int64_t total = solver->info.members * capacity;
        size_t rows = (size_t)solver->info.rows;
        workspace made = {
            .auxiliary = {.kind = kind, .variant = capacity, .depends_on_members = true}};
        device_array arrays[3 + MOST_WORK_VECTORS] = {
            DEVICE_ARRAY(made.progress, total, NULL),
            DEVICE_ARRAY(made.partial_sums, total * blocks_for(solver->info.rows), NULL)};
        for (int i = 0; i < kind->work_vectors; i++)
            arrays[2 + i] = (device_array){&made.vectors[i], total,
                                           rows * scalars[solver->factor.value_type].bytes, NULL};
        TRY(auxiliary_add(solver, &made.auxiliary, sizeof made, arrays, &kept));
    }
    *found = (const workspace *)kept;
    return AW_OK;
}

static void lay_out(iteration *self, const workspace *space, int64_t count) {
    int64_t rows = self->solver->info.rows;
    const numeric *factor = &self->solver->factor;
    self->frame = (iteration_frame){
        .batch = {count, count * self->solver->info.members, space->progress},
        .rows = self->product->rows,
        .row_count = self->product->row_count,
        .partial_sums = space->partial_sums,
        .diagonal = is_signed(factor) ? factor->guards.row_sizes : factor->diagonal,
        .scales = is_signed(factor) ? NULL : factor->guards.scales,
        .matrix_rows = rows,
        .tolerance = self->options.tolerance,
        .aim = self->aim,
        .sufficient = self->sufficient,
        .most_iterations = self->options.most_iterations,
    };
    for (int i = 0; i < MOST_WORK_VECTORS; i++) {
        vector_set *set = i == 0 ? &self->b : i == 1 ? &self->r : &self->spare[i - 2];
        *set = (vector_set){space->vectors[i], rows, count * rows};
    }
}

/* The vectors that did not converge, and the first of them. */
typedef struct misses {
    int64_t count, member, vector;
    progress progress;
} misses;

static void take_stock(const iteration *self, int64_t first, int64_t vector_count,
                       aw_iteration_report *reports, misses *missed) {
    const vector_batch *batch = &self->frame.batch;
    for (int64_t v = 0; v < batch->total; v++) {
        const progress *seen = &self->seen[v];
        int64_t member = v / batch->count, vector = first + v % batch->count;
        if (reports)
            reports[member * vector_count + vector] =
                (aw_iteration_report){seen->iterations, seen->residual};
        if (seen->state == CONVERGED) continue;
        if (!missed->count++ || member < missed->member)
            *missed = (misses){missed->count, member, vector, *seen};
    }
}

static aw_status report_misses(const iteration *self, const misses *missed, int64_t total) {
    static const char *const causes[] = {
        [STAGNATED] = "rounding errors keep it from getting closer",
        [OUT_OF_ITERATIONS] = "no more are allowed",
        [BAD_RHS] = "its right-hand side is not finite",
        [BAD_FACTOR] =
            "the matrix is not finite, or not positive definite at the factor's precision",
        [BAD_MATRIX] = "the matrix is not finite, or not positive definite",
        [BAD_PRECONDITIONER] = "the preconditioner is not finite, or not positive definite"};
    const progress *last = &missed->progress;
    const char *cause = is_signed(&self->solver->factor) && self->method->is_direct &&
                                last->state >= STAGNATED && last->state != BAD_RHS
                            ? "the matrix is singular, or too far from the one that was factored"
                            : causes[last->state];
    return fail(AW_ERROR_NOT_CONVERGED,
                "%s: %lld of %lld vectors missed the tolerance of %.3g. Vector %lld of member %lld "
                "has a residual of %.3g and a backward error of %.3g after %lld iterations: %s",
                self->caller, (long long)missed->count, (long long)total, self->options.tolerance,
                (long long)missed->vector, (long long)missed->member, fabs(last->residual),
                last->backward_error, (long long)last->iterations, cause);
}

/* A capture takes no memory, and so makes do with the widest that there is. */
static aw_status find_workspace(const iteration *self, int64_t count, const workspace **found) {
    aw_cholesky *solver = self->solver;
    if (self->stream->capture) {
        const auxiliary *widest = NULL;
        for (const auxiliary *each = solver->auxiliaries; each; each = each->next)
            if (each->kind == self->method && (!widest || each->variant > widest->variant))
                widest = each;
        *found = (const workspace *)widest;
        if (widest) return AW_OK;
        return invalid("%s: its first use takes memory, so call it once before capturing",
                       self->caller);
    }
    int64_t least = MAX(1, solver->options.right_sides), capacity = least;
    if (self->method->is_direct) {
        solver_make_room(solver, count);
        while (capacity < MIN(count, solver->workspace.capacity)) capacity *= 2;
    }
    while (capacity > least && workspace_for(solver, self->method, capacity, found) != AW_OK)
        capacity /= 2;
    return workspace_for(solver, self->method, capacity, found);
}

aw_status iteration_run(iteration *self, vectors rhs, aw_iteration_report *reports) {
    aw_cholesky *solver = self->solver;
    const workspace *space;
    TRY(find_workspace(self, rhs.count, &space));
    int64_t members = solver->info.members, width = MIN(rhs.count, space->auxiliary.variant);
    self->seen = calloc((size_t)(members * width), sizeof *self->seen);
    if (!self->seen) return out_of_host_memory();

    misses missed = {0};
    aw_status status = AW_OK;
    for (int64_t first = 0; first < rhs.count && status == AW_OK; first += width) {
        size_t skipped = (size_t)(first * rhs.leading) * scalars[solver->factor.value_type].bytes;
        lay_out(self, space, MIN(width, rhs.count - first));
        status = self->method->run(self, set_of((const char *)rhs.b + skipped, &rhs),
                                   set_of((char *)rhs.x + skipped, &rhs));
        if (status == AW_OK && !self->stream->capture)
            take_stock(self, first, rhs.count, reports, &missed);
    }
    free(self->seen);
    TRY(status);
    return missed.count ? report_misses(self, &missed, members * rhs.count) : AW_OK;
}
