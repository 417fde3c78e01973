/* cuBLAS's routines for halves and bfloat16s. They compute in floats, and round each result once.
 */
#include "operands.h"

static bool computes_in_halves(cublasComputeType_t compute) {
    return compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC;
}

bool is_narrow_product(cudaDataType a, cudaDataType b, cudaDataType c,
                       cublasComputeType_t compute) {
    if (!is_narrow(a) || b != a) return false;
    if (computes_in_halves(compute)) return a == CUDA_R_16F && c == a;
    return (c == a || c == CUDA_R_32F) &&
           (compute == CUBLAS_COMPUTE_32F || compute == CUBLAS_COMPUTE_32F_PEDANTIC ||
            compute == CUBLAS_COMPUTE_32F_FAST_16F || compute == CUBLAS_COMPUTE_32F_FAST_16BF ||
            compute == CUBLAS_COMPUTE_32F_FAST_TF32);
}

/* op(X) of the first member, with the memory of them all. */
static operand batch_of(const narrow_product *p, const char *name, const void *start,
                        cudaDataType type, cublasOperation_t trans, int rows, int columns,
                        int leading, long long stride) {
    int stored_rows = trans ? columns : rows, stored_columns = trans ? rows : columns;
    operand x = matrix_operand(name, start, type, stored_rows, stored_columns, leading);
    x.memory = p->has_pointers ? (region){start, .width = (size_t)p->count * sizeof(void *)}
                               : matrices_at(start, element_bytes_of(type), stored_rows,
                                             stored_columns, leading, p->count, stride);
    return trans ? transposed(x) : x;
}

static cudaError_t check_sizes(const narrow_product *p) {
    if (MAX(p->trans_a, p->trans_b) > CUBLAS_OP_C)
        return refuse(cudaErrorInvalidValue, "there is no such operation");
    if ((p->m | p->n | p->k | p->count | p->stride_a | p->stride_b | p->stride_c) < 0)
        return refuse(cudaErrorInvalidValue, "a size, a stride or the count is negative");
    if (p->lda < (p->trans_a ? p->k : p->m) || p->ldb < (p->trans_b ? p->n : p->k) || p->ldc < p->m)
        return refuse(cudaErrorInvalidValue, "a leading dimension is too small");
    return cudaSuccess;
}

static void *member_at(const void *first, cudaDataType type, long long stride, int member) {
    return (char *)first + (size_t)(member * stride) * element_bytes_of(type);
}

/* anywarp's results are floats, so narrow ones pass through `wide`. */
static cudaError_t multiply_each(const library_call *call, const narrow_product *p, float *wide) {
    aw_format format = p->operand_type == CUDA_R_16F ? AW_FORMAT_FP16 : AW_FORMAT_BF16;
    for (int i = 0; i < p->count; i++) {
        void *c = member_at(p->c, p->result_type, p->stride_c, i);
        DO(error_of(aw_gemm(call->stream, format, transpose_of(p->trans_a),
                            transpose_of(p->trans_b), p->m, p->n, p->k, call->alpha,
                            member_at(p->a, p->operand_type, p->stride_a, i), p->lda,
                            member_at(p->b, p->operand_type, p->stride_b, i), p->ldb,
                            wide ? 0 : call->beta, wide ? wide : c, wide ? p->m : p->ldc)));
        if (wide)
            DO(blend(call->stream, 1, matrix_operand("c", wide, CUDA_R_32F, p->m, p->n, p->m),
                     call->beta, matrix_operand("c", c, p->result_type, p->m, p->n, p->ldc)));
    }
    return cudaSuccess;
}

/* A launch for each member would cost more than a small member's whole product. And a capture
 * cannot have scratch memory. */
static bool goes_in_one_launch(const library_call *call, const narrow_product *p) {
    enum { SMALL_PRODUCT = 128 * 128 * 128 };
    if (p->has_pointers) return true;
    if (p->result_type == CUDA_R_32F) return false;
    return (double)p->m * p->n * p->k < SMALL_PRODUCT || aw_stream_is_captured(call->stream);
}

