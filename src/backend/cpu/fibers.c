/* A block's threads run in a plain loop on one fiber. When one has to wait, it keeps that fiber,
 * and another takes up the loop. So a kernel without barriers never switches, and nothing has to be
 * known about a kernel beforehand. */
#include "backend/cpu/block.h"

#include "base/os/fiber.h"
#include "base/os/os.h"

#include <stdlib.h>

/* CUDA gives a thread 512 KiB, and printf needs some. Only the pages in use cost memory. */
enum { STACK_BYTES = (512 + 64) * 1024 };

typedef struct runner runner;

typedef struct fiber {
    os_fiber os;
    struct fiber *next; /* in the one list that it is on */
    runner *owner;
    bool has_waited, must_restart;
    unsigned thread; /* the first that it is to run, and then the one that has waited */
    aw_cpu_exchange *exchange;
} fiber;

typedef struct fiber_queue {
    fiber *head, *tail;
} fiber_queue;

typedef struct warp {
    uint64_t live, waiting;
    fiber *lanes[64];
} warp;

struct runner {
    aw_cpu_block block; /* first, so that the module's pointer to it is one to this */
    const cpu_grid *grid;
    void (*run)(aw_cpu_block *block, unsigned x, unsigned y, unsigned z);
    unsigned threads, started, live, lane_bits;
    size_t next_block, end_block;
    bool has_warps; /* `warps` is set up only when a block first needs it */
    fiber_queue ready, at_barrier, spinning;
    unsigned idle_rounds;
    aw_cpu_votes gathering, last_votes;
    warp warps[AW_CPU_MAX_WARPS];
    os_fiber home;
    fiber *current, *idle;
    fiber fibers[CPU_MAX_BLOCK_THREADS];
    size_t fiber_count;
    aw_status status;
};

static void push(fiber_queue *queue, fiber *added) {
    added->next = NULL;
    *(queue->head ? &queue->tail->next : &queue->head) = added;
    queue->tail = added;
}

/* Gives up on the launch. The fibers are reset before their next use. */
static _Noreturn void abandon(runner *self, aw_status status) {
    self->status = status;
    os_fiber_switch(&self->current->os, &self->home);
    __builtin_unreachable();
}

static void open_barrier_if_full(runner *self) {
    if (self->gathering.arrived < self->live || !self->at_barrier.head) return;
    /* Nobody is ready, since every live thread is here, and all read this before the next. */
    self->last_votes = self->gathering;
    self->gathering = (aw_cpu_votes){0};
    self->ready = self->at_barrier;
    self->at_barrier.head = NULL;
}

/* The waiting lanes that are in the same operation as `lane`. */
static uint64_t companions(const warp *lanes, unsigned lane) {
    const aw_cpu_exchange *mine = lanes->lanes[lane]->exchange;
    uint64_t same = 0;
    for (uint64_t rest = lanes->waiting & mine->mask; rest; rest &= rest - 1) {
        const aw_cpu_exchange *theirs = lanes->lanes[lowest_lane(rest)]->exchange;
        if (theirs->mask == mine->mask && theirs->site == mine->site) same |= rest & -rest;
    }
    return same;
}

static void complete_exchange(runner *self, warp *lanes, uint64_t group) {
    uint64_t values[64], ballot = 0;
    for (uint64_t rest = group; rest; rest &= rest - 1) {
        unsigned lane = lowest_lane(rest);
        values[lane] = lanes->lanes[lane]->exchange->value;
        if (values[lane]) ballot |= 1ull << lane;
    }
    for (uint64_t rest = group; rest; rest &= rest - 1) {
        fiber *member = lanes->lanes[lowest_lane(rest)];
        aw_cpu_exchange *exchange = member->exchange;
        exchange->value = group >> exchange->source & 1 ? values[exchange->source] : 0;
        exchange->mask = group;
        exchange->ballot = ballot;
        push(&self->ready, member);
    }
    lanes->waiting &= ~group;
}

static void complete_exchange_if_full(runner *self, warp *lanes, unsigned lane) {
    uint64_t wanted = lanes->lanes[lane]->exchange->mask & lanes->live;
    if (!(wanted & ~lanes->waiting) && companions(lanes, lane) == wanted)
        complete_exchange(self, lanes, wanted);
}

