/* What round_all in maths.cu must give, by the host's own modes of rounding. */
#ifndef TESTS_CONFORMANCE_MATHS_H
#define TESTS_CONFORMANCE_MATHS_H

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    ROUNDING_WAYS = 4,
    ROUNDED_OPERATIONS = 29,
    ROUNDED_RESULTS = ROUNDING_WAYS * ROUNDED_OPERATIONS
};

typedef struct rounding_case {
    double x, y, z;
    float a, b, c;
    int64_t n;
} rounding_case;

static inline uint64_t next_bits(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ *state >> 29;
}

/* Of any length, so that many results are exact or ties. It may overflow or underflow. */
static inline double draw_operand(uint64_t *state, int most_exponent) {
    const double specials[] = {0, 0, 1, 0.5, INFINITY, NAN, FLT_MAX, DBL_MAX};
    uint64_t choice = next_bits(state) >> 8;
    double sign = choice & 1 ? -1 : 1, whole = (double)(next_bits(state) >> (11 + choice % 53) | 1);
    if (choice % 7 == 0) return sign * specials[choice >> 8 & 7];
    int spread = choice % 3 == 0 ? most_exponent : choice % 5 < 2 ? 66 : 3, unused;
    return sign *
           ldexp(frexp(whole, &unused), (int)((choice >> 16) % (2 * (unsigned)spread)) - spread);
}

static inline rounding_case draw_rounding_case(uint64_t *state) {
    rounding_case in;
    in.x = draw_operand(state, 1075), in.y = draw_operand(state, 1075);
    in.a = (float)draw_operand(state, 150), in.b = (float)draw_operand(state, 150);
    uint64_t choice = next_bits(state) >> 8;
    in.z = choice & 3 ? draw_operand(state, 1075) : -in.x * in.y;
    in.c = choice & 3 ? (float)draw_operand(state, 150) : -in.a * in.b;
    if (choice % 11 == 0) in.y = -in.x, in.b = in.a;
    in.n = (int64_t)next_bits(state) >> (choice >> 8) % 64;
    return in;
}

static inline uint64_t double_bits(double x) {
    uint64_t word;
    memcpy(&word, &x, sizeof x);
    return isnan(x) ? UINT64_MAX : word;
}

static inline uint64_t float_bits(float x) {
    uint32_t word;
    memcpy(&word, &x, sizeof x);
    return isnan(x) ? UINT64_MAX : word;
}

static inline uint64_t to_signed(double whole, int64_t greatest, int64_t for_nan) {
    return (uint64_t)(isnan(whole)                    ? for_nan
                      : whole >= (double)greatest     ? greatest
                      : whole < -(double)greatest - 1 ? -greatest - 1
                                                      : (int64_t)whole);
}

static inline uint64_t to_unsigned(double whole, uint64_t greatest, uint64_t for_nan) {
    return isnan(whole)                ? for_nan
           : whole < 0                 ? 0
           : whole >= (double)greatest ? greatest
                                       : (uint64_t)whole;
}

/* The volatiles keep the arithmetic between the changes of mode. */
static inline void round_on_host(const volatile rounding_case *in, volatile uint64_t *out) {
    const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    double (*const to_whole[])(double) = {nearbyint, trunc, ceil, floor};
    for (int way = 0; way < ROUNDING_WAYS; way++) {
        double a = to_whole[way](in->a), x = to_whole[way](in->x);
        const uint64_t integers[] = {
            to_signed(a, INT32_MAX, 0),         to_unsigned(a, UINT32_MAX, 0),
            to_signed(a, INT64_MAX, INT64_MIN), to_unsigned(a, UINT64_MAX, 1ull << 63),
            to_signed(x, INT32_MAX, INT32_MIN), to_unsigned(x, UINT32_MAX, 1u << 31),
            to_signed(x, INT64_MAX, INT64_MIN), to_unsigned(x, UINT64_MAX, 1ull << 63)};
        fesetround(modes[way]);
        const uint64_t reals[] = {float_bits(in->a + in->b),
                                  float_bits(in->a - in->b),
                                  float_bits(in->a * in->b),
                                  float_bits(in->a / in->b),
                                  float_bits(1 / in->a),
                                  float_bits(sqrtf(in->a)),
                                  float_bits(fmaf(in->a, in->b, in->c)),
                                  double_bits(in->x + in->y),
                                  double_bits(in->x - in->y),
                                  double_bits(in->x * in->y),
                                  double_bits(in->x / in->y),
                                  double_bits(1 / in->x),
                                  double_bits(sqrt(in->x)),
                                  double_bits(fma(in->x, in->y, in->z)),
                                  float_bits((float)in->x),
                                  float_bits((float)(int32_t)in->n),
                                  float_bits(fabsf((float)(uint32_t)in->n)),
                                  float_bits((float)in->n),
                                  float_bits(fabsf((float)(uint64_t)in->n)),
                                  double_bits((double)in->n),
                                  double_bits(fabs((double)(uint64_t)in->n))};
        const int count = sizeof reals / sizeof *reals;
        for (int i = 0; i < ROUNDED_OPERATIONS; i++)
            out[i * ROUNDING_WAYS + way] = i < count ? reals[i] : integers[i - count];
        fesetround(FE_TONEAREST);
    }
}

#endif
