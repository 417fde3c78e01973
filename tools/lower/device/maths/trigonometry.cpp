// The circular functions and their inverses.
#include "exp.h"
#include "log.h"
#include "rare_fits.h"

#include "compile/prelude/aw_special.cuh"

namespace aw_maths {

using u64 = unsigned long long;

// Cody and Waite's way, with pi/2 in three positive parts, so that a zero keeps its sign.
template <class Real> AW_MATHS_ angle<Real> reduce_near(Real x) {
    Real sum = fma(x, Real(0.63661977236758134308), rounder<Real>), n = sum - rounder<Real>;
    Real r = fma(n, -either<Real>(0x1.921fb4p0f, 0x1.921fb54442d18p0), x);
    r = fma(n, -either<Real>(0x1.4442dp-24f, 0x1.1a62633145c06p-54), r);
    r = fma(n, -either<Real>(0x1.84698ap-48f, 0x1.c1cd129024e09p-107), r);
    return {r, last_digits(sum)};
}

AW_MATHS_ u64 high_product(u64 a, u64 b) { return u64((unsigned __int128)a * b >> 64); }

// Payne and Hanek's way, for x = m 2^e with e >= -62. The bits of 2/pi before 2^(1 - e) give whole
// turns, so m times those that follow has the quarters in its top two bits, and then r.
AW_MATHS_ u64 following_bits(int e, int word) {
    const u64 *words = two_over_pi + ((e + 62) >> 6) + word;
    int shift = (e + 62) & 63;
    return words[0] << shift | words[1] >> 1 >> (63 - shift);
}

// The product with zero is a NaN if x is not finite.
template <class Real> AW_MATHS_ angle<Real> signed_angle(Real x, Real r, u64 top_bits) {
    int quarters = int((top_bits + (1ull << 61)) >> 62);
    r += x * 0;
    return x < 0 ? angle<Real>{-r, -quarters} : angle<Real>{r, quarters};
}

AW_MATHS_ angle<float> reduce_far(float x) {
    u64 m = (bit_cast<unsigned>(x) & 0x7fffff) | 0x800000;
    int e = (high_word(x) >> 23 & 0xff) - 150;
    u64 bits = m * following_bits(e, 0) + (m * (following_bits(e, 1) >> 32) >> 32);
    double r = double((long long)(bits << 2)) * (half_pi<double>.high * 0x1p-64);
    return signed_angle(x, float(r), bits);
}

SLOW_PATH angle<double> reduce_far(double x) {
    u64 m = (bit_cast<u64>(x) & ~0ull >> 12) | 1ull << 52;
    int e = (high_word(x) >> 20 & 0x7ff) - 1075;
    u64 middle = m * following_bits(e, 1), low = middle + high_product(m, following_bits(e, 2));
    u64 high = m * following_bits(e, 0) + high_product(m, following_bits(e, 1)) + (low < middle);

    // The signed fraction, in pieces that doubles hold exactly.
    pair<double> fraction = exact_sum(double((long long)(high << 2) >> 13) * 0x1p-51,
                                      double((high & 0x7ff) << 42 | low >> 22) * 0x1p-104);
    fraction.low = fma(double(low & 0x3fffff), 0x1p-126, fraction.low);
    double r = fma(fraction.high, half_pi<double>.low, fraction.low * half_pi<double>.high);
    return signed_angle(x, fma(fraction.high, half_pi<double>.high, r), high);
}

template <class Real> AW_MATHS_ angle<Real> reduce(Real x) {
    angle<Real> near = reduce_near(x);
    if (is_smaller(x, either<Real>(0x1p15f, 0x1p36))) [[likely]]
        return near;
    return reduce_far(x);
}

// Adding zero to the cube keeps the sine of -0 negative.
template <class Real> AW_MATHS_ sine_and_cosine<Real> sincos(angle<Real> x) {
    Real z = x.r * x.r;
    return turn(fma(polynomial(sin_fit, z), fma(z, x.r, Real(0)), x.r),
                fma(polynomial(cos_fit, z), z, Real(1)), x.quarters);
}

// NVIDIA's GPUs load the coefficients of one polynomial in doubles sooner than they work out two.
struct alignas(16) loaded_fit {
    double terms[8] = {};

