#include "runtime/allocations.h"

#include <stdlib.h>

struct aw_pool {
    aw_device *device;
    void *handle;
};

#define POOL(pool, operation, ...) \
    (pool)->device->ops->pools->operation((pool)->device->backend, (pool)->handle, __VA_ARGS__)

aw_status aw_pool_create(aw_device *device, const aw_pool_options *options, aw_pool **pool) {
    REQUIRE(pool);
    *pool = NULL;
    TRY(aw_device_supports(device, AW_FEATURE_POOLS));
    aw_pool_options wanted;
    TRY(READ_OPTIONS(&wanted, options, flags));
    if (wanted.flags) return invalid("%s: flags holds an unknown flag", __func__);
    aw_pool *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    made->device = device;
    TRY_OR_UNDO(BACKEND(device, pools->create, &made->handle), free(made));
    device_retain(device);
    *pool = made;
    return AW_OK;
}

static void pool_free(aw_device *device, void *context) {
    aw_pool *pool = context;
    allocation freed;
    while (allocations_remove(pool, NULL, &freed)) POOL(pool, free, NO_STREAM, freed.start);
    BACKEND(device, pools->destroy, pool->handle);
    free(pool);
    aw_device_close(device);
}

void aw_pool_destroy(aw_pool *pool) {
    if (pool && !runtime_is_forked) device_after_work(pool->device, pool_free, pool);
}

static aw_status pool_ready(aw_pool *pool, const char *caller) {
    return pool ? device_ready(pool->device) : invalid("%s: pool is NULL", caller);
}

static aw_status pool_ready_on(aw_pool *pool, aw_stream *stream, const char *caller) {
    TRY(stream_ready(stream, caller));
    if (!pool) return invalid("%s: pool is NULL", caller);
    if (pool->device != stream->device)
        return invalid("%s: the pool is of %s, but the stream of %s", caller,
                       device_id(pool->device), device_id(stream->device));
    return refuse_capture(stream, caller);
}

aw_status aw_pool_alloc(aw_pool *pool, aw_stream *stream, size_t bytes, void *pointer) {
    REQUIRE(pointer);
    store_pointer(pointer, NULL);
    TRY(pool_ready_on(pool, stream, __func__));
    if (bytes == 0) return AW_OK;
    void *start = NULL;
    /* A driver would take all that is free before it gave up. */
    aw_status status = bytes > pool->device->backend->info.memory_bytes
                           ? fail(AW_ERROR_OUT_OF_MEMORY, "that is more than it has")
                           : POOL(pool, alloc, stream->handle, bytes, &start);
    if (status != AW_OK) return allocation_failure(status, pool->device, bytes);
    TRY_OR_UNDO(
        allocations_add((allocation){start, bytes, pool->device, AW_MEMORY_DEVICE, .owner = pool}),
        POOL(pool, free, stream->handle, start));
    store_pointer(pointer, start);
    return AW_OK;
}

aw_status aw_pool_free(aw_pool *pool, aw_stream *stream, void *pointer) {
    TRY(pool_ready_on(pool, stream, __func__));
    allocation freed;
    if (!pointer) return AW_OK;
    if (!allocations_remove(pool, pointer, &freed))
        return invalid("%s: %p is not the start of live memory from this pool", __func__, pointer);
    TRY_OR_UNDO(POOL(pool, free, stream->handle, pointer), allocations_add(freed));
    return AW_OK;
}

aw_status aw_pool_set_release_threshold(aw_pool *pool, size_t bytes) {
    TRY(pool_ready(pool, __func__));
    return POOL(pool, set_threshold, bytes);
}

aw_status aw_pool_trim(aw_pool *pool, size_t keep_bytes) {
    TRY(pool_ready(pool, __func__));
    return POOL(pool, trim, keep_bytes);
}

aw_status aw_pool_usage(aw_pool *pool, aw_pool_figure figure, size_t *bytes) {
    REQUIRE(bytes);
    TRY(pool_ready(pool, __func__));
    if ((unsigned)figure > AW_POOL_PEAK_RESERVED)
        return invalid("%s: there is no figure %d", __func__, figure);
    return POOL(pool, usage, figure, bytes);
}
