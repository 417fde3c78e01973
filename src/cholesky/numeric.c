/* Taking in values, and factoring them. */
#include "cholesky/solver.h"

#include <anywarp/memory.h>

aw_status solver_for_items(aw_stream *stream, const aw_cholesky *solver, item_job job,
                           item_step step, int64_t count) {
    job.step = (int32_t)step;
    job.count = count;
    return solver->analysis->engine->for_items(stream, &solver->factor, &job);
}

/* The engine then loads the scaled copy as if it were the caller's. */
static aw_status load_scaled(aw_stream *stream, aw_cholesky *solver, item_job job) {
    const safeguards *guards = &solver->factor.guards;
    TRY(solver_for_items(stream, solver, job, SCALE_DIAGONAL, guards->rows));
    TRY(solver_for_items(stream, solver, job, SCALE_VALUES, guards->value_count));
    return solver->analysis->engine->load(
        stream, &solver->factor, guards->scaled_values,
        AW_VALUES_OPTIONS(.stride = guards->value_count,
                          .added_diagonal = guards->scaled_diagonal));
}

/* Measures an indefinite matrix, and has the job take its diagonal from what that leaves. */
static aw_status measure(aw_stream *stream, const aw_cholesky *solver, item_job *job) {
    const safeguards *guards = &solver->factor.guards;
    TRY(solver_for_items(stream, solver, *job, MEASURE_DIAGONAL, guards->rows));
    TRY(solver_for_items(stream, solver, *job, MEASURE_VALUES, guards->value_count));
    job->relative_damping = -1;
    job->damping = 0;
    job->added_diagonal = guards->shifted_diagonal;
    return AW_OK;
}

static aw_status take_values(aw_stream *stream, aw_cholesky *solver, const void *values,
                             const aw_values_options *options, bool may_scale) {
    const safeguards *guards = &solver->factor.guards;
    item_job job = {.power = may_scale,
                    .input = values,
                    .added_diagonal = options->added_diagonal,
                    .stride = options->stride,
                    .damping = options->damping,
                    .relative_damping = options->relative_damping,
                    .signs = options->signs,
                    .shift = options->shift,
                    .pivot_threshold = options->pivot_threshold,
                    .pivot_replacement = options->pivot_replacement};
    if (is_signed(&solver->factor)) TRY(measure(stream, solver, &job));
    aw_values_options how = {.stride = job.stride,
                             .damping = job.damping,
                             .relative_damping = job.relative_damping,
                             .added_diagonal = job.added_diagonal};
    TRY(guards->scales ? load_scaled(stream, solver, job)
                       : solver->analysis->engine->load(stream, &solver->factor, values, &how));
    if (is_signed(&solver->factor))
        TRY(solver_for_items(stream, solver, job, SET_RULES, guards->rows));
    if (!guards->mirror_count) return AW_OK;
    uint64_t zero = 0;
    TRY(aw_fill_async(stream, guards->diagnoses, &zero, sizeof zero,
                      (size_t)guards->members * sizeof(diagnosis) / sizeof zero));
    return solver_for_items(stream, solver, job, COMPARE_MIRRORS, guards->mirror_count);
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
    bool may_scale = goes_on && solver->analysis->plan.factored_stages == solver->info.stage_count;
    if (solver->info.rows) TRY(take_values(stream, solver, values, &options, may_scale));
    return solver_move_to(stream, solver, 0);
}

static aw_status advance(aw_stream *stream, aw_cholesky *solver, int64_t from, int64_t to) {
    if (solver->info.cut_rows[from] < solver->info.cut_rows[to])
        TRY(solver->analysis->engine->eliminate(stream, &solver->factor,
                                                phases_between(solver->factor.plan, from, to)));
    return solver_move_to(stream, solver, to);
}

aw_status aw_cholesky_load(aw_stream *stream, aw_cholesky *solver, const void *values,
                           const aw_values_options *options) {
    return load(stream, solver, values, options, false, __func__);
}

aw_status aw_cholesky_advance(aw_stream *stream, aw_cholesky *solver, int64_t from_cut,
                              int64_t to_cut) {
    TRY(solver_ready(stream, solver, __func__));
    TRY(solver_check_cuts(solver, from_cut, to_cut, __func__));
    TRY(solver_is_at(stream, solver, from_cut, __func__));
    return advance(stream, solver, from_cut, to_cut);
}

aw_status aw_cholesky_factor(aw_stream *stream, aw_cholesky *solver, const void *values,
                             const aw_values_options *options) {
    TRY(load(stream, solver, values, options, true, __func__));
    return advance(stream, solver, 0, solver->analysis->plan.factored_stages);
}
