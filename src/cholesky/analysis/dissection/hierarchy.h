/* A graph and ever coarser pictures of it. A vertex of a coarse level stands for a cluster of the
 * level below, and two clusters are neighbours if any of their members are. So a separator of a
 * coarse level also separates the finer ones, but for the weak edges that the levels after the
 * first EXACT_LEVELS leave out. */
#ifndef CHOLESKY_ANALYSIS_DISSECTION_HIERARCHY_H
#define CHOLESKY_ANALYSIS_DISSECTION_HIERARCHY_H

#include "cholesky/analysis/graph.h"

/* There may be gaps between the lists of neighbours, so that threads can write them at once. */
typedef struct level {
    int32_t size;
    int32_t edges; /* at most, and counted from both ends */
    int32_t *starts, *ends, *neighbours;
    int32_t *weights;
    int32_t *clusters; /* each vertex's number in the next level */
} level;

enum {
    MOST_LEVELS = 20,
    EXACT_LEVELS = 2,   /* the finest, which have all their edges */
    COARSEST_SIZE = 80, /* a level with no more vertices gets no coarser one */
};

typedef struct hierarchy {
    int32_t level_count;
    int64_t weight;
    level levels[MOST_LEVELS]; /* the finest first */
} hierarchy;

/* Each of these leaves `self` to be freed whatever the outcome. */

/* One level: the graph among its first `count` vertices. */
aw_status hierarchy_begin(const graph *whole, int32_t count, size_t threads, hierarchy *self);

/* Adds the other levels. The vertices are in the order of a search with `depth` layers. */
aw_status coarsen(hierarchy *self, int32_t depth, size_t threads);

/* The vertices that are on one side, in their order, with the clusters that they had. */
aw_status hierarchy_restrict(const hierarchy *whole, const uint8_t *sides, uint8_t side,
                             size_t threads, hierarchy *self);

void hierarchy_free(hierarchy *self);

/* NULL if there is no memory. */
level *hierarchy_add_level(hierarchy *self, int32_t size, int64_t edges);

static inline int32_t degree_of(const level *self, int32_t vertex) {
    return self->ends[vertex] - self->starts[vertex];
}

#endif
