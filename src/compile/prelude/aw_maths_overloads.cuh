// CUDA's overloads that C++ lacks, for every compiler but NVIDIA's. As templates they give way to
// any that the compiler has.
#ifndef AW_MATHS_OVERLOADS_CUH
#define AW_MATHS_OVERLOADS_CUH
#include "aw_common.cuh"

#define AW_OVERLOAD_ template <int = 0> AW_PORTABLE_
#define AW_FOR_FLOAT_(name) \
    AW_OVERLOAD_ float name(float x) { return name##f(x); }

// clang-format off
AW_FOR_FLOAT_(exp10) AW_FOR_FLOAT_(rsqrt) AW_FOR_FLOAT_(rcbrt) AW_FOR_FLOAT_(sinpi)
AW_FOR_FLOAT_(cospi) AW_FOR_FLOAT_(erfinv) AW_FOR_FLOAT_(erfcinv) AW_FOR_FLOAT_(erfcx)
AW_FOR_FLOAT_(normcdf) AW_FOR_FLOAT_(normcdfinv)
AW_FOR_FLOAT_(j0) AW_FOR_FLOAT_(j1) AW_FOR_FLOAT_(y0) AW_FOR_FLOAT_(y1)
AW_OVERLOAD_ float jn(int n, float x) { return jnf(n, x); }
// clang-format on
AW_OVERLOAD_ float yn(int n, float x) { return ynf(n, x); }
AW_OVERLOAD_ void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
AW_OVERLOAD_ void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
AW_YIELDING_ float cyl_bessel_i0(float x) { return cyl_bessel_i0f(x); }
AW_YIELDING_ float cyl_bessel_i1(float x) { return cyl_bessel_i1f(x); }
AW_YIELDING_ double fdivide(double x, double y) { return x / y; }

// If min were a template, older versions of g++ would misread a template's own `box.min < x`.
#if defined(AW_CPU) && !defined(__clang__)
#undef AW_OVERLOAD_
#define AW_OVERLOAD_ inline
#endif

// Mixed arguments convert as they do in arithmetic.
#define AW_MIN_MAX_(prefix, Result, X, Y)                                                \
    AW_OVERLOAD_ Result prefix##min(X x, Y y) { return aw_least((Result)x, (Result)y); } \
    AW_OVERLOAD_ Result prefix##max(X x, Y y) { return aw_greatest((Result)x, (Result)y); }
#define AW_MIN_MAX_OF_PAIR_(Narrow, Wide) \
    AW_MIN_MAX_(, Narrow, Narrow, Narrow) \
    AW_MIN_MAX_(, Wide, Narrow, Wide)     \
    AW_MIN_MAX_(, Wide, Wide, Narrow)     \
    AW_MIN_MAX_(, Wide, Wide, Wide)

// A NaN is passed over. To g++, fmin is a call, which would keep a loop out of vectors.
template <class T> AW_PORTABLE_ T aw_least(T x, T y) { return y < x || x != x ? y : x; }
template <class T> AW_PORTABLE_ T aw_greatest(T x, T y) { return y > x || x != x ? y : x; }
#ifdef __clang__
AW_PORTABLE_ float aw_least(float x, float y) { return __builtin_fminf(x, y); }
AW_PORTABLE_ float aw_greatest(float x, float y) { return __builtin_fmaxf(x, y); }
AW_PORTABLE_ double aw_least(double x, double y) { return __builtin_fmin(x, y); }
AW_PORTABLE_ double aw_greatest(double x, double y) { return __builtin_fmax(x, y); }
#endif

AW_MIN_MAX_OF_PAIR_(int, unsigned)
AW_MIN_MAX_OF_PAIR_(long, unsigned long)
AW_MIN_MAX_OF_PAIR_(long long, unsigned long long)
AW_MIN_MAX_OF_PAIR_(float, double)
AW_MIN_MAX_(u, unsigned, unsigned, unsigned)
AW_MIN_MAX_(ll, long long, long long, long long)
AW_MIN_MAX_(ull, unsigned long long, unsigned long long, unsigned long long)

#undef AW_FOR_FLOAT_
#undef AW_MIN_MAX_
#undef AW_MIN_MAX_OF_PAIR_
#undef AW_OVERLOAD_
#endif
