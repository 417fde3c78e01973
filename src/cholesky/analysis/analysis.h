/* The steps that make a plan, in their order. Each leaves what it has allocated to be freed with
 * the object that it fills, also when it fails. */
#ifndef CHOLESKY_ANALYSIS_ANALYSIS_H
#define CHOLESKY_ANALYSIS_ANALYSIS_H

#include "cholesky/analysis/ordering.h"
#include "cholesky/arrays.h"
#include "cholesky/lines.h"

#include <stdatomic.h>

/* Fills in the stages and the supervariables, ordered by stage and then as they were given. */
aw_status find_supervariables(const pattern *matrix, const aw_cholesky_options *options,
                              plan *self);

/* A part of that: all but the stages and the order. `begins_run` has a flag for each block and one
 * more, which is set where the caller wants a new supervariable in any case. */
aw_status compress_pattern(const pattern *matrix, atomic_bool *begins_run, size_t threads,
                           supervariables *into);

/* Another part, for an indefinite matrix. It leaves `partners` alone if no row is weak.
 * `block_stages` is NULL if there is one stage. */
aw_status find_partners(const pattern *matrix, const aw_cholesky_options *options,
                        const int32_t *block_stages, int32_t **partners);

/* Improves such an order within each stage that is factored. */
aw_status order_stages(const plan *self, const ordering_request *request, int32_t *order,
                       aw_ordering *used);

/* The same if there are partners, so that each weak row comes after its own. */
aw_status order_with_partners(const plan *of, bool has_values, const ordering_request *request,
                              int32_t *order, aw_ordering *used);

/* The elimination tree for one order of the supervariables. Its other arrays are by rank. */
typedef struct tree {
    int32_t size;
    int32_t *order;
    graph graph;             /* with its vertices numbered by rank, for the cache */
    int32_t *earlier_counts; /* those neighbours come first in each list */
    int32_t *parent;         /* -1 for a root */
    int32_t *postorder;      /* ranks, with each subtree's together */
    int32_t *below;          /* the rows of L under the supervariable's diagonal block */

    /* A supernode is known by its last supervariable, its top. */
    int32_t *top;
    int32_t *width;  /* at a top */
    bool *is_early;  /* at a top: the supernode is in the first of its stage's two phases */
    double duration; /* as the cost model predicts */
} tree;

aw_status build_tree(const graph *links, size_t threads, tree *self);

/* Of the plan it reads only the size, the kind, the stages' rows and the threads. */
aw_status amalgamate(const plan *into, const cost_model *costs, tree *shape);
void tree_free(tree *self);

/* Makes the phases, the positions, and the supernodes with their rows. Those of a stage that is not
 * factored get theirs from list_unfactored_rows. */
aw_status number_supernodes(const tree *chosen, const pattern *matrix, plan *into);

/* A part of that. `positions` has the first of each rank's, and `next_supernode` for each supernode
 * the one with its first row past the pivots. */
aw_status list_rows(const tree *chosen, const int32_t *positions, const int32_t *next_supernode,
                    plan *into);

/* A row of a supernode that has no parent in its phase. */
typedef struct root_row {
    int32_t supernode, row;
} root_row;

aw_status list_unfactored_rows(const pattern *matrix, plan *self);

/* Gives the panels and the contribution blocks their places. */
aw_status lay_out_supernodes(const cost_model *costs, plan *self);

aw_status list_assemblies(plan *into);

/* The lists that grow with the fill, and not with the pattern, go to the device too. So each is
 * counted against the memory limit before it is made. */
aw_status claim_memory(plan *self, int64_t count, size_t item_bytes);

static inline int32_t first_row_of(const pattern *matrix, const supervariables *all,
                                   int32_t vertex) {
    return matrix->first_rows[all->first_blocks[vertex]];
}

#endif
