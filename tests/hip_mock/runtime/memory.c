/* Allocating, registering and asking about memory. */
#include "hip_mock/runtime/runtime.h"

static hipError_t allocate(region_kind kind, void **pointer, size_t bytes) {
    PROPAGATE(current_device()->loss);
    const region *made = bytes ? region_create(kind, NULL, bytes) : NULL;
    *pointer = made ? made->start : NULL;
    return bytes && !made ? failure(hipErrorOutOfMemory) : hipSuccess;
}

hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    ENTER;
    *free_bytes = DEVICE_BYTES - current_device()->used_bytes;
    *total_bytes = DEVICE_BYTES;
    return hipSuccess;
}

hipError_t hipMalloc(void **pointer, size_t bytes) {
    ENTER;
    return allocate(REGION_DEVICE, pointer, bytes);
}

hipError_t hipMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    ENTER;
    if (!bytes || (flags != hipMemAttachGlobal && flags != hipMemAttachHost))
        return failure(hipErrorInvalidValue);
    return allocate(REGION_MANAGED, pointer, bytes);
}

hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags) {
    ENTER;
    FORBID(flags & ~(hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent),
           "%s: the flags %#x are not modelled", hip_call, flags);
    return allocate(REGION_PINNED, pointer, bytes);
}

/* `kinds` has a bit for each that the call is meant for. */
static hipError_t release(void *pointer, unsigned kinds) {
    if (!pointer) return hipSuccess;
    region *found = region_at(pointer);
    if (!found) return failure(hipErrorInvalidValue);
    FORBID(found->start != pointer || !(kinds >> found->kind & 1), "%s cannot free %p", hip_call,
           pointer);
    if (found->kind == REGION_POOLED) pool_take_back(found);
    if (found->kind != REGION_POOLED || hip_major == 6) device_finish(found->device);
    region_destroy(found);
    return hipSuccess;
}

hipError_t hipFree(void *pointer) {
    ENTER;
    return release(pointer, 1 << REGION_DEVICE | 1 << REGION_MANAGED | 1 << REGION_POOLED |
                                1 << REGION_IMPORTED);
}

hipError_t hipHostFree(void *pointer) {
    ENTER;
    return release(pointer, 1 << REGION_PINNED);
}

hipError_t hipHostRegister(void *pointer, size_t bytes, unsigned flags) {
    ENTER;
    if (!pointer || !bytes || flags > 15) return failure(hipErrorInvalidValue);
    FORBID(flags & ~(hipHostRegisterPortable | hipHostRegisterMapped),
           "%s: the flags %#x are not modelled", hip_call, flags);
    /* Unlike CUDA, HIP 6.3 does not notice. */
    FORBID(region_at(pointer) || region_at((char *)pointer + bytes - 1), "%s: HIP knows %p already",
           hip_call, pointer);
    return region_create(REGION_REGISTERED, pointer, bytes) ? hipSuccess
                                                            : failure(hipErrorOutOfMemory);
}

hipError_t hipHostUnregister(void *pointer) {
    ENTER;
    if (!pointer) return failure(hipErrorInvalidValue);
    if (!region_at(pointer)) return failure(hipErrorHostMemoryNotRegistered);
    return release(pointer, 1 << REGION_REGISTERED);
}

hipError_t hipHostGetDevicePointer(void **on_device, void *on_host, unsigned flags) {
    ENTER;
    if (flags || !region_at(on_host)) return failure(hipErrorInvalidValue);
    *on_device = on_host;
    return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer) {
    ENTER;
    if (!pointer && hip_major == 6) return failure(hipErrorInvalidValue);
    *attributes = (hipPointerAttribute_t){.type = hipMemoryTypeUnregistered, .device = -2};
    const region *found = region_at(pointer);
    if (!found) return hipSuccess;
    attributes->device = found->device->ordinal;
    attributes->devicePointer = (void *)pointer;
    attributes->hostPointer = region_is_on_device(found) ? NULL : (void *)pointer;
    attributes->isManaged = found->kind == REGION_MANAGED;
    attributes->type = attributes->isManaged     ? hipMemoryTypeManaged
                       : attributes->hostPointer ? hipMemoryTypeHost
                                                 : hipMemoryTypeDevice;
    return hipSuccess;
}
