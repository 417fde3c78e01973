// What needs each lane to run on its own, as on the CPU and on NVIDIA's GPUs since Volta, and
// arithmetic that only NVIDIA's habits define.
#include "each_thread.h"

#include <climits>
#include <cuda_fp16.h>

__global__ void locks_within_warp(int *out, int zero) {
    __shared__ int lock, count;
    int t = this_thread();
    if (t == 0) lock = count = zero;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1)) continue;
    *(volatile int *)&count += 1;
    __threadfence_block();
    atomicExch(&lock, 0);
    __syncthreads();
    out[t] = count;
}

__global__ void waits_for_later_lane(int *out, int zero) {
    __shared__ volatile int turn;
    int t = this_thread();
    if (t == 0) turn = 39 + zero;
    __syncthreads();
    for (bool is_done = false; !is_done;)
        if (turn == t) out[t] = t + 1, turn = t - 1, is_done = true;
}

__global__ void shuffles_across_branch(int *out, int zero) {
    int t = this_thread();
    if (t % 2 == zero)
        out[t] = __shfl_xor_sync(all_lanes, 10 * t, 1);
    else
        out[t] = -__shfl_xor_sync(all_lanes, 7 * t, 1);
}

__global__ void has_barriers_on_two_sides(int *out, int zero) {
    __shared__ int box[32];
    int t = this_thread();
    if (t >= 32) {
        for (int round = zero; round < 4; round++) {
            box[t - 32] = round + t;
            asm volatile("barrier.sync 0;" ::: "memory");
            asm volatile("barrier.sync 0;" ::: "memory");
        }
        return;
    }
    for (int round = zero; round < 4; round++) {
        asm volatile("barrier.sync 0;" ::: "memory");
        out[t] += box[t];
        asm volatile("barrier.sync 0;" ::: "memory");
    }
}

__device__ __noinline__ int exit_or_count(int t, int depth) {
    if (depth == 0 && t % 3 == 0) asm volatile("exit;");
    return depth ? exit_or_count(t, depth - 1) + __syncthreads_count(1) : 0;
}

__global__ void exits_in_recursion(int *out, int zero) {
    int t = this_thread();
    out[t] = exit_or_count(t, 2 + zero);
}

__global__ void calculates(int *out, int zero) {
    volatile int unseen = zero + this_thread() / 1000;
    const int z = unseen, least = INT_MIN + z;
    const float f = z, tiny = 0x1p-12f + f;
    const int results[] = {
        100 / z,
        100 % z,
        int(100u / unsigned(z)),
        least / (z - 1),
        least % (z - 1),
        int((LLONG_MIN + z) / (z - 1LL) >> 32),
        (z - 7) / (z + 2),
        (z - 7) % (z + 2),
        int((z - 1u) / (z + 3u)),
        1 << (32 + z),
        int((z - 1u) >> (40 + z)),
        least >> (33 + z),
        int(f / f),
        int(3e9f + f),
        int(-3e9f + f),
        int(unsigned(f - 5.5f)),
        int(unsigned(5e9f + f)),
        int((long long)(1e30 + f) >> 32),
        int(((1 + tiny) * (1 + tiny) - (1 + 2 * tiny)) * 0x1p24f),
        int(__half2float(__hfma(__float2half(3 + f), __float2half(683), __float2half(0x1p-20f))))};
    out[this_thread()] = results[this_thread()];
}

// Each block waits for the one before it.
__global__ void looks_back(volatile int *sums) {
    __shared__ int ticket;
    if (threadIdx.x == 0) ticket = atomicAdd((int *)sums, 1) + 1;
    __syncthreads();
    if (threadIdx.x) return;
    int before = 0;
    while (ticket > 1 && !(before = sums[ticket - 1])) continue;
    sums[ticket] = before + ticket;
}

int main() {
    for (dim3 size : {dim3(64), dim3(5, 8)}) EACH_THREAD(locks_within_warp, size, size.x * size.y);
    EACH_THREAD(waits_for_later_lane, 40, t + 1);
    EACH_THREAD(shuffles_across_branch, 64, t % 2 ? -10 * (t - 1) : 7 * (t + 1));
    EACH_THREAD(has_barriers_on_two_sides, 64, t < 32 ? 6 + 4 * (t + 32) : 0);
    EACH_THREAD(exits_in_recursion, 96, t % 3 ? 128 : 0);
    const int right[] = {-1, -1, -1, INT_MIN, 0,       INT_MIN, -3, -1,      0x55555555, 0,
                         0,  -1, 0,  INT_MAX, INT_MIN, 0,       -1, INT_MAX, 1,          2050};
    EACH_THREAD(calculates, 20, right[t]);

    int *sums, last;
    CHECK(cudaMalloc(&sums, 201 * sizeof(int)) == cudaSuccess);
    CHECK(cudaMemset(sums, 0, 201 * sizeof(int)) == cudaSuccess);
    looks_back<<<200, 32>>>(sums);
    CHECK(cudaMemcpy(&last, sums + 200, sizeof last, cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(last == 200 * 201 / 2);
}
