/* Memory pools. A pool only keeps the accounts: each allocation is new memory, which goes when the
 * stream gets to its free, so that a later use faults. */
#include "hip_mock/runtime/runtime.h"

struct ihipMemPoolHandle_t {
    uint64_t used, most_used, reserved, most_reserved, threshold;
    bool is_destroyed; /* it lasts as long as its memory */
};

static void check_pool(hipMemPool_t pool) {
    handle_check("pool", pool);
    FORBID(pool->is_destroyed, "%s: the pool has been destroyed", hip_call);
}

static void destroy_if_unused(hipMemPool_t pool) {
    if (pool->is_destroyed && !pool->used) handle_destroy("pool", pool);
}

hipError_t hipMemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *properties) {
    ENTER;
    if (properties->allocType != hipMemAllocationTypePinned ||
        properties->location.type != hipMemLocationTypeDevice)
        return failure(hipErrorInvalidValue);
    FORBID(properties->location.id != current_device()->ordinal || properties->handleTypes ||
               properties->maxSize,
           "%s: a pool that is shared, limited or of another device is not modelled", hip_call);
    *pool = handle_create("pool", sizeof **pool);
    return *pool ? hipSuccess : failure(hipErrorOutOfMemory);
}

hipError_t hipMemPoolDestroy(hipMemPool_t pool) {
    ENTER;
    check_pool(pool);
    pool->is_destroyed = true;
    destroy_if_unused(pool);
    return hipSuccess;
}

static uint64_t *figure_of(hipMemPool_t pool, hipMemPoolAttr attribute) {
    check_pool(pool);
    switch (attribute) {
    case hipMemPoolAttrReleaseThreshold: return &pool->threshold;
    case hipMemPoolAttrReservedMemCurrent: return &pool->reserved;
    case hipMemPoolAttrReservedMemHigh: return &pool->most_reserved;
    case hipMemPoolAttrUsedMemCurrent: return &pool->used;
    case hipMemPoolAttrUsedMemHigh: return &pool->most_used;
    }
    return NULL;
}

hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value) {
    ENTER;
    const uint64_t *figure = figure_of(pool, attribute);
    if (!figure) return failure(hipErrorInvalidValue);
    *(uint64_t *)value = *figure;
    return hipSuccess;
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value) {
    ENTER;
    uint64_t *figure = figure_of(pool, attribute), wanted = *(const uint64_t *)value;
    bool is_peak = figure == &pool->most_used || figure == &pool->most_reserved;
    if (figure != &pool->threshold && !(is_peak && wanted == 0))
        return failure(hipErrorInvalidValue);
    *figure = wanted;
    return hipSuccess;
}

/* HIP 7 reserves whole chunks, and a wait leaves it one spare chunk whatever the threshold. */
enum { CHUNK_BYTES = 32 << 20 };

static uint64_t reserved_for(uint64_t used) {
    return hip_major == 6 ? used : round_up(used, CHUNK_BYTES);
}

/* To HIP 6.3, what a pool may keep is on top of what is in use. To CUDA it includes that. */
static void trim(hipMemPool_t pool, uint64_t spare_bytes) {
    uint64_t needed = reserved_for(pool->used);
    pool->reserved = needed + MIN(pool->reserved - needed, spare_bytes);
}

hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t bytes_to_keep) {
    ENTER;
    check_pool(pool);
    trim(pool, bytes_to_keep);
    return hipSuccess;
}

void pools_release_excess(const hip_device *device) {
    for (hipMemPool_t pool = NULL; (pool = handle_after("pool", pool));)
        if (handle_device("pool", pool) == device)
            trim(pool, hip_major == 6 ? pool->threshold : MIN(pool->threshold, CHUNK_BYTES));
}

static hipStream_t stream_outside_capture(hipStream_t stream) {
    stream = stream_for_work(stream);
    FORBID(stream->capture, "%s: memory that a graph owns is not modelled", hip_call);
    return stream;
}

hipError_t hipMallocFromPoolAsync(void **pointer, size_t bytes, hipMemPool_t pool,
                                  hipStream_t stream) {
    ENTER;
    check_pool(pool);
    *pointer = NULL;
    PROPAGATE(stream_outside_capture(stream)->device->loss);
    if (!bytes) return hipSuccess;
    region *made = region_create(REGION_POOLED, NULL, bytes);
    if (!made) return failure(hipErrorOutOfMemory);
    made->owner = pool;
    pool->used += bytes;
    pool->reserved = MAX(pool->reserved, reserved_for(pool->used));
    pool->most_used = MAX(pool->most_used, pool->used);
    pool->most_reserved = MAX(pool->most_reserved, pool->reserved);
    *pointer = made->start;
    return hipSuccess;
}

void pool_take_back(region *freed) {
    hipMemPool_t pool = freed->owner;
    pool->used -= freed->bytes;
    destroy_if_unused(pool);
    freed->owner = NULL;
    freed->is_freed = true;
}

typedef struct late_free {
    region *freed;
} late_free;

static void run_free(const void *payload) {
    os_lock(&hip_lock);
    region_destroy(((const late_free *)payload)->freed);
    os_unlock(&hip_lock);
}

hipError_t hipFreeAsync(void *pointer, hipStream_t stream) {
    ENTER;
    if (!pointer) return hip_major == 6 ? failure(hipErrorInvalidValue) : hipSuccess;
    stream = stream_outside_capture(stream);
    late_free later = {region_at(pointer)};
    if (!later.freed) return failure(hipErrorInvalidValue);
    FORBID(later.freed->kind != REGION_POOLED || later.freed->start != pointer ||
               later.freed->device != stream->device,
           "%s: %p is not from a pool of the stream's device", hip_call, pointer);
    pool_take_back(later.freed);
    return stream_queue(stream, (work){run_free, 0, sizeof later, &later});
}
