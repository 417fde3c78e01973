// A 16-bit type and its pair. It is read once for half and once for bfloat16, with these defined:
//
//     AW_T_, AW_T2_        __half, __half2
//     AW_RAW_, AW_RAW2_    __half_raw, __half2_raw
//     AW_FORMAT_           aw_half_format
//     AW_NAME_(a, b)       a##half##b
//     AW_IMPLICIT_         nothing, or explicit if the program has turned conversions off
#define AW_OF_ aw_arithmetic<AW_FORMAT_>

struct alignas(2) AW_RAW_ {
    unsigned short x;
};

struct alignas(4) AW_RAW2_ {
    unsigned short x, y;
};

#define AW_FROM_(Number, bits) \
    AW_IMPLICIT_ AW_PORTABLE_ AW_T_(Number x) : aw_float16<AW_FORMAT_>{bits} {}
#define AW_TO_(Integer)                                                      \
    AW_IMPLICIT_ AW_PORTABLE_ operator Integer() const {                     \
        return aw_to_integer<Integer>(AW_FORMAT_::widen(__x), aw_toward_rz); \
    }
#define AW_FROM_AND_TO_(Integer) \
    AW_FROM_(Integer, AW_FORMAT_::narrow(aw_integer_to_odd(x))) AW_TO_(Integer)

struct AW_T_ : aw_float16<AW_FORMAT_> {
    AW_T_() = default;
    AW_PORTABLE_ constexpr AW_T_(const AW_RAW_ &raw) : aw_float16<AW_FORMAT_>{raw.x} {}
    template <class Other>
    AW_PORTABLE_ explicit AW_T_(aw_float16<Other> other) : AW_T_(Other::widen(other.__x)) {}
    AW_FROM_(float, AW_FORMAT_::narrow(x))
    AW_FROM_(double, AW_FORMAT_::narrow(aw_round_to_odd(x)))

    // clang-format off
    AW_FROM_AND_TO_(int) AW_FROM_AND_TO_(long) AW_FROM_AND_TO_(long long)
    AW_FROM_AND_TO_(unsigned) AW_FROM_AND_TO_(unsigned long) AW_FROM_AND_TO_(unsigned long long)
    AW_TO_(char) AW_TO_(signed char) AW_TO_(unsigned char) AW_TO_(short) AW_TO_(unsigned short)
    AW_IMPLICIT_ AW_PORTABLE_ operator float() const { return AW_FORMAT_::widen(__x); }
    // clang-format on
    AW_IMPLICIT_ AW_PORTABLE_ constexpr operator bool() const { return (__x & 0x7fff) != 0; }

    // Volatile values go by way of the raw type.
    AW_PORTABLE_ operator AW_RAW_() const volatile { return {__x}; }
    AW_PORTABLE_ operator AW_RAW_() const { return {__x}; }
    template <int = 0>
    AW_PORTABLE_ AW_T_(const volatile AW_T_ &other) : aw_float16<AW_FORMAT_>{other.__x} {}
    template <int = 0> AW_PORTABLE_ void operator=(const AW_T_ &other) volatile { __x = other.__x; }
};

struct alignas(4) AW_T2_ {
    AW_T_ x, y;
    AW_T2_() = default;
    AW_PORTABLE_ constexpr AW_T2_(const AW_T_ &x, const AW_T_ &y) : x(x), y(y) {}
    AW_PORTABLE_ constexpr AW_T2_(const AW_RAW2_ &raw) : x(AW_RAW_{raw.x}), y(AW_RAW_{raw.y}) {}
    AW_PORTABLE_ operator AW_RAW2_() const { return {x.__x, y.__x}; }
#ifdef AW_CC_HIP // where a pair is a vector of Clang's, which a number fills
    template <class Number, class = char[__is_arithmetic(Number) ? 1 : -1]>
    AW_PORTABLE_ explicit AW_T2_(Number both) : x(both), y(both) {}
#endif
};

AW_PORTABLE_ unsigned short aw_bits_of(AW_T_ a) { return a.__x; }
AW_PORTABLE_ unsigned aw_bits_of(AW_T2_ a) { return aw_bits_as<unsigned>(a); }

