// The 8-bit floats of CUDA and HIP, which only store: they convert, and have no arithmetic.
#pragma once
#pragma GCC system_header

#include "cuda_bf16.h"

// E4M3 has no infinity. AMD's FNUZ forms have neither that nor -0, whose bits are their NaN.
enum aw_float8_kind { aw_e4m3, aw_e5m2, aw_e4m3_fnuz, aw_e5m2_fnuz };

struct aw_float8_format {
    int fraction_bits, bias;
    unsigned largest;
    bool is_fnuz;

    AW_PORTABLE_ explicit aw_float8_format(int kind)
        : fraction_bits(kind & 1 ? 2 : 3), bias((kind & 1 ? 15 : 7) + (kind >= aw_e4m3_fnuz)),
          largest(kind == aw_e4m3   ? 0x7e
                  : kind == aw_e5m2 ? 0x7b
                                    : 0x7f),
          is_fnuz(kind >= aw_e4m3_fnuz) {}

    AW_PORTABLE_ float smallest() const {
        return aw_bits_as<float>((128u - bias - fraction_bits) << 23);
    }

    AW_PORTABLE_ float widen(unsigned char bits) const {
        const unsigned size = bits & 0x7f;
        if (is_fnuz ? bits == 0x80 : size > 0x7c && size > largest) return NAN;
        const float normal =
            aw_bits_as<float>((size << (23 - fraction_bits)) + ((127u - bias) << 23));
        const float x = size > largest          ? INFINITY
                        : size >> fraction_bits ? normal
                                                : size * smallest();
        return bits & 0x80 ? -x : x;
    }

    AW_PORTABLE_ unsigned char narrow(float x, bool saturates) const {
        const unsigned bits = aw_bits_as<unsigned>(x), magnitude = bits & 0x7fffffff;
        const unsigned sign = bits >> 24 & 0x80, dropped = 23 - fraction_bits;
        const unsigned smallest_normal = (128u - bias) << 23;
        if (magnitude > 0x7f800000) return is_fnuz ? 0x80 : 0x7f;
        const unsigned rebiased = magnitude - ((127u - bias) << 23);
        const unsigned size =
            magnitude < smallest_normal
                ? (unsigned)rintf(fabsf(x) / smallest())
                : (rebiased + (1u << (dropped - 1)) - 1 + (rebiased >> dropped & 1)) >> dropped;
        if (size <= largest) return is_fnuz && size == 0 ? 0 : sign | size;
        if (is_fnuz) return saturates && magnitude < 0x7f800000 ? sign | largest : 0x80;
        return saturates ? sign | largest : largest == 0x7e ? 0x7f : sign | 0x7c;
    }
};

// A float that rounds to 8 bits as the number itself would.
AW_PORTABLE_ float aw_for_float8(double x) { return aw_round_to_odd(x); }
AW_PORTABLE_ float aw_for_float8(__half_raw x) { return aw_half_format::widen(x.x); }
AW_PORTABLE_ float aw_for_float8(__nv_bfloat16_raw x) { return aw_bfloat16_format::widen(x.x); }
template <class Number> AW_PORTABLE_ float aw_for_float8(Number x) { return (float)x; }

template <class Number>
AW_PORTABLE_ unsigned char aw_to_float8(Number x, bool saturates, int kind) {
    return aw_float8_format(kind).narrow(aw_for_float8(x), saturates);
}

template <class Pair>
AW_PORTABLE_ unsigned short aw_to_float8_pair(Pair v, bool saturates, int kind) {
    return aw_to_float8(v.x, saturates, kind) | aw_to_float8(v.y, saturates, kind) << 8;
}

AW_PORTABLE_ float aw_from_float8(unsigned char bits, int kind) {
    return aw_float8_format(kind).widen(bits);
}

#define AW_FLOAT8_TO_(Integer)                                     \
    AW_PORTABLE_ explicit operator Integer() const {               \
        return aw_to_integer<Integer>((float)*this, aw_toward_rz); \
    }

