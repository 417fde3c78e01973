// CUDA's intrinsics that treat a word as two or four small integers. They are templates, which cost
// little until they are called.
template <class Part> AW_INLINE_ int aw_part(unsigned word, int i) {
    return (Part)(word >> 8 * sizeof(Part) * i);
}

template <class Part> AW_INLINE_ int aw_clamp_part(int x) {
    const int values = 1 << 8 * sizeof(Part), low = Part(-1) < 0 ? -values / 2 : 0;
    return x < low ? low : x >= low + values ? low + values - 1 : x;
}

template <class Part, class Operation>
AW_INLINE_ unsigned aw_each_part(unsigned a, unsigned b, Operation operation) {
    unsigned all = 0;
    for (int i = 0, bits = 8 * sizeof(Part); i * bits < 32; i++)
        all |= (operation(aw_part<Part>(a, i), aw_part<Part>(b, i)) & ~(~0u << bits)) << i * bits;
    return all;
}

template <class Part> AW_INLINE_ unsigned aw_sum_of_parts(unsigned word) {
    unsigned sum = 0;
    for (unsigned i = 0; i < 4 / sizeof(Part); i++) sum += aw_part<Part>(word, i);
    return sum;
}

// `result` is an expression in x and y, the parts of the two words.
#define AW_SIMD_(name, Type, result)                                                 \
    template <class Part = Type> AW_INLINE_ unsigned name(unsigned a, unsigned b) {  \
        return aw_each_part<Part>(a, b, [](int x, int y) { return (int)(result); }); \
    }
#define AW_SIMD_SIGNED_(name, result)                                                         \
    AW_SIMD_(name##2, short, result)                                                          \
    template <class Part = signed char> AW_INLINE_ unsigned name##4(unsigned a, unsigned b) { \
        return name##2 < Part > (a, b);                                                       \
    }
#define AW_SIMD_UNSIGNED_(name, result)                                                         \
    AW_SIMD_(name##2, unsigned short, result)                                                   \
    template <class Part = unsigned char> AW_INLINE_ unsigned name##4(unsigned a, unsigned b) { \
        return name##2 < Part > (a, b);                                                         \
    }
#define AW_SIMD_EITHER_(name, result) \
    AW_SIMD_SIGNED_(name##s, result) AW_SIMD_UNSIGNED_(name##u, result)
#define AW_SIMD_ORDER_(name, symbol) \
    AW_SIMD_EITHER_(__vset##name, x symbol y) AW_SIMD_EITHER_(__vcmp##name, -(x symbol y))

AW_SIMD_UNSIGNED_(__vadd, x + y)
AW_SIMD_UNSIGNED_(__vsub, x - y)
AW_SIMD_SIGNED_(__vaddss, aw_clamp_part<Part>(x + y))
AW_SIMD_SIGNED_(__vsubss, aw_clamp_part<Part>(x - y))
AW_SIMD_UNSIGNED_(__vaddus, aw_clamp_part<Part>(x + y))
AW_SIMD_UNSIGNED_(__vsubus, aw_clamp_part<Part>(x - y))
AW_SIMD_UNSIGNED_(__vhaddu, (x + y) / 2)
AW_SIMD_EITHER_(__vavg, (x + y + (x + y >= 0)) >> 1)
AW_SIMD_EITHER_(__vabsdiff, x > y ? x - y : y - x)
AW_SIMD_EITHER_(__vmin, y < x ? y : x)
AW_SIMD_EITHER_(__vmax, y > x ? y : x)
AW_SIMD_UNSIGNED_(__vseteq, x == y)
AW_SIMD_UNSIGNED_(__vsetne, x != y)
AW_SIMD_UNSIGNED_(__vcmpeq, -(x == y))
AW_SIMD_UNSIGNED_(__vcmpne, -(x != y))
AW_SIMD_ORDER_(lt, <)
AW_SIMD_ORDER_(le, <=)
AW_SIMD_ORDER_(gt, >)
AW_SIMD_ORDER_(ge, >=)

#define AW_SIMD_DERIVED_(n, Signed, Unsigned)                                              \
    template <class S = Signed> AW_INLINE_ unsigned __vneg##n(unsigned a) {                \
        return __vsub2<S>(0, a);                                                           \
    }                                                                                      \
    template <class S = Signed> AW_INLINE_ unsigned __vnegss##n(unsigned a) {              \
        return __vsubss2<S>(0, a);                                                         \
    }                                                                                      \
    template <class S = Signed> AW_INLINE_ unsigned __vabs##n(unsigned a) {                \
        return __vabsdiffs2<S>(a, 0);                                                      \
    }                                                                                      \
    template <class S = Signed> AW_INLINE_ unsigned __vabsss##n(unsigned a) {              \
        return __vmaxs2<S>(a, __vsubss2<S>(0, a));                                         \
    }                                                                                      \
    template <class S = Signed> AW_INLINE_ unsigned __vsads##n(unsigned a, unsigned b) {   \
        return aw_sum_of_parts<Unsigned>(__vabsdiffs2<S>(a, b));                           \
    }                                                                                      \
    template <class U = Unsigned> AW_INLINE_ unsigned __vsadu##n(unsigned a, unsigned b) { \
        return aw_sum_of_parts<U>(__vabsdiffu2<U>(a, b));                                  \
    }

AW_SIMD_DERIVED_(2, short, unsigned short)
AW_SIMD_DERIVED_(4, signed char, unsigned char)

