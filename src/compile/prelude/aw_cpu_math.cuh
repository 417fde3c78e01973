// CUDA's maths, from the C library. Declaring it here is much quicker than including a header.
// For Clang in its CUDA mode, the lowering gives these names to the device library.
#include "aw_common.cuh"

// The templates take integers and mixed types as double, like <cmath>.
#define AW_MATH_1_(name)                              \
    extern "C" double name(double) noexcept;          \
    extern "C" float name##f(float) noexcept;         \
    inline float name(float x) { return name##f(x); } \
    template <class T, class = decltype(T() % 1)> double name(T x) { return name((double)x); }
#define AW_MATH_2_(name)                                                     \
    extern "C" double name(double, double) noexcept;                         \
    extern "C" float name##f(float, float) noexcept;                         \
    inline float name(float x, float y) { return name##f(x, y); }            \
    template <class X, class Y, class = decltype((double)X() + (double)Y())> \
    double name(X x, Y y) {                                                  \
        return name((double)x, (double)y);                                   \
    }

// clang-format off
AW_MATH_1_(acos) AW_MATH_1_(acosh) AW_MATH_1_(asin) AW_MATH_1_(asinh) AW_MATH_1_(atan)
AW_MATH_1_(atanh) AW_MATH_1_(cbrt) AW_MATH_1_(ceil) AW_MATH_1_(cos) AW_MATH_1_(cosh) AW_MATH_1_(erf)
AW_MATH_1_(erfc) AW_MATH_1_(exp) AW_MATH_1_(exp10) AW_MATH_1_(exp2) AW_MATH_1_(expm1)
AW_MATH_1_(fabs) AW_MATH_1_(floor) AW_MATH_1_(lgamma) AW_MATH_1_(log) AW_MATH_1_(log10)
AW_MATH_1_(log1p) AW_MATH_1_(log2) AW_MATH_1_(logb) AW_MATH_1_(nearbyint) AW_MATH_1_(rint)
AW_MATH_1_(round) AW_MATH_1_(sin) AW_MATH_1_(sinh) AW_MATH_1_(sqrt) AW_MATH_1_(tan) AW_MATH_1_(tanh)
AW_MATH_1_(tgamma) AW_MATH_1_(trunc)
AW_MATH_2_(atan2) AW_MATH_2_(copysign) AW_MATH_2_(fdim) AW_MATH_2_(fmax) AW_MATH_2_(fmin)
AW_MATH_2_(fmod) AW_MATH_2_(hypot) AW_MATH_2_(nextafter) AW_MATH_2_(pow) AW_MATH_2_(remainder)
// clang-format on

#include "aw_host_maths.cuh"

    // Some C libraries have the Bessel functions only for double, and all allow a negative order.
    namespace aw_c {
    extern "C" double j0(double) noexcept, j1(double) noexcept, jn(int, double) noexcept;
    extern "C" double y0(double) noexcept, y1(double) noexcept, yn(int, double) noexcept;
} // namespace aw_c

// g++ would turn a cast of rint back into the C library's lrint, which does not saturate.
template <class To, class From> To aw_whole(From x) { return (To)x; }

#define AW_OTHER_MATH_(T, f)                                                                    \
    extern "C" T fma##f(T, T, T) noexcept;                                                      \
    extern "C" T frexp##f(T, int *) noexcept;                                                   \
    extern "C" T ldexp##f(T, int) noexcept;                                                     \
    extern "C" T scalbn##f(T, int) noexcept;                                                    \
    extern "C" T scalbln##f(T, long) noexcept;                                                  \
    extern "C" T modf##f(T, T *) noexcept;                                                      \
    extern "C" T remquo##f(T, T, int *) noexcept;                                               \
    extern "C" T nan##f(const char *) noexcept;                                                 \
    extern "C" int ilogb##f(T) noexcept;                                                        \
    AW_YIELDING_ long lrint##f(T x) { return aw_whole<long>(rint##f(x)); }                      \
    AW_YIELDING_ long lround##f(T x) { return aw_whole<long>(round##f(x)); }                    \
    AW_YIELDING_ long long llrint##f(T x) { return aw_whole<long long>(rint##f(x)); }           \
    AW_YIELDING_ long long llround##f(T x) { return aw_whole<long long>(round##f(x)); }         \
    extern "C" void sincos##f(T, T *, T *) noexcept;                                            \
    AW_YIELDING_ T j0##f(T x) { return aw_c::j0(x); }                                           \
    AW_YIELDING_ T j1##f(T x) { return aw_c::j1(x); }                                           \
    AW_YIELDING_ T y0##f(T x) { return aw_c::y0(x); }                                           \
    AW_YIELDING_ T y1##f(T x) { return aw_c::y1(x); }                                           \
    AW_YIELDING_ T jn##f(int n, T x) { return n < 0 ? __builtin_nan("") : aw_c::jn(n, x); }     \
    AW_YIELDING_ T yn##f(int n, T x) { return n < 0 ? __builtin_nan("") : aw_c::yn(n, x); }     \
    AW_YIELDING_ T cyl_bessel_i0##f(T x) { return aw_maths::bessel_i<0>(x); }                   \
    AW_YIELDING_ T cyl_bessel_i1##f(T x) { return aw_maths::bessel_i<1>(x); }                   \
    AW_YIELDING_ T rhypot##f(T x, T y) { return aw_maths::length_of<true>(x, y); }              \
    AW_YIELDING_ T norm3d##f(T x, T y, T z) { return aw_maths::length_of<false>(x, y, z); }     \
    AW_YIELDING_ T rnorm3d##f(T x, T y, T z) { return aw_maths::length_of<true>(x, y, z); }     \
    AW_YIELDING_ T norm4d##f(T x, T y, T z, T w) {                                              \
        return aw_maths::length_of<false>(x, y, z, w);                                          \
    }                                                                                           \
    AW_YIELDING_ T rnorm4d##f(T x, T y, T z, T w) {                                             \
        return aw_maths::length_of<true>(x, y, z, w);                                           \
    }                                                                                           \
    AW_YIELDING_ T norm##f(int count, const T *x) { return aw_maths::length<false>(count, x); } \
    AW_YIELDING_ T rnorm##f(int count, const T *x) { return aw_maths::length<true>(count, x); } \
    inline bool isnan(T x) { return __builtin_isnan(x); }                                       \
    inline bool isinf(T x) { return __builtin_isinf(x); }                                       \
    inline bool isfinite(T x) { return __builtin_isfinite(x); }                                 \
    inline bool signbit(T x) { return __builtin_signbit(x); }                                   \
    inline T abs(T x) { return fabs(x); }

