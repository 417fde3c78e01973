/* The CPU as a device. */
#include "backend/cpu/block.h"
#include "backend/cpu/cpu.h"
#include "backend/software_texture.h"

#include "base/os/os.h"

#include <stdlib.h>
#include <string.h>

aw_status cpu_succeed(backend_device *device UNUSED) { return AW_OK; }

/* No hardware is broken when a kernel fails here, so the next user starts afresh. */
static void device_close(backend_device *device) {
    free(atomic_exchange(&device->lost_because, NULL));
}

static aw_status supports(backend_device *device UNUSED, aw_feature feature) {
    switch (feature) {
    case AW_FEATURE_MAPPED_MEMORY:
    case AW_FEATURE_MANAGED_MEMORY:
    case AW_FEATURE_HOST_FUNCTIONS:
    case AW_FEATURE_POOLS:
    case AW_FEATURE_GRAPHS:
    case AW_FEATURE_PITCHED_COPIES:
    case AW_FEATURE_HOST_REGISTRATION:
    case AW_FEATURE_OCCUPANCY: return AW_OK;
    case AW_FEATURE_NATIVE_STREAMS:
        return fail(AW_ERROR_UNSUPPORTED, "unsupported: the CPU has no streams but anywarp's own");
    default: return fail(AW_ERROR_UNSUPPORTED, "unsupported: the CPU lacks that feature");
    }
}

static aw_status memory_info(backend_device *device UNUSED, size_t *free_bytes,
                             size_t *total_bytes) {
    os_memory(free_bytes, total_bytes);
    return AW_OK;
}

static const backend_ops cpu_ops = {
    .open = cpu_succeed,
    .close = device_close,
    .wait = cpu_device_wait,
    .supports = supports,
    .memory_info = memory_info,
    .alloc = cpu_alloc,
    .free = cpu_free,
    .host_register = cpu_host_register,
    .host_unregister = cpu_host_unregister,
    .copy = cpu_copy,
    .copy_box = cpu_copy_box,
    .fill = cpu_fill,
    .stream_create = cpu_stream_create,
    .stream_destroy = cpu_stream_destroy,
    .stream_wait = cpu_stream_wait,
    .stream_query = cpu_stream_query,
    .stream_call = cpu_stream_call,
    .queue_host_work = cpu_submit,
    .event_create = cpu_event_create,
    .event_destroy = cpu_event_destroy,
    .event_record = cpu_event_record,
    .stream_wait_event = cpu_stream_wait_event,
    .event_wait = cpu_event_wait,
    .event_query = cpu_event_query,
    .event_elapsed = cpu_event_elapsed,
    .module_load = cpu_module_load,
    .module_unload = cpu_module_unload,
    .module_kernel = cpu_module_kernel,
    .module_global = cpu_module_global,
    .launch = cpu_launch,
    .pools = &cpu_pool_ops,
    .graphs = &cpu_graph_ops,
    .textures = &software_texture_ops,
    .external = &cpu_external_ops,
    .virtual_memory = &cpu_virtual_ops,
};

aw_status cpu_probe(backend_devices *found) {
    static backend_device device;
    static char name[128];
    const char *warp = os_environment("ANYWARP_CPU_WARP");
    if (warp && strcmp(warp, "32") != 0 && strcmp(warp, "64") != 0)
        return invalid("ANYWARP_CPU_WARP is \"%s\", but must be 32 or 64", warp);
    const char *level = os_environment("ANYWARP_CPU_LEVEL");
    if (level && (strlen(level) != 1 || !strchr("134", *level)))
        return invalid("ANYWARP_CPU_LEVEL is \"%s\", but must be 1, 3 or 4", level);
    os_cpu_name(name, sizeof name);
    size_t available, total;
    os_memory(&available, &total);
    /* The limits are NVIDIA's, so that a launch that works here works there. */
    device.info = (aw_device_info){.id = "cpu",
                                   .name = name,
                                   .arch = os_cpu_arch(),
                                   .uuid = "",
                                   .pci_address = "",
                                   .driver = "",
                                   .backend = AW_BACKEND_CPU,
                                   .warp_size = warp && *warp == '6' ? 64 : 32,
                                   .multiprocessors = os_cpu_count(),
                                   .memory_bytes = total,
                                   .max_block_threads = CPU_MAX_BLOCK_THREADS,
                                   .max_block = {1024, 1024, 64},
                                   .max_grid = {INT32_MAX, 65535, 65535},
                                   .max_axis_threads = SIZE_MAX,
                                   .max_shared_bytes = CPU_MAX_SHARED_BYTES,
                                   .integrated = true,
                                   .max_resident_threads = CPU_MAX_BLOCK_THREADS};
    device.ops = &cpu_ops;
    *found = (backend_devices){&device, sizeof device, 1};
    return AW_OK;
}
