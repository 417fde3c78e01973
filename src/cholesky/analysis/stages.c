/* Ordering each stage by the graph that the stages before it leave. */
#include "cholesky/analysis/analysis.h"

#include "base/buffer.h"

/* The supervariables are known here by their rank in the order by stage. Those before `first` are
 * gone. Each connected group of them has joined all the later supervariables on its border to one
 * another. */
typedef struct quotient_graph {
    const graph *whole;
    const int32_t *order;
    int32_t first, end; /* the stage */
    int32_t *rank_of, *group_of, *marks, *stack;
    int64_t *border_starts;
    buffer borders, neighbours;
} quotient_graph;

static void append(buffer *numbers, int32_t number) {
    buffer_append(numbers, &number, sizeof number);
}

static int64_t length(const buffer *numbers) { return (int64_t)(numbers->size / sizeof(int32_t)); }

/* A group is known by its first supervariable. */
static void find_groups(quotient_graph *self) {
    const graph *whole = self->whole;
    set_to_none(self->group_of, whole->size);
    for (int32_t group = 0; group < self->first; group++) {
        int32_t depth = 0;
        if (self->group_of[group] < 0) self->group_of[group] = self->stack[depth++] = group;
        while (depth) {
            int32_t vertex = self->order[self->stack[--depth]];
            for (int64_t e = whole->starts[vertex]; e < whole->starts[vertex + 1]; e++) {
                int32_t other = self->rank_of[whole->neighbours[e]];
                if (self->group_of[other] == group) continue;
                self->group_of[other] = group;
                if (other < self->first)
                    self->stack[depth++] = other;
                else
                    append(&self->borders, other);
            }
        }
        self->border_starts[group + 1] = length(&self->borders);
    }
}

/* Edges between two supervariables of later stages mean nothing to this one. */
static void link(quotient_graph *self, int32_t from, int32_t to) {
    if (self->marks[to] == from || MIN(from, to) >= self->end) return;
    self->marks[to] = from;
    append(&self->neighbours, to - self->first);
}

static void list_neighbours(quotient_graph *self, int32_t rank) {
    const graph *whole = self->whole;
    const int32_t *borders = (const int32_t *)self->borders.bytes;
    int32_t vertex = self->order[rank];
    self->marks[rank] = rank;
    for (int64_t e = whole->starts[vertex]; e < whole->starts[vertex + 1]; e++) {
        int32_t other = self->rank_of[whole->neighbours[e]];
        if (other >= self->first) {
            link(self, rank, other);
            continue;
        }
        int32_t group = self->group_of[other];
        if (self->marks[group] == rank) continue;
        self->marks[group] = rank;
        for (int64_t b = self->border_starts[group]; b < self->border_starts[group + 1]; b++)
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): with no borders, no run has any
            link(self, rank, borders[b]);
    }
}

static bool has_inner_edge(const graph *links, int32_t count) {
    for (int64_t e = 0; e < links->starts[count]; e++)
        if (links->neighbours[e] < count) return true;
    return false;
}

static aw_status run_method(const graph *links, int32_t count, aw_ordering method, size_t threads,
                            int32_t *order) {
    if (!has_inner_edge(links, count)) {
        for (int32_t i = 0; i < count; i++) order[i] = i;
        return AW_OK;
    }
    return method == AW_ORDER_MINIMUM_DEGREE ? order_by_minimum_degree(links, count, order)
                                             : order_by_dissection(links, count, threads, order);
}

/* `links` has room for all the supervariables, but for its edges. */
static aw_status order_stage(quotient_graph *self, graph *links, aw_ordering method, size_t threads,
                             int32_t *order) {
    self->borders.size = self->neighbours.size = 0;
    find_groups(self);
    if (self->borders.failed) return out_of_host_memory();

    links->size = self->whole->size - self->first;
    set_to_none(self->marks, self->whole->size);
    for (int32_t i = 0; i < links->size; i++) {
        list_neighbours(self, self->first + i);
        links->starts[i + 1] = length(&self->neighbours);
        links->weights[i] = self->whole->weights[self->order[self->first + i]];
    }
    if (self->neighbours.failed) return out_of_host_memory();
    links->neighbours = (int32_t *)self->neighbours.bytes;

    int32_t count = self->end - self->first;
    TRY(run_method(links, count, method, threads, order));
    for (int32_t i = 0; i < count; i++) order[i] = self->order[self->first + order[i]];
    return AW_OK;
}

aw_status order_stages(const plan *self, aw_ordering method, size_t threads, int32_t *order) {
    const supervariables *all = &self->supervariables;
    int32_t size = all->graph.size;
    if (self->stage_count == 1 && self->factored_stages == 1)
        return run_method(&all->graph, size, method, threads, order);

    quotient_graph left = {.whole = &all->graph, .order = all->order};
    graph links = {0};
    aw_status status = AW_OK;
    if (!NEW_ARRAY(left.rank_of, size) || !NEW_ARRAY(left.group_of, size) ||
        !NEW_ARRAY(left.marks, size) || !NEW_ARRAY(left.stack, size) ||
        !NEW_ARRAY(left.border_starts, size + 1) || !NEW_ARRAY(links.starts, size + 1) ||
        !NEW_ARRAY(links.weights, size))
        status = out_of_host_memory();
    for (int32_t rank = 0; rank < size && status == AW_OK; rank++)
        left.rank_of[all->order[rank]] = rank;
    for (int32_t stage = 0; stage < self->factored_stages && status == AW_OK; stage++) {
        left.first = left.end;
        while (left.end < size && all->stages[all->order[left.end]] == stage) left.end++;
        if (left.end - left.first > 1)
            status = order_stage(&left, &links, method, threads, order + left.first);
    }
    free(left.rank_of);
    free(left.group_of);
    free(left.marks);
    free(left.stack);
    free(left.border_starts);
    buffer_free(&left.borders);
    buffer_free(&left.neighbours);
    free(links.starts);
    free(links.weights);
    return status;
}
