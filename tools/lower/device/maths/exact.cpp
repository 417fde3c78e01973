// The functions whose results are exact: a number's parts, whole numbers and remainders.
#include "maths.h"

namespace aw_maths {

FOR_BOTH(COMMON, fabs, (Real x), fabs(x))
FOR_BOTH(COMMON, copysign, (Real x, Real y), copysign(x, y))
FOR_BOTH(COMMON, fmin, (Real x, Real y), fmin(x, y))
FOR_BOTH(COMMON, fmax, (Real x, Real y), fmax(x, y))
FOR_BOTH(COMMON, fdim, (Real x, Real y), x <= y ? 0 : x - y)
FOR_BOTH(COMMON, fma, (Real x, Real y, Real z), fma(x, y, z))
FOR_BOTH(COMMON, floor, (Real x), __builtin_elementwise_floor(x))
FOR_BOTH(COMMON, ceil, (Real x), __builtin_elementwise_ceil(x))
FOR_BOTH(COMMON, trunc, (Real x), trunc(x))
FOR_BOTH(COMMON, rint, (Real x), rint(x))
FOR_BOTH(COMMON, nearbyint, (Real x), rint(x))

#define MIN_AND_MAX(Integer, prefix)                                                  \
    COMMON Integer __nv_##prefix##min(Integer x, Integer y) { return y < x ? y : x; } \
    COMMON Integer __nv_##prefix##max(Integer x, Integer y) { return y > x ? y : x; }
MIN_AND_MAX(int, )
MIN_AND_MAX(unsigned, u)
MIN_AND_MAX(long long, ll)
MIN_AND_MAX(unsigned long long, ull)
COMMON int __nv_abs(int x) { return __builtin_elementwise_abs(x); }
COMMON long long __nv_llabs(long long x) { return __builtin_elementwise_abs(x); }

// A whole half would carry the number just below it up to 1.
template <class Real> AW_MATHS_ Real round(Real x) {
    return trunc(x + copysign(either<Real>(0x1.fffffep-2f, 0x1.fffffffffffffp-2), x));
}

AW_MATHS_ long long llrint(float x) { return __nvvm_f2ll_rn(x); }
AW_MATHS_ long long llrint(double x) { return __nvvm_d2ll_rn(x); }

FOR_BOTH(COMMON, round, (Real x), round(x))
FOR_BOTH(COMMON, llrint, (Real x), llrint(x))
FOR_BOTH(COMMON, lrint, (Real x), long(llrint(x)))
FOR_BOTH(COMMON, llround, (Real x), llrint(round(x)))
FOR_BOTH(COMMON, lround, (Real x), long(llrint(round(x))))

template <class Real> AW_MATHS_ Real modf(Real x, Real *whole) {
    *whole = trunc(x);
    return copysign(x == *whole ? 0 : x - *whole, x);
}

template <class Real> AW_MATHS_ bool has_exponent(Real x) {
    return x != 0 && fabs(x) < infinity<Real>;
}

template <class Real> AW_MATHS_ Real frexp(Real x, int *exponent) {
    int lift = is_smaller(x, least_normal<Real>) ? digits<Real> : 0;
    Real normal = x * power_of_two<Real>(lift);
    int e = (high_word(fabs(normal)) >> exponent_shift<Real>)-exponent_bias<Real> + 1;
    *exponent = has_exponent(x) ? e - lift : 0;
    return has_exponent(x) ? add_exponent(normal, -e) : x;
}

template <class Real> AW_MATHS_ int ilogb(Real x) {
    int exponent;
    frexp(x, &exponent);
    return has_exponent(x) ? exponent - 1 : fabs(x) > 0 ? __INT_MAX__ : -__INT_MAX__ - 1;
}

template <class Real> AW_MATHS_ Real logb(Real x) {
    return has_exponent(x) ? Real(ilogb(x)) : x == 0 ? -infinity<Real> : fabs(x);
}

// Steps down stop short of the subnormal numbers, so that only the last product rounds.
template <class Real> AW_MATHS_ Real ldexp(Real x, int n) {
    constexpr int most = exponent_bias<Real>, least = 1 - most, down = least + digits<Real>;
    if (n < least || n > most) [[unlikely]] {
        for (int i = 0; i < 2; i++) {
            int step = n > most ? most : n < least ? down : 0;
            x *= power_of_two<Real>(step), n -= step;
        }
        n = n > most ? most : n < least ? least : n;
    }
    return x * power_of_two<Real>(n);
}

template <class Real> AW_MATHS_ Real nextafter(Real x, Real y) {
    using Bits = _BitInt(8 * sizeof(Real));
    if (!(x < y || x > y)) return x == y ? y : x + y;
    if (x == 0) return copysign(bit_cast<Real>(Bits(1)), y);
    return bit_cast<Real>(Bits(bit_cast<Bits>(x) + ((x < y) == (x > 0) ? 1 : -1)));
}

FOR_BOTH(COMMON, modf, (Real x, Real *whole), modf(x, whole))
FOR_BOTH(COMMON, frexp, (Real x, int *exponent), frexp(x, exponent))
FOR_BOTH(COMMON, ilogb, (Real x), ilogb(x))
FOR_BOTH(COMMON, logb, (Real x), logb(x))
FOR_BOTH(COMMON, ldexp, (Real x, int n), ldexp(x, n))
FOR_BOTH(COMMON, scalbn, (Real x, int n), ldexp(x, n))
FOR_BOTH(COMMON, scalbln, (Real x, long n), ldexp(x, int(n<-9999 ? -9999 : n> 9999 ? 9999 : n)))
FOR_BOTH(COMMON, nan, (const char *), not_a_number<Real>)
FOR_BOTH(COMMON, nextafter, (Real x, Real y), nextafter(x, y))

// Long division, a bit at a time. Every step is exact.
template <class Real> SLOW_PATH Real long_modulo(Real a, Real b) {
    if (!(a < infinity<Real> && b > 0)) return not_a_number<Real>;
    if (a < b) return a;
    int of_a, of_b;
    a = frexp(a, &of_a), b = frexp(b, &of_b);
#pragma clang loop unroll(disable)
    for (; of_a > of_b; of_a--) a = 2 * (a < b ? a : a - b);
    return ldexp(a < b ? a : a - b, of_b);
}

// An estimate of a short quotient rounds to the right one or the next. What that multiple of b
// leaves of a is less than b, and so exact.
template <class Real> AW_MATHS_ Real fmod(Real x, Real y) {
    Real a = fabs(x), b = fabs(y), quotient = a * reciprocal(b), rest = fma(-rint(quotient), b, a);
    if (quotient < power_of_two<Real>(digits<Real> - 4) && is_positive_normal(4 * b * b)) [[likely]]
        return copysign(a < b ? a : rest < 0 ? rest + b : rest, x);
    return copysign(long_modulo(a, b), x);
}

// As in CUDA, the quotient has its sign and its last three bits.
template <class Real> AW_MATHS_ Real remquo(Real x, Real y, int *last_bits) {
    Real b = fabs(y), rest = fmod(fabs(x), 8 * b);
    int quotient = 0;
    for (int bit = 4; bit; bit /= 2)
        if (rest >= Real(bit) * b) rest -= Real(bit) * b, quotient += bit;
    if (rest > b - rest || (rest == b - rest && quotient & 1)) rest -= b, quotient++;
    *last_bits = is_negative(x) == is_negative(y) ? quotient & 7 : -(quotient & 7);
    return is_negative(x) ? -rest : rest;
}

template <class Real> AW_MATHS_ Real remainder(Real x, Real y) {
    int unused;
    return remquo(x, y, &unused);
}

FOR_BOTH(COMMON, fmod, (Real x, Real y), fmod(x, y))
FOR_BOTH(RARE, remainder, (Real x, Real y), remainder(x, y))
FOR_BOTH(RARE, remquo, (Real x, Real y, int *last_bits), remquo(x, y, last_bits))

} // namespace aw_maths
