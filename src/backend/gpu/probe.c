/* Loading a vendor's runtime and describing its devices. */
#include "backend/gpu/gpu.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The version comes before the other symbols, so that an old library is called old. */
static aw_status check_version(gpu_vendor *vendor, const library *runtime, int *major) {
    gpu_result (*get_version)(int *) = NULL;
    TRY(library_bind(runtime, (library_symbol[]){{vendor->version_symbol, 0, REQUIRED}, {0}},
                     &get_version));
    int packed = 0;
    gpu_result result = get_version(&packed);
    if (result)
        return fail(AW_ERROR_NO_LIBRARY,
                    "%s does not work (error %u). It may be a stub for linking", runtime->path,
                    result);
    *major = packed / vendor->major_unit;
    snprintf(vendor->version, sizeof vendor->version, "%s %d.%d", vendor->runtime_name, *major,
             packed % vendor->major_unit / vendor->minor_unit);
    if (*major < vendor->oldest_major)
        return fail(AW_ERROR_VERSION, "%s is too old: it is %s, and anywarp needs %d or later",
                    runtime->path, vendor->version, vendor->oldest_major);
    if (*major > vendor->newest_major)
        return fail(AW_ERROR_VERSION, "%s is too new: it is %s, and anywarp %s knows up to %d",
                    runtime->path, vendor->version, aw_version(), vendor->newest_major);
    return AW_OK;
}

int gpu_attribute(const gpu_device *gpu, int attribute) {
    int value = 0;
    bool had_no_error = gpu_has_no_last_error(gpu->api);
    gpu_result result = gpu->api->device_attribute(&value, attribute, gpu->handle);
    if (had_no_error) gpu->api->take_error();
    return result ? 0 : value;
}

static size_t size_attribute(const gpu_device *gpu, int attribute) {
    return (unsigned)gpu_attribute(gpu, attribute);
}

static void read_limits(gpu_device *gpu) {
    aw_device_info *info = &gpu->base.info;
    const __typeof__(gpu->constants->device) *ask = &gpu->constants->device;
    info->warp_size = gpu_attribute(gpu, ask->warp_size);
    info->multiprocessors = gpu_attribute(gpu, ask->multiprocessors);
    info->l2_cache_bytes = size_attribute(gpu, ask->l2_cache_bytes);
    info->integrated = gpu_attribute(gpu, ask->integrated) != 0;
    info->clock_khz = gpu_attribute(gpu, ask->clock_khz);
    info->memory_clock_khz = gpu_attribute(gpu, ask->memory_clock_khz);
    info->memory_bus_bits = gpu_attribute(gpu, ask->memory_bus_bits);
    info->max_block_registers = gpu_attribute(gpu, ask->max_block_registers);
    info->max_resident_threads = gpu_attribute(gpu, ask->max_resident_threads);
    info->compute_mode = gpu_attribute(gpu, ask->compute_mode);
    info->max_block_threads = size_attribute(gpu, ask->max_block_threads);
    for (int axis = 0; axis < 3; axis++) {
        info->max_block[axis] = size_attribute(gpu, ask->max_block[axis]);
        info->max_grid[axis] = size_attribute(gpu, ask->max_grid[axis]);
    }
    size_t by_default = size_attribute(gpu, ask->max_shared_bytes);
    size_t on_request = size_attribute(gpu, ask->max_shared_bytes_on_request);
    info->max_shared_bytes = MAX(by_default, on_request);
}

static gpu_result describe(gpu_device *gpu, const gpu_vendor *vendor, int ordinal, int major) {
    *gpu = (gpu_device){.base = {.info = {.id = gpu->id,
                                          .name = gpu->name,
                                          .arch = gpu->arch,
                                          .uuid = gpu->uuid,
                                          .pci_address = gpu->pci_address,
                                          .driver = vendor->version,
                                          .backend = vendor->backend,
                                          .ordinal = ordinal},
                                 .ops = &gpu_ops,
                                 .capture = vendor->capture,
                                 .runtime_major = major,
                                 .runtime_folder = vendor->folder},
                        .vendor = vendor,
                        .api = &vendor->api,
                        .constants = &vendor->constants};
    snprintf(gpu->id, sizeof gpu->id, "%s:%d", vendor->backend == AW_BACKEND_CUDA ? "cuda" : "hip",
             ordinal);
    const gpu_api *api = gpu->api;
    gpu_result result = api->device_get(&gpu->handle, ordinal);
    if (!result) result = api->device_name(gpu->name, sizeof gpu->name - 1, gpu->handle);
    if (!result) result = api->device_total_memory(&gpu->base.info.memory_bytes, gpu->handle);
    if (!result) result = vendor->describe(gpu);
    if (result) return result;
    read_limits(gpu);
    if (api->device_pci_address)
        api->device_pci_address(gpu->pci_address, sizeof gpu->pci_address - 1, gpu->handle);
    for (char *c = gpu->pci_address; *c; c++) *c = (char)tolower(*c);
    return GPU_SUCCESS;
}

static aw_status count_devices(const gpu_vendor *vendor, const library *runtime, int *count) {
    gpu_result result = vendor->api.init(0);
    if (!result) result = vendor->api.device_count(count);
    if (result == GPU_NO_DEVICE || result == GPU_INVALID_DEVICE || (!result && *count <= 0))
        return fail(AW_ERROR_NO_DEVICE, "%s (%s) is installed but finds no device", vendor->version,
                    runtime->path);
    if (result == GPU_INSUFFICIENT_DRIVER)
        return fail(AW_ERROR_VERSION, "the kernel's GPU driver is too old for %s (%s)",
                    vendor->version, runtime->path);
    if (result)
        return fail(AW_ERROR_VENDOR, "%s (%s) does not start: %s (%u)", vendor->version,
                    runtime->path, gpu_result_name(vendor, result), result);
    return AW_OK;
}

static aw_status list_devices(const gpu_vendor *vendor, int major, backend_devices *found) {
    int count = 0;
    TRY(count_devices(vendor, &vendor->runtime, &count));
    gpu_device *devices = calloc((size_t)count, sizeof *devices);
    if (!devices) return out_of_host_memory();
    for (int i = 0; i < count; i++) {
        /* One sick card must neither hide the others nor vanish from the list. */
        gpu_result result = describe(&devices[i], vendor, i, major);
        if (!result) continue;
        set_error("it cannot be described: %s (%u)", gpu_result_name(vendor, result), result);
        backend_device_lose(&devices[i].base);
    }
    *found = (backend_devices){&devices->base, sizeof *devices, (size_t)count};
    return AW_OK;
}

aw_status gpu_probe(gpu_vendor *vendor, backend_devices *found) {
    library *runtime = &vendor->runtime;
    int major;
    TRY(library_open(&vendor->search, runtime));
    library_folder(runtime, vendor->folder);
    TRY(check_version(vendor, runtime, &major));
    TRY(library_bind(runtime, vendor->symbols, &vendor->api));
    TRY(vendor->adapt(runtime, &vendor->api));
    bool had_no_error = gpu_has_no_last_error(&vendor->api);
    aw_status status = list_devices(vendor, major, found);
    if (had_no_error) vendor->api.take_error();
    return status;
}
