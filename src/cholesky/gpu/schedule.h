/* The plan as tasks, and the tables that the kernels read. */
#ifndef CHOLESKY_GPU_SCHEDULE_H
#define CHOLESKY_GPU_SCHEDULE_H

#include "cholesky/engine.h"
#include "cholesky/gpu/tasks.cuh"

/* Tips are small supernodes with no children. Where there are many, a block for each would be
 * mostly idle, so the solves take them apart from the tiles. */
typedef enum pass { PASS_FACTOR, PASS_FORWARD, PASS_BACKWARD, PASS_TIPS, PASS_COUNT } pass;

typedef struct schedule_size {
    int64_t tasks[PASS_COUNT];
    int64_t child_rows, counters;
    int64_t launches; /* of each pass, at most */
} schedule_size;

/* On the device, in one piece. The first part is made on the host in the same layout. */
typedef struct tables {
    linked_supernode *supernodes;
    child *children;
    int32_t *child_rows, *rows;
    task *tasks[PASS_COUNT];
    int64_t *places, *diagonal_places, *diagonal_values;
    size_t made_bytes;

    /* The analysis has these as they are. */
    int32_t *row_at, *first_rows;
    assembly_target *targets;
    assembly_source *sources;
    assembly_row *assembly_rows;
    int64_t *row_sources;
    size_t bytes;
} tables;

/* The tasks of one launch. A solve has one for each phase, and a factorization two for each round:
 * for the supernodes that need no pairs of tiles, and then for the rest.
 */
typedef struct task_span {
    int64_t first, end;
    int32_t phase;
    bool has_pairs;
    double load; /* one member's work in the phase, as a multiple of its chain of pivots */
} task_span;

schedule_size schedule_measure(const plan *self);
tables tables_at(void *base, const symbolic *analysis, const schedule_size *size);

/* Fills the tables' first part on the host, and the spans of each pass, which are zeroed and in the
 * phases' order. */
aw_status schedule_fill(const symbolic *analysis, const tables *into,
                        task_span *const spans[PASS_COUNT]);

/* In microseconds, for a block that has a multiprocessor nearly to itself. */
double front_work(double width, double height);
double front_delay(double width, double height);

#endif
