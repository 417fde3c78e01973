// CUDA's floating-point intrinsics for Clang in its CUDA mode. Each is one PTX instruction, which
// the lowering carries over to the other devices, or a call of the device library.
#include "aw_common.cuh"

#define AW_FROM_LIBRARY_(Result, name, in_library, parameters, arguments) \
    extern "C" __device__ Result in_library parameters;                   \
    static AW_INLINE_ Result name parameters { return in_library arguments; }
#define AW_FAST_(name) AW_FROM_LIBRARY_(float, __##name, __nv_fast_##name, (float x), (x))

// clang-format off
AW_FAST_(sinf) AW_FAST_(cosf) AW_FAST_(tanf) AW_FAST_(tanhf) AW_FAST_(expf) AW_FAST_(exp10f)
AW_FAST_(logf) AW_FAST_(log2f) AW_FAST_(log10f)
AW_FROM_LIBRARY_(float, __powf, __nv_fast_powf, (float x, float y), (x, y))
AW_FROM_LIBRARY_(float, __fdividef, __nv_fast_fdividef, (float x, float y), (x, y))
AW_FROM_LIBRARY_(void, __sincosf, __nv_fast_sincosf, (float x, float *s, float *c), (x, s, c))
AW_FROM_LIBRARY_(float, __frsqrt_rn, __nv_frsqrt_rn, (float x), (x))
    // clang-format on

    static AW_INLINE_ float __saturatef(float x) {
    return __nvvm_saturate_f(x);
}

// `mode` is CUDA's name for a way to round, and `ptx` is PTX's. `t` is f or d.
#define AW_ARITHMETIC_(Real, t, fma, mode, ptx)                                              \
    static AW_INLINE_ Real __##t##add_##mode(Real x, Real y) {                               \
        return __nvvm_add_##ptx##_##t(x, y);                                                 \
    }                                                                                        \
    static AW_INLINE_ Real __##t##sub_##mode(Real x, Real y) {                               \
        return __nvvm_add_##ptx##_##t(x, -y);                                                \
    }                                                                                        \
    static AW_INLINE_ Real __##t##mul_##mode(Real x, Real y) {                               \
        return __nvvm_mul_##ptx##_##t(x, y);                                                 \
    }                                                                                        \
    static AW_INLINE_ Real __##t##div_##mode(Real x, Real y) {                               \
        return __nvvm_div_##ptx##_##t(x, y);                                                 \
    }                                                                                        \
    static AW_INLINE_ Real __##t##rcp_##mode(Real x) { return __nvvm_rcp_##ptx##_##t(x); }   \
    static AW_INLINE_ Real __##t##sqrt_##mode(Real x) { return __nvvm_sqrt_##ptx##_##t(x); } \
    static AW_INLINE_ Real __##fma##_##mode(Real x, Real y, Real z) {                        \
        return __nvvm_fma_##ptx##_##t(x, y, z);                                              \
    }
#define AW_CONVERSION_(To, From, name, builtin, mode, ptx) \
    static AW_INLINE_ To __##name##_##mode(From x) { return __nvvm_##builtin##_##ptx(x); }
#define AW_CONVERSIONS_(Integer, name, i, mode, ptx)                 \
    AW_CONVERSION_(Integer, float, float2##name, f2##i, mode, ptx)   \
    AW_CONVERSION_(Integer, double, double2##name, d2##i, mode, ptx) \
    AW_CONVERSION_(float, Integer, name##2float, i##2f, mode, ptx)   \
    AW_CONVERSION_(double, Integer, name##2double, i##2d, mode, ptx)
#define AW_ROUNDING_(mode, ptx)                                             \
    AW_ARITHMETIC_(float, f, fmaf, mode, ptx)                               \
    AW_ARITHMETIC_(double, d, fma, mode, ptx)                               \
    AW_CONVERSIONS_(int, int, i, mode, ptx)                                 \
    AW_CONVERSIONS_(unsigned, uint, ui, mode, ptx)                          \
    AW_CONVERSIONS_(long long, ll, ll, mode, ptx)                           \
    AW_CONVERSIONS_(unsigned long long, ull, ull, mode, ptx)                \
    AW_CONVERSION_(float, double, double2float, d2f, mode, ptx)             \
    static AW_INLINE_ float __fmaf_ieee_##mode(float x, float y, float z) { \
        return __fmaf_##mode(x, y, z);                                      \
    }

AW_ROUNDING_(rn, rn)
AW_ROUNDING_(rz, rz)
AW_ROUNDING_(ru, rp)
AW_ROUNDING_(rd, rm)

#define AW_SAME_BITS_(To, From, name) \
    static AW_INLINE_ To name(From x) { return __builtin_bit_cast(To, x); }

AW_SAME_BITS_(int, float, __float_as_int)
AW_SAME_BITS_(unsigned, float, __float_as_uint)
AW_SAME_BITS_(float, int, __int_as_float)
AW_SAME_BITS_(float, unsigned, __uint_as_float)
AW_SAME_BITS_(long long, double, __double_as_longlong)
AW_SAME_BITS_(double, long long, __longlong_as_double)

static AW_INLINE_ int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
static AW_INLINE_ int __double2loint(double x) { return __double_as_longlong(x); }

static AW_INLINE_ double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}

static AW_INLINE_ int __finitef(float x) { return __builtin_isfinite(x); }
static AW_INLINE_ int __finite(double x) { return __builtin_isfinite(x); }
static AW_INLINE_ int __isfinited(double x) { return __builtin_isfinite(x); }
static AW_INLINE_ int __isinff(float x) { return __builtin_isinf(x); }
static AW_INLINE_ int __isinf(double x) { return __builtin_isinf(x); }
static AW_INLINE_ int __isnanf(float x) { return __builtin_isnan(x); }
static AW_INLINE_ int __isnan(double x) { return __builtin_isnan(x); }
static AW_INLINE_ int __signbitf(float x) { return __builtin_signbit(x); }
static AW_INLINE_ int __signbitd(double x) { return __builtin_signbit(x); }
static AW_INLINE_ int __signbit(double x) { return __builtin_signbit(x); }

#undef AW_ARITHMETIC_
#undef AW_CONVERSION_
#undef AW_CONVERSIONS_
#undef AW_FAST_
#undef AW_FROM_LIBRARY_
#undef AW_ROUNDING_
#undef AW_SAME_BITS_
