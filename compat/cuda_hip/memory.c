/* Allocating, registering and freeing. */
#include "cuda_hip.h"

bool memory_find(const void *pointer, aw_memory_info *found) {
    *found = (aw_memory_info){.struct_size = sizeof *found};
    return aw_memory_find(pointer, found);
}

cudaError_t check_region(const char *name, region used) {
    size_t bytes = region_extent(&used);
    aw_memory_info memory;
    if (!bytes) return cudaSuccess;
    if (!used.start) return refuse(cudaErrorInvalidValue, "%s is NULL", name);
    if (bytes == SIZE_MAX)
        return refuse(cudaErrorInvalidValue, "%s is larger than any memory", name);
    if (!memory_find(used.start, &memory)) return cudaSuccess;
    size_t room = memory.bytes - (size_t)((const char *)used.start - (char *)memory.start);
    if (bytes <= room) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "%s needs %zu bytes, but its allocation has only %zu more",
                  name, bytes, room);
}

cudaError_t check_apart(const char *name, region written, const char *other_name, region other) {
    if (region_slices_overlap(&written))
        return refuse(cudaErrorInvalidValue, "the members of %s overlap", name);
    if (!regions_overlap(&written, &other)) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "%s is written, so it must not overlap %s", name,
                  other_name);
}

static cudaError_t hold(site *owner, void **allocated) {
    cudaError_t error = context_hold_memory(owner, *allocated);
    if (error) *allocated = NULL;
    return error;
}

static bool is_on_the_host(const aw_memory_info *memory) {
    return memory->kind == AW_MEMORY_PINNED || memory->kind == AW_MEMORY_MAPPED;
}

