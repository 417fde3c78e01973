/* cuBLAS's routines that take their types as arguments. */
#include "operands.h"

/* Calls the S or the D routine, if all the types are that one. */
#define BY_TYPE(type, are_alike, name, ...)                      \
    (!(are_alike) || !is_real(type) ? other_types()              \
     : (type) == CUDA_R_64F         ? cublasD##name(__VA_ARGS__) \
                                    : cublasS##name(__VA_ARGS__))

static cublasStatus_t other_types(void) {
    return blas_result(refuse(cudaErrorNotSupported, "anywarp lacks this routine for those types"));
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void *x, cudaDataType x_type,
                           int incx, const void *y, cudaDataType y_type, int incy, void *result,
                           cudaDataType result_type, cudaDataType compute) {
    if (is_narrow(x_type) && y_type == x_type && result_type == x_type && compute == CUDA_R_32F) {
        operand other = vector_operand("y", y, y_type, n, incy);
        return blas_result(
            reduce_narrow(handle, vector_operand("x", x, x_type, n, incx), &other, result));
    }
    return BY_TYPE(compute, x_type == compute && y_type == compute && result_type == compute, dot,
                   handle, n, x, incx, y, incy, result);
}

cublasStatus_t cublasDotEx_64(cublasHandle_t handle, int64_t n, const void *x, cudaDataType x_type,
                              int64_t incx, const void *y, cudaDataType y_type, int64_t incy,
                              void *result, cudaDataType result_type, cudaDataType compute) {
    if (n != (int)n || incx != (int)incx || incy != (int)incy)
        return blas_result(
            refuse(cudaErrorNotSupported, "the size and increments must fit 32 bits"));
    return cublasDotEx(handle, (int)n, x, x_type, (int)incx, y, y_type, (int)incy, result,
                       result_type, compute);
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void *x, cudaDataType x_type,
                            int incx, void *result, cudaDataType result_type,
                            cudaDataType compute) {
    if (is_narrow(x_type) && result_type == x_type && compute == CUDA_R_32F)
        return blas_result(reduce_narrow(
            handle, vector_operand("x", x, x_type, incx > 0 ? n : 0, incx), NULL, result));
    return BY_TYPE(compute, x_type == compute && result_type == compute, nrm2, handle, n, x, incx,
                   result);
}

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void *alpha,
                            cudaDataType alpha_type, const void *x, cudaDataType x_type, int incx,
                            void *y, cudaDataType y_type, int incy, cudaDataType compute) {
    if (is_narrow(x_type) && y_type == x_type && alpha_type == CUDA_R_32F && compute == alpha_type)
        return blas_result(update_narrow(handle, alpha, vector_operand("x", x, x_type, n, incx), 1,
                                         vector_operand("y", y, y_type, n, incy)));
    return BY_TYPE(compute, alpha_type == compute && x_type == compute && y_type == compute, axpy,
                   handle, n, alpha, x, incx, y, incy);
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void *alpha,
                            cudaDataType alpha_type, void *x, cudaDataType x_type, int incx,
                            cudaDataType compute) {
    operand scaled = vector_operand("x", x, x_type, incx > 0 ? n : 0, incx);
    if (is_narrow(x_type) && alpha_type == CUDA_R_32F && compute == alpha_type)
        return blas_result(update_narrow(handle, alpha, scaled, 0, scaled));
    return BY_TYPE(compute, alpha_type == compute && x_type == compute, scal, handle, n, alpha, x,
                   incx);
}

/* Of C, alpha and beta. No routine here has CUDA_R_16F for that. */
static cudaDataType result_type_of(cublasComputeType_t compute) {
    switch (compute) {
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC: return CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32: return CUDA_R_32F;
    default: return CUDA_R_16F;
    }
}

static bool find_format(cudaDataType a, cudaDataType b, cudaDataType c, cublasComputeType_t compute,
                        aw_format *found) {
    static const struct {
        cudaDataType operands, result;
        aw_format format;
    } formats[] = {
        {CUDA_R_64F, CUDA_R_64F, AW_FORMAT_FP64}, {CUDA_R_32F, CUDA_R_32F, AW_FORMAT_FP32},
        {CUDA_R_16F, CUDA_R_32F, AW_FORMAT_FP16}, {CUDA_R_16BF, CUDA_R_32F, AW_FORMAT_BF16},
        {CUDA_R_8I, CUDA_R_32I, AW_FORMAT_INT8},  {CUDA_R_8F_E4M3, CUDA_R_32F, AW_FORMAT_FP8},
    };
    for (size_t i = 0; i < COUNT_OF(formats) && a == b && c == result_type_of(compute); i++)
        if (formats[i].operands == a && formats[i].result == c) {
            *found = formats[i].format;
            return true;
        }
    return false;
}

/* These allow fewer bits, and do not demand them. */
static bool may_use_tf32(const library_call *call, cublasComputeType_t compute) {
    bool is_allowed =
        compute == CUBLAS_COMPUTE_32F
            ? (call->handle->math & ~(unsigned)CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) ==
                  CUBLAS_TF32_TENSOR_OP_MATH
            : compute != CUBLAS_COMPUTE_32F_PEDANTIC;
    return is_allowed && aw_gemm_supports(aw_stream_device(call->stream), AW_FORMAT_TF32) == AW_OK;
}

