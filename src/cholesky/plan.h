/* The result of the analysis: a multifrontal factorization, as tables on the host.
 *
 * A row's "position" is its place in the order in which the supernodes eliminate it. That is the
 * ordering with subtrees moved about, which changes no element of L.
 *
 * Supernodes are grouped in phases, which run one after another. Each is a forest in postorder.
 * When it is done, its roots' contribution blocks are assembled straight into the panels of later
 * phases. So between two phases the factor's storage holds a Schur complement and nothing is owed.
 * A stage is one phase, or two if some of its supernodes have too many children to take in turn.
 */
#ifndef CHOLESKY_PLAN_H
#define CHOLESKY_PLAN_H

#include "cholesky/analysis/graph.h"
#include "cholesky/layout.cuh"
#include "cholesky/pattern.h"

typedef struct phase {
    /* Leaves come first: narrow supernodes with no children and no parent, whose contribution
     * blocks are never formed. There are many or none. */
    int32_t first_supernode, leaves_end, end_supernode;
    int64_t first_target, end_target; /* by falling count of sources */
    int64_t first_assembly_row, end_assembly_row;
} phase;

/* A supervariable, a vertex of `graph`, is a run of the caller's blocks with the same neighbours.
 * Its rows keep their order and stay together, in positions and in every supernode. */
typedef struct supervariables {
    graph graph;
    int32_t *first_blocks; /* graph.size + 1 */
    int32_t *of_block, *of_row;
    int32_t *stages;
    int32_t
        *order; /* the supervariables as the ordering has them, which is how the caller sees L */
    /* NULL, or for each row: NOT_WEAK, or for one with a zero on its diagonal, the row that is to
     * be eliminated before it, or -1 if there is none. */
    int32_t *partners;
} supervariables;

enum { NOT_WEAK = -2 };

typedef struct plan {
    int32_t size; /* rows */
    bool is_indefinite;
    supervariables supervariables;
    aw_ordering ordering;
    int32_t *row_at;       /* for each position, the caller's row */
    int32_t *position_of;  /* the inverse */
    int32_t *supernode_at; /* for each position */

    int32_t stage_count;
    int32_t
        factored_stages; /* all, or all but one. That one has a supernode for each supervariable. */
    int32_t *stage_phases; /* stage_count + 1: the first phase after each cut */
    int64_t *cut_rows;     /* stage_count + 1: the first position after each cut */
    phase *phases;

    int32_t supernode_count;
    int32_t tallest;
    supernode *supernodes;
    int32_t *children;
    int64_t row_count;  /* the sum of the supernodes' heights */
    int32_t *rows;      /* each supernode's positions, ascending */
    int32_t *in_parent; /* beside `rows`, for those past the pivots: which of the parent's it is */

    /* Elements for one member. A supernode may write its contribution block once all its children
     * and the earlier rounds are done, and it lasts until its parent is done or, for a root, its
     * phase. */
    int64_t factor_size, contributions_size;

    int64_t target_count, source_count, assembly_row_count, row_source_count;
    assembly_target *targets;
    assembly_source *sources;
    assembly_row *assembly_rows;
    int64_t *row_sources;

    int64_t nonzeros, levels;
    double flops;

    size_t threads, memory_limit, claimed_bytes; /* for making it */
} plan;

/* What shapes the plan for a numeric phase. Times are in microseconds. */
typedef struct cost_model {
    /* One worker's time for all of a supernode, and the time for it with workers to spare. */
    double (*work)(double width, double height);
    double (*delay)(double width, double height);
    double workers;        /* for each member */
    int32_t most_children; /* a supernode with more children has them moved to an earlier phase */
    int32_t padded_above;  /* a taller panel has its columns aligned to 4 elements */
    int32_t aligned_above; /* the same for 16, which makes whole lines of the cache; 0 for never */
    /* Contribution blocks that go to a parent are packed, and subtrees may take turns at the same
     * memory, in rounds. */
    bool saves_memory;
} cost_model;

/* The steps of the analysis, which are timed. */
typedef enum analysis_step {
    STEP_PATTERN,
    STEP_BLOCKS,
    STEP_ORDERING,
    STEP_TREE,
    STEP_AMALGAMATION,
    STEP_LAYOUT,
    STEP_ASSEMBLY,
    STEP_TABLES,
    STEP_COUNT,
} analysis_step;

typedef struct step_clock {
    double last; /* when the step began */
    aw_cholesky_step steps[STEP_COUNT];
} step_clock;

void step_clock_start(step_clock *self);
void step_clock_end(step_clock *self, analysis_step ended);

/* The options have had their defaults filled in. `self` is to be freed whatever the outcome. */
aw_status plan_create(const pattern *matrix, const aw_cholesky_options *options,
                      const cost_model *costs, step_clock *clock, plan *self);
void plan_free(plan *self);

static inline int32_t plan_phase_count(const plan *self) {
    return self->stage_phases[self->stage_count];
}

static inline int32_t plan_vertex_at(const plan *self, int32_t position) {
    return self->supervariables.of_row[self->row_at[position]];
}

/* Where the factor keeps the element at these positions, with row >= column. -1 if it does not. */
int64_t plan_locate(const plan *self, int32_t row, int32_t column);

/* The same for the block that begins at these rows of the caller's, from either triangle. */
aw_block plan_locate_block(const plan *self, int32_t row, int32_t column);

/* For each of the caller's values, its place in the factor, or -1 if it is not read or is on the
 * diagonal. For each of the caller's rows, the place of its diagonal element in the factor, and
 * among the values or -1. */
void plan_place_values(const plan *self, const pattern *matrix, size_t threads, int64_t *places,
                       int64_t *diagonal_places, int64_t *diagonal_values);

#endif
