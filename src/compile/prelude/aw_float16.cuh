// The arithmetic of half and bfloat16, on their bits. Every operation rounds once, and gives the
// same on each device and on the host. It needs no vendor's header, and is C++11.
#ifndef AW_FLOAT16_CUH
#define AW_FLOAT16_CUH

// Whether there are NVIDIA's instructions, or AMD's by way of _Float16.
#if defined(AW_CUDA)
#define AW_HAS_PTX_ true
#elif defined(AW_IS_NVIDIA_) && defined(__CUDA_ARCH__)
#define AW_HAS_PTX_ AW_IS_NVIDIA_
#define AW_HAS_FLOAT16_ AW_IS_AMD_
#elif defined(AW_HIP) && defined(__AMDGCN__)
#define AW_HAS_FLOAT16_ true
#endif

// Returns the result of an instruction, on a device that has it.
#ifdef AW_HAS_PTX_
#define AW_BY_PTX_(T, letter, instruction, ...)                  \
    if (AW_HAS_PTX_) {                                           \
        T result;                                                \
        asm(instruction ";" : "=" letter(result) : __VA_ARGS__); \
        return result;                                           \
    }
#else
#define AW_BY_PTX_(...)
#endif

#if defined(AW_HAS_PTX_) && __CUDA_ARCH__ >= 800
#define AW_BY_PTX_80_ AW_BY_PTX_
#else
#define AW_BY_PTX_80_(...)
#endif

#ifdef AW_HAS_FLOAT16_
#define AW_BY_FLOAT16_(result) \
    if (AW_HAS_FLOAT16_) return result

// It must not be fused with what comes after, even where it is a mere product.
template <class Halves, class Bits> AW_INLINE_ Bits aw_fma_as(Bits a, Bits b, Bits c) {
#pragma clang fp contract(off)
    return aw_bits_as<Bits>(__builtin_elementwise_fma(aw_bits_as<Halves>(a), aw_bits_as<Halves>(b),
                                                      aw_bits_as<Halves>(c)));
}
#else
#define AW_BY_FLOAT16_(result)
#endif

// To round in two steps as if in one, the first step must round to odd: an inexact result gets its
// last bit set, so that it cannot pass for a tie. `is_too_large` is about the magnitude.
template <class Real> AW_PORTABLE_ Real aw_make_odd(Real nearest, bool is_too_large) {
    typedef typename aw_word<sizeof(Real)>::type word;
    return aw_bits_as<Real>((word)((aw_bits_as<word>(nearest) - is_too_large) | 1));
}

AW_PORTABLE_ float aw_round_to_odd(double x) {
    float nearest = (float)x;
    if (nearest == x || x != x) return nearest;
    return aw_make_odd(nearest, x < 0 ? nearest < x : nearest > x);
}

template <class Integer> AW_PORTABLE_ float aw_integer_to_odd(Integer x) {
    typedef typename aw_word<sizeof(Integer)>::type word;
    const bool is_negative = !(x > 0) && x != 0;
    const word size = is_negative ? (word)(0 - (word)x) : (word)x;
    float nearest = (float)size;
    if (sizeof(Integer) > 2) {
        const bool is_beyond = nearest >= (float)(word) ~(word)0;
        if (is_beyond || (word)nearest != size)
            nearest = aw_make_odd(nearest, is_beyond || (word)nearest > size);
    }
    return is_negative ? -nearest : nearest;
}

// The product is exact in double, and Knuth's two-sum finds what the sum lost.
AW_PORTABLE_ float aw_fma_to_odd(float a, float b, float c) {
    const double product = (double)a * b, sum = product + c, from_c = sum - product;
    const double lost = (product - (sum - from_c)) + (c - from_c);
    return aw_round_to_odd(lost < 0 || lost > 0 ? aw_make_odd(sum, (lost < 0) != (sum < 0)) : sum);
}

// A format's functions take one number in 16 bits, or a pair in 32.
struct aw_half_format {
    enum : unsigned { one = 0x3c00, infinity = 0x7c00 };

    static AW_PORTABLE_ float widen(unsigned short bits) {
        AW_BY_PTX_(float, "f", "cvt.f32.f16 %0, %1", "h"(bits))
        AW_BY_FLOAT16_(aw_bits_as<_Float16>(bits));
        const unsigned size = bits & 0x7fffu, sign = (bits & 0x8000u) << 16;
        const unsigned bias = size >= infinity ? 0x70000000u : 0x38000000u;
        const unsigned subnormal = aw_bits_as<unsigned>((float)(int)size / (1 << 24));
        return aw_bits_as<float>(sign | (size < 0x400 ? subnormal : (size << 13) + bias));
    }

