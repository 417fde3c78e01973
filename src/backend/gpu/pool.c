/* The vendors' stream-ordered pools. */
#include "backend/gpu/ops.h"

static aw_status set_threshold(backend_device *device, void *pool, size_t bytes) {
    gpu_device *gpu = gpu_of(device);
    uint64_t value = bytes;
    return GPU_CALL(gpu, pool_set, pool, gpu->constants->pool.release_threshold, &value);
}

static void destroy(backend_device *device, void *pool) {
    GPU_CALL(gpu_of(device), pool_destroy, pool);
}

static aw_status create(backend_device *device, void **pool) {
    gpu_device *gpu = gpu_of(device);
    gpu_pool_properties properties = {.allocation_type = gpu->constants->pool.pinned,
                                      .location_type = gpu->constants->pool.on_device,
                                      .location_id = device->info.ordinal};
    TRY(GPU_CALL(gpu, pool_create, pool, &properties));
    aw_status status = set_threshold(device, *pool, SIZE_MAX);
    if (status != AW_OK) GPU_RESULT(gpu, pool_destroy, *pool);
    return status;
}

static aw_status allocate(backend_device *device, void *pool, void *stream, size_t bytes,
                          void **pointer) {
    return GPU_CALL(gpu_of(device), pool_alloc, pointer, bytes, pool, stream);
}

static aw_status release(backend_device *device, void *pool UNUSED, void *stream, void *pointer) {
    gpu_device *gpu = gpu_of(device);
    return stream == NO_STREAM ? GPU_CALL(gpu, device_free, pointer)
                               : GPU_CALL(gpu, pool_free, pointer, stream);
}

static aw_status trim(backend_device *device, void *pool, size_t keep_bytes) {
    return GPU_CALL(gpu_of(device), pool_trim, pool, keep_bytes);
}

static aw_status usage(backend_device *device, void *pool, aw_pool_figure figure, size_t *bytes) {
    gpu_device *gpu = gpu_of(device);
    uint64_t value = 0;
    TRY(GPU_CALL(gpu, pool_get, pool, gpu->constants->pool.figure[figure], &value));
    *bytes = value;
    return AW_OK;
}

const pool_ops gpu_pool_ops = {create, destroy, allocate, release, set_threshold, trim, usage};