cudaError_t multiply_narrow(cublasHandle_t handle, const narrow_product *p) {
    library_call call;
    DO(check_sizes(p));
    DO(call_begin_with(handle, computes_in_halves(p->compute) ? CUDA_R_16F : CUDA_R_32F, p->alpha,
                       p->beta, &call));
    if (!p->m || !p->n || !p->count) return cudaSuccess;
    cudaDataType type = p->operand_type;
    operand a = batch_of(p, "a", p->a, type, p->trans_a, p->m, p->k, p->lda, p->stride_a);
    operand b = batch_of(p, "b", p->b, type, p->trans_b, p->k, p->n, p->ldb, p->stride_b);
    operand c =
        batch_of(p, "c", p->c, p->result_type, CUBLAS_OP_N, p->m, p->n, p->ldc, p->stride_c);
    bool reads = call.alpha != 0 && p->k;
    DO(check_operands(c, reads ? a : (operand){0}));
    DO(check_operands(c, reads ? b : (operand){0}));

    if (goes_in_one_launch(&call, p)) {
        batch_view left = {a.view, p->has_pointers ? BY_POINTERS : p->stride_a};
        batch_view right = {b.view, p->has_pointers ? BY_POINTERS : p->stride_b};
        batch_view result = {c.view, p->has_pointers ? BY_POINTERS : p->stride_c};
        return launch_helper(
            call.stream, type == CUDA_R_16F ? "narrow_gemm<__half>" : "narrow_gemm<__nv_bfloat16>",
            (int64_t)p->count * p->m * p->n,
            AW_ARGS((int64_t)p->count, p->m, p->n, p->k, (float)call.alpha, left, right,
                    (float)call.beta, result));
    }
    if (p->result_type == CUDA_R_32F) return multiply_each(&call, p, NULL);
    float *wide;
    DO(scratch_alloc(&call, (size_t)p->m * (size_t)p->n * sizeof *wide, &wide));
    return scratch_free(&call, wide, multiply_each(&call, p, wide));
}

/* `wide` has room for the sum, the rounded sum, and then each vector. */
static cudaError_t reduce_widened(const library_call *call, operand x, const operand *y,
                                  float *wide, void *result) {
    int64_t n = x.rows;
    float *wide_x = wide + 2, *wide_y = wide_x + n;
    DO(blend(call->stream, 1, x, 0, vector_operand("x", wide_x, CUDA_R_32F, n, 1)));
    if (y) DO(blend(call->stream, 1, *y, 0, vector_operand("y", wide_y, CUDA_R_32F, n, 1)));
    DO(error_of(y ? aw_sdot_async(call->stream, n, wide_x, 1, wide_y, 1, wide)
                  : aw_snrm2_async(call->stream, n, wide_x, 1, wide)));
    DO(blend(call->stream, 1, vector_operand("the sum", wide, CUDA_R_32F, 1, 1), 0,
             vector_operand("the result", wide + 1, (cudaDataType)x.view.type, 1, 1)));
    return give_result(call, result, wide + 1, element_bytes_of(x.view.type));
}

cudaError_t reduce_narrow(cublasHandle_t handle, operand x, const operand *y, void *result) {
    library_call call;
    float *wide;
    DO(call_begin(handle, &call));
    NEED(result);
    DO(check_operand(x));
    if (y) DO(check_operand(*y));
    DO(scratch_alloc(&call, (2 + (size_t)x.rows * (y ? 2 : 1)) * sizeof *wide, &wide));
    return scratch_free(&call, wide, reduce_widened(&call, x, y, wide, result));
}

cudaError_t update_narrow(cublasHandle_t handle, const void *alpha, operand x, double beta,
                          operand y) {
    library_call call;
    DO(call_begin_with(handle, CUDA_R_32F, alpha, alpha, &call));
    DO(check_in_place(y, x));
    return blend(call.stream, call.alpha, x, beta, y);
}
