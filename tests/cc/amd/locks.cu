// Threads of one warp, and warps of one wave, contend for spin locks.
#include "check.h"

enum { BLOCKS = 2, THREADS = 70, ROUNDS = 3, WAYS = 6 };

struct Guarded {
    int lock, tickets, serving;
    volatile int count;
};

__device__ void lock(int *word) {
    while (atomicCAS(word, 0, 1)) continue;
    __threadfence();
}

__device__ void unlock(int *word) {
    __threadfence();
    atomicExch(word, 0);
}

__global__ void contend(Guarded *guarded, int *seen_sum) {
    int seen = 0;
    for (int round = 0; round < ROUNDS; round++) {
        lock(&guarded[0].lock);
        seen += guarded[0].count++;
        unlock(&guarded[0].lock);
    }
    atomicAdd(seen_sum, seen);

    if (threadIdx.x % 32 == 0) {
        lock(&guarded[1].lock);
        guarded[1].count++;
        unlock(&guarded[1].lock);
    }

    // As it had to be written before Volta.
    for (bool is_done = false; !is_done;)
        if (atomicExch(&guarded[2].lock, 1) == 0) {
            __threadfence();
            guarded[2].count++;
            unlock(&guarded[2].lock);
            is_done = true;
        }

    int ticket = atomicAdd(&guarded[3].tickets, 1);
    while (*(volatile int *)&guarded[3].serving != ticket) __nanosleep(10);
    __threadfence();
    guarded[3].count += guarded[3].count == ticket;
    __threadfence();
    atomicAdd(&guarded[3].serving, 1);

    lock(&guarded[4].lock);
    lock(&guarded[5].lock);
    guarded[5].count++;
    unlock(&guarded[5].lock);
    if (guarded[4].count >= 100) return unlock(&guarded[4].lock);
    guarded[4].count++;
    unlock(&guarded[4].lock);
}

int main() {
    Guarded *guarded, got[WAYS];
    int *seen_sum, sum;
    CHECK(cudaMalloc(&guarded, sizeof got) == cudaSuccess);
    CHECK(cudaMalloc(&seen_sum, sizeof sum) == cudaSuccess);
    CHECK(cudaMemset(guarded, 0, sizeof got) == cudaSuccess);
    CHECK(cudaMemset(seen_sum, 0, sizeof sum) == cudaSuccess);
    contend<<<BLOCKS, THREADS>>>(guarded, seen_sum);
    CHECK(cudaMemcpy(got, guarded, sizeof got, cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(cudaMemcpy(&sum, seen_sum, sizeof sum, cudaMemcpyDeviceToHost) == cudaSuccess);
    const int all = BLOCKS * THREADS, turns = all * ROUNDS;
    const int expected[WAYS] = {turns, BLOCKS * 3, all, all, 100, all};
    for (int i = 0; i < WAYS; i++) CHECK(got[i].count == expected[i]);
    CHECK(sum == turns * (turns - 1) / 2);
}
