/* The driver's modules and their functions. */
#ifndef COMPAT_CUDA_HIP_MODULES_H
#define COMPAT_CUDA_HIP_MODULES_H

#include "cuda_hip.h"

#include "base/buffer.h"

enum { MAX_PARAMETERS = 256 };

struct CUmod_st {
    resource resource;
    os_mutex lock;
    aw_module *module;
    CUfunction functions;
};

struct CUfunc_st {
    CUfunction next;
    CUmodule module;
    aw_kernel *kernel;
    int carveout;
    struct { /* for cuLaunchGrid */
        dim3 block;
        unsigned shared_bytes;
        size_t argument_bytes;
        char *arguments;
    } held;
    char name[];
};

void module_end(resource *ended);
cudaError_t module_function(CUmodule self, const char *name, CUfunction *function);

/* What the runtime's calls and the driver's share. */

cudaError_t function_check(CUfunction self);
cudaError_t function_attribute(int *value, CUfunction_attribute attribute, CUfunction self);
cudaError_t function_set_attribute(CUfunction self, CUfunction_attribute attribute, int value);
cudaError_t function_set_cache(CUfunction self, unsigned preference);
cudaError_t function_occupancy(CUfunction self, int threads, size_t shared_bytes, int *blocks);
cudaError_t function_suggest(int *blocks, int *block_threads, CUfunction self,
                             size_t (*shared_bytes_for)(void *context, int threads), void *context,
                             int limit);
cudaError_t function_check_cooperative(CUfunction self, const aw_shape *shape);

static inline aw_shape shape_of(dim3 grid, dim3 block, size_t shared_bytes) {
    return (aw_shape){{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes};
}

/* The stream has been found. */
cudaError_t function_launch(CUfunction self, const aw_shape *shape, cudaStream_t stream,
                            void **arguments);

#endif
