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
    uint64_t reversed = 0;
    for (int i = 0; i < 64; i++) reversed = reversed << 1 | (x >> i & 1);
    return reversed;
}

static inline uint64_t unsigned_field(uint64_t x, unsigned offset, unsigned width) {
    return x >> offset & low_bits(width);
}

static inline int64_t signed_field(int64_t x, unsigned offset, unsigned width) {
    return width ? sign_extend((uint64_t)(x >> offset), MIN(width, 64)) : 0;
}

#endif
