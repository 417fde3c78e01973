/* Approximate minimum degree, for a graph with weights. */
#ifndef CHOLESKY_ANALYSIS_MINIMUM_DEGREE_H
#define CHOLESKY_ANALYSIS_MINIMUM_DEGREE_H

#include "cholesky/analysis/graph.h"

/* Hubs make the method quadratic. With limited work it stops at a multiple of the graph's size, and
 * takes the vertices that are left by their degrees as they stand. */
typedef enum work_limit { ANY_WORK, LIMITED_WORK } work_limit;

/* Reorders `vertices`, given that their other neighbours are eliminated later. */
aw_status reorder_by_minimum_degree(const graph *whole, int32_t *vertices, int32_t count,
                                    work_limit limit);

#endif
