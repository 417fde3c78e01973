/* The runtime's launches, of kernels that it knows by their stubs on the host. */
#include "registry.h"

/* A launch's arguments are evaluated between the push and the pop, and may launch too. */
enum { MAX_NESTED = 16 };

typedef struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    void *stream;
} configuration;

/* A ring, since an argument that throws leaves a push with no pop. */
static _Thread_local struct {
    size_t count;
    configuration items[MAX_NESTED];
} pushed;

unsigned aw_compat_push_launch(dim3 grid, dim3 block, size_t shared_bytes, void *on) {
    pushed.items[pushed.count++ % MAX_NESTED] = (configuration){grid, block, shared_bytes, on};
    return 0;
}

int aw_compat_pop_launch(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream_address) {
    bool has_one = pushed.count > 0;
    configuration top = has_one ? pushed.items[--pushed.count % MAX_NESTED] : (configuration){0};
    *grid = top.grid;
    *block = top.block;
    *shared_bytes = top.shared_bytes;
    *(void **)stream_address = top.stream;
    if (has_one) return 0;
    return (int)refuse(cudaErrorMissingConfiguration, "a kernel was called with no <<<...>>>");
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    CUfunction function;
    DO(stream_find(NULL, stream, &stream));
    DO(registered_function(stream->resource.site, kernel, &function));
    aw_shape shape = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes};
    return function_launch(function, &shape, stream, arguments);
}
