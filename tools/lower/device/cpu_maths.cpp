// The approximate functions on the CPU. They have no branch, table or call, so a chunk does them in
// vectors, and every processor gives the same bits.
#include "primitives.h"

#define API extern "C" __attribute__((always_inline))

static float from_bits(unsigned bits) { return __builtin_bit_cast(float, bits); }
static unsigned bits_of(float x) { return __builtin_bit_cast(unsigned, x); }

static float polynomial(float, float constant) { return constant; }

template <class... Rest> static float polynomial(float x, float constant, Rest... higher) {
    return __builtin_fmaf(polynomial(x, higher...), x, constant);
}

// Adding this rounds a small number to an integer, which is then in the low bits.
static constexpr float rounder = 0x1.8p23f;

// 2^x = 2^n e^(f ln 2), for |f| <= 1/2, by Taylor's series. 2^n comes as two factors, so that the
// result can overflow or be subnormal.
API float __aw_exp2_approx(float x) {
    x = x < -160 ? -160 : x;
    x = x > 160 ? 160 : x;
    const float shifted = x + rounder, f = x - (shifted - rounder);
    const int n = int(bits_of(shifted) - bits_of(rounder)), half = n >> 1;
    const float power = polynomial(f, 1.f, 6.9314718e-1f, 2.4022651e-1f, 5.5504109e-2f,
                                   9.6181291e-3f, 1.3333558e-3f, 1.5403530e-4f, 1.5252734e-5f);
    return power * from_bits((unsigned(half) + 127) << 23) *
           from_bits((unsigned(n - half) + 127) << 23);
}

// For x = 2^e m with m within a factor sqrt 2 of 1, ln m = 2 atanh s, where s = (m - 1) / (m + 1).
API float __aw_log2_approx(float x) {
    const bool is_tiny = x < 0x1p-126f;
    const unsigned bits = bits_of(is_tiny ? x * 0x1p24f : x);
    const int e = int(bits - bits_of(0.70710678f)) >> 23;
    const float m = from_bits(bits - (unsigned(e) << 23)), s = (m - 1) / (m + 1);
    const float series =
        polynomial(s * s, 2.8853901f, 0.96179669f, 0.57707802f, 0.41219858f, 0.32059890f);
    float result = __builtin_fmaf(s, series, float(e - (is_tiny ? 24 : 0)));
    result = x == 0 ? -__builtin_inff() : result;
    result = x < __builtin_inff() ? result : x;
    return x < 0 ? __builtin_nanf("") : result;
}

// sin(x + quarters * pi / 2). Like a GPU's, it loses accuracy as x grows.
static float sine(float x, unsigned quarters) {
    const float shifted = __builtin_fmaf(x, 0.63661977f, rounder), turns = shifted - rounder;
    float r = __builtin_fmaf(turns, 4.3711390e-8f, __builtin_fmaf(turns, -1.57079637f, x));
    r = __builtin_fabsf(r) > 1 ? x - x : r;
    const unsigned quadrant = bits_of(shifted) + quarters;
    const float odd = r * polynomial(r * r, 1.f, -1.f / 6, 1.f / 120, -1.f / 5040, 1.f / 362880);
    const float even = polynomial(r * r, 1.f, -0.5f, 1.f / 24, -1.f / 720, 1.f / 40320);
    return from_bits(bits_of(quadrant & 1 ? even : odd) ^ (quadrant & 2) << 30);
}

API float __aw_sin_approx(float x) { return x == 0 ? x : sine(x, 0); }
API float __aw_cos_approx(float x) { return sine(x, 1); }
API float __aw_rsqrt_approx(float x) { return 1 / __builtin_sqrtf(x); }
API float __aw_rcp_approx(float x) { return 1 / x; }
