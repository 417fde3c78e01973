// Inline PTX that computes, against the host's arithmetic. On an NVIDIA GPU, where nothing is
// translated, this checks the references themselves.
#include "check.h"

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using u128 = unsigned __int128;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;

constexpr int INPUTS = 1024;
constexpr int CASES = 0
#define CASE(...) +1
#include "ptx_arithmetic.h"
#undef CASE
    ;

struct Input {
    u64 A, B, C;
    u32 a, b, c;
    u16 x, y, z;
};

__global__ void compute(const Input *inputs, u64 *results) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Input in = inputs[i];
#define CASE(ptx, ...)                                                                            \
    asm("{ .reg .b16 x, y, z, w; .reg .b32 a, b, c, d, t; .reg .b64 A, B, C, D, T;"               \
        ".reg .pred p, q; mov.b64 A, %1; mov.b64 B, %2; mov.b64 C, %3; mov.b32 a, %4;"            \
        "mov.b32 b, %5; mov.b32 c, %6; mov.b16 x, %7; mov.b16 y, %8; mov.b16 z, %9;"              \
        "mov.b16 w, 0; mov.b32 d, 0; mov.b64 D, 0; setp.ne.b32 p, d, 0;\n" ptx "\n"               \
        "selp.b64 %0, 1, D, p; cvt.u64.u32 T, d; or.b64 %0, %0, T; cvt.u64.u16 T, w;"             \
        "or.b64 %0, %0, T; }"                                                                     \
        : "=l"(results[i])                                                                        \
        : "l"(in.A), "l"(in.B), "l"(in.C), "r"(in.a), "r"(in.b), "r"(in.c), "h"(in.x), "h"(in.y), \
          "h"(in.z));                                                                             \
    i += INPUTS;
#include "ptx_arithmetic.h"
#undef CASE
}

template <class To, class From> static To bits_as(From from) {
    To to{};
    memcpy(&to, &from, std::min(sizeof to, sizeof from));
    return to;
}

static float f(u32 bits) { return bits_as<float>(bits); }
static double f(u64 bits) { return bits_as<double>(bits); }
static double h(u32 bits) { return bits_as<_Float16>(bits); }
static i64 clamp(i64 x, i64 least, i64 most) { return std::max(least, std::min(x, most)); }
static float flushed(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? copysignf(0, x) : x; }

template <int count, class Term> static u32 sum(Term term) {
    u32 total = 0;
    for (int i = 0; i < count; i++) total += u32(term(i));
    return total;
}

template <class T> static T saturated(double x, T for_nan) {
    using limits = std::numeric_limits<T>;
    if (std::isnan(x)) return for_nan;
    return x <= double(limits::min())   ? limits::min()
           : x >= double(limits::max()) ? limits::max()
                                        : T(x);
}

// The compiler must not move the arithmetic across the changes of mode.
template <class Compute> __attribute__((optnone)) static auto rounded(int mode, Compute compute) {
    fesetround(mode);
    auto result = compute();
    fesetround(FE_TONEAREST);
    return result;
}
#define ROUNDED(mode, ...) \
    rounded(               \
        mode, [&]() __attribute__((optnone)) { return __VA_ARGS__; })
#define DOWN(...) ROUNDED(FE_DOWNWARD, __VA_ARGS__)
#define UP(...) ROUNDED(FE_UPWARD, __VA_ARGS__)
#define TRUNCATED(...) ROUNDED(FE_TOWARDZERO, __VA_ARGS__)

struct Near {
    float value, tolerance;
};

// Any NaN is as good as another.
template <class T> static bool agrees(u64 result, T expected) {
    T got = bits_as<T>(result);
    return result == bits_as<u64>(expected) || (got != got && expected != expected);
}

static bool agrees(u64 result, Near expected) {
    float error = fabsf(f(u32(result)) - expected.value);
    return agrees(result, expected.value) || error <= 0x1p-148f ||
           error <= expected.tolerance * fabsf(expected.value);
}

static u64 random_bits() {
    static u64 state = 2026;
    u64 bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// A mix of small counts, the edges of integers and of floating point, values near 1, and any bits.
template <class T> static T random_operand(int fraction_bits) {
    const T sign = T(T(1) << (8 * sizeof(T) - 1)), unit = T(T(1) << fraction_bits);
    const T infinity = T(sign - unit), one = T(infinity >> 1 & infinity);
    const T edges[] = {0, unit, one, infinity, sign};
    T bits = T(random_bits()), edge = T(edges[random_bits() % 5] ^ (bits & sign));
    switch (random_bits() % 6) {
    case 0: return T(bits % 40);
    case 1: return edge;
    case 2: return T(edge + bits % 3 - 1);
    case 3: return T(one + bits % (u64(unit) * 24) - u64(unit) * 12) ^ (edge & sign);
    case 4: return T(one + bits % 64 * (unit / 16));
    default: return bits;
    }
}

static Input inputs[INPUTS];
static u64 results[CASES][INPUTS];

static int count_wrong(const char *ptx, const u64 *got, bool (*is_right)(const Input &, u64)) {
    int wrong = 0;
    for (int i = 0; i < INPUTS; i++) {
        const Input &in = inputs[i];
        if (!is_right(in, got[i]) && wrong++ < 2)
            fprintf(stderr, "%s gave %lx for x %x %x %x, a %x %x %x, A %lx %lx %lx\n", ptx, got[i],
                    in.x, in.y, in.z, in.a, in.b, in.c, in.A, in.B, in.C);
    }
    return wrong;
}

int main() {
    for (Input &in : inputs) {
        for (u64 *operand : {&in.A, &in.B, &in.C}) *operand = random_operand<u64>(52);
        for (u32 *operand : {&in.a, &in.b, &in.c}) *operand = random_operand<u32>(23);
        for (u16 *operand : {&in.x, &in.y, &in.z}) *operand = random_operand<u16>(10);
        if (random_bits() % 8 == 0) in.C = bits_as<u64>(-f(in.A) * f(in.B)); // an FMA cancels
    }
    Input *device_inputs;
    u64 *device_results;
    CHECK(cudaMalloc(&device_inputs, sizeof inputs) == cudaSuccess);
    CHECK(cudaMalloc(&device_results, sizeof results) == cudaSuccess);
    CHECK(cudaMemcpy(device_inputs, inputs, sizeof inputs, cudaMemcpyHostToDevice) == cudaSuccess);
    compute<<<INPUTS / 64, 64>>>(device_inputs, device_results);
    CHECK(cudaMemcpy(results, device_results, sizeof results, cudaMemcpyDeviceToHost) ==
          cudaSuccess);

    int wrong = 0, next = 0;
#define CASE(ptx, ...)                                                        \
    wrong += count_wrong(ptx, results[next++], [](const Input &in, u64 got) { \
        [[maybe_unused]] u64 A = in.A, B = in.B, C = in.C;                    \
        [[maybe_unused]] u32 a = in.a, b = in.b, c = in.c;                    \
        [[maybe_unused]] u16 x = in.x, y = in.y, z = in.z;                    \
        return agrees(got, __VA_ARGS__);                                      \
    });
#include "ptx_arithmetic.h"
    CHECK(wrong == 0);
}
