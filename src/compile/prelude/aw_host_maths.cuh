// The functions that CUDA gives the host too, on top of the C library's. They serve the host's side
// of `anywarp cc`, and kernels that a C++ compiler builds for the CPU.
#ifndef AW_HOST_MATHS_CUH
#define AW_HOST_MATHS_CUH
#include "aw_special.cuh"

namespace aw_maths {

// A step of Newton's method makes up for the roundings of cbrt and of the division.
inline double rcbrt(double x) {
    double r = 1 / cbrt(x), miss = fma(x * r, -r * r, 1.0);
    return miss == miss ? fma(miss, r / 3, r) : r;
}

} // namespace aw_maths

// Templates cost nothing until they are called, and give way to a HIP program's own functions. But
// Clang's for the device would outrank them in code for both sides, where CUDA allows these.
#if defined(AW_CC) && !defined(AW_CC_HIP)
#define AW_FUNCTION_ inline
#else
#define AW_FUNCTION_ template <int = 0>
#endif

#define AW_HOST_MATHS_(Real, f)                                                          \
    AW_FUNCTION_ Real rsqrt##f(Real x) noexcept { return 1 / aw_maths::sqrt(x); }        \
    AW_FUNCTION_ Real rcbrt##f(Real x) noexcept { return Real(aw_maths::rcbrt(x)); }     \
    AW_FUNCTION_ Real erfcx##f(Real x) noexcept { return aw_maths::erfcx(x); }           \
    AW_FUNCTION_ Real erfinv##f(Real x) noexcept { return aw_maths::erfinv(x); }         \
    AW_FUNCTION_ Real erfcinv##f(Real x) noexcept { return aw_maths::erfcinv(x); }       \
    AW_FUNCTION_ Real normcdf##f(Real x) noexcept { return aw_maths::normcdf(x); }       \
    AW_FUNCTION_ Real normcdfinv##f(Real x) noexcept { return aw_maths::normcdfinv(x); } \
    AW_FUNCTION_ Real sinpi##f(Real x) noexcept { return aw_maths::sincospi(x).sine; }   \
    AW_FUNCTION_ Real cospi##f(Real x) noexcept { return aw_maths::sincospi(x).cosine; } \
    AW_FUNCTION_ void sincospi##f(Real x, Real *sine, Real *cosine) noexcept {           \
        *sine = sinpi##f(x), *cosine = cospi##f(x);                                      \
    }
AW_HOST_MATHS_(float, f)
AW_HOST_MATHS_(double, )
#undef AW_FUNCTION_
#undef AW_HOST_MATHS_
#endif
