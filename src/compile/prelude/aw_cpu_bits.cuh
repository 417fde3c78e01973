// CUDA's conversion intrinsics.
inline int __float_as_int(float x) { return aw_bits_as<int>(x); }
inline unsigned __float_as_uint(float x) { return aw_bits_as<unsigned>(x); }
inline float __int_as_float(int x) { return aw_bits_as<float>(x); }
inline float __uint_as_float(unsigned x) { return aw_bits_as<float>(x); }
inline long long __double_as_longlong(double x) { return aw_bits_as<long long>(x); }
inline double __longlong_as_double(long long x) { return aw_bits_as<double>(x); }
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }

inline double __hiloint2double(int high, int low) {
    return aw_bits_as<double>((unsigned long long)high << 32 | (unsigned)low);
}

// A GPU's conversions saturate, and make NaN zero.
template <class T> T aw_saturate(double x, T low, T high) {
    return x != x ? 0 : x <= (double)low ? low : x >= (double)high ? high : (T)x;
}

#define AW_TO_INTEGER_(name, T, low, high)                                                 \
    inline T name##_rn(double x) { return aw_saturate<T>(__builtin_rint(x), low, high); }  \
    inline T name##_rz(double x) { return aw_saturate<T>(x, low, high); }                  \
    inline T name##_rd(double x) { return aw_saturate<T>(__builtin_floor(x), low, high); } \
    inline T name##_ru(double x) { return aw_saturate<T>(__builtin_ceil(x), low, high); }
#define AW_TO_INTEGERS_(from)                                                           \
    AW_TO_INTEGER_(__##from##2int, int, -__INT_MAX__ - 1, __INT_MAX__)                  \
    AW_TO_INTEGER_(__##from##2uint, unsigned, 0, ~0u)                                   \
    AW_TO_INTEGER_(__##from##2ll, long long, -__LONG_LONG_MAX__ - 1, __LONG_LONG_MAX__) \
    AW_TO_INTEGER_(__##from##2ull, unsigned long long, 0, ~0ull)

AW_TO_INTEGERS_(float)
AW_TO_INTEGERS_(double)

inline float __int2float_rn(int x) { return x; }
inline float __uint2float_rn(unsigned x) { return x; }
inline float __ll2float_rn(long long x) { return x; }
inline float __ull2float_rn(unsigned long long x) { return x; }
inline float __double2float_rn(double x) { return x; }
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }
inline double __ll2double_rn(long long x) { return x; }
inline double __ull2double_rn(unsigned long long x) { return x; }
