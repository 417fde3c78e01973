/* A kernel's attributes, and choosing its shape. */
#include "modules.h"

/* Code for other devices is compiled as if for this version of NVIDIA's. */
enum { PORTABLE_VERSION = 75 };

cudaError_t function_check(CUfunction self) {
    if (self) return cudaSuccess;
    refuse(cudaErrorInvalidResourceHandle, "the function is NULL");
    return cudaErrorInvalidResourceHandle;
}

static bool is_on_nvidia(CUfunction self) {
    return self->module->resource.site->info->backend == AW_BACKEND_CUDA;
}

cudaError_t function_attribute(int *value, CUfunction_attribute attribute, CUfunction self) {
    NEED(value);
    DO(function_check(self));
    const aw_kernel_info *info = aw_kernel_describe(self->kernel);
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = (int)info->max_block_threads; break;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = (int)info->static_shared_bytes; break;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: *value = (int)info->local_bytes; break;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: *value = (int)info->registers; break;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: *value = self->carveout; break;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        *value = (int)info->max_dynamic_shared_bytes;
        break;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
        if (is_on_nvidia(self))
            return error_of(aw_kernel_native_attribute(self->kernel, (int)attribute, value));
        *value = attribute == CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES ? 0 : PORTABLE_VERSION;
        break;
    default:
        if (attribute > CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE)
            return refuse(cudaErrorInvalidValue, "anywarp lacks the attribute %d", (int)attribute);
        *value = 0;
    }
    return cudaSuccess;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    return driver_result(function_attribute(value, attribute, function));
}

/* Only NVIDIA divides one memory between the cache and shared memory. */
static cudaError_t set_carveout(CUfunction self, int percent) {
    if (percent < cudaSharedmemCarveoutDefault || percent > cudaSharedmemCarveoutMaxShared)
        return refuse(cudaErrorInvalidValue, "a carveout is a percentage, and not %d", percent);
    if (is_on_nvidia(self))
        DO(error_of(aw_kernel_set_native_attribute(
            self->kernel, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, percent)));
    self->carveout = percent;
    return cudaSuccess;
}

cudaError_t function_set_attribute(CUfunction self, CUfunction_attribute attribute, int value) {
    DO(function_check(self));
    if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
        return set_carveout(self, value);
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        return refuse(cudaErrorInvalidValue, "the attribute %d cannot be set", (int)attribute);
    /* A kernel may have all the shared memory that there is, so this need only check. */
    size_t most = aw_kernel_describe(self->kernel)->max_dynamic_shared_bytes;
    if (value >= 0 && (size_t)value <= most) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "%s can have %zu bytes of shared memory, and not %d",
                  self->name, most, value);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    return driver_result(function_set_attribute(function, attribute, value));
}

cudaError_t function_set_cache(CUfunction self, unsigned preference) {
    static const int carveouts[] = {[cudaFuncCachePreferNone] = cudaSharedmemCarveoutDefault,
                                    [cudaFuncCachePreferShared] = cudaSharedmemCarveoutMaxShared,
                                    [cudaFuncCachePreferL1] = cudaSharedmemCarveoutMaxL1,
                                    [cudaFuncCachePreferEqual] = 50};
    DO(function_check(self));
    DO(check_cache_config(preference));
    return set_carveout(self, carveouts[preference]);
}

CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference) {
    return driver_result(function_set_cache(function, preference));
}

/* CUDA says 0 of a block that cannot run. */
cudaError_t function_occupancy(CUfunction self, int threads, size_t shared_bytes, int *blocks) {
    NEED(blocks);
    DO(function_check(self));
    if (threads <= 0)
        return refuse(cudaErrorInvalidValue, "a block cannot have %d threads", threads);
    const aw_kernel_info *info = aw_kernel_describe(self->kernel);
    size_t count = 0;
    if ((size_t)threads <= info->max_block_threads &&
        shared_bytes <= info->max_dynamic_shared_bytes)
        DO(error_of(aw_kernel_occupancy(self->kernel, (size_t)threads, shared_bytes, &count)));
    *blocks = (int)count;
    return cudaSuccess;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int block_threads, size_t shared_bytes) {
    return driver_result(function_occupancy(function, block_threads, shared_bytes, blocks));
}

cudaError_t function_suggest(int *blocks, int *block_threads, CUfunction self,
                             size_t (*shared_bytes_for)(void *context, int threads), void *context,
                             int limit) {
    NEED(blocks);
    NEED(block_threads);
    NEED(shared_bytes_for);
    DO(function_check(self));
    const aw_device_info *device = self->module->resource.site->info;
    int threads = (int)aw_kernel_describe(self->kernel)->max_block_threads, most_running = 0;
    if (limit > 0) threads = MIN(threads, limit);
    *blocks = *block_threads = 0;
    for (int count; threads > 0; threads = (threads - 1) / device->warp_size * device->warp_size) {
        DO(function_occupancy(self, threads, shared_bytes_for(context, threads), &count));
        if (count * threads <= most_running) continue;
        most_running = count * threads;
        *blocks = count * device->multiprocessors;
        *block_threads = threads;
    }
    return cudaSuccess;
}

typedef struct shared_need {
    CUoccupancyB2DSize bytes_for;
    size_t bytes;
} shared_need;

static size_t bytes_needed(void *context, int threads) {
    const shared_need *need = context;
    return need->bytes_for ? need->bytes_for(threads) : need->bytes;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *blocks, int *block_threads, CUfunction function,
                                          CUoccupancyB2DSize shared_bytes_for, size_t shared_bytes,
                                          int thread_limit) {
    shared_need need = {shared_bytes_for, shared_bytes};
    return driver_result(
        function_suggest(blocks, block_threads, function, bytes_needed, &need, thread_limit));
}