// `explicitly` is the keyword in CUDA, and nothing in HIP.
#define AW_FLOAT8_TYPES_(One, Two, Four, kind, saturation, explicitly)                          \
    struct One {                                                                                \
        unsigned char __x;                                                                      \
        static constexpr auto __default_saturation = saturation;                                \
        static constexpr auto __default_interpret = kind;                                       \
        One() = default;                                                                        \
        template <class Number, class = decltype((float)Number())>                              \
        AW_PORTABLE_ explicitly One(Number x) : __x(aw_to_float8(x, true, kind)) {}             \
        AW_PORTABLE_ explicitly operator float() const { return aw_from_float8(__x, kind); }    \
        AW_PORTABLE_ explicit operator double() const { return (float)*this; }                  \
        AW_PORTABLE_ explicit operator __half() const { return __half((float)*this); }          \
        AW_PORTABLE_ explicit operator __nv_bfloat16() const {                                  \
            return __nv_bfloat16((float)*this);                                                 \
        }                                                                                       \
        AW_PORTABLE_ explicit operator bool() const { return (float)*this != 0; }               \
        AW_FLOAT8_TO_(char);                                                                    \
        AW_FLOAT8_TO_(signed char);                                                             \
        AW_FLOAT8_TO_(unsigned char);                                                           \
        AW_FLOAT8_TO_(short);                                                                   \
        AW_FLOAT8_TO_(unsigned short);                                                          \
        AW_FLOAT8_TO_(int);                                                                     \
        AW_FLOAT8_TO_(unsigned);                                                                \
        AW_FLOAT8_TO_(long);                                                                    \
        AW_FLOAT8_TO_(unsigned long);                                                           \
        AW_FLOAT8_TO_(long long);                                                               \
        AW_FLOAT8_TO_(unsigned long long);                                                      \
    };                                                                                          \
    struct Two {                                                                                \
        unsigned short __x;                                                                     \
        Two() = default;                                                                        \
        template <class Pair, class = decltype(Pair::y)>                                        \
        AW_PORTABLE_ explicitly Two(Pair v) : __x(aw_to_float8_pair(v, true, kind)) {}          \
        AW_PORTABLE_ explicitly operator float2() const {                                       \
            return {aw_from_float8(__x, kind), aw_from_float8(__x >> 8, kind)};                 \
        }                                                                                       \
        AW_PORTABLE_ explicit operator __half2() const {                                        \
            return __float22half2_rn(operator float2());                                        \
        }                                                                                       \
    };                                                                                          \
    struct Four {                                                                               \
        unsigned __x;                                                                           \
        Four() = default;                                                                       \
        template <class Pair>                                                                   \
        AW_PORTABLE_ Four(Pair low, Pair high)                                                  \
            : __x(Two(low).__x | (unsigned)Two(high).__x << 16) {}                              \
        AW_PORTABLE_ explicitly Four(float4 v) : Four(float2{v.x, v.y}, float2{v.z, v.w}) {}    \
        AW_PORTABLE_ explicitly Four(double4 v) : Four(double2{v.x, v.y}, double2{v.z, v.w}) {} \
        AW_PORTABLE_ explicitly operator float4() const {                                       \
            return {aw_from_float8(__x, kind), aw_from_float8(__x >> 8, kind),                  \
                    aw_from_float8(__x >> 16, kind), aw_from_float8(__x >> 24, kind)};          \
        }                                                                                       \
    };

// The functions, for either prefix.
#define AW_FLOAT8_FROM_(prefix, name, pair_name, Number, Raw, Pair)                                \
    AW_YIELDING_PORTABLE_ unsigned char prefix##cvt_##name##_to_fp8(Number x, int saturation,      \
                                                                    int kind) {                    \
        return aw_to_float8(x, saturation, kind);                                                  \
    }                                                                                              \
    AW_YIELDING_PORTABLE_ unsigned short prefix##cvt_##pair_name##_to_fp8x2(Raw v, int saturation, \
                                                                            int kind) {            \
        return aw_to_float8_pair(Pair(v), saturation, kind);                                       \
    }
#define AW_FLOAT8_FUNCTIONS_(prefix)                                                            \
    typedef unsigned char prefix##fp8_storage_t;                                                \
    typedef unsigned short prefix##fp8x2_storage_t;                                             \
    typedef unsigned prefix##fp8x4_storage_t;                                                   \
    AW_FLOAT8_FROM_(prefix, float, float2, float, float2, float2)                               \
    AW_FLOAT8_FROM_(prefix, double, double2, double, double2, double2)                          \
    AW_FLOAT8_FROM_(prefix, halfraw, halfraw2, __half_raw, __half2_raw, __half2)                \
    AW_FLOAT8_FROM_(prefix, bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw,   \
                    __nv_bfloat162)                                                             \
    AW_YIELDING_PORTABLE_ __half_raw prefix##cvt_fp8_to_halfraw(unsigned char bits, int kind) { \
        return __half(aw_from_float8(bits, kind));                                              \
    }                                                                                           \
    AW_YIELDING_PORTABLE_ __half2_raw prefix##cvt_fp8x2_to_halfraw2(unsigned short bits,        \
                                                                    int kind) {                 \
        return __floats2half2_rn(aw_from_float8(bits, kind), aw_from_float8(bits >> 8, kind));  \
    }
