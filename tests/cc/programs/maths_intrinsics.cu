// Directed rounding, the quick intrinsics, the overloads, and the functions that the host gets.
// flags: -std=c++14
#include "check.h"
#include "maths_references.h"

#include "../../conformance/maths.cu"
#include "../../conformance/maths.h"

#include <algorithm>
#include <complex>
#include <math_constants.h>
#include <vector>

template <class T> static T *on_device(const std::vector<T> &values) {
    T *copy;
    CHECK(cudaMalloc(&copy, values.size() * sizeof(T)) == cudaSuccess);
    CHECK(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice) ==
          cudaSuccess);
    return copy;
}

template <class T> static std::vector<T> on_host(const T *values, size_t count) {
    std::vector<T> copy(count);
    CHECK(cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDeviceToHost) ==
          cudaSuccess);
    return copy;
}

static void check_rounding(unsigned count) {
    std::vector<rounding_case> in(count);
    uint64_t seed = 1, wanted[ROUNDED_RESULTS];
    for (rounding_case &each : in) each = draw_rounding_case(&seed);
    bits *results = on_device(std::vector<bits>(count * ROUNDED_RESULTS));
    round_all<<<count / 64, 64>>>((operands *)on_device(in), results, ROUNDED_RESULTS);
    std::vector<bits> got = on_host(results, count * ROUNDED_RESULTS);
    for (unsigned i = 0; i < count; i++) {
        round_on_host(&in[i], wanted);
        for (int k = 0; k < ROUNDED_RESULTS; k++) {
            bits result = got[i * ROUNDED_RESULTS + k];
            if (result != wanted[k])
                printf("case %u, operation %d, way %d: %llx is not %llx\n", i, k / ROUNDING_WAYS,
                       k % ROUNDING_WAYS, result, (bits)wanted[k]);
            CHECK(result == wanted[k]);
        }
    }
}

// CUDA's bounds, some of which are absolute, against the functions in double.
__global__ void quick_intrinsics(int *failed_line) {
    float t = (threadIdx.x + 0.5f) / blockDim.x, angle = CUDART_PI_F * (2 * t - 1),
          x = 0.5f + 1.5f * t;
    float sine, cosine, ulp = FLT_EPSILON;
    __sincosf(angle, &sine, &cosine);
    HOLDS(fabs(sine - sin((double)angle)) < 3.6e-7 && fabs(cosine - cos((double)angle)) < 4.2e-7);
    HOLDS(sine == __sinf(angle) && cosine == __cosf(angle));
    HOLDS(fabs(__logf(x) - log((double)x)) < 3.6e-7 && fabs(__log2f(x) - log2((double)x)) < 2.4e-7);
    GIVES(__log10f(8 * x), log10(8.0 * x), 3.5 * ulp);
    GIVES(__expf(angle), exp((double)angle), 5.5 * ulp);
    GIVES(__exp10f(x), exp10((double)x), 7.5 * ulp);
    GIVES(__expf(-95 - x), exp(-95.0 - x), 1e-2); // a subnormal number
    GIVES(__tanf(x / 2), tan(x / 2.0), 1e-5);
    GIVES(__tanhf(x), tanh((double)x), 5e-4);
    GIVES(__powf(x, angle), pow((double)x, (double)angle), 1e-5);
    GIVES(__fdividef(angle, x), (double)angle / x, 2.5 * ulp);
}

// Programs count on these being exact, as when they round a logarithm down.
__global__ void exact_cases(int *failed_line) {
    int n = threadIdx.x;
    double power = 1, factorial = 1;
    for (int i = 1; i <= n; i++) power *= 10, factorial *= i;
    HOLDS(pow(10.0, n) == power && exp10((double)n) == power && log10(power) == n);
    HOLDS(n > 10 || (powf(10, n) == power && log10f(power) == n));
    HOLDS(pow(2.0, -n) == 1.0 / (1 << n) && powf(2, n) == 1 << n && exp2f(n) == 1 << n);
    HOLDS(log2(1 << n) == n && log2f(1 << n) == n && tgamma(n + 1.0) == factorial);
    HOLDS(pow(-n, 3.0) == -n * n * n && powf(n, 4) == n * n * n * n && pow(n * n, 0.5) == n);
    HOLDS(cbrt(n * n * n) == n && cbrtf(n * n * n) == n && hypot(3 * n, 4 * n) == 5 * n);
    HOLDS(n ||
          (expf(n) == 1 && cosf(n) == 1 && coshf(n) == 1 && erfc(n) == 1 && normcdff(n) == 0.5f));
}

using namespace std;

__host__ __device__ double powi(double x, int n) { return x + n; } // nvcc leaves this name free

__host__ __device__ int first_wrong_overload(float x, int n) {
    int line = 0, *failed_line = &line;
    static_assert(sizeof(log2(x)) == 4 && sizeof(std::cbrt(x)) == 4 && sizeof(exp10(x)) == 4, "");
    static_assert(sizeof(sqrt(n)) == 8 && sizeof(pow(x, n)) == 8 && sizeof(std::fmax(x, n)) == 8,
                  "");
    HOLDS(min(n, 7) == n && ::max(n, 7u) == 7 && std::min(x, 1.0f) == x && max(x, 0.1) == x);
    HOLDS(abs(-x) == x && std::abs(-n) == n && !std::isnan(x) && isinf(CUDART_INF_F) &&
          std::lround(x) == 1);
    GIVES(rsqrtf(x) * rsqrt(x) * sinpi((double)x) * umin(n, 1), 2, 1e-6);
    HOLDS(powi(x, n) == 3.5);
    GIVES(std::pow(x, n), 0.125, 1e-6);
    GIVES(norm(complex<float>(x, 1) * complex<float>(x, -1)), 1.5625, 1e-6);
    return line;
}

__global__ void overloads(int *failed_line, float x, int n) {
    if (!*failed_line) *failed_line = first_wrong_overload(x, n);
}

static void check_host_functions() {
    auto is_close = [](double x, reference::wide wanted, double ulp) {
        return fabsl(x - wanted) <= 8 * ulp * fabsl(wanted);
    };
#define AGREES(name, wanted)                                \
    CHECK(is_close(name((double)x), wanted, DBL_EPSILON) && \
          is_close(name##f(x), wanted, FLT_EPSILON))
    for (float x = 1e-30f; x < 1; x *= 1.37f) {
        AGREES(rsqrt, 1 / sqrtl(x));
        AGREES(rcbrt, reference::rcbrt(x));
        AGREES(sinpi, reference::sinpi(x));
        AGREES(cospi, reference::cospi(x));
        AGREES(erfcx, reference::erfcx(x));
        AGREES(erfinv, reference::erfinv(x));
        AGREES(erfcinv, reference::erfcinv(x));
        AGREES(normcdf, reference::normcdf(x));
        AGREES(normcdfinv, reference::normcdfinv(x));
    }
}

int main(int argc, char **argv) {
    check_rounding(argc > 1 ? atoi(argv[1]) / 64 * 64 : 256);
    check_host_functions();
    CHECK(first_wrong_overload(0.5f, 3) == 0);
    int *failed_line = on_device(std::vector<int>(1));
    rare_functions<<<1, 1>>>(failed_line, 0.5);
    quick_intrinsics<<<1, 64>>>(failed_line);
    exact_cases<<<1, 23>>>(failed_line);
    overloads<<<1, 1>>>(failed_line, 0.5f, 3);
    int line = on_host(failed_line, 1)[0];
    if (line) printf("the check on line %d of this file or of maths.cu fails\n", line);
    CHECK(line == 0);
}
