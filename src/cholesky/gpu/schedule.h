/* The plan as tasks, and the tables that the kernels read. */
#ifndef CHOLESKY_GPU_SCHEDULE_H
#define CHOLESKY_GPU_SCHEDULE_H

#include "cholesky/engine.h"
#include "cholesky/gpu/tasks.cuh"

typedef enum pass { PASS_FACTOR, PASS_FORWARD, PASS_BACKWARD, PASS_COUNT } pass;

typedef struct schedule_size {
    int64_t tasks[PASS_COUNT];
    int64_t child_rows, counters;
} schedule_size;

/* On the host or on the device, in one piece. */
typedef struct tables {
    linked_supernode *supernodes;
    child *children;
    int32_t *child_rows, *rows, *row_at, *first_rows;
    task *tasks[PASS_COUNT];
    int64_t *places, *diagonal_places, *diagonal_values;
    assembly_target *targets;
    assembly_source *sources;
    assembly_row *assembly_rows;
    int64_t *row_sources;
    size_t bytes;
} tables;

typedef struct task_span {
    int64_t first[PASS_COUNT], end[PASS_COUNT];
} task_span;

schedule_size schedule_measure(const plan *self);
tables tables_at(void *base, const symbolic *analysis, const schedule_size *size);

/* Fills tables on the host, and a span for each phase. */
aw_status schedule_fill(const symbolic *analysis, const tables *into, task_span *spans);

/* In microseconds, for a block that has a multiprocessor nearly to itself. */
double front_work(double width, double height);
double front_delay(double width, double height);

#endif
