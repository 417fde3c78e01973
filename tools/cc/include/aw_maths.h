// CUDA's maths for `anywarp cc`: Clang's headers, which call the device library's __nv_ functions,
// and all that they leave to NVIDIA's. It needs __device__, __host__ and __forceinline__, and comes
// before any standard header, whose constexpr functions would otherwise take the device's names.
#pragma once
#pragma clang system_header

#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>

#define AW_DEVICE_ static __device__ __forceinline__
#define AW_HOST_ static __host__ inline
#define AW_BOTH_ static __host__ __device__ __forceinline__

// Clang's headers ask for the version, but a program may take the macro as a sign of cuda.h.
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 12000
#include <__clang_cuda_libdevice_declares.h>

#include "aw_maths_intrinsics.h"

#include <__clang_cuda_math.h>
#pragma pop_macro("CUDA_VERSION")

AW_DEVICE_ double nan(const char *) { return __builtin_nan(""); }
AW_DEVICE_ float nanf(const char *) { return __builtin_nanf(""); }

// The overloads for float that Clang declares and does not define.
#define AW_FLOAT_2_(where, name, First, Second) \
    where float name(First x, Second y) { return name##f(x, y); }
#define AW_STANDARD_1_(Result, name) \
    AW_DEVICE_ Result name(float x) { return name##f(x); }

// clang-format off
AW_STANDARD_1_(float, acosh) AW_STANDARD_1_(float, asinh) AW_STANDARD_1_(float, atanh)
AW_STANDARD_1_(float, cbrt) AW_STANDARD_1_(float, erf) AW_STANDARD_1_(float, erfc)
AW_STANDARD_1_(float, exp2) AW_STANDARD_1_(float, expm1) AW_STANDARD_1_(float, lgamma)
AW_STANDARD_1_(float, log1p) AW_STANDARD_1_(float, log2) AW_STANDARD_1_(float, logb)
AW_STANDARD_1_(float, nearbyint) AW_STANDARD_1_(float, rint) AW_STANDARD_1_(float, round)
AW_STANDARD_1_(float, tgamma) AW_STANDARD_1_(float, trunc) AW_STANDARD_1_(int, ilogb)
AW_STANDARD_1_(long, lrint) AW_STANDARD_1_(long long, llrint)
AW_STANDARD_1_(long, lround) AW_STANDARD_1_(long long, llround)
AW_FLOAT_2_(AW_DEVICE_, copysign, float, float) AW_FLOAT_2_(AW_DEVICE_, fdim, float, float)
AW_FLOAT_2_(AW_DEVICE_, fmax, float, float) AW_FLOAT_2_(AW_DEVICE_, fmin, float, float)
AW_FLOAT_2_(AW_DEVICE_, hypot, float, float) AW_FLOAT_2_(AW_DEVICE_, nextafter, float, float)
AW_FLOAT_2_(AW_DEVICE_, remainder, float, float) AW_FLOAT_2_(AW_DEVICE_, scalbn, float, int)
AW_FLOAT_2_(AW_DEVICE_, scalbln, float, long)
AW_DEVICE_ float fma(float x, float y, float z) { return fmaf(x, y, z); }
// clang-format on
AW_DEVICE_ float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }

// In C++11 and with nvcc this is a double. Clang's, like HIP's, is a float, which this one outranks.
#ifndef AW_CC_HIP
AW_DEVICE_ double pow(float x, int y) __attribute__((enable_if(true, ""))) { return powi(x, y); }
#endif

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>

// CUDA gives the host these too. As templates they cost nothing until they are called, and yield to
// a HIP program's own.
#define AW_FOR_HOST_(name, value)                                                   \
    template <class Real = double> AW_HOST_ double name(double x) { return value; } \
    template <class Real = double> AW_HOST_ float name##f(float x) { return name((Real)x); }

#if !__GLIBC_PREREQ(2, 42)
AW_FOR_HOST_(rsqrt, 1 / sqrt(x))
#endif
AW_FOR_HOST_(rcbrt, 1 / cbrt(x))

// CUDA's overloads for float of the functions that C++ lacks.
#define AW_EXTRA_1_(name) \
    AW_BOTH_ float name(float x) { return name##f(x); }
// clang-format off
AW_EXTRA_1_(exp10) AW_EXTRA_1_(rsqrt) AW_EXTRA_1_(rcbrt)
AW_EXTRA_1_(j0) AW_EXTRA_1_(j1) AW_EXTRA_1_(y0) AW_EXTRA_1_(y1)
AW_FLOAT_2_(AW_BOTH_, jn, int, float) AW_FLOAT_2_(AW_BOTH_, yn, int, float)
AW_BOTH_ void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
// clang-format on

// Mixed arguments convert as they do in arithmetic.
#define AW_MIN_MAX_(where, min, max, Result, First, Second)                       \
    where Result min(First x, Second y) { return (Result)y < (Result)x ? y : x; } \
    where Result max(First x, Second y) { return (Result)y > (Result)x ? y : x; }
#define AW_MIN_MAX_UNSIGNED_(Signed)                                          \
    AW_MIN_MAX_(AW_BOTH_, min, max, unsigned Signed, Signed, unsigned Signed) \
    AW_MIN_MAX_(AW_BOTH_, min, max, unsigned Signed, unsigned Signed, Signed) \
    AW_MIN_MAX_(AW_BOTH_, min, max, unsigned Signed, unsigned Signed, unsigned Signed)
#define AW_MIN_MAX_REAL_(Result, First, Second)                                   \
    AW_BOTH_ Result min(First x, Second y) { return fmin((Result)x, (Result)y); } \
    AW_BOTH_ Result max(First x, Second y) { return fmax((Result)x, (Result)y); }

AW_MIN_MAX_(AW_HOST_, min, max, int, int, int)
AW_MIN_MAX_(AW_HOST_, umin, umax, unsigned, unsigned, unsigned)
AW_MIN_MAX_(AW_HOST_, llmin, llmax, long long, long long, long long)
AW_MIN_MAX_(AW_HOST_, ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
AW_MIN_MAX_(AW_BOTH_, min, max, long, long, long)
AW_MIN_MAX_(AW_BOTH_, min, max, long long, long long, long long)
AW_MIN_MAX_UNSIGNED_(int)
AW_MIN_MAX_UNSIGNED_(long)
AW_MIN_MAX_UNSIGNED_(long long)
AW_MIN_MAX_REAL_(float, float, float)
AW_MIN_MAX_REAL_(double, float, double)
AW_MIN_MAX_REAL_(double, double, float)
AW_MIN_MAX_REAL_(double, double, double)

#undef AW_BOTH_
#undef AW_DEVICE_
#undef AW_HOST_
