/* A part of a graph and its neighbours, numbered from zero. */
#ifndef CHOLESKY_ANALYSIS_SUBGRAPH_H
#define CHOLESKY_ANALYSIS_SUBGRAPH_H

#include "cholesky/analysis/graph.h"

typedef struct subgraph {
    int32_t size;
    int32_t halo;    /* neighbours outside it, numbered from `size` up. They list no edges. */
    int32_t *starts; /* size + 1 */
    int32_t *neighbours;
    int32_t *weights;  /* size + halo */
    int32_t *vertices; /* size + halo: their numbers in the whole graph */
} subgraph;

/* Its time and memory follow the part's size, and not the whole's. */
aw_status subgraph_create(const graph *whole, const int32_t *vertices, int32_t count,
                          subgraph *self);
void subgraph_destroy(subgraph *self);

#endif
