/* Virtual memory on either vendor's GPU. */
#include "backend/virtual.h"

#include "backend/gpu/late_binding.h"
#include "backend/gpu/virtual_abi.h"

#define SYMBOL(field, symbol, need) {#symbol, offsetof(gpu_virtual_api, field), need},

static struct {
    late_binding binding;
    gpu_virtual_api api;
    int is_supported; /* the attribute that tells */
} vendors[] = {
    [AW_BACKEND_CUDA] = {.binding = LATE_BINDING(CUDA_VIRTUAL_SYMBOLS(SYMBOL)),
                         CUDA_VIRTUAL_CONSTANTS(GPU_CONSTANT)},
    [AW_BACKEND_HIP] = {.binding = LATE_BINDING(HIP_VIRTUAL_SYMBOLS(SYMBOL)),
                        HIP_VIRTUAL_CONSTANTS(GPU_CONSTANT)},
};

#define VENDOR(device) vendors[(device)->info.backend]
#define CALL(device, ...) GPU_CALL_IN(gpu_of(device), VENDOR(device).api, __VA_ARGS__)

static gpu_page_properties properties_of(const gpu_device *gpu) {
    return (gpu_page_properties){.allocation_type = gpu->constants->pool.pinned,
                                 .location_type = gpu->constants->pool.on_device,
                                 .location_id = gpu->handle};
}

static aw_status page_size(backend_device *device, size_t *bytes) {
    const gpu_device *gpu = gpu_of(device);
    TRY(gpu_bind_late(gpu, "virtual memory", &VENDOR(device).binding, &VENDOR(device).api));
    if (!gpu_attribute(gpu, VENDOR(device).is_supported))
        return fail(AW_ERROR_UNSUPPORTED, "unsupported: %s (%s) has no virtual memory", gpu->id,
                    gpu->arch);
    gpu_page_properties properties = properties_of(gpu);
    return CALL(device, page_size, bytes, &properties, GPU_SMALLEST_PAGE);
}

static aw_status reserve(backend_device *device, size_t bytes, size_t alignment, void *wanted,
                         void **start) {
    return CALL(device, reserve, start, bytes, alignment, wanted, 0);
}

static aw_status free_addresses(backend_device *device, void *start, size_t bytes) {
    return CALL(device, free, start, bytes);
}

static aw_status create(backend_device *device, size_t bytes, void **pages) {
    gpu_page_properties properties = properties_of(gpu_of(device));
    return CALL(device, create, pages, bytes, &properties, 0);
}

static void destroy(backend_device *device, void *pages) { CALL(device, release, pages); }

static aw_status map(backend_device *device, void *pages, void *start, size_t bytes) {
    return CALL(device, map, start, bytes, 0, pages, 0);
}

static aw_status allow(backend_device *device, void *start, size_t bytes, aw_access access) {
    const gpu_device *gpu = gpu_of(device);
    gpu_access wanted = {gpu->constants->pool.on_device, gpu->handle, (int)access};
    return CALL(device, allow, start, bytes, &wanted, 1);
}

static aw_status unmap(backend_device *device, void *start, size_t bytes) {
    return CALL(device, unmap, start, bytes);
}

const virtual_ops gpu_virtual_ops = {page_size, reserve, free_addresses, create,
                                     destroy,   map,     allow,          unmap};
