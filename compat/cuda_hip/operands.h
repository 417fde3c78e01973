/* Describing operands to the helpers' kernels, and checking them first. */
#ifndef COMPAT_CUDA_HIP_OPERANDS_H
#define COMPAT_CUDA_HIP_OPERANDS_H

#include "handles.h"
#include "views.cuh"

static inline bool is_narrow(cudaDataType type) {
    return type == CUDA_R_16F || type == CUDA_R_16BF;
}

static inline size_t element_bytes_of(int64_t type) {
    return type == OF_DOUBLES ? 8 : type == OF_FLOATS ? 4 : 2;
}

typedef struct operand {
    const char *name;
    int64_t rows, columns;
    dense_view view;
    region memory;
} operand;

/* As in BLAS, a negative increment starts from the far end. */
operand vector_operand(const char *name, const void *start, cudaDataType type, int64_t n,
                       int64_t increment);
operand matrix_operand(const char *name, const void *start, cudaDataType type, int64_t rows,
                       int64_t columns, int64_t leading);
operand transposed(operand x);
cudaError_t check_operand(operand x);

/* Checks both, and that they share no byte. */
cudaError_t check_operands(operand written, operand read);

/* The same, but they may be the very same elements. */
cudaError_t check_in_place(operand written, operand read);

/* to = alpha x + beta to */
cudaError_t blend(aw_stream *stream, double alpha, operand x, double beta, operand to);

/* Memory of the device's, for the work that this call queues. `scratch_free` passes on `error`. */
cudaError_t scratch_alloc(const library_call *call, size_t bytes, void *pointer);
cudaError_t scratch_free(const library_call *call, void *pointer, cudaError_t error);

/* Puts a result where the pointer mode says. For the host, that waits. */
cudaError_t give_result(const library_call *call, void *result, const void *on_device,
                        size_t bytes);

/* cublasGemmEx and its batches, for halves and bfloat16s. */
typedef struct narrow_product {
    cublasOperation_t trans_a, trans_b;
    int m, n, k, count;
    const void *alpha, *beta, *a, *b, *c;
    cudaDataType operand_type, result_type;
    int lda, ldb, ldc;
    long long stride_a, stride_b, stride_c;
    bool has_pointers; /* in place of the strides */
    cublasComputeType_t compute;
} narrow_product;

bool is_narrow_product(cudaDataType a, cudaDataType b, cudaDataType c, cublasComputeType_t compute);
cudaError_t multiply_narrow(cublasHandle_t handle, const narrow_product *p);

/* dot and nrm2, computed in floats. With no `y`, it is the norm. */
cudaError_t reduce_narrow(cublasHandle_t handle, operand x, const operand *y, void *result);

/* y = alpha x + beta y, with an alpha that is a float. */
cudaError_t update_narrow(cublasHandle_t handle, const void *alpha, operand x, double beta,
                          operand y);

#endif
