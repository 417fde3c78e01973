/* What is hipBLAS 2's alone, which goes with HIP 6. */
#include "hip_mock/blas/blas.h"

enum { NO_SUCH_TYPE = 255 };

static hipDataType data_type(hipblasDatatype_t old) {
    switch (old) {
    case HIPBLAS_R_16F: return HIP_R_16F;
    case HIPBLAS_R_32F: return HIP_R_32F;
    case HIPBLAS_R_64F: return HIP_R_64F;
    case HIPBLAS_R_8I: return HIP_R_8I;
    case HIPBLAS_R_32I: return HIP_R_32I;
    case HIPBLAS_R_16B: return HIP_R_16BF;
    }
    return (hipDataType)NO_SUCH_TYPE;
}

static hipblasComputeType_t compute_type(hipblasDatatype_t old) {
    switch (old) {
    case HIPBLAS_R_32F: return HIPBLAS_COMPUTE_32F;
    case HIPBLAS_R_64F: return HIPBLAS_COMPUTE_64F;
    case HIPBLAS_R_32I: return HIPBLAS_COMPUTE_32I;
    default: return (hipblasComputeType_t)NO_SUCH_TYPE;
    }
}

HIPBLAS_GEMM_EX(hipblasGemmEx, hipblasDatatype_t, hipblasDatatype_t) {
    return GEMM_EX_WITH(data_type(a_type), data_type(b_type), data_type(c_type),
                        compute_type(compute));
}

HIPBLAS_GEMM_EX(hipblasGemmEx_v2, hipDataType, hipblasComputeType_t) {
    return GEMM_EX_WITH(a_type, b_type, c_type, compute);
}