static cudaError_t allocate(aw_memory_kind kind, size_t bytes, void **pointer) {
    site *owner;
    DO(current_site(&owner));
    /* Programs count on kernels reaching all pinned memory. */
    if (kind == AW_MEMORY_PINNED &&
        aw_device_supports(owner->device, AW_FEATURE_MAPPED_MEMORY) == AW_OK)
        kind = AW_MEMORY_MAPPED;
    DO(error_of(aw_alloc(owner->device, kind, bytes, pointer)));
    return hold(owner, pointer);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    return allocate(AW_MEMORY_DEVICE, bytes, pointer);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    DO(check_flags(flags, cudaMemAttachGlobal));
    return allocate(AW_MEMORY_MANAGED, bytes, pointer);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    DO(check_flags(flags,
                   cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
    return allocate(flags & cudaHostAllocMapped ? AW_MEMORY_MAPPED : AW_MEMORY_PINNED, bytes,
                    pointer);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    return cudaHostAlloc(pointer, bytes, 0);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    site *owner;
    DO(current_site(&owner));
    DO(error_of(aw_alloc_pitched(owner->device, width, height, pitch, pointer)));
    return hold(owner, pointer);
}

static cudaError_t free_into_pool(const aw_memory_info *memory, void *pointer,
                                  cudaStream_t stream) {
    aw_stream *entered;
    DO(stream_enter(site_of(memory->device), stream, &entered));
    DO(refuse_if_captured(entered, "a free into a pool"));
    return error_of(aw_pool_free(memory->pool, entered, pointer));
}

/* Programs free NULL to have the device opened. */
cudaError_t cudaFree(void *pointer) {
    if (!pointer) return current_site(&(site *){0});
    aw_memory_info memory;
    if (!memory_find(pointer, &memory) || is_on_the_host(&memory))
        return refuse(cudaErrorInvalidValue, "%p is not live memory of a device", pointer);
    if (!memory.pool) return error_of(aw_free(memory.device, pointer));
    DO(error_of(aw_device_wait(memory.device)));
    return free_into_pool(&memory, pointer, NULL);
}

cudaError_t cudaFreeHost(void *pointer) {
    if (!pointer) return cudaSuccess;
    aw_memory_info memory;
    if (!memory_find(pointer, &memory) || !is_on_the_host(&memory))
        return refuse(cudaErrorInvalidValue, "%p is not live pinned memory", pointer);
    return error_of(aw_free(memory.device, pointer));
}

cudaError_t cudaHostRegister(void *start, size_t bytes, unsigned flags) {
    site *owner;
    aw_memory_info memory;
    DO(check_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped));
    DO(current_site(&owner));
    bool is_taken = memory_find(start, &memory) && memory.is_registered;
    DO(error_with(is_taken ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue,
                  aw_host_register(owner->device, start, bytes, NULL)));
    return context_hold_memory(owner, start);
}

cudaError_t cudaHostUnregister(void *start) {
    aw_memory_info memory;
    if (!memory_find(start, &memory) || !memory.is_registered)
        return refuse(cudaErrorHostMemoryNotRegistered, "%p is not registered", start);
    return error_of(aw_host_unregister(memory.device, start));
}

cudaError_t cudaHostGetDevicePointer(void **for_kernels, void *host, unsigned flags) {
    NEED(for_kernels);
    aw_memory_info memory;
    DO(check_flags(flags, 0));
    if (!memory_find(host, &memory) || memory.kind != AW_MEMORY_MAPPED)
        return refuse(cudaErrorInvalidValue, "%p is not mapped memory", host);
    *for_kernels = memory.for_kernels;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
    NEED(attributes);
    aw_memory_info memory;
    *attributes = (cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL,
                                          (void *)pointer};
    const site *owner = memory_find(pointer, &memory) ? site_of(memory.device) : NULL;
    if (!owner) return cudaSuccess;
    attributes->type = is_on_the_host(&memory)            ? cudaMemoryTypeHost
                       : memory.kind == AW_MEMORY_MANAGED ? cudaMemoryTypeManaged
                                                          : cudaMemoryTypeDevice;
    attributes->device = owner->number;
    attributes->devicePointer = memory.for_kernels;
    if (memory.kind == AW_MEMORY_DEVICE) attributes->hostPointer = NULL;
    return cudaSuccess;
}

/* A device's default pool is made by its first use. Its handle is the device's own. */
static cudaError_t open_pool(site *owner) {
    NEED(owner);
    DO(site_use(owner));
    aw_status status = AW_OK;
    os_lock(&owner->lock);
    if (!owner->pool && (status = aw_pool_create(owner->device, NULL, &owner->pool)) == AW_OK)
        status = aw_pool_set_release_threshold(owner->pool, 0);
    os_unlock(&owner->lock);
    return error_of(status);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream) {
    aw_stream *entered;
    DO(stream_enter(NULL, stream, &entered));
    DO(refuse_if_captured(entered, "an allocation from a pool"));
    site *owner = site_of(aw_stream_device(entered));
    DO(open_pool(owner));
    return error_of(aw_pool_alloc(owner->pool, entered, bytes, pointer));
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
    site *owner;
    DO(site_at(device, &owner));
    *pool = (cudaMemPool_t)owner;
    return open_pool(owner);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    NEED(value);
    site *owner = (site *)pool;
    DO(open_pool(owner));
    if (attribute != cudaMemPoolAttrReleaseThreshold)
        return refuse(cudaErrorNotSupported, "only a pool's release threshold can be set");
    owner->release_threshold = *(const uint64_t *)value;
    return error_of(aw_pool_set_release_threshold(owner->pool, owner->release_threshold));
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
    NEED(value);
    site *owner = (site *)pool;
    DO(open_pool(owner));
    aw_pool_figure figure;
    switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
        *(uint64_t *)value = owner->release_threshold;
        return cudaSuccess;
    case cudaMemPoolAttrReservedMemCurrent: figure = AW_POOL_RESERVED; break;
    case cudaMemPoolAttrReservedMemHigh: figure = AW_POOL_PEAK_RESERVED; break;
    case cudaMemPoolAttrUsedMemCurrent: figure = AW_POOL_USED; break;
    case cudaMemPoolAttrUsedMemHigh: figure = AW_POOL_PEAK_USED; break;
    default:
        return refuse(cudaErrorInvalidValue, "anywarp lacks the pool attribute %d", (int)attribute);
    }
    return error_of(aw_pool_usage(owner->pool, figure, value));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keep_bytes) {
    site *owner = (site *)pool;
    DO(open_pool(owner));
    return error_of(aw_pool_trim(owner->pool, keep_bytes));
}
