/* Nested dissection in two steps, between which the caller can see what kind of graph it has. */
#ifndef CHOLESKY_ANALYSIS_DISSECTION_DISSECTION_H
#define CHOLESKY_ANALYSIS_DISSECTION_DISSECTION_H

#include "cholesky/analysis/dissection/hierarchy.h"

/* Minimum degree makes long chains of pivots, so it gets only pieces of up to this many rows. */
enum { LEAF_ROWS = 128 };

/* `vertices` are those of the finest level, and get their order. It frees the hierarchy. */
aw_status dissect(const graph *whole, hierarchy *root, size_t threads, int32_t *vertices);

/* Reorders at most LEAF_ROWS vertices, given that their other neighbours are eliminated later. */
aw_status order_leaf(const graph *whole, int32_t *vertices, int32_t count);

#endif
