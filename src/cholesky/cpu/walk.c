/* Runs the schedule. */
#include "cholesky/cpu/engine.h"

enum { SLICES_FOR_A_THREAD = 16 };
static const double least_for_a_thread = 60; /* microseconds: about what it takes to wake one */

size_t threads_for(const numeric *factor, double microseconds) {
    double worthwhile = microseconds * (double)factor->members / least_for_a_thread;
    return (size_t)MAX(1, MIN(worthwhile, (double)factor->analysis->threads));
}

static void run_tasks(const numeric *factor, size_t threads, int64_t count, task_body *body,
                      const void *context) {
    cpu_scratch parts = cpu_scratch_at(factor, factor->scratch);
    for (size_t i = 0; i < threads; i++)
        parts.workers[i] = (worker){.number = (int64_t)i,
                                    .stack = parts.stacks + i * parts.stack_bytes,
                                    .progress = parts.progress + i * parts.progress_size};
    workers_run(parts.workers, threads, count * factor->members, body, context);
}

typedef struct walk {
    const numeric *factor;
    const cpu_tables *tables;
    atomic_int *counters;
    int32_t first_task;
    supernode_visitor *visit;
    const void *context;
} walk;

/* Begins at the bottom. Whoever finishes the last child goes on to the parent, so none waits. */
static void climb(const void *context, worker *self, int64_t item) {
    const walk *w = context;
    int64_t members = w->factor->members, member = item % members;
    atomic_int *children_done = w->counters + member * w->factor->plan->supernode_count;
    const task *t = &w->tables->tasks[w->first_task + item / members];
    if (t->child_count) return;
    for (;;) {
        for (int32_t i = t->supernodes.first; i < t->supernodes.end; i++)
            w->visit(w->context, self, member, i);
        int32_t parent = t->parent;
        if (parent < 0) return;
        t = &w->tables->tasks[parent];
        if (++children_done[parent] < t->child_count) return;
    }
}

static void descend(const void *context, worker *self, int64_t item) {
    const walk *w = context;
    int64_t members = w->factor->members, member = item % members;
    atomic_int *is_done = w->counters + member * w->factor->plan->supernode_count;
    int64_t index = w->first_task + item / members;
    const task *t = &w->tables->tasks[index];
    if (t->parent >= 0) workers_await(self, &is_done[t->parent], true);
    for (int32_t i = t->supernodes.end; i-- > t->supernodes.first;)
        w->visit(w->context, self, member, i);
    is_done[index] = true;
}

void walk_supernodes(const numeric *factor, int32_t phase_index, bool is_upward, size_t threads,
                     supernode_visitor *visit, const void *context) {
    const cpu_tables *self = tables_of(factor);
    interval tasks = self->phases[phase_index].tasks;
    atomic_int *counters = cpu_scratch_at(factor, factor->scratch).counters;
    for (int64_t member = 0; member < factor->members; member++)
        for (int32_t t = tasks.first; t < tasks.end; t++)
            atomic_init(&counters[member * factor->plan->supernode_count + t], 0);
    run_tasks(factor, threads, length_of(tasks), is_upward ? climb : descend,
              &(walk){factor, self, counters, tasks.first, visit, context});
}

typedef struct slicing {
    int64_t count, length, slices;
    slice_visitor *visit;
    const void *context;
} slicing;

static void visit_slice(const void *context, worker *self UNUSED, int64_t item) {
    const slicing *s = context;
    int64_t first = item % s->slices * s->length;
    s->visit(s->context, item / s->slices, first, MIN(first + s->length, s->count));
}

void walk_slices(const numeric *factor, int64_t count, size_t threads, slice_visitor *visit,
                 const void *context) {
    if (!count) return;
    size_t wanted = divide_up(threads * SLICES_FOR_A_THREAD, (size_t)factor->members);
    size_t length = divide_up((size_t)count, wanted);
    slicing s = {count, (int64_t)length, (int64_t)divide_up((size_t)count, length), visit, context};
    run_tasks(factor, threads, s.slices, visit_slice, &s);
}
