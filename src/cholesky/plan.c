#include "cholesky/plan.h"

#include "base/parallel.h"
#include "cholesky/analysis/analysis.h"

/* One ordering, taken as far as its predicted time. */
typedef struct attempt {
    const plan *plan;
    const cost_model *costs;
    size_t threads;
    aw_ordering method;
    tree tree;
    outcome result;
} attempt;

static aw_status make_tree(attempt *self) {
    const supervariables *all = &self->plan->supervariables;
    tree *made = &self->tree;
    made->size = all->graph.size;
    if (!NEW_ARRAY(made->order, made->size)) return out_of_host_memory();
    memcpy(made->order, all->order, (size_t)made->size * sizeof *made->order);
    if (self->method < AW_ORDER_NATURAL)
        TRY(order_stages(self->plan, self->method, self->threads, made->order));
    TRY(build_tree(&all->graph, made));
    return amalgamate(self->plan, self->costs, made);
}

static void make_trees(void *context, size_t begin, size_t end) {
    for (attempt *each = (attempt *)context + begin; begin < end; begin++, each++)
        each->result = outcome_keep(make_tree(each));
}

/* The lack of METIS only narrows the choice. Any other failure must not change it silently. */
static const attempt *better(const attempt *a, const attempt *b) {
    if (b->result.status == AW_ERROR_NO_LIBRARY) return a;
    if (a->result.status != AW_OK) return a;
    return b->result.status != AW_OK || b->tree.duration < a->tree.duration ? b : a;
}

static void count_factor(const tree *chosen, plan *self) {
    for (int32_t rank = 0; rank < chosen->size; rank++) {
        int32_t vertex = chosen->order[rank];
        if (self->supervariables.stages[vertex] >= self->factored_stages) break;
        for (int64_t column = 1; column <= self->supervariables.graph.weights[vertex]; column++) {
            int64_t height = column + chosen->below[rank];
            self->nonzeros += height;
            self->flops += (double)height * (double)height;
        }
    }
}

static aw_status follow(const attempt *chosen, const pattern *matrix, root_rows *found,
                        plan *self) {
    TRY(outcome_report(&chosen->result));
    self->ordering = chosen->method;
    memcpy(self->supervariables.order, chosen->tree.order,
           (size_t)chosen->tree.size * sizeof(int32_t));
    count_factor(&chosen->tree, self);
    TRY(number_supernodes(&chosen->tree, matrix, self));
    TRY(index_root_rows(self, found));
    TRY(list_unfactored_rows(matrix, found, self));
    TRY(lay_out_supernodes(chosen->costs, self));
    return list_assemblies(found, self);
}

aw_status plan_create(const pattern *matrix, const aw_cholesky_options *options,
                      const cost_model *costs, plan *self) {
    *self = (plan){.size = matrix->first_rows[matrix->size]};
    TRY(find_supervariables(matrix, options, self));

    size_t threads = (size_t)options->threads;
    attempt first = {self, costs, threads, (aw_ordering)options->ordering, {0}, {0}};
    attempt attempts[] = {first, first};
    size_t count = 1;
    if (options->ordering == AW_ORDER_AUTOMATIC) {
        attempts[0].method = AW_ORDER_NESTED_DISSECTION;
        attempts[count++].method = AW_ORDER_MINIMUM_DEGREE;
    }
    parallel_for(count, threads, make_trees, attempts);

    const attempt *chosen = better(&attempts[count - 1], &attempts[0]);
    root_rows found = {0};
    aw_status status = follow(chosen, matrix, &found, self);
    root_rows_free(&found);
    for (size_t i = 0; i < count; i++) {
        tree_free(&attempts[i].tree);
        free(attempts[i].result.message);
    }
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
        self->assembly_rows, self->row_sources};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}
