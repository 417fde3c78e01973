// The device's side of the tests of each multiprocessor. burn_chain.cuh explains the chains, and
// model.c has the host's version of each round.

#include "burn/units/burn_hardware.cuh"

#ifndef MMA
#define MMA BURN_MMA_NONE
#endif
#ifndef UNIFORM_DEPTH
#define UNIFORM_DEPTH 0
#endif

__device__ burn_hardware hardware = {MMA, UNIFORM_DEPTH, HAS_PROVEN_NUMBERS, SINE_ERROR};

// A round's results so far.
struct digest {
    uint32_t word = 0;
    __device__ void add(uint32_t value) { word = burn_mix(word, value); }
    __device__ void add(int value) { add(uint32_t(value)); }
    __device__ void add(uint64_t value) { word = burn_mix_wide(word, value); }
    __device__ void add(float value) { add(__float_as_uint(value)); }
    __device__ void add(double value) { add(uint64_t(__double_as_longlong(value))); }
};

__device__ inline void integer_round(uint32_t input, digest &results) {
    uint32_t a = burn_draw(input, 0), b = burn_draw(input, 1), c = burn_draw(input, 2);
    results.add(a + b - c);
    results.add(a * b);
    results.add(uint32_t(__umulhi(b, c)));
    results.add((a & b) ^ ~c);
    results.add(uint32_t(__funnelshift_l(a, b, c)));
    results.add(uint32_t(__byte_perm(a, b, c & 0x7777)));
    results.add(uint32_t(__popc(a)));
    results.add(uint32_t(__clz(int(b >> (c & 31)))));
    results.add(uint32_t(__brev(c)));
    results.add(int(a) < int(b) ? a : b);
    results.add(b > c ? b : c);
}

// No product is added to anything, so a compiler has nothing to fuse.
template <class Real> __device__ void real_round(uint32_t input, digest &results) {
    constexpr int count = BURN_REAL_OPERANDS;
    Real x[count];
#pragma unroll
    for (int i = 0; i < count; i++)
        x[i] = sizeof(Real) == 4 ? Real(__uint_as_float(burn_draw_fp32(input, i)))
                                 : Real(__longlong_as_double(burn_draw_fp64(input, i)));
#pragma unroll
    for (int i = 0; i < count; i++) {
        Real a = x[i], b = x[(i + 1) % count], c = x[(i + 2) % count];
        results.add(a + b);
        results.add(a * b);
        if constexpr (sizeof(Real) == 4)
            results.add(__fmaf_rn(a, b, c));
        else
            results.add(__fma_rn(a, b, c));
    }
}

__device__ inline float approximate(int function, float x) {
    switch (function) {
    case BURN_RCP: return reciprocal(x);
    case BURN_RSQRT: return rsqrtf(x);
    case BURN_LG2: return __log2f(x);
    case BURN_EX2: return exp2f(x);
    case BURN_SIN: return __sinf(x);
    default: return __cosf(x);
    }
}

__device__ inline void special_round(uint32_t input, burn_trace *trace, digest &results) {
#pragma unroll
    for (int function = 0; function < BURN_FUNCTION_COUNT; function++) {
        float value = approximate(function, __uint_as_float(burn_draw_argument(input, function)));
        if (trace) (*trace)[function][threadIdx.x] = __float_as_uint(value);
        results.add(value);
    }
}

__device__ inline void shuffle_round(uint32_t input, uint32_t round, digest &results) {
    uint32_t distance = round % AW_WARP_SIZE;
    results.add(__shfl_sync(AW_FULL_MASK, burn_draw(input, 0), input % AW_WARP_SIZE));
    results.add(__shfl_xor_sync(AW_FULL_MASK, burn_draw(input, 1), distance));
    results.add(__shfl_up_sync(AW_FULL_MASK, burn_draw(input, 2), distance));
    results.add(__shfl_down_sync(AW_FULL_MASK, burn_draw(input, 3), distance));
    results.add(uint64_t(__ballot_sync(AW_FULL_MASK, input >> 31)));
}

__device__ inline void shared_round(uint32_t input, uint32_t round, uint32_t rows,
                                    digest &results) {
    extern __shared__ uint32_t words[];
    for (uint32_t row = 0; row < rows; row++)
        words[row * BURN_THREADS + threadIdx.x] = burn_draw(input, row);
    __syncthreads();
    for (uint32_t row = 0; row < rows; row++)
        results.add(words[row * BURN_THREADS + burn_partner(threadIdx.x, round, row)]);
    __syncthreads();
}

