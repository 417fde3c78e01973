// Roots, and the lengths of vectors.
#include "exp.h"
#include "log.h"

#include "compile/prelude/aw_special.cuh"

namespace aw_maths {

COMMON double __nv_sqrt(double x) { return sqrt(x); }

COMMON float __nv_sqrtf(float x) {
    return wants_speed() && !is_cpu() ? __nvvm_sqrt_approx_ftz_f(x) : sqrt(x);
}

COMMON float __nv_fast_fdividef(float x, float y) {
    return is_cpu()        ? x / y
           : wants_speed() ? __nvvm_div_approx_ftz_f(x, y)
                           : __nvvm_div_approx_f(x, y);
}

COMMON float __nv_rsqrtf(float x) {
    return is_cpu() || wants_speed() ? reciprocal_root(x) : __nvvm_rsqrt_approx_f(x);
}

SLOW_PATH double unusual_rsqrt(double x) { return 1 / sqrt(x); }

COMMON double __nv_rsqrt(double x) {
    if (!is_nvidia() || is_positive_normal(x)) [[likely]]
        return reciprocal_root(x);
    return unusual_rsqrt(x);
}

RARE float __nv_frsqrt_rn(float x) { return float(__nv_rsqrt(x)); }

// With |x| = 8^k m, a float's estimate of m^(-1/3) is refined by Newton's method.
template <bool IsReciprocal, class Real> AW_MATHS_ Real cube_root(Real x) {
    Real lifted = fabs(x), m, scale = 1;
    if constexpr (is_float<Real>) {
        // The residual must not underflow, and the estimate takes no subnormal number.
        if (lifted < 0x1p-60f) lifted *= 0x1p90f, scale = IsReciprocal ? 0x1p30f : 0x1p-30f;
        m = lifted;
    } else {
        bool is_tiny = is_smaller(x, least_normal<Real>);
        if (is_tiny) lifted *= 0x1p54;
        int k = int(unsigned(high_word(lifted) >> 20) / 3) - 341;
        m = add_exponent(lifted, -3 * k);
        if (is_tiny) k -= 18;
        scale = power_of_two<Real>(IsReciprocal ? -k : k);
    }
    constexpr Real third = Real(1) / 3;
    float logarithm = is_cpu() ? log2(float(m)) : __nvvm_lg2_approx_ftz_f(float(m));
    Real r = estimate_exp2(logarithm * (-1.0f / 3)), result;
    if (!is_float<Real>) r = fma(fma(m * r, -r * r, Real(1)), r * third, r);
    if (IsReciprocal) {
        result = fma(fma(m * r, -r * r, Real(1)), r * third, r);
    } else {
        Real estimate = m * r * r;
        result = fma(fma(estimate * estimate, -estimate, m), r * r * third, estimate);
    }
    Real extreme = !IsReciprocal || x != x ? x : x == 0 ? infinity<Real> : 0;
    return copysign(is_positive_normal(lifted) ? result * scale : extreme, x);
}

FOR_BOTH(COMMON, cbrt, (Real x), cube_root<false>(x))
FOR_BOTH(COMMON, rcbrt, (Real x), cube_root<true>(x))
FOR_BOTH(COMMON, hypot, (Real x, Real y), length_of<false>(x, y))
FOR_BOTH(COMMON, rhypot, (Real x, Real y), length_of<true>(x, y))
FOR_BOTH(COMMON, norm3d, (Real x, Real y, Real z), length_of<false>(x, y, z))
FOR_BOTH(COMMON, rnorm3d, (Real x, Real y, Real z), length_of<true>(x, y, z))
FOR_BOTH(COMMON, norm4d, (Real x, Real y, Real z, Real w), length_of<false>(x, y, z, w))
FOR_BOTH(COMMON, rnorm4d, (Real x, Real y, Real z, Real w), length_of<true>(x, y, z, w))
FOR_BOTH(RARE, norm, (int count, const Real *vector), length<false>(count, vector))
FOR_BOTH(RARE, rnorm, (int count, const Real *vector), length<true>(count, vector))

} // namespace aw_maths
