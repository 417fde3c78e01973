/* Trees and chains need no separators. A vertex with one neighbour makes no fill, and one with two
 * only shortens its chain. Each round eliminates many such vertices, no two of them neighbours, so
 * a chain halves in each, as in cyclic reduction, and the elimination tree stays shallow. */
#include "cholesky/analysis/ordering.h"

#include "cholesky/arrays.h"

enum { UNDECIDED, ELIMINATED, KEPT };

/* A round costs a pass over the graph, so it must remove at least one vertex in this many. */
enum { LEAST_YIELD = 16 };

/* A light vertex between two heavy ones is the separator that one would wish for. */
static bool is_cheap(const graph *links, int32_t vertex) {
    const int32_t *near = links->neighbours + links->starts[vertex], *weights = links->weights;
    int32_t degree = graph_degree(links, vertex);
    if (degree != 2) return degree < 2;
    return (int64_t)weights[near[0]] * weights[near[1]] <=
           (int64_t)weights[vertex] * ((int64_t)weights[near[0]] + weights[near[1]]);
}

static bool is_worth_a_round(const core *self) {
    int32_t low = 0;
    for (int32_t v = 0; v < self->count; v++) low += graph_degree(&self->graph, v) <= 2;
    return low > self->count / LEAST_YIELD;
}

/* Those that make no fill have the first choice. Gives how many it chose. */
static int32_t choose(const core *self, uint8_t *fates) {
    const graph *links = &self->graph;
    int32_t chosen = 0;
    for (int32_t most = 1; most <= 2; most++) {
        for (int32_t v = 0; v < self->count; v++) {
            if (fates[v] != UNDECIDED || graph_degree(links, v) > most || !is_cheap(links, v))
                continue;
            fates[v] = ELIMINATED;
            chosen++;
            for (int64_t e = links->starts[v]; e < links->starts[v + 1]; e++)
                fates[links->neighbours[e]] = KEPT;
        }
    }
    return chosen;
}

/* An edge to an eliminated vertex goes on to its other neighbour. */
static void connect(const graph *old, const int32_t *numbers, int32_t *marks, graph *into) {
    int64_t edges = into->starts[0] = 0;
    set_to_none(marks, into->size);
    for (int32_t v = 0; v < old->size; v++) {
        int32_t own = numbers[v];
        if (own < 0) continue;
        marks[own] = own;
        for (int64_t e = old->starts[v]; e < old->starts[v + 1]; e++) {
            int32_t other = old->neighbours[e];
            if (numbers[other] < 0) {
                int32_t first = old->neighbours[old->starts[other]];
                other = first != v ? first : old->neighbours[old->starts[other + 1] - 1];
            }
            if (marks[numbers[other]] != own) into->neighbours[edges++] = numbers[other];
            marks[numbers[other]] = own;
        }
        into->starts[own + 1] = edges;
        into->weights[own] = old->weights[v];
    }
}

static aw_status eliminate(core *self, const uint8_t *fates, int32_t chosen, int32_t *order) {
    const graph *old = &self->graph;
    core next = {{.size = old->size - chosen}, self->count - chosen, NULL};
    int32_t *numbers = NULL;
    if (!RAW_ARRAY(next.vertices, next.count) ||
        !RAW_ARRAY(next.graph.starts, next.graph.size + 1) ||
        !RAW_ARRAY(next.graph.neighbours, old->starts[old->size]) ||
        !RAW_ARRAY(next.graph.weights, next.graph.size) ||
        !RAW_ARRAY(numbers, (int64_t)old->size + next.graph.size)) {
        core_free(&next);
        return out_of_host_memory();
    }
    for (int32_t v = 0, kept = 0; v < old->size; v++) {
        numbers[v] = fates[v] == ELIMINATED ? -1 : kept++;
        if (v < self->count)
            *(numbers[v] < 0 ? order++ : &next.vertices[numbers[v]]) =
                self->vertices ? self->vertices[v] : v;
    }
    connect(old, numbers, numbers + old->size, &next.graph);
    free(numbers);
    core_free(self);
    *self = next;
    return AW_OK;
}

aw_status reduce_to_core(const graph *whole, int32_t count, int32_t *order, core *self) {
    *self = (core){*whole, count, NULL};
    while (is_worth_a_round(self)) {
        uint8_t *fates;
        if (!NEW_ARRAY(fates, self->graph.size)) return out_of_host_memory();
        int32_t chosen = choose(self, fates);
        bool is_enough = chosen > self->count / LEAST_YIELD;
        aw_status status =
            is_enough ? eliminate(self, fates, chosen, order + (count - self->count)) : AW_OK;
        free(fates);
        if (status != AW_OK || !is_enough) return status;
    }
    return AW_OK;
}

void core_free(core *self) {
    if (self->vertices) graph_free(&self->graph);
    free(self->vertices);
}