// Each of the 4 directions, to and from an integer.
#define AW_CONVERT_(name, Integer, mode)                                       \
    AW_YIELDING_PORTABLE_ Integer AW_NAME_(__, 2##name##_##mode)(AW_T_ a) {    \
        return aw_to_integer<Integer>(AW_OF_::widen(a.__x), aw_toward_##mode); \
    }                                                                          \
    AW_YIELDING_PORTABLE_ AW_T_ AW_NAME_(__##name##2, _##mode)(Integer x) {    \
        return AW_RAW_{AW_OF_::round(aw_integer_to_odd(x), aw_toward_##mode)}; \
    }
#define AW_CONVERSIONS_(name, Integer) \
    AW_CONVERT_(name, Integer, rn)     \
    AW_CONVERT_(name, Integer, rz) AW_CONVERT_(name, Integer, rd) AW_CONVERT_(name, Integer, ru)

AW_CONVERSIONS_(short, short)
AW_CONVERSIONS_(ushort, unsigned short)
AW_CONVERSIONS_(int, int)
AW_CONVERSIONS_(uint, unsigned)
AW_CONVERSIONS_(ll, long long)
AW_CONVERSIONS_(ull, unsigned long long)

#define AW_F_(Result, before, after) AW_YIELDING_PORTABLE_ Result AW_NAME_(before, after)

AW_F_(signed char, __, 2char_rz)(AW_T_ a) { return (signed char)a; }
AW_F_(unsigned char, __, 2uchar_rz)(AW_T_ a) { return (unsigned char)a; }
AW_F_(float, __, 2float)(AW_T_ a) { return (float)a; }
AW_F_(AW_T_, __double2, )(double x) { return AW_T_(x); }
AW_F_(AW_T_, __float2, )(float x) { return AW_T_(x); }
AW_F_(AW_T_, __float2, _rn)(float x) { return AW_T_(x); }
AW_F_(AW_T_, __float2, _rz)(float x) { return AW_RAW_{AW_OF_::round(x, aw_toward_rz)}; }
AW_F_(AW_T_, __float2, _rd)(float x) { return AW_RAW_{AW_OF_::round(x, aw_toward_rd)}; }
AW_F_(AW_T_, __float2, _ru)(float x) { return AW_RAW_{AW_OF_::round(x, aw_toward_ru)}; }
AW_F_(short, __, _as_short)(AW_T_ a) { return (short)a.__x; }
AW_F_(unsigned short, __, _as_ushort)(AW_T_ a) { return a.__x; }
AW_F_(AW_T_, __short_as_, )(short bits) { return AW_RAW_{(unsigned short)bits}; }
AW_F_(AW_T_, __ushort_as_, )(unsigned short bits) { return AW_RAW_{bits}; }

AW_F_(AW_T2_, __floats2, 2_rn)(float x, float y) {
    return aw_bits_as<AW_T2_>(AW_OF_::narrow(x, y));
}
AW_F_(AW_T2_, __float22, 2_rn)(float2 v) { return AW_NAME_(__floats2, 2_rn)(v.x, v.y); }
AW_F_(AW_T2_, __float2, 2_rn)(float x) { return {AW_T_(x), AW_T_(x)}; }
AW_F_(float2, __, 22float2)(AW_T2_ a) { return make_float2((float)a.x, (float)a.y); }
AW_F_(AW_T2_, make_, 2)(AW_T_ x, AW_T_ y) { return {x, y}; }
AW_F_(AW_T2_, __halves2, 2)(AW_T_ x, AW_T_ y) { return {x, y}; }
AW_F_(AW_T_, __low2, )(AW_T2_ a) { return a.x; }
AW_F_(AW_T_, __high2, )(AW_T2_ a) { return a.y; }
AW_F_(AW_T2_, __low2, 2)(AW_T2_ a) { return {a.x, a.x}; }
AW_F_(AW_T2_, __high2, 2)(AW_T2_ a) { return {a.y, a.y}; }
AW_F_(AW_T2_, __lows2, 2)(AW_T2_ a, AW_T2_ b) { return {a.x, b.x}; }
AW_F_(AW_T2_, __highs2, 2)(AW_T2_ a, AW_T2_ b) { return {a.y, b.y}; }
AW_YIELDING_PORTABLE_ AW_T2_ __lowhigh2highlow(AW_T2_ a) { return {a.y, a.x}; }
AW_YIELDING_PORTABLE_ float __low2float(AW_T2_ a) { return (float)a.x; }
AW_YIELDING_PORTABLE_ float __high2float(AW_T2_ a) { return (float)a.y; }