    template <int Terms>
    constexpr loaded_fit(const double (&fit)[Terms], int first = 0, double constant = 0) {
        for (int i = 0; i < Terms; i++) terms[first + i] = fit[i];
        terms[0] += constant;
    }

    template <int Terms> AW_MATHS_ double at(double z) const {
        double used[Terms];
        for (int i = 0; i < Terms; i++) used[i] = terms[i];
        return polynomial(used, z);
    }
};

constexpr loaded_fit sin_or_cos_fit[] = {{sin_fit.for_double}, {cos_fit.for_double}};
constexpr loaded_fit sinpi_or_cospi_fit[] = {{sinpi_fit.for_double, 0, 3.140625},
                                             {cospi_fit.for_double, 1, 1}};

AW_MATHS_ double negate_in_second_half(double value, int quarters) {
    return with_high_word(value, high_word(value) ^ (quarters & 2) << 30);
}

AW_MATHS_ float sin(angle<float> x) { return sincos(x).sine; }

AW_MATHS_ double sin(angle<double> x) {
    if (!is_nvidia()) return sincos(x).sine;
    double z = x.r * x.r, first = x.quarters & 1 ? 1 : x.r;
    double value = fma(sin_or_cos_fit[x.quarters & 1].at<7>(z), fma(z, first, 0.0), first);
    return negate_in_second_half(value, x.quarters);
}

template <class Real> AW_MATHS_ Real cos(angle<Real> x) {
    return sin(angle<Real>{x.r, int(unsigned(x.quarters) + 1)});
}

AW_MATHS_ double loaded_sinpi(double x, int more_quarters) {
    auto [r, quarters] = reduce_half_turns(x);
    quarters += more_quarters;
    double value = sinpi_or_cospi_fit[quarters & 1].at<8>(r * r);
    return negate_in_second_half(quarters & 1 ? value : value * r, quarters);
}

// In odd quarters it is -1 / tan r. For doubles, that takes in what rounding tan r has lost.
template <class Real> AW_MATHS_ Real tan(angle<Real> x) {
    Real z = x.r * x.r, tail = polynomial(tan_fit, z) * z, value = fma(tail, x.r, x.r);
    if (!(x.quarters & 1)) return value;
    Real r = reciprocal(-value);
    if (is_float<Real>) return r;
    Real lost = fma(tail, x.r, x.r - value);
    return fma(fma(r, lost, fma(r, value, Real(1))), r, r);
}

template <class Real> AW_MATHS_ void store(sine_and_cosine<Real> both, Real *sine, Real *cosine) {
    *sine = both.sine, *cosine = both.cosine;
}

// Like the hardware's, these lose digits as x grows. Whole turns go first, so they stay bounded.
AW_MATHS_ angle<float> reduce_quickly(float x) {
    float turns = x * 0.159154943f;
    return reduce_near(fabs(x) < 0x1p15f ? x : (turns - rint(turns)) * 6.28318531f);
}

COMMON float __nv_fast_sinf(float x) {
    return is_cpu() ? sin(reduce_quickly(x)) : __nvvm_sin_approx_f(x);
}

COMMON float __nv_fast_cosf(float x) {
    return is_cpu() ? cos(reduce_quickly(x)) : __nvvm_cos_approx_f(x);
}

COMMON float __nv_fast_tanf(float x) { return __nv_fast_sinf(x) * reciprocal(__nv_fast_cosf(x)); }

COMMON void __nv_fast_sincosf(float x, float *sine, float *cosine) {
    *sine = __nv_fast_sinf(x), *cosine = __nv_fast_cosf(x);
}

COMMON float __nv_sinf(float x) { return wants_speed() ? __nv_fast_sinf(x) : sin(reduce(x)); }
COMMON float __nv_cosf(float x) { return wants_speed() ? __nv_fast_cosf(x) : cos(reduce(x)); }
COMMON float __nv_tanf(float x) { return wants_speed() ? __nv_fast_tanf(x) : tan(reduce(x)); }
COMMON double __nv_sin(double x) { return sin(reduce(x)); }
COMMON double __nv_cos(double x) { return cos(reduce(x)); }
COMMON double __nv_tan(double x) { return tan(reduce(x)); }

COMMON void __nv_sincosf(float x, float *sine, float *cosine) {
    wants_speed() ? __nv_fast_sincosf(x, sine, cosine) : store(sincos(reduce(x)), sine, cosine);
}

COMMON void __nv_sincos(double x, double *sine, double *cosine) {
    store(sincos(reduce(x)), sine, cosine);
}

COMMON float __nv_sinpif(float x) { return sincospi(x).sine; }
COMMON float __nv_cospif(float x) { return sincospi(x).cosine; }
COMMON double __nv_cospi(double x) {
    return is_nvidia() ? loaded_sinpi(x, 1) + 0 : sincospi(x).cosine;
}

COMMON double __nv_sinpi(double x) {
    if (!is_nvidia()) return sincospi(x).sine;
    double value = loaded_sinpi(x, 0);
    return value == 0 ? copysign(0.0, x) : value;
}

FOR_BOTH(COMMON, sincospi, (Real x, Real *sine, Real *cosine), store(sincospi(x), sine, cosine))

// quarters pi/2 + x, with one rounding. The product of these factors is pi/2 to 6 bits more than
// the type holds.
template <class Real> AW_MATHS_ Real add_quarters(int quarters, Real x) {
    return fma(either<Real>(77, 105) * Real(quarters),
               either<Real>(0x1.4e3b9ap-6f, 0x1.ea35483fb56abp-7), x);
}

template <class Real> AW_MATHS_ Real atan(Real x) {
    Real size = fabs(x), t = size;
    if (size > 1) t = is_float<Real> || is_smaller(x, Real(0x1p100)) ? reciprocal(size) : 0;
    Real value = odd_polynomial(atan_fit, t);
    return copysign(size > 1 ? add_quarters(1, -value) : value, x);
}

template <class Real> AW_MATHS_ Real atan2(Real y, Real x) {
    bool is_steep = fabs(y) > fabs(x);
    Real t = (is_steep ? fabs(x) : fabs(y)) / (is_steep ? fabs(y) : fabs(x));
    if (fabs(x) == fabs(y)) t = y != 0; // not 0 / 0, nor one infinity over another
    Real value = odd_polynomial(atan_fit, t);
    if (is_steep != is_negative(x)) value = -value;
    if (is_steep)
        value = add_quarters(1, value);
    else if (is_negative(x))
        value = add_quarters(2, value);
    return copysign(value, y);
}

// asin |x| up to 1/2. Beyond, asin sqrt((1 - |x|) / 2), which is half of acos |x|.
template <class Real> AW_MATHS_ Real folded_asin(Real x, bool is_near) {
    Real z = is_near ? x * x : fma(fabs(x), Real(-0.5), Real(0.5));
    Real t = is_near ? fabs(x) : root(z);
    return fma(polynomial(asin_fit, z) * z, t, t);
}

template <class Real> AW_MATHS_ Real asin(Real x) {
    bool is_near = is_smaller(x, Real(0.5));
    Real value = folded_asin(x, is_near);
    return copysign(is_near ? value : add_quarters(1, -2 * value), x);
}

template <class Real> AW_MATHS_ Real acos(Real x) {
    bool is_near = is_smaller(x, Real(0.5));
    Real value = folded_asin(x, is_near);
    if (is_near) return add_quarters(1, -copysign(value, x));
    return is_negative(x) ? add_quarters(2, -2 * value) : 2 * value;
}

FOR_BOTH(COMMON, atan, (Real x), atan(x))
FOR_BOTH(COMMON, atan2, (Real y, Real x), atan2(y, x))
FOR_BOTH(COMMON, asin, (Real x), asin(x))
FOR_BOTH(COMMON, acos, (Real x), acos(x))

} // namespace aw_maths
