/* Launching gemm.cu. */
#include "linalg/gemm.h"
#include "linalg/kernels/gemm_tile.cuh"
#include "linalg/kernels/kernels.h"

/* Enough to fill any device, and few enough for every grid limit. Blocks loop over the tiles. */
enum { MAX_BLOCKS = 1 << 16 };

static const char *const kernel_names[] = {
    [AW_FORMAT_FP64] = "gemm<double>",        [AW_FORMAT_FP32] = "gemm<float>",
    [AW_FORMAT_TF32] = "gemm<float>",         [AW_FORMAT_FP16] = "gemm<__half>",
    [AW_FORMAT_BF16] = "gemm<__nv_bfloat16>", [AW_FORMAT_FP8] = "gemm<e4m3>",
    [AW_FORMAT_INT8] = "gemm<int8_t>",
};

static aw_status launch(aw_stream *stream, aw_format format, const dense_problem *p) {
    aw_kernel *kernel;
    TRY(builtin_kernel_named(stream->device, &kernel, kernel_names[format]));
    size_t tiles = divide_up((size_t)p->m, TILE) * divide_up((size_t)p->n, TILE) * (size_t)p->count;
    return aw_launch(stream, kernel,
                     AW_SHAPE(.grid = {MIN(tiles, MAX_BLOCKS)}, .block = {(size_t)SIDE * SIDE}),
                     AW_ARGS(p->trans_a, p->trans_b, p->m, p->n, p->k, p->alpha, p->a, p->b,
                             p->beta, p->c, p->count, (int)p->part));
}

aw_status kernel_product_prepare(aw_stream *stream) {
    aw_kernel *kernel;
    return builtin_kernel(stream->device, &kernel, "%s", kernel_names[AW_FORMAT_FP32]);
}

aw_status kernel_product(aw_stream *stream, const dense_problem *p) {
    return launch(stream, p->is_double ? AW_FORMAT_FP64 : AW_FORMAT_FP32, p);
}

aw_status kernel_gemm(aw_stream *stream, const gemm_problem *p) {
    return launch(stream, p->format,
                  &(dense_problem){.trans_a = p->trans_a,
                                   .trans_b = p->trans_b,
                                   .m = p->m,
                                   .n = p->n,
                                   .k = p->k,
                                   .count = 1,
                                   .alpha = p->alpha,
                                   .beta = p->beta,
                                   .a = {.first = p->a, .leading = p->lda},
                                   .b = {.first = p->b, .leading = p->ldb},
                                   .c = {.first = p->c, .leading = p->ldc}});
}
