// The functions and operators of a 16-bit type and its pair. It follows aw_float16_types.cuh.
#define AW_FUNCTION_ AW_YIELDING_PORTABLE_

// `n` is nothing for one number, and 2 for a pair. Nothing is ever fused, so _rn changes nothing.
#define AW_ARITHMETIC_(T, n, Bits, signs)                                                          \
    AW_FUNCTION_ T __hneg##n(T a) { return aw_bits_as<T>((Bits)(aw_bits_of(a) ^ signs)); }         \
    AW_FUNCTION_ T __habs##n(T a) { return aw_bits_as<T>((Bits)(aw_bits_of(a) & ~signs)); }        \
    AW_FUNCTION_ T __hadd##n(T a, T b) {                                                           \
        return aw_bits_as<T>(AW_OF_::add(aw_bits_of(a), aw_bits_of(b)));                           \
    }                                                                                              \
    AW_FUNCTION_ T __hsub##n(T a, T b) { return __hadd##n(a, __hneg##n(b)); }                      \
    AW_FUNCTION_ T __hmul##n(T a, T b) {                                                           \
        return aw_bits_as<T>(AW_OF_::multiply(aw_bits_of(a), aw_bits_of(b)));                      \
    }                                                                                              \
    AW_FUNCTION_ T __hfma##n(T a, T b, T c) {                                                      \
        return aw_bits_as<T>(AW_OF_::fma(aw_bits_of(a), aw_bits_of(b), aw_bits_of(c)));            \
    }                                                                                              \
    AW_FUNCTION_ T __hadd##n##_rn(T a, T b) { return __hadd##n(a, b); }                            \
    AW_FUNCTION_ T __hsub##n##_rn(T a, T b) { return __hsub##n(a, b); }                            \
    AW_FUNCTION_ T __hmul##n##_rn(T a, T b) { return __hmul##n(a, b); }                            \
    AW_FUNCTION_ T __hadd##n##_sat(T a, T b) { return aw_to_unit_range(__hadd##n(a, b)); }         \
    AW_FUNCTION_ T __hsub##n##_sat(T a, T b) { return aw_to_unit_range(__hsub##n(a, b)); }         \
    AW_FUNCTION_ T __hmul##n##_sat(T a, T b) { return aw_to_unit_range(__hmul##n(a, b)); }         \
    AW_FUNCTION_ T __hfma##n##_sat(T a, T b, T c) { return aw_to_unit_range(__hfma##n(a, b, c)); } \
    AW_FUNCTION_ T __hfma##n##_relu(T a, T b, T c) {                                               \
        return __hmax##n##_nan(__hfma##n(a, b, c), T());                                           \
    }

// `result` is an expression in a and b.
#define AW_BOTH_1_(name, pair_name, result)             \
    AW_FUNCTION_ AW_T_ name(AW_T_ a) { return result; } \
    AW_FUNCTION_ AW_T2_ pair_name(AW_T2_ a) { return {name(a.x), name(a.y)}; }
#define AW_BOTH_2_(name, pair_name, result)                      \
    AW_FUNCTION_ AW_T_ name(AW_T_ a, AW_T_ b) { return result; } \
    AW_FUNCTION_ AW_T2_ pair_name(AW_T2_ a, AW_T2_ b) { return {name(a.x, b.x), name(a.y, b.y)}; }

AW_FUNCTION_ bool __hisnan(AW_T_ a) { return (a.__x & 0x7fffu) > AW_OF_::infinity; }
AW_FUNCTION_ int __hisinf(AW_T_ a) {
    return (a.__x & 0x7fffu) != AW_OF_::infinity ? 0 : a.__x >> 15 ? -1 : 1;
}

// A pair's comparison gives 1 or 0 in each half.
AW_FUNCTION_ AW_T2_ AW_NAME_(aw_, _truths)(bool x, bool y) {
    return aw_bits_as<AW_T2_>((x ? +AW_OF_::one : 0) | (y ? AW_OF_::one << 16 : 0));
}

AW_FUNCTION_ AW_T2_ __hisnan2(AW_T2_ a) {
    return AW_NAME_(aw_, _truths)(__hisnan(a.x), __hisnan(a.y));
}

AW_BOTH_1_(aw_to_unit_range, aw_to_unit_range,
           (float)a > 1   ? AW_T_(AW_RAW_{AW_OF_::one})
           : (float)a > 0 ? a
                          : AW_T_())
AW_BOTH_2_(__hmax, __hmax2, AW_RAW_{AW_OF_::max(a.__x, b.__x)})
AW_BOTH_2_(__hmin, __hmin2, AW_RAW_{AW_OF_::min(a.__x, b.__x)})
AW_BOTH_2_(__hmax_nan, __hmax2_nan,
           __hisnan(a) || __hisnan(b) ? AW_T_(AW_RAW_{0x7fff}) : __hmax(a, b))
