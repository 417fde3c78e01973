// The cores of the logarithms. Each takes a power of two out of x, so that x = 2^e (1 + f).
#ifndef TOOLS_LOWER_DEVICE_MATHS_LOG_H
#define TOOLS_LOWER_DEVICE_MATHS_LOG_H
#include "maths.h"

namespace aw_maths {

template <class Real> struct reduced_log {
    Real e, f, normal; // the last is x, lifted if it is subnormal
};

// The e that leaves a normal x from `start` to twice that.
template <class Real> AW_MATHS_ int exponent_from(Real x, Real start) {
    return int(unsigned(high_word(x)) - unsigned(high_word(start))) >> exponent_shift<Real>;
}

// For any positive finite x. 1 + f is from sqrt(1/2) to sqrt 2.
template <class Real> AW_MATHS_ reduced_log<Real> reduce_log(Real x) {
    bool is_tiny = high_word(x) < high_word(least_normal<Real>);
    if (is_tiny) x *= power_of_two<Real>(digits<Real>);
    int e = exponent_from(x, Real(0.70710678118654752440));
    return {Real(is_tiny ? e - digits<Real> : e), add_exponent(x, -e) - 1, x};
}

// ln(1 + f) - f. For doubles s = f / (2 + f), whose rounding is harmless in 2 s = f - s f.
template <class Real, class FloatFit, class DoubleFit>
AW_MATHS_ Real log_tail(Real f, const FloatFit &float_fit, const DoubleFit &double_fit) {
    if constexpr (is_float<Real>) {
        return polynomial(float_fit, f) * f * f;
    } else {
        Real s = is_nvidia() ? f * reciprocal(2 + f) : f / (2 + f), z = s * s;
        return s * fma(polynomial(double_fit, z), z, -f);
    }
}

// e ln 2 + f + tail
template <class Real> AW_MATHS_ Real assemble_log(Real e, Real f, Real tail) {
    if (!is_float<Real>) tail = fma(e, ln_2<Real>.low, tail);
    return fma(e, ln_2<Real>.high, f + tail);
}

// A logarithm's value where x is zero, negative, infinite or a NaN, and otherwise `usual`.
template <class Real> AW_MATHS_ Real with_log_specials(Real x, Real usual) {
    if (is_positive_normal(x)) [[likely]]
        return usual;
    if constexpr (is_float<Real>)
        if (is_nvidia()) return __nvvm_lg2_approx_ftz_f(x);
    return x == 0 ? -infinity<Real> : x < 0 ? not_a_number<Real> : x;
}

template <class Real> AW_MATHS_ Real log(Real x) {
    auto [e, f, normal] = reduce_log(x);
    return with_log_specials(normal,
                             assemble_log(e, f, log_tail(f, log_float_fit, log_double_fit)));
}

// The logarithm to any base, given those of 2 and of e.
template <class Real> AW_MATHS_ Real log_to_base(Real x, pair<Real> of_2, pair<Real> of_e) {
    auto [e, f, normal] = reduce_log(x);
    Real small = of_2.low == 0 ? f * of_e.low : fma(e, of_2.low, f * of_e.low);
    small = fma(log_tail(f, log_float_fit, log_double_fit), of_e.high, small);
    return with_log_specials(normal, fma(e, of_2.high, fma(f, of_e.high, small)));
}

template <class Real> AW_MATHS_ Real log2(Real x) { return log_to_base(x, {1, 0}, log2_e<Real>); }

// With 1 + f from 3/4 to 3/2, f = 2^-e x + (2^-e - 1) is exact wherever the 1 counts.
template <class Real> AW_MATHS_ Real log1p(Real x) {
    int e = exponent_from(1 + x, Real(0.75));
    Real f = add_exponent(x, -e) + (power_of_two<Real>(e < 100 ? -e : -100) - 1);
    Real usual = assemble_log(Real(e), f, log_tail(f, log1p_float_fit, log1p_double_fit));
    return with_log_specials(1 + x, copysign(usual, x));
}

// For inverse_erf, where the error counts only against 1.
AW_MATHS_ float log_of_8_times(float x) {
    if (is_cpu()) return log(8 * x);
    return fma(__nvvm_lg2_approx_ftz_f(x), ln_2<float>.high, 2.07944154f);
}

// Within 2^-22 or 2 ulps.
AW_MATHS_ float quick_log2(float x) {
    return is_cpu() ? log2(x) : wants_speed() ? __nvvm_lg2_approx_ftz_f(x) : __nvvm_lg2_approx_f(x);
}

} // namespace aw_maths

#endif
