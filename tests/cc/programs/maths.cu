// Every maths function, in float and double, against long double and within CUDA's bound in ulps.
// `maths 100000` takes that many seeded arguments for each function, and prints the largest errors.
#include "check.h"
#include "maths_references.h"

#include <limits>
#include <random>
#include <vector>

using reference::wide;

// Some functions have no overload for float.
#define PICK(name, ...) (sizeof(x) == 4 ? name##f(__VA_ARGS__) : name(__VA_ARGS__))

// The call, its reference, the bounds for float and double, and where most arguments are drawn.
// x, y and z are numbers and n is a whole one. A bound of 0 asks for the very same bits.
// clang-format off
#define FUNCTIONS(F)                                                                      \
    F(exp(x), expl(x), 2, 1, -750, 750)                                                   \
    F(exp2(x), exp2l(x), 2, 1, -1100, 1100)                                               \
    F(exp10(x), exp10l(x), 2, 1, -330, 330)                                               \
    F(expm1(x), expm1l(x), 1, 1, -4, 4)                                                   \
    F(log(x), logl(x), 1, 1, 0, 4)                                                        \
    F(log2(x), log2l(x), 1, 1, 0, 4)                                                      \
    F(log10(x), log10l(x), 2, 1, 0, 4)                                                    \
    F(log1p(x), log1pl(x), 1, 1, -1, 4)                                                   \
    F(pow(x, y), powl(x, y), 4, 2, 0, 140)                                                \
    F(pow(x, 1000 * y), powl(x, 1000 * y_as_given), 4, 2, 0.2, 2)                         \
    F(PICK(__nv_powi, x, n), powl(x, n), 4, 2, -9, 9)                                     \
    F(sinh(x), sinhl(x), 3, 2, -8, 8)                                                     \
    F(cosh(x), coshl(x), 2, 1, -8, 8)                                                     \
    F(tanh(x), tanhl(x), 2, 1, -3, 3)                                                     \
    F(asinh(x), asinhl(x), 3, 3, -4, 4)                                                   \
    F(acosh(x), acoshl(x), 4, 3, 1, 3)                                                    \
    F(atanh(x), atanhl(x), 3, 2, -1, 1)                                                   \
    F(sin(x), sinl(x), 2, 2, -4e4, 4e4)                                                   \
    F(cos(x), cosl(x), 2, 2, -4e4, 4e4)                                                   \
    F(tan(x), tanl(x), 4, 2, -4e4, 4e4)                                                   \
    F((sincos(x, &y, &z), y), sinl(x), 2, 2, -7, 7)                                       \
    F((sincos(x, &y, &z), z), cosl(x), 2, 2, -7, 7)                                       \
    F(sinpi(x), reference::sinpi(x), 1, 2, -3, 3)                                         \
    F(cospi(x), reference::cospi(x), 1, 2, -3, 3)                                         \
    F((sincospi(x, &y, &z), y), reference::sinpi(x), 1, 2, -3, 3)                         \
    F((sincospi(x, &y, &z), z), reference::cospi(x), 1, 2, -3, 3)                         \
    F(asin(x), asinl(x), 2, 2, -1, 1)                                                     \
    F(acos(x), acosl(x), 2, 2, -1, 1)                                                     \
    F(atan(x), atanl(x), 2, 2, -3, 3)                                                     \
    F(atan2(x, y), atan2l(x, y), 3, 2, -3, 3)                                             \
    F(sqrt(x), std::sqrt(x_as_given), 0, 0, 0, 4)                                         \
    F(rsqrt(x), 1 / sqrtl(x), 2, 1, 0, 4)                                                 \
    F(cbrt(x), cbrtl(x), 1, 1, -8, 8)                                                     \
    F(rcbrt(x), reference::rcbrt(x), 1, 1, -8, 8)                                         \
    F(hypot(x, y), hypotl(x, y), 3, 2, -4, 4)                                             \
    F(PICK(rhypot, x, y), 1 / hypotl(x, y), 2, 1, -4, 4)                                  \
    F(PICK(norm3d, x, y, z), reference::length(x, y, z), 3, 2, -4, 4)                     \
    F(PICK(rnorm3d, x, y, z), 1 / reference::length(x, y, z), 2, 1, -4, 4)                \
    F(PICK(norm4d, x, y, z, y), reference::length(x, y, z, y), 3, 2, -4, 4)               \
    F(PICK(rnorm4d, x, y, z, y), 1 / reference::length(x, y, z, y), 2, 1, -4, 4)          \
    F(norm_of(3, in.reals), reference::length(x, y, z), 3, 2, -4, 4)                      \
    F(rnorm_of(3, in.reals), 1 / reference::length(x, y, z), 3, 2, -4, 4)                 \
    F(erf(x), erfl(x), 2, 2, -6, 6)                                                       \
    F(erfc(x), erfcl(x), 4, 5, -4, 28)                                                    \
    F(erfcx(x), reference::erfcx(x), 4, 4, -27, 27)                                       \
    F(erfinv(x), reference::erfinv(x), 2, 5, -1, 1)                                       \
    F(erfcinv(x), reference::erfcinv(x), 4, 6, 0, 2)                                      \
    F(normcdf(x), reference::normcdf(x), 5, 5, -39, 6)                                    \
    F(normcdfinv(x), reference::normcdfinv(x), 5, 8, 0, 1)                                \
    F(lgamma(x), lgammal(x), 6, 4, -30, 30)                                               \
    F(tgamma(x), tgammal(x), 5, 10, -185, 175)                                            \
    F(j0(x), j0l(x), 9, 7, -12, 12)                                                       \
    F(j1(x), j1l(x), 9, 7, -12, 12)                                                       \
    F(y0(x), y0l(x), 9, 7, 0, 12)                                                         \
    F(y1(x), y1l(x), 9, 7, 0, 12)                                                         \
    F(jn(n, x), n < 0 ? NAN : jnl(n, x), 9, 64, -60, 60)                                  \
    F(yn(n, x), n < 0 ? NAN : ynl(n, x), 9, 64, 0, 60)                                    \
    F(cyl_bessel_i0(x), reference::bessel_i(0, x), 6, 6, -16, 16)                         \
    F(cyl_bessel_i1(x), reference::bessel_i(1, x), 6, 6, -16, 16)                         \
    F(fma(x, y, z), std::fma(x_as_given, y_as_given, z_as_given), 0, 0, -4, 4)            \
    F(fmod(x, y), fmodl(x, y), 0, 0, -99, 99)                                             \
    F(remainder(x, y), remainderl(x, y), 0, 0, -99, 99)                                   \
    F(remquo(x, y, &n), remainderl(x, y), 0, 0, -99, 99)                                  \
    F(isnan(remquo(x, y, &n)) ? NAN : n % 8, reference::quotient_bits(x, y), 0, 0, -99, 99) \
    F(modf(x, &y), modfl(x, &y), 0, 0, -9, 9)                                             \
    F((modf(x, &y), y), truncl(x), 0, 0, -9, 9)                                           \
    F(frexp(x, &n), frexpl(x, &n), 0, 0, -9, 9)                                           \
    F((frexp(x, &n), n), (frexpl(x, &n), n), 0, 0, -9, 9)                                 \
    F(ldexp(x, n * 8), ldexpl(x, n * 8), 0, 0, -9, 9)                                     \
    F(scalbn(x, n * 61), scalbnl(x, n * 61), 0, 0, -9, 9)                                 \
    F(logb(x), logbl(x), 0, 0, -9, 9)                                                     \
    F(ilogb(x), x == 0 || x != x ? INT_MIN : ilogbl(x), 0, 0, -9, 9)                      \
    F(nextafter(x, y), std::nextafter(x_as_given, y_as_given), 0, 0, -9, 9)               \
    F(fdim(x, y), std::fdim(x_as_given, y_as_given), 0, 0, -9, 9)                         \
    F(fmin(x, y) + 0, fminl(x, y) + 0, 0, 0, -9, 9)                                       \
    F(fmax(x, y) + 0, fmaxl(x, y) + 0, 0, 0, -9, 9)                                       \
    F(copysign(fabs(x), y), copysignl(x, y), 0, 0, -9, 9)                                 \
    F(floor(x), floorl(x), 0, 0, -9, 9)                                                   \
    F(ceil(x), ceill(x), 0, 0, -9, 9)                                                     \
    F(trunc(x), truncl(x), 0, 0, -9, 9)                                                   \
    F(round(x), roundl(x), 0, 0, -9, 9)                                                   \
    F(rint(x), rintl(x), 0, 0, -9, 9)                                                     \
    F(nearbyint(x), rintl(x), 0, 0, -9, 9)                                                \
    F(fabs(x) < 1e18f ? llrint(x) : 0, fabsl(x) < 1e18f ? llrintl(x) : 0, 0, 0, -9, 9)    \
    F(fabs(x) < 1e18f ? lround(x) : 0, fabsl(x) < 1e18f ? lroundl(x) : 0, 0, 0, -9, 9)
