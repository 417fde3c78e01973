// The types and constants of C's standard headers. The 64-bit types are long long everywhere,
// because hipRTC 6 has them so, and because the atomics take those.
#ifndef AW_STANDARD_CUH
#define AW_STANDARD_CUH
#include "aw_common.cuh"

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
typedef ptrdiff_t intptr_t;
typedef size_t uintptr_t;

namespace std {
using ::int8_t, ::int16_t, ::int32_t, ::int64_t, ::intptr_t, ::ptrdiff_t;
using ::uint8_t, ::uint16_t, ::uint32_t, ::uint64_t, ::uintptr_t, ::size_t;
} // namespace std

#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295u
#define INT64_MIN (-9223372036854775807ll - 1)
#define INT64_MAX 9223372036854775807ll
#define UINT64_MAX 18446744073709551615ull
#define INT64_C(value) value##ll
#define UINT64_C(value) value##ull
#define SIZE_MAX (~(size_t)0)

// A vendor's compiler may have some of these.
#undef NULL
#undef CHAR_BIT
#undef INT_MIN
#undef INT_MAX
#undef UINT_MAX
#undef INFINITY
#undef NAN
#define NULL nullptr
#define CHAR_BIT 8
#define INT_MIN INT32_MIN
#define INT_MAX INT32_MAX
#define UINT_MAX UINT32_MAX
#define LLONG_MIN INT64_MIN
#define LLONG_MAX INT64_MAX
#define ULLONG_MAX UINT64_MAX

// NVRTC has had __builtin_bit_cast only since 12.3. Before that, 0 / 0 is a NaN with the sign set.
#if defined(AW_CUDA) && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 3
#define INFINITY (1.0f / 0.0f)
#define NAN (-(0.0f / 0.0f))
#else
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#endif

#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define FLT_EPSILON 0x1p-23f
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_EPSILON 0x1p-52

#define M_E 2.7182818284590452354
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_SQRT2 1.41421356237309504880

#endif
