/* Operations on bits that the scalar and the vector tables share. */
#ifndef TESTS_INTERPRETER_BITS_H
#define TESTS_INTERPRETER_BITS_H

#include "interpreter/numbers.h"

static inline uint32_t count_ones(uint64_t x) { return (uint32_t)__builtin_popcountll(x); }

/* Both are -1 for zero. */
static inline int trailing_zeros(uint64_t x) { return x ? __builtin_ctzll(x) : -1; }
static inline int leading_zeros(uint64_t x, int width) {
    return x ? __builtin_clzll(x) - (64 - width) : -1;
}

static inline uint64_t reverse_bits(uint64_t x) {
    x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
    x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
    x = (x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4;
    return __builtin_bswap64(x);
}

static inline uint64_t unsigned_field(uint64_t x, unsigned offset, unsigned width) {
    return x >> offset & low_bits(width);
}

static inline int64_t signed_field(int64_t x, unsigned offset, unsigned width) {
    return width ? sign_extend((uint64_t)(x >> offset), MIN(width, 64)) : 0;
}

#endif
