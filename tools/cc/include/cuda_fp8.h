// CUDA's 8-bit floats.
#pragma once
#pragma GCC system_header
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include "aw_float8.h"

enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3 = aw_e4m3, __NV_E5M2 = aw_e5m2 };

AW_FLOAT8_TYPES_(__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3, __NV_SATFINITE,
                 explicit)
AW_FLOAT8_TYPES_(__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2, __NV_SATFINITE,
                 explicit)
AW_FLOAT8_FUNCTIONS_(__nv_)