// clang-format on

struct function {
    const char *call;
    int float_bound, double_bound;
    double low, high;
};

#define DESCRIBE(call, reference, ...) {#call, __VA_ARGS__},
static const function functions[] = {FUNCTIONS(DESCRIBE)};
constexpr int function_count = sizeof functions / sizeof *functions;

template <class Real> struct arguments {
    Real reals[3];
    int n;
};

__device__ float norm_of(int count, const float *vector) { return normf(count, vector); }
__device__ double norm_of(int count, const double *vector) { return norm(count, vector); }
__device__ float rnorm_of(int count, const float *vector) { return rnormf(count, vector); }
__device__ double rnorm_of(int count, const double *vector) { return rnorm(count, vector); }

#define CASE(call, ...) \
    case __COUNTER__ - first: return call;

template <class Real> __device__ Real call(int function, const arguments<Real> &in) {
    Real x = in.reals[0], y = in.reals[1], z = in.reals[2];
    int n = in.n;
    constexpr int first = __COUNTER__ + 1;
    switch (function) { FUNCTIONS(CASE) }
    return 0;
}

template <class Real> __global__ void evaluate(int function, const arguments<Real> *in, Real *out) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = call(function, in[i]);
}

#define REFERENCE(call, reference, ...) CASE(reference)

