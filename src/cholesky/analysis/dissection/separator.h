/* Vertex separators: finding them, and making them better. */
#ifndef CHOLESKY_ANALYSIS_DISSECTION_SEPARATOR_H
#define CHOLESKY_ANALYSIS_DISSECTION_SEPARATOR_H

#include "cholesky/analysis/dissection/hierarchy.h"

#include <math.h>

enum { LEFT, RIGHT, SEPARATOR };

/* No edge joins the left to the right. */
typedef struct bisection {
    const level *graph;
    uint8_t *sides;
    int32_t *separator; /* its vertices, with room for all the graph's */
    int32_t separator_size;
    int64_t weights[3];
} bisection;

/* Lower is better. It is the separator's weight, with a penalty that is slight for sides of nearly
 * one weight. Cutting off a scrap leaves all the work to do, so it comes after any other cut. */
static inline double bisection_cost(const int64_t weights[3]) {
    double left = (double)weights[LEFT], right = (double)weights[RIGHT];
    double all = left + right + (double)weights[SEPARATOR];
    if (left * right <= 0) return INFINITY;
    double skew = all * all / (4 * left * right) - 1;
    double cost = ((double)weights[SEPARATOR] + 0.5) * (1 + 2.5 * skew);
    return 16 * MIN(left, right) < left + right ? cost * all : cost;
}

/* refinement.c. The scratch is for one thread. */
static inline size_t refinement_scratch_bytes(const level *links) {
    return 20 * (size_t)links->size + 1024;
}

/* The best cut among the fronts of a breadth-first search. */
void bisect_by_search(bisection *self, int32_t seed, void *scratch);

/* The best cut on the way, as one side grows by the vertices that widen the separator least. */
void bisect_by_growth(bisection *self, int32_t seed, void *scratch);

void refine_by_moves(bisection *self, int32_t most_passes, void *scratch);

/* flow.c. Takes the lightest separator within `depth` edges of this one, if that costs less. */
aw_status refine_by_flow(bisection *self, int32_t depth, void *scratch);

/* separator.c. `share` is the piece's part of the whole graph's weight. `is_regular` says whether
 * it may be like a grid, and is cleared if it proves not to be. A side may come out empty. The
 * result does not depend on the threads. */
aw_status find_separator(const hierarchy *piece, double share, size_t threads, bool *is_regular,
                         uint8_t *sides);

#endif
