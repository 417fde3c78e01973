// The cores of the exponentials. Each takes a whole n out of the power, so that b^x = 2^n b^r.
#ifndef TOOLS_LOWER_DEVICE_MATHS_EXP_H
#define TOOLS_LOWER_DEVICE_MATHS_EXP_H
#include "maths.h"

namespace aw_maths {

// Past this, 2^x is 0 or infinite.
template <class Real> constexpr Real exp2_limit = either<Real>(160, 1100);

// fraction 2^n, for a fraction near 1. n comes from x, of which `unit` doubles the result.
template <class Real> AW_MATHS_ Real scale_exp(Real fraction, int n, Real x, Real unit) {
    if (!is_cpu() && is_smaller(x, unit * (exponent_bias<Real> - 3))) [[likely]]
        return add_exponent(fraction, n);
    Real scaled = add_exponent(fraction, n >> 1) * power_of_two<Real>(n - (n >> 1));
    return is_smaller(x, unit * exp2_limit<Real>) ? scaled : x < 0 ? 0 : x + infinity<Real>;
}

template <class Real> struct reduced_power {
    Real r;
    int n;
};

// x = n ln 2 + r
template <class Real> AW_MATHS_ reduced_power<Real> reduce_power(Real x) {
    Real sum = fma(x, log2_e<Real>.high, rounder<Real>), n = sum - rounder<Real>;
    return {fma(n, -ln_2<Real>.low, fma(n, -ln_2<Real>.high, x)), last_digits(sum)};
}

template <class Real> AW_MATHS_ reduced_power<Real> reduce_power(pair<Real> x) {
    Real sum = fma(x.high, log2_e<Real>.high, rounder<Real>), n = sum - rounder<Real>;
    return {fma(n, -ln_2<Real>.high, x.high) + fma(n, -ln_2<Real>.low, x.low), last_digits(sum)};
}

template <class Real> AW_MATHS_ Real exp_of_reduced(Real r) {
    return fma(fma(polynomial(exp_fit, r), r, Real(1)), r, Real(1));
}

// e^x 2^shift, by polynomial on every device.
template <class Real> AW_MATHS_ Real scaled_exp(reduced_power<Real> power, Real x, int shift = 0) {
    return scale_exp(exp_of_reduced(power.r), power.n + shift, x, ln_2<Real>.high);
}

// For a result that is a normal number or a NaN.
template <class Real> AW_MATHS_ Real moderate_exp(Real x) {
    auto [r, n] = reduce_power(x);
    return exp_of_reduced(r) * power_of_two<Real>(n);
}

template <class Real> AW_MATHS_ Real exp(Real x) { return scaled_exp(reduce_power(x), x); }

template <class Real> AW_MATHS_ Real exp2(Real x) {
    Real sum = x + rounder<Real>, r = x - (sum - rounder<Real>);
    return scale_exp(fma(polynomial(exp2_fit, r), r, Real(1)), last_digits(sum), x, Real(1));
}

// Within 2 ulps. The first may flush a subnormal result to zero.
AW_MATHS_ float estimate_exp2(float x) { return is_cpu() ? exp2(x) : __nvvm_ex2_approx_ftz_f(x); }

AW_MATHS_ float quick_exp2(float x) {
    return is_cpu() || wants_speed() ? estimate_exp2(x) : __nvvm_ex2_approx_f(x);
}

// 2^(x factor + shift) on a GPU. Where n is clamped, the hardware's 2^r overflows or underflows.
// NVIDIA's is at its best from 0 to 1, so there n is rounded down.
AW_MATHS_ float hardware_exp(float x, pair<float> factor, int shift = 0) {
    float base = rounder<float> + float(exponent_bias<float> + shift);
    float sum = is_nvidia() ? __nvvm_fma_rm_f(x, factor.high, base) : fma(x, factor.high, base);
    sum = fmin(fmax(sum, rounder<float> + 1), rounder<float> + 254);
    float r = fma(x, factor.low, fma(x, factor.high, base - sum));
    return estimate_exp2(r) * bit_cast<float>(bit_cast<unsigned>(sum) << 23);
}

// e^x 2^shift, in the quickest way that is within CUDA's bound.
template <class Real> AW_MATHS_ Real quick_exp(Real x, int shift = 0) {
    if constexpr (is_float<Real>)
        if (!is_cpu()) return hardware_exp(x, log2_e<float>, shift);
    return scaled_exp(reduce_power(x), x, shift);
}

} // namespace aw_maths

#endif
