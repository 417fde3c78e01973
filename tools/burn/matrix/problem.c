#include "burn/matrix/problem.h"

#include "base/common.h"
#include "burn/random.h"

#include <math.h>
#include <string.h>

/* The check costs the same at any k, so the fast formats go deeper to keep its share small.
 *
 * FP8 units keep only about 14 bits over a run of 128 products, which leaves 7 for each. FP16 and
 * FP8 have spreads that keep every operand a normal number. */
const burn_format burn_formats[BURN_FORMAT_COUNT] = {
    /*                  exponent, operand, product, accumulator, spread, k */
    [AW_FORMAT_FP64] = {11, 30, 53, 53, 100, 16384}, [AW_FORMAT_FP32] = {8, 24, 24, 24, 20, 16384},
    [AW_FORMAT_TF32] = {8, 11, 22, 24, 20, 16384},   [AW_FORMAT_FP16] = {5, 11, 22, 24, 2, 32768},
    [AW_FORMAT_BF16] = {8, 8, 16, 24, 20, 32768},    [AW_FORMAT_FP8] = {4, 4, 7, 24, 2, 32768},
    [AW_FORMAT_INT8] = {0, 7, 14, 30, 0, 32768},
};

static int32_t random_exponent(const burn_format *format, uint64_t *random) {
    return (int32_t)(burn_random(random) % (uint64_t)(2 * format->spread + 1)) - format->spread;
}

/* A float's leading bit is not stored, so setting it makes all the others toggle. */
static int32_t random_element(const burn_problem *problem, int bits, uint64_t *random) {
    const burn_format *format = &burn_formats[problem->format];
    uint64_t drawn = burn_random(random);
    int32_t top = 1 << (bits - 1);
    if (!format->exponent_bits) return (int32_t)(drawn % (4 * (uint64_t)top)) - 2 * top;
    int32_t magnitude = top + (int32_t)(drawn % (uint64_t)top);
    return drawn >> 63 && !problem->is_positive ? -magnitude : magnitude;
}

static void generate_operand(const burn_problem *problem, const int widths[BURN_WIDTH_PERIOD],
                             uint64_t *random, burn_operand *operand) {
    const burn_format *format = &burn_formats[problem->format];
    for (size_t i = 0; i < BURN_WIDTH_PERIOD * problem->n + problem->k; i++)
        operand->pool[i] = random_element(problem, widths[i % BURN_WIDTH_PERIOD], random);
    /* Shuffled, so that neighbouring lines are unrelated and no two are the same. */
    for (size_t i = 0; i < problem->n; i++) {
        size_t other = burn_random(random) % (i + 1);
        operand->offsets[i] = operand->offsets[other];
        operand->offsets[other] = (uint32_t)(BURN_WIDTH_PERIOD * i);
        operand->line_exponents[i] = random_exponent(format, random);
    }
}

static const int32_t *line_of(const burn_operand *operand, size_t index) {
    return operand->pool + operand->offsets[index];
}

/* (A'B)w is A'(Bw), which takes 2nk steps where the product takes nnk. */
static void *compute_checksums(void *argument) {
    burn_problem *problem = argument;
    const burn_tables *tables = &problem->tables;
    const size_t n = problem->n, k = problem->k;
    uint64_t *weighted = problem->weighted_line;
    memset(weighted, 0, k * sizeof *weighted);
    for (size_t column = 0; column < n; column++) {
        const int32_t *b = line_of(&tables->b, column);
        uint64_t weight = tables->weights[column];
        for (size_t p = 0; p < k; p++) weighted[p] += weight * (uint64_t)b[p];
    }
    for (size_t row = 0; row < n; row++) {
        const int32_t *a = line_of(&tables->a, row);
        uint64_t sum = 0;
        for (size_t p = 0; p < k; p++) sum += weighted[p] * (uint64_t)a[p];
        problem->checksums[row] = sum;
    }
    problem->has_checksums = true;
    return NULL;
}

void burn_problem_generate(burn_problem *problem, aw_format format, size_t n, size_t k,
                           uint64_t seed, bool is_positive) {
    burn_problem_checksums(problem);
    const burn_format *limits = &burn_formats[format];
    /* Then k products add up to less than the accumulator holds, whatever their signs. */
    int bits = MIN(limits->product_bits, limits->accumulator_bits - ilogb((double)k));
    problem->format = format;
    problem->n = n;
    problem->k = k;
    problem->product_bits = bits;
    problem->is_positive = is_positive;
    problem->is_settled = false;

    /* Each side of the multiplier takes turns at being wide, and at an even share. */
    int wide = MIN(limits->operand_bits, bits - 2), half = bits / 2;
    burn_tables *tables = &problem->tables;
    uint64_t random = burn_random(&seed) + (uint64_t)format;
    generate_operand(problem, (int[]){wide, half, bits - wide, bits - half}, &random, &tables->a);
    generate_operand(problem, (int[]){bits - wide, bits - half, wide, half}, &random, &tables->b);
    for (size_t p = 0; p < k; p++) {
        tables->a.depth_exponents[p] = random_exponent(limits, &random);
        tables->b.depth_exponents[p] = -tables->a.depth_exponents[p];
    }
    for (size_t column = 0; column < n; column++)
        tables->weights[column] = burn_random(&random) | 1;

    problem->has_checksums = false;
    problem->has_thread = os_thread_start(compute_checksums, problem, &problem->thread) == 0;
    if (!problem->has_thread) compute_checksums(problem);
}

const uint64_t *burn_problem_checksums(burn_problem *problem) {
    if (problem->has_thread) os_thread_join(problem->thread);
    problem->has_thread = false;
    return problem->checksums;
}

int64_t burn_problem_whole(const burn_problem *problem, size_t row, size_t column) {
    const int32_t *a = line_of(&problem->tables.a, row), *b = line_of(&problem->tables.b, column);
    int64_t sum = 0;
    for (size_t p = 0; p < problem->k; p++) sum += (int64_t)a[p] * b[p];
    return sum;
}

bool burn_problem_is_near(const burn_problem *problem, size_t row, size_t column, uint64_t bits) {
    enum { TRUSTED_BITS = 16 }; /* at the top of the accumulator */
    const burn_tables *tables = &problem->tables;
    union {
        uint32_t bits;
        float value;
    } stored = {(uint32_t)bits};
    double whole =
        ldexp(stored.value, -tables->a.line_exponents[row] - tables->b.line_exponents[column]);
    int smallest_product = problem->product_bits - 2;
    int limit =
        MIN(smallest_product, burn_formats[problem->format].accumulator_bits - TRUSTED_BITS);
    return fabs(whole - (double)burn_problem_whole(problem, row, column)) < ldexp(1, limit);
}

uint64_t burn_problem_bits(const burn_problem *problem, size_t row, size_t column) {
    const burn_tables *tables = &problem->tables;
    int64_t whole = burn_problem_whole(problem, row, column);
    if (problem->format == AW_FORMAT_INT8) return (uint32_t)whole;
    double value =
        ldexp((double)whole, tables->a.line_exponents[row] + tables->b.line_exponents[column]);
    union {
        double fp64;
        float fp32;
        uint64_t bits64;
        uint32_t bits32;
    } stored = {.fp64 = value};
    if (problem->format == AW_FORMAT_FP64) return stored.bits64;
    stored.fp32 = (float)value;
    return stored.bits32;
}
