/* Makes a loop over the lanes of each line in vector_operations.def. */
#include "interpreter/bits.h"
#include "interpreter/vector.h"

#include <float.h>

static uint64_t product_u24(uint32_t a, uint32_t b) {
    return (a & low_bits(24)) * (b & low_bits(24));
}
static int64_t product_i24(uint32_t a, uint32_t b) {
    return sign_extend(a, 24) * sign_extend(b, 24);
}

static int64_t field_at(uint32_t word, unsigned shift, unsigned bits, bool is_signed) {
    return is_signed ? signed_field(word, shift, bits) : (int64_t)unsigned_field(word, shift, bits);
}

static uint32_t dot_of_fields(uint32_t a, uint32_t b, unsigned bits, bool is_signed) {
    int64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += bits)
        sum += field_at(a, shift, bits, is_signed) * field_at(b, shift, bits, is_signed);
    return (uint32_t)sum;
}

static uint32_t sum_of_distances(uint32_t a, uint32_t b, unsigned bits) {
    int64_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += bits)
        sum += llabs(field_at(a, shift, bits, false) - field_at(b, shift, bits, false));
    return (uint32_t)sum;
}

static double dot_of_halves(uint32_t a, uint32_t b) {
    return (double)as_half(a) * as_half(b) + (double)as_half(a >> 16) * as_half(b >> 16);
}

/* Selectors 0 to 7 name a byte, 8 to 11 the sign of a 16-bit word, 12 zeros and the rest ones. */
static uint32_t select_bytes(uint64_t bytes, uint32_t selectors) {
    uint64_t selected = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        unsigned selector = selectors >> shift & 255;
        uint64_t byte = selector < 8    ? bytes >> 8 * selector & 255
                        : selector < 12 ? (bytes >> (16 * (selector - 8) + 15) & 1) * 255
                        : selector > 12 ? 255
                                        : 0;
        selected |= byte << shift;
    }
    return (uint32_t)selected;
}

static int64_t saturate(double x, double least, double most) {
    return isnan(x) ? 0 : (int64_t)MIN(MAX(x, least), most);
}

static uint32_t pack_saturated(double low, double high, double least, double most) {
    return (uint16_t)saturate(low, least, most) | (uint32_t)saturate(high, least, most) << 16;
}

/* A number wins over NaN, and -0 is less than 0. */
static double lesser(double a, double b) {
    return isnan(b) || a < b || (a == b && signbit(a)) ? a : b;
}
static double greater(double a, double b) { return -lesser(-a, -b); }

static double median(double a, double b, double c) {
    if (isnan(a) || isnan(b) || isnan(c)) return lesser(lesser(a, b), c);
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

static double minimum(double a, double b) { return isunordered(a, b) ? NAN : lesser(a, b); }
static double maximum(double a, double b) { return isunordered(a, b) ? NAN : greater(a, b); }

static float flush(float x) { return fabsf(x) < FLT_MIN ? copysignf(0, x) : x; }

/* The hardware gives about 24 good bits, which a program must refine. */
static double estimate(double x) {
    return isnormal(x) ? as_double(double_bits(x) & ~low_bits(28)) : x;
}

static double fraction(double x, double most) {
    return isfinite(x) ? fmin(x - floor(x), most) : NAN;
}

static double mantissa(double x) { return frexp(x, &(int){0}); }

static int exponent(double x) { return isfinite(x) && x != 0 ? ilogb(x) + 1 : 0; }

static bool is_moderate(double x, double limit) { return fabs(x) < limit && fabs(x) > 1 / limit; }

/* Our div_scale never scales, so the program's own quotient holds only for moderate operands. */
static double fix_quotient(double quotient, double divisor, double dividend, double limit) {
    return is_moderate(divisor, limit) && is_moderate(dividend, limit)
               ? copysign(quotient, dividend * divisor)
               : dividend / divisor;
}

static uint32_t truncated_half_bits(float x) {
    uint32_t nearest = half_bits(x);
    return nearest - (fabsf(as_half(nearest)) > fabsf(x));
}

/* 0 and 1 are the signalling and the quiet NaN, and 2 to 9 go from -infinity to infinity. */
static unsigned class_of(uint64_t bits, unsigned exponent_bits, unsigned fraction_bits) {
    uint64_t low = bits & low_bits(fraction_bits);
    uint64_t high = unsigned_field(bits, fraction_bits, exponent_bits);
    bool is_finite = high != low_bits(exponent_bits);
    if (!is_finite && low) return (unsigned)(low >> (fraction_bits - 1));
    unsigned size = !is_finite ? 3 : high ? 2 : low != 0;
    return bits >> (exponent_bits + fraction_bits) & 1 ? 5 - size : 6 + size;
}

#define UNARY(name, R, A, expression) TERNARY(name, R, A, NONE, NONE, expression)
#define BINARY(name, R, A, B, expression) TERNARY(name, R, A, B, NONE, expression)

#define READ(T, rows)                                              \
    T##_from((T) == NONE  ? 0                                      \
             : is_wide(T) ? join((rows)[0][lane], (rows)[1][lane]) \
                          : (rows)[0][lane])

#define TERNARY(name, R, A, B, C, expression)                                                   \
    static void apply_##name(row *restrict result, const row *as, const row *bs, const row *cs, \
                             unsigned groups) {                                                 \
        for (unsigned lane = 0; lane < (groups & 15) * LANE_GROUP; lane++) {                    \
            A##_value a UNUSED = READ(A, as);                                                   \
            B##_value b UNUSED = READ(B, bs);                                                   \
            C##_value c UNUSED = READ(C, cs);                                                   \
            uint64_t bits = R##_bits((R##_value)(expression));                                  \
            result[0][lane] = (uint32_t)bits;                                                   \
            if (is_wide(R) || (R) == CARRIED) result[1][lane] = (uint32_t)(bits >> 32);         \
        }                                                                                       \
    }
#include "interpreter/vector_operations.def"
#undef TERNARY

static const operation operations[] = {
#define TERNARY(name, R, A, B, C, expression) {#name, R, {A, B, C}, apply_##name},
#include "interpreter/vector_operations.def" // NOLINT(readability-duplicate-include)
};

const operation *find_operation(const char *name) { return FIND(operations, name); }
