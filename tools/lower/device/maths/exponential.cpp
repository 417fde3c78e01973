// Exponentials, logarithms, powers and the hyperbolic functions.
#include "exp.h"
#include "log.h"

namespace aw_maths {

COMMON float __nv_fast_expf(float x) { return quick_exp2(x * log2_e<float>.high); }
COMMON float __nv_fast_exp10f(float x) { return quick_exp2(x * log2_10<float>.high); }
COMMON float __nv_expf(float x) { return wants_speed() ? __nv_fast_expf(x) : quick_exp(x); }
COMMON double __nv_exp(double x) { return exp(x); }
COMMON float __nv_exp2f(float x) { return quick_exp2(x); }
COMMON double __nv_exp2(double x) { return exp2(x); }

COMMON float __nv_exp10f(float x) {
    if (wants_speed()) return __nv_fast_exp10f(x);
    if (!is_cpu()) return hardware_exp(x, log2_10<float>);
    constexpr pair<float> ln_10 = split<float>(2.302585092994046, 0);
    pair<float> power = exact_product(x, ln_10.high);
    power.low = fma(x, ln_10.low, power.low);
    return scaled_exp(reduce_power(power), power.high);
}

COMMON double __nv_exp10(double x) {
    double sum = fma(x, log2_10<double>.high, rounder<double>), n = sum - rounder<double>;
    double r = fma(n, -log10_2<double>.low, fma(n, -log10_2<double>.high, x));
    return scale_exp(fma(polynomial(exp10_fit, r), r, 1.0), last_digits(sum), x, 0.30078125);
}

// 2^n (e^r - 1) + (2^n - 1), in halves since 2^n may overflow. With n = 1, an r much below -0.28
// would cancel.
template <class Real> AW_MATHS_ Real expm1(Real x) {
    Real clamped = x < -40 ? -40 : x;
    auto [r, n] = reduce_power(clamped);
    bool is_small = is_smaller(x, Real(0.40625));
    if (is_small) r = x;
    Real small = fma(polynomial(expm1_fit, r) * r, r, r), half = power_of_two<Real>(n - 1);
    if (is_small) return copysign(small, x);
    return x > either<Real>(89, 710) ? infinity<Real> : 2 * fma(half, small, half - Real(0.5));
}

FOR_BOTH(COMMON, expm1, (Real x), expm1(x))

COMMON float __nv_fast_logf(float x) { return quick_log2(x) * ln_2<float>.high; }
COMMON float __nv_fast_log2f(float x) { return quick_log2(x); }
COMMON float __nv_fast_log10f(float x) { return quick_log2(x) * log10_2<float>.high; }
COMMON float __nv_logf(float x) { return wants_speed() ? __nv_fast_logf(x) : log(x); }
COMMON double __nv_log(double x) { return log(x); }
COMMON float __nv_log2f(float x) { return wants_speed() ? __nv_fast_log2f(x) : log2(x); }
COMMON double __nv_log2(double x) { return log2(x); }
COMMON double __nv_log10(double x) { return log_to_base(x, log10_2<double>, log10_e<double>); }

COMMON float __nv_log10f(float x) {
    return wants_speed() ? __nv_fast_log10f(x) : log_to_base(x, log10_2<float>, log10_e<float>);
}

FOR_BOTH(COMMON, log1p, (Real x), log1p(x))

// ln x with as many more bits as an exponent has, from u = 2 f / (2 + f):
//     ln(1 + f) = u + u^3 / 12 + ...,   and the rounding error d of u adds d (1 + u^2 / 4 + ...).
template <class Real> AW_MATHS_ pair<Real> extended_log(Real x) {
    auto [e, f, normal] = reduce_log(x);
    Real r = reciprocal(fma(f, Real(0.5), Real(1))), u = f * r, z = u * u;
    Real d = r * fma(u * Real(-0.5), f, f - u);
    pair<Real> sum = {u, 0};
    if constexpr (is_float<Real>) {
        sum.low = fma(z, fma(polynomial(pow_float_fit, z), u, d / 4), d);
    } else {
        constexpr pair<Real> twelfth = {1.0 / 12, 4.625929269271485e-18};
        pair<Real> cube = exact_product(u, z);
        cube.low = fma(fma(u, u, -z), u, cube.low);
        Real rest = fma(polynomial(pow_double_fit, z), z, twelfth.low);
        sum.high = fma(cube.high, twelfth.high, u);
        sum.low = fma(cube.high, twelfth.high, u - sum.high) + fma(z / 4, d, d);
        sum.low = fma(cube.high, rest, fma(cube.low, twelfth.high, sum.low));
    }
    // With few enough digits in ln 2, its product with e is exact.
    constexpr Real short_ln_2 = either<Real>(0x1.62e4p-1f, 0x1.62e42fefa38p-1);
    constexpr Real rest_of_ln_2 = either<Real>(1.42860682e-6f, 5.497923018708371e-14);
    Real high = fma(e, short_ln_2, sum.high), lost = fma(e, short_ln_2, -high) + sum.high;
    return exact_ordered_sum(high, fma(e, rest_of_ln_2, lost) + sum.low);
}

template <class Real> AW_MATHS_ Real pow(Real x, Real y) {
    if (y == 2) return x * x; // the commonest use, and mostly a constant
    Real size = fabs(x);
    pair<Real> logarithm = extended_log(size), power = exact_product(y, logarithm.high);
    power.low = fma(y, logarithm.low, power.low);
    Real result = scaled_exp(reduce_power(power), power.high);
    if (is_positive_normal(x) && is_smaller(y, infinity<Real>)) [[likely]]
        return result;

    bool is_ordinary = size > 0 && size < infinity<Real> && fabs(y) < infinity<Real>;
    if (!is_ordinary) result = size == 1 ? 1 : (size > 1) == (y > 0) ? infinity<Real> : 0;
    if (is_negative(x) && fabs(fma(trunc(y / 2), Real(-2), y)) == 1) result = -result;
    if ((is_ordinary && x < 0 && y != trunc(y)) || x != x || y != y) result = not_a_number<Real>;
    return x == 1 || y == 0 ? 1 : result;
}

COMMON float __nv_fast_powf(float x, float y) { return quick_exp2(y * quick_log2(x)); }
COMMON float __nv_powf(float x, float y) {
    return wants_speed() ? __nv_fast_powf(x, y) : pow(x, y);
}
COMMON double __nv_pow(double x, double y) { return pow(x, y); }
COMMON double __nv_powi(double x, int n) { return n == 3 ? x * x * x : pow(x, double(n)); }

// A float cannot tell whether a large n is odd.
COMMON float __nv_powif(float x, int n) {
    float size = n == 3 ? x * x * fabs(x) : pow(fabs(x), float(n));
    return n & 1 ? copysign(size, x) : size;
}

// e^size / 2 + sign e^-size / 2. The reciprocal is kept from what it cannot take.
template <class Real> AW_MATHS_ Real half_exp_sum(Real size, Real sign) {
    Real half = quick_exp(size, -1);
    if (!is_float<Real> && !is_smaller(size, Real(40))) return half;
    return fma(reciprocal(half), sign / 4, half);
}

template <class Real> AW_MATHS_ Real sinh(Real x) {
    if (is_smaller(x, either<Real>(2.2f, 1.1875))) return odd_polynomial(sinh_fit, x);
    return copysign(half_exp_sum(fabs(x), Real(-1)), x);
}

template <class Real> AW_MATHS_ Real tanh(Real x) {
    Real size = fabs(x), square_of_exp;
    if (is_smaller(x, Real(0.796875))) return copysign(odd_polynomial(tanh_fit, x), x);
    if constexpr (is_float<Real>)
        square_of_exp = estimate_exp2(size * (2 * log2_e<float>.high));
    else
        square_of_exp = moderate_exp(size > 20 ? 40 : 2 * size);
    return copysign(fma(reciprocal(square_of_exp + 1), Real(-2), Real(1)), x);
}

COMMON float __nv_fast_tanhf(float x) {
    if (!is_nvidia()) return tanh(x);
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
}

COMMON float __nv_tanhf(float x) { return wants_speed() ? __nv_fast_tanhf(x) : tanh(x); }
COMMON double __nv_tanh(double x) { return tanh(x); }
FOR_BOTH(COMMON, sinh, (Real x), sinh(x))
FOR_BOTH(COMMON, cosh, (Real x), half_exp_sum(fabs(x), Real(1)))

// Beyond this, the inverses of sinh and cosh are ln x + ln 2.
constexpr float huge = 0x1p30f;

template <class Real> AW_MATHS_ Real asinh(Real x) {
    Real size = fabs(x), square = x * x;
    if (size > huge) return copysign(log(size) + ln_2<Real>.high, x);
    return copysign(log1p(fma(square, reciprocal(1 + root(1 + square)), size)), x);
}

template <class Real> AW_MATHS_ Real acosh(Real x) {
    if (x > huge) return log(x) + ln_2<Real>.high;
    Real t = x - 1;
    return x < 1 ? not_a_number<Real> : log1p(t + root(fma(t, x, t)));
}

FOR_BOTH(RARE, asinh, (Real x), asinh(x))
FOR_BOTH(RARE, acosh, (Real x), acosh(x))
FOR_BOTH(RARE, atanh, (Real x), copysign(log1p(2 * fabs(x) / (1 - fabs(x))) / 2, x))

} // namespace aw_maths
