/* A matrix product that is exact in any order of summation, and the host's knowledge of its answer.
 *
 * Cell (i, j) of the result is the dot product of line i of A and line j of B. Element p of line i
 * is pool[offsets[i] + p] x 2^(line_exponents[i] + depth_exponents[p]). The depth exponents of A
 * and B cancel, so a cell is a whole number times the powers of two of its two lines. */
#ifndef TOOLS_BURN_MATRIX_PROBLEM_H
#define TOOLS_BURN_MATRIX_PROBLEM_H

#include <anywarp/anywarp.h>
#include <stdatomic.h>

#include "base/os/os.h"

enum {
    BURN_FORMAT_COUNT = AW_FORMAT_INT8 + 1,
    BURN_MAX_N = 8192,
    BURN_MAX_K = 32768,
    BURN_WIDTH_PERIOD = 4, /* the operands' widths repeat after so many elements */
};

typedef struct burn_format {
    int exponent_bits;    /* of an operand as stored; 0 for an integer */
    int operand_bits;     /* the most significant bits that an operand may have */
    int product_bits;     /* and that two operands may have together */
    int accumulator_bits; /* whole numbers up to this many bits are exact in a sum */
    int spread;           /* each exponent is within this of zero */
    size_t k;             /* on a big GPU */
} burn_format;

extern const burn_format burn_formats[BURN_FORMAT_COUNT];

typedef struct burn_operand {
    int32_t pool[BURN_WIDTH_PERIOD * BURN_MAX_N + BURN_MAX_K];
    uint32_t offsets[BURN_MAX_N];
    int32_t line_exponents[BURN_MAX_N];
    int32_t depth_exponents[BURN_MAX_K];
} burn_operand;

/* All that the device is told. */
typedef struct burn_tables {
    burn_operand a, b;
    uint64_t weights[BURN_MAX_N]; /* odd, so that no change to one cell leaves a sum as it was */
} burn_tables;

typedef struct burn_problem {
    aw_format format;
    size_t n, k;      /* powers of two; 0 in a zeroed problem */
    int product_bits; /* of an element of A and its partner in B, together */
    bool is_positive; /* no operand is negative */
    burn_tables tables;

    /* A thread works out the checksums while the device starts on the load. */
    os_thread thread;
    bool has_thread;
    atomic_bool has_checksums;
    uint64_t weighted_line[BURN_MAX_K];
    uint64_t checksums[BURN_MAX_N];
    bool is_settled; /* a pass has matched the checksums, or has given its own in their place */
} burn_problem;

/* `problem` is zeroed, or holds an earlier problem. */
void burn_problem_generate(burn_problem *problem, aw_format format, size_t n, size_t k,
                           uint64_t seed, bool is_positive);

/* For each row, the sum of its cells' whole numbers times their columns' weights, modulo 2^64.
 * On a chip that rounds, the load puts the chip's own sums in their place.
 * Waits for the thread, so this must be called before the problem's memory is freed. */
const uint64_t *burn_problem_checksums(burn_problem *problem);

/* Whether a cell, given as the bits of the float that the device stored, is near enough to its
 * right value for rounding to be the cause. A product that was lost, or had the wrong sign, is
 * always too far. */
bool burn_problem_is_near(const burn_problem *problem, size_t row, size_t column, uint64_t bits);

/* A cell's whole number, and the bits that the device should store for the cell. */
int64_t burn_problem_whole(const burn_problem *problem, size_t row, size_t column);
uint64_t burn_problem_bits(const burn_problem *problem, size_t row, size_t column);

#endif
