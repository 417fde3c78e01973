// What the maths functions are written with, for float and double alike. The device library, the
// host's side of `anywarp cc` and kernels that are compiled at run time all include it.
#ifndef AW_REAL_CUH
#define AW_REAL_CUH

#define AW_MATHS_ __attribute__((always_inline)) inline

namespace aw_maths {

template <class Real> constexpr bool is_float = sizeof(Real) == sizeof(float);
template <class Real> constexpr int digits = is_float<Real> ? 24 : 53;
template <class Real> constexpr Real infinity = Real(__builtin_inf());
template <class Real> constexpr Real not_a_number = Real(__builtin_nan(""));

template <class Real> constexpr Real either(float for_float, double for_double) {
    return is_float<Real> ? Real(for_float) : Real(for_double);
}

// Each is an instruction, or nearly, on every device.
#define AW_BUILTINS_(Real, f)                                                       \
    AW_MATHS_ Real fabs(Real x) { return __builtin_fabs##f(x); }                    \
    AW_MATHS_ Real sqrt(Real x) { return __builtin_sqrt##f(x); }                    \
    AW_MATHS_ Real rint(Real x) { return __builtin_rint##f(x); }                    \
    AW_MATHS_ Real trunc(Real x) { return __builtin_trunc##f(x); }                  \
    AW_MATHS_ Real fmin(Real x, Real y) { return __builtin_fmin##f(x, y); }         \
    AW_MATHS_ Real fmax(Real x, Real y) { return __builtin_fmax##f(x, y); }         \
    AW_MATHS_ Real copysign(Real x, Real y) { return __builtin_copysign##f(x, y); } \
    AW_MATHS_ Real fma(Real x, Real y, Real z) { return __builtin_fma##f(x, y, z); }
AW_BUILTINS_(float, f)
AW_BUILTINS_(double, )
#undef AW_BUILTINS_

template <class To, class From> AW_MATHS_ To bit_cast(From from) {
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

// The sign, the exponent and the first digits.
AW_MATHS_ int high_word(float x) { return bit_cast<int>(x); }
AW_MATHS_ int high_word(double x) { return int(bit_cast<long long>(x) >> 32); }
AW_MATHS_ float with_high_word(float, int word) { return bit_cast<float>(word); }

AW_MATHS_ double with_high_word(double x, int word) {
    return bit_cast<double>((unsigned long long)word << 32 | unsigned(bit_cast<long long>(x)));
}

template <class Real> constexpr int exponent_shift = is_float<Real> ? 23 : 20;
template <class Real> constexpr int exponent_bias = is_float<Real> ? 127 : 1023;

// x 2^n, where both it and x are normal numbers.
template <class Real> AW_MATHS_ Real add_exponent(Real x, int n) {
    return with_high_word(x, int(unsigned(high_word(x)) + (unsigned(n) << exponent_shift<Real>)));
}

template <class Real> AW_MATHS_ Real power_of_two(int n) { return add_exponent(Real(1), n); }

// Adding this leaves a small number rounded to a whole one, which the last digits then hold.
template <class Real> constexpr Real rounder = either<Real>(12582912.0f, 6755399441055744.0);
AW_MATHS_ int last_digits(float sum) { return bit_cast<int>(sum) - 0x4b400000; }
AW_MATHS_ int last_digits(double sum) { return int(bit_cast<long long>(sum)); }

// The number high + low, of twice the precision.
template <class Real> struct pair { Real high, low; };

template <class Real> AW_MATHS_ pair<Real> exact_product(Real x, Real y) {
    Real product = x * y;
    return {product, fma(x, y, -product)};
}

template <class Real> AW_MATHS_ pair<Real> exact_sum(Real x, Real y) {
    Real sum = x + y, part_of_y = sum - x;
    return {sum, (x - (sum - part_of_y)) + (y - part_of_y)};
}

template <class Real> AW_MATHS_ pair<Real> exact_ordered_sum(Real larger, Real smaller) {
    Real sum = larger + smaller;
    return {sum, (larger - sum) + smaller};
}

template <int ForFloat, int ForDouble> struct fits {
    float for_float[ForFloat];
    double for_double[ForDouble];
};

template <class Real, int Terms> AW_MATHS_ Real polynomial(const Real (&fit)[Terms], Real x) {
    Real sum = fit[Terms - 1];
#pragma GCC unroll 32
    for (int i = Terms - 2; i >= 0; i--) sum = fma(sum, x, fit[i]);
    return sum;
}

template <int ForFloat, int ForDouble>
AW_MATHS_ float polynomial(const fits<ForFloat, ForDouble> &fit, float x) {
    return polynomial(fit.for_float, x);
}

template <int ForFloat, int ForDouble>
AW_MATHS_ double polynomial(const fits<ForFloat, ForDouble> &fit, double x) {
    return polynomial(fit.for_double, x);
}

} // namespace aw_maths
#endif
