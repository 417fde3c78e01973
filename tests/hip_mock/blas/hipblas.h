/* The part of hipBLAS's API that the mock has, with the names and numbers of AMD's header.
 * dense_template.h has more routines. */
#ifndef TESTS_HIP_MOCK_HIPBLAS_H
#define TESTS_HIP_MOCK_HIPBLAS_H

#include "hip_mock/hip.h"

// clang-format off
#define HIPBLAS_STATUSES(X) \
    X(HIPBLAS_STATUS_SUCCESS, 0) \
    X(HIPBLAS_STATUS_NOT_INITIALIZED, 1) \
    X(HIPBLAS_STATUS_ALLOC_FAILED, 2) \
    X(HIPBLAS_STATUS_INVALID_VALUE, 3) \
    X(HIPBLAS_STATUS_INTERNAL_ERROR, 6) \
    X(HIPBLAS_STATUS_NOT_SUPPORTED, 7) \
    X(HIPBLAS_STATUS_INVALID_ENUM, 10)
// clang-format on

typedef enum hipblasStatus_t { HIPBLAS_STATUSES(RESULT_VALUE) } hipblasStatus_t;
typedef void *hipblasHandle_t;

typedef enum { HIPBLAS_OP_N = 111, HIPBLAS_OP_T = 112, HIPBLAS_OP_C = 113 } hipblasOperation_t;
typedef enum { HIPBLAS_FILL_MODE_UPPER = 121, HIPBLAS_FILL_MODE_LOWER = 122 } hipblasFillMode_t;
typedef enum { HIPBLAS_DIAG_NON_UNIT = 131, HIPBLAS_DIAG_UNIT = 132 } hipblasDiagType_t;
typedef enum { HIPBLAS_SIDE_LEFT = 141, HIPBLAS_SIDE_RIGHT = 142 } hipblasSideMode_t;
typedef enum { HIPBLAS_POINTER_MODE_HOST, HIPBLAS_POINTER_MODE_DEVICE } hipblasPointerMode_t;
typedef enum { HIPBLAS_ATOMICS_NOT_ALLOWED = 0, HIPBLAS_ATOMICS_ALLOWED = 1 } hipblasAtomicsMode_t;
typedef enum { HIPBLAS_DEFAULT_MATH = 0, HIPBLAS_XF32_XDL_MATH = 1 } hipblasMath_t;
typedef enum { HIPBLAS_GEMM_DEFAULT = 160 } hipblasGemmAlgo_t;

typedef enum hipDataType {
    HIP_R_32F = 0,
    HIP_R_64F = 1,
    HIP_R_16F = 2,
    HIP_R_8I = 3,
    HIP_R_32I = 10,
    HIP_R_16BF = 14,
} hipDataType;

typedef enum {
    HIPBLAS_COMPUTE_32F = 2,
    HIPBLAS_COMPUTE_64F = 7,
    HIPBLAS_COMPUTE_32I = 9,
} hipblasComputeType_t;

/* Gone in hipBLAS 3. */
typedef enum {
    HIPBLAS_R_16F = 150,
    HIPBLAS_R_32F = 151,
    HIPBLAS_R_64F = 152,
    HIPBLAS_R_8I = 160,
    HIPBLAS_R_32I = 162,
    HIPBLAS_R_16B = 168,
} hipblasDatatype_t;

HIP_API const char *hipblasStatusToString(hipblasStatus_t result);
HIP_API hipblasStatus_t hipblasCreate(hipblasHandle_t *handle);
HIP_API hipblasStatus_t hipblasDestroy(hipblasHandle_t handle);
HIP_API hipblasStatus_t hipblasSetStream(hipblasHandle_t handle, hipStream_t stream);
HIP_API hipblasStatus_t hipblasSetMathMode(hipblasHandle_t handle, hipblasMath_t mode);
HIP_API hipblasStatus_t hipblasSetAtomicsMode(hipblasHandle_t handle, hipblasAtomicsMode_t mode);
HIP_API hipblasStatus_t hipblasSetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t mode);

HIP_API hipblasStatus_t hipblasSgemm(hipblasHandle_t handle, hipblasOperation_t trans_a,
                                     hipblasOperation_t trans_b, int m, int n, int k,
                                     const float *alpha, const float *a, int lda, const float *b,
                                     int ldb, const float *beta, float *c, int ldc);
HIP_API hipblasStatus_t hipblasDgemm(hipblasHandle_t handle, hipblasOperation_t trans_a,
                                     hipblasOperation_t trans_b, int m, int n, int k,
                                     const double *alpha, const double *a, int lda, const double *b,
                                     int ldb, const double *beta, double *c, int ldc);

/* The name hipblasGemmEx has other types in each release. */
#define HIPBLAS_GEMM_EX(name, data_type, compute_type)                                            \
    HIP_API hipblasStatus_t name(                                                                 \
        hipblasHandle_t handle, hipblasOperation_t trans_a, hipblasOperation_t trans_b, int m,    \
        int n, int k, const void *alpha, const void *a, data_type a_type, int lda, const void *b, \
        data_type b_type, int ldb, const void *beta, void *c, data_type c_type, int ldc,          \
        compute_type compute, hipblasGemmAlgo_t algorithm)

#endif
