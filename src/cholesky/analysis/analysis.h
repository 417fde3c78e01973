/* The steps that make a plan, in their order. Each leaves what it has allocated to be freed with
 * the object that it fills, also when it fails. */
#ifndef CHOLESKY_ANALYSIS_ANALYSIS_H
#define CHOLESKY_ANALYSIS_ANALYSIS_H

#include "cholesky/arrays.h"
#include "cholesky/plan.h"

/* Fills in the stages and the supervariables, ordered by stage and then as they were given. */
aw_status find_supervariables(const pattern *matrix, const aw_cholesky_options *options,
                              plan *self);

/* Improves such an order within each stage that is factored. */
aw_status order_stages(const plan *self, aw_ordering method, size_t threads, int32_t *order);

/* The elimination tree for one order of the supervariables. Its other arrays are by rank. */
typedef struct tree {
    int32_t size;
    int32_t *order;
    int32_t *parent;    /* -1 for a root */
    int32_t *postorder; /* ranks, with each subtree's together */
    int32_t *below;     /* the rows of L under the supervariable's diagonal block */

    /* A supernode is known by its last supervariable, its top. */
    int32_t *top;
    int32_t *width;  /* at a top */
    bool *is_early;  /* at a top: the supernode is in the first of its stage's two phases */
    double duration; /* as the cost model predicts */
} tree;

aw_status build_tree(const graph *links, tree *self);
aw_status amalgamate(const plan *into, const cost_model *costs, tree *shape);
void tree_free(tree *self);

/* Makes the phases, the positions, and the supernodes with their rows. Those of a stage that is not
 * factored get theirs from list_unfactored_rows. */
aw_status number_supernodes(const tree *chosen, const pattern *matrix, plan *into);

/* For each position, where it occurs past the pivots of a root. A position stands for a segment of
 * a supervariable: the rows up to the next such position. */
typedef struct root_row {
    int32_t supernode, row;
} root_row;

typedef struct root_rows {
    uint8_t *segment_rows; /* for each position; 0 inside a segment */
    int64_t *starts;
    root_row *entries; /* by ascending supernode */
} root_rows;

aw_status index_root_rows(const plan *self, root_rows *found);
void root_rows_free(root_rows *self);

aw_status list_unfactored_rows(const pattern *matrix, const root_rows *found, plan *self);

/* Gives the panels and the contribution blocks their places. */
aw_status lay_out_supernodes(const cost_model *costs, plan *self);

aw_status list_assemblies(const root_rows *found, plan *into);

static inline int32_t first_row_of(const pattern *matrix, const supervariables *all,
                                   int32_t vertex) {
    return matrix->first_rows[all->first_blocks[vertex]];
}

#endif
