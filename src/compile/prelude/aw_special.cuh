// The functions that CUDA has and C lacks. Whoever includes this has declared exp and log for float
// and double: the device library's own, or else the C library's.
#ifndef AW_SPECIAL_CUH
#define AW_SPECIAL_CUH
#include "aw_special_fits.cuh"

namespace aw_maths {

// These need only be within an ulp or so, for an x well inside the range. The device library has
// quicker overloads, which come first.
template <class Real> AW_MATHS_ Real reciprocal(Real x) { return 1 / x; }
template <class Real> AW_MATHS_ Real reciprocal_root(Real x) { return 1 / sqrt(x); }
template <class Real> AW_MATHS_ Real root(Real x) { return sqrt(x); }
template <class Real> AW_MATHS_ Real log_of_8_times(Real x) { return log(8 * x); }

template <class Real> struct sine_and_cosine { Real sine, cosine; };

// Those of an angle that is greater by some quarter turns.
template <class Real> AW_MATHS_ sine_and_cosine<Real> turn(Real sine, Real cosine, int quarters) {
    Real new_sine = quarters & 1 ? cosine : sine, new_cosine = quarters & 1 ? sine : cosine;
    return {quarters & 2 ? -new_sine : new_sine, (quarters + 1) & 2 ? -new_cosine : new_cosine};
}

// An angle less some quarter turns, of which only the last two bits count.
template <class Real> struct angle {
    Real r;
    int quarters;
};

// For the angle pi x, exactly, with r in half turns.
template <class Real> AW_MATHS_ angle<Real> reduce_half_turns(Real x) {
    Real within_turn = fma(rint(x / 2), Real(-2), x);
    Real sum = fma(within_turn, Real(2), rounder<Real>);
    return {fma(sum - rounder<Real>, Real(-0.5), within_turn), last_digits(sum)};
}

template <class Real> AW_MATHS_ sine_and_cosine<Real> sincospi(Real x) {
    angle<Real> reduced = reduce_half_turns(x);
    Real r = reduced.r, z = r * r;
    sine_and_cosine<Real> result =
        turn(fma(r, Real(3.140625), r * polynomial(sinpi_fit, z)),
             fma(z, polynomial(cospi_fit, z), Real(1)), reduced.quarters);
    // A sine of zero has the sign of x, and a cosine of zero is positive.
    return {result.sine == 0 ? x * 0 : result.sine, result.cosine + 0};
}

// erfcx x for 0 <= x < 2^60, in the form of Shepherd and Laframboise. Both divisions are refined
// by their residuals.
template <class Real> AW_MATHS_ Real moderate_erfcx(Real x) {
    Real k = either<Real>(2, 4), r = reciprocal(x + k), q = (x - k) * r;
    q = fma(fma(q, -x, fma(q + 1, -k, x)), r, q);
    Real p = is_float<Real> ? polynomial(erfcx_float_fit, float(q))
                            : Real(polynomial(erfcx_double_fit, double(q)));
    r = reciprocal(fma(x, Real(2), Real(1)));
    Real y = fma(p, r, r);
    return fma(fma(y, -2 * x, Real(1)) + (p - y), r, y);
}

// factor e^(x y), without the error that rounding x y would bring.
template <class Real> AW_MATHS_ Real times_exp_of_product(Real factor, Real x, Real y) {
    pair<Real> power = exact_product(x, y);
    return fma(factor, power.low, factor) * exp(power.high);
}

// |x|, or the limit if that is less. A NaN stays one.
template <class Real> AW_MATHS_ Real size_up_to(Real x, Real limit) {
    return fabs(x) > limit ? limit : fabs(x);
}

template <class Real> AW_MATHS_ Real erfcx(Real x) {
    if (x > Real(1e18)) return Real(0.56418958354775628695) / x;
    Real size = x < -30 ? 30 : fabs(x), scaled = moderate_erfcx(size);
    return x < 0 ? times_exp_of_product(Real(2), size, size) - scaled : scaled;
}

template <class Real> AW_MATHS_ Real normcdf(Real x) {
    Real size = size_up_to(x, either<Real>(14.5f, 39));
    Real scaled = moderate_erfcx(size * Real(0.70710678118654752440));
    Real tail = times_exp_of_product(scaled / 2, size, size * Real(-0.5));
    return x > 0 ? 1 - tail : tail;
}

// erfinv x in the form of Giles, given rest = 1 - x^2 too, which has the digits near the ends.
template <class Real> AW_MATHS_ Real inverse_erf(Real x, Real rest) {
    if (rest >= Real(1.0 / 128))
        return copysign(fma(x, polynomial(erfinv_middle_fit, -log_of_8_times(rest)), x), x);
    Real s = root(-log(rest)), t = reciprocal_root(s);
    Real p = is_float<Real> || s < 5 ? polynomial(erfinv_tail_fit, t - Real(0.5))
                                     : Real(polynomial(erfinv_end_fit, double(t) - 0.3125));
    return copysign(rest == 0 ? infinity<Real> : fma(s, p, s), x);
}

template <class Real> AW_MATHS_ Real erfinv(Real x) { return inverse_erf(x, fma(x, -x, Real(1))); }
template <class Real> AW_MATHS_ Real erfcinv(Real y) {
    return inverse_erf(1 - y, 2 * fma(y, y / -2, y));
}

template <class Real> AW_MATHS_ Real normcdfinv(Real p) {
    return fma(erfcinv(2 * p), Real(-1.41421356237309504880), Real(0));
}

// I0 or I1. Double serves for float too.
template <int Order, class Real> Real bessel_i(Real x) {
    double size = size_up_to(double(x), 720.0), value;
    if (size < 8) {
        // The second factor makes up for the rounding of z, from d ln I / dz = 1 / (2 x) or so.
        pair<double> z = exact_product(size, size);
        double p = z.high * polynomial(Order ? i1_near_fit : i0_near_fit, z.high);
        value = (1 + fma(p, z.low / 16, p)) * (Order ? size / 2 : 1);
    } else {
        double half = exp(size / 2),
               p = polynomial(Order ? i1_far_fit : i0_far_fit, 1 / size - 0.0625);
        value = half * (p / sqrt(size)) * half;
    }
    return Real(Order ? copysign(value, double(x)) : value);
}

// A power of two that brings the largest of some numbers near to 1, and its reciprocal.
template <class Real> struct scaling { Real down, up; };

template <class Real> AW_MATHS_ scaling<Real> scaling_for(Real largest) {
    constexpr int shift = exponent_shift<Real>, top = 2 * exponent_bias<Real>;
    int up = (high_word(largest) & (top - 2) << shift) | 1 << shift;
    return {with_high_word(Real(0), (top << shift) - up), with_high_word(Real(0), up)};
}

// The length of a vector, or its reciprocal. As in hypot, an infinity outweighs a NaN.
template <bool IsReciprocal, class Real> AW_MATHS_ Real length(int count, const Real *vector) {
    Real largest = 0, sum = 0, lost = 0;
    for (int i = 0; i < count; i++) largest = fmax(largest, fabs(vector[i]));
    scaling<Real> scale = scaling_for(largest);
    for (int i = 0; i < count; i++) {
        Real x = vector[i] * scale.down;
        if (IsReciprocal && !is_float<Real>) {
            pair<Real> square = exact_product(x, x), total = exact_sum(sum, square.high);
            sum = total.high, lost += total.low + square.low;
        } else {
            sum = i ? fma(x, x, sum) : x * x;
        }
    }
    if (!IsReciprocal) return largest == infinity<Real> ? largest : root(sum) * scale.up;
    Real r = reciprocal_root(sum);
    pair<Real> square = exact_product(r, r);
    Real miss = fma(-sum, square.low, fma(-sum, square.high, Real(1)));
    if (!is_float<Real>) miss = fma(-lost, square.high, miss);
    r = fma(miss, r / 2, r) * scale.down;
    return largest == infinity<Real> ? 0 : sum == 0 ? infinity<Real> : r;
}

template <bool IsReciprocal, class Real, class... Rest>
AW_MATHS_ Real length_of(Real x, Rest... rest) {
    const Real vector[] = {x, rest...};
    return length<IsReciprocal>(1 + sizeof...(rest), vector);
}

} // namespace aw_maths
#endif
