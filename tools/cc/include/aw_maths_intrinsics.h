// CUDA's floating-point intrinsics for `anywarp cc`. Each is one PTX instruction, which the
// lowering carries over to the other devices, or a call of the device library. A part of
// aw_maths.h.
#pragma once

extern "C" __device__ float __nv_fast_tanhf(float);

AW_DEVICE_ float __sinf(float x) { return __nv_fast_sinf(x); }
AW_DEVICE_ float __cosf(float x) { return __nv_fast_cosf(x); }
AW_DEVICE_ float __tanf(float x) { return __nv_fast_tanf(x); }
AW_DEVICE_ float __tanhf(float x) { return __nv_fast_tanhf(x); }
AW_DEVICE_ float __expf(float x) { return __nv_fast_expf(x); }
AW_DEVICE_ float __exp10f(float x) { return __nv_fast_exp10f(x); }
AW_DEVICE_ float __logf(float x) { return __nv_fast_logf(x); }
AW_DEVICE_ float __log2f(float x) { return __nv_fast_log2f(x); }
AW_DEVICE_ float __log10f(float x) { return __nv_fast_log10f(x); }
AW_DEVICE_ float __powf(float x, float y) { return __nv_fast_powf(x, y); }
AW_DEVICE_ float __fdividef(float x, float y) { return __nv_fast_fdividef(x, y); }
AW_DEVICE_ void __sincosf(float x, float *s, float *c) { __nv_fast_sincosf(x, s, c); }
AW_DEVICE_ float __frsqrt_rn(float x) { return __nv_frsqrt_rn(x); }
AW_DEVICE_ float __saturatef(float x) { return __nvvm_saturate_f(x); }

// `mode` is CUDA's name for a way to round, and `ptx` is PTX's. `t` is f or d.
#define AW_ARITHMETIC_(Real, t, fma, mode, ptx)                                                 \
    AW_DEVICE_ Real __##t##add_##mode(Real x, Real y) { return __nvvm_add_##ptx##_##t(x, y); }  \
    AW_DEVICE_ Real __##t##sub_##mode(Real x, Real y) { return __nvvm_add_##ptx##_##t(x, -y); } \
    AW_DEVICE_ Real __##t##mul_##mode(Real x, Real y) { return __nvvm_mul_##ptx##_##t(x, y); }  \
    AW_DEVICE_ Real __##t##div_##mode(Real x, Real y) { return __nvvm_div_##ptx##_##t(x, y); }  \
    AW_DEVICE_ Real __##t##rcp_##mode(Real x) { return __nvvm_rcp_##ptx##_##t(x); }             \
    AW_DEVICE_ Real __##t##sqrt_##mode(Real x) { return __nvvm_sqrt_##ptx##_##t(x); }           \
    AW_DEVICE_ Real __##fma##_##mode(Real x, Real y, Real z) {                                  \
        return __nvvm_fma_##ptx##_##t(x, y, z);                                                 \
    }
#define AW_CONVERSION_(To, From, name, builtin, mode, ptx) \
    AW_DEVICE_ To __##name##_##mode(From x) { return __nvvm_##builtin##_##ptx(x); }
#define AW_CONVERSIONS_(Integer, name, i, mode, ptx)                 \
    AW_CONVERSION_(Integer, float, float2##name, f2##i, mode, ptx)   \
    AW_CONVERSION_(Integer, double, double2##name, d2##i, mode, ptx) \
    AW_CONVERSION_(float, Integer, name##2float, i##2f, mode, ptx)   \
    AW_CONVERSION_(double, Integer, name##2double, i##2d, mode, ptx)
#define AW_ROUNDING_(mode, ptx)                                      \
    AW_ARITHMETIC_(float, f, fmaf, mode, ptx)                        \
    AW_ARITHMETIC_(double, d, fma, mode, ptx)                        \
    AW_CONVERSIONS_(int, int, i, mode, ptx)                          \
    AW_CONVERSIONS_(unsigned, uint, ui, mode, ptx)                   \
    AW_CONVERSIONS_(long long, ll, ll, mode, ptx)                    \
    AW_CONVERSIONS_(unsigned long long, ull, ull, mode, ptx)         \
    AW_CONVERSION_(float, double, double2float, d2f, mode, ptx)      \
    AW_DEVICE_ float __fmaf_ieee_##mode(float x, float y, float z) { \
        return __fmaf_##mode(x, y, z);                               \
    }

AW_ROUNDING_(rn, rn)
AW_ROUNDING_(rz, rz)
AW_ROUNDING_(ru, rp)
AW_ROUNDING_(rd, rm)

#define AW_SAME_BITS_(To, From, name) \
    AW_DEVICE_ To name(From x) { return __builtin_bit_cast(To, x); }

AW_SAME_BITS_(int, float, __float_as_int)
AW_SAME_BITS_(unsigned, float, __float_as_uint)
AW_SAME_BITS_(float, int, __int_as_float)
AW_SAME_BITS_(float, unsigned, __uint_as_float)
AW_SAME_BITS_(long long, double, __double_as_longlong)
AW_SAME_BITS_(double, long long, __longlong_as_double)

AW_DEVICE_ int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
AW_DEVICE_ int __double2loint(double x) { return __double_as_longlong(x); }

AW_DEVICE_ double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

AW_DEVICE_ int __finitef(float x) { return __builtin_isfinite(x); }
AW_DEVICE_ int __finite(double x) { return __builtin_isfinite(x); }
AW_DEVICE_ int __isfinited(double x) { return __builtin_isfinite(x); }
AW_DEVICE_ int __isinff(float x) { return __builtin_isinf(x); }
AW_DEVICE_ int __isinf(double x) { return __builtin_isinf(x); }
AW_DEVICE_ int __isnanf(float x) { return __builtin_isnan(x); }
AW_DEVICE_ int __isnan(double x) { return __builtin_isnan(x); }
AW_DEVICE_ int __signbitf(float x) { return __builtin_signbit(x); }
AW_DEVICE_ int __signbitd(double x) { return __builtin_signbit(x); }
AW_DEVICE_ int __signbit(double x) { return __builtin_signbit(x); }

#undef AW_ARITHMETIC_
#undef AW_CONVERSION_
#undef AW_CONVERSIONS_
#undef AW_ROUNDING_
#undef AW_SAME_BITS_