// The cell is this thread's alone, so each operation gives back the result of the one before.
__device__ inline void operate_on(uint32_t *cell, uint32_t input, digest &results) {
    atomicExch(cell, input);
    results.add(atomicCAS(cell, input & ~1u, burn_draw(input, 0)));
    results.add(atomicAdd(cell, burn_draw(input, 1)));
    results.add(atomicMin(cell, burn_draw(input, 2)));
    results.add(atomicXor(cell, burn_draw(input, 3)));
    results.add(atomicMax(cell, burn_draw(input, 4)));
    results.add(atomicAnd(cell, burn_draw(input, 5)));
    results.add(atomicOr(cell, burn_draw(input, 6)));
    results.add(atomicExch(cell, input));
}

__device__ inline void atomic_round(uint32_t input, uint32_t *global_cell, digest &results) {
    __shared__ uint32_t cells[BURN_THREADS], bins[BURN_THREADS];
    operate_on(&cells[threadIdx.x], input, results);
    operate_on(global_cell, input, results);
    // Here threads collide, and their order does not matter.
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[input % BURN_THREADS], burn_draw(input, 7));
    __syncthreads();
    results.add(bins[threadIdx.x]);
}

#if MMA != BURN_MMA_NONE
template <int Cells>
__device__ void byte_product(uint32_t factors, uint32_t input, digest &results) {
    int sums[Cells];
    for (int i = 0; i < Cells; i++) sums[i] = burn_draw_addend(input, i);
    multiply_bytes(burn_draw(factors, 6), burn_draw(factors, 7), sums);
    for (int sum : sums) results.add(sum);
}
#endif

#if MMA == BURN_MMA_FRAGMENTS
__device__ inline uint32_t pair_of_halves(uint32_t input, uint32_t first) {
    __half2 pair = __floats2half2_rn(burn_draw_factor(input, first), //
                                     burn_draw_factor(input, first + 1));
    return aw_bits_as<uint32_t>(pair);
}
#endif

__device__ inline void mma_round(uint32_t input, digest &results) {
#if MMA == BURN_MMA_FRAGMENTS
    float sums[4];
    for (int i = 0; i < 4; i++) sums[i] = burn_draw_addend(input, i);
    multiply_halves(pair_of_halves(input, 0), pair_of_halves(input, 2), pair_of_halves(input, 4),
                    sums);
    for (float sum : sums) results.add(sum + 0.0f); // a zero may have had either sign
    byte_product<2>(input, input, results);
#elif MMA == BURN_MMA_UNIFORM
    byte_product<BURN_UNIFORM_CELLS / AW_WARP_SIZE>(__shfl_sync(AW_FULL_MASK, input, 0), input,
                                                    results);
#endif
}

// Every block runs the same chains, over and over, and each thread's answer is the sum of its ends.
template <burn_unit Unit> __global__ void __launch_bounds__(BURN_THREADS) run_chains(burn_job job) {
    uint32_t thread = blockIdx.x * BURN_THREADS + threadIdx.x;
    uint64_t answer = 0, flipped_bits = thread == job.victim ? job.flipped_bits : 0;
    bool is_tracing = blockIdx.x == job.tracing_block;
    for (uint32_t repeat = 0; repeat < job.repeats; repeat++) {
        // Volatile, or the compiler could run the chain just once.
        uint64_t chain = *(const volatile uint64_t *)&job.starts[threadIdx.x] ^ flipped_bits;
        for (uint32_t round = 0; round < job.rounds; round++) {
            uint32_t input = uint32_t(chain);
            digest results;
            if constexpr (Unit == BURN_INTEGER) integer_round(input, results);
            if constexpr (Unit == BURN_FP32) real_round<float>(input, results);
            if constexpr (Unit == BURN_FP64) real_round<double>(input, results);
            if constexpr (Unit == BURN_SPECIAL)
                special_round(input, is_tracing ? &job.trace[round] : nullptr, results);
            if constexpr (Unit == BURN_SHUFFLE) shuffle_round(input, round, results);
            if constexpr (Unit == BURN_SHARED) shared_round(input, round, job.shared_rows, results);
            if constexpr (Unit == BURN_ATOMIC) atomic_round(input, &job.cells[thread], results);
            if constexpr (Unit == BURN_MMA) mma_round(input, results);
            chain = burn_advance(chain, results.word);
        }
        answer += chain;
        flipped_bits = 0, is_tracing = false;
    }
    burn_block_result &result = job.results[blockIdx.x];
    if (threadIdx.x == 0) result.multiprocessor = multiprocessor();
    if (thread != job.victim || !job.loses_write) result.answers[threadIdx.x] = answer;
}