AW_OTHER_MATH_(double, )
AW_OTHER_MATH_(float, f)

inline float fma(float a, float b, float c) { return fmaf(a, b, c); }
inline float frexp(float x, int *exponent) { return frexpf(x, exponent); }
inline float ldexp(float x, int exponent) { return ldexpf(x, exponent); }
inline float scalbn(float x, int exponent) { return scalbnf(x, exponent); }
inline float scalbln(float x, long exponent) { return scalblnf(x, exponent); }
inline float modf(float x, float *whole) { return modff(x, whole); }
inline float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }
inline float pow(float x, int y) { return powf(x, y); }
inline float fdividef(float x, float y) { return x / y; }

inline int abs(int x) { return x < 0 ? -x : x; }
inline long abs(long x) { return x < 0 ? -x : x; }
inline long long abs(long long x) { return x < 0 ? -x : x; }
inline long labs(long x) { return abs(x); }
inline long long llabs(long long x) { return abs(x); }

// Clang in its CUDA mode has these from aw_clang_maths.cuh.
#ifndef __CUDA__
inline float __sinf(float x) { return sinf(x); }
inline float __cosf(float x) { return cosf(x); }
inline float __tanf(float x) { return tanf(x); }
inline float __expf(float x) { return expf(x); }
inline float __exp10f(float x) { return exp10f(x); }
inline float __logf(float x) { return logf(x); }
inline float __log2f(float x) { return log2f(x); }
inline float __log10f(float x) { return log10f(x); }
inline float __powf(float x, float y) { return powf(x, y); }
inline void __sincosf(float x, float *s, float *c) { sincosf(x, s, c); }
inline float __fdividef(float x, float y) { return x / y; }

inline int __isnanf(float x) { return isnan(x); }
inline int __isnan(double x) { return isnan(x); }
inline int __isinff(float x) { return isinf(x); }
inline int __isinf(double x) { return isinf(x); }
inline int __finitef(float x) { return isfinite(x); }
inline int __finite(double x) { return isfinite(x); }
inline int __signbitf(float x) { return signbit(x); }
inline int __signbit(double x) { return signbit(x); }

inline int __float_as_int(float x) { return aw_bits_as<int>(x); }
inline unsigned __float_as_uint(float x) { return aw_bits_as<unsigned>(x); }
inline float __int_as_float(int x) { return aw_bits_as<float>(x); }
inline float __uint_as_float(unsigned x) { return aw_bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return aw_bits_as<long long>(x); }
inline double __longlong_as_double(long long x) { return aw_bits_as<double>(x); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }

inline double __hiloint2double(int high, int low) {
    return aw_bits_as<double>((unsigned long long)high << 32 | (unsigned)low);
}
#endif
