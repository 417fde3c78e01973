/* Runs kernels that are split into regions. A kernel goes from one region to the next by itself
 * while its threads stay together. Once they part, it asks here which of them go on.
 *
 * The rule is: the earliest cut first. Cuts are in the order of the control-flow graph, so threads
 * that fell behind in a branch or a loop catch up with the rest where their paths join. */
#include "backend/cpu/lanes.h"

#include "base/os/os.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* A loop that polls may well end by itself, and its lanes then stay together. Only after so many
 * rounds do other threads go first. */
enum { PATIENCE = 32 };

typedef unsigned long long lane_sets[AW_CPU_MAX_WARPS];

typedef struct runner {
    _Alignas(64) aw_cpu_threads threads; /* first, so that the kernel's pointer is one to this */
    aw_cpu_block block;
    const cpu_grid *grid;
    const aw_cpu_lowered_kernel *kernel;
    unsigned warps, warp_size, patience, idle_rounds;
    lane_sets all_lanes;
    lane_sets released; /* those that are at a cut, and need wait no longer */
    aw_cpu_chunk chunks[CPU_MAX_BLOCK_THREADS];
    unsigned first_chunks[AW_CPU_MAX_WARPS + 1];
    unsigned chunked_for[5]; /* the block's size, and the threads of a chunk and of a warp */
    size_t frame_capacity, cut_capacity;
    jmp_buf abandoned;
    aw_status status;
} runner;

static _Noreturn void abandon(runner *self, aw_status status) {
    self->status = status;
    longjmp(self->abandoned, 1);
}

static void trap(aw_cpu_block *block, unsigned thread, const char *why) {
    runner *self = (runner *)((char *)block - offsetof(runner, block));
    abandon(self, cpu_block_report_trap(block, thread, why));
}

static bool is_barrier(aw_cpu_cut kind) {
    return kind == AW_CPU_CUT_BARRIER || kind == AW_CPU_CUT_BARRIER_COUNT;
}

static bool is_yield(aw_cpu_cut kind) { return kind == AW_CPU_CUT_YIELD; }
static bool has_mask(aw_cpu_cut kind) { return kind >= AW_CPU_CUT_MEET_LANES; }
static bool counts_votes(aw_cpu_cut kind) { return kind == AW_CPU_CUT_BARRIER_COUNT; }

/* The first cut from `cut` on at which any thread is, or else the number of cuts. */
static unsigned next_pending(const runner *self, unsigned cut) {
    while (cut < self->kernel->cut_count && !self->threads.is_pending[cut]) cut++;
    return cut;
}

/* Finds the lanes that wait at cuts of some kinds, and gives their number. */
static unsigned find_waiting(const runner *self, bool (*is_wanted)(aw_cpu_cut), lane_sets found) {
    const aw_cpu_lowered_kernel *kernel = self->kernel;
    unsigned count = 0;
    memset(found, 0, sizeof(lane_sets));
    for (unsigned cut = 0; (cut = next_pending(self, cut)) < kernel->cut_count; cut++)
        for (unsigned warp = 0; warp < self->warps && is_wanted(kernel->cuts[cut]); warp++)
            found[warp] |= self->threads.arrived[cut][warp];
    for (unsigned warp = 0; warp < self->warps; warp++)
        count += (unsigned)__builtin_popcountll(found[warp]);
    return count;
}

static void count_votes(runner *self, const lane_sets voters) {
    aw_cpu_threads *threads = &self->threads;
    unsigned count = 0;
    for (unsigned warp = 0; warp < self->warps; warp++)
        for (uint64_t rest = voters[warp]; rest; rest &= rest - 1)
            count += threads->values[warp * self->warp_size + lowest_lane(rest)] != 0;
    for (unsigned i = 0; i < self->warps * self->warp_size; i++) threads->results[0][i] = count;
}

static void meet(aw_cpu_threads *threads, aw_cpu_cut kind) {
    runner *self = (runner *)threads;
    if (counts_votes(kind))
        count_votes(self, threads->live);
    else
        cpu_lanes_operate_all(threads, kind, self->warps, self->warp_size);
}

/* The lanes of a warp that wait in operations of one kind, wherever those are in the code. */
static uint64_t waiting_in_kind(const runner *self, unsigned warp, aw_cpu_cut kind) {
    uint64_t lanes = 0;
    for (unsigned cut = 0; (cut = next_pending(self, cut)) < self->kernel->cut_count; cut++)
        if (self->kernel->cuts[cut] == kind) lanes |= self->threads.arrived[cut][warp];
    return lanes & ~self->released[warp];
}