template <class Real> static wide expected(int function, const arguments<Real> &in) {
    Real x_as_given = in.reals[0], y_as_given = in.reals[1], z_as_given = in.reals[2];
    wide x = x_as_given, y = y_as_given, z = z_as_given;
    int n = in.n;
    constexpr int first = __COUNTER__ + 1;
    switch (function) { FUNCTIONS(REFERENCE) }
    return 0;
}

static std::mt19937_64 generator(20240229);
static double uniform(double low, double high) {
    return low + (high - low) * (generator() >> 11) * 0x1p-53;
}

// From the function's range, from nearer to its zero or its ends, or any number at all.
template <class Real> static Real draw(const function &f) {
    using limits = std::numeric_limits<Real>;
    double x = uniform(f.low, f.high), sign = generator() & 1 ? 1 : -1;
    switch (generator() % 8) {
    case 0:
        return Real(sign *
                    exp2(uniform(limits::min_exponent - limits::digits, limits::max_exponent)));
    case 1: return Real(sign * exp2(uniform(-40, 40)));
    case 2: return Real(rint(2 * x) / 2 + sign * exp2(uniform(-60, 0)));
    case 3:
    case 4: return Real(x * exp2(uniform(-10, 0)));
    default: return Real(x);
    }
}

// Special values come first, in pairs if the function takes two numbers.
template <class Real> static std::vector<arguments<Real>> choose(const function &f, size_t count) {
    using limits = std::numeric_limits<Real>;
    std::vector<Real> specials = {limits::quiet_NaN()};
    for (Real size : {Real(0), limits::denorm_min(), limits::min(), Real(0.5), Real(1), Real(2),
                      Real(3), limits::max(), limits::infinity()})
        specials.insert(specials.end(), {size, -size});
    std::vector<arguments<Real>> chosen;
    bool takes_two = strstr(f.call, "x, y") != NULL;
    for (Real x : specials)
        for (size_t i = 0; i < (takes_two ? specials.size() : 1); i++)
            chosen.push_back({{x, specials[i], 0}, 3});
    // Where the exponentials overflow and underflow, and the multiples of pi/2 that are closest.
    for (double x : {88.72, 88.73, 89.41, 89.42, -103.9, 709.78, 709.79, 710.47, 710.48, -745.1,
                     252.89820861816406, 16367173 * 0x1p72, 6381956970095103 * 0x1p797})
        chosen.push_back({{Real(x), 1, 1}, 2});
    for (count += chosen.size(); chosen.size() < count || chosen.size() % 64;)
        chosen.push_back(
            {{draw<Real>(f), draw<Real>(f), draw<Real>(f)}, int(generator() % 81) - 40});
    return chosen;
}

