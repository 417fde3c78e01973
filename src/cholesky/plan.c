#include "cholesky/plan.h"

#include "cholesky/analysis/analysis.h"

void step_clock_start(step_clock *self) {
    static const char *const names[STEP_COUNT] = {"pattern",      "blocks", "ordering", "tree",
                                                  "amalgamation", "layout", "assembly", "tables"};
    for (int s = 0; s < STEP_COUNT; s++) self->steps[s] = (aw_cholesky_step){names[s], 0};
    self->last = os_seconds();
}

void step_clock_end(step_clock *self, analysis_step ended) {
    double now = os_seconds();
    self->steps[ended].seconds += now - self->last;
    self->last = now;
}

aw_status claim_memory(plan *self, int64_t count, size_t item_bytes) {
    /* This much is harmless, and lets a caller with a small limit learn what the solver needs. */
    enum { ALWAYS_GRANTED = 16 << 20 };
    double bytes = (double)self->claimed_bytes + (double)count * (double)item_bytes;
    if (bytes > (double)(SIZE_MAX / 2)) return out_of_host_memory();
    self->claimed_bytes = (size_t)bytes;
    if (!self->memory_limit || self->claimed_bytes <= MAX(self->memory_limit, ALWAYS_GRANTED))
        return AW_OK;
    return fail(AW_ERROR_OUT_OF_MEMORY,
                "aw_cholesky_analyze: the solver's tables alone need at least %zu bytes, and its "
                "memory_limit is %zu",
                self->claimed_bytes, self->memory_limit);
}

/* A supervariable's columns have the heights from below + 1 to below + weight. */
static void count_factor(const tree *chosen, plan *self) {
    for (int64_t rank = 0, rows = 0; rows < self->cut_rows[self->factored_stages]; rank++) {
        int64_t weight = chosen->graph.weights[rank], below = chosen->below[rank];
        double w = (double)weight, b = (double)below;
        self->nonzeros += weight * below + weight * (weight + 1) / 2;
        self->flops += w * b * (b + w + 1) + w * (w + 1) * (2 * w + 1) / 6;
        rows += weight;
    }
}

static aw_status find_order(const aw_cholesky_options *options, const cost_model *costs,
                            tree *shape, plan *self) {
    aw_ordering method = (aw_ordering)options->ordering;
    supervariables *all = &self->supervariables;
    shape->size = all->graph.size;
    if (!RAW_ARRAY(shape->order, shape->size)) return out_of_host_memory();
    size_t bytes = (size_t)shape->size * sizeof *shape->order;
    memcpy(shape->order, all->order, bytes);
    self->ordering = method == AW_ORDER_AUTOMATIC ? AW_ORDER_NESTED_DISSECTION : method;
    if (method >= AW_ORDER_NATURAL) return AW_OK;
    ordering_request request = {method, costs, self->threads};
    TRY(all->partners ? order_with_partners(self, options->typical_values != NULL, &request,
                                            shape->order, &self->ordering)
                      : order_stages(self, &request, shape->order, &self->ordering));
    memcpy(all->order, shape->order, bytes);
    return AW_OK;
}

static aw_status take_steps(const pattern *matrix, const aw_cholesky_options *options,
                            const cost_model *costs, step_clock *clock, tree *shape, plan *self) {
    TRY(find_supervariables(matrix, options, self));
    step_clock_end(clock, STEP_BLOCKS);
    TRY(find_order(options, costs, shape, self));
    step_clock_end(clock, STEP_ORDERING);
    TRY(build_tree(&self->supervariables.graph, self->threads, shape));
    count_factor(shape, self);
    step_clock_end(clock, STEP_TREE);
    TRY(amalgamate(self, costs, shape));
    step_clock_end(clock, STEP_AMALGAMATION);
    TRY(number_supernodes(shape, matrix, self));
    TRY(list_unfactored_rows(matrix, self));
    TRY(lay_out_supernodes(costs, self));
    step_clock_end(clock, STEP_LAYOUT);
    TRY(list_assemblies(self));
    step_clock_end(clock, STEP_ASSEMBLY);
    return AW_OK;
}

aw_status plan_create(const pattern *matrix, const aw_cholesky_options *options,
                      const cost_model *costs, step_clock *clock, plan *self) {
    *self = (plan){.size = matrix->first_rows[matrix->size],
                   .is_indefinite = options->kind == AW_MATRIX_SYMMETRIC,
                   .threads = (size_t)options->threads,
                   .memory_limit = options->memory_limit};
    tree shape = {0};
    aw_status status = take_steps(matrix, options, costs, clock, &shape, self);
    tree_free(&shape);
    return status;
}

void plan_free(plan *self) {
    const supervariables *all = &self->supervariables;
    void *arrays[] = {
        all->graph.starts,   all->graph.neighbours, all->graph.weights, all->first_blocks,
        all->of_block,       all->of_row,           all->stages,        all->order,
        self->row_at,        self->position_of,     self->supernode_at, self->stage_phases,
        self->cut_rows,      self->phases,          self->supernodes,   self->children,
        self->rows,          self->in_parent,       self->targets,      self->sources,
        self->assembly_rows, self->row_sources,     all->partners};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}
