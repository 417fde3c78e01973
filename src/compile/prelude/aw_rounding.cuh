// CUDA's intrinsics that name a way to round, for hipRTC and for a C++ compiler on the CPU. Each
// rounds to nearest, finds on which side the exact result lies, and steps that way if it should.
#include "aw_common.cuh"
#include "aw_real.cuh"

namespace aw_maths {

enum rounding { rn, rz, ru, rd };

template <class Real> AW_MATHS_ bool is_finite(Real x) { return fabs(x) < infinity<Real>; }

// Hides where a number came from, so that no product is fused with a sum.
template <class Real> AW_MATHS_ Real unfused(Real x) {
#ifdef __AMDGCN__
    asm("" : "+v"(x));
#else
    asm("" : "+g"(x));
#endif
    return x;
}

// `excess` has the sign of the exact result less the nearest.
template <rounding Way, class Real> AW_MATHS_ Real direct(Real nearest, double excess) {
    bool is_negative = high_word(nearest) < 0, goes_up = Way == rz ? is_negative : Way == ru;
    if (Way == rn || !(goes_up ? excess > 0 : excess < 0)) return nearest;
    int step = goes_up == is_negative ? -1 : 1;
    if constexpr (is_float<Real>)
        return bit_cast<float>(bit_cast<int>(nearest) + step);
    else
        return bit_cast<double>(bit_cast<long long>(nearest) + step);
}

// The sign of x y + z - w, where w is the rest rounded, or the rest nearly cancels. All is scaled
// by the product's exponent, so that nothing underflows. The sums are Boldo and Muller's.
inline double excess_of_fma(double x, double y, double z, double w) {
    if (x == 0 || y == 0 || !is_finite(x) || !is_finite(y) || !is_finite(z)) return 0;
    if (!is_finite(w)) return -w;
    int of_x, of_y;
    pair<double> product = exact_product(__builtin_frexp(x, &of_x), __builtin_frexp(y, &of_y));
    product.high = unfused(product.high);
    if (z == w) return product.high;
    double addend = __builtin_ldexp(z, -of_x - of_y);
    if (z != 0 && addend == 0) addend = copysign(0x1p-999, z); // only its sign counts
    pair<double> small = exact_sum(addend, product.low),
                 large = exact_sum(product.high, small.high);
    return large.high - __builtin_ldexp(w, -of_x - of_y) + large.low + small.low;
}

template <rounding Way, class Real> AW_MATHS_ Real rounded_fma(Real x, Real y, Real z) {
    if constexpr (Way == rd) return -rounded_fma<ru>(-x, y, -z); // so that terms cancel to -0
    Real nearest = fma(x, y, z);
    return direct<Way>(nearest, Way == rn ? 0 : excess_of_fma(x, y, z, nearest));
}

template <rounding Way, class Real> AW_MATHS_ Real add(Real x, Real y) {
    return Way == rn ? unfused(x) + unfused(y) : rounded_fma<Way>(x, Real(1), y);
}

template <rounding Way, class Real> AW_MATHS_ Real multiply(Real x, Real y) {
    Real nearest = unfused(x * y);
    return direct<Way>(nearest, Way == rn ? 0 : excess_of_fma(x, y, 0, nearest));
}

// A float's is found in double, where fast maths cannot turn it into an estimate.
template <rounding Way, class Real> AW_MATHS_ Real divide(Real x, Real y) {
    Real nearest = Real(double(x) / unfused(double(y)));
    if (Way == rn || y == 0 || !is_finite(x) || !is_finite(y)) return nearest;
    if (!is_finite(nearest)) return direct<Way>(nearest, -nearest);
    if (y < 0) x = -x;
    return direct<Way>(nearest, nearest == 0 ? x : excess_of_fma(-nearest, fabs(y), x, 0));
}

template <rounding Way, class Real> AW_MATHS_ Real square_root(Real x) {
    Real nearest = Real(unfused(sqrt(double(x))));
    return direct<Way>(nearest, Way == rn ? 0 : excess_of_fma(-nearest, nearest, x, 0));
}

template <rounding Way, class Real, class Integer> AW_MATHS_ Real from_integer(Integer x) {
    double low = unsigned(x) & 0xffff, nearest = Real(x);
    return direct<Way>(Real(x), double(x & ~Integer(0xffff)) - nearest + low);
}

// It saturates. As on NVIDIA, a NaN gives 0 if both types have 32 bits, and else the top bit.
template <rounding Way, class Integer, class Real> AW_MATHS_ Integer to_integer(Real x) {
    constexpr Integer top = Integer(1ull << (8 * sizeof(Integer) - 1));
    constexpr Integer least = top < 0 ? top : 0, greatest = ~least;
    double whole = Way == rn   ? rint(x)
                   : Way == rz ? trunc(x)
                   : Way == ru ? __builtin_ceil(x)
                               : __builtin_floor(x);
    if (x != x) return sizeof(Integer) + sizeof(Real) == 8 ? 0 : top;
    return whole <= double(least) ? least : whole >= double(greatest) ? greatest : Integer(whole);
}

} // namespace aw_maths

