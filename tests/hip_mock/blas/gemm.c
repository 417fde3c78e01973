/* The matrix product. A gfx11 device adds FP16 and BF16 products as RDNA 3 does, and so does every
 * device if HIP_MOCK_ADDS_AS_RDNA3 is set. */
#include "hip_mock/blas/blas.h"

#include <math.h>
#include <string.h>

typedef struct product {
    aw_format format;
    aw_transpose trans_a, trans_b;
    int k;
    double alpha, beta;
    matrix a, b, c;
    bool adds_as_rdna3;
} product;

/* The matrix units drop the low 13 bits of a float. */
static uint32_t *truncated(const matrix *of) {
    uint32_t *copy = calloc(span_of(of) + 1, sizeof *copy);
    FORBID(!copy, "the host is out of memory");
    for (size_t i = 0; i < span_of(of); i++) copy[i] = ((const uint32_t *)of->start)[i] & ~0x1fffu;
    return copy;
}

static double operand_at(const product *p, const matrix *of, bool is_swapped, int64_t row,
                         int64_t column) {
    int64_t index = is_swapped ? row * of->leading + column : column * of->leading + row;
    uint32_t bits = ((const uint16_t *)of->start)[index];
    bool is_fp16 = p->format == AW_FORMAT_FP16;
    union {
        uint32_t bits;
        float value;
    } widened = {(bits & 0x7fff) << (is_fp16 ? 13 : 16)};
    double size = widened.value;
    if (is_fp16) size = (bits & 0x7c00) == 0x7c00 ? NAN : size * 0x1p112; /* mends the bias */
    return bits >> 15 ? -size : size;
}

static double larger(double one, double other) { return one > other ? one : other; }

/* The power of two of a number's leading bit, or 0. */
static double leading_bit(double value) {
    union {
        double value;
        uint64_t bits;
    } number = {value};
    number.bits &= UINT64_C(0x7ff) << 52;
    return number.value;
}

/* One step of DOT2 or WMMA on finite numbers, as in ROCm/rocm-systems issue 12056. The sum and two
 * products are cut to one grid, and a product whose sign is not the sum's counts one unit of the
 * grid too much. */
static float add_two_products(const product *p, float sum, const double a[2], const double b[2]) {
    double least_normal = p->format == AW_FORMAT_FP16 ? 0x1p-14 : 0x1p-126;
    double terms[] = {a[0] * b[0], a[1] * b[1], sum}, unit = leading_bit(sum) * 0x1p-26, units = 0;
    for (int i = 0; i < 2; i++) {
        if (terms[i] == 0) continue;
        double scale =
            larger(leading_bit(a[i]), least_normal) * larger(leading_bit(b[i]), least_normal);
        unit = larger(unit, scale * 0x1p-24);
    }
    if (unit == 0) return 0;
    for (int i = 0; i < 3; i++) {
        double size = (double)(int64_t)(fabs(terms[i]) / unit);
        units += !signbit(terms[i]) == !signbit(sum) ? size : -size - 1;
    }
    return units == 0 ? 0 : (float)(units * copysign(unit, sum));
}

/* NaN if an operand is not finite. */
static float rdna3_cell(const product *p, int64_t row, int64_t column) {
    float sum = 0;
    for (int depth = 0; depth < p->k; depth += 2) {
        double a[2] = {0}, b[2] = {0};
        for (int i = 0; i < 2 && depth + i < p->k; i++) {
            a[i] = operand_at(p, &p->a, p->trans_a == AW_TRANS, row, depth + i);
            b[i] = operand_at(p, &p->b, p->trans_b == AW_TRANS, depth + i, column);
        }
        if (!isfinite(sum + a[0] + a[1] + b[0] + b[1])) return NAN;
        sum = add_two_products(p, sum, a, b);
    }
    double before = p->beta == 0 ? 0 : ((const float *)p->c.start)[column * p->c.leading + row];
    return (float)(p->alpha * sum + p->beta * before);
}

static void run_on_engine(const product *p) {
    bool truncates = p->format == AW_FORMAT_TF32 && p->alpha != 0;
    uint32_t *a = truncates ? truncated(&p->a) : NULL, *b = truncates ? truncated(&p->b) : NULL;
    aw_stream *engine = engine_begin();
    engine_end(engine, aw_gemm(engine, p->format, p->trans_a, p->trans_b, p->c.rows, p->c.columns,
                               p->k, p->alpha, a ? a : p->a.start, p->a.leading, b ? b : p->b.start,
                               p->b.leading, p->beta, (void *)p->c.start, p->c.leading));
    free(a);
    free(b);
}

/* The model is slow, so it gives only a corner of a large result. */
static void run_product(const void *payload) {
    enum { CORNER = 32 };
    const product *p = payload;
    int64_t side = p->adds_as_rdna3 && p->alpha != 0 ? CORNER : 0;
    int64_t rows = p->c.rows < side ? p->c.rows : side;
    int64_t columns = p->c.columns < side ? p->c.columns : side;
    float corner[CORNER][CORNER];
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++) corner[j][i] = rdna3_cell(p, i, j);
    run_on_engine(p);
    for (int64_t j = 0; j < columns; j++)
        for (int64_t i = 0; i < rows; i++)
            if (isfinite(corner[j][i])) ((float *)p->c.start)[j * p->c.leading + i] = corner[j][i];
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
    p.adds_as_rdna3 = (p.format == AW_FORMAT_FP16 || p.format == AW_FORMAT_BF16) &&
                      (!strncmp(hipMockArch(settings->device), "gfx11", strlen("gfx11")) ||
                       getenv("HIP_MOCK_ADDS_AS_RDNA3"));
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
