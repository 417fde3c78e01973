/* The choice between nested dissection and minimum degree. */
#include "cholesky/analysis/ordering.h"

#include "base/parallel.h"
#include "cholesky/analysis/analysis.h"
#include "cholesky/analysis/dissection/dissection.h"
#include "cholesky/analysis/minimum_degree.h"

static void put_in_natural_order(int32_t *order, int32_t count) {
    for (int32_t v = 0; v < count; v++) order[v] = v;
}

/* A mesh's clusters have about as many neighbours as its vertices do, so its edges shrink with
 * them. There dissection is as good for fill, and far better for depth. Where the edges stay, there
 * are no small separators, and minimum degree may win. */
static bool is_like_a_mesh(const hierarchy *self) {
    if (self->level_count < 3) return false;
    const level *fine = &self->levels[0], *coarse = &self->levels[2];
    return coarse->edges < fine->edges / 3 &&
           coarse->edges < (int64_t)coarse->size * coarse->size / 2;
}

/* Once even small clusters nearly all touch, any separator is most of the graph. */
static bool is_nearly_dense(const hierarchy *self) {
    enum { FEWEST = 48 }; /* so few clusters of a mesh may all touch too */
    for (const level *each = self->levels; each < self->levels + MIN(self->level_count, 3); each++)
        if (each->size >= FEWEST && each->edges > 0.8 * each->size * each->size) return true;
    return false;
}

enum { BY_DISSECTION, BY_DEGREE };

typedef struct contest {
    graph graph;
    int32_t count;
    const ordering_request *request;
    hierarchy levels;
    int32_t *orders[2];
    double durations[2];
    bool is_done[2];
} contest;

/* As the cost model has it for the core alone. */
static aw_status predict(const contest *self, const int32_t *order, double *duration) {
    const graph *links = &self->graph;
    int64_t cut_rows[3] = {0};
    plan outline = {.factored_stages = 1, .cut_rows = cut_rows, .threads = self->request->threads};
    tree shape = {.size = links->size};
    if (!RAW_ARRAY(shape.order, links->size)) return out_of_host_memory();
    for (int32_t v = 0; v < links->size; v++) {
        shape.order[v] = v < self->count ? order[v] : v;
        cut_rows[2] = outline.size += links->weights[v];
        if (v < self->count) cut_rows[1] = cut_rows[2];
    }
    aw_status status = build_tree(links, outline.threads, &shape);
    if (status == AW_OK) status = amalgamate(&outline, self->request->costs, &shape);
    *duration = shape.duration;
    tree_free(&shape);
    return status;
}

static aw_status enter(contest *self, size_t way) {
    int32_t *order = self->orders[way];
    if (way == BY_DISSECTION) {
        TRY(dissect(&self->graph, &self->levels, self->request->threads, order));
    } else {
        put_in_natural_order(order, self->count);
        TRY(reorder_by_minimum_degree(&self->graph, order, self->count, LIMITED_WORK));
    }
    return predict(self, order, &self->durations[way]);
}

static void enter_some(void *context, size_t begin, size_t end) {
    contest *self = context;
    for (size_t way = begin; way < end; way++) self->is_done[way] = enter(self, way) == AW_OK;
}

static aw_status hold_contest(contest *self, aw_ordering *used) {
    int32_t count = self->count;
    if (!RAW_ARRAY(self->orders[BY_DEGREE], count)) return out_of_host_memory();
    parallel_for(2, self->request->threads, enter_some, self);
    if (!self->is_done[BY_DISSECTION] || !self->is_done[BY_DEGREE]) return out_of_host_memory();
    if (self->durations[BY_DISSECTION] < self->durations[BY_DEGREE]) return AW_OK;
    *used = AW_ORDER_MINIMUM_DEGREE;
    memcpy(self->orders[BY_DISSECTION], self->orders[BY_DEGREE], (size_t)count * sizeof(int32_t));
    return AW_OK;
}

static aw_status order_with(contest *self, int32_t depth, aw_ordering *used) {
    const ordering_request *request = self->request;
    int32_t *order = self->orders[BY_DISSECTION];
    put_in_natural_order(order, self->count);
    TRY(hierarchy_begin(&self->graph, self->count, request->threads, &self->levels));
    TRY(coarsen(&self->levels, depth, request->threads));
    if (request->method == AW_ORDER_NESTED_DISSECTION || is_like_a_mesh(&self->levels))
        return dissect(&self->graph, &self->levels, request->threads, order);
    if (!is_nearly_dense(&self->levels)) return hold_contest(self, used);
    *used = AW_ORDER_MINIMUM_DEGREE;
    return reorder_by_minimum_degree(&self->graph, order, self->count, LIMITED_WORK);
}

/* Both methods work on a copy in breadth-first order, whatever the caller's numbering was. */
static aw_status order_core(const core *part, const ordering_request *request, int32_t *order,
                            aw_ordering *used) {
    if (!part->count) return AW_OK;
    int32_t *old;
    if (!RAW_ARRAY(old, 2 * (int64_t)part->graph.size)) return out_of_host_memory();
    int32_t *numbers = old + part->graph.size;
    int32_t depth = graph_search(&part->graph, part->count, old, numbers);
    contest self = {.count = part->count, .request = request, .orders[BY_DISSECTION] = order};
    aw_status status = graph_permute(&part->graph, old, numbers, request->threads, &self.graph);
    if (status == AW_OK) status = order_with(&self, depth, used);
    for (int32_t k = 0; k < part->count && status == AW_OK; k++)
        order[k] = part->vertices ? part->vertices[old[order[k]]] : old[order[k]];
    hierarchy_free(&self.levels);
    graph_free(&self.graph);
    FREE_ALL(self.orders[BY_DEGREE], old);
    return status;
}

static bool has_inner_edge(const graph *self, int32_t count) {
    for (int64_t e = 0; e < self->starts[count]; e++)
        if (self->neighbours[e] < count) return true;
    return false;
}

static bool is_a_leaf(const graph *self, int32_t count) {
    int64_t rows = 0;
    for (int32_t v = 0; v < count && rows <= LEAF_ROWS; v++) rows += self->weights[v];
    return rows <= LEAF_ROWS;
}

aw_status order_graph(const graph *self, int32_t count, const ordering_request *request,
                      int32_t *order, aw_ordering *used) {
    bool is_by_degree = request->method == AW_ORDER_MINIMUM_DEGREE;
    *used = is_by_degree ? AW_ORDER_MINIMUM_DEGREE : AW_ORDER_NESTED_DISSECTION;
    put_in_natural_order(order, count);
    if (!has_inner_edge(self, count)) return AW_OK;
    if (self->starts[count] > INT32_MAX - 2LL * count)
        return fail(
            AW_ERROR_UNSUPPORTED,
            "the pattern has about 2^30 or more blocks below its diagonal, which is too many to "
            "order: supply a permutation");
    if (is_by_degree) return reorder_by_minimum_degree(self, order, count, ANY_WORK);
    if (is_a_leaf(self, count)) return order_leaf(self, order, count);
    core part;
    aw_status status = reduce_to_core(self, count, order, &part);
    if (status == AW_OK) status = order_core(&part, request, order + (count - part.count), used);
    core_free(&part);
    return status;
}