AW_BOTH_2_(__hmin_nan, __hmin2_nan,
           __hisnan(a) || __hisnan(b) ? AW_T_(AW_RAW_{0x7fff}) : __hmin(a, b))
AW_BOTH_2_(__hdiv, __h2div, AW_T_((float)a / (float)b))
AW_ARITHMETIC_(AW_T_, , unsigned short, 0x8000u)
AW_ARITHMETIC_(AW_T2_, 2, unsigned, 0x80008000u)

// a * b + c, for complex numbers.
AW_FUNCTION_ AW_T2_ __hcmadd(AW_T2_ a, AW_T2_ b, AW_T2_ c) {
    return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)),
            __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// Those whose names end in u are also true of a NaN.
#define AW_COMPARISON_(name, result)                                                          \
    AW_FUNCTION_ bool __h##name(AW_T_ first, AW_T_ second) {                                  \
        const float a = (float)first, b = (float)second;                                      \
        return result;                                                                        \
    }                                                                                         \
    AW_FUNCTION_ bool __hb##name##2(AW_T2_ a, AW_T2_ b) {                                     \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                    \
    }                                                                                         \
    AW_FUNCTION_ AW_T2_ __h##name##2(AW_T2_ a, AW_T2_ b) {                                    \
        return AW_NAME_(aw_, _truths)(__h##name(a.x, b.x), __h##name(a.y, b.y));              \
    }                                                                                         \
    AW_FUNCTION_ unsigned __h##name##2_mask(AW_T2_ a, AW_T2_ b) {                             \
        return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0); \
    }

AW_COMPARISON_(eq, a == b)
AW_COMPARISON_(ne, (a < b) || (a > b))
AW_COMPARISON_(lt, a < b)
AW_COMPARISON_(le, a <= b)
AW_COMPARISON_(gt, a > b)
AW_COMPARISON_(ge, a >= b)
AW_COMPARISON_(equ, !(a < b) && !(a > b))
AW_COMPARISON_(neu, a != b)
AW_COMPARISON_(ltu, !(a >= b))
AW_COMPARISON_(leu, !(a > b))
AW_COMPARISON_(gtu, !(a <= b))
AW_COMPARISON_(geu, !(a < b))

#define AW_BY_FLOAT_(name, result) AW_BOTH_1_(h##name, h2##name, AW_T_(result))

AW_BY_FLOAT_(trunc, truncf((float)a))
AW_BY_FLOAT_(ceil, ceilf((float)a))
AW_BY_FLOAT_(floor, floorf((float)a))
AW_BY_FLOAT_(rint, rintf((float)a))
AW_BY_FLOAT_(sqrt, sqrtf((float)a))
AW_BY_FLOAT_(rsqrt, 1 / sqrtf((float)a))
AW_BY_FLOAT_(rcp, 1 / (float)a)
AW_BY_FLOAT_(log, logf((float)a))
AW_BY_FLOAT_(log2, log2f((float)a))
AW_BY_FLOAT_(log10, log10f((float)a))
AW_BY_FLOAT_(exp, expf((float)a))
AW_BY_FLOAT_(exp2, exp2f((float)a))
AW_BY_FLOAT_(exp10, powf(10.0f, (float)a))
AW_BY_FLOAT_(sin, sinf((float)a))
AW_BY_FLOAT_(cos, cosf((float)a))
AW_BY_FLOAT_(tanh, tanhf((float)a))
AW_BY_FLOAT_(tanh_approx, tanhf((float)a))

#define AW_OPERATOR_(T, symbol, function)                                             \
    AW_FUNCTION_ T operator symbol(const T &a, const T &b) { return function(a, b); } \
    AW_FUNCTION_ T &operator symbol##=(T &a, const T &b) { return a = function(a, b); }
#define AW_RELATION_(T, symbol, function) \
    AW_FUNCTION_ bool operator symbol(const T &a, const T &b) { return function(a, b); }
