/* All memory that HIP knows of. A device's own is out of the host's reach whenever the device is
 * idle, each allocation ends at a guard, and no address is used twice. */
#include "hip_mock/runtime/runtime.h"

#include "hip_mock/host.h"

enum {
    PAGE_BYTES = 65536, /* a multiple of every system's */
    ALIGNMENT = 256,
    SPOILED_BYTES = 1 << 20,
};

static region *regions;

static bool is_ours(const region *found) { return found->kind < REGION_REGISTERED; }
static bool is_hidden(const region *found) { return found->kind <= REGION_POOLED; }

bool region_is_on_device(const region *found) {
    return found && (is_hidden(found) || found->kind >= REGION_VARIABLE);
}

static size_t page_bytes(const region *found) { return round_up(found->bytes, PAGE_BYTES); }

static char *first_page(const region *found) {
    return found->start + round_up(found->bytes, ALIGNMENT) - page_bytes(found);
}

static void set_open(const region *found, bool is_open) {
    FORBID(!pages_set_open(first_page(found), page_bytes(found), is_open), "cannot protect memory");
}

static void give_pages(region *made) {
    char *pages = pages_reserve(page_bytes(made) + PAGE_BYTES);
    FORBID(!pages, "the host is out of addresses");
    made->start = pages + page_bytes(made) - round_up(made->bytes, ALIGNMENT);
    set_open(made, true);
    memset(made->start, 0xa5, MIN(made->bytes, SPOILED_BYTES)); /* a GPU does not clear it */
    if (!is_hidden(made)) return;
    made->device->used_bytes += made->bytes;
    set_open(made, made->device->visitors);
}

region *region_create(region_kind kind, void *start, size_t bytes) {
    region wanted = {regions, kind, start, bytes, current_device(), NULL, false};
    size_t room = DEVICE_BYTES - (is_hidden(&wanted) ? wanted.device->used_bytes : 0);
    if (allocation_fails() || (is_ours(&wanted) && bytes > room)) return NULL;
    if (is_ours(&wanted)) give_pages(&wanted);
    regions = surely_allocate(sizeof wanted);
    *regions = wanted;
    return regions;
}

void region_destroy(region *destroyed) {
    region **link = &regions;
    while (*link != destroyed) link = &(*link)->next;
    *link = destroyed->next;
    if (is_hidden(destroyed)) destroyed->device->used_bytes -= destroyed->bytes;
    FORBID(is_ours(destroyed) && !pages_drop(first_page(destroyed), page_bytes(destroyed)),
           "cannot drop memory");
    free(destroyed);
}

void regions_destroy_all_of(const void *owner) {
    for (region *at = regions, *next; at; at = next) {
        next = at->next;
        if (at->owner == owner) region_destroy(at);
    }
}

size_t regions_live(void) {
    size_t count = 0;
    for (const region *at = regions; at; at = at->next) count += !at->is_freed;
    return count;
}

region *region_at(const void *address) {
    region *at = regions;
    while (at && (uintptr_t)address - (uintptr_t)at->start >= at->bytes) at = at->next;
    FORBID(at && at->is_freed, "%s: %p has been freed", hip_call, address);
    return at;
}

bool region_holds(const region *found, const void *start, size_t bytes) {
    return bytes <= found->bytes - (size_t)((const char *)start - found->start);
}

void region_check_reach(const region *found) {
    FORBID(region_is_on_device(found) && !(current_device()->reaches & only(found->device)),
           "%s: device %d cannot reach memory of device %d", hip_call, current_device()->ordinal,
           found->device->ordinal);
}

void hipMockCheckMemory(const void *start, size_t bytes) {
    ENTER;
    const region *found = region_at(start);
    FORBID(!found || !region_holds(found, start, bytes),
           "the %zu bytes at %p are not inside memory that a device can reach", bytes, start);
    region_check_reach(found);
}

static void set_device_open(const hip_device *device, bool is_open) {
    for (const region *at = regions; at; at = at->next)
        if (at->device == device && is_hidden(at)) set_open(at, is_open);
}

void regions_open(device_set visited) {
    for (hip_device *device = devices; device < devices + device_count; device++)
        if (visited & only(device) && device->visitors++ == 0) set_device_open(device, true);
}

void regions_close(device_set visited) {
    for (hip_device *device = devices; device < devices + device_count; device++)
        if (visited & only(device) && --device->visitors == 0) set_device_open(device, false);
}
