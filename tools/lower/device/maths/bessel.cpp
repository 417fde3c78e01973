// Bessel functions. They are worked out in double for floats too.
#include "exp.h"
#include "log.h"
#include "rare_fits.h"

#include "compile/prelude/aw_special.cuh"

namespace aw_maths {

extern "C" void __nv_sincos(double, double *, double *);

constexpr double hankel_start = 8, two_by_pi = 0.63661977236758134308;

SLOW_PATH double from_pieces(const bessel_piece *piece, double x) {
    while (x >= piece->end) piece++;
    double t = x - piece->centre.high - piece->centre.low;
    return polynomial(piece->coefficients, t) * (piece->is_zero ? t : 1);
}

struct both_kinds {
    double j, y;
};

// Hankel's form. With c + i s = (1 - i) e^(i (x - order pi/2)), J + i Y is a multiple of
// (p + i q) (c + i s).
SLOW_PATH both_kinds far(int order, double x) {
    if (x == infinity<double>) return {0, 0};
    double r = 1 / x, sine, cosine;
    double p = polynomial(order ? hankel_p1_fit : hankel_p0_fit, r * r);
    double q = polynomial(order ? hankel_q1_fit : hankel_q0_fit, r * r) * r;
    __nv_sincos(x, &sine, &cosine);
    auto [s, c] = turn(sine - cosine, sine + cosine, -order);
    double size = 0.56418958354775628695 / sqrt(x);
    return {size * fma(p, c, -q * s), size * fma(p, s, q * c)};
}

static double first_kind(int order, double x) {
    double size = fabs(x);
    double value =
        size < hankel_start ? from_pieces(order ? j1_pieces : j0_pieces, size) : far(order, size).j;
    return order && is_negative(x) ? -value : value;
}

static double second_kind(int order, double x) {
    if (x <= 0) return x == 0 ? -infinity<double> : not_a_number<double>;
    if (!(x < hankel_start)) return far(order, x).y;
    if (x >= (order ? 1.4 : 0.6)) return from_pieces(order ? y1_pieces : y0_pieces, x);
    double smooth =
        order ? x * polynomial(y1_near_fit, x * x) - two_by_pi / x : polynomial(y0_near_fit, x * x);
    return fma(two_by_pi * log(x), first_kind(order, x), smooth);
}

// F(k + 1) = 2 k / x F(k) - F(k - 1), which is stable for Y, and for J while k < x.
static double recur_upwards(int n, double x, double previous, double value) {
    if (n == 0) return previous;
    for (int k = 1; k < n && fabs(value) < infinity<double>; k++) {
        double next = fma(2.0 * k / x, value, -previous);
        previous = value, value = next;
    }
    return value;
}

// Beyond x, the ratios J(k) / J(k - 1) come from their continued fraction, begun far enough out.
static double jn(int n, double x) {
    if (n < 0 || x != x) return not_a_number<double>;
    double size = fabs(x);
    int stable = size < n ? int(size) : n;
    double value = recur_upwards(stable, size, first_kind(0, size), first_kind(1, size)), ratio = 0;
    for (double k = n + 12 + trunc(sqrt(40.0 * n)); stable < n && k > stable && value != 0; k--) {
        ratio = size / fma(-size, ratio, 2 * k);
        if (k <= n) value *= ratio;
    }
    return n & 1 && is_negative(x) ? -value : value;
}

static double yn(int n, double x) {
    return n < 0 ? not_a_number<double> : recur_upwards(n, x, second_kind(0, x), second_kind(1, x));
}

FOR_BOTH(RARE, j0, (Real x), Real(first_kind(0, x)))
FOR_BOTH(RARE, j1, (Real x), Real(first_kind(1, x)))
FOR_BOTH(RARE, y0, (Real x), Real(second_kind(0, x)))
FOR_BOTH(RARE, y1, (Real x), Real(second_kind(1, x)))
FOR_BOTH(RARE, jn, (int n, Real x), Real(jn(n, x)))
FOR_BOTH(RARE, yn, (int n, Real x), Real(yn(n, x)))
FOR_BOTH(RARE, cyl_bessel_i0, (Real x), bessel_i<0>(x))
FOR_BOTH(RARE, cyl_bessel_i1, (Real x), bessel_i<1>(x))

} // namespace aw_maths
