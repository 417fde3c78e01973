/* Importing memory and semaphores on either vendor's GPU. */
#include "backend/external.h"

#include "backend/gpu/external_abi.h"
#include "backend/gpu/late_binding.h"

typedef struct external_vendor {
    late_binding memory, semaphores;
    gpu_external_api api;
    gpu_external_constants constants;
    bool keeps_descriptor; /* of an import that succeeds */
    bool lacks_semaphores; /* though it has their functions */
} external_vendor;

#define SYMBOL(field, symbol, need) {#symbol, offsetof(gpu_external_api, field), need},

static external_vendor vendors[] = {
    [AW_BACKEND_CUDA] = {.memory = LATE_BINDING(CUDA_EXTERNAL_MEMORY_SYMBOLS(SYMBOL)),
                         .semaphores = LATE_BINDING(CUDA_EXTERNAL_SEMAPHORE_SYMBOLS(SYMBOL)),
                         .constants = {CUDA_EXTERNAL_CONSTANTS(GPU_CONSTANT)},
                         .keeps_descriptor = !OS_IS_WINDOWS},
    [AW_BACKEND_HIP] = {.memory = LATE_BINDING(HIP_EXTERNAL_MEMORY_SYMBOLS(SYMBOL)),
                        .semaphores = LATE_BINDING(HIP_EXTERNAL_SEMAPHORE_SYMBOLS(SYMBOL)),
                        .constants = {HIP_EXTERNAL_CONSTANTS(GPU_CONSTANT)},
                        .lacks_semaphores = !OS_IS_WINDOWS},
};

static external_vendor *vendor_of(const backend_device *device) {
    return &vendors[device->info.backend];
}

#define CALL(device, ...) GPU_CALL_IN(gpu_of(device), vendor_of(device)->api, __VA_ARGS__)

#define THIS_SYSTEMS(handle_type) OS_CHOOSE(handle_type##_fd, handle_type##_win32)
#define THIS_SYSTEMS_FIELD OS_CHOOSE(fd, win32.handle)

/* The vendor gets a copy, so that the caller's descriptor is the caller's on both. */
static aw_status lend_descriptor(os_handle descriptor, gpu_external_handle *handle) {
    int error = os_descriptor_copy(descriptor, &handle->THIS_SYSTEMS_FIELD);
    return error ? fail(AW_ERROR_SYSTEM, "it cannot be duplicated: %s", os_error_text(error))
                 : AW_OK;
}

static void end_loan(const backend_device *device, gpu_external_handle handle, bool is_imported) {
    if (!is_imported || !vendor_of(device)->keeps_descriptor)
        os_descriptor_close(handle.THIS_SYSTEMS_FIELD);
}

static aw_status supports_memory(backend_device *device) {
    external_vendor *vendor = vendor_of(device);
    return gpu_bind_late(gpu_of(device), "external memory", &vendor->memory, &vendor->api);
}

static aw_status memory_import(backend_device *device, const aw_external_memory_options *options,
                               backend_import *import) {
    const gpu_external_constants *theirs = &vendor_of(device)->constants;
    *import = (backend_import){.bytes = options->allocation_bytes};
    gpu_memory_description wanted = {
        .type = THIS_SYSTEMS(theirs->memory),
        .handle = {.win32 = {0}},
        .bytes = import->bytes,
        .flags = options->flags & AW_EXTERNAL_DEDICATED ? theirs->dedicated : 0};
    TRY(lend_descriptor(DESCRIPTOR_IN(options), &wanted.handle));
    aw_status status = CALL(device, memory_import, &import->handle, &wanted);
    bool is_imported = status == AW_OK;
    if (is_imported) {
        /* With all of it mapped, the vendors' rules for aligning a part do not arise. */
        gpu_mapping_description whole = {.bytes = import->bytes};
        status = CALL(device, memory_map, &import->start, import->handle, &whole);
        if (status != AW_OK) CALL(device, memory_destroy, import->handle);
    }
    end_loan(device, wanted.handle, is_imported); /* HIP may read it as late as the mapping */
    return status;
}

static void memory_destroy(backend_device *device, const backend_import *import) {
    GPU_CALL(gpu_of(device), device_free, import->start);
    CALL(device, memory_destroy, import->handle);
}

static aw_status supports_semaphores(backend_device *device) {
    external_vendor *vendor = vendor_of(device);
    if (vendor->lacks_semaphores)
        return fail(AW_ERROR_UNSUPPORTED, "unsupported: %s has no external semaphores on Linux",
                    device->info.driver);
    return gpu_bind_late(gpu_of(device), "external semaphores", &vendor->semaphores, &vendor->api);
}

static aw_status semaphore_import(backend_device *device, const aw_semaphore_options *options,
                                  void **semaphore) {
    const gpu_external_constants *theirs = &vendor_of(device)->constants;
    gpu_semaphore_description wanted = {.type = options->kind == AW_SEMAPHORE_TIMELINE
                                                    ? THIS_SYSTEMS(theirs->timeline)
                                                    : THIS_SYSTEMS(theirs->binary),
                                        .handle = {.win32 = {0}}};
    TRY(lend_descriptor(DESCRIPTOR_IN(options), &wanted.handle));
    aw_status status = CALL(device, semaphore_import, semaphore, &wanted);
    end_loan(device, wanted.handle, status == AW_OK);
    return status;
}

static void semaphore_destroy(backend_device *device, void *semaphore) {
    CALL(device, semaphore_destroy, semaphore);
}

static aw_status semaphore_signal(backend_device *device, void *stream, void *semaphore,
                                  uint64_t value) {
    gpu_semaphore_step step = {.value = value};
    return CALL(device, semaphore_signal, &semaphore, &step, 1, stream);
}

static aw_status semaphore_wait(backend_device *device, void *stream, void *semaphore,
                                uint64_t value) {
    gpu_semaphore_step step = {.value = value};
    return CALL(device, semaphore_wait, &semaphore, &step, 1, stream);
}

const external_ops gpu_external_ops = {
    .supports_memory = supports_memory,
    .memory_import = memory_import,
    .memory_destroy = memory_destroy,
    .supports_semaphores = supports_semaphores,
    .semaphore_import = semaphore_import,
    .semaphore_destroy = semaphore_destroy,
    .semaphore_signal = semaphore_signal,
    .semaphore_wait = semaphore_wait,
};
