/* Cuts each phase's forest into tasks. It is in postorder, so a subtree is a run of supernodes. */
#include "cholesky/cpu/engine.h"

#include <math.h>
#include <stdlib.h>

enum { TASKS_FOR_A_THREAD = 12 };
static const double shortest_task = 15; /* microseconds */

typedef struct scheduler {
    cpu_tables *self;
    const plan *tree;
    /* For each supernode. */
    double *subtree_times;
    int32_t *sizes;   /* of its subtree */
    int32_t *task_of; /* if it is the last of a task */
    bool *is_odd;     /* its depth */
    int32_t task_count;
} scheduler;

static void weigh(scheduler *s, const phase *p, phase_tasks *totals) {
    for (int32_t i = p->first_supernode; i < p->end_supernode; i++) {
        const supernode *f = &s->tree->supernodes[i];
        double time = cpu_factor_time(f->width, f->height);
        totals->factor_time += time;
        totals->solve_time += cpu_solve_time(f->width, f->height);
        s->subtree_times[i] += time;
        s->sizes[i]++;
        if (f->parent < 0) continue;
        s->subtree_times[f->parent] += s->subtree_times[i];
        s->sizes[f->parent] += s->sizes[i];
    }
}

/* Deals out siblings to tasks, from the last to the first. */
typedef struct dealer {
    int32_t parent; /* task */
    double grain;
    task *open; /* has the subtrees that follow, and may take more */
} dealer;

static void deal(scheduler *s, dealer *d, int32_t index) {
    int32_t first = index + 1 - s->sizes[index];
    double subtree_time = s->subtree_times[index];
    if (d->open && d->open->subtree_time + subtree_time <= d->grain) {
        d->open->supernodes.first = first;
        d->open->subtree_time += subtree_time;
        return;
    }
    bool is_alone = subtree_time > d->grain;
    s->task_of[index] = s->task_count;
    task *added = &s->self->tasks[s->task_count++];
    *added = (task){{is_alone ? index : first, index + 1}, d->parent, 0, subtree_time};
    if (d->parent >= 0) s->self->tasks[d->parent].child_count++;
    d->open = is_alone ? NULL : added;
}

static void make_tasks(scheduler *s, const phase *p, double grain) {
    dealer roots = {-1, grain, NULL};
    for (int32_t i = p->end_supernode; i-- > p->first_supernode;) {
        const supernode *f = &s->tree->supernodes[i];
        s->is_odd[i] = f->parent >= 0 && !s->is_odd[f->parent];
        if (f->parent < 0) deal(s, &roots, i);
        if (s->subtree_times[i] <= grain) continue;
        dealer children = {s->task_of[i], grain, NULL};
        for (int32_t c = f->child_count; c-- > 0;)
            deal(s, &children, s->tree->children[f->first_child + c]);
    }
}

static int32_t contribution_size(const supernode *f, int32_t most) {
    int64_t order = f->height - f->width;
    return (int32_t)MIN(order * order, most + 1);
}

/* Supernodes at even and odd depths use the two ends of the stack. So a parent's contribution block
 * goes on one end while its children's are the last things on the other. */
static void stack_contributions(const scheduler *s, const task *t) {
    int32_t used[2] = {0, 0}, room = s->self->stack_size, *places = s->self->stack_places;
    int32_t outside = s->tree->supernodes[t->supernodes.end - 1].parent;
    for (int32_t index = t->supernodes.first; index < t->supernodes.end; index++) {
        int32_t end = s->is_odd[index];
        const supernode *f = &s->tree->supernodes[index];
        int32_t size = contribution_size(f, room);
        places[index] = -1;
        if (f->parent == outside) {
            used[0] = used[1] = 0;
            continue;
        }
        if (used[0] + used[1] + size <= room) {
            places[index] = end ? room - used[end] - size : used[end];
            used[end] += size;
        }
        for (int32_t c = 0; c < f->child_count; c++) {
            int32_t child = s->tree->children[f->first_child + c];
            if (places[child] >= 0)
                used[!end] -= contribution_size(&s->tree->supernodes[child], room);
        }
    }
}

/* The same for a solve, at the two ends of each subtree's own rows, of which it then touches few.
 */
static void stack_owed_rows(const scheduler *s, const task *t) {
    const supernode *all = s->tree->supernodes;
    int64_t *places = s->self->owed_places;
    for (int32_t root = t->supernodes.end - 1; root >= t->supernodes.first;
         root -= s->sizes[root]) {
        int32_t first = MAX(t->supernodes.first, root + 1 - s->sizes[root]);
        int64_t ends[2] = {all[first].rows, all[root].rows};
        places[root] = all[root].rows + all[root].width;
        for (int32_t index = first; index < root; index++) {
            const supernode *f = &all[index];
            int32_t end = s->is_odd[index], owed = f->height - f->width;
            places[index] = end ? ends[1] - owed : ends[0];
            ends[end] += end ? -owed : owed;
            if (!f->child_count) continue;
            int32_t eldest = s->tree->children[f->first_child];
            ends[!end] = places[eldest] + (end ? 0 : all[eldest].height - all[eldest].width);
        }
    }
}

static int heavier_first(const void *a, const void *b) {
    const task *x = a, *y = b;
    if (x->subtree_time != y->subtree_time) return x->subtree_time < y->subtree_time ? 1 : -1;
    return y->supernodes.end - x->supernodes.end;
}

static void sort_tasks(scheduler *s, interval range) {
    task *tasks = s->self->tasks;
    qsort(tasks + range.first, (size_t)length_of(range), sizeof *tasks, heavier_first);
    for (int32_t t = range.first; t < range.end; t++) {
        int32_t last = tasks[t].supernodes.end - 1;
        int32_t parent = s->tree->supernodes[last].parent;
        s->task_of[last] = t;
        tasks[t].parent = parent < 0 ? -1 : s->task_of[parent];
    }
}

static void schedule_phase(scheduler *s, size_t threads, int32_t index) {
    const phase *p = &s->tree->phases[index];
    phase_tasks *made = &s->self->phases[index];
    *made = (phase_tasks){{s->task_count, 0}, 0, 0};
    weigh(s, p, made);
    double share = made->factor_time / (double)(threads * TASKS_FOR_A_THREAD);
    make_tasks(s, p, threads > 1 ? MAX(share, shortest_task) : INFINITY);
    made->tasks.end = s->task_count;
    sort_tasks(s, made->tasks);
    for (int32_t t = made->tasks.first; t < made->tasks.end; t++) {
        stack_contributions(s, &s->self->tasks[t]);
        stack_owed_rows(s, &s->self->tasks[t]);
    }
}

aw_status cpu_schedule(cpu_tables *self, const symbolic *analysis) {
    const plan *tree = &analysis->plan;
    size_t count = (size_t)tree->supernode_count + 1;
    scheduler s = {self,
                   tree,
                   calloc(count, sizeof *s.subtree_times),
                   calloc(count, sizeof *s.sizes),
                   calloc(count, sizeof *s.task_of),
                   calloc(count, sizeof *s.is_odd),
                   0};
    bool has_memory = s.subtree_times && s.sizes && s.task_of && s.is_odd;
    for (int32_t p = 0; has_memory && p < tree->stage_phases[tree->factored_stages]; p++)
        schedule_phase(&s, analysis->threads, p);
    free(s.subtree_times);
    free(s.sizes);
    free(s.task_of);
    free(s.is_odd);
    return has_memory ? AW_OK : out_of_host_memory();
}
