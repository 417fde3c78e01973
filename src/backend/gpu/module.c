/* Modules and launches on either vendor's GPU. */
#include "backend/gpu/late_binding.h"
#include "backend/gpu/module_abi.h"
#include "backend/gpu/ops.h"

#define SYMBOL(field, symbol, need) {#symbol, offsetof(gpu_module_api, field), need},
#define OWN_CONSTANT(ours, name, value) ours = (value),

enum { CUDA_MODULE_CONSTANTS(OWN_CONSTANT) };

static struct module_vendor {
    late_binding occupancy, extras;
    gpu_module_api api;
} vendors[] = {
    [AW_BACKEND_CUDA] = {.occupancy = LATE_BINDING(CUDA_OCCUPANCY_SYMBOLS(SYMBOL)),
                         .extras = LATE_BINDING(CUDA_MODULE_SYMBOLS(SYMBOL))},
    [AW_BACKEND_HIP] = {.occupancy = LATE_BINDING(HIP_OCCUPANCY_SYMBOLS(SYMBOL)),
                        .extras = LATE_BINDING()},
};

/* They are all optional, so binding them cannot fail. */
static const gpu_module_api *extras_of(const gpu_device *gpu) {
    struct module_vendor *vendor = &vendors[gpu->vendor->backend];
    gpu_bind_late(gpu, "modules", &vendor->extras, &vendor->api);
    return &vendor->api;
}

aw_status gpu_module_load(backend_device *device, const void *code, size_t size UNUSED,
                          void **module) {
    gpu_device *gpu = gpu_of(device);
    const gpu_module_api *extras = extras_of(gpu);
    char log[2048] = "";
    int options[] = {CUDA_ERROR_LOG, CUDA_ERROR_LOG_BYTES};
    void *values[] = {log, (void *)(sizeof log - 1)};
    aw_status status = extras->load ? GPU_CALL_IN(gpu, *extras, load, module, code,
                                                  COUNT_OF(options), options, values)
                                    : GPU_CALL(gpu, module_load, module, code);
    if (status == AW_OK || status == AW_ERROR_OUT_OF_MEMORY || status == AW_ERROR_DEVICE_LOST)
        return status;
    /* The drivers have a dozen results for code that they will not take. */
    return fail(AW_ERROR_BAD_IMAGE, "%s%s%s", aw_last_error(), *log ? ": " : "", log);
}

void gpu_module_unload(backend_device *device, void *module) {
    GPU_CALL(gpu_of(device), module_unload, module);
}

/* The driver tells each parameter's place and size, and refuses the index past the last. */
static aw_status read_parameters(gpu_device *gpu, const char *symbol, backend_kernel *kernel) {
    const gpu_module_api *extras = extras_of(gpu);
    if (!extras->parameter_info) return AW_OK;
    uintptr_t previous;
    TRY(gpu_enter(gpu, &previous));
    gpu_result result;
    size_t count = 0, offset, size;
    while (!(result = extras->parameter_info(kernel->handle, count, &offset, &size)) &&
           count < MAX_KERNEL_ARGS) {
        kernel->arg_offsets[count] = offset;
        kernel->arg_sizes[count++] = (uint32_t)size;
    }
    gpu_leave(gpu, previous);
    if (result == GPU_SUCCESS)
        return fail(AW_ERROR_UNSUPPORTED,
                    "%s has more than the %d parameters that a kernel can have", symbol,
                    MAX_KERNEL_ARGS);
    kernel->has_offsets = result == GPU_INVALID_VALUE;
    if (kernel->has_offsets) kernel->arg_count = (int)count;
    return AW_OK;
}

/* `kernel` comes with the parameters that its image lists, or with a count of -1. */
aw_status gpu_module_kernel(backend_device *device, void *module, const char *symbol,
                            backend_kernel *kernel) {
    gpu_device *gpu = gpu_of(device);
    const __typeof__(gpu->constants->function) *ask = &gpu->constants->function;
    void *function = NULL;
    int threads = 0, shared = 0, local = 0, registers = 0;
    TRY(GPU_CALL(gpu, module_function, &function, module, symbol));
    TRY(GPU_CALL(gpu, function_attribute, &threads, ask->max_block_threads, function));
    TRY(GPU_CALL(gpu, function_attribute, &shared, ask->static_shared_bytes, function));
    TRY(GPU_CALL(gpu, function_attribute, &local, ask->local_bytes, function));
    TRY(GPU_CALL(gpu, function_attribute, &registers, ask->registers, function));
    /* NVIDIA wants to be asked for more than 48 KiB. Asking costs nothing until it is used. */
    if (gpu->api->function_set_attribute)
        TRY(GPU_CALL(gpu, function_set_attribute, function, ask->max_dynamic_shared,
                     (int)device->info.max_shared_bytes - shared));
    kernel->handle = function;
    kernel->max_block_threads = (size_t)threads;
    kernel->static_shared_bytes = (size_t)shared;
    kernel->local_bytes = (size_t)local;
    kernel->registers = registers;
    return kernel->arg_count < 0 ? read_parameters(gpu, symbol, kernel) : AW_OK;
}

aw_status gpu_module_global(backend_device *device, void *module, const char *symbol,
                            void **pointer, size_t *bytes) {
    return GPU_CALL(gpu_of(device), module_global, pointer, bytes, module, symbol);
}

aw_status gpu_launch(backend_device *device, void *stream, const backend_kernel *kernel,
                     const launch_shape *shape, void **args) {
    return GPU_CALL(gpu_of(device), launch, kernel->handle, shape->grid[0], shape->grid[1],
                    shape->grid[2], shape->block[0], shape->block[1], shape->block[2],
                    shape->shared_bytes, stream, args, NULL);
}

aw_status gpu_supports_occupancy(backend_device *device) {
    struct module_vendor *vendor = &vendors[device->info.backend];
    return gpu_bind_late(gpu_of(device), "occupancy", &vendor->occupancy, &vendor->api);
}

aw_status gpu_occupancy(backend_device *device, const backend_kernel *kernel, size_t block_threads,
                        size_t shared_bytes, int *blocks) {
    TRY(gpu_supports_occupancy(device));
    return GPU_CALL_IN(gpu_of(device), vendors[device->info.backend].api, occupancy, blocks,
                       kernel->handle, (int)block_threads, shared_bytes);
}
