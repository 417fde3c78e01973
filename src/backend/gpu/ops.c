/* Devices, memory, streams and events on either vendor's GPU. */
#include "backend/gpu/ops.h"

static aw_status device_open(backend_device *device) {
    gpu_device *gpu = gpu_of(device);
    return gpu_status(gpu, gpu->vendor->retain(gpu), "opening");
}

static void device_close(backend_device *device) {
    gpu_staging_free(gpu_of(device));
    gpu_of(device)->vendor->release(gpu_of(device));
}

static aw_status device_wait(backend_device *device) {
    return GPU_CALL(gpu_of(device), device_wait, );
}

static aw_status memory_info(backend_device *device, size_t *free_bytes, size_t *total_bytes) {
    return GPU_CALL(gpu_of(device), memory_info, free_bytes, total_bytes);
}

static aw_status memory_alloc(backend_device *device, aw_memory_kind kind, size_t bytes,
                              void **pointer) {
    gpu_device *gpu = gpu_of(device);
    const gpu_constants *flag = gpu->constants;
    if (kind == AW_MEMORY_DEVICE) return GPU_CALL(gpu, device_alloc, pointer, bytes);
    if (kind == AW_MEMORY_MANAGED)
        return GPU_CALL(gpu, managed_alloc, pointer, bytes, flag->managed_global);
    unsigned mapping = kind == AW_MEMORY_MAPPED ? flag->host_mapped | flag->host_coherent : 0;
    return GPU_CALL(gpu, host_alloc, pointer, bytes, flag->host_portable | mapping);
}

static aw_status memory_free(backend_device *device, aw_memory_kind kind, void *pointer) {
    if (kind == AW_MEMORY_PINNED || kind == AW_MEMORY_MAPPED)
        return GPU_CALL(gpu_of(device), host_free, pointer);
    return GPU_CALL(gpu_of(device), device_free, pointer);
}

static aw_status host_unregister(backend_device *device, void *start) {
    return GPU_CALL(gpu_of(device), host_unregister, start);
}

static aw_status stream_create(backend_device *device, int64_t priority, void **stream) {
    gpu_device *gpu = gpu_of(device);
    /* Both vendors count down from a default of 0. */
    int lowest = 0, highest = 0;
    if (priority > 0 && gpu->api->priority_range)
        TRY(GPU_CALL(gpu, priority_range, &lowest, &highest));
    return GPU_CALL(gpu, stream_create, stream, gpu->constants->stream_non_blocking,
                    (int)MAX(-priority, highest));
}

static void stream_destroy(backend_device *device, void *stream) {
    GPU_CALL(gpu_of(device), stream_destroy, stream);
}

static aw_status stream_wait(backend_device *device, void *stream) {
    return GPU_CALL(gpu_of(device), stream_wait, stream);
}

static aw_status read_progress(gpu_device *gpu, gpu_result result, bool *done) {
    *done = result == GPU_SUCCESS;
    return result == GPU_NOT_READY ? AW_OK : gpu_status(gpu, result, "a query");
}

static aw_status stream_query(backend_device *device, void *stream, bool *done) {
    gpu_device *gpu = gpu_of(device);
    return read_progress(gpu, GPU_RESULT(gpu, stream_query, stream), done);
}

static aw_status stream_call(backend_device *device, void *stream, aw_host_function *function,
                             void *context) {
    return GPU_CALL(gpu_of(device), stream_call, stream, function, context);
}

static aw_status event_create(backend_device *device, uint64_t flags, void **event) {
    gpu_device *gpu = gpu_of(device);
    return GPU_CALL(gpu, event_create, event,
                    (flags & AW_EVENT_NO_TIMING ? gpu->constants->event_no_timing : 0) |
                        (flags & AW_EVENT_SLEEP ? gpu->constants->event_sleep : 0));
}

static void event_destroy(backend_device *device, void *event) {
    GPU_CALL(gpu_of(device), event_destroy, event);
}

static aw_status event_record(backend_device *device, void *event, void *stream) {
    return GPU_CALL(gpu_of(device), event_record, event, stream);
}

static aw_status stream_wait_event(backend_device *device, void *stream, void *event) {
    return GPU_CALL(gpu_of(device), stream_wait_event, stream, event, 0);
}

static aw_status event_wait(backend_device *device, void *event) {
    return GPU_CALL(gpu_of(device), event_wait, event);
}

static aw_status event_query(backend_device *device, void *event, bool *done) {
    gpu_device *gpu = gpu_of(device);
    return read_progress(gpu, GPU_RESULT(gpu, event_query, event), done);
}

static aw_status event_elapsed(backend_device *device, void *start, void *end,
                               double *milliseconds) {
    float elapsed = 0;
    TRY(GPU_CALL(gpu_of(device), event_elapsed, &elapsed, start, end));
    *milliseconds = elapsed;
    return AW_OK;
}

const backend_ops gpu_ops = {
    .open = device_open,
    .close = device_close,
    .wait = device_wait,
    .supports = gpu_supports,
    .memory_info = memory_info,
    .alloc = memory_alloc,
    .free = memory_free,
    .host_register = gpu_host_register,
    .host_unregister = host_unregister,
    .connect = gpu_connect,
    .copy = gpu_copy_bytes,
    .copy_box = gpu_copy_box,
    .fill = gpu_fill,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_wait = stream_wait,
    .stream_query = stream_query,
    .stream_call = stream_call,
    .event_create = event_create,
    .event_destroy = event_destroy,
    .event_record = event_record,
    .stream_wait_event = stream_wait_event,
    .event_wait = event_wait,
    .event_query = event_query,
    .event_elapsed = event_elapsed,
    .module_load = gpu_module_load,
    .module_unload = gpu_module_unload,
    .module_kernel = gpu_module_kernel,
    .module_global = gpu_module_global,
    .launch = gpu_launch,
    .occupancy = gpu_occupancy,
    .pools = &gpu_pool_ops,
    .graphs = &gpu_graph_ops,
    .textures = &gpu_texture_ops,
    .external = &gpu_external_ops,
    .virtual_memory = &gpu_virtual_ops,
    .tuning = &gpu_tuning_ops,
};
