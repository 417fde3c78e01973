/* What is AMD's alone. */
#include "backend/gpu/gpu.h"
#include "backend/gpu/hip_abi.h"

#include <string.h>

#define OWN_SYMBOL(field, symbol, need) {#symbol, offsetof(hip_own_api, field), need},
#define OWN_CONSTANT(ours, name, value) ours = (value),

enum { HIP_OWN_CONSTANTS(OWN_CONSTANT) };

static hip_own_api hip;
static gpu_vendor vendor;

static gpu_result copy(void *to, const void *from, size_t bytes, void *stream) {
    return hip.copy(to, from, bytes, HIP_COPY_BY_ADDRESS, stream);
}

static hip_copy_end copy_end(const box_end *end) {
    return (hip_copy_end){.x_bytes = end->x_bytes,
                          .y = end->y,
                          .z = end->z,
                          .memory_type = end->array ? HIP_IN_ARRAY : HIP_BY_ADDRESS,
                          .device = end->start,
                          .array = end->array,
                          .pitch = end->pitch,
                          .rows = end->rows};
}

static gpu_result copy_box(const box *copied, void *stream) {
    hip_copy described = {copy_end(&copied->from), copy_end(&copied->to), copied->width,
                          copied->height, copied->depth};
    return hip.copy_3d(&described, stream);
}

static gpu_result pointer_place(gpu_place *place, const void *pointer) {
    hip_pointer_facts facts = {0};
    gpu_result result = hip.pointer_attributes(&facts, pointer);
    bool is_device = facts.memory_type == HIP_IN_DEVICE && !facts.is_managed;
    *place = facts.memory_type == HIP_UNREGISTERED ? GPU_PLACE_PAGEABLE
             : is_device                           ? GPU_PLACE_DEVICE
                                                   : GPU_PLACE_OTHER;
    return result;
}

static gpu_result peer_enable(const gpu_device *peer) {
    return hip.peer_enable(peer->base.info.ordinal, 0);
}

static aw_status adapt(const library *runtime, gpu_api *api) {
    static const library_symbol own_symbols[] = {HIP_OWN_SYMBOLS(OWN_SYMBOL){0}};
    api->copy = copy;
    TRY(library_bind(runtime, own_symbols, &hip));
    if (hip.copy_3d) api->copy_box = copy_box;
    if (hip.pointer_attributes) api->pointer_place = pointer_place;
    if (hip.peer_enable) api->peer_enable = peer_enable;
    return AW_OK;
}

static gpu_result describe(gpu_device *gpu) {
    hip_properties properties = {0};
    gpu_result result = hip.properties(&properties, gpu->handle);
    if (result) return result;
    /* Code built for plain "gfx942" runs with every setting of "gfx942:sramecc+:xnack-". */
    snprintf(gpu->arch, sizeof gpu->arch, "%.*s", (int)strcspn(properties.arch_name, ":"),
             properties.arch_name);
    gpu->base.info.max_axis_threads = UINT32_MAX;

    /* AMD's 16 bytes are hexadecimal digits already. A card with no serial number gives "XX". */
    char digits[17] = "";
    if (gpu->api->device_uuid) gpu->api->device_uuid((unsigned char *)digits, gpu->handle);
    if (strspn(digits, "0123456789abcdef") == 16)
        snprintf(gpu->uuid, sizeof gpu->uuid, "GPU-%s", digits);
    return GPU_SUCCESS;
}

/* HIP's contexts are deprecated, and hipBLAS ignores them. The device is all there is. */
static gpu_result retain(gpu_device *gpu UNUSED) { return GPU_SUCCESS; }
static void release(gpu_device *gpu UNUSED) {}

/* The bits of `previous`. Those from DEVICE_SHIFT up are the device to go back to. */
enum { HAD_NO_ERROR = 1, HAD_OTHER_DEVICE = 2, DEVICE_SHIFT = 2 };

static gpu_result enter(const gpu_device *gpu, uintptr_t *previous) {
    int current = 0;
    *previous = gpu_has_no_last_error(gpu->api) ? HAD_NO_ERROR : 0;
    gpu_result result = hip.device_current(&current);
    if (result || current == gpu->base.info.ordinal) return result;
    *previous |= HAD_OTHER_DEVICE | (uintptr_t)current << DEVICE_SHIFT;
    return hip.device_select(gpu->base.info.ordinal);
}

static void restore(uintptr_t previous) {
    if (previous & HAD_OTHER_DEVICE) hip.device_select((int)(previous >> DEVICE_SHIFT));
    if (previous & HAD_NO_ERROR) vendor.api.take_error();
}

static gpu_vendor vendor = {
    .backend = AW_BACKEND_HIP,
    .runtime_name = "HIP",
    .search = {.title = "the HIP runtime",
               .names = AW_NAMES(HIP_7, HIP_6),
               .in_wheel = HIP_IN_WHEEL,
               .last_resort = AW_NAMES(HIP_OTHERS),
               .roots = ROCM_ROOTS,
               .remedy = OS_CHOOSE("Install ROCm 6 or later (the package hip-runtime-amd)",
                                   "Install AMD's driver, with HIP 6 or later")},
    .version_symbol = "hipRuntimeGetVersion",
    .major_unit = 10000000,
    .minor_unit = 100000,
    .oldest_major = 6,
    .newest_major = 7, /* AMD changes layouts between majors, under the same symbols */
    .symbols = (const library_symbol[]){HIP_SYMBOLS(GPU_SYMBOL){0}},
    .constants = {HIP_CONSTANTS(GPU_CONSTANT)},
    .capture = {.wait_ruins_all = true, .hides_events = true},
    .copy_box_escapes_capture = true,
    .adapt = adapt,
    .describe = describe,
    .retain = retain,
    .release = release,
    .enter = enter,
    .restore = restore,
};

aw_status hip_probe(backend_devices *found) { return gpu_probe(&vendor, found); }
