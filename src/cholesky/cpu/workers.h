/* Threads that take tasks in order, and help one another with the pieces of large ones.
 *
 * Tasks and pieces begin in the order of their numbers. So one may wait for any that is before it,
 * however few of the threads turn up. */
#ifndef CHOLESKY_CPU_WORKERS_H
#define CHOLESKY_CPU_WORKERS_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

enum { CACHE_LINE = 64 };

typedef struct worker_group worker_group;
typedef struct worker worker;
typedef void task_body(const void *context, worker *self, int64_t task);
typedef void piece_body(const void *context, worker *runner, int64_t piece);

struct worker {
    /* What it offers to the others, who watch this cache line. */
    _Alignas(CACHE_LINE) _Atomic int64_t pieces_unclaimed;
    _Atomic int64_t pieces_unfinished;
    int64_t piece_count;
    piece_body *body;
    const void *context;

    /* Its own. */
    _Alignas(CACHE_LINE) worker_group *group;
    int64_t number;
    void *stack;
    atomic_int *progress; /* for its pieces to wait on */
};

/* Runs the tasks on the first `size` workers, and returns when all are done. */
void workers_run(worker *workers, size_t size, int64_t task_count, task_body *body,
                 const void *context);

/* For a task: runs the pieces with whoever is idle, and returns when all are done. */
void workers_share(worker *self, int64_t piece_count, piece_body *body, const void *context);

/* Waits until the counter reaches `least`. A task helps others meanwhile. A piece passes no worker,
 * because a piece that it took up could be waiting for it in turn. */
void workers_await(worker *self, const atomic_int *counter, int least);

#endif
