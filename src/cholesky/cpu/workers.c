#include "cholesky/cpu/workers.h"

#include "base/os/os.h"
#include "base/parallel.h"

struct worker_group {
    worker *workers;
    size_t size;
    int64_t task_count;
    task_body *body;
    const void *context;
    _Alignas(CACHE_LINE) _Atomic int64_t tasks_claimed;
    _Alignas(CACHE_LINE) _Atomic int64_t tasks_finished;
};

/* Most waits are short. In a long one, the thread that is awaited may need this processor. */
static void back_off(int *rounds) {
    enum { SPINS = 2000, YIELDS = 2000 };
    if (*rounds >= SPINS + YIELDS)
        os_sleep(20e-6);
    else if (++*rounds > SPINS)
        os_yield();
    else
        os_relax();
}

/* The offer is read only after a piece of it is claimed, when its owner cannot replace it. */
static bool take_piece(worker *self, worker *owner) {
    int64_t unclaimed = owner->pieces_unclaimed;
    do {
        if (!unclaimed) return false;
    } while (!atomic_compare_exchange_weak(&owner->pieces_unclaimed, &unclaimed, unclaimed - 1));
    owner->body(owner->context, self, owner->piece_count - unclaimed);
    owner->pieces_unfinished--;
    return true;
}

/* Joins the offer that has the fewest at work on it, since too many on one only wait. */
static void help_or_back_off(worker *self, int *rounds) {
    worker *chosen = NULL, *first = self->group->workers;
    int64_t fewest = INT64_MAX;
    for (worker *other = first; other < first + self->group->size; other++) {
        int64_t unclaimed = other->pieces_unclaimed;
        if (!unclaimed) continue;
        int64_t at_work = other->pieces_unfinished - unclaimed;
        if (at_work >= fewest) continue;
        chosen = other;
        fewest = at_work;
    }
    if (chosen && take_piece(self, chosen))
        *rounds = 0;
    else
        back_off(rounds);
}

static void work(worker_group *team, worker *self) {
    self->group = team;
    int64_t finished = 0;
    for (int64_t task; (task = team->tasks_claimed++) < team->task_count; finished++)
        team->body(team->context, self, task);
    team->tasks_finished += finished;
    for (int rounds = 0; team->tasks_finished < team->task_count;) help_or_back_off(self, &rounds);
}

static void start_workers(void *context, size_t first, size_t end) {
    worker_group *team = context;
    for (size_t i = first; i < end; i++) work(team, &team->workers[i]);
}

void workers_run(worker *workers, size_t size, int64_t task_count, task_body *body,
                 const void *context) {
    worker_group team = {workers, size, task_count, body, context, 0, 0};
    if (task_count) parallel_for(size, size, start_workers, &team);
}

void workers_share(worker *self, int64_t piece_count, piece_body *body, const void *context) {
    self->body = body;
    self->context = context;
    self->piece_count = piece_count;
    self->pieces_unfinished = piece_count;
    self->pieces_unclaimed = piece_count;
    while (take_piece(self, self)) continue;
    for (int rounds = 0; self->pieces_unfinished;) back_off(&rounds);
}

void workers_await(worker *self, const atomic_int *counter, int least) {
    for (int rounds = 0; *counter < least;) {
        if (self)
            help_or_back_off(self, &rounds);
        else
            back_off(&rounds);
    }
}