/* At 32 lanes a mask is binding, as on NVIDIA: every live lane in it must come to an operation of
 * the same kind with the same mask, and lanes that come though it omits them take part too. At 64
 * whoever is here takes part, as on AMD. */
static void release_full_groups(runner *self, unsigned cut, unsigned warp) {
    aw_cpu_threads *threads = &self->threads;
    aw_cpu_cut kind = self->kernel->cuts[cut];
    unsigned size = self->warp_size, first = warp * size;
    uint64_t here = threads->arrived[cut][warp] & ~self->released[warp];
    for (uint64_t rest = here, alike; rest; rest &= ~alike) {
        uint64_t mask = cpu_lanes_mask(threads, first + lowest_lane(rest), size);
        alike = cpu_lanes_with_mask(threads, first, size, mask);
        uint64_t group = (mask | (alike & rest)) & threads->live[warp];
        alike &= group;
        if (size == 64)
            group = alike & here;
        else if (alike != group || (group & ~here && group & ~waiting_in_kind(self, warp, kind)))
            continue;
        cpu_lanes_operate(threads, kind, first, size, group);
        self->released[warp] |= group;
    }
}

static bool choose_chunks(runner *self, uint32_t warps) {
    if (!warps) return false;
    self->threads.first_chosen_chunk = self->first_chunks[__builtin_ctz(warps)];
    self->threads.end_chosen_chunk = self->first_chunks[32 - __builtin_clz(warps)];
    return true;
}

/* Both choose the threads at a cut that need not wait, and tell whether there are any. */
static bool choose_all(runner *self, unsigned cut) {
    aw_cpu_threads *threads = &self->threads;
    unsigned long long *arrived = threads->arrived[cut];
    uint32_t warps = 0;
    for (unsigned warp = self->warps; warp--;) {
        warps = warps << 1 | (arrived[warp] != 0);
        threads->chosen[warp] = arrived[warp];
        arrived[warp] = 0;
    }
    threads->is_pending[cut] = false;
    return choose_chunks(self, warps);
}

static bool choose(runner *self, unsigned cut) {
    aw_cpu_threads *threads = &self->threads;
    aw_cpu_cut kind = self->kernel->cuts[cut];
    if (kind == AW_CPU_CUT_PLAIN) return choose_all(self, cut);
    bool is_open = kind == AW_CPU_CUT_ACTIVE_LANES;
    if (is_yield(kind) && self->patience) {
        self->patience--;
        is_open = true;
    }
    uint32_t warps = 0;
    uint64_t staying = 0;
    for (unsigned warp = 0; warp < self->warps; warp++) {
        uint64_t lanes = threads->arrived[cut][warp];
        threads->chosen[warp] = 0;
        if (!lanes) continue;
        if (has_mask(kind)) release_full_groups(self, cut, warp);
        if (kind == AW_CPU_CUT_ACTIVE_LANES)
            cpu_lanes_operate(threads, kind, warp * self->warp_size, self->warp_size, lanes);
        if (!is_open) lanes &= self->released[warp];
        self->released[warp] &= ~lanes;
        staying |= threads->arrived[cut][warp] &= ~lanes;
        threads->chosen[warp] = lanes;
        warps |= (uint32_t)(lanes != 0) << warp;
    }
    threads->is_pending[cut] = staying != 0;
    return choose_chunks(self, warps);
}

/* Every thread waits. Those that spin try again, and only when there are none can a barrier open.
 * Threads that are at no divergent cut are at a barrier too, which all threads are to reach. */
static void resolve_stall(runner *self) {
    lane_sets others;
    if (find_waiting(self, is_yield, self->released)) {
        aw_status status = cpu_block_idle(self->grid, &self->idle_rounds);
        if (status != AW_OK) abandon(self, status);
        return;
    }
    unsigned in_warps = find_waiting(self, has_mask, others), live = 0;
    for (unsigned warp = 0; warp < self->warps; warp++)
        live += (unsigned)__builtin_popcountll(self->threads.live[warp]);
    if (in_warps) abandon(self, cpu_block_report_stall(&self->block, live - in_warps, in_warps));
    find_waiting(self, is_barrier, self->released);
    if (find_waiting(self, counts_votes, others)) count_votes(self, others);
}

static int schedule(aw_cpu_threads *threads) {
    runner *self = (runner *)threads;
    unsigned count = self->kernel->cut_count, earliest = next_pending(self, 0);
    if (earliest == count) return AW_CPU_NO_CUT;
    for (;; resolve_stall(self))
        for (unsigned cut = earliest; cut < count; cut = next_pending(self, cut + 1))
            if (choose(self, cut)) return (int)cut;
}

