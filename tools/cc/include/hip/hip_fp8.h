// HIP's 8-bit floats. Each kind works on every device.
#pragma once
#pragma GCC system_header
#define HIP_FP8_TYPE_OCP 1
#define HIP_FP8_TYPE_FNUZ 1

#include "../aw_float8.h"

enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
enum __hip_fp8_interpretation_t {
    __HIP_E4M3 = aw_e4m3,
    __HIP_E5M2 = aw_e5m2,
    __HIP_E4M3_FNUZ = aw_e4m3_fnuz,
    __HIP_E5M2_FNUZ = aw_e5m2_fnuz
};

#define AW_HIP_FLOAT8_(name, kind)                                                   \
    AW_FLOAT8_TYPES_(__hip_fp8_##name, __hip_fp8x2_##name, __hip_fp8x4_##name, kind, \
                     __HIP_SATFINITE, )

AW_HIP_FLOAT8_(e4m3, __HIP_E4M3)
AW_HIP_FLOAT8_(e5m2, __HIP_E5M2)
AW_HIP_FLOAT8_(e4m3_fnuz, __HIP_E4M3_FNUZ)
AW_HIP_FLOAT8_(e5m2_fnuz, __HIP_E5M2_FNUZ)
AW_FLOAT8_FUNCTIONS_(__hip_)
