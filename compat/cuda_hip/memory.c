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
    DO(check_flags(flags, cudaMemAttachGlobal | cudaMemAttachHost));
    return allocate(AW_MEMORY_MANAGED, bytes, pointer);
}

/* Of anywarp's kinds, managed memory is the one that stays coherent while kernels run. */
cudaError_t hipExtMallocWithFlags(void **pointer, size_t bytes, unsigned flags) {
    if (flags == hipDeviceMallocDefault) return cudaMalloc(pointer, bytes);
    if (flags == hipDeviceMallocFinegrained || flags == hipDeviceMallocUncached)
        return allocate(AW_MEMORY_MANAGED, bytes, pointer);
    return check_flags(flags, 0);
}

/* All pinned memory is portable and coherent, which is never wrong for a program that asks less. */
cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    DO(check_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined |
                              hipHostMallocNumaUser | hipHostMallocCoherent |
                              hipHostMallocNonCoherent));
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

/* Programs free NULL to have the device opened. */
cudaError_t cudaFree(void *pointer) {
    if (!pointer) return current_site(&(site *){0});
    aw_memory_info memory;
    if (!memory_find(pointer, &memory) || is_on_the_host(&memory))
        return refuse(cudaErrorInvalidValue, "%p is not live memory of a device", pointer);
    if (is_imported(pointer)) return cudaSuccess; /* it goes with its import */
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
