/* Launching dense_helpers.cu. */
#include "linalg/kernels/kernels.h"

enum { THREADS = 128, MOST_BLOCKS = 1 << 20 };

#define INSTANCE(p, stem, more) ((p)->is_double ? stem "<double" more ">" : stem "<float" more ">")

static aw_status launch(aw_stream *stream, const char *name, size_t blocks, size_t threads,
                        const aw_arg *args) {
    aw_kernel *kernel;
    TRY(builtin_kernel_named(stream->device, &kernel, name));
    return aw_launch(stream, kernel,
                     AW_SHAPE(.grid = {MIN(blocks, MOST_BLOCKS)}, .block = {threads}), args);
}

aw_status kernel_helpers_prepare(aw_stream *stream) {
    aw_kernel *kernel;
    return builtin_kernel(stream->device, &kernel, "list_members<float>");
}

aw_status kernel_add(aw_stream *stream, const dense_problem *p) {
    int64_t cells = p->m * p->n * p->count;
    return launch(stream,
                  cells <= INT32_MAX ? INSTANCE(p, "add", ", unsigned")
                                     : INSTANCE(p, "add", ", int64_t"),
                  divide_up((size_t)cells, THREADS), THREADS,
                  AW_ARGS(p->a, p->b, p->c, p->m, p->n, cells, p->alpha, p->beta, p->trans_a,
                          p->trans_b, (int)p->part));
}

aw_status kernel_find_bad_diagonal(aw_stream *stream, const dense_problem *p, const batch *matrices,
                                   int32_t *info, bool has_earlier) {
    int n = (int)triangle_size(p);
    size_t threads = MIN(round_up((size_t)n, 32), 8 * THREADS);
    return launch(stream, INSTANCE(p, "find_bad_diagonal", ""), (size_t)p->count, threads,
                  AW_ARGS(*matrices, p->count, n, info, has_earlier));
}

aw_status kernel_list_members(aw_stream *stream, const dense_problem *p, const batch *matrices,
                              int64_t first, int count, void **list) {
    return launch(stream, INSTANCE(p, "list_members", ""), divide_up((size_t)count, THREADS),
                  THREADS, AW_ARGS(*matrices, first, count, list));
}
