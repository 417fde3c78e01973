// The device library defines the __nv_ functions that Clang's CUDA headers call, for every kind of
// device. Its results stay within the bounds of docs/runtime/maths.md. The usual path of a common
// function has no loop, call or table on the CPU, so that it runs in vectors there.
//
// This file has what the hardware offers: estimates, and how they are refined.
#ifndef TOOLS_LOWER_DEVICE_MATHS_MATHS_H
#define TOOLS_LOWER_DEVICE_MATHS_MATHS_H
#include "compile/prelude/aw_real.cuh"
#include "elementary_fits.h"
#include "primitives.h"

// COMMON functions are inlined into kernels. For RARE ones, the optimizer decides.
#define COMMON extern "C" __attribute__((always_inline))
#define RARE extern "C"
#define SLOW_PATH static __attribute__((noinline, const))

#pragma clang diagnostic ignored "-Wreturn-type-c-linkage" // it takes `auto` for a class

// Defines __nv_NAME and __nv_NAMEf, given the result of type Real.
#define FOR_BOTH(kind, name, parameters, ...)                   \
    namespace for_float {                                       \
    using Real = float;                                         \
    kind auto __nv_##name##f parameters { return __VA_ARGS__; } \
    }                                                           \
    namespace for_double {                                      \
    using Real = double;                                        \
    kind auto __nv_##name parameters { return __VA_ARGS__; }    \
    }

extern "C" double estimate_reciprocal_root(double) __asm__("llvm.nvvm.rsqrt.approx.ftz.d");

namespace aw_maths {

AW_MATHS_ bool is_nvidia() { return __aw_backend() == AW_ON_CUDA; }
AW_MATHS_ bool is_cpu() { return __aw_backend() == AW_ON_CPU; }
AW_MATHS_ bool wants_speed() { return __aw_fast_math(); }

template <class Real> constexpr pair<Real> split(double high, double low) {
    return {Real(high), Real(high - double(Real(high)) + low)};
}

template <class Real> constexpr auto ln_2 = split<Real>(0.6931471805599453, 2.3190468138462996e-17);
template <class Real>
constexpr auto log2_e = split<Real>(1.4426950408889634, 2.0355273740931033e-17);
template <class Real>
constexpr auto log10_2 = split<Real>(0.3010299956639812, -2.8037281277851704e-18);
template <class Real>
constexpr auto log10_e = split<Real>(0.4342944819032518, 1.098319650216765e-17);
template <class Real>
constexpr auto log2_10 = split<Real>(3.321928094887362, 1.661617516973592e-16);
template <class Real>
constexpr auto half_pi = split<Real>(1.5707963267948966, 6.123233995736766e-17);
template <class Real> constexpr Real least_normal = either<Real>(0x1p-126f, 0x1p-1022);

template <class Real> AW_MATHS_ bool is_negative(Real x) { return high_word(x) < 0; }

// One comparison of integers, which on a GPU leaves the unit for doubles free.
template <class Real> AW_MATHS_ bool is_positive_normal(Real x) {
    constexpr unsigned one = 1u << exponent_shift<Real>;
    return unsigned(high_word(x)) - one < 2 * exponent_bias<Real> * one;
}

// |x| < limit, for a limit of few digits.
AW_MATHS_ bool is_smaller(float x, float limit) { return fabs(x) < limit; }
AW_MATHS_ bool is_smaller(double x, double limit) {
    return is_cpu() ? fabs(x) < limit : (high_word(x) & 0x7fffffff) < high_word(limit);
}

// These three are within an ulp or so where the argument and the result are normal numbers. The
// last also takes zero. For doubles NVIDIA gives 20 bits, which a step of third order makes 53.
AW_MATHS_ float reciprocal(float x) { return is_cpu() ? 1 / x : __nvvm_rcp_approx_ftz_f(x); }

AW_MATHS_ double reciprocal(double x) {
    if (!is_nvidia()) return 1 / x;
    double r = __nvvm_rcp_approx_ftz_d(x), miss = fma(-x, r, 1.0);
    return fma(fma(miss, miss, miss), r, r);
}

AW_MATHS_ float reciprocal_root(float x) {
    return is_cpu() ? 1 / sqrt(x) : __nvvm_rsqrt_approx_ftz_f(x);
}

AW_MATHS_ double reciprocal_root(double x) {
    if (!is_nvidia()) return 1 / sqrt(x);
    double r = estimate_reciprocal_root(x), miss = fma(-x, r * r, 1.0); // r has so few digits
    return fma(fma(miss, 0.375, 0.5), miss * r, r);
}

AW_MATHS_ float root(float x) {
    if (is_cpu()) return sqrt(x);
    float r = reciprocal_root(x + least_normal<float>), s = x * r;
    return fma(fma(s, -s, x), r / 2, s);
}

AW_MATHS_ double root(double x) {
    if (!is_nvidia()) return sqrt(x);
    double r = reciprocal_root(x + least_normal<double>), s = x * r;
    return fma(fma(s, -s, x), add_exponent(r, -1), s);
}

// x + x z P(z), where z = x^2. It may lose the sign of a zero.
template <class Fits, class Real> AW_MATHS_ Real odd_polynomial(const Fits &fit, Real x) {
    Real z = x * x;
    return fma(polynomial(fit, z) * z, x, x);
}

} // namespace aw_maths

#endif
