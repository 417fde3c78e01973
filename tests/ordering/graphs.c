#include "graphs.h"

static void *zeroed(int64_t count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (!memory) FAIL("out of memory");
    return memory;
}

typedef struct edge_list {
    int32_t *ends;
    int64_t count;
} edge_list;

static edge_list edges_up_to(int64_t most) { return (edge_list){zeroed(2 * most, 4), 0}; }

static void join(edge_list *edges, int32_t a, int32_t b) {
    edges->ends[edges->count++] = a;
    edges->ends[edges->count++] = b;
}

static graph graph_of(int32_t size, edge_list edges) {
    graph made = {size, zeroed(size, 8), zeroed(edges.count, 4), zeroed(size, 4)};
    for (int32_t v = 0; v < size; v++) made.weights[v] = 1;
    for (int64_t e = 0; e < edges.count; e++) made.starts[edges.ends[e]]++;
    for (int32_t v = 0; v < size; v++) made.starts[v + 1] += made.starts[v];
    for (int64_t e = 0; e < edges.count; e++)
        made.neighbours[--made.starts[edges.ends[e]]] = edges.ends[e ^ 1];
    free(edges.ends);
    return made;
}

static edge_list grid_edges(int32_t width, int32_t height) {
    int32_t size = width * height;
    edge_list edges = edges_up_to(3 * size);
    for (int32_t v = 0; v < size; v++) {
        if (v % width) join(&edges, v, v - 1);
        if (v >= width) join(&edges, v, v - width);
    }
    return edges;
}

graph grid_graph(int32_t width, int32_t height) {
    return graph_of(width * height, grid_edges(width, height));
}

/* Their lengths are such that no edge repeats. */
graph grid_with_shortcuts(int32_t side, int32_t shortcuts, uint64_t seed) {
    int32_t size = side * side;
    edge_list edges = grid_edges(side, side);
    for (int32_t i = 0; i < shortcuts; i++) {
        int32_t from = i * (size / shortcuts);
        int32_t length = 2 * side + (int32_t)(next_random(&seed) % (uint64_t)(size / 2 - 2 * side));
        join(&edges, from, (from + length) % size);
    }
    return graph_of(size, edges);
}

graph star_graph(int32_t leaves) {
    edge_list edges = edges_up_to(leaves);
    for (int32_t v = 1; v <= leaves; v++) join(&edges, v, 0);
    return graph_of(leaves + 1, edges);
}

graph paths_graph(int32_t count, int32_t length) {
    edge_list edges = edges_up_to(count * length);
    for (int32_t v = count; v < count * length; v++) join(&edges, v, v - count);
    return graph_of(count * length, edges);
}

graph random_graph(int32_t size, unsigned percent, uint64_t seed) {
    edge_list edges = edges_up_to((int64_t)size * size / 2);
    for (int32_t v = 0; v < size; v++)
        for (int32_t u = 0; u < v; u++)
            if (next_random(&seed) % 100 < percent) join(&edges, v, u);
    return graph_of(size, edges);
}

graph cube_graph(int32_t side) {
    int32_t size = side * side * side;
    edge_list edges = edges_up_to(3 * size);
    for (int32_t v = 0; v < size; v++)
        for (int32_t step = 1; step < size; step *= side)
            if (v / step % side) join(&edges, v, v - step);
    return graph_of(size, edges);
}

graph band_graph(int32_t size, int32_t degree, int32_t reach, int32_t hubs, uint64_t seed) {
    edge_list edges = edges_up_to((degree + 1LL) * size);
    uint64_t stretch = (uint64_t)(reach / degree);
    for (int32_t v = hubs; v < size; v++) {
        if (hubs) join(&edges, v, (int32_t)(next_random(&seed) % (uint64_t)hubs));
        for (uint64_t k = 0; k < (uint64_t)degree; k++) {
            int32_t u = v - 1 - (int32_t)(k * stretch + next_random(&seed) % stretch);
            if (u >= hubs) join(&edges, v, u);
        }
    }
    return graph_of(size, edges);
}

aw_pattern pattern_of(const graph *self) {
    int32_t *starts = zeroed(self->size, 4), count = 0;
    int32_t *indices = zeroed(self->starts[self->size] / 2 + self->size, 4);
    for (int32_t v = 0; v < self->size; starts[++v] = count) {
        for (int64_t e = self->starts[v]; e < self->starts[v + 1]; e++)
            if (self->neighbours[e] < v) indices[count++] = self->neighbours[e];
        indices[count++] = v;
    }
    return *AW_PATTERN(.size = self->size, .starts = starts, .indices = indices);
}

static double work(double width, double height) { return 4 + width * height * height / 1e5; }
static double delay(double width, double height UNUSED) { return 6 + 0.2 * width; }
const cost_model test_costs = {
    .work = work, .delay = delay, .workers = 400, .most_children = 32, .padded_above = 64};

void check_permutation(const int32_t *order, int32_t count) {
    bool *is_seen = zeroed(count, sizeof *is_seen);
    for (int32_t k = 0; k < count; k++) {
        if (order[k] < 0 || order[k] >= count || is_seen[order[k]])
            FAIL("place %d of %d holds vertex %d", k, count, order[k]);
        is_seen[order[k]] = true;
    }
    free(is_seen);
}

int32_t *order_by(aw_ordering method, const graph *self, int32_t count, size_t threads,
                  aw_ordering *used) {
    int32_t *order = zeroed(count, sizeof *order);
    OK(order_graph(self, count, &(ordering_request){method, &test_costs, threads}, order, used));
    check_permutation(order, count);
    return order;
}

int32_t *minimum_degree_order(const graph *self, int32_t count) {
    return order_by(AW_ORDER_MINIMUM_DEGREE, self, count, 1, &(aw_ordering){0});
}

int32_t *dissection_order(const graph *self, int32_t count, size_t threads) {
    return order_by(AW_ORDER_NESTED_DISSECTION, self, count, threads, &(aw_ordering){0});
}

/* Row k of the factor has an entry for each vertex on the tree's paths up from k's neighbours. */
factor_shape shape_of_factor(const graph *self, const int32_t *order, int32_t count) {
    struct {
        int32_t place, parent, seen_by;
        int64_t chain;
    } *nodes = zeroed(self->size, sizeof *nodes);
    for (int32_t k = 0; k < self->size; k++) nodes[k < count ? order[k] : k].place = k;

    factor_shape shape = {0};
    for (int32_t k = 0; k < self->size; k++) {
        int32_t v = k < count ? order[k] : k;
        nodes[v].parent = -1;
        nodes[v].seen_by = k;
        for (int64_t e = self->starts[v]; e < self->starts[v + 1]; e++)
            for (int32_t u = self->neighbours[e]; nodes[u].place < k && nodes[u].seen_by != k;
                 u = nodes[u].parent) {
                shape.entries++;
                nodes[u].seen_by = k;
                if (nodes[u].parent < 0) nodes[u].parent = v;
                nodes[v].chain = MAX(nodes[v].chain, nodes[u].chain);
            }
        nodes[v].chain += self->weights[v];
        shape.chain = MAX(shape.chain, nodes[v].chain);
    }
    free(nodes);
    return shape;
}