#define NARROW_PRODUCT(count, ...)                                                                 \
    blas_result(multiply_narrow(handle, &(narrow_product){trans_a, trans_b, m, n, k, count, alpha, \
                                                          beta, a, b, c, a_type, c_type, lda, ldb, \
                                                          ldc, __VA_ARGS__, .compute = compute}))

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t trans_a,
                            cublasOperation_t trans_b, int m, int n, int k, const void *alpha,
                            const void *a, cudaDataType a_type, int lda, const void *b,
                            cudaDataType b_type, int ldb, const void *beta, void *c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute,
                            cublasGemmAlgo_t algorithm) {
    (void)algorithm;
    aw_format format;
    library_call call;
    if (is_narrow(c_type) && is_narrow_product(a_type, b_type, c_type, compute))
        return NARROW_PRODUCT(1, .has_pointers = false);
    if (!find_format(a_type, b_type, c_type, compute, &format)) return other_types();
    cudaError_t error = call_begin_with(handle, c_type, alpha, beta, &call);
    if (error) return blas_result(error);
    if (format == AW_FORMAT_FP32 && may_use_tf32(&call, compute)) format = AW_FORMAT_TF32;
    return blas_result(
        error_of(aw_gemm(call.stream, format, transpose_of(trans_a), transpose_of(trans_b), m, n, k,
                         call.alpha, a, lda, b, ldb, call.beta, c, ldc)));
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t trans_a,
                                   cublasOperation_t trans_b, int m, int n, int k,
                                   const void *alpha, const void *const a[], cudaDataType a_type,
                                   int lda, const void *const b[], cudaDataType b_type, int ldb,
                                   const void *beta, void *const c[], cudaDataType c_type, int ldc,
                                   int count, cublasComputeType_t compute,
                                   cublasGemmAlgo_t algorithm) {
    (void)algorithm;
    if (is_narrow_product(a_type, b_type, c_type, compute))
        return NARROW_PRODUCT(count, .has_pointers = true);
    return BY_TYPE(c_type,
                   a_type == c_type && b_type == c_type && c_type == result_type_of(compute),
                   gemmBatched, handle, trans_a, trans_b, m, n, k, alpha, (const void *)a, lda,
                   (const void *)b, ldb, beta, (const void *)c, ldc, count);
}

cublasStatus_t cublasGemmGroupedBatchedEx(
    cublasHandle_t handle, const cublasOperation_t trans_a[], const cublasOperation_t trans_b[],
    const int m[], const int n[], const int k[], const void *alpha, const void *const a[],
    cudaDataType a_type, const int lda[], const void *const b[], cudaDataType b_type,
    const int ldb[], const void *beta, void *const c[], cudaDataType c_type, const int ldc[],
    int groups, const int counts[], cublasComputeType_t compute) {
    return BY_TYPE(c_type,
                   a_type == c_type && b_type == c_type && c_type == result_type_of(compute),
                   gemmGroupedBatched, handle, trans_a, trans_b, m, n, k, alpha, (const void *)a,
                   lda, (const void *)b, ldb, beta, (const void *)c, ldc, groups, counts);
}

static region operand_at(const void *first, size_t element_bytes, cublasOperation_t trans, int rows,
                         int columns, int leading, int count, long long stride) {
    return matrices_at(first, element_bytes, trans ? columns : rows, trans ? rows : columns,
                       leading, count, stride);
}

static cudaError_t check_batches(region a, region b, region c) {
    DO(check_region("a", a));
    DO(check_region("b", b));
    DO(check_region("c", c));
    DO(check_apart("c", c, "a", a));
    return check_apart("c", c, "b", b);
}

/* anywarp has batches only of floats and doubles, so those of 8 bits go one at a time. */
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t trans_a,
                                          cublasOperation_t trans_b, int m, int n, int k,
                                          const void *alpha, const void *a, cudaDataType a_type,
                                          int lda, long long stride_a, const void *b,
                                          cudaDataType b_type, int ldb, long long stride_b,
                                          const void *beta, void *c, cudaDataType c_type, int ldc,
                                          long long stride_c, int count,
                                          cublasComputeType_t compute, cublasGemmAlgo_t algorithm) {
    aw_format format;
    if (is_narrow_product(a_type, b_type, c_type, compute))
        return NARROW_PRODUCT(count, stride_a, stride_b, stride_c);
    if (!find_format(a_type, b_type, c_type, compute, &format)) return other_types();
    if (is_real(a_type))
        return BY_TYPE(a_type, true, gemmStridedBatched, handle, trans_a, trans_b, m, n, k, alpha,
                       a, lda, stride_a, b, ldb, stride_b, beta, c, ldc, stride_c, count);
    if ((m | n | k | lda | ldb | ldc | count | stride_a | stride_b | stride_c) < 0)
        return blas_result(
            refuse(cudaErrorInvalidValue, "a size, a stride or the count is negative"));
    const aw_format_info *sizes = aw_format_describe(format);
    library_call call;
    cudaError_t error = call_begin_with(handle, c_type, alpha, beta, &call);
    if (error) return blas_result(error);
    int members_read = m && n && call.alpha != 0 ? count : 0;
    error = check_batches(
        operand_at(a, sizes->operand_bytes, trans_a, m, k, lda, members_read, stride_a),
        operand_at(b, sizes->operand_bytes, trans_b, k, n, ldb, members_read, stride_b),
        matrices_at(c, sizes->result_bytes, m, n, ldc, count, stride_c));
    if (error) return blas_result(error);
    long long element = (long long)sizes->operand_bytes, result = (long long)sizes->result_bytes;
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int i = 0; i < count && !status; i++)
        status = cublasGemmEx(handle, trans_a, trans_b, m, n, k, alpha,
                              (const char *)a + i * stride_a * element, a_type, lda,
                              (const char *)b + i * stride_b * element, b_type, ldb, beta,
                              (char *)c + i * stride_c * result, c_type, ldc, compute, algorithm);
    return status;
}
