// Writing and checking patterns. A block has one tile. `first` is the index of pairs[0]'s first
// word.
#include "burn/memory/burn_pattern.cuh"

__device__ inline size_t own_pair(int number) {
    size_t lowest = size_t(blockIdx.x) * BURN_THREAD_PAIRS * BURN_TILE_THREADS + threadIdx.x;
    return lowest + number * BURN_TILE_THREADS;
}

__device__ inline ulonglong2 pair_of(burn_pattern pattern, uint64_t index) {
    return make_ulonglong2(burn_pattern_word(pattern, index),
                           burn_pattern_word(pattern, index + 1));
}

__device__ inline void write_tile(ulonglong2 *pairs, uint64_t first, burn_pattern pattern) {
#pragma unroll
    for (int i = 0; i < BURN_THREAD_PAIRS; i++)
        pairs[own_pair(i)] = pair_of(pattern, first + 2 * own_pair(i));
}

__global__ void __launch_bounds__(BURN_TILE_THREADS)
    write_pattern(ulonglong2 *pairs, uint64_t first, burn_pattern pattern) {
    write_tile(pairs, first, pattern);
}

// A thread reports once, so that memory that is all wrong is not much slower to check.
__device__ __forceinline__ void report(const ulonglong2 (&differences)[BURN_THREAD_PAIRS],
                                       const ulonglong2 *pairs, uint64_t first,
                                       burn_pattern expected, burn_findings *findings) {
    uint64_t wrong_words = 0, wrong_bits = 0, word = 0, its_bits = 0;
#pragma unroll
    for (int i = 0; i < 2 * BURN_THREAD_PAIRS; i++) {
        uint64_t bits = i % 2 ? differences[i / 2].y : differences[i / 2].x;
        if (bits && !wrong_words++) word = 2 * own_pair(i / 2) + i % 2, its_bits = bits;
        wrong_bits |= bits;
    }
    atomicOr(&findings->wrong_bits, wrong_bits);
    if (atomicAdd(&findings->wrong_words, wrong_words) != 0) return;
    findings->address = uint64_t(pairs) + word * BURN_WORD_BYTES;
    findings->index = first + word;
    findings->actual = burn_pattern_word(expected, first + word) ^ its_bits;
}

// Checks one pattern and leaves the next in its place.
__global__ void __launch_bounds__(BURN_TILE_THREADS)
    replace_pattern(ulonglong2 *pairs, uint64_t first, burn_pattern expected, burn_pattern next,
                    burn_findings *findings) {
    ulonglong2 held[BURN_THREAD_PAIRS];
#pragma unroll
    for (int i = 0; i < BURN_THREAD_PAIRS; i++) held[i] = pairs[own_pair(i)];

    uint64_t wrong_bits = 0;
#pragma unroll
    for (int i = 0; i < BURN_THREAD_PAIRS; i++) {
        ulonglong2 right = pair_of(expected, first + 2 * own_pair(i));
        held[i].x ^= right.x;
        held[i].y ^= right.y;
        wrong_bits |= held[i].x | held[i].y;
    }
    if (wrong_bits) report(held, pairs, first, expected, findings);

    // After the branch, or else the compiler mixes the stores in and keeps fewer loads in flight.
    write_tile(pairs, first, next);
    unsigned counter = (blockIdx.x * BURN_TILE_THREADS + threadIdx.x) % BURN_COUNTERS;
    atomicAdd(&findings->compared[counter], 2u * BURN_THREAD_PAIRS);
}

__global__ void damage(uint64_t *word, uint64_t set, uint64_t flipped) {
    *word = (*word | set) ^ flipped;
}
