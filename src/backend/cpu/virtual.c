/* On the CPU, pages are a file in memory. */
#include "backend/virtual.h"

#include "backend/cpu/cpu.h"
#include "base/os/descriptor.h"
#include "base/os/pages.h"

#ifdef _WIN32
static aw_status page_size(backend_device *device UNUSED, size_t *bytes UNUSED) {
    return fail(AW_ERROR_UNSUPPORTED, "unsupported: on Windows the CPU has no virtual memory");
}

const virtual_ops cpu_virtual_ops = {.page_size = page_size};
#else
static aw_status status_of(int error) {
    return error ? fail(AW_ERROR_SYSTEM, "the system refused: %s", os_error_text(error)) : AW_OK;
}

static aw_status page_size(backend_device *device UNUSED, size_t *bytes) {
    *bytes = os_page_size();
    return AW_OK;
}

static aw_status reserve(backend_device *device UNUSED, size_t bytes, size_t alignment,
                         void *wanted, void **start) {
    if (!os_addresses_reserve(bytes, MAX(alignment, os_page_size()), wanted, start)) return AW_OK;
    return fail(AW_ERROR_OUT_OF_MEMORY, "there are not %zu free addresses in a row", bytes);
}

static aw_status free_addresses(backend_device *device UNUSED, void *start, size_t bytes) {
    return status_of(os_addresses_free(start, bytes));
}

static aw_status create(backend_device *device, size_t bytes, void **pages) {
    if (bytes > device->info.memory_bytes)
        return fail(AW_ERROR_OUT_OF_MEMORY, "the machine has %zu", device->info.memory_bytes);
    int descriptor;
    TRY(status_of(os_pages_create(bytes, &descriptor)));
    *pages = (void *)(intptr_t)descriptor;
    return AW_OK;
}

static void destroy(backend_device *device UNUSED, void *pages) {
    os_descriptor_close((int)(intptr_t)pages);
}

static aw_status map(backend_device *device UNUSED, void *pages, void *start, size_t bytes) {
    return status_of(os_pages_map((int)(intptr_t)pages, start, bytes));
}

static aw_status allow(backend_device *device UNUSED, void *start, size_t bytes, aw_access access) {
    return status_of(
        os_pages_allow(start, bytes, access != AW_ACCESS_NONE, access == AW_ACCESS_ALL));
}

static aw_status unmap(backend_device *device UNUSED, void *start, size_t bytes) {
    return status_of(os_pages_unmap(start, bytes));
}

const virtual_ops cpu_virtual_ops = {page_size, reserve, free_addresses, create,
                                     destroy,   map,     allow,          unmap};
#endif
