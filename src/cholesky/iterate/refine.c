/* Iterative refinement. */
#include "cholesky/iterate/iteration.h"

#include <stdio.h>

/* It goes on from the latest trial, and x keeps the best. A graph has every step that is allowed,
 * and those that a vector does not need leave it as it is. */
static aw_status refine(iteration *self, vector_set b, vector_set x) {
    vector_set r = self->r, trial = self->spare[0];
    sweep_span whole = {0, self->solver->info.stage_count, true, true};
    TRY(iteration_begin(self, b, trial));
    bool is_running = true;
    for (int64_t step = 0; is_running && step <= self->options.most_iterations; step++) {
        TRY(solver_sweep(self->stream, self->solver, whole, iteration_vectors(self, r, r)));
        TRY(iteration_step(self, "correct", AW_ARGS(self->frame, r, trial)));
        TRY(iteration_judge(self, self->frame.batch, trial, self->spare[1],
                            RESIDUAL_OF_REFINEMENT));
        TRY(iteration_step(self, "copy_best", AW_ARGS(self->frame, trial, x)));
        if (!self->stream->capture) TRY(iteration_look(self, &is_running));
    }
    if (!self->stream->capture) return AW_OK;
    return iteration_step(self, "spoil_misses",
                          AW_ARGS(self->frame, self->solver->factor.guards.diagnoses, x));
}

static const method refinement = {.work_vectors = 4,
                                  .most_iterations = 30,
                                  .goes_to_floor = true,
                                  .is_direct = true,
                                  .run = refine};

/* The backward error is small for a singular matrix too, and for half of an unsymmetric one. And
 * where refinement fails with an indefinite matrix, the check can tell why. */
static aw_status refine_and_check(iteration *self, vectors rhs, aw_iteration_report *reports) {
    aw_cholesky *solver = self->solver;
    aw_status status = iteration_run(self, rhs, reports);
    bool wants_cause = status == AW_ERROR_NOT_CONVERGED && is_signed(&solver->factor);
    if (solver->has_passed_check || (status != AW_OK && !wants_cause)) return status;
    char message[512] = "";
    if (wants_cause) snprintf(message, sizeof message, "%s", aw_last_error());
    TRY(aw_cholesky_check(self->stream, solver, 0, NULL));
    return wants_cause ? fail(status, "%s", message) : AW_OK;
}

aw_status solver_solve_refined(aw_stream *stream, aw_cholesky *solver, vectors rhs,
                               const char *caller) {
    enum { STEPS_IN_A_GRAPH = 4, MIXED_STEPS_IN_A_GRAPH = 8 };
    const numeric *factor = &solver->factor;
    iteration self = {.method = &refinement,
                      .caller = caller,
                      .stream = stream,
                      .solver = solver,
                      .sufficient = 4 * scalars[factor->value_type].epsilon};
    TRY(iteration_read_options(&self, NULL));
    TRY(product_at(stream, solver, CALLERS_VALUES, caller, &self.product));
    self.matrix = matrix_as_kept(solver, self.product, factor->guards.kept_diagonal);
    if (!stream->capture) return refine_and_check(&self, rhs, NULL);
    self.options.most_iterations =
        factor->guards.scales ? MIXED_STEPS_IN_A_GRAPH : STEPS_IN_A_GRAPH;
    TRY(solver_queue_check(stream, solver, solver->info.stage_count, (inspection){0}, caller));
    return iteration_run(&self, rhs, NULL);
}

aw_status aw_cholesky_refine(aw_stream *stream, aw_cholesky *solver, const void *values,
                             const aw_values_options *values_options,
                             const aw_iteration_options *options, const aw_vectors *shape,
                             const void *b, void *x, aw_iteration_report *reports) {
    iteration self = {
        .method = &refinement, .caller = __func__, .stream = stream, .solver = solver};
    aw_values_options how;
    vectors rhs;
    TRY(solver_ready(stream, solver, __func__));
    TRY(refuse_capture(stream, __func__));
    TRY(solver_is_past(stream, solver, solver->info.stage_count, __func__));
    TRY(solver_read_values(stream, solver, values, values_options, &how, __func__));
    TRY(iteration_read_options(&self, options));
    TRY(solver_read_vectors(stream, solver, shape, b, x, FOR_SOLVE, &rhs, __func__));
    TRY(solver_check_apart(solver, values, &how, &rhs, "x", __func__));
    TRY(product_at(stream, solver, CALLERS_VALUES, __func__, &self.product));
    self.matrix = matrix_of_values(solver, self.product, values, &how);
    return refine_and_check(&self, rhs, reports);
}
