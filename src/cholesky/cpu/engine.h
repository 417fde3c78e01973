/* The CPU's numeric phase. Small subtrees go to one thread each, and large supernodes are cut into
 * tiles that any thread may take. Which thread does what never changes the order of a sum. */
#ifndef CHOLESKY_CPU_ENGINE_H
#define CHOLESKY_CPU_ENGINE_H

#include "cholesky/cpu/arithmetic/arithmetic.h"
#include "cholesky/cpu/workers.h"
#include "cholesky/solver.h"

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

/* The tables. All point into solver->tables. */
typedef struct cpu_tables {
    instruction_set instructions;
    worker *workers;
    size_t worker_count;

    phase_tasks *phases;
    task *tasks;
    /* For each supernode, where its contribution block is on its worker's stack, or -1 if it is in
     * the plan's place. The stack is small and used over and over, so it stays in the cache. */
    int32_t *stack_places;
    int32_t stack_size; /* elements */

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

/* One member's scratch. */
typedef struct member_scratch {
    atomic_int *counters; /* for each task */
    void *values;         /* the contribution blocks, or a solve's work vectors */
} member_scratch;

size_t cpu_counter_bytes(const plan *self);

static inline member_scratch scratch_of(const aw_cholesky *solver, int64_t member) {
    char *base = (char *)solver->scratch + (size_t)member * solver->scratch_bytes;
    return (member_scratch){(atomic_int *)base, base + cpu_counter_bytes(&solver->plan)};
}

static inline char *factor_of(const aw_cholesky *solver, factors of, int64_t member) {
    return (char *)of.values +
           (size_t)(member * solver->plan.factor_size) * real_bytes(of.is_double);
}

/* schedule.c */

/* One thread's time for a supernode, in microseconds. */
double cpu_factor_time(double width, double height);
double cpu_solve_time(double width, double height);

aw_status cpu_schedule(cpu_tables *self, const plan *tree);

/* How many threads are worth waking for work that takes one of them this long for each member. */
size_t threads_for(const aw_cholesky *solver, double microseconds);

/* Visits each supernode of a phase for each member, after its children or after its parent. */
typedef void supernode_visitor(const void *context, worker *self, int64_t member, int32_t index);
void walk_supernodes(const aw_cholesky *solver, int32_t phase_index, bool is_upward, size_t threads,
                     supernode_visitor *visit, const void *context);

/* Covers [0, count) for each member, in slices. */
typedef void slice_visitor(const void *context, int64_t member, int64_t first, int64_t end);
void walk_slices(const aw_cholesky *solver, int64_t count, size_t threads, slice_visitor *visit,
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

aw_status cpu_place_values(cpu_tables *self, const aw_cholesky *solver);
aw_status cpu_load(aw_stream *stream, aw_cholesky *solver, const void *values,
                   const aw_values_options *options);
aw_status cpu_eliminate(aw_stream *stream, aw_cholesky *solver, factors of, phase_span phases);
aw_status cpu_solve(aw_stream *stream, aw_cholesky *solver, factors of, phase_span phases,
                    bool forward, bool backward, vectors rhs);
aw_status cpu_for_items(aw_stream *stream, aw_cholesky *solver, const item_job *job);
aw_status cpu_inspect(aw_stream *stream, aw_cholesky *solver, const inspection *job);

#endif
