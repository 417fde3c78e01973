/* Asking about memory, and hints about managed memory. */
#include "cuda_hip.h"

static cudaError_t find(const void *pointer, aw_memory_info *memory) {
    if (memory_find(pointer, memory) && site_of(memory->device)) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "%p is not in memory that anywarp knows", pointer);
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

cudaError_t cudaHostGetFlags(unsigned *flags, void *host) {
    NEED(flags);
    aw_memory_info memory;
    if (!memory_find(host, &memory) || !is_on_the_host(&memory))
        return refuse(cudaErrorInvalidValue, "%p is not pinned memory", host);
    *flags = cudaHostAllocPortable | (memory.kind == AW_MEMORY_MAPPED ? cudaHostAllocMapped : 0);
    return cudaSuccess;
}

cudaError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer) {
    NEED(attributes);
    cudaPointerAttributes found;
    DO(cudaPointerGetAttributes(&found, pointer));
    *attributes = (hipPointerAttribute_t){.type = found.type,
                                          .device = found.device,
                                          .devicePointer = found.devicePointer,
                                          .hostPointer = found.hostPointer,
                                          .isManaged = found.type == cudaMemoryTypeManaged};
    return cudaSuccess;
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) {
    aw_memory_info memory;
    cudaError_t error = find((void *)address, &memory);
    if (!error && start) *start = (CUdeviceptr)memory.start;
    if (!error && bytes) *bytes = memory.bytes;
    return driver_result(error);
}

static cudaError_t get_attribute(void *value, CUpointer_attribute attribute, void *pointer) {
    NEED(value);
    aw_memory_info memory;
    DO(find(pointer, &memory));
    site *owner = site_of(memory.device);
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: *(CUcontext *)value = context_on(owner); break;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(unsigned *)value = is_on_the_host(&memory) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        break;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(void **)value = memory.for_kernels; break;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        if (memory.kind == AW_MEMORY_DEVICE)
            return refuse(cudaErrorInvalidValue, "the host cannot reach %p", pointer);
        *(void **)value = pointer;
        break;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: *(uint64_t *)value = memory.serial; break;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(int *)value = memory.kind == AW_MEMORY_MANAGED; break;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *)value = owner->number; break;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *(void **)value = memory.start; break;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *)value = memory.bytes; break;
    default:
        return refuse(cudaErrorNotSupported, "anywarp lacks the pointer attribute %d",
                      (int)attribute);
    }
    return cudaSuccess;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
    return driver_result(get_attribute(value, attribute, (void *)address));
}

/* A hint about the host goes to the thread's device. */
static cudaError_t use_place(int device, site **home, aw_place *place) {
    *place = device == cudaCpuDeviceId ? AW_ON_HOST : AW_ON_DEVICE;
    if (*place == AW_ON_HOST) return current_site(home);
    DO(site_at(device, home));
    return site_use(*home);
}

cudaError_t cudaMemPrefetchAsync(const void *start, size_t bytes, int device, cudaStream_t stream) {
    site *home;
    aw_place place;
    aw_stream *entered;
    DO(use_place(device, &home, &place));
    DO(stream_enter(NULL, stream, &entered));
    if (place == AW_ON_DEVICE && aw_stream_device(entered) != home->device)
        entered = home->default_stream.stream;
    return error_of(aw_prefetch(entered, start, bytes, place));
}

cudaError_t cudaMemAdvise(const void *start, size_t bytes, cudaMemoryAdvise advice, int device) {
    site *home;
    aw_place place;
    /* Coarse grain allows less coherence, and memory that keeps more is as right. */
    if (advice == hipMemAdviseSetCoarseGrain || advice == hipMemAdviseUnsetCoarseGrain)
        return check_region("the range", (region){start, bytes, {0}, {0}});
    bool has_place =
        advice >= cudaMemAdviseSetAccessedBy || advice == cudaMemAdviseSetPreferredLocation;
    DO(use_place(has_place ? device : cudaCpuDeviceId, &home, &place));
    return error_of(aw_advise(home->device, start, bytes, (aw_advice)advice, place));
}

/* Managed memory stays open to every stream, which is more than any attachment allows. */
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *start, size_t bytes,
                                     unsigned flags) {
    aw_memory_info memory;
    DO(check_flags(flags, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle));
    DO(stream_find(NULL, stream, &stream));
    DO(find(start, &memory));
    if (memory.kind == AW_MEMORY_MANAGED && bytes <= memory.bytes) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "%zu bytes at %p are not managed memory", bytes, start);
}
