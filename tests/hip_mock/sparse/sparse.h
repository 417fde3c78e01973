/* The insides of the mock of libhipsparse. */
#ifndef TESTS_HIP_MOCK_SPARSE_H
#define TESTS_HIP_MOCK_SPARSE_H

#include "hip_mock/control.h"
#include "hip_mock/sparse/hipsparse.h"

/* Descriptors are handles of the runtime's mock too, so that a leak or a stale one shows. */
#define SPARSE_HANDLE "hipSPARSE handle"
#define SPARSE_MATRIX "hipSPARSE sparse matrix"
#define DENSE_MATRIX "hipSPARSE dense matrix"
#define DENSE_VECTOR "hipSPARSE dense vector"

typedef struct sparse_handle {
    hipStream_t stream;
} sparse_handle;

/* What hipsparseSpMV_preprocess was given. */
typedef struct analysis {
    hipsparseHandle_t handle;
    hipsparseOperation_t operation;
    hipsparseSpMVAlg_t algorithm;
    void *buffer;
} analysis;

typedef struct sparse_matrix {
    int64_t rows, columns, nonzeros, base;
    const void *offsets, *indices, *values;
    size_t offset_bytes, index_bytes;
    hipDataType type;
    analysis analysis;
} sparse_matrix;

/* A vector is one column. */
typedef struct dense_matrix {
    int64_t rows, columns, leading;
    void *values;
    hipDataType type;
} dense_matrix;

static inline void *live(const char *kind, const void *handle) {
    hipMockCheckHandle(kind, handle);
    return (void *)handle;
}

#endif
