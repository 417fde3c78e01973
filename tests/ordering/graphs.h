/* Graphs to order, and measures of an order. */
#ifndef TESTS_ORDERING_GRAPHS_H
#define TESTS_ORDERING_GRAPHS_H

#include "support/check.h"

#include "cholesky/analysis/ordering.h"

/* All have weights of one. */
graph grid_graph(int32_t width, int32_t height);
graph grid_with_shortcuts(int32_t side, int32_t shortcuts, uint64_t seed);
graph cube_graph(int32_t side);
graph star_graph(int32_t leaves); /* the centre is vertex 0 */
graph paths_graph(int32_t count, int32_t length);
graph random_graph(int32_t size, unsigned percent, uint64_t seed);
/* Each vertex is joined to `degree` of the `reach` before it, and to one of the first `hubs`. */
graph band_graph(int32_t size, int32_t degree, int32_t reach, int32_t hubs, uint64_t seed);

/* A GPU's, roughly. */
extern const cost_model test_costs;

/* These fail the test unless the result holds each of the first `count` vertices once. */
int32_t *order_by(aw_ordering method, const graph *self, int32_t count, size_t threads,
                  aw_ordering *used);
int32_t *minimum_degree_order(const graph *self, int32_t count);
int32_t *dissection_order(const graph *self, int32_t count, size_t threads);
void check_permutation(const int32_t *order, int32_t count);

typedef struct factor_shape {
    int64_t entries; /* blocks below the diagonal */
    int64_t chain;   /* the most rows on a path from a leaf to the root */
} factor_shape;

/* The vertices from `count` up come last, as they are. */
factor_shape shape_of_factor(const graph *self, const int32_t *order, int32_t count);

/* The lower triangle and the diagonal of the graph's matrix. Free its starts and its indices. */
aw_pattern pattern_of(const graph *self);

#endif
