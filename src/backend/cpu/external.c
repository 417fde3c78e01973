/* On the CPU, imported memory is a mapped file. */
#include "backend/external.h"
#include "backend/cpu/cpu.h"

static aw_status memory_import(backend_device *device UNUSED,
                               const aw_external_memory_options *options, backend_import *import) {
    *import = (backend_import){.bytes = options->allocation_bytes};
    uint64_t file_bytes = 0;
    int error = os_descriptor_size(DESCRIPTOR_IN(options), &file_bytes);
    /* The mapping would succeed, and touching the missing part would kill the process. */
    if (!error && file_bytes < import->bytes)
        return invalid("its file has only %llu bytes", (unsigned long long)file_bytes);
    if (!error) error = os_descriptor_map(DESCRIPTOR_IN(options), import->bytes, &import->start);
    if (!error) return AW_OK;
    return fail(AW_ERROR_SYSTEM, "its file cannot be mapped for reading and writing: %s",
                os_error_text(error));
}

static void memory_destroy(backend_device *device UNUSED, const backend_import *import) {
    os_descriptor_unmap(import->start, import->bytes);
}

static aw_status supports_semaphores(backend_device *device) {
    return fail(AW_ERROR_UNSUPPORTED,
                "unsupported: %s has no external semaphores, which only a GPU's driver can read",
                device->info.id);
}

const external_ops cpu_external_ops = {
    .supports_memory = cpu_succeed,
    .memory_import = memory_import,
    .memory_destroy = memory_destroy,
    .supports_semaphores = supports_semaphores,
};
