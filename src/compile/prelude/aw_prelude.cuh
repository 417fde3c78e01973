// What every kernel gets before its first line, so that one source works on every backend.
// AW_WARP_SIZE and one of AW_CUDA, AW_HIP and AW_CPU are defined by now.
#include "aw_parameter.cuh"
#include "aw_standard.cuh"

#if AW_WARP_SIZE == 64
typedef unsigned long long aw_lane_mask;
#else
typedef unsigned aw_lane_mask;
#endif
#define AW_FULL_MASK (~(aw_lane_mask)0)

#if defined(AW_CUDA)
#include "aw_cuda.cuh"
#elif defined(AW_HIP)
#include "aw_hip.cuh"
#else
#include "aw_cpu.cuh"
#endif

#ifdef AW_CPU
#include "aw_cpu_atomics.cuh"
#include "aw_cpu_bits.cuh"
#include "aw_cpu_math.cuh"
#include "aw_cpu_vectors.cuh"
#else
#include "aw_signature.cuh"
#endif

#ifndef AW_CUDA
#include "aw_texture.cuh"
#include "aw_warp.cuh"
#endif
#include "aw_half.cuh"
