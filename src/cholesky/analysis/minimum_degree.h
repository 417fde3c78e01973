/* Approximate minimum degree, by SuiteSparse's CAMD. */
#ifndef CHOLESKY_ANALYSIS_MINIMUM_DEGREE_H
#define CHOLESKY_ANALYSIS_MINIMUM_DEGREE_H

#include "cholesky/analysis/ordering.h"

/* Reorders `vertices`, given that their other neighbours are eliminated later.
 * `marks` has a zero for each vertex of `whole`, before and after. */
aw_status reorder_by_minimum_degree(const graph *whole, int32_t *vertices, int32_t count,
                                    int32_t *marks);

#endif
