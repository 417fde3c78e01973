/* Launching norm.cu. */
#include "linalg/kernels/kernels.h"
#include "linalg/kernels/norm_block.cuh"

enum { ELEMENTS_FOR_A_THREAD = 8 }; /* until there are NORM_MOST_PARTS blocks */

static aw_status launch(aw_stream *stream, const char *types, int64_t blocks, const void *x,
                        int64_t n, int64_t increment, void *norms) {
    aw_kernel *kernel;
    TRY(builtin_kernel(stream->device, &kernel, "block_norms<%s>", types));
    return aw_launch(stream, kernel, AW_SHAPE(.grid = {(size_t)blocks}, .block = {NORM_THREADS}),
                     AW_ARGS(x, n, increment, norms));
}

aw_status kernel_norm(aw_stream *stream, const dense_problem *p, double *parts, void *result) {
    size_t wanted = divide_up((size_t)p->n, (size_t)NORM_THREADS * ELEMENTS_FOR_A_THREAD);
    int64_t blocks = (int64_t)MIN(wanted, NORM_MOST_PARTS);
    TRY(launch(stream, p->is_double ? "double, double" : "float, double", blocks, p->a.first, p->n,
               p->a.leading, parts));
    return launch(stream, p->is_double ? "double, double" : "double, float", 1, parts, blocks, 1,
                  result);
}
