#include "bench/peer_blas.h"

#include "linalg/gpu/hipblas_abi.h"

static const char *const cublas_names[] = {CUBLAS_13, CUBLAS_12, NULL};
static const size_t workspace_bytes = (size_t)32 << 20;

/* cudaDataType, which hipDataType follows. */
enum { R_32F = 0, R_64F = 1, R_16F = 2, R_8I = 3, R_32I = 10, R_16BF = 14, R_8F_E4M3 = 28 };
enum { CUBLAS_N = 0, CUBLAS_T = 1, CUBLAS_ANY_ALGORITHM = -1 };
enum { HIPBLAS_N = 111, HIPBLAS_T = 112, HIPBLAS_ANY_ALGORITHM = 160 };
enum { CUBLASLT_TRANSPOSE_A = 3, CUBLASLT_MAX_WORKSPACE_BYTES = 1 };

typedef union scalar {
    double fp64;
    float fp32;
    int32_t int32;
} scalar;

static const scalar zero;

/* Kept apart from the library's choices, so that a slow choice there shows. */
static const struct format {
    int operand_type, result_type, cublas_compute, hipblas_compute;
    scalar one;
} formats[] = {
    [AW_FORMAT_FP64] = {R_64F, R_64F, 70, 7, {.fp64 = 1}}, /* COMPUTE_64F */
    [AW_FORMAT_FP32] = {R_32F, R_32F, 68, 2, {.fp32 = 1}}, /* COMPUTE_32F */
    [AW_FORMAT_TF32] = {R_32F, R_32F, 77, 6, {.fp32 = 1}}, /* COMPUTE_32F_FAST_TF32 */
    [AW_FORMAT_FP16] = {R_16F, R_32F, 68, 2, {.fp32 = 1}},
    [AW_FORMAT_BF16] = {R_16BF, R_32F, 68, 2, {.fp32 = 1}},
    [AW_FORMAT_FP8] = {R_8F_E4M3, R_32F, 68, 2, {.fp32 = 1}},
    [AW_FORMAT_INT8] = {R_8I, R_32I, 72, 9, {.int32 = 1}}, /* COMPUTE_32I */
};

aw_status peer_bind_loaded(const char *const *names, const library_symbol *symbols, void *table) {
    library found;
    if (library_find_loaded(names, &found)) return library_bind(&found, symbols, table);
    return fail(AW_ERROR_NO_LIBRARY, "%s is loaded under an unknown name", names[0]);
}

/* FP8 exists only in cuBLASLt, which comes with cuBLAS and takes its handles. */
static aw_status plan_fp8(peer_blas *self) {
#define LT_SYMBOL(field, symbol, need) {#symbol, offsetof(lt_api, field), need},
    static const library_symbol symbols[] = {CUBLASLT_SYMBOLS(LT_SYMBOL){0}};
    __typeof__(self->lt) *lt = &self->lt;
    TRY(peer_bind_loaded(cublas_names, symbols, &lt->api));
    const lt_api *api = &lt->api;
    const int32_t transpose = CUBLAS_T;
    const uint64_t room = workspace_bytes;
    uint64_t n = (uint64_t)self->product.n, k = (uint64_t)self->product.k;
    TRY(PEER(api->operation_create(&lt->operation, formats[AW_FORMAT_FP8].cublas_compute, R_32F)));
    TRY(PEER(
        api->operation_set(lt->operation, CUBLASLT_TRANSPOSE_A, &transpose, sizeof transpose)));
    TRY(PEER(api->layout_create(&lt->operand_layout, R_8F_E4M3, k, n, self->product.k)));
    TRY(PEER(api->layout_create(&lt->result_layout, R_32F, n, n, self->product.n)));
    TRY(PEER(api->preference_create(&lt->preference)));
    TRY(PEER(
        api->preference_set(lt->preference, CUBLASLT_MAX_WORKSPACE_BYTES, &room, sizeof room)));
    int found = 0;
    TRY(PEER(api->choose(self->handle, lt->operation, lt->operand_layout, lt->operand_layout,
                         lt->result_layout, lt->result_layout, lt->preference, 1, &lt->choice,
                         &found)));
    return found ? AW_OK : fail(AW_ERROR_UNSUPPORTED, "cuBLASLt has no FP8 kernel for this shape");
}

static aw_status create_handle(const aw_device_info *info, peer_blas *self) {
    TRY(peer_runtime_open(info, &self->runtime));
    TRY(PEER(self->api.create(&self->handle)));
    return PEER(self->api.set_stream(self->handle, self->runtime.stream));
}

