// What the generated kernels stand in, and the host's code that runs one.
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

enum { WORDS = 256, BLOCKS = 3, MAX_THREADS = 160, TOTALS = 8, RESULTS = 3 };

static __device__ unsigned thread_index() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

static __device__ unsigned thread_count() { return blockDim.x * blockDim.y * blockDim.z; }
static __device__ unsigned lane() { return thread_index() % 32; }

// CUDA does not say which NaN an operation gives.
static __device__ unsigned bits_of(float x) { return x != x ? 0x7fffffff : __float_as_uint(x); }

static __device__ unsigned those_who_agree(unsigned mask, bool vote) {
    unsigned in_favour = __ballot_sync(mask, vote) & mask;
    return vote ? in_favour : mask & ~in_favour;
}

// What a shuffle reads from a lane outside its mask is undefined.
static __device__ unsigned if_present(unsigned mask, unsigned source, unsigned value) {
    return mask >> source & 1 ? value : 0;
}

static __device__ unsigned from_above(unsigned mask, unsigned value, unsigned delta) {
    return if_present(mask, lane() + delta < 32 ? lane() + delta : lane(),
                      __shfl_down_sync(mask, value, delta));
}

static __device__ unsigned from_below(unsigned mask, unsigned value, unsigned delta) {
    return if_present(mask, lane() % 16 >= delta ? lane() - delta : lane(),
                      __shfl_up_sync(mask, value, delta, 16));
}

static __device__ __noinline__ unsigned from_partner(unsigned mask, unsigned value, unsigned flip) {
    return if_present(mask, lane() ^ flip, __shfl_xor_sync(mask, value, int(flip)));
}

static __device__ unsigned from_any(unsigned mask, unsigned value, unsigned source) {
    return if_present(mask, source % 32, __shfl_sync(mask, value, int(source % 32)));
}

static __device__ unsigned through_memory(unsigned mask, unsigned *slots, unsigned value,
                                          unsigned source) {
    slots[thread_index()] = value;
    __syncwarp(mask);
    value = mask >> source % 32 & 1 ? slots[thread_index() - lane() + source % 32] : 0;
    __syncwarp(mask);
    return value;
}

static __device__ unsigned across_block(unsigned *slots, unsigned value, unsigned source) {
    __syncthreads();
    slots[thread_index()] = value;
    __syncthreads();
    value = slots[source % thread_count()];
    __syncthreads();
    return value;
}

static __device__ void add_by_swap(unsigned *total, unsigned value) {
    for (unsigned seen = 0, was; (was = atomicCAS(total, seen, seen + value)) != seen;) seen = was;
}

#define BEGIN_KERNEL(number)                                                                  \
    __global__ void kernel_##number(const unsigned *input, unsigned *totals, unsigned seed) { \
        __shared__ unsigned slots[MAX_THREADS], counts[4];                                    \
        const unsigned thread = thread_index(), threads = thread_count();                     \
        const unsigned left = threads - thread / 32 * 32;                                     \
        const unsigned mask0 = left < 32 ? (1u << left) - 1 : ~0u;                            \
        unsigned *results = totals + TOTALS + RESULTS * (blockIdx.x * threads + thread);      \
        unsigned i0 = input[thread], i1 = input[WORDS - 1 - thread] + blockIdx.x;             \
        unsigned i2 = thread, i3 = seed, own[4] = {};                                         \
        float f0 = float(int(i0) >> 20) / 8, f1 = float(i1);                                  \
        if (thread < 4) counts[thread] = 0;                                                   \
        __syncthreads();

#define STORE_RESULTS                                               \
    results[0] = ((i0 * 31 + i1) * 31 + i2) * 31 + i3;              \
    results[1] = ((own[0] * 3 + own[1]) * 3 + own[2]) * 3 + own[3]; \
    results[2] = bits_of(f0) * 31 + bits_of(f1);

#define LEAVE_EARLY   \
    {                 \
        STORE_RESULTS \
        return;       \
    }

#define END_KERNEL \
    STORE_RESULTS  \
    }

static void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    std::printf("%s\n", cudaGetErrorString(error));
    std::exit(1);
}

static void run(void (*kernel)(const unsigned *, unsigned *, unsigned), unsigned seed) {
    static const dim3 shapes[] = {{32}, {64}, {160}, {7}, {40}, {100}, {16, 8}, {8, 4, 3}, {5, 9}};
    std::vector<unsigned> words(WORDS + TOTALS + RESULTS * BLOCKS * MAX_THREADS);
    uint64_t state = seed;
    for (int i = 0; i < WORDS; i++) {
        state = state * 6364136223846793005ull + 1442695040888963407ull;
        words[i] = unsigned(state >> 32);
    }
    const size_t bytes = words.size() * sizeof(unsigned);
    static unsigned *memory;
    if (!memory) check(cudaMalloc(&memory, bytes));
    check(cudaMemcpy(memory, words.data(), bytes, cudaMemcpyHostToDevice));
    kernel<<<BLOCKS, shapes[seed % 9]>>>(memory, memory + WORDS, seed);
    check(cudaGetLastError());
    check(cudaMemcpy(words.data(), memory, bytes, cudaMemcpyDeviceToHost));
    for (unsigned word : words) state = (state ^ word) * 0x100000001b3ull;
    std::printf("kernel %u: %016llx\n", seed, (unsigned long long)state);
}
