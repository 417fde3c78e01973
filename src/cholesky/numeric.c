/* Factoring and solving: the checks in front of an engine. */
#include "cholesky/solver.h"

#include "runtime/matrix_argument.h"
#include "runtime/uses.h"

#include <anywarp/memory.h>
#include <inttypes.h>
#include <math.h>

aw_status solver_ready(aw_stream *stream, const aw_cholesky *solver, const char *caller) {
    TRY(stream_ready(stream, caller));
    if (!solver) return invalid("%s: solver is NULL", caller);
    if (solver->device == stream->device) return capture_uses(stream, solver);
    return invalid("%s: the solver is of %s, and the stream of %s", caller,
                   device_id(solver->device), device_id(stream->device));
}

static aw_status check_cuts(const aw_cholesky *solver, int64_t from, int64_t to,
                            const char *caller) {
    TRY(solver_check_cut(solver, from, caller));
    TRY(solver_check_cut(solver, to, caller));
    return from <= to
               ? AW_OK
               : invalid("%s: from_cut, %" PRId64 ", is past to_cut, %" PRId64, caller, from, to);
}

/* A step from one item to the next must clear it, and that many steps must fit in memory. */
static aw_status settle_step(int64_t *step, const char *name, int64_t length, int64_t count,
                             const char *caller) {
    if (!*step) *step = length;
    if (*step < length)
        return invalid("%s: %s is %" PRId64 ", less than %" PRId64, caller, name, *step, length);
    if (*step > INT64_MAX / (int64_t)sizeof(double) / count)
        return invalid("%s: %s, %" PRId64 ", is too large for a count of %" PRId64, caller, name,
                       *step, count);
    return AW_OK;
}

/* `length` elements for each member. */
static matrix_argument members_argument(const aw_cholesky *solver, const char *name,
                                        const void *start, int64_t length, int64_t stride) {
    matrix_argument made =
        array_argument(name, start, length, real_bytes(solver->has_double_values));
    made.count = solver->info.members;
    made.stride = stride;
    return made;
}

static matrix_argument vectors_argument(const aw_cholesky *solver, const char *name,
                                        const void *start, const vectors *rhs) {
    matrix_argument made = members_argument(solver, name, start, solver->info.rows, rhs->stride);
    made.columns = rhs->count;
    made.leading = rhs->leading;
    return made;
}

static matrix_argument added_diagonal_argument(const aw_cholesky *solver, const void *added) {
    int64_t rows = added ? solver->info.rows : 0;
    return members_argument(solver, "added_diagonal", added, rows, rows);
}

aw_status solver_check_values(const aw_stream *stream, const aw_cholesky *solver, const char *name,
                              const void *values, int64_t stride, const char *caller) {
    matrix_argument all = members_argument(solver, name, values, solver->info.value_count, stride);
    return check_matrix(caller, stream, &all);
}

aw_status solver_check_apart(const aw_cholesky *solver, const void *values,
                             const aw_values_options *options, const vectors *rhs,
                             const char *output_name, const char *caller) {
    matrix_argument output = vectors_argument(solver, output_name, rhs->x, rhs);
    matrix_argument added = added_diagonal_argument(solver, options->added_diagonal);
    matrix_argument all =
        members_argument(solver, "values", values, solver->info.value_count, options->stride);
    TRY(check_apart(caller, &output, &added));
    return check_apart(caller, &output, &all);
}

aw_status solver_read_values(const aw_stream *stream, const aw_cholesky *solver, const void *values,
                             const aw_values_options *given, aw_values_options *options,
                             const char *caller) {
    TRY(read_options(options, sizeof *options, given,
                     offsetof(aw_values_options, added_diagonal) + sizeof(void *), caller));
    if (!values && solver->info.value_count) return invalid("%s: values is NULL", caller);
    if (!isfinite(options->damping) || !isfinite(options->relative_damping))
        return invalid("%s: damping and relative_damping must be finite", caller);
    TRY(settle_step(&options->stride, "stride", solver->info.value_count, solver->info.members,
                    caller));
    matrix_argument added = added_diagonal_argument(solver, options->added_diagonal);
    TRY(check_matrix(caller, stream, &added));
    return solver_check_values(stream, solver, "values", values, options->stride, caller);
}

