/* The graph of a symmetric matrix. */
#ifndef CHOLESKY_ANALYSIS_GRAPH_H
#define CHOLESKY_ANALYSIS_GRAPH_H

#include "base/status.h"

/* Undirected: each edge is listed from both ends, once, in any order. There are no loops. */
typedef struct graph {
    int32_t size;
    int64_t *starts; /* size + 1 */
    int32_t *neighbours;
    int32_t *weights; /* the rows of the matrix that each vertex stands for */
} graph;

static inline int32_t graph_degree(const graph *self, int32_t vertex) {
    return (int32_t)(self->starts[vertex + 1] - self->starts[vertex]);
}

/* Orders the first `count` vertices as a breadth-first search finds them, which puts neighbours
 * close together, and leaves the others as they are. Gives the count of the search's layers. */
int32_t graph_search(const graph *whole, int32_t count, int32_t *queue, int32_t *numbers);

/* A copy in which vertex i is order[i]. `numbers` is the inverse of `order`. `self` is to be freed
 * whatever the outcome. */
aw_status graph_permute(const graph *whole, const int32_t *order, const int32_t *numbers,
                        size_t threads, graph *self);

void graph_free(graph *self);

#endif
