// The PTX instructions that take more than a few operations elsewhere. portable/ calls these.
#include "nvvm.h"
#include "primitives.h"

// Directed rounding. Each operation finds the nearest result and the sign of its error, exactly,
// and steps to the neighbour if that result lies on the wrong side. Operands are scaled to near 1
// first, so that the error cannot underflow.
namespace {

struct Scaled { // fraction * 2^exponent
    double fraction;
    int exponent;
    explicit Scaled(double x) : fraction(__builtin_frexp(x, &exponent)) {}
};

struct Sum { // nearest + error is exact
    double nearest, error;
};

Sum exact_sum(double a, double b) {
    bool a_is_larger = __builtin_fabs(a) >= __builtin_fabs(b);
    double larger = a_is_larger ? a : b, smaller = a_is_larger ? b : a, nearest = a + b;
    return {nearest, smaller - (nearest - larger)};
}

bool is_ordinary(double x) { return x != 0 && __builtin_isfinite(x); }

// `error` has the sign of the exact value less the nearest.
double direct(double nearest, double error, aw_rounding rounding) {
    bool too_large = __builtin_signbit(nearest) ? error > 0 : error < 0;
    bool is_wrong = rounding == AW_TOWARD_ZERO ? too_large
                    : rounding == AW_DOWNWARD  ? error < 0
                                               : error > 0;
    if (!is_wrong) return nearest;
    u64 bits = __builtin_bit_cast(u64, nearest);
    return __builtin_bit_cast(double, too_large ? bits - 1 : bits + 1);
}

// Scaling back may overflow or underflow. A second rounding in the same direction does no harm.
double direct(double nearest, double error, int exponent, aw_rounding rounding) {
    double fraction = direct(nearest, error, rounding);
    double result = __builtin_ldexp(fraction, exponent);
    return direct(result, fraction - __builtin_ldexp(result, -exponent), rounding);
}

} // namespace

extern "C" {

double __aw_directed_sum(double a, double b, aw_rounding rounding) {
    Sum sum = exact_sum(a, b);
    if (sum.nearest == 0 && rounding == AW_DOWNWARD) return -(-a - b); // x - x is then -0
    return direct(sum.nearest, sum.error, rounding);
}

double __aw_directed_product(double a, double b, aw_rounding rounding) {
    double nearest = a * b;
    if (__builtin_fabs(nearest) >= 0x1p-900) // its error does not underflow
        return direct(nearest, __builtin_fma(a, b, -nearest), rounding);
    if (!is_ordinary(a) || !is_ordinary(b)) return nearest;
    Scaled x(a), y(b);
    nearest = x.fraction * y.fraction;
    return direct(nearest, __builtin_fma(x.fraction, y.fraction, -nearest), x.exponent + y.exponent,
                  rounding);
}

double __aw_directed_quotient(double a, double b, aw_rounding rounding) {
    if (!is_ordinary(a) || !is_ordinary(b)) return a / b;
    Scaled x(a), y(b);
    double nearest = x.fraction / y.fraction;
    double remainder = __builtin_fma(-nearest, y.fraction, x.fraction);
    return direct(nearest, b < 0 ? -remainder : remainder, x.exponent - y.exponent, rounding);
}

double __aw_directed_root(double a, aw_rounding rounding) {
    if (!is_ordinary(a) || a < 0) return __builtin_sqrt(a);
    Scaled x(a);
    double square = x.exponent & 1 ? 2 * x.fraction : x.fraction, nearest = __builtin_sqrt(square);
    return direct(nearest, __builtin_fma(-nearest, nearest, square), x.exponent >> 1, rounding);
}

// The error is that of Boldo and Muller's "Exact and approximated error of the FMA".
double __aw_directed_fma(double a, double b, double c, aw_rounding rounding) {
    if (!is_ordinary(a) || !is_ordinary(b)) return __aw_directed_sum(a * b, c, rounding);
    if (c == 0) return __aw_directed_product(a, b, rounding);
    if (!is_ordinary(c)) return c;

    // Of a term that is 2^FAR times smaller than the other, only the sign matters.
    constexpr int FAR = 200;
    Scaled x(a), y(b), z(c);
    int lead = z.exponent - (x.exponent + y.exponent);
    int exponent = lead > FAR ? z.exponent - FAR : x.exponent + y.exponent;
    double addend = __builtin_ldexp(z.fraction, lead > FAR ? FAR : lead < -FAR ? -FAR : lead);

    double nearest = __builtin_fma(x.fraction, y.fraction, addend);
    if (nearest == 0) return rounding == AW_DOWNWARD ? -0.0 : 0.0;
    double product = x.fraction * y.fraction;
    Sum low = exact_sum(addend, __builtin_fma(x.fraction, y.fraction, -product));
    Sum high = exact_sum(product, low.nearest);
    double error = ((high.nearest - nearest) + high.error) + low.error;
    return direct(nearest, error, exponent, rounding);
}

// fns: the place of the nth set bit from `base`, upward or downward as n's sign says, or -1.
unsigned __aw_nth_set_bit(unsigned mask, unsigned base, int n) {
    if (n == 0) return base < 32 && mask >> base & 1 ? base : ~0u;
    int step = n > 0 ? 1 : -1;
    for (unsigned place = base; place < 32; place += unsigned(step))
        if (mask >> place & 1 && (n -= step) == 0) return place;
    return ~0u;
}

// match.any. All the lanes stay in the loop together, one turn for each distinct value.
AW_CONVERGENT unsigned __aw_matching_lanes(u64 mask, u64 value, unsigned bits) {
    u64 matching = 0;
    for (u64 remaining = __aw_ballot(mask, 1); remaining;) {
        auto leader = unsigned(__builtin_ctzll(remaining));
        u64 sought = __aw_read_lane(mask, unsigned(value), leader);
        if (bits > 32) sought |= u64(__aw_read_lane(mask, unsigned(value >> 32), leader)) << 32;
        u64 equal = __aw_ballot(mask, value == sought);
        if (value == sought) matching = equal;
        remaining &= ~equal;
    }
    return unsigned(matching);
}
}