#define AW_OPERATORS_(T, n, divide, b, ones)                                              \
    AW_OPERATOR_(T, +, __hadd##n)                                                         \
    AW_OPERATOR_(T, -, __hsub##n)                                                         \
    AW_OPERATOR_(T, *, __hmul##n)                                                         \
    AW_OPERATOR_(T, /, divide)                                                            \
    AW_RELATION_(T, ==, __h##b##eq##n)                                                    \
    AW_RELATION_(T, !=, __h##b##neu##n)                                                   \
    AW_RELATION_(T, <, __h##b##lt##n)                                                     \
    AW_RELATION_(T, <=, __h##b##le##n)                                                    \
    AW_RELATION_(T, >, __h##b##gt##n)                                                     \
    AW_RELATION_(T, >=, __h##b##ge##n) AW_FUNCTION_ T operator+(const T &a) { return a; } \
    AW_FUNCTION_ T operator-(const T &a) { return __hneg##n(a); }                         \
    AW_FUNCTION_ T &operator++(T &a) { return a += T(ones); }                             \
    AW_FUNCTION_ T &operator--(T &a) { return a -= T(ones); }                             \
    AW_FUNCTION_ T operator++(T &a, int) {                                                \
        const T old = a;                                                                  \
        ++a;                                                                              \
        return old;                                                                       \
    }                                                                                     \
    AW_FUNCTION_ T operator--(T &a, int) {                                                \
        const T old = a;                                                                  \
        --a;                                                                              \
        return old;                                                                       \
    }

AW_OPERATORS_(AW_T_, , __hdiv, , AW_RAW_{AW_OF_::one})
AW_OPERATORS_(AW_T2_, 2, __h2div, b, (AW_RAW2_{AW_OF_::one, AW_OF_::one}))

#ifdef AW_WARP_SIZE // not in a plain C++ file
#if defined(AW_HAS_PTX_) && __CUDA_ARCH__ >= AW_ATOMIC_SINCE_
#define AW_ADD_BY_PTX_(T, r, n)                                        \
    if (AW_HAS_PTX_) {                                                 \
        auto bits = aw_bits_of(value);                                 \
        asm volatile("atom.add.noftz." AW_PTX_TYPE_ n " %0, [%1], %0;" \
                     : "+" r(bits)                                     \
                     : "l"(at)                                         \
                     : "memory");                                      \
        return aw_bits_as<T>(bits);                                    \
    }
#else
#define AW_ADD_BY_PTX_(...)
#endif
#define AW_ATOMIC_ADD_(T, r, n)                \
    AW_YIELDING_ T atomicAdd(T *at, T value) { \
        AW_ADD_BY_PTX_(T, r, n)                \
        return aw_atomic_add_16(at, value);    \
    }                                          \
    AW_YIELDING_ T unsafeAtomicAdd(T *at, T value) { return atomicAdd(at, value); }

AW_ATOMIC_ADD_(AW_T_, "h", "")
AW_ATOMIC_ADD_(AW_T2_, "r", "x2")
#undef AW_ADD_BY_PTX_
#endif

// Elsewhere these take any type.
#ifdef AW_CUDA
#define AW_SHUFFLE_16_(T, name, Offset)                                                           \
    AW_YIELDING_ T name(unsigned mask, T value, Offset offset, int width = 32) {                  \
        return aw_bits_as<T>(                                                                     \
            (decltype(aw_bits_of(value)))name(mask, (unsigned)aw_bits_of(value), offset, width)); \
    }
#define AW_LOAD_16_(T, name)                                              \
    AW_YIELDING_ T name(const T *at) {                                    \
        return aw_bits_as<T>(name((const aw_word<sizeof(T)>::type *)at)); \
    }
#define AW_STORE_16_(T, name)                                    \
    AW_YIELDING_ void name(T *at, T value) {                     \
        name((aw_word<sizeof(T)>::type *)at, aw_bits_of(value)); \
    }
#define AW_MOVES_16_(T)                           \
    AW_SHUFFLE_16_(T, __shfl_sync, int)           \
    AW_SHUFFLE_16_(T, __shfl_up_sync, unsigned)   \
    AW_SHUFFLE_16_(T, __shfl_xor_sync, int)       \
    AW_SHUFFLE_16_(T, __shfl_down_sync, unsigned) \
    AW_LOAD_16_(T, __ldg)                         \
    AW_LOAD_16_(T, __ldca)                        \
    AW_LOAD_16_(T, __ldcg)                        \
    AW_LOAD_16_(T, __ldcs)                        \
    AW_LOAD_16_(T, __ldlu)                        \
    AW_LOAD_16_(T, __ldcv)                        \
    AW_STORE_16_(T, __stwb) AW_STORE_16_(T, __stcg) AW_STORE_16_(T, __stcs) AW_STORE_16_(T, __stwt)

AW_MOVES_16_(AW_T_)
AW_MOVES_16_(AW_T2_)
#elif defined(AW_HIP)
#define AW_SHUFFLE_16_(T, name, Offset)                                                     \
    AW_YIELDING_ T name(T value, Offset offset, int width = AW_WARP_SIZE) {                 \
        return aw_bits_as<T>(                                                               \
            (decltype(aw_bits_of(value)))name((unsigned)aw_bits_of(value), offset, width)); \
    }
#define AW_MOVES_16_(T)                    \
    AW_SHUFFLE_16_(T, __shfl, int)         \
    AW_SHUFFLE_16_(T, __shfl_up, unsigned) \
    AW_SHUFFLE_16_(T, __shfl_xor, int)     \
    AW_SHUFFLE_16_(T, __shfl_down, unsigned) AW_YIELDING_ T __ldg(const T *at) { return *at; }

AW_MOVES_16_(AW_T_)
AW_MOVES_16_(AW_T2_)
#endif

#undef AW_T_
#undef AW_T2_
#undef AW_RAW_
#undef AW_RAW2_
#undef AW_FORMAT_
#undef AW_NAME_
#undef AW_IMPLICIT_
#undef AW_PTX_TYPE_
#undef AW_ATOMIC_SINCE_
