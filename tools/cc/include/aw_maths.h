// CUDA's maths for `anywarp cc`: Clang's headers, which call the device library's __nv_ functions,
// and all that they leave to NVIDIA's. It needs __device__ and __forceinline__, and comes
// before any standard header, whose constexpr functions would otherwise take the device's names.
#pragma once
#pragma clang system_header

#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>

// Clang's headers define these two, but nvcc leaves the names to the program.
#ifndef AW_CC_HIP
#define powi aw_powi
#define powif aw_powif
#endif

// Clang's headers ask for the version, but a program may take the macro as a sign of cuda.h.
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 12000
#include <__clang_cuda_libdevice_declares.h>

#include "aw_clang_maths.cuh"

#include <__clang_cuda_math.h>
#pragma pop_macro("CUDA_VERSION")

static AW_INLINE_ double nan(const char *) { return __builtin_nan(""); }
static AW_INLINE_ float nanf(const char *) { return __builtin_nanf(""); }

// The overloads for float that Clang declares and does not define.
#define AW_FLOAT_2_(name, First, Second) \
    static AW_INLINE_ float name(First x, Second y) { return name##f(x, y); }
#define AW_FLOAT_1_(Result, name) \
    static AW_INLINE_ Result name(float x) { return name##f(x); }

// clang-format off
AW_FLOAT_1_(float, acosh) AW_FLOAT_1_(float, asinh) AW_FLOAT_1_(float, atanh)
AW_FLOAT_1_(float, cbrt) AW_FLOAT_1_(float, erf) AW_FLOAT_1_(float, erfc)
AW_FLOAT_1_(float, exp2) AW_FLOAT_1_(float, expm1) AW_FLOAT_1_(float, lgamma)
AW_FLOAT_1_(float, log1p) AW_FLOAT_1_(float, log2) AW_FLOAT_1_(float, logb)
AW_FLOAT_1_(float, nearbyint) AW_FLOAT_1_(float, rint) AW_FLOAT_1_(float, round)
AW_FLOAT_1_(float, tgamma) AW_FLOAT_1_(float, trunc) AW_FLOAT_1_(int, ilogb)
AW_FLOAT_1_(long, lrint) AW_FLOAT_1_(long long, llrint)
AW_FLOAT_1_(long, lround) AW_FLOAT_1_(long long, llround)
AW_FLOAT_2_(copysign, float, float) AW_FLOAT_2_(fdim, float, float)
AW_FLOAT_2_(fmax, float, float) AW_FLOAT_2_(fmin, float, float)
AW_FLOAT_2_(hypot, float, float) AW_FLOAT_2_(nextafter, float, float)
AW_FLOAT_2_(remainder, float, float) AW_FLOAT_2_(scalbn, float, int)
AW_FLOAT_2_(scalbln, float, long)
static AW_INLINE_ float fma(float x, float y, float z) { return fmaf(x, y, z); }
// clang-format on
static AW_INLINE_ float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }

// In C++11 and with nvcc this is a double. Clang's, like HIP's, is a float, which this one
// outranks.
#ifndef AW_CC_HIP
static AW_INLINE_ double pow(float x, int y) __attribute__((enable_if(true, ""))) {
    return powi(x, y);
}
#endif

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#undef powi
#undef powif

#include "aw_host_maths.cuh"
#include "aw_maths_overloads.cuh"

// Clang has these for the device alone, where they would outrank a template in code for both sides.
#define AW_FOR_HOST_(Integer, prefix)                                                  \
    static inline Integer prefix##min(Integer x, Integer y) { return aw_least(x, y); } \
    static inline Integer prefix##max(Integer x, Integer y) { return aw_greatest(x, y); }
AW_FOR_HOST_(int, )
AW_FOR_HOST_(unsigned, u)
AW_FOR_HOST_(long long, ll)
AW_FOR_HOST_(unsigned long long, ull)

#undef AW_FLOAT_1_
#undef AW_FLOAT_2_
#undef AW_FOR_HOST_