static void divide_into_chunks(runner *self, bool is_transposed) {
    const unsigned *given = self->block.size;
    const unsigned size[] = {given[is_transposed], given[!is_transposed], given[2]};
    unsigned most = self->kernel->chunk_threads, warp_size = self->warp_size;
    const unsigned wanted[] = {size[0], size[1], size[2], most, warp_size};
    if (!memcmp(self->chunked_for, wanted, sizeof wanted)) return;
    memcpy(self->chunked_for, wanted, sizeof wanted);
    unsigned threads = size[0] * size[1] * size[2], count = 0;
    for (unsigned thread = 0, length; thread < threads; thread += length) {
        unsigned x = thread % size[0], row = thread / size[0];
        unsigned warp = thread / warp_size, lane = thread % warp_size;
        length = MIN(most, MIN(size[0] - x, warp_size - lane));
        if (!lane) self->first_chunks[warp] = count;
        self->all_lanes[warp] = low_bits(lane + length);
        self->chunks[count++] = (aw_cpu_chunk){.index = {x, row % size[1], row / size[1]},
                                               .thread = thread,
                                               .warp = warp,
                                               .lane = lane,
                                               .mask = (unsigned)low_bits(length)};
        self->warps = warp + 1;
    }
    self->threads.chunk_count = self->first_chunks[self->warps] = count;
    for (unsigned i = count, next_row = count; i--;) {
        self->chunks[i].next_row = next_row;
        if (!self->chunks[i].index[0]) next_row = i;
    }
}

static bool reserve_frames(runner *self) {
    const aw_cpu_lowered_kernel *kernel = self->kernel;
    size_t bytes = kernel->frame_bytes + (size_t)kernel->frame_stride * self->threads.chunk_count;
    if (bytes <= self->frame_capacity) return true;
    os_free_aligned(self->threads.frames);
    self->threads.frames = os_alloc_aligned(AW_CPU_FRAME_ALIGNMENT, bytes);
    self->frame_capacity = self->threads.frames ? bytes : 0;
    return self->threads.frames != NULL;
}

/* A block that finishes leaves them all zero. */
static bool reserve_cuts(runner *self) {
    size_t count = self->kernel->cut_count;
    if (count <= self->cut_capacity) return true;
    free(self->threads.arrived);
    self->threads.arrived = calloc(count, sizeof(lane_sets) + 1);
    self->cut_capacity = self->threads.arrived ? count : 0;
    if (!self->threads.arrived) return false;
    self->threads.is_pending = (unsigned char *)(self->threads.arrived + count);
    return true;
}

/* Only the library's own threads run blocks, and they never end, so nothing frees this. */
static runner *this_threads_runner(void) {
    static _Thread_local runner *self;
    if (self) return self;
    self = os_alloc_aligned(_Alignof(runner), sizeof *self);
    if (!self) return NULL;
    memset(self, 0, sizeof *self);
    self->threads.chunks = self->chunks;
    self->threads.schedule = schedule;
    self->threads.meet = meet;
    self->block.trap = trap;
    return self;
}

static void run_blocks(runner *self, size_t count) {
    const aw_cpu_lowered_kernel *kernel = self->kernel;
    for (size_t done = 0; done < count; done++, cpu_block_advance(&self->block)) {
        if (!done || kernel->notes_ends)
            memcpy(self->threads.live, self->all_lanes, self->warps * sizeof *self->all_lanes);
        self->patience = PATIENCE;
        kernel->run_regions(&self->block, &self->threads);
    }
}

static aw_status run_until_abandoned(runner *self, size_t count) {
    if (!setjmp(self->abandoned)) {
        run_blocks(self, count);
        return AW_OK;
    }
    self->cut_capacity = 0;
    memset(self->released, 0, sizeof self->released);
    return self->status;
}

aw_status cpu_run_regions(const cpu_grid *grid, size_t begin, size_t end) {
    runner *self = this_threads_runner();
    if (!self || !cpu_block_begin(&self->block, grid, begin)) return out_of_host_memory();
    self->grid = grid;
    self->kernel = cpu_lowered(grid->kernel);
    /* With shorter columns, the idle lanes would cost more than the gathers. */
    bool is_transposed = self->kernel->transposed && self->block.size[1] >= 4;
    if (is_transposed) self->kernel = self->kernel->transposed;
    self->warp_size = grid->warp_size;
    divide_into_chunks(self, is_transposed);
    if (!reserve_frames(self) || !reserve_cuts(self)) return out_of_host_memory();
    return run_until_abandoned(self, end - begin);
}
