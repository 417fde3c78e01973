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

void graph_free(graph *self);

#endif