// HIP has some of these names, but may fuse, estimate or overflow under them. Ours must outrank
// those, which a template cannot. Elsewhere, templates cost nothing until they are called.
#ifdef __AMDGCN__
#define AW_INTRINSIC_(Result, name, ...) \
    AW_INLINE_ Result name(__VA_ARGS__) __attribute__((enable_if(true, "")))
#else
#define AW_INTRINSIC_(Result, name, ...) AW_YIELDING_ Result name(__VA_ARGS__)
#endif

#define AW_ARITHMETIC_(Real, t, fma, way)                          \
    AW_INTRINSIC_(Real, __##t##add_##way, Real x, Real y) {        \
        return aw_maths::add<aw_maths::way>(x, y);                 \
    }                                                              \
    AW_INTRINSIC_(Real, __##t##sub_##way, Real x, Real y) {        \
        return aw_maths::add<aw_maths::way>(x, -y);                \
    }                                                              \
    AW_INTRINSIC_(Real, __##t##mul_##way, Real x, Real y) {        \
        return aw_maths::multiply<aw_maths::way>(x, y);            \
    }                                                              \
    AW_INTRINSIC_(Real, __##t##div_##way, Real x, Real y) {        \
        return aw_maths::divide<aw_maths::way>(x, y);              \
    }                                                              \
    AW_INTRINSIC_(Real, __##t##rcp_##way, Real x) {                \
        return aw_maths::divide<aw_maths::way>(Real(1), x);        \
    }                                                              \
    AW_INTRINSIC_(Real, __##t##sqrt_##way, Real x) {               \
        return aw_maths::square_root<aw_maths::way>(x);            \
    }                                                              \
    AW_INTRINSIC_(Real, __##fma##_##way, Real x, Real y, Real z) { \
        return aw_maths::rounded_fma<aw_maths::way>(x, y, z);      \
    }
#define AW_CONVERSIONS_(Real, Integer, name, way)               \
    AW_INTRINSIC_(Integer, __##Real##2##name##_##way, Real x) { \
        return aw_maths::to_integer<aw_maths::way, Integer>(x); \
    }                                                           \
    AW_INTRINSIC_(Real, __##name##2##Real##_##way, Integer x) { \
        return aw_maths::from_integer<aw_maths::way, Real>(x);  \
    }
#define AW_FOR_TYPE_(Real, t, fma, way)        \
    AW_ARITHMETIC_(Real, t, fma, way)          \
    AW_CONVERSIONS_(Real, int, int, way)       \
    AW_CONVERSIONS_(Real, unsigned, uint, way) \
    AW_CONVERSIONS_(Real, long long, ll, way)  \
    AW_CONVERSIONS_(Real, unsigned long long, ull, way)
#define AW_ROUNDING_(way)                                                \
    AW_FOR_TYPE_(float, f, fmaf, way)                                    \
    AW_FOR_TYPE_(double, d, fma, way)                                    \
    AW_INTRINSIC_(float, __fmaf_ieee_##way, float x, float y, float z) { \
        return __fmaf_##way(x, y, z);                                    \
    }                                                                    \
    AW_INTRINSIC_(float, __double2float_##way, double x) {               \
        return aw_maths::direct<aw_maths::way>(float(x), x - float(x));  \
    }

AW_ROUNDING_(rn)
AW_ROUNDING_(rz)
AW_ROUNDING_(ru)
AW_ROUNDING_(rd)
AW_INTRINSIC_(float, __frsqrt_rn, float x) { return float(1 / __builtin_sqrt(x)); }
AW_INTRINSIC_(float, __saturatef, float x) { return x > 1 ? 1 : x > 0 ? x : 0; }
AW_INTRINSIC_(float, __tanhf, float x) { return tanhf(x); }

#undef AW_ARITHMETIC_
#undef AW_CONVERSIONS_
#undef AW_FOR_TYPE_
#undef AW_INTRINSIC_
#undef AW_ROUNDING_
