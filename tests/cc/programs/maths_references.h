// The functions that C lacks, in long double and by other methods than the device library's.
#pragma once
#include <math.h>

namespace reference {

using wide = long double;
const wide pi = 3.14159265358979323846264338327950288L;

inline wide sinpi(wide x) {
    wide r = remainderl(x, 2);
    if (fabsl(r) > 0.5L) r = copysignl(1, r) - r;
    return r == 0 ? 0 * x : sinl(pi * r);
}

inline wide cospi(wide x) { return sinpi(0.5L - fabsl(remainderl(x, 2))); }

// e^(factor x^2), for a factor that is a power of two.
inline wide exp_of_square(wide factor, wide x) {
    wide square = x * x;
    return expl(factor * square) * (square < 1e5L ? 1 + factor * fmal(x, x, -square) : 1);
}

inline wide erfcx(wide x) {
    if (!(x > 50)) return exp_of_square(1, x) * erfcl(x);
    wide sum = 1, term = 1;
    for (int k = 1; k < 10; k++) sum += term *= (0.5L - k) / (x * x);
    return sum / (x * sqrtl(pi));
}

inline wide normcdf(wide x) {
    wide tail = erfcx(fabsl(x) / sqrtl(2)) * exp_of_square(-0.5L, x) / 2;
    return x > 0 ? 1 - tail : tail;
}

// Newton's method: on erf near zero, and on ln erfc beyond. `rest` is 1 - |x|.
inline wide inverse_erf(wide x, wide rest) {
    if (!(rest > 0)) return rest == 0 ? x * INFINITY : NAN;
    bool is_near = rest > 0.5L;
    wide t = is_near ? fabsl(x) : sqrtl(-logl(rest));
    for (int i = 0; i < 7; i++)
        t += (is_near ? fabsl(x) - erfl(t) : logl(erfcl(t) / rest) * erfcl(t)) * expl(t * t) *
             sqrtl(pi) / 2;
    return copysignl(t, x);
}

inline wide erfinv(wide x) { return inverse_erf(x, 1 - fabsl(x)); }
inline wide erfcinv(wide y) { return inverse_erf(1 - y, y > 1 ? 2 - y : y); }
inline wide normcdfinv(wide p) { return 0 - sqrtl(2) * erfcinv(2 * p); }

inline wide bessel_i(int order, wide x) {
    if (fabsl(x) > 800) return order ? x * INFINITY : INFINITY;
    wide term = order ? x / 2 : 1, sum = term;
    for (int k = 1; fabsl(term) > 1e-22L * fabsl(sum); k++)
        sum += term = term * x * x / (4 * k * (k + order));
    return sum;
}

inline wide length(wide x, wide y, wide z = 0, wide w = 0) {
    return hypotl(hypotl(x, y), hypotl(z, w));
}

inline wide rcbrt(wide x) { return 1 / cbrtl(x); }

// CUDA gives the quotient's sign and last three bits, and C libraries at least those.
inline wide quotient_bits(wide x, wide y) {
    int quotient = 0;
    return isnan(remquol(x, y, &quotient)) ? NAN : quotient % 8;
}

} // namespace reference
