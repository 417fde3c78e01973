/* The runtime's calls about kernels, which it knows by their stubs on the host. */
#include "modules.h"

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

unsigned aw_compat_push_launch_ptsz(dim3 grid, dim3 block, size_t shared_bytes, void *on) {
    return aw_compat_push_launch(grid, block, shared_bytes, on ? on : cudaStreamPerThread);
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
    aw_shape shape = shape_of(grid, block, shared_bytes);
    return function_launch(function, &shape, stream, arguments);
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function, const void *kernel) {
    NEED(function);
    site *home;
    DO(current_site(&home));
    return registered_function(home, kernel, function);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    CUfunction function;
    aw_shape shape = shape_of(grid, block, shared_bytes);
    DO(cudaGetFuncBySymbol(&function, kernel));
    DO(function_check_cooperative(function, &shape));
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

/* Whether the launch is right without it, since it only tunes, or allows an overlap. */
static bool can_be_left_out(const cudaLaunchAttribute *attribute) {
    switch (attribute->id) {
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeSynchronizationPolicy:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributeMemSyncDomain:
    case cudaLaunchAttributePreferredSharedMemoryCarveout: return true;
    case cudaLaunchAttributeClusterDimension:
        return attribute->val.clusterDim.x == 1 && attribute->val.clusterDim.y == 1 &&
               attribute->val.clusterDim.z == 1;
    default: return false;
    }
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *launch, const void *kernel,
                                void **arguments) {
    NEED(launch);
    bool is_cooperative = false;
    for (unsigned i = 0; i < launch->numAttrs; i++) {
        NEED(launch->attrs);
        const cudaLaunchAttribute *each = &launch->attrs[i];
        if (each->id == cudaLaunchAttributeCooperative)
            is_cooperative = each->val.cooperative;
        else if (!can_be_left_out(each))
            return refuse(cudaErrorNotSupported, "anywarp lacks the launch attribute %d",
                          (int)each->id);
    }
    return (is_cooperative ? cudaLaunchCooperativeKernel
                           : cudaLaunchKernel)(kernel, launch->gridDim, launch->blockDim, arguments,
                                               launch->dynamicSmemBytes, launch->stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
    NEED(attributes);
    CUfunction function;
    int values[CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT + 1];
    DO(cudaGetFuncBySymbol(&function, kernel));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        DO(function_attribute(&values[i], (CUfunction_attribute)i, function));
    *attributes = (cudaFuncAttributes){
        .sharedSizeBytes = (size_t)values[CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES],
        .constSizeBytes = (size_t)values[CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES],
        .localSizeBytes = (size_t)values[CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES],
        .maxThreadsPerBlock = values[CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK],
        .numRegs = values[CU_FUNC_ATTRIBUTE_NUM_REGS],
        .ptxVersion = values[CU_FUNC_ATTRIBUTE_PTX_VERSION],
        .binaryVersion = values[CU_FUNC_ATTRIBUTE_BINARY_VERSION],
        .maxDynamicSharedSizeBytes = values[CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES],
        .preferredShmemCarveout = values[CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT],
    };
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    CUfunction function;
    DO(cudaGetFuncBySymbol(&function, kernel));
    return function_set_attribute(function, (CUfunction_attribute)attribute, value);
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache preference) {
    CUfunction function;
    DO(cudaGetFuncBySymbol(&function, kernel));
    return function_set_cache(function, preference);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig banks) {
    DO(cudaGetFuncBySymbol(&(CUfunction){0}, kernel));
    return cudaDeviceSetSharedMemConfig(banks);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int block_threads, size_t shared_bytes) {
    CUfunction function;
    DO(cudaGetFuncBySymbol(&function, kernel));
    return function_occupancy(function, block_threads, shared_bytes, blocks);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int block_threads,
                                                                   size_t shared_bytes,
                                                                   unsigned flags) {
    DO(check_flags(flags, cudaOccupancyDisableCachingOverride));
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, block_threads,
                                                         shared_bytes);
}

cudaError_t aw_compat_suggest_block(int *blocks, int *block_threads, const void *kernel,
                                    size_t (*shared_bytes_for)(void *context, int threads),
                                    void *context, int thread_limit) {
    CUfunction function;
    DO(cudaGetFuncBySymbol(&function, kernel));
    return function_suggest(blocks, block_threads, function, shared_bytes_for, context,
                            thread_limit);
}
