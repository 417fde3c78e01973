/* Fill-reducing orderings of a graph. */
#ifndef CHOLESKY_ANALYSIS_ORDERING_H
#define CHOLESKY_ANALYSIS_ORDERING_H

#include "cholesky/plan.h"

typedef struct ordering_request {
    aw_ordering method;      /* one of the first three */
    const cost_model *costs; /* for the automatic choice */
    size_t threads;
} ordering_request;

/* Puts the first `count` vertices into `order`, first to last. The others are eliminated later, and
 * only add to the degrees of their neighbours. `used` is the method that gave the order. Any thread
 * may call at any time, and the result does not depend on the count of threads. */
aw_status order_graph(const graph *self, int32_t count, const ordering_request *request,
                      int32_t *order, aw_ordering *used);

/* A graph with its vertices of one or two neighbours eliminated. */
typedef struct core {
    graph graph;
    int32_t count;     /* of those that are still to be ordered, which come first */
    int32_t *vertices; /* their old numbers. NULL if the graph is the old one itself. */
} core;

/* Begins the order with the vertices that it eliminates. `self` is to be freed whatever the
 * outcome. */
aw_status reduce_to_core(const graph *whole, int32_t count, int32_t *order, core *self);
void core_free(core *self);

#endif
