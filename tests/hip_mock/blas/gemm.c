/* The matrix product. */
#include "hip_mock/blas/blas.h"

#include <string.h>

typedef struct product {
    aw_format format;
    aw_transpose trans_a, trans_b;
    int k;
    double alpha, beta;
    matrix a, b, c;
} product;

/* The matrix units drop the low 13 bits of a float. */
static uint32_t *truncated(const matrix *of) {
    uint32_t *copy = calloc(span_of(of) + 1, sizeof *copy);
    FORBID(!copy, "the host is out of memory");
    for (size_t i = 0; i < span_of(of); i++) copy[i] = ((const uint32_t *)of->start)[i] & ~0x1fffu;
    return copy;
}

static void run_product(const void *payload) {
    const product *p = payload;
    bool truncates = p->format == AW_FORMAT_TF32 && p->alpha != 0;
    uint32_t *a = truncates ? truncated(&p->a) : NULL, *b = truncates ? truncated(&p->b) : NULL;
    aw_stream *engine = engine_begin();
    engine_end(engine, aw_gemm(engine, p->format, p->trans_a, p->trans_b, p->c.rows, p->c.columns,
                               p->k, p->alpha, a ? a : p->a.start, p->a.leading, b ? b : p->b.start,
                               p->b.leading, p->beta, (void *)p->c.start, p->c.leading));
    free(a);
    free(b);
}

/* The real library answers "not supported" to a mixture that it lacks, which a caller may take as
 * its cue to do without. So a wrong number must not get that answer. */
static hipblasStatus_t find_format(gemm_types types, aw_format *format) {
    static const struct {
        gemm_types types;
        aw_format format;
    } known[] = {
        {{HIP_R_64F, HIP_R_64F, HIP_R_64F, HIPBLAS_COMPUTE_64F}, AW_FORMAT_FP64},
        {{HIP_R_32F, HIP_R_32F, HIP_R_32F, HIPBLAS_COMPUTE_32F}, AW_FORMAT_FP32},
        {{HIP_R_16F, HIP_R_16F, HIP_R_32F, HIPBLAS_COMPUTE_32F}, AW_FORMAT_FP16},
        {{HIP_R_16BF, HIP_R_16BF, HIP_R_32F, HIPBLAS_COMPUTE_32F}, AW_FORMAT_BF16},
        {{HIP_R_8I, HIP_R_8I, HIP_R_32I, HIPBLAS_COMPUTE_32I}, AW_FORMAT_INT8},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (!memcmp(&types, &known[i].types, sizeof types)) {
            *format = known[i].format;
            return HIPBLAS_STATUS_SUCCESS;
        }
    return HIPBLAS_STATUS_INVALID_ENUM;
}

static hipblasStatus_t read_operation(hipblasOperation_t operation, aw_transpose *transpose) {
    if (operation < HIPBLAS_OP_N || operation > HIPBLAS_OP_C) return HIPBLAS_STATUS_INVALID_ENUM;
    *transpose = operation == HIPBLAS_OP_N ? AW_NO_TRANS : AW_TRANS;
    return HIPBLAS_STATUS_SUCCESS;
}

static void abort_if_without_kernels(int device) {
    const char *chosen = getenv("HIP_MOCK_BLAS_ABORTS");
    FORBID(chosen && strtol(chosen, NULL, 10) == device, "rocBLAS has no kernels for %s",
           hipMockArch(device));
}

hipblasStatus_t blas_gemm(hipblasHandle_t handle, gemm_types types, hipblasGemmAlgo_t algorithm,
                          hipblasOperation_t trans_a, hipblasOperation_t trans_b, int m, int n,
                          int k, const void *alpha, const void *a, int lda, const void *b, int ldb,
                          const void *beta, void *c, int ldc) {
    PROPAGATE(blas_check(handle));
    const blas_handle *settings = handle;
    product p = {.k = k, .c = matrix_for(HIPBLAS_OP_N, c, m, n, ldc, 0)};
    if (algorithm != HIPBLAS_GEMM_DEFAULT) return HIPBLAS_STATUS_INVALID_ENUM;
    PROPAGATE(find_format(types, &p.format));
    PROPAGATE(read_operation(trans_a, &p.trans_a));
    PROPAGATE(read_operation(trans_b, &p.trans_b));
    if (p.format == AW_FORMAT_FP32 && settings->math == HIPBLAS_XF32_XDL_MATH &&
        !strcmp(hipMockArch(settings->device), "gfx942"))
        p.format = AW_FORMAT_TF32;
    p.alpha = blas_scalar(settings, p.format, alpha);
    p.beta = blas_scalar(settings, p.format, beta);
    p.a = matrix_for(trans_a, a, m, k, lda, 0);
    p.b = matrix_for(trans_b, b, k, n, ldb, 0);
    const aw_format_info *sizes = aw_format_describe(p.format);
    PROPAGATE(check_operand(&p.a, sizes->operand_bytes, p.alpha != 0));
    PROPAGATE(check_operand(&p.b, sizes->operand_bytes, p.alpha != 0));
    PROPAGATE(check_operand(&p.c, sizes->result_bytes, true));
    abort_if_without_kernels(settings->device);
    return blas_queue(settings, run_product, &p, sizeof p);
}

hipblasStatus_t hipblasSgemm(hipblasHandle_t handle, hipblasOperation_t trans_a,
                             hipblasOperation_t trans_b, int m, int n, int k, const float *alpha,
                             const float *a, int lda, const float *b, int ldb, const float *beta,
                             float *c, int ldc) {
    const hipblasGemmAlgo_t algorithm = HIPBLAS_GEMM_DEFAULT;
    return GEMM_EX_WITH(HIP_R_32F, HIP_R_32F, HIP_R_32F, HIPBLAS_COMPUTE_32F);
}

hipblasStatus_t hipblasDgemm(hipblasHandle_t handle, hipblasOperation_t trans_a,
                             hipblasOperation_t trans_b, int m, int n, int k, const double *alpha,
                             const double *a, int lda, const double *b, int ldb, const double *beta,
                             double *c, int ldc) {
    const hipblasGemmAlgo_t algorithm = HIPBLAS_GEMM_DEFAULT;
    return GEMM_EX_WITH(HIP_R_64F, HIP_R_64F, HIP_R_64F, HIPBLAS_COMPUTE_64F);
}
