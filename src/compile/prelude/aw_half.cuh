// half: all of cuda_fp16.h and hip_fp16.h.
#ifndef AW_HALF_CUH
#define AW_HALF_CUH
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#include "aw_float16.cuh"

#ifdef AW_HIP
#include "aw_hip_half.cuh"
#endif

#define AW_T_ __half
#define AW_T2_ __half2
#define AW_RAW_ __half_raw
#define AW_RAW2_ __half2_raw
#define AW_FORMAT_ aw_half_format
#define AW_NAME_(before, after) before##half##after
#define AW_PTX_TYPE_ "f16"
#define AW_ATOMIC_SINCE_ 700
#if defined(__CUDA_NO_HALF_CONVERSIONS__) || defined(__HIP_NO_HALF_CONVERSIONS__)
#define AW_IMPLICIT_ explicit
#else
#define AW_IMPLICIT_
#endif

#include "aw_float16_types.cuh"

#include "aw_float16_functions.cuh"

AW_YIELDING_PORTABLE_ __half2 __half2half2(__half a) { return {a, a}; }

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define HIPRT_INF_FP16 CUDART_INF_FP16
#define HIPRT_NAN_FP16 CUDART_NAN_FP16
#define HIPRT_MIN_DENORM_FP16 CUDART_MIN_DENORM_FP16
#define HIPRT_MAX_NORMAL_FP16 CUDART_MAX_NORMAL_FP16
#define HIPRT_NEG_ZERO_FP16 CUDART_NEG_ZERO_FP16
#define HIPRT_ZERO_FP16 CUDART_ZERO_FP16
#define HIPRT_ONE_FP16 CUDART_ONE_FP16

#endif
