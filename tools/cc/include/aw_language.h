// The kernel language. `anywarp cc` puts this before each CUDA or HIP file, for the host and the
// device alike. The .cuh files are shared with the kernels that are compiled at run time.
#ifndef AW_LANGUAGE_H
#define AW_LANGUAGE_H
#pragma clang system_header

#define __CUDACC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1

// HIP is compiled as on its NVIDIA platform, with 32 lanes and PTX, whatever the device.
// __HIP__ stays undefined, since libraries take it to promise AMD's built-ins.
#ifdef AW_CC_HIP
#define __HIPCC__ 1
#undef __HIP_PLATFORM_AMD__
#undef __HIP_PLATFORM_HCC__
#undef __HIP_PLATFORM_NVIDIA__
#undef __HIP_PLATFORM_NVCC__
#define __HIP_PLATFORM_NVIDIA__ 1
#define __HIP_PLATFORM_NVCC__ 1
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#elif !defined(__NVCC__)
#define __NVCC__ 1
#endif

#define AW_WARP_SIZE 32
#define AW_FULL_MASK 0xffffffffu
typedef unsigned aw_lane_mask;
struct aw_place {};
#define AW_HERE_ aw_place()

// HIP's masks have 64 bits even where a warp has 32 lanes.
#ifdef AW_CC_HIP
typedef unsigned long long aw_lanes, aw_ballot_bits;
#else
typedef unsigned aw_lanes, aw_ballot_bits;
#endif

#include "aw_clang_attributes.cuh"
#include "aw_common.cuh"

// This comes before the host's <cmath>, whose constexpr functions would otherwise take its place.
#include "aw_maths.h"

// nvcc brings these, so programs leave them out.
#include <assert.h>
#include <limits.h>
#include <new>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "parts/types.h"

// Clang compiles <<<>>> to calls of these names, which anywarp-lower changes to the runtime's.
struct CUstream_st;
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0,
                                                struct CUstream_st *stream = 0)
#if defined CUDA_API_PER_THREAD_DEFAULT_STREAM || defined HIP_API_PER_THREAD_DEFAULT_STREAM
    __asm__("aw_compat_push_launch_ptsz")
#endif
        ;
extern "C" int cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                size_t shared_bytes, struct CUstream_st *stream);

#include "cuda_runtime.h"

#include "aw_clang.cuh"

#include "aw_atomics.cuh"
#include "aw_bits.cuh"
#include "aw_cccl.h"
#include "aw_memory.cuh"
#include "aw_simd.cuh"
#include "aw_textures.h"
#include "aw_warp.cuh"

#define __NV_ATOMIC_RELAXED __ATOMIC_RELAXED
#define __NV_ATOMIC_ACQUIRE __ATOMIC_ACQUIRE
#define __NV_ATOMIC_RELEASE __ATOMIC_RELEASE
#define __NV_ATOMIC_SEQ_CST __ATOMIC_SEQ_CST
#define __nv_atomic_load_n __atomic_load_n
#define __nv_atomic_store_n __atomic_store_n

#endif
