// What every kernel gets before its first line, so that one source works on every backend.
// AW_WARP_SIZE and one of AW_CUDA, AW_HIP and AW_CPU are defined by now. On the CPU the compiler is
// either Clang in its CUDA mode, whose output anywarp-lower takes, or any C++ compiler.
#include "aw_common.cuh"
#include "aw_lanes.cuh"
#include "aw_parameter.cuh"

#if defined(AW_CUDA)
#include "aw_cuda.cuh"
#elif defined(AW_HIP)
#include "aw_hip.cuh"
#elif defined(__CUDA__)
#include "aw_cpu_lowered.cuh"
#else
#include "aw_cpu.cuh"
#endif

#ifdef AW_CPU
#include "aw_atomics.cuh"
#include "aw_bits.cuh"
#include "aw_cpu_math.cuh"
#else
#include "aw_signature.cuh"
#endif

#if defined(AW_CPU) && defined(__CUDA__)
#include "aw_clang_maths.cuh"
#elif !defined(AW_CUDA)
#include "aw_rounding.cuh"
#endif

#ifndef AW_CUDA
#include "aw_maths_overloads.cuh"
#include "aw_memory.cuh"
#include "aw_simd.cuh"
#include "aw_texture.cuh"
#include "aw_warp.cuh"
#endif

// g++ and older Clangs refuse the keyword in `__shared__ alignas(16) float tile[32]`.
#if !defined(AW_CUDA) && !defined(__CUDA__)
template <class T> constexpr size_t aw_alignment() { return alignof(T); }
template <size_t Bytes> constexpr size_t aw_alignment() { return Bytes; }
#define alignas(...) __attribute__((aligned(aw_alignment<__VA_ARGS__>())))
#endif

// Under CUDA's spelling the CPU reports compute capability 7.5. NVRTC leaves the system's
// names free.
#ifdef AW_CPU
#undef linux
#undef unix
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 750
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#endif
