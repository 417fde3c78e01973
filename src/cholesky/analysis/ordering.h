/* Fill-reducing orderings of a graph, by the libraries. */
#ifndef CHOLESKY_ANALYSIS_ORDERING_H
#define CHOLESKY_ANALYSIS_ORDERING_H

#include "base/status.h"

/* Undirected: each edge is listed from both ends, once, in any order. There are no loops. */
typedef struct graph {
    int32_t size;
    int64_t *starts; /* size + 1 */
    int32_t *neighbours;
    int32_t *weights; /* the rows of the matrix that each vertex stands for */
} graph;

/* Both put the first `count` vertices into `order`, first to last. The others are eliminated
 * later, and only add to the degrees of their neighbours. Any thread may call at any time, and the
 * result depends on the graph and `count` alone. Dissection gives AW_ERROR_NO_LIBRARY where the
 * machine has no usable METIS. */
aw_status order_by_minimum_degree(const graph *self, int32_t count, int32_t *order);
aw_status order_by_dissection(const graph *self, int32_t count, size_t threads, int32_t *order);

#endif
