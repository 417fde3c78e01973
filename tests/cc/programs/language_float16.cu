// half and bfloat16, on the host and on the device, against a search among all of their values.
#include <algorithm>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <hip/hip_fp8.h>
#include <random>
#include <vector>

#include "check.h"

enum { SUM, PRODUCT, QUOTIENT, FMA, PAIR_FMA, NEAREST, DOWN, UP, TO_ZERO, INTEGER, RESULTS };

template <class T> struct Case {
    T a, b, c;
    float real;
    long long integer;
    T results[RESULTS];
};

#define CONVERSIONS(T, name)                                                                    \
    __host__ __device__ void convert(Case<T> &it) {                                             \
        it.results[NEAREST] = __float2##name(it.real);                                          \
        it.results[DOWN] = __float2##name##_rd(it.real);                                        \
        it.results[UP] = __float2##name##_ru(it.real);                                          \
        it.results[TO_ZERO] = __float2##name##_rz(it.real);                                     \
        it.results[INTEGER] = __ll2##name##_rn(it.integer);                                     \
        it.results[PAIR_FMA] = __hfma2(T##2(it.c, it.a), T##2(it.a, it.b), T##2(it.b, it.c)).y; \
    }

CONVERSIONS(__half, half)
CONVERSIONS(__nv_bfloat16, bfloat16)

template <class T> __host__ __device__ void compute(Case<T> &it) {
    it.results[SUM] = it.a + it.b;
    it.results[PRODUCT] = it.a * it.b;
    it.results[QUOTIENT] = it.a / it.b;
    it.results[FMA] = __hfma(it.a, it.b, it.c);
    convert(it);
}

template <class T> __global__ void compute_all(Case<T> *cases) {
    compute(cases[blockIdx.x * blockDim.x + threadIdx.x]);
}

// A format's values from 0 up, in the order of their bits. The last stands for infinity.
struct Values {
    std::vector<long double> all;

    Values(int fraction_bits, int bias) {
        for (int bits = 0, one = 1 << fraction_bits; bits <= (2 * bias + 1) * one; bits++)
            all.push_back(ldexpl(bits % one + (bits < one ? 0 : one),
                                 std::max(bits / one, 1) - bias - fraction_bits));
    }

    long double of(unsigned bits) const { return (bits >> 15 ? -1 : 1) * all[bits & 0x7fff]; }

    // `rest` is what the exact value has beyond `x`.
    unsigned round(long double x, int direction, long double rest = 0) const {
        unsigned sign = std::signbit(x) << 15, last = all.size() - 1;
        long double size = fabsl(x);
        unsigned below =
            std::min<unsigned>(std::upper_bound(all.begin(), all.end(), size) - all.begin(), last) -
            1;
        if (all[below] == size) return sign | below;
        if (direction != NEAREST) return sign | (below + (direction == (sign ? DOWN : UP)));
        long double past_tie = size - (all[below] + all[below + 1]) / 2 + (sign ? -rest : rest);
        return sign | (below + (past_tie == 0 ? below & 1 : past_tie > 0));
    }
};

template <class T> unsigned bits_of(T x) { return __builtin_bit_cast(unsigned short, x); }

template <class T> void check_case(const Case<T> &it, const Values &values) {
    long double a = values.of(bits_of(it.a)), b = values.of(bits_of(it.b)),
                c = values.of(bits_of(it.c));
    long double sum = a * b + c, rest = fabsl(a * b) > fabsl(c) ? a * b - sum + c : c - sum + a * b;
    CHECK((float)it.a == a);
    CHECK(bits_of(it.results[SUM]) == values.round(a + b, NEAREST));
    CHECK(bits_of(it.results[PRODUCT]) == values.round(a * b, NEAREST));
    CHECK(b == 0 || bits_of(it.results[QUOTIENT]) == values.round(a / b, NEAREST));
    CHECK(bits_of(it.results[FMA]) == values.round(sum, NEAREST, rest));
    CHECK(bits_of(it.results[PAIR_FMA]) == bits_of(it.results[FMA]));
    CHECK(bits_of(it.results[INTEGER]) == values.round(it.integer, NEAREST));
    for (int direction : {NEAREST, DOWN, UP, TO_ZERO})
        CHECK(bits_of(it.results[direction]) == values.round(it.real, direction));
}

template <class T> void check_type(const Values &values) {
    std::mt19937_64 random(16);
    // Few digits make many ties.
    auto draw = [&] {
        unsigned bits = random() % (values.all.size() - 1) & ~0u << random() % 6;
        return __builtin_bit_cast(T, (unsigned short)(bits | (random() & 0x8000)));
    };
    std::vector<Case<T>> cases(4096);
    for (Case<T> &it : cases) {
        it.a = draw(), it.b = draw(), it.c = draw();
        it.real = (float)draw() * (1 + ldexpf(random() % 5, -1 - random() % 20) / 4);
        if (std::isinf(it.real)) it.real = 1;
        it.integer = (((long long)random() & ~0ull << 54) >> random() % 64) + random() % 3;
    }
    Case<T> *on_device;
    size_t bytes = cases.size() * sizeof cases[0];
    CHECK(cudaMalloc(&on_device, bytes) == cudaSuccess);
    CHECK(cudaMemcpy(on_device, cases.data(), bytes, cudaMemcpyHostToDevice) == cudaSuccess);
    compute_all<<<cases.size() / 64, 64>>>(on_device);
    CHECK(cudaMemcpy(cases.data(), on_device, bytes, cudaMemcpyDeviceToHost) == cudaSuccess);
    for (Case<T> &it : cases) {
        check_case(it, values);
        compute(it);
        check_case(it, values);
    }
}

// Every value comes back unchanged, a tie goes to the even neighbour, and the rest saturate.
template <class T>
__host__ __device__ bool converts(unsigned char bits, float smallest, float largest) {
    float x = (float)__builtin_bit_cast(T, bits),
          next = (float)__builtin_bit_cast(T, (unsigned char)(bits + 1));
    if (!isfinite(x)) return true;
    if (T(x).__x != bits || (bits == 1 && x != smallest)) return false;
    if (fabsf(x) == largest) return T(2 * x).__x == bits && !(fabsf(next) < INFINITY && next != 0);
    return T((x + next) / 2).__x == bits + (bits & 1) &&
           T((x + next) / 2 * (1 + 1e-12)).__x == bits + 1;
}

__global__ void check_8_bits(int *wrong) {
    unsigned char bits = threadIdx.x;
    float4 four = (float4)__nv_fp8x4_e4m3(make_float4(1, -2, 17, 1000));
    atomicAdd(wrong, !converts<__nv_fp8_e4m3>(bits, 0x1p-9f, 448) +
                         !converts<__nv_fp8_e5m2>(bits, 0x1p-16f, 57344) +
                         !converts<__hip_fp8_e4m3_fnuz>(bits, 0x1p-10f, 240) +
                         !converts<__hip_fp8_e5m2_fnuz>(bits, 0x1p-17f, 57344) +
                         !(four.y == -2 && four.z == 16 && four.w == 448) +
                         (__nv_cvt_float_to_fp8(1e6f, __NV_NOSAT, __NV_E5M2) != 0x7c));
}

int main() {
    int wrong, *on_device;
    CHECK(cudaMalloc(&on_device, sizeof wrong) == cudaSuccess);
    CHECK(cudaMemset(on_device, 0, sizeof wrong) == cudaSuccess);
    check_8_bits<<<1, 256>>>(on_device);
    CHECK(cudaMemcpy(&wrong, on_device, sizeof wrong, cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(wrong == 0);
    check_type<__half>(Values(10, 15));
    check_type<__nv_bfloat16>(Values(7, 127));
}
