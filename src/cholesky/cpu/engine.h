/* The CPU's numeric phase. Small subtrees go to one thread each, and large supernodes are cut into
 * tiles that any thread may take. Which thread does what never changes the order of a sum. */
#ifndef CHOLESKY_CPU_ENGINE_H
#define CHOLESKY_CPU_ENGINE_H

#include "cholesky/cpu/arithmetic/arithmetic.h"
#include "cholesky/cpu/workers.h"
#include "cholesky/engine.h"

/* Supernodes that one thread does in turn: some sibling subtrees, or one supernode above them. */
typedef struct task {
    interval supernodes;
    int32_t parent; /* a task, or -1 */
    int32_t child_count;
    double subtree_time; /* the time for it and all that is below it */
} task;

/* A phase's tasks are in the order of falling subtree_time, which has parents before children. */
typedef struct phase_tasks {
    interval tasks;
    double factor_time, solve_time; /* for one member on one thread, in microseconds */
} phase_tasks;

/* The tables. All point into those of the analysis. */
typedef struct cpu_tables {
    instruction_set instructions;

    phase_tasks *phases;
    task *tasks;
    /* For each supernode, where its contribution block is on its worker's stack, or -1 if it is in
     * the plan's place. The stack is small and used over and over, so it stays in the cache. */
    int32_t *stack_places;
    int32_t stack_size; /* elements */
    /* For each supernode, where a solve for many right-hand sides keeps the rows past its pivots,
     * among the plan's rows. For a root that is their own place. */
    int64_t *owed_places;

    uint8_t *runs;            /* beside plan.in_parent: see `extension` */
    int32_t *caller_rows;     /* beside plan.rows */
    assembly_target *targets; /* the plan's, each phase's in the order of the factor */

    /* A's values by the page of the factor that they go to: index * PAGE + place in the page. */
    int64_t *page_starts, *entries;
    int64_t *diagonal_places, *diagonal_values; /* as from plan_place_values */
} cpu_tables;

enum {
    PAGE = 2048,    /* elements */
    LEAST_TILE = 48 /* rows, in all but the last tile of the pivots and the last of the rest */
};

static inline const cpu_tables *tables_of(const numeric *factor) {
    return factor->analysis->schedule;
}

/* A factor's scratch. Each array has the members one after another. */
typedef struct cpu_scratch {
    worker *workers;
    char *stacks, *contributions;
    atomic_int *progress; /* progress_size for each worker */
    atomic_int *counters; /* for each task */
    size_t stack_bytes, progress_size, bytes;
} cpu_scratch;

cpu_scratch cpu_scratch_at(const numeric *factor, void *base);

static inline char *panels_of(const numeric *factor, int64_t member) {
    return (char *)factor->values +
           (size_t)(member * factor->plan->factor_size) * scalars[factor->factor_type].bytes;
}

static inline bool has_negative_pivot(const numeric *factor, int64_t member, const supernode *f,
                                      int32_t column) {
    int64_t place =
        member * factor->plan->factor_size + f->panel + column * (f->leading + INT64_C(1));
    return scalar_at(factor->values, factor->factor_type, place) < 0;
}

/* schedule.c */

/* One thread's time for a supernode, in microseconds. */
double cpu_factor_time(double width, double height);
double cpu_solve_time(double width, double height);

aw_status cpu_schedule(cpu_tables *self, const symbolic *analysis);

/* How many threads are worth waking for work that takes one of them this long for each member. */
size_t threads_for(const numeric *factor, double microseconds);

/* Visits each supernode of a phase for each member, after its children or after its parent. */
typedef void supernode_visitor(const void *context, worker *self, int64_t member, int32_t index);
void walk_supernodes(const numeric *factor, int32_t phase_index, bool is_upward, size_t threads,
                     supernode_visitor *visit, const void *context);

/* Covers [0, count) for each member, in slices. */
typedef void slice_visitor(const void *context, int64_t member, int64_t first, int64_t end);
void walk_slices(const numeric *factor, int64_t count, size_t threads, slice_visitor *visit,
                 const void *context);

/* tiling.c */

/* Cuts a supernode's rows, and its columns likewise. No tile has both pivots and other rows. */
typedef struct tiling {
    int32_t width, height;
    int32_t pivot_size, other_size;
    int32_t pivot_tiles, tiles;
} tiling;

tiling tile_supernode(const supernode *f, int32_t size);
interval tile_rows(const tiling *self, int32_t tile);

/* Which rows of a child's contribution block go to these rows of its parent. */
interval rows_within(const int32_t *places, int32_t count, interval in_parent);

static inline int32_t length_of(interval range) { return range.end - range.first; }

/* The engine's functions, each in the file of its name. */

aw_status cpu_place_values(cpu_tables *self, const symbolic *analysis);
aw_status cpu_load(aw_stream *stream, const numeric *factor, const void *values,
                   const aw_values_options *options);
aw_status cpu_eliminate(aw_stream *stream, const numeric *factor, phase_span phases);
aw_status cpu_solve(aw_stream *stream, const numeric *factor, solve_workspace workspace,
                    sweep_span way, vectors rhs);
aw_status cpu_solve_many(aw_stream *stream, const numeric *factor, solve_workspace workspace,
                         sweep_span way, vectors rhs);
aw_status cpu_for_items(aw_stream *stream, const numeric *factor, const item_job *job);
aw_status cpu_inspect(aw_stream *stream, const numeric *factor, const inspection *job);

#endif
