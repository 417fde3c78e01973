#include "base/parallel.h"

#include "base/common.h"
#include "base/os/os.h"

#include <stdatomic.h>

typedef struct job {
    struct job *next;
    parallel_body *body;
    void *context;
    size_t count, threads;
    atomic_size_t claimed;
    size_t openings;       /* for more helpers */
    atomic_size_t helping; /* changed under the lock */
} job;

static struct {
    os_mutex lock;
    os_condition job_posted, helper_left;
    job *jobs;
    atomic_size_t jobs_posted;
    size_t helpers;
} pool = {OS_MUTEX_INIT, OS_CONDITION_INIT, OS_CONDITION_INIT, NULL, 0, 0};

/* Jobs come in bursts, and waking a thread takes about this long. */
static const double spin_seconds = 50e-6;

/* Pieces shrink as the work runs out: long runs of memory at first, an even finish at last. */
static void work_on(job *self) {
    size_t begin = self->claimed;
    while (begin < self->count) {
        size_t end = begin + divide_up(self->count - begin, 2 * self->threads);
        if (!atomic_compare_exchange_weak(&self->claimed, &begin, end)) continue;
        self->body(self->context, begin, end);
        begin = self->claimed;
    }
}

static job *find_opening(void) {
    job *found = pool.jobs;
    while (found && !(found->openings && found->claimed < found->count)) found = found->next;
    return found;
}

static void *help(void *context UNUSED) {
    os_lock(&pool.lock);
    for (;;) {
        job *found;
        while (!(found = find_opening())) os_wait(&pool.job_posted, &pool.lock);
        found->openings--;
        found->helping++;
        os_unlock(&pool.lock);
        work_on(found);
        os_lock(&pool.lock);
        if (--found->helping == 0) os_wake_all(&pool.helper_left);
        if (find_opening()) continue;

        size_t seen = pool.jobs_posted;
        os_unlock(&pool.lock);
        double deadline = os_seconds() + spin_seconds;
        while (pool.jobs_posted == seen && os_seconds() < deadline) continue;
        os_lock(&pool.lock);
    }
    return NULL;
}

void parallel_for(size_t count, size_t threads, parallel_body *body, void *context) {
    threads = MIN(threads, count);
    if (threads <= 1) {
        if (count) body(context, 0, count);
        return;
    }
    job self = {NULL, body, context, count, threads, 0, threads - 1, 0};
    os_lock(&pool.lock);
    /* With fewer helpers than wanted, the job only takes longer. */
    while (pool.helpers < threads - 1 && os_thread_start(help, NULL, NULL) == 0) pool.helpers++;
    self.next = pool.jobs;
    pool.jobs = &self;
    pool.jobs_posted++;
    os_unlock(&pool.lock);
    os_wake_all(&pool.job_posted);

    work_on(&self);

    double deadline = os_seconds() + spin_seconds;
    while (self.helping && os_seconds() < deadline) continue;
    os_lock(&pool.lock);
    job **link = &pool.jobs;
    while (*link != &self) link = &(*link)->next;
    *link = self.next;
    while (self.helping) os_wait(&pool.helper_left, &pool.lock);
    os_unlock(&pool.lock);
}
