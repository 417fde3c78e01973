// The CPU's code skips threads that have no work, takes grid-stride loops a few rounds at a time,
// joins atomics, and may run along columns. Every thread must still do just its own work, in blocks
// of any shape.
#include "check.h"

#include <algorithm>
#include <vector>

enum { MOST_THREADS = 256, COUNT = 3001 };

__device__ int thread() { return threadIdx.x + blockDim.x * threadIdx.y; }

// Only the first threads of each row work, and fewer at each step.
__global__ void count_steps(int *out, int first, int leaving) {
    __shared__ int steps[MOST_THREADS];
    steps[thread()] = 0;
    if (thread() >= leaving) return;
    __syncthreads();
    for (int bound = first; bound > -3; bound -= 5) {
        if ((int)threadIdx.x < bound && threadIdx.y != 1) steps[thread()]++;
        __syncthreads();
    }
    if (threadIdx.x == first) steps[thread()] += 100;
    __syncthreads();
    if (threadIdx.x <= first + 20) out[thread()] = steps[thread()];
}

// Threads leave the loop in different rounds, by either way out, and go on together.
__global__ void sweep(int *out, int *backward, int count, int stop) {
    __shared__ int total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x, rounds = 0;
    for (; i < count; i += gridDim.x * blockDim.x, rounds++) {
        if (i % stop == stop - 1) break;
        backward[count - 1 - i] = rounds + 1;
    }
    atomicAdd(&total, rounds + i);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(out, total);
}

// Each 1 is lost against 2^24, as it would not be if the lanes first added up their own.
__global__ void add_in_turn(float *sums) {
    __shared__ double own;
    if (threadIdx.x == 0) own = 0;
    __syncthreads();
    if (threadIdx.x % 3) atomicAdd(&sums[0], 1.f), atomicAdd(&own, threadIdx.x);
    __syncthreads();
    atomicAdd(&sums[1], own);
}

static void check_sums(float *sums) {
    sums[0] = 1 << 24, sums[1] = 0;
    add_in_turn<<<50, 30>>>(sums);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    CHECK(sums[0] == 1 << 24 && sums[1] == 50 * 30 * 300);
}

__device__ __noinline__ int place() {
    return threadIdx.x + 100 * threadIdx.y + 10000 * threadIdx.z;
}

// Here threadIdx.y runs along memory.
__global__ void shift_columns(int *out, int rows) {
    __shared__ int tile[2][20][20];
    const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
    if (x >= rows) return;
    tile[z][x][y] = place();
    __syncthreads();
    out[400 * z + 20 * x + y] = y + 1 < blockDim.y ? tile[z][x][y + 1] : blockDim.x;
}

static void check_columns(int *out, dim3 size) {
    std::fill_n(out, 800, -1);
    shift_columns<<<1, size>>>(out, 11);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    for (unsigned i = 0; i < 800; i++) {
        const unsigned x = i / 20 % 20, y = i % 20, z = i / 400;
        const int wanted = y + 1 < size.y ? x + 100 * (y + 1) + 10000 * z : size.x;
        CHECK(out[i] == (x < 11 && x < size.x && y < size.y && z < size.z ? wanted : -1));
    }
}

static void check_steps(int *out, dim3 size, int first, int leaving) {
    std::fill_n(out, MOST_THREADS, -1);
    count_steps<<<1, size>>>(out, first, leaving);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    for (int t = 0; t < int(size.x * size.y); t++) {
        const int x = t % size.x;
        int wanted = x == first ? 100 : 0;
        for (int bound = first; bound > -3; bound -= 5) wanted += x < bound && t / size.x != 1;
        CHECK(out[t] == (t < leaving && x <= first + 20 ? wanted : -1));
    }
}

static void check_sweep(int *out, int threads, int count, int stop) {
    std::fill_n(out, COUNT + 1, 0);
    sweep<<<3, threads>>>(out, out + 1, count, stop);
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    std::vector<int> wanted(COUNT + 1);
    for (int t = 0; t < 3 * threads; t++) {
        int i = t, rounds = 0;
        for (; i < count && i % stop != stop - 1; i += 3 * threads) wanted[count - i] = ++rounds;
        wanted[0] += rounds + i;
    }
    CHECK(std::equal(wanted.begin(), wanted.end(), out));
}

int main() {
    int *out;
    CHECK(cudaMallocManaged(&out, (COUNT + 1) * sizeof(int)) == cudaSuccess);
    check_sums((float *)out);
    for (dim3 size : {dim3(16, 16), dim3(7, 19, 2), dim3(20, 3)}) check_columns(out, size);
    for (dim3 size : {dim3(256), dim3(70, 3), dim3(5, 9)})
        for (int first : {0, 16, 33, 300})
            for (int leaving : {1, 40, 256}) check_steps(out, size, first, leaving);
    for (int threads : {64, 37})
        for (int count : {0, 100, 4 * 3 * 64, int(COUNT)})
            for (int stop : {13, 1 << 20}) check_sweep(out, threads, count, stop);
}
