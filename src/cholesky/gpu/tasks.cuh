/* What the host tells the kernels. Both C and kernels include it.
 *
 * A supernode is cut into square tiles. One launch does most of a phase: its blocks take tasks from
 * a list in turn, and wait for the results that they need. A task needs only tasks that are earlier
 * in the list, which running blocks have taken, so the launch ends however few blocks run at once.
 */
#ifndef CHOLESKY_GPU_TASKS_CUH
#define CHOLESKY_GPU_TASKS_CUH

#include "cholesky/layout.cuh"

enum {
    TILE = 64,
    THREADS = 128,     /* in a block that takes tasks, or works on leaves */
    PAIR_LAG = 2,      /* tiles of pivots on their left that the two of a pair take one at a time */
    SOLVE_BLOCKS = 4,  /* of those on a multiprocessor, in a solve */
    LEAF_LANES = 8,    /* threads for a leaf */
    TIP_WIDTH = 16,    /* the most pivots of a childless supernode that is solved as leaves are */
    RHS_BLOCK = 16,    /* right-hand sides that are solved together, of many */
    ROW_PARTS = 8,     /* threads for each of those that add up a row's sources */
    SUM_THREADS = 256, /* in a block that assembles, or inspects */
    TEAM = 32,         /* threads for a short list of sources */
    INSPECTED = 1024   /* items for a block */
};

/* The instances of the kernel that factors tiles, which trade registers for blocks. */
typedef enum tile_kernel {
    FOR_LATENCY,    /* where the chain of pivots decides the time */
    FOR_THROUGHPUT, /* where the count of tasks does */
    FOR_PAIRS,      /* where long products do. Only this one takes pairs of tiles. */
} tile_kernel;

typedef struct task {
    int32_t supernode, row, column; /* in tiles */
    int32_t is_pair;                /* a factorization's may have the tile on its right too */
} task;

typedef struct linked_supernode {
    supernode shape;
    /* For each child in turn, and each row: its row in the child's contribution block, or -1. */
    int64_t child_rows;
    /* A member's counter of the children's finished tasks. After it comes one for each row of
     * tiles, of its finished columns. */
    int32_t counters;
    int32_t parent_counter; /* or -1 */
    int32_t awaited;        /* the children's tasks */
    int32_t unused;
} linked_supernode;

typedef struct child {
    int64_t contribution,
        work; /* where it leaves its contribution block in a factorization, and in a solve */
    int64_t order;
} child;

typedef struct tree_tables {
    const linked_supernode *supernodes;
    const child *children;
    const int32_t *child_rows;
    const int32_t *rows; /* in the caller's numbering */
} tree_tables;

typedef struct task_list {
    const task *tasks;
    int64_t count;
    unsigned long long
        *taken; /* starts at 0, and counts each task once for each member or right-hand side */
} task_list;

/* The supernodes `first` and on, or those of the tasks from there on if there is a list. */
typedef struct leaf_list {
    const task *tasks;
    int64_t first, count;
} leaf_list;

/* Each has the members one after another. */
typedef struct factor_memory {
    void *factor, *contributions;
    int32_t *counters;
    int64_t members, factor_size, contributions_size, counter_count;
    pivot_rule *rules; /* for L S L': one for each position */
    int64_t rows;
} factor_memory;

/* The pivots at the positions from `first` up to `end`. */
typedef struct pivot_span {
    const int32_t *row_at;
    const int64_t *diagonal_places;
    int64_t first, end;
} pivot_span;

/* A right-hand side is one vector of one member. Its work has a place for each row of each
 * supernode, and from `solution` on for each row of the matrix. One of many has the latter again
 * from `given` on. */
typedef struct solve_memory {
    const void *factor;
    void *x, *work;
    int64_t members, count, leading, stride;
    int64_t factor_size, work_size, solution, given;
} solve_memory;

typedef struct value_tables {
    const int64_t *places, *diagonal_places, *diagonal_values;
    int64_t value_count, rows;
} value_tables;

typedef struct damped_values {
    const void *values, *added_diagonal;
    int64_t stride;
    double damping, relative_damping;
} damped_values;

#endif
