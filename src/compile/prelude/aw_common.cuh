// What the language's headers are written with, on every compiler.
#ifndef AW_COMMON_CUH
#define AW_COMMON_CUH

// AW_INLINE_ marks a device function, and AW_PORTABLE_ one that the host may call too. Without
// debug information of their own, they show up at the caller's line.
#if defined(__CUDA__) && defined(__clang__)
#define AW_INLINE_ __attribute__((device, always_inline, nodebug)) inline
#define AW_PORTABLE_ __attribute__((host)) AW_INLINE_
#elif defined(AW_CUDA) || defined(__HIP__)
#define AW_INLINE_ __device__ inline
#define AW_PORTABLE_ AW_INLINE_
#else
#define AW_INLINE_ inline
#define AW_PORTABLE_ inline
#endif

// A template gives way to a function of the same signature, which the program or a vendor may have.
#define AW_YIELDING_ template <int = 0> AW_INLINE_
#define AW_YIELDING_PORTABLE_ template <int = 0> AW_PORTABLE_

#if defined(AW_CC) && defined(__CUDA__)
// The lowering folds this to the value of an aw_backend, and deletes the branches not taken.
extern "C" __attribute__((device, const)) int __aw_backend(void);
#define AW_IS_NVIDIA_ (__aw_backend() == 0)
#define AW_IS_AMD_ (__aw_backend() == 1)
#endif

typedef decltype(sizeof 0) size_t;
typedef decltype((char *)0 - (char *)0) ptrdiff_t;

// Keeps a parameter out of template deduction, so that its argument is converted.
template <class T> struct aw_same { typedef T type; };

template <bool Condition, class T = void> struct aw_if {};
template <class T> struct aw_if<true, T> { typedef T type; };

template <int Bytes> struct aw_word;
template <> struct aw_word<1> { typedef unsigned char type; };
template <> struct aw_word<2> { typedef unsigned short type; };
template <> struct aw_word<4> { typedef unsigned type; };
template <> struct aw_word<8> { typedef unsigned long long type; };

// NVRTC has had __builtin_bit_cast only since 12.3.
template <class To, class From> AW_PORTABLE_ To aw_bits_as(From from) {
    static_assert(sizeof(To) == sizeof(From), "the two types must have one size");
#if defined(AW_CUDA) && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 3
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
#elif defined(__GNUC__) && !defined(__clang__) && !defined(AW_CUDA) && __GNUC__ < 11
    To to;
    __builtin_memcpy((void *)&to, &from, sizeof to);
    return to;
#else
    return __builtin_bit_cast(To, from);
#endif
}

#endif
