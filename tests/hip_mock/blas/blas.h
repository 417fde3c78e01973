/* The insides of the mock of libhipblas. A private copy of anywarp does its sums on the CPU. */
#ifndef TESTS_HIP_MOCK_BLAS_H
#define TESTS_HIP_MOCK_BLAS_H

#include "hip_mock/blas/hipblas.h"
#include "hip_mock/control.h"

#include <anywarp/anywarp.h>

typedef struct blas_handle {
    int device;
    hipStream_t stream;
    hipblasMath_t math;
    hipblasAtomicsMode_t atomics;
    hipblasPointerMode_t pointers;
    size_t workspace_bytes; /* 0 while it keeps its own, which grows */
} blas_handle;

/* Every call that takes a handle starts with this. */
hipblasStatus_t blas_check(hipblasHandle_t handle);

/* A routine's work is queued like a kernel, and does its sums between the two calls below. */
hipblasStatus_t blas_queue(const blas_handle *handle, hipMockWork *run, const void *payload,
                           size_t bytes);
aw_stream *engine_begin(void);
void engine_end(aw_stream *engine, aw_status status);

/* An alpha or a beta, for a product in this format. */
double blas_scalar(const blas_handle *handle, aw_format format, const void *scalar);

/* As it is stored. A vector is one row, whose leading dimension is its increment. */
typedef struct matrix {
    const void *start;
    int64_t rows, columns, leading, stride;
    bool is_vector;
} matrix;

matrix matrix_for(hipblasOperation_t operation, const void *start, int rows, int columns,
                  int leading, int64_t stride);
size_t span_of(const matrix *of); /* in elements */
hipblasStatus_t check_operand(const matrix *checked, size_t element_bytes, bool is_used);

typedef struct gemm_types {
    hipDataType a, b, c;
    hipblasComputeType_t compute;
} gemm_types;

hipblasStatus_t blas_gemm(hipblasHandle_t handle, gemm_types types, hipblasGemmAlgo_t algorithm,
                          hipblasOperation_t trans_a, hipblasOperation_t trans_b, int m, int n,
                          int k, const void *alpha, const void *a, int lda, const void *b, int ldb,
                          const void *beta, void *c, int ldc);

/* The body of a HIPBLAS_GEMM_EX. */
#define GEMM_EX_WITH(...)                                                                        \
    blas_gemm(handle, (gemm_types){__VA_ARGS__}, algorithm, trans_a, trans_b, m, n, k, alpha, a, \
              lda, b, ldb, beta, c, ldc)

#endif
