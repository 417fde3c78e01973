/* The part of hipSPARSE that anywarp calls, as ROCm 6.3's hipsparse.h declares it. */
#ifndef TESTS_HIP_MOCK_HIPSPARSE_H
#define TESTS_HIP_MOCK_HIPSPARSE_H

#include "hip_mock/blas/hipblas.h" /* for hipDataType */

typedef enum {
    HIPSPARSE_STATUS_SUCCESS = 0,
    HIPSPARSE_STATUS_ALLOC_FAILED = 2,
    HIPSPARSE_STATUS_INVALID_VALUE = 3,
    HIPSPARSE_STATUS_INTERNAL_ERROR = 7,
    HIPSPARSE_STATUS_NOT_SUPPORTED = 10,
} hipsparseStatus_t;

typedef enum {
    HIPSPARSE_OPERATION_NON_TRANSPOSE = 0,
    HIPSPARSE_OPERATION_TRANSPOSE = 1,
    HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE = 2,
} hipsparseOperation_t;

typedef enum { HIPSPARSE_INDEX_32I = 2, HIPSPARSE_INDEX_64I = 3 } hipsparseIndexType_t;
typedef enum { HIPSPARSE_INDEX_BASE_ZERO = 0, HIPSPARSE_INDEX_BASE_ONE = 1 } hipsparseIndexBase_t;
typedef enum { HIPSPARSE_ORDER_COL = 1, HIPSPARSE_ORDER_ROW = 2 } hipsparseOrder_t;
typedef enum { HIPSPARSE_SPMM_ALG_DEFAULT = 0 } hipsparseSpMMAlg_t;

typedef enum {
    HIPSPARSE_SPMV_ALG_DEFAULT = 0,
    HIPSPARSE_SPMV_CSR_ALG1 = 2,
    HIPSPARSE_SPMV_CSR_ALG2 = 3,
} hipsparseSpMVAlg_t;

typedef void *hipsparseHandle_t;
typedef void *hipsparseSpMatDescr_t, *hipsparseDnVecDescr_t, *hipsparseDnMatDescr_t;
typedef const void *hipsparseConstSpMatDescr_t, *hipsparseConstDnVecDescr_t,
    *hipsparseConstDnMatDescr_t;

HIP_API hipsparseStatus_t hipsparseCreate(hipsparseHandle_t *handle);
HIP_API hipsparseStatus_t hipsparseDestroy(hipsparseHandle_t handle);
HIP_API hipsparseStatus_t hipsparseSetStream(hipsparseHandle_t handle, hipStream_t stream);

HIP_API hipsparseStatus_t hipsparseCreateCsr(hipsparseSpMatDescr_t *matrix, int64_t rows,
                                             int64_t columns, int64_t nonzeros, void *offsets,
                                             void *indices, void *values,
                                             hipsparseIndexType_t offset_type,
                                             hipsparseIndexType_t index_type,
                                             hipsparseIndexBase_t base, hipDataType type);
HIP_API hipsparseStatus_t hipsparseDestroySpMat(hipsparseConstSpMatDescr_t matrix);

HIP_API hipsparseStatus_t hipsparseCreateDnVec(hipsparseDnVecDescr_t *vector, int64_t size,
                                               void *values, hipDataType type);
HIP_API hipsparseStatus_t hipsparseDnVecSetValues(hipsparseDnVecDescr_t vector, void *values);
HIP_API hipsparseStatus_t hipsparseDestroyDnVec(hipsparseConstDnVecDescr_t vector);

HIP_API hipsparseStatus_t hipsparseCreateDnMat(hipsparseDnMatDescr_t *matrix, int64_t rows,
                                               int64_t columns, int64_t leading, void *values,
                                               hipDataType type, hipsparseOrder_t order);
HIP_API hipsparseStatus_t hipsparseDestroyDnMat(hipsparseConstDnMatDescr_t matrix);

/* The steps of a product differ only in their last parameter. */
#define HIPSPARSE_SPMV(name, ...)                                                                  \
    hipsparseStatus_t name(hipsparseHandle_t handle, hipsparseOperation_t op_a, const void *alpha, \
                           hipsparseConstSpMatDescr_t a, hipsparseConstDnVecDescr_t x,             \
                           const void *beta, hipsparseDnVecDescr_t y, hipDataType type,            \
                           hipsparseSpMVAlg_t algorithm, __VA_ARGS__)
#define HIPSPARSE_SPMM(name, ...)                                                       \
    hipsparseStatus_t name(hipsparseHandle_t handle, hipsparseOperation_t op_a,         \
                           hipsparseOperation_t op_b, const void *alpha,                \
                           hipsparseConstSpMatDescr_t a, hipsparseConstDnMatDescr_t b,  \
                           const void *beta, hipsparseDnMatDescr_t c, hipDataType type, \
                           hipsparseSpMMAlg_t algorithm, __VA_ARGS__)

HIP_API HIPSPARSE_SPMV(hipsparseSpMV_bufferSize, size_t *bytes);
HIP_API HIPSPARSE_SPMV(hipsparseSpMV_preprocess, void *buffer);
HIP_API HIPSPARSE_SPMV(hipsparseSpMV, void *buffer);
HIP_API HIPSPARSE_SPMM(hipsparseSpMM_bufferSize, size_t *bytes);
HIP_API HIPSPARSE_SPMM(hipsparseSpMM, void *buffer);

#endif
