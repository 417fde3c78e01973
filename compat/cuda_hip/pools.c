/* Memory that is allocated and freed in a stream's order. It belongs to no context. */
#include "cuda_hip.h"

static cudaError_t open_locked(cudaMemPool_t self) {
    if (self->pool) return cudaSuccess;
    DO(error_of(aw_pool_create(self->site->device, NULL, &self->pool)));
    return error_of(aw_pool_set_release_threshold(self->pool, 0));
}

/* A pool is made by its first use. */
static cudaError_t open_pool(cudaMemPool_t pool) {
    NEED(pool);
    DO(site_use(pool->site));
    os_lock(&pool->site->lock);
    cudaError_t error = open_locked(pool);
    os_unlock(&pool->site->lock);
    return error;
}

/* As in CUDA, a destroyed pool lasts until the last of its memory is freed. */
static void let_go(site *home, const aw_pool *pool) {
    os_lock(&home->lock);
    cudaMemPool_t *link = &home->default_pool.next;
    while (*link && (*link)->pool != pool) link = &(*link)->next;
    cudaMemPool_t unused = *link && --(*link)->users == 0 ? *link : NULL;
    if (unused) *link = unused->next;
    os_unlock(&home->lock);
    if (unused) aw_pool_destroy(unused->pool);
    free(unused);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    aw_stream *entered;
    DO(open_pool(pool));
    DO(stream_enter(pool->site, stream, &entered));
    DO(refuse_if_captured(entered, "an allocation from a pool"));
    DO(error_of(aw_pool_alloc(pool->pool, entered, bytes, pointer)));
    if (bytes) pool->users++;
    return cudaSuccess;
}

static cudaMemPool_t current_pool(site *home) {
    cudaMemPool_t chosen = home->chosen_pool;
    return chosen ? chosen : &home->default_pool;
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
    cudaStream_t found;
    DO(stream_find(NULL, stream, &found));
    return cudaMallocFromPoolAsync(pointer, bytes, current_pool(found->resource.site), found);
}

cudaError_t free_into_pool(const aw_memory_info *memory, void *pointer, cudaStream_t stream) {
    aw_stream *entered;
    site *home = site_of(memory->device);
    DO(stream_enter(home, stream, &entered));
    DO(refuse_if_captured(entered, "a free into a pool"));
    DO(error_of(aw_pool_free(memory->pool, entered, pointer)));
    if (home) let_go(home, memory->pool);
    return cudaSuccess;
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    aw_memory_info memory;
    if (memory_find(pointer, &memory) && memory.pool)
        return free_into_pool(&memory, pointer, stream);
    DO(stream_find(NULL, stream, &stream));
    DO(refuse_if_captured(stream->stream, "a free"));
    return cudaFree(pointer);
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
    NEED(pool);
    site *home;
    DO(site_at(device, &home));
    return open_pool(*pool = &home->default_pool);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
    NEED(pool);
    site *home;
    DO(site_at(device, &home));
    return open_pool(*pool = current_pool(home));
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
    NEED(pool);
    if (pool->site->number != device)
        return refuse(cudaErrorInvalidValue, "the pool is of device %d", pool->site->number);
    pool->site->chosen_pool = pool;
    return cudaSuccess;
}

cudaError_t site_of_location(int type, int id, site **found) {
    *found = NULL;
    if (type == cudaMemLocationTypeDevice) return site_at(id, found);
    refuse(cudaErrorNotSupported, "the location must be a device");
    return cudaErrorNotSupported;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
    NEED(pool);
    NEED(properties);
    if (properties->allocType != cudaMemAllocationTypePinned)
        return refuse(cudaErrorInvalidValue, "a pool's memory must be of the type Pinned");
    if (properties->handleTypes || properties->maxSize)
        return refuse(cudaErrorNotSupported, "a pool can be neither exported nor limited in size");
    site *home;
    DO(site_of_location((int)properties->location.type, properties->location.id, &home));
    cudaMemPool_t made = malloc(sizeof *made);
    if (!made) return no_host_memory();
    *made = (struct CUmemPoolHandle_st){.site = home, .users = 1};
    cudaError_t error = open_pool(made);
    if (error) {
        aw_pool_destroy(made->pool);
        free(made);
        return error;
    }
    os_lock(&home->lock);
    made->next = home->default_pool.next;
    *pool = home->default_pool.next = made;
    os_unlock(&home->lock);
    return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    NEED(pool);
    site *home = pool->site;
    if (pool == &home->default_pool)
        return refuse(cudaErrorInvalidValue, "a default pool cannot be destroyed");
    if (home->chosen_pool == pool) home->chosen_pool = NULL;
    let_go(home, pool->pool);
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *accesses,
                                 size_t count) {
    NEED(pool);
    NEED(accesses);
    for (const cudaMemAccessDesc *each = accesses; each < accesses + count; each++) {
        site *user;
        DO(site_of_location((int)each->location.type, each->location.id, &user));
        if (each->flags !=
            (user == pool->site ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone))
            return refuse(cudaErrorNotSupported, "a pool is for its own device, and no other");
    }
    return cudaSuccess;
}

/* These let a pool reuse memory sooner, which no program can tell from its results. */
static bool is_about_reuse(cudaMemPoolAttr attribute) {
    return attribute >= cudaMemPoolReuseFollowEventDependencies &&
           attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    NEED(value);
    DO(open_pool(pool));
    if (is_about_reuse(attribute)) {
        pool->forbids_reuse[attribute - 1] = !*(const int *)value;
        return cudaSuccess;
    }
    if (attribute != cudaMemPoolAttrReleaseThreshold)
        return refuse(cudaErrorNotSupported, "a pool's figures cannot be set");
    pool->release_threshold = *(const uint64_t *)value;
    return error_of(aw_pool_set_release_threshold(pool->pool, pool->release_threshold));
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    NEED(value);
    DO(open_pool(pool));
    if (is_about_reuse(attribute)) {
        *(int *)value = !pool->forbids_reuse[attribute - 1];
        return cudaSuccess;
    }
    aw_pool_figure figure;
    switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
        *(uint64_t *)value = pool->release_threshold;
        return cudaSuccess;
    case cudaMemPoolAttrReservedMemCurrent: figure = AW_POOL_RESERVED; break;
    case cudaMemPoolAttrReservedMemHigh: figure = AW_POOL_PEAK_RESERVED; break;
    case cudaMemPoolAttrUsedMemCurrent: figure = AW_POOL_USED; break;
    case cudaMemPoolAttrUsedMemHigh: figure = AW_POOL_PEAK_USED; break;
    default:
        return refuse(cudaErrorInvalidValue, "anywarp lacks the pool attribute %d", (int)attribute);
    }
    return error_of(aw_pool_usage(pool->pool, figure, value));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep_bytes) {
    DO(open_pool(pool));
    return error_of(aw_pool_trim(pool->pool, keep_bytes));
}