// Where a function has zeros all along, CUDA bounds the error only against a fixed size.
static wide least_size(const char *call, wide x, int n) {
    if (!strncmp(call, "lgamma", 6)) return x > -23.0001 && x < -2.2637 ? 16 : 0;
    if (call[0] != 'j' && call[0] != 'y') return 0;
    if (call[1] == 'n') return fabsl(x) > n ? 1 : 0;
    return fabsl(x) >= 8 ? 1 : fabsl(x) > 0.5 ? 0x1p-9 : 0; // long double is no surer than this
}

template <class Real> static double error_in_ulps(Real result, wide exact, wide least) {
    using limits = std::numeric_limits<Real>;
    if (isnan(exact) || isnan(result)) return isnan(exact) && isnan(result) ? 0 : INFINITY;
    if (exact == 0 && least == 0)
        return result == 0 && signbit(result) == signbit(exact) ? 0 : INFINITY;
    if (isinf(exact)) return result == exact ? 0 : INFINITY;
    auto finite = [](wide x) { // an infinity counts as the number after the greatest
        return copysignl(fminl(fabsl(x), ldexpl(1, limits::max_exponent)), x);
    };
    wide size = fminl(fmaxl(fmaxl(fabsl(exact), least), limits::min()), limits::max());
    return double(fabsl(finite(result) - finite(exact)) / ldexpl(limits::epsilon(), ilogbl(size)));
}

template <class Real>
static std::vector<Real> run(int function, const std::vector<arguments<Real>> &in) {
    std::vector<Real> out(in.size());
    arguments<Real> *device_in;
    Real *device_out;
    CHECK(cudaMalloc(&device_in, in.size() * sizeof in[0]) == cudaSuccess);
    CHECK(cudaMalloc(&device_out, in.size() * sizeof(Real)) == cudaSuccess);
    cudaMemcpy(device_in, in.data(), in.size() * sizeof in[0], cudaMemcpyHostToDevice);
    evaluate<<<in.size() / 64, 64>>>(function, device_in, device_out);
    CHECK(cudaMemcpy(out.data(), device_out, in.size() * sizeof(Real), cudaMemcpyDeviceToHost) ==
          cudaSuccess);
    cudaFree(device_in), cudaFree(device_out);
    return out;
}

// CUDA counts from the correctly rounded result, which is itself up to half an ulp away.
template <class Real> static bool is_within_bound(int function, size_t count, bool reports) {
    const auto &f = functions[function];
    int bound = sizeof(Real) == 4 ? f.float_bound : f.double_bound;
    std::vector<arguments<Real>> in = choose<Real>(f, count);
    std::vector<Real> out = run(function, in);
    double largest = 0;
    size_t worst = 0;
    for (size_t i = 0; i < in.size(); i++) {
        wide exact = expected(function, in[i]), least = least_size(f.call, in[i].reals[0], in[i].n);
        double error = error_in_ulps(out[i], bound ? exact : Real(exact), least);
        if (!(error <= largest)) largest = error, worst = i;
    }
    bool is_within = largest <= (bound ? bound + 0.5 : 0);
    if (reports || !is_within)
        printf("%s %-6s %-24s %.2f ulps (bound %d) at x = %.17g, y = %.17g, n = %d: %.17g\n",
               is_within ? "ok  " : "FAIL", sizeof(Real) == 4 ? "float" : "double", f.call, largest,
               bound, in[worst].reals[0], in[worst].reals[1], in[worst].n, out[worst]);
    return is_within;
}

int main(int argc, char **argv) {
    size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 200;
    int failures = 0;
    for (int function = 0; function < function_count; function++) {
        failures += !is_within_bound<float>(function, count, argc > 1);
        failures += !is_within_bound<double>(function, count, argc > 1);
    }
    CHECK(failures == 0);
}