aw_status solver_read_vectors(const aw_stream *stream, const aw_cholesky *solver,
                              const aw_vectors *shape, const void *b, void *x, vector_use use,
                              vectors *rhs, const char *caller) {
    aw_vectors given;
    TRY(read_options(&given, sizeof given, shape, offsetof(aw_vectors, stride) + sizeof(int64_t),
                     caller));
    if (given.count < 0) return invalid("%s: count is %" PRId64, caller, given.count);
    int64_t rows = solver->info.rows, count = MAX(1, given.count);
    const char *input_name = use == FOR_PRODUCT ? "x" : "b";
    const char *output_name = use == FOR_PRODUCT ? "y" : "x";
    if (rows && (!b || !x)) return invalid("%s: %s is NULL", caller, b ? output_name : input_name);
    TRY(settle_step(&given.leading, "leading", rows, count, caller));
    if (!given.stride) given.stride = count * given.leading;
    TRY(settle_step(&given.stride, "stride", (count - 1) * given.leading + rows,
                    solver->info.members, caller));
    *rhs = (vectors){b, x, solver->has_double_values, count, given.leading, given.stride};
    matrix_argument input = vectors_argument(solver, input_name, b, rhs);
    matrix_argument output = vectors_argument(solver, output_name, x, rhs);
    TRY(check_matrix(caller, stream, &input));
    TRY(check_matrix(caller, stream, &output));
    return b == x && use == FOR_SOLVE ? AW_OK : check_apart(caller, &output, &input);
}

/* The engine then loads the scaled copy as if it were the caller's. */
static aw_status load_scaled(aw_stream *stream, aw_cholesky *solver, item_job job) {
    const safeguards *guards = &solver->guards;
    job.step = SCALE_DIAGONAL;
    job.count = guards->rows;
    TRY(solver->engine->for_items(stream, solver, &job));
    job.step = SCALE_VALUES;
    job.count = guards->value_count;
    TRY(solver->engine->for_items(stream, solver, &job));
    return solver->engine->load(stream, solver, guards->scaled_values,
                                AW_VALUES_OPTIONS(.stride = guards->value_count,
                                                  .added_diagonal = guards->scaled_diagonal));
}

static aw_status take_values(aw_stream *stream, aw_cholesky *solver, const void *values,
                             const aw_values_options *options, bool may_scale) {
    const safeguards *guards = &solver->guards;
    item_job job = {.power = may_scale,
                    .input = values,
                    .added_diagonal = options->added_diagonal,
                    .stride = options->stride,
                    .damping = options->damping,
                    .relative_damping = options->relative_damping};
    TRY(guards->scales ? load_scaled(stream, solver, job)
                       : solver->engine->load(stream, solver, values, options));
    if (!guards->mirror_count) return AW_OK;
    uint64_t zero = 0;
    TRY(aw_fill_async(stream, guards->diagnoses, &zero, sizeof zero,
                      (size_t)guards->members * sizeof(diagnosis) / sizeof zero));
    job.step = COMPARE_MIRRORS;
    job.count = guards->mirror_count;
    return solver->engine->for_items(stream, solver, &job);
}

/* A Schur complement is the caller's to read, so a matrix that may stop at a cut is not scaled. */
static aw_status load(aw_stream *stream, aw_cholesky *solver, const void *values,
                      const aw_values_options *given, bool goes_on, const char *caller) {
    aw_values_options options;
    TRY(solver_ready(stream, solver, caller));
    TRY(solver_read_values(stream, solver, values, given, &options, caller));
    if (!solver->memory && stream->capture)
        return invalid("%s: call aw_cholesky_reserve before the stream is captured", caller);
    TRY(aw_cholesky_reserve(solver, 0));
    bool may_scale = goes_on && solver->plan.factored_stages == solver->plan.stage_count;
    if (solver->info.rows) TRY(take_values(stream, solver, values, &options, may_scale));
    return solver_move_to(stream, solver, 0);
}

static aw_status advance(aw_stream *stream, aw_cholesky *solver, int64_t from, int64_t to) {
    if (solver->plan.cut_rows[from] < solver->plan.cut_rows[to])
        TRY(solver->engine->eliminate(stream, solver, solver->factors,
                                      phases_between(solver, from, to)));
    return solver_move_to(stream, solver, to);
}

aw_status aw_cholesky_load(aw_stream *stream, aw_cholesky *solver, const void *values,
                           const aw_values_options *options) {
    return load(stream, solver, values, options, false, __func__);
}

