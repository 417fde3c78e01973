/* The front end of the matrix product. */
#include "linalg/gemm.h"

#include "linalg/dense.h"

#include <math.h>

const aw_format_info *aw_format_describe(aw_format format) {
    static const aw_format_info formats[] = {
        [AW_FORMAT_FP64] = {"fp64", 8, 8}, [AW_FORMAT_FP32] = {"fp32", 4, 4},
        [AW_FORMAT_TF32] = {"tf32", 4, 4}, [AW_FORMAT_FP16] = {"fp16", 2, 4},
        [AW_FORMAT_BF16] = {"bf16", 2, 4}, [AW_FORMAT_FP8] = {"fp8", 1, 4},
        [AW_FORMAT_INT8] = {"int8", 1, 4},
    };
    return (unsigned)format < COUNT_OF(formats) ? &formats[format] : NULL;
}

static aw_status check_format(const char *caller, aw_format format) {
    return aw_format_describe(format) ? AW_OK
                                      : invalid("%s: there is no format %d", caller, format);
}

aw_status aw_gemm_supports(aw_device *device, aw_format format) {
    REQUIRE(device);
    TRY(device_ready(device));
    TRY(check_format(__func__, format));
    return device_is_host(device) ? cpu_gemm_supports() : gpu_gemm_supports(device, format);
}

/* Rounds to the type of C, so that what counts as 0 is the same on every device. */
static aw_status round_scalar(const char *caller, const char *name, aw_format format,
                              double *scalar) {
    if (format == AW_FORMAT_INT8) {
        if (*scalar >= INT32_MIN && *scalar <= INT32_MAX && *scalar == trunc(*scalar)) return AW_OK;
        return invalid("%s: %s is %.17g, but int8 needs a 32-bit integer", caller, name, *scalar);
    }
    if (format != AW_FORMAT_FP64) *scalar = (float)*scalar;
    return AW_OK;
}

static aw_status check_operands(const char *caller, const aw_stream *stream,
                                const gemm_problem *p) {
    const aw_format_info *format = aw_format_describe(p->format);
    bool has_no_product = p->m == 0 || p->n == 0 || p->alpha == 0;
    const matrix_argument matrices[] = {
        {"a", p->a, p->trans_a ? p->k : p->m, p->trans_a ? p->m : p->k, p->lda,
         format->operand_bytes, .is_unused = has_no_product},
        {"b", p->b, p->trans_b ? p->n : p->k, p->trans_b ? p->k : p->n, p->ldb,
         format->operand_bytes, .is_unused = has_no_product},
        {"c", p->c, p->m, p->n, p->ldc, .element_bytes = format->result_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(matrices); i++) TRY(check_matrix(caller, stream, &matrices[i]));
    TRY(check_apart(caller, &matrices[2], &matrices[0]));
    return check_apart(caller, &matrices[2], &matrices[1]);
}

static aw_status gemm(const char *caller, aw_stream *stream, aw_format format, aw_transpose trans_a,
                      aw_transpose trans_b, int64_t m, int64_t n, int64_t k, double alpha,
                      const void *a, int64_t lda, const void *b, int64_t ldb, double beta, void *c,
                      int64_t ldc) {
    gemm_problem problem = {format, false, false, m, n, k, alpha, beta, a, b, c, lda, ldb, ldc};
    TRY(stream_ready(stream, caller));
    TRY(check_format(caller, format));
    TRY(check_transpose(caller, "trans_a", trans_a, &problem.trans_a));
    TRY(check_transpose(caller, "trans_b", trans_b, &problem.trans_b));
    TRY(check_size(caller, "m", m));
    TRY(check_size(caller, "n", n));
    TRY(check_size(caller, "k", k));
    TRY(round_scalar(caller, "alpha", format, &problem.alpha));
    TRY(round_scalar(caller, "beta", format, &problem.beta));
    TRY(check_operands(caller, stream, &problem));

    if (m == 0 || n == 0) return AW_OK;
    if (k == 0 || problem.alpha == 0) {
        problem.k = 0;
        problem.alpha = 0;
    }
    return device_is_host(stream->device) ? cpu_gemm(stream, &problem) : gpu_gemm(stream, &problem);
}

aw_status aw_gemm(aw_stream *stream, aw_format format, aw_transpose trans_a, aw_transpose trans_b,
                  int64_t m, int64_t n, int64_t k, double alpha, const void *a, int64_t lda,
                  const void *b, int64_t ldb, double beta, void *c, int64_t ldc) {
    return gemm(__func__, stream, format, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c,
                ldc);
}

aw_status aw_dgemm(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t m,
                   int64_t n, int64_t k, double alpha, const double *a, int64_t lda,
                   const double *b, int64_t ldb, double beta, double *c, int64_t ldc) {
    return gemm(__func__, stream, AW_FORMAT_FP64, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb,
                beta, c, ldc);
}

aw_status aw_sgemm(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t m,
                   int64_t n, int64_t k, float alpha, const float *a, int64_t lda, const float *b,
                   int64_t ldb, float beta, float *c, int64_t ldc) {
    return gemm(__func__, stream, AW_FORMAT_FP32, trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb,
                beta, c, ldc);
}