    static AW_PORTABLE_ unsigned short narrow(float x) {
        AW_BY_PTX_(unsigned short, "h", "cvt.rn.f16.f32 %0, %1", "f"(x))
        AW_BY_FLOAT16_(aw_bits_as<unsigned short>((_Float16)x));
        const unsigned bits = aw_bits_as<unsigned>(x), size = bits & 0x7fffffff;
        if (size > 0x7f800000) return 0x7fff;
        // Adding 0.5 rounds a subnormal to whole steps of 2^-24.
        const unsigned subnormal = aw_bits_as<unsigned>(aw_bits_as<float>(size) + 0.5f) & 0x7ff;
        const unsigned normal = (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
        return (unsigned short)((bits >> 16 & 0x8000) | (size >= 0x47800000  ? infinity
                                                         : size < 0x38800000 ? subnormal
                                                                             : normal));
    }

    static AW_PORTABLE_ unsigned narrow(float low, float high) {
        AW_BY_PTX_80_(unsigned, "r", "cvt.rn.f16x2.f32 %0, %2, %1", "f"(low), "f"(high))
        return narrow(low) | (unsigned)narrow(high) << 16;
    }

    static AW_PORTABLE_ bool has_fma() {
#ifdef AW_HAS_PTX_
        if (AW_HAS_PTX_) return true;
#endif
        AW_BY_FLOAT16_(true);
        return false;
    }

    static AW_PORTABLE_ unsigned short fma(unsigned short a, unsigned short b, unsigned short c) {
        AW_BY_PTX_(unsigned short, "h", "fma.rn.f16 %0, %1, %2, %3", "h"(a), "h"(b), "h"(c))
        AW_BY_FLOAT16_(aw_fma_as<_Float16>(a, b, c));
        return narrow(aw_fma_to_odd(widen(a), widen(b), widen(c)));
    }

    static AW_PORTABLE_ unsigned fma(unsigned a, unsigned b, unsigned c) {
        AW_BY_PTX_(unsigned, "r", "fma.rn.f16x2 %0, %1, %2, %3", "r"(a), "r"(b), "r"(c))
        AW_BY_FLOAT16_(aw_fma_as<_Float16 __attribute__((vector_size(4)))>(a, b, c));
        typedef unsigned short part;
        return fma((part)a, (part)b, (part)c) |
               (unsigned)fma((part)(a >> 16), (part)(b >> 16), (part)(c >> 16)) << 16;
    }
};

struct aw_bfloat16_format {
    enum : unsigned { one = 0x3f80, infinity = 0x7f80 };

    static AW_PORTABLE_ float widen(unsigned short bits) {
        return aw_bits_as<float>((unsigned)bits << 16);
    }

