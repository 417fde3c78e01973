/* What CI can check without hipblas.h: the enums that hipBLAS shares with hipBLASLt, which come
 * with HIP 7's headers. rocm_maths.cpp checks the rest. */
#include "hip_headers.h"

#include "linalg/gpu/hipblas_abi.h"

#if HIP_VERSION_MAJOR >= 7 && __has_include(<hipblas-common/hipblas-common.h>)
#include <hipblas-common/hipblas-common.h>

extern absent HIPBLAS_DEFAULT_MATH, HIPBLAS_XF32_XDL_MATH, HIPBLAS_ATOMICS_NOT_ALLOWED,
    HIPBLAS_GEMM_DEFAULT, HIPBLAS_FILL_MODE_LOWER, HIPBLAS_FILL_MODE_UPPER, HIPBLAS_SIDE_LEFT,
    HIPBLAS_SIDE_RIGHT, HIPBLAS_DIAG_NON_UNIT, HIPBLAS_DIAG_UNIT, HIPBLAS_POINTER_MODE_HOST,
    HIPBLAS_POINTER_MODE_DEVICE;

HIPBLAS_CONSTANTS(CHECK_CONSTANT)
CHECK_VALUE(BLAS_SUCCESS, HIPBLAS_STATUS_SUCCESS)
#endif