/* Nothing can run. Lanes that waited for one that has since exited go on. Failing that, so do
 * those at the earliest lenient site, which lets a branch catch up with the code after it. Last
 * come the threads that spin. */
static void resolve_stall(runner *self) {
    for (unsigned i = 0; self->has_warps && i << self->lane_bits < self->threads; i++) {
        warp *lanes = &self->warps[i];
        uint64_t waiting_before = lanes->waiting;
        unsigned earliest_site = 0, earliest_lane = 0;
        for (uint64_t rest = lanes->waiting; rest; rest &= (rest - 1) & lanes->waiting) {
            unsigned lane = lowest_lane(rest), site = lanes->lanes[lane]->exchange->site;
            if (site && (!earliest_site || site < earliest_site)) {
                earliest_site = site;
                earliest_lane = lane;
            }
            complete_exchange_if_full(self, lanes, lane);
        }
        if (earliest_site && lanes->waiting == waiting_before)
            complete_exchange(self, lanes, companions(lanes, earliest_lane));
    }
    if (self->ready.head) return;
    if (!self->spinning.head)
        abandon(self, cpu_block_report_stall(&self->block, self->gathering.arrived,
                                             self->live - self->gathering.arrived));
    aw_status status = cpu_block_idle(self->grid, &self->idle_rounds);
    if (status != AW_OK) abandon(self, status);
    self->ready = self->spinning;
    self->spinning.head = NULL;
}

static void run_fiber(void *argument);

static fiber *take_idle_fiber(runner *self) {
    fiber *taken = self->idle;
    if (taken) {
        self->idle = taken->next;
        if (taken->must_restart) os_fiber_reset(&taken->os);
        taken->must_restart = false;
        return taken;
    }
    taken = &self->fibers[self->fiber_count];
    if (!os_fiber_create(&taken->os, STACK_BYTES, run_fiber, taken)) return NULL;
    taken->owner = self;
    self->fiber_count++;
    return taken;
}

static void begin_block(runner *self) {
    cpu_block_advance(&self->block);
    self->next_block++;
    self->started = 0;
    self->live = self->threads;
    self->has_warps = false;
}

/* Chooses who runs next. NULL when every block is done. */
static fiber *choose_next(runner *self) {
    if (self->live == 0) {
        if (self->next_block == self->end_block) return NULL;
        begin_block(self);
    }
    if (!self->ready.head && self->started < self->threads) {
        fiber *fresh = take_idle_fiber(self);
        if (!fresh) abandon(self, fail(AW_ERROR_OUT_OF_MEMORY, "no memory for a thread's stack"));
        fresh->thread = self->started;
        fresh->has_waited = false;
        return fresh;
    }
    if (!self->ready.head) resolve_stall(self);
    fiber *next = self->ready.head;
    self->ready.head = next->next;
    return next;
}

static void yield(runner *self) {
    fiber *from = self->current, *to = choose_next(self);
    self->current = to;
    if (to != from) os_fiber_switch(&from->os, to ? &to->os : &self->home);
}

static void set_up_warps(runner *self) {
    for (unsigned first = 0; first < self->threads; first += self->grid->warp_size) {
        warp *lanes = &self->warps[first >> self->lane_bits];
        lanes->live = low_bits(MIN(self->threads - first, self->grid->warp_size));
        lanes->waiting = 0;
    }
    self->has_warps = true;
}

static void note_exits(runner *self, unsigned begin, unsigned end) {
    self->live -= end - begin;
    if (self->live == 0) return;
    for (unsigned thread = begin; thread < end; thread++)
        self->warps[thread >> self->lane_bits].live &=
            ~(1ull << (thread & (self->grid->warp_size - 1)));
    open_barrier_if_full(self);
}

/* A thread's first wait also tells that those before it on its fiber have ended. */
static void note_wait(runner *self, unsigned thread) {
    fiber *waiter = self->current;
    if (waiter->has_waited) return;
    if (!self->has_warps) set_up_warps(self);
    note_exits(self, waiter->thread, thread);
    self->started = thread + 1;
    waiter->thread = thread;
    waiter->has_waited = true;
}

