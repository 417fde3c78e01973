/* Virtual memory. The reservations and mappings are listed here, since on the CPU a wrong address
 * would replace the program's own memory. */
#include "backend/virtual.h"
#include "runtime/runtime.h"

#include <stdlib.h>

struct aw_pages {
    aw_device *device;
    void *handle;
    size_t bytes;
};

typedef struct range {
    struct range *next;
    uintptr_t start, end;
    aw_device *device;
} range;

static os_mutex lock = OS_MUTEX_INIT;
static range *reservations, *mappings;

/* The link to one that shares a byte with those, or else to the NULL at the list's end. */
static range **overlap(range **list, uintptr_t start, size_t bytes) {
    while (*list && ((*list)->end <= start || (*list)->start >= start + bytes))
        list = &(*list)->next;
    return list;
}

/* Takes over `added`, which is listed only if what it stands for was made. */
static aw_status list_if(aw_status made, range **list, range *added, aw_device *device, void *start,
                         size_t bytes) {
    if (made != AW_OK) {
        free(added);
        return made;
    }
    *added = (range){*list, (uintptr_t)start, (uintptr_t)start + bytes, device};
    *list = added;
    return AW_OK;
}

static void unlist(range **link) {
    range *gone = *link;
    *link = gone->next;
    free(gone);
}

aw_status aw_page_size(aw_device *device, size_t *bytes) {
    REQUIRE(device);
    REQUIRE(bytes);
    TRY(device_ready(device));
    return BACKEND(device, virtual_memory->page_size, bytes);
}

static aw_status check_range(aw_device *device, const void *start, size_t bytes) {
    size_t page = 1;
    TRY(aw_page_size(device, &page));
    if (bytes && !(bytes % page) && !((uintptr_t)start % page) && bytes <= ~(uintptr_t)start)
        return AW_OK;
    return invalid("%zu bytes at %p are not whole pages of %zu", bytes, start, page);
}

aw_status aw_addresses_reserve(aw_device *device, size_t bytes, size_t alignment, void *wanted,
                               void *pointer) {
    REQUIRE(pointer);
    store_pointer(pointer, NULL);
    TRY(check_range(device, wanted, bytes));
    if (alignment & (alignment - 1))
        return invalid("%s: the alignment, %zu, is no power of two", __func__, alignment);
    range *added = malloc(sizeof *added);
    if (!added) return out_of_host_memory();
    void *start = NULL;
    aw_status status = BACKEND(device, virtual_memory->reserve, bytes, alignment, wanted, &start);
    os_lock(&lock);
    status = list_if(status, &reservations, added, device, start, bytes);
    os_unlock(&lock);
    if (status == AW_OK) store_pointer(pointer, start);
    return status;
}

static aw_status free_locked(void *start, size_t bytes) {
    range **link = overlap(&reservations, (uintptr_t)start, bytes);
    if (!*link || (*link)->start != (uintptr_t)start || (*link)->end - (*link)->start != bytes)
        return invalid("%zu bytes at %p are not one whole reservation", bytes, start);
    if (*overlap(&mappings, (uintptr_t)start, bytes))
        return invalid("the reservation at %p still has a mapping", start);
    TRY(BACKEND((*link)->device, virtual_memory->free, start, bytes));
    unlist(link);
    return AW_OK;
}

aw_status aw_addresses_free(aw_device *device, void *start, size_t bytes) {
    TRY(check_range(device, start, bytes));
    os_lock(&lock);
    aw_status status = free_locked(start, bytes);
    os_unlock(&lock);
    return status;
}

aw_status aw_pages_create(aw_device *device, size_t bytes, aw_pages **pages) {
    REQUIRE(pages);
    *pages = NULL;
    TRY(check_range(device, NULL, bytes));
    aw_pages *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (aw_pages){.device = device, .bytes = bytes};
    TRY_OR_UNDO(BACKEND(device, virtual_memory->create, bytes, &made->handle), free(made));
    device_retain(device);
    *pages = made;
    return AW_OK;
}

void aw_pages_destroy(aw_pages *pages) {
    if (!pages || runtime_is_forked) return;
    BACKEND(pages->device, virtual_memory->destroy, pages->handle);
    aw_device_close(pages->device);
    free(pages);
}

/* Whether the list's ranges, of this device's backend, cover those bytes, perhaps with no more. */
static bool are_covered(range **list, const aw_device *device, const void *start, size_t bytes,
                        bool is_exact) {
    uintptr_t at = (uintptr_t)start, end = at + bytes;
    for (const range *each; at < end; at = each->end) {
        each = *overlap(list, at, 1);
        if (!each || each->device->siblings != device->siblings) return false;
        if (is_exact && each->start != at) return false;
    }
    return !is_exact || at == end;
}

static aw_status map_locked(aw_pages *pages, void *start, size_t bytes) {
    if (!are_covered(&reservations, pages->device, start, bytes, false))
        return invalid("%zu bytes at %p are not reserved", bytes, start);
    if (*overlap(&mappings, (uintptr_t)start, bytes))
        return invalid("some of the %zu bytes at %p are mapped already", bytes, start);
    range *added = malloc(sizeof *added);
    if (!added) return out_of_host_memory();
    return list_if(BACKEND(pages->device, virtual_memory->map, pages->handle, start, bytes),
                   &mappings, added, pages->device, start, bytes);
}

aw_status aw_pages_map(aw_pages *pages, void *start, size_t bytes) {
    REQUIRE(pages);
    TRY(check_range(pages->device, start, bytes));
    if (bytes > pages->bytes)
        return invalid("%s: the pages have %zu bytes, and not %zu", __func__, pages->bytes, bytes);
    os_lock(&lock);
    aw_status status = map_locked(pages, start, bytes);
    os_unlock(&lock);
    return status;
}

static aw_status check_mapped(const aw_device *device, const void *start, size_t bytes) {
    if (are_covered(&mappings, device, start, bytes, true)) return AW_OK;
    return invalid("%zu bytes at %p are not a run of whole mappings", bytes, start);
}

aw_status aw_addresses_allow(aw_device *device, void *start, size_t bytes, aw_access access) {
    TRY(check_range(device, start, bytes));
    if (access != AW_ACCESS_NONE && access != AW_ACCESS_READ && access != AW_ACCESS_ALL)
        return invalid("%s: there is no access %d", __func__, access);
    os_lock(&lock);
    aw_status status = check_mapped(device, start, bytes);
    if (status == AW_OK) status = BACKEND(device, virtual_memory->allow, start, bytes, access);
    os_unlock(&lock);
    return status;
}

static aw_status unmap_locked(aw_device *device, void *start, size_t bytes) {
    TRY(check_mapped(device, start, bytes));
    for (range **link; *(link = overlap(&mappings, (uintptr_t)start, bytes)); unlist(link))
        TRY(BACKEND(device, virtual_memory->unmap, (void *)(*link)->start,
                    (*link)->end - (*link)->start));
    return AW_OK;
}

aw_status aw_addresses_unmap(aw_device *device, void *start, size_t bytes) {
    TRY(check_range(device, start, bytes));
    TRY(aw_device_wait(device));
    os_lock(&lock);
    aw_status status = unmap_locked(device, start, bytes);
    os_unlock(&lock);
    return status;
}