aw_status aw_cholesky_advance(aw_stream *stream, aw_cholesky *solver, int64_t from_cut,
                              int64_t to_cut) {
    TRY(solver_ready(stream, solver, __func__));
    TRY(check_cuts(solver, from_cut, to_cut, __func__));
    TRY(solver_is_at(stream, solver, from_cut, __func__));
    return advance(stream, solver, from_cut, to_cut);
}

aw_status aw_cholesky_factor(aw_stream *stream, aw_cholesky *solver, const void *values,
                             const aw_values_options *options) {
    TRY(load(stream, solver, values, options, true, __func__));
    return advance(stream, solver, 0, solver->plan.factored_stages);
}

aw_status solver_solve(aw_stream *stream, aw_cholesky *solver, factors of, phase_span phases,
                       bool forward, bool backward, vectors rhs) {
    int64_t at_once = solver->options.right_sides;
    int64_t step = rhs.leading * (int64_t)real_bytes(rhs.is_double);
    for (int64_t first = 0; first < rhs.count && solver->info.rows; first += at_once) {
        vectors some = rhs;
        some.b = (const char *)rhs.b + first * step;
        some.x = (char *)rhs.x + first * step;
        some.count = MIN(at_once, rhs.count - first);
        TRY(solver->engine->solve(stream, solver, of, phases, forward, backward, some));
    }
    return AW_OK;
}

static aw_status scale_vectors(aw_stream *stream, aw_cholesky *solver, vectors rhs, int64_t cut,
                               int32_t power) {
    item_job job = {.step = SCALE_VECTORS,
                    .power = power,
                    .count = rhs.count * solver->info.rows,
                    .first = solver->plan.cut_rows[cut],
                    .input = rhs.b,
                    .output = rhs.x,
                    .leading = rhs.leading,
                    .stride = rhs.stride};
    return solver->engine->for_items(stream, solver, &job);
}

/* The stored factor is S L. It takes S b for b, and gives inverse(S) x for x; what is between the
 * two sweeps is the same. The rows past to_cut hold b after a forward sweep, and x before a
 * backward one. */
aw_status solver_sweep(aw_stream *stream, aw_cholesky *solver, sweep_span way, vectors rhs) {
    bool is_scaled = solver->guards.scales != NULL;
    if (is_scaled) {
        TRY(way.forward ? scale_vectors(stream, solver, rhs, way.from_cut, 1)
                        : scale_vectors(stream, solver, rhs, way.to_cut, -1));
        rhs.b = rhs.x;
    }
    TRY(solver_solve(stream, solver, solver->factors,
                     phases_between(solver, way.from_cut, way.to_cut), way.forward, way.backward,
                     rhs));
    if (!is_scaled) return AW_OK;
    return way.backward ? scale_vectors(stream, solver, rhs, way.from_cut, 1)
                        : scale_vectors(stream, solver, rhs, way.to_cut, -1);
}

static aw_status solve(aw_stream *stream, aw_cholesky *solver, sweep_span way,
                       const aw_vectors *shape, const void *b, void *x, const char *caller) {
    vectors rhs;
    TRY(solver_ready(stream, solver, caller));
    TRY(check_cuts(solver, way.from_cut, way.to_cut, caller));
    TRY(solver_is_past(stream, solver, way.to_cut, caller));
    TRY(solver_read_vectors(stream, solver, shape, b, x, FOR_SOLVE, &rhs, caller));
    return solver_sweep(stream, solver, way, rhs);
}

aw_status aw_cholesky_solve(aw_stream *stream, aw_cholesky *solver, const aw_vectors *shape,
                            const void *b, void *x) {
    REQUIRE(solver);
    return solve(stream, solver, (sweep_span){0, solver->plan.stage_count, true, true}, shape, b, x,
                 __func__);
}

aw_status aw_cholesky_forward(aw_stream *stream, aw_cholesky *solver, int64_t from_cut,
                              int64_t to_cut, const aw_vectors *shape, const void *b, void *x) {
    return solve(stream, solver, (sweep_span){from_cut, to_cut, true, false}, shape, b, x,
                 __func__);
}

aw_status aw_cholesky_backward(aw_stream *stream, aw_cholesky *solver, int64_t from_cut,
                               int64_t to_cut, const aw_vectors *shape, const void *b, void *x) {
    return solve(stream, solver, (sweep_span){from_cut, to_cut, false, true}, shape, b, x,
                 __func__);
}
