// Kernels with one fault each, and a few sound ones. Each has 4 blocks of 128 threads, and gets
// 1024 words of new memory, a counter at zero, and a word of dynamic LDS.
#define PROBE(name) extern "C" __global__ void name(unsigned *words, int *counter)

// The compiler must not know an index, or it would drop an access that is out of bounds.
__device__ int opaque(int x) {
    asm volatile("" : "+v"(x));
    return x;
}

PROBE(writes_the_last_word) { words[opaque(1023)] = 1; }
PROBE(writes_past_the_end) { words[opaque(1024)] = 1; }
PROBE(reads_before_the_start) { words[0] = words[opaque(-1)]; }

PROBE(reads_past_the_lds) {
    __shared__ unsigned shared[128];
    shared[threadIdx.x] = threadIdx.x;
    __syncthreads();
    words[0] = shared[opaque(129)];
}

PROBE(reads_past_the_scratch) {
    volatile unsigned local[64];
    local[opaque(0)] = 1;
    words[0] = local[opaque(1000)];
}

PROBE(has_an_unknown_instruction) { asm volatile("s_sethalt 0"); }
PROBE(traps) { __builtin_trap(); }

// Word 0 is left as it was.
PROBE(reads_what_nobody_wrote) {
    extern __shared__ unsigned dynamic[];
    unsigned vector, scalar;
    asm volatile("v_mov_b32 %0, v40" : "=v"(vector) : : "v40");
    asm volatile("s_mov_b32 %0, s40" : "=s"(scalar) : : "s40");
    words[1] = dynamic[0];
    words[2] = vector;
    words[3] = scalar;
}

// The first words name the 8 groups of 64 threads, in the order in which they arrived.
PROBE(notes_the_order) {
    if (threadIdx.x % 64 == 0) words[atomicAdd(counter, 1)] = blockIdx.x * 2 + threadIdx.x / 64;
}

// In turn, each block adds 1 to the counter, and starts from a plain read of it.
PROBE(swaps_what_it_read) {
    if (threadIdx.x) return;
    while (__hip_atomic_load(counter, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) < blockIdx.x) {
    }
    int seen = counter[opaque(0)], guess;
    do guess = seen;
    while ((seen = atomicCAS(counter, guess, guess + 1)) != guess);
    if (seen == 3) words[0] = 4;
}

PROBE(trusts_what_it_read) {
    if (threadIdx.x) return;
    atomicAdd(counter, blockIdx.x == 0);
    while (!__hip_atomic_load(counter, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {
    }
    words[blockIdx.x] = counter[opaque(0)];
}

// Block 0 hands a word to block 1.
template <class Release>
__device__ void hand_over(unsigned *words, int *counter, Release release, bool acquires) {
    if (threadIdx.x || blockIdx.x > 1) return;
    if (blockIdx.x == 0) {
        words[opaque(1)] = 42;
        release();
        __hip_atomic_store(counter, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
        return;
    }
    while (!__hip_atomic_load(counter, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {
    }
    if (acquires) __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
    asm volatile("" ::: "memory");
    words[0] = words[opaque(1)];
}

PROBE(hands_over) {
    hand_over(
        words, counter, [] { __threadfence(); }, true);
}
PROBE(does_not_acquire) {
    hand_over(
        words, counter, [] { __threadfence(); }, false);
}
PROBE(does_not_release) {
    hand_over(
        words, counter,
        [] {
            asm volatile("" ::: "memory");
        },
        true);
}

PROBE(does_not_await_its_release) {
#ifdef __gfx942__
    hand_over(
        words, counter,
        [] {
            asm volatile("buffer_wbl2 sc1" ::: "memory");
        },
        true);
#endif
}
