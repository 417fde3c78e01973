/* Preconditioned conjugate gradients on a Schur complement. */
#include "cholesky/iterate/preconditioner.h"

/* What is queued past the end is skipped, but still takes its launches. */
static int steps_between_looks(aw_preconditioner kind) {
    return kind == AW_PRECONDITION_FLOAT_FACTOR         ? 1
           : kind == AW_PRECONDITION_BLOCK_GAUSS_SEIDEL ? 2
                                                        : 8;
}

static aw_status take_step(const iteration *self, vector_set x) {
    vector_set r = self->r, z = self->spare[0], p = self->spare[1], q = self->spare[2];
    if (self->preconditioner->kind == AW_PRECONDITION_NONE)
        z = r;
    else
        TRY(precondition(self, r, z, q));
    TRY(iteration_inner_product(self, r, z, ALIGNMENT));
    TRY(iteration_step(self, "turn", AW_ARGS(self->frame, z, p)));
    TRY(product_launch(self->stream, self->product, &self->matrix, self->frame.batch, 1, p, 0, q,
                       q));
    TRY(iteration_inner_product(self, p, q, CURVATURE));
    return iteration_step(self, "descend", AW_ARGS(self->frame, p, q, x, r));
}

static aw_status copy_every_row(const iteration *self, vector_set from, vector_set to) {
    iteration whole = *self;
    whole.frame.batch.progress = NULL;
    whole.frame.rows = NULL;
    whole.frame.row_count = self->solver->info.rows;
    return iteration_step(&whole, "copy_best", AW_ARGS(whole.frame, from, to));
}

static aw_status solve(iteration *self, vector_set b, vector_set x) {
    vector_batch all = {.count = self->frame.batch.count, .total = self->frame.batch.total};
    if (b.first != x.first) TRY(copy_every_row(self, b, x));
    TRY(iteration_begin(self, b, x));
    for (bool is_running = true; is_running;) {
        while (is_running) {
            for (int i = steps_between_looks(self->preconditioner->kind); i > 0; i--)
                TRY(take_step(self, x));
            TRY(iteration_look(self, &is_running));
        }
        /* The true residual may send some vectors back to work. */
        TRY(iteration_judge(self, all, x, self->spare[2], RESIDUAL_OF_DESCENT));
        TRY(iteration_look(self, &is_running));
    }
    return AW_OK;
}

static const method conjugate_gradients = {
    .work_vectors = 5, .most_iterations = 1000, .run = solve};

aw_status aw_cholesky_pcg(aw_stream *stream, aw_cholesky *solver, int64_t cut,
                          const aw_iteration_options *options, const aw_vectors *shape,
                          const void *b, void *x, aw_iteration_report *reports) {
    iteration self = {
        .method = &conjugate_gradients, .caller = __func__, .stream = stream, .solver = solver};
    vectors rhs;
    TRY(solver_ready(stream, solver, __func__));
    TRY(refuse_capture(stream, __func__));
    TRY(solver_is_at(stream, solver, cut, __func__));
    TRY(iteration_read_options(&self, options));
    TRY(solver_read_vectors(stream, solver, shape, b, x, FOR_SOLVE, &rhs, __func__));
    if (self.options.preconditioner == AW_PRECONDITION_FLOAT_FACTOR &&
        solver->analysis->plan.factored_stages < solver->info.stage_count)
        return invalid("%s: the analysis is partial, so it has no room for a float factor",
                       __func__);
    TRY(product_at(stream, solver, cut, __func__, &self.product));
    self.matrix = matrix_of_storage(solver, self.product);

    preconditioner chosen = {.kind = (aw_preconditioner)self.options.preconditioner, .cut = cut};
    /* With no rows left, there is nothing to precondition. */
    if (!self.product->row_count) chosen.kind = AW_PRECONDITION_NONE;
    TRY(preconditioner_prepare(stream, solver, &chosen));
    self.preconditioner = &chosen;
    return iteration_run(&self, rhs, reports);
}
