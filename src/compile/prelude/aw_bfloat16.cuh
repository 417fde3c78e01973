// bfloat16: all of cuda_bf16.h and hip_bf16.h.
#ifndef AW_BFLOAT16_CUH
#define AW_BFLOAT16_CUH
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "aw_half.cuh"

#define AW_T_ __nv_bfloat16
#define AW_T2_ __nv_bfloat162
#define AW_RAW_ __nv_bfloat16_raw
#define AW_RAW2_ __nv_bfloat162_raw
#define AW_FORMAT_ aw_bfloat16_format
#define AW_NAME_(before, after) before##bfloat16##after
#define AW_PTX_TYPE_ "bf16"
#define AW_ATOMIC_SINCE_ 900
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define AW_IMPLICIT_ explicit
#else
#define AW_IMPLICIT_
#endif

#include "aw_float16_types.cuh"

#include "aw_float16_functions.cuh"

AW_YIELDING_PORTABLE_ __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

typedef __nv_bfloat16 nv_bfloat16, __hip_bfloat16;
typedef __nv_bfloat162 nv_bfloat162, __hip_bfloat162;
typedef __nv_bfloat16_raw __hip_bfloat16_raw;
typedef __nv_bfloat162_raw __hip_bfloat162_raw;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define HIPRT_INF_BF16 CUDART_INF_BF16
#define HIPRT_NAN_BF16 CUDART_NAN_BF16
#define HIPRT_MIN_DENORM_BF16 CUDART_MIN_DENORM_BF16
#define HIPRT_MAX_NORMAL_BF16 CUDART_MAX_NORMAL_BF16
#define HIPRT_NEG_ZERO_BF16 CUDART_NEG_ZERO_BF16
#define HIPRT_ZERO_BF16 CUDART_ZERO_BF16
#define HIPRT_ONE_BF16 CUDART_ONE_BF16

#endif
