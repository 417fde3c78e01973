/* Iterative refinement. */
#include "cholesky/iterate/iteration.h"

/* It goes on from the latest trial, and x keeps the best. */
static aw_status refine(iteration *self, vector_set b, vector_set x) {
    vector_set r = self->r, trial = self->spare[0];
    sweep_span whole = {0, self->solver->info.stage_count, true, true};
    TRY(iteration_begin(self, b, trial));
    for (bool is_running = true; is_running;) {
        TRY(solver_sweep(self->stream, self->solver, whole, iteration_vectors(self, r, r)));
        TRY(iteration_step(self, "correct", AW_ARGS(self->frame, r, trial)));
        TRY(iteration_judge(self, self->frame.batch, trial, self->spare[1],
                            RESIDUAL_OF_REFINEMENT));
        TRY(iteration_step(self, "copy_best", AW_ARGS(self->frame, trial, x)));
        TRY(iteration_look(self, &is_running));
    }
    return AW_OK;
}

static const method refinement = {.work_vectors = 4,
                                  .most_iterations = 30,
                                  .goes_to_floor = true,
                                  .is_direct = true,
                                  .run = refine};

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
    TRY(iteration_run(&self, rhs, reports));
    /* The backward error is small for a singular matrix too, and for half of an unsymmetric one. */
    return solver->has_passed_check ? AW_OK : aw_cholesky_check(stream, solver, 0, NULL);
}
