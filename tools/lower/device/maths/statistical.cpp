// The error functions, the normal distribution and gamma.
#include "exp.h"
#include "log.h"
#include "rare_fits.h"

#include "compile/prelude/aw_special.cuh"

namespace aw_maths {

extern "C" double __nv_pow(double, double);

template <class Real> AW_MATHS_ Real erf(Real x) {
    if (is_smaller(x, Real(1))) return fma(polynomial(erf_near_fit, x * x), x, x);
    Real t = size_up_to(x, either<Real>(4, 6)) - 1;
    if constexpr (is_float<Real>)
        return copysign(1 - estimate_exp2(polynomial(erf_far_float_fit, t)), x);
    else
        return copysign(1 - moderate_exp(polynomial(erf_far_double_fit, t)), x);
}

template <class Real> AW_MATHS_ Real erfc(Real x) {
    Real size = size_up_to(x, either<Real>(10.25f, 27.5));
    Real tail = times_exp_of_product(moderate_erfcx(size), size, -size);
    return x < 0 ? 2 - tail : tail;
}

FOR_BOTH(COMMON, erf, (Real x), erf(x))
FOR_BOTH(COMMON, erfc, (Real x), erfc(x))
FOR_BOTH(COMMON, erfcx, (Real x), erfcx(x))
FOR_BOTH(COMMON, erfinv, (Real x), erfinv(x))
FOR_BOTH(COMMON, erfcinv, (Real x), erfcinv(x))
FOR_BOTH(COMMON, normcdf, (Real x), normcdf(x))
FOR_BOTH(COMMON, normcdfinv, (Real x), normcdfinv(x))

// Gamma is worked out in double for floats too. From here on, Stirling's series serves.
constexpr double stirling_start = 8, pi = 2 * half_pi<double>.high;

static double stirling_tail(double x) {
    double r = 1 / x;
    return r * polynomial(stirling_fit, r * r);
}

// 1 / gamma(1 + t) - 1, for |t| <= 1/2.
static double rgamma_tail(double t) { return t * polynomial(rgamma_fit, t); }

static double positive_lgamma(double x) {
    if (x >= stirling_start) {
        if (x == infinity<double>) return x;
        return fma(x - 0.5, log(x) - 1, stirling_tail(x) + 0.41893853320467274178);
    }
    if (x < 0.5) return -log(fma(x, rgamma_tail(x), x));
    if (x < 1.5) return 0 - log1p(rgamma_tail(x - 1));
    double product = 1;
    while (x >= 3) product *= --x;
    return fma(x - 2, polynomial(lgamma_fit, x - 2), log(product));
}

// gamma(x) gamma(-x) = -pi / (x sin(pi x))
static double lgamma(double x) {
    if (x <= 0 && x == trunc(x)) return infinity<double>;
    double value = positive_lgamma(fabs(x));
    if (!(x < -0x1p-70)) return value;
    if (x > -0.5) return -log(-fma(x, rgamma_tail(x), x));
    return -log(fabs(x * sincospi(x).sine) / pi) - value;
}

static double tgamma(double x) {
    if (x < 0 && x == trunc(x)) return not_a_number<double>;
    if (fabs(x) < stirling_start) {
        // gamma(x + 1) = x gamma(x), which also leaves the factorials exact.
        double above = 1, below = 1;
        while (x > 1.5) above *= --x;
        while (x < -0.5) below *= x++;
        if (x < 0.5) below *= x;
        return above / (below * (1 + rgamma_tail(x < 0.5 ? x : x - 1)));
    }
    if (x >= stirling_start && x <= 23 && x == trunc(x)) {
        double factorial = 1;
        while (x > 2) factorial *= --x;
        return factorial;
    }
    // gamma |x| = first second, each of which is in range.
    double size = size_up_to(x, 200.0), first = __nv_pow(size, size / 2 - 0.25);
    double second = first * exp(-size) * exp(stirling_tail(size)) * 2.5066282746310005024;
    return x > 0 ? first * second : pi / (size * sincospi(x).sine * second) / first;
}

FOR_BOTH(RARE, lgamma, (Real x), Real(lgamma(x)))
FOR_BOTH(RARE, tgamma, (Real x), Real(tgamma(x)))

} // namespace aw_maths
