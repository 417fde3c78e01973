/* The part of hipSOLVER's API that the mock has, with the names and numbers of AMD's header. */
#ifndef TESTS_HIP_MOCK_HIPSOLVER_H
#define TESTS_HIP_MOCK_HIPSOLVER_H

#include "hip_mock/blas/hipblas.h"

typedef enum {
    HIPSOLVER_STATUS_SUCCESS = 0,
    HIPSOLVER_STATUS_NOT_INITIALIZED = 1,
    HIPSOLVER_STATUS_ALLOC_FAILED = 2,
    HIPSOLVER_STATUS_INVALID_VALUE = 3,
    HIPSOLVER_STATUS_INTERNAL_ERROR = 6,
    HIPSOLVER_STATUS_INVALID_ENUM = 10,
} hipsolverStatus_t;

typedef void *hipsolverHandle_t;

HIP_API hipsolverStatus_t hipsolverDnCreate(hipsolverHandle_t *handle);
HIP_API hipsolverStatus_t hipsolverDnDestroy(hipsolverHandle_t handle);
HIP_API hipsolverStatus_t hipsolverDnSetStream(hipsolverHandle_t handle, hipStream_t stream);

/* `lwork` counts bytes, where cuSOLVER's counts elements. */
HIP_API hipsolverStatus_t hipsolverDnSpotrf_bufferSize(hipsolverHandle_t handle,
                                                       hipblasFillMode_t fill, int n, float *a,
                                                       int lda, int *lwork);
HIP_API hipsolverStatus_t hipsolverDnDpotrf_bufferSize(hipsolverHandle_t handle,
                                                       hipblasFillMode_t fill, int n, double *a,
                                                       int lda, int *lwork);
HIP_API hipsolverStatus_t hipsolverDnSpotrf(hipsolverHandle_t handle, hipblasFillMode_t fill, int n,
                                            float *a, int lda, float *work, int lwork, int *info);
HIP_API hipsolverStatus_t hipsolverDnDpotrf(hipsolverHandle_t handle, hipblasFillMode_t fill, int n,
                                            double *a, int lda, double *work, int lwork, int *info);

#endif
