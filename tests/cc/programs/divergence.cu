// Threads that part and meet again.
#include "each_thread.h"

// It stands above its callers, where an order by source lines would run it too early.
__device__ int warp_sum(int value) {
    for (int step = 16; step; step /= 2) value += __shfl_xor_sync(all_lanes, value, step);
    return value;
}

__global__ void meets_after_branch(int *out, int zero) {
    int t = this_thread(), value = 1;
    if (t % 8 == zero) value += __popc(__activemask());
    out[t] = warp_sum(value);
}

__device__ __forceinline__ int take_slot(int *length) {
    unsigned here = __activemask();
    int lane = this_thread() % 32, leader = __ffs(here) - 1, first = 0;
    if (lane == leader) first = atomicAdd(length, __popc(here));
    return __shfl_sync(here, first, leader) + __popc(here & ((1u << lane) - 1));
}

__global__ void one_helper_on_two_sides(int *out, int zero) {
    __shared__ int lengths[2], small[128], large[128];
    int t = this_thread();
    if (t < 2) lengths[t] = 0;
    __syncthreads();
    if (t % 4 == zero)
        small[take_slot(&lengths[0])] = 1;
    else
        large[take_slot(&lengths[1])] = 2;
    __syncthreads();
    out[t] = t < lengths[0] ? small[t] : large[t - lengths[0]];
}

__global__ void leaves_loop_one_by_one(int *out, int zero) {
    int t = this_thread(), seen = 0;
    unsigned mask = all_lanes;
    for (int round = zero;; round++) {
        mask = __ballot_sync(mask, round < t % 4);
        if (round >= t % 4) break;
        seen += __popc(mask);
    }
    out[t] = seen + 1000 * __popc(__ballot_sync(all_lanes, 1));
}

__global__ void votes_in_halves(int *out, int zero) {
    int t = this_thread();
    out[t] = __ballot_sync(t % 32 < 16 ? 0xffff : 0xffff0000, t % 2 == zero);
}

__global__ void reduces_in_lock_step(int *out, int zero) {
    __shared__ volatile int sums[64];
    int t = this_thread();
    sums[t] = t + zero;
    __syncthreads();
    if (t < 32)
        for (int step = 32; step; step /= 2) sums[t] += sums[t + step];
    __syncthreads();
    out[t] = sums[0];
}

__global__ void scans_in_lock_step(int *out, int zero) {
    extern __shared__ int space[];
    int t = this_thread();
    volatile int *own = space + t / 32 * 48 + 16 + t % 32;
    own[-16] = zero;
    own[0] = 1;
    for (int step = 1; step < 32; step *= 2) own[0] += own[-step];
    out[t] = own[0];
}

__global__ void exits_before_barriers(int *out, int zero) {
    __shared__ int values[96];
    int t = this_thread(), value = t;
    if (t >= 64 + zero) return;
    for (int round = zero; round < 3; round++) {
        values[t] = value;
        __syncthreads();
        value = values[(t + 1) % 64];
        __syncthreads();
    }
    out[t] = value + 100 * __syncthreads_count(t % 2);
}

__global__ void loops_while_any_works(int *out, int zero) {
    int t = this_thread(), left = t % 7, rounds = zero;
    while (__syncthreads_or(left > 0)) left--, rounds++;
    out[t] = rounds;
}

// Each warp's first lane waits for the warp after it.
__global__ void waits_for_later_warp(int *out, int zero) {
    __shared__ volatile int turn;
    int t = this_thread();
    if (t == 0) turn = 2;
    __syncthreads();
    if (t % 32 != zero) return;
    while (turn != t / 32) __nanosleep(20);
    out[t] = t == 64 ? 1 : ((volatile int *)out)[t + 32] + 1;
    __threadfence();
    turn = t / 32 - 1;
}

__global__ void locks_among_warps(int *out, int zero) {
    __shared__ int lock, count;
    int t = this_thread();
    if (t == 0) lock = count = zero;
    __syncthreads();
    if (t % 32 == 0) {
        while (atomicCAS(&lock, 0, 1)) continue;
        *(volatile int *)&count += 1;
        __threadfence_block();
        atomicExch(&lock, 0);
    }
    __syncthreads();
    out[t] = count;
}

__device__ int rotate_by_recursion(int *values, int t, int depth) {
    if (!depth) return values[t];
    int next = values[(t + 1) % 64];
    __syncthreads();
    values[t] = next;
    __syncthreads();
    int last = rotate_by_recursion(values, t, depth - 1);
    __syncthreads();
    return last;
}

__global__ void waits_in_recursion(int *out, int zero) {
    __shared__ int values[64];
    int t = this_thread();
    values[t] = t;
    __syncthreads();
    out[t] = rotate_by_recursion(values, t, 3 + zero) + warp_sum(1);
}

// As NVIDIA's own sample of a reduction does, with a warp's worth of steps for eight lanes.
__global__ void sums_past_its_mask(int *out, int zero) {
    int t = this_thread(), sum = t + 1 + zero;
    const unsigned mask = __ballot_sync(~0u, t < 8);
    if (t < 8)
        for (int by = 16; by; by /= 2) sum += __shfl_down_sync(mask, sum, by);
    out[t] = t ? 0 : sum;
}

__global__ void shares_what_one_lane_has_set(int *out, int zero) {
    int t = this_thread(), first;
    if (t % 32 == 0) first = atomicAdd(&out[t], zero) + t + 1;
    out[t] = __shfl_sync(~0u, first, 0);
}

int main() {
    // Rows that fill warps, and rows that straddle them.
    for (dim3 size : {dim3(96), dim3(24, 4), dim3(3, 4, 8)}) {
        EACH_THREAD(meets_after_branch, size, 32 + 4 * 4);
        EACH_THREAD(one_helper_on_two_sides, size, t < 24 ? 1 : 2);
        const int seen[] = {0, 24, 40, 48};
        EACH_THREAD(leaves_loop_one_by_one, size, 32000 + seen[t % 4]);
        EACH_THREAD(votes_in_halves, size, t % 32 < 16 ? 0x5555 : 0x55550000);
        EACH_THREAD(scans_in_lock_step, size, t % 32 + 1);
        EACH_THREAD(exits_before_barriers, size, t < 64 ? (t + 3) % 64 + 3200 : 0);
        EACH_THREAD(loops_while_any_works, size, 6);
        EACH_THREAD(locks_among_warps, size, 3);
    }
    EACH_THREAD(sums_past_its_mask, 32, t ? 0 : 36);
    EACH_THREAD(shares_what_one_lane_has_set, 64, t / 32 * 32 + 1);
    EACH_THREAD(reduces_in_lock_step, 64, 63 * 64 / 2);
    EACH_THREAD(waits_in_recursion, 64, (t + 3) % 64 + 32);
    EACH_THREAD(waits_for_later_warp, 96, t % 32 ? 0 : 3 - t / 32);
}