// Dot products. The bytes of `b` from `first` on meet the parts of `a`.
template <class A, class B>
AW_INLINE_ unsigned aw_dot(unsigned a, unsigned b, unsigned sum, int first) {
#ifdef AW_CC
    if (AW_IS_NVIDIA_ && sizeof(A) == 1) {
        if (A(-1) < 0)
            asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
        else
            asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
        return sum;
    }
#endif
    for (unsigned i = 0; i < 4 / sizeof(A); i++) sum += aw_part<A>(a, i) * aw_part<B>(b, first + i);
    return sum;
}

#define AW_DOT_(name, T, Vector, Bytes, Part, Byte, first)                                    \
    template <class A = Part> AW_INLINE_ T name(T a, T b, T sum) {                            \
        return aw_dot<A, Byte>(a, b, sum, first);                                             \
    }                                                                                         \
    template <class A = Part> AW_INLINE_ T name(Vector a, Bytes b, T sum) {                   \
        return aw_dot<A, Byte>(aw_bits_as<unsigned>(a), aw_bits_as<unsigned>(b), sum, first); \
    }

AW_DOT_(__dp4a, int, char4, char4, signed char, signed char, 0)
AW_DOT_(__dp4a, unsigned, uchar4, uchar4, unsigned char, unsigned char, 0)
AW_DOT_(__dp2a_lo, int, short2, char4, short, signed char, 0)
AW_DOT_(__dp2a_lo, unsigned, ushort2, uchar4, unsigned short, unsigned char, 0)
AW_DOT_(__dp2a_hi, int, short2, char4, short, signed char, 2)
AW_DOT_(__dp2a_hi, unsigned, ushort2, uchar4, unsigned short, unsigned char, 2)

// The steps of dynamic programming. With _relu, a result below 0 is 0.
template <class Part>
AW_PORTABLE_ unsigned aw_pick(unsigned a, unsigned b, bool is_max, bool *is_a) {
    unsigned all = 0, bits = 8 * sizeof(Part);
    for (unsigned shift = 0; shift < 32; shift += bits, is_a++) {
        Part x = a >> shift, y = b >> shift;
        *is_a = is_max ? x >= y : x <= y;
        all |= (*is_a ? a : b) & ~0u >> (32 - bits) << shift;
    }
    return all;
}

template <class Part> AW_PORTABLE_ unsigned aw_pick(unsigned a, unsigned b, bool is_max) {
    bool is_a[2];
    return aw_pick<Part>(a, b, is_max, is_a);
}

template <class Part> AW_PORTABLE_ unsigned aw_add_parts(unsigned a, unsigned b) {
    return sizeof(Part) == 4 ? a + b : ((a + b) & 0xffff) | ((a >> 16) + (b >> 16)) << 16;
}

#define AW_STEP_(name, T, Type, result, ...) \
    template <class Part = Type> AW_PORTABLE_ T name(__VA_ARGS__) { return result; }
#define AW_STEPS_(which, suffix, T, Type, is_max)                                  \
    AW_STEP_(__vi##which##3_##suffix, T, Type,                                     \
             aw_pick<Part>(aw_pick<Part>(a, b, is_max), c, is_max), T a, T b, T c) \
    AW_STEP_(__viadd##which##_##suffix, T, Type,                                   \
             aw_pick<Part>(aw_add_parts<Part>(a, b), c, is_max), T a, T b, T c)
#define AW_SIGNED_STEPS_(which, suffix, T, Type, is_max)                                    \
    AW_STEPS_(which, suffix, T, Type, is_max)                                               \
    AW_STEP_(__vi##which##_##suffix##_relu, T, Type,                                        \
             aw_pick<Part>(aw_pick<Part>(a, b, is_max), 0, true), T a, T b)                 \
    AW_STEP_(__vi##which##3_##suffix##_relu, T, Type,                                       \
             aw_pick<Part>(__vi##which##3_##suffix<Part>(a, b, c), 0, true), T a, T b, T c) \
    AW_STEP_(__viadd##which##_##suffix##_relu, T, Type,                                     \
             aw_pick<Part>(__viadd##which##_##suffix<Part>(a, b, c), 0, true), T a, T b, T c)
#define AW_TELLING_STEPS_(which, sign, T, Short, is_max)                                   \
    AW_STEP_(__vib##which##_##sign##32, T, T, aw_pick<Part>(a, b, is_max, is_a), T a, T b, \
             bool *is_a)                                                                   \
    template <class Part = Short>                                                          \
    AW_PORTABLE_ unsigned __vib##which##_##sign##16x2(unsigned a, unsigned b, bool *high,  \
                                                      bool *low) {                         \
        bool is_a[2];                                                                      \
        unsigned picked = aw_pick<Part>(a, b, is_max, is_a);                               \
        *low = is_a[0];                                                                    \
        *high = is_a[1];                                                                   \
        return picked;                                                                     \
    }
#define AW_ALL_STEPS_(which, is_max)                          \
    AW_SIGNED_STEPS_(which, s32, int, int, is_max)            \
    AW_SIGNED_STEPS_(which, s16x2, unsigned, short, is_max)   \
    AW_STEPS_(which, u32, unsigned, unsigned, is_max)         \
    AW_STEPS_(which, u16x2, unsigned, unsigned short, is_max) \
    AW_TELLING_STEPS_(which, s, int, short, is_max)           \
    AW_TELLING_STEPS_(which, u, unsigned, unsigned short, is_max)

AW_ALL_STEPS_(max, true)
AW_ALL_STEPS_(min, false)
