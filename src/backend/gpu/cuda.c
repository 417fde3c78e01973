/* What is NVIDIA's alone. */
#include "backend/gpu/cuda_abi.h"
#include "backend/gpu/gpu.h"

#define OWN_SYMBOL(field, symbol, need) {#symbol, offsetof(cuda_own_api, field), need},
#define OWN_CONSTANT(ours, name, value) ours = (value),

enum { CUDA_OWN_CONSTANTS(OWN_CONSTANT) };

static cuda_own_api cuda;

static const char *result_name(gpu_result result) {
    const char *name = NULL;
    cuda.result_name(result, &name);
    return name;
}

static cuda_copy_end copy_end(const box_end *end) {
    return (cuda_copy_end){.x_bytes = end->x_bytes,
                           .y = end->y,
                           .z = end->z,
                           .memory_type = end->array ? CUDA_IN_ARRAY : CUDA_BY_ADDRESS,
                           .device = end->start,
                           .array = end->array,
                           .pitch = end->pitch,
                           .rows = end->rows};
}

static gpu_result copy_box(const box *copied, void *stream) {
    cuda_copy described = {copy_end(&copied->from), copy_end(&copied->to), copied->width,
                           copied->height, copied->depth};
    return cuda.copy_3d(&described, stream);
}

static gpu_result pointer_place(gpu_place *place, const void *pointer) {
    int asked[] = {CUDA_POINTER_MEMORY_TYPE, CUDA_POINTER_IS_MANAGED};
    unsigned type = 0, is_managed = 0;
    gpu_result result =
        cuda.pointer_attributes(COUNT_OF(asked), asked, (void *[]){&type, &is_managed}, pointer);
    *place = !type                                   ? GPU_PLACE_PAGEABLE
             : type == CUDA_IN_DEVICE && !is_managed ? GPU_PLACE_DEVICE
                                                     : GPU_PLACE_OTHER;
    return result;
}

static gpu_result peer_enable(const gpu_device *peer) { return cuda.peer_enable(peer->context, 0); }

static aw_status adapt(const library *runtime, gpu_api *api) {
    static const library_symbol own_symbols[] = {CUDA_OWN_SYMBOLS(OWN_SYMBOL){0}};
    api->result_name = result_name;
    TRY(library_bind(runtime, own_symbols, &cuda));
    if (cuda.copy_3d) api->copy_box = copy_box;
    if (cuda.pointer_attributes) api->pointer_place = pointer_place;
    if (cuda.peer_enable) api->peer_enable = peer_enable;
    return AW_OK;
}

static gpu_result describe(gpu_device *gpu) {
    snprintf(gpu->arch, sizeof gpu->arch, "sm_%d%d", gpu_attribute(gpu, CUDA_ARCH_MAJOR),
             gpu_attribute(gpu, CUDA_ARCH_MINOR));
    gpu->base.info.max_axis_threads = SIZE_MAX;

    unsigned char uuid[16];
    if (!gpu->api->device_uuid || gpu->api->device_uuid(uuid, gpu->handle)) return GPU_SUCCESS;
    char *end = gpu->uuid + sprintf(gpu->uuid, "GPU");
    for (int i = 0; i < 16; i++) {
        bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        end += sprintf(end, "%s%02x", starts_group ? "-" : "", uuid[i]);
    }
    return GPU_SUCCESS;
}

/* The primary context is the one that the CUDA runtime uses, so pointers and streams pass freely
 * between anywarp and the host program. */
static gpu_result retain(gpu_device *gpu) {
    return cuda.context_retain(&gpu->context, gpu->handle);
}
static void release(gpu_device *gpu) { cuda.context_release(gpu->handle); }

/* Stands for "no context", since 0 means that there is nothing to restore. */
enum { NO_CONTEXT = 1 };

static gpu_result enter(const gpu_device *gpu, uintptr_t *previous) {
    void *current = NULL;
    *previous = 0;
    gpu_result result = cuda.context_get(&current);
    if (result || current == gpu->context) return result;
    /* A thread with no context would get device 0's from the CUDA runtime, so that one can stay. */
    if (current)
        *previous = (uintptr_t)current;
    else if (gpu->base.info.ordinal != 0)
        *previous = NO_CONTEXT;
    return cuda.context_set(gpu->context);
}

static void restore(uintptr_t previous) {
    cuda.context_set(previous == NO_CONTEXT ? NULL : (void *)previous);
}

static gpu_vendor vendor = {
    .backend = AW_BACKEND_CUDA,
    .runtime_name = "CUDA",
    .search = {.title = "the CUDA driver",
               .names = AW_NAMES(CUDA_DRIVER),
               .last_resort = AW_NAMES(CUDA_DRIVER_OTHERS),
               .roots = NVIDIA_DRIVER_ROOTS,
               .remedy = OS_CHOOSE("Install NVIDIA's driver (in a container, run with --gpus all)",
                                   "Install NVIDIA's driver")},
    .version_symbol = "cuDriverGetVersion",
    .major_unit = 1000,
    .minor_unit = 10,
    .oldest_major = 12,
    .newest_major = INT32_MAX, /* NVIDIA keeps every old symbol as it was */
    .symbols = (const library_symbol[]){CUDA_SYMBOLS(GPU_SYMBOL){0}},
    .constants = {CUDA_CONSTANTS(GPU_CONSTANT)},
    .adapt = adapt,
    .describe = describe,
    .retain = retain,
    .release = release,
    .enter = enter,
    .restore = restore,
};

aw_status cuda_probe(backend_devices *found) { return gpu_probe(&vendor, found); }