static void run_fiber(void *argument) {
    fiber *own = argument;
    runner *self = own->owner;
    for (;;) {
        const unsigned *size = self->block.size;
        unsigned x = own->thread, y = 0, z = 0;
        if (x >= size[0]) {
            // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a launch refuses a size of 0
            y = x / size[0] % size[1];
            z = x / size[0] / size[1];
            x %= size[0];
        }
        self->run(&self->block, x, y, z);
        if (!own->has_waited) self->started = self->threads;
        note_exits(self, own->thread, own->has_waited ? own->thread + 1 : self->threads);
        own->next = self->idle;
        self->idle = own;
        yield(self);
    }
}

static aw_cpu_votes barrier(aw_cpu_block *block, unsigned thread, int vote) {
    runner *self = (runner *)block;
    note_wait(self, thread);
    self->gathering.arrived++;
    self->gathering.in_favour += vote != 0;
    push(&self->at_barrier, self->current);
    open_barrier_if_full(self);
    yield(self);
    return self->last_votes;
}

static void exchange(aw_cpu_block *block, unsigned thread, aw_cpu_exchange *brought) {
    runner *self = (runner *)block;
    note_wait(self, thread);
    warp *lanes = &self->warps[thread >> self->lane_bits];
    unsigned lane = thread & (self->grid->warp_size - 1);
    brought->mask |= 1ull << lane;
    brought->source &= self->grid->warp_size - 1;
    self->current->exchange = brought;
    lanes->lanes[lane] = self->current;
    lanes->waiting |= 1ull << lane;
    complete_exchange_if_full(self, lanes, lane);
    yield(self);
}

static void trap(aw_cpu_block *block, unsigned thread, const char *why) {
    abandon((runner *)block, cpu_block_report_trap(block, thread, why));
}

/* A fiber cannot restart itself, so it is idle only once the next one has been chosen. */
static void exit_thread(aw_cpu_block *block, unsigned thread) {
    runner *self = (runner *)block;
    note_wait(self, thread);
    note_exits(self, thread, thread + 1);
    fiber *own = self->current;
    fiber *next = choose_next(self);
    own->must_restart = true;
    own->next = self->idle;
    self->idle = own;
    self->current = next;
    os_fiber_switch(&own->os, next ? &next->os : &self->home);
}

static void spin(aw_cpu_block *block, unsigned thread) {
    runner *self = (runner *)block;
    note_wait(self, thread);
    push(&self->spinning, self->current);
    yield(self);
}

/* Only the library's own threads run blocks, and they never end, so nothing frees this. */
static runner *this_threads_runner(void) {
    static _Thread_local runner *self;
    if (self) return self;
    runner *made = calloc(1, sizeof *made);
    if (!made) return NULL;
    made->block = (aw_cpu_block){
        .barrier = barrier, .exchange = exchange, .trap = trap, .exit = exit_thread, .yield = spin};
    os_fiber_adopt_thread(&made->home);
    return self = made;
}

static void reset_fibers(runner *self) {
    self->idle = self->ready.head = self->at_barrier.head = self->spinning.head = NULL;
    self->gathering = (aw_cpu_votes){0};
    for (size_t i = 0; i < self->fiber_count; i++) {
        self->fibers[i].must_restart = true;
        self->fibers[i].next = self->idle;
        self->idle = &self->fibers[i];
    }
}

aw_status cpu_run_on_fibers(const cpu_grid *grid, size_t begin, size_t end) {
    runner *self = this_threads_runner();
    fiber *first =
        self && cpu_block_begin(&self->block, grid, begin) ? take_idle_fiber(self) : NULL;
    if (!first) return out_of_host_memory();
    const launch_shape *shape = grid->shape;
    const aw_cpu_lowered_kernel *lowered = cpu_lowered(grid->kernel);
    self->run = lowered ? lowered->run_on_fibers : grid->kernel->run;
    self->grid = grid;
    self->lane_bits = lowest_lane(grid->warp_size);
    self->live = self->threads = shape->block[0] * shape->block[1] * shape->block[2];
    self->started = 0;
    self->has_warps = false;
    self->next_block = begin + 1;
    self->end_block = end;
    self->status = AW_OK;

    first->thread = 0;
    first->has_waited = false;
    self->current = first;
    os_fiber_switch(&self->home, &first->os);
    if (self->status != AW_OK) reset_fibers(self);
    return self->status;
}