    static AW_PORTABLE_ unsigned short narrow(float x) {
        AW_BY_PTX_80_(unsigned short, "h", "cvt.rn.bf16.f32 %0, %1", "f"(x))
        const unsigned bits = aw_bits_as<unsigned>(x);
        return (unsigned short)(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    }

    static AW_PORTABLE_ unsigned narrow(float low, float high) {
        AW_BY_PTX_80_(unsigned, "r", "cvt.rn.bf16x2.f32 %0, %2, %1", "f"(low), "f"(high))
        return narrow(low) | (unsigned)narrow(high) << 16;
    }

    static AW_PORTABLE_ bool has_fma() {
#if defined(AW_HAS_PTX_) && __CUDA_ARCH__ >= 800
        if (AW_HAS_PTX_) return true;
#endif
        return false;
    }

    // Rounding to float first does harm only if it lands on a tie.
    static AW_PORTABLE_ unsigned short fma(unsigned short a, unsigned short b, unsigned short c) {
        AW_BY_PTX_80_(unsigned short, "h", "fma.rn.bf16 %0, %1, %2, %3", "h"(a), "h"(b), "h"(c))
        const float nearest = fmaf(widen(a), widen(b), widen(c));
        if ((aw_bits_as<unsigned>(nearest) & 0xffff) != 0x8000) return narrow(nearest);
        return narrow(aw_fma_to_odd(widen(a), widen(b), widen(c)));
    }

    static AW_PORTABLE_ unsigned fma(unsigned a, unsigned b, unsigned c) {
        AW_BY_PTX_80_(unsigned, "r", "fma.rn.bf16x2 %0, %1, %2, %3", "r"(a), "r"(b), "r"(c))
        typedef unsigned short part;
        return fma((part)a, (part)b, (part)c) |
               (unsigned)fma((part)(a >> 16), (part)(b >> 16), (part)(c >> 16)) << 16;
    }
};

enum aw_direction { aw_toward_rn, aw_toward_rz, aw_toward_rd, aw_toward_ru };

// What follows from a format. A float has over twice the digits of either, so a sum, product or
// quotient may be rounded to float first.
template <class Format> struct aw_arithmetic : Format {
    typedef unsigned short part;
    using Format::fma;
    using Format::narrow;
    using Format::widen;

    static AW_PORTABLE_ part add(part a, part b) {
        return Format::has_fma() ? fma(a, (part)Format::one, b) : narrow(widen(a) + widen(b));
    }

    static AW_PORTABLE_ part multiply(part a, part b) {
        return Format::has_fma() ? fma(a, b, (part)0x8000) : narrow(widen(a) * widen(b));
    }

    static AW_PORTABLE_ unsigned add(unsigned a, unsigned b) {
        if (Format::has_fma()) return fma(a, Format::one * 0x10001u, b);
        return add((part)a, (part)b) | (unsigned)add((part)(a >> 16), (part)(b >> 16)) << 16;
    }

    static AW_PORTABLE_ unsigned multiply(unsigned a, unsigned b) {
        if (Format::has_fma()) return fma(a, b, 0x80008000u);
        return multiply((part)a, (part)b) | (unsigned)multiply((part)(a >> 16), (part)(b >> 16))
                                                << 16;
    }

    // The nearest, or else its neighbour on the side that was asked for.
    static AW_PORTABLE_ part round(float x, aw_direction direction) {
        const part nearest = narrow(x);
        if (direction == aw_toward_rn) return nearest;
        const float got = widen(nearest);
        const bool is_down = direction == aw_toward_rd || (direction == aw_toward_rz && x > 0);
        if (!(is_down ? got > x : got < x)) return nearest;
        return (part)(is_down == (x > 0) ? nearest - 1 : nearest + 1);
    }

    static AW_PORTABLE_ part max(part a, part b) {
        const float x = widen(a), y = widen(b);
        return x == y ? (part)(a & b) : x > y ? a : x < y || y == y ? b : x == x ? a : (part)0x7fff;
    }

    static AW_PORTABLE_ part min(part a, part b) {
        const float x = widen(a), y = widen(b);
        return x == y ? (part)(a | b) : x < y ? a : x > y || y == y ? b : x == x ? a : (part)0x7fff;
    }
};

// It saturates. A NaN gives 0, or the top bit alone in 64 bits, as on NVIDIA's GPUs.
template <class Integer> AW_PORTABLE_ Integer aw_to_integer(float x, aw_direction direction) {
    typedef typename aw_word<sizeof(Integer)>::type word;
    const Integer top = (Integer)((word)1 << (8 * sizeof(word) - 1));
    const Integer low = top > 0 ? (Integer)0 : top, high = (Integer)~low;
    if (x != x) return sizeof(Integer) == 8 ? top : (Integer)0;
    x = direction == aw_toward_rn   ? rintf(x)
        : direction == aw_toward_rd ? floorf(x)
        : direction == aw_toward_ru ? ceilf(x)
                                    : x;
    return x <= (float)low ? low : x >= (float)high ? high : (Integer)x;
}

// The base of both types. Libraries reach for the member by this name.
template <class Format> struct aw_float16 {
    typedef Format aw_format;
    unsigned short __x;
};

// Beside one of C's numbers, a 16-bit one counts as a float.
template <class T> using aw_beside = decltype(typename aw_if<!__is_class(T), T>::type() * 1.0f);

#define AW_MIXED_(Result, symbol)                                                         \
    template <class A, class B, class = typename A::aw_format, class Real = aw_beside<B>> \
    AW_PORTABLE_ Result operator symbol(const A &a, B b) {                                \
        return (float)a symbol(Real) b;                                                   \
    }                                                                                     \
    template <class A, class B, class = typename B::aw_format, class Real = aw_beside<A>> \
    AW_PORTABLE_ Result operator symbol(A a, const B &b) {                                \
        return (Real)a symbol(float) b;                                                   \
    }
#define AW_MIXED_ARITHMETIC_(symbol)                                                          \
    AW_MIXED_(Real, symbol)                                                                   \
    template <class A, class B, class = typename B::aw_format, class = aw_beside<A>, int = 0> \
    AW_PORTABLE_ A &operator symbol##=(A &a, const B &b) {                                    \
        return a symbol## = (float)b;                                                         \
    }

// clang-format off
AW_MIXED_ARITHMETIC_(+) AW_MIXED_ARITHMETIC_(-) AW_MIXED_ARITHMETIC_(*) AW_MIXED_ARITHMETIC_(/)
AW_MIXED_(bool, ==) AW_MIXED_(bool, !=) AW_MIXED_(bool, <) AW_MIXED_(bool, <=)
AW_MIXED_(bool, >) AW_MIXED_(bool, >=)
// clang-format on

#ifdef AW_WARP_SIZE // not in a plain C++ file
    // By swapping the word that holds it, which every device can do.
    template <class T>
    AW_INLINE_ T aw_atomic_add_16(T *at, T value) {
    typedef typename aw_word<sizeof(T)>::type bits;
    const unsigned offset = (unsigned long long)at & 2, shift = 8 * offset;
    unsigned *word = (unsigned *)((char *)at - offset), seen = *(volatile unsigned *)word;
    for (;;) {
        const bits old = seen >> shift, sum = aw_bits_as<bits>(aw_bits_as<T>(old) + value);
        const unsigned found = atomicCAS(word, seen, seen ^ (unsigned)(old ^ sum) << shift);
        if (found == seen) return aw_bits_as<T>(old);
        seen = found;
    }
}
#endif

#endif