static aw_status open_cublas(const aw_device_info *info, peer_blas *self) {
    static const library_symbol symbols[] = {CUBLAS_SYMBOLS(BLAS_SYMBOL){0}};
    bool is_fp8 = self->product.format == AW_FORMAT_FP8;
    self->name = is_fp8 ? "cublasLtMatmul" : "cublasGemmEx";
    TRY(peer_bind_loaded(cublas_names, symbols, &self->api));
    TRY(create_handle(info, self));
    /* After the stream, since setting that resets the workspace. */
    TRY(PEER(self->runtime.api.device_alloc(&self->workspace, workspace_bytes)));
    TRY(PEER(self->api.set_workspace(self->handle, self->workspace, workspace_bytes)));
    return is_fp8 ? plan_fp8(self) : AW_OK;
}

/* hipBLAS keeps a workspace of its own. */
static aw_status open_hipblas(const aw_device_info *info, peer_blas *self) {
    static const library_symbol symbols[] = {
        HIPBLAS_SYMBOLS(BLAS_SYMBOL)
        /* In ROCm 6 the plain name takes other enums, and the second replaces it. */
        {"hipblasGemmEx", offsetof(blas_api, gemm_ex), REQUIRED},
        {"hipblasGemmEx_v2", offsetof(blas_api, gemm_ex), OPTIONAL},
        {0},
    };
    if (self->product.format == AW_FORMAT_FP8) return AW_OK;
    self->name = "hipblasGemmEx";
    TRY(peer_bind_loaded(AW_NAMES(HIPBLAS_3, HIPBLAS_2), symbols, &self->api));
    return create_handle(info, self);
}

aw_status peer_blas_open(const aw_device_info *info, const bench_product *product,
                         peer_blas *self) {
    *self = (peer_blas){.product = *product, .backend = info->backend};
    if (info->backend == AW_BACKEND_CUDA) return open_cublas(info, self);
    if (info->backend == AW_BACKEND_HIP) return open_hipblas(info, self);
    if (formats[product->format].operand_type == R_64F) self->name = "dgemm";
    if (formats[product->format].operand_type == R_32F) self->name = "sgemm";
    return cpu_blas_get(&self->cpu);
}

void peer_blas_close(peer_blas *self) {
    if (self->lt.preference) self->lt.api.preference_destroy(self->lt.preference);
    if (self->lt.result_layout) self->lt.api.layout_destroy(self->lt.result_layout);
    if (self->lt.operand_layout) self->lt.api.layout_destroy(self->lt.operand_layout);
    if (self->lt.operation) self->lt.api.operation_destroy(self->lt.operation);
    if (self->handle) self->api.destroy(self->handle);
    if (self->workspace) self->runtime.api.device_free(self->workspace);
    peer_runtime_close(&self->runtime);
}

static aw_status multiply(const peer_blas *self) {
    const bench_product *p = &self->product;
    const struct format *format = &formats[p->format];
    if (self->cpu) {
        blas_int n = p->n, k = p->k;
        cpu_gemm_function *gemm =
            p->format == AW_FORMAT_FP64 ? self->cpu->d.gemm : self->cpu->s.gemm;
        gemm("T", "N", &n, &n, &k, &format->one, p->a, &k, p->b, &k, &zero, p->c, &n, 1, 1);
        return AW_OK;
    }
    const __typeof__(self->lt) *lt = &self->lt;
    if (lt->operation)
        return PEER(lt->api.multiply(
            self->handle, lt->operation, &format->one, p->a, lt->operand_layout, p->b,
            lt->operand_layout, &zero, p->c, lt->result_layout, p->c, lt->result_layout,
            lt->choice.algorithm, self->workspace, workspace_bytes, self->runtime.stream));
    bool is_cuda = self->backend == AW_BACKEND_CUDA;
    return PEER(self->api.gemm_ex(self->handle, is_cuda ? CUBLAS_T : HIPBLAS_T,
                                  is_cuda ? CUBLAS_N : HIPBLAS_N, p->n, p->n, p->k, &format->one,
                                  p->a, format->operand_type, p->k, p->b, format->operand_type,
                                  p->k, &zero, p->c, format->result_type, p->n,
                                  is_cuda ? format->cublas_compute : format->hipblas_compute,
                                  is_cuda ? CUBLAS_ANY_ALGORITHM : HIPBLAS_ANY_ALGORITHM));
}

aw_status peer_blas_run(const peer_blas *self, size_t count, double *seconds) {
    double start = os_seconds();
    for (size_t i = 0; i < count; i++) TRY(multiply(self));
    if (!self->cpu) TRY(PEER(self->runtime.api.stream_wait(self->runtime.stream)));
    *seconds = os_seconds() - start;
    return AW_OK;
}
