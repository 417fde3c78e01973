#include "runtime/allocations.h"

#include "base/address_tree.h"
#include "runtime/uses.h"

#include <stdlib.h>

typedef struct entry {
    address_node node;
    allocation allocation;
} entry;

/* All devices share one address space with the host. */
static struct {
    os_spin_lock lock;
    address_node *root;
    uint64_t last_serial;
} table;

static entry *last_starting_by(uintptr_t address) {
    return (entry *)address_tree_floor(table.root, address);
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree is shallow */
static entry *last_owned(address_node *node, const void *owner) {
    for (; node; node = node->lower) {
        entry *higher = last_owned(node->higher, owner);
        if (higher) return higher;
        if (((entry *)node)->allocation.owner == owner) return (entry *)node;
    }
    return NULL;
}

aw_status allocations_add(allocation added) {
    entry *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    os_spin(&table.lock);
    if (!added.serial) added.serial = ++table.last_serial;
    *made = (entry){{.address = (uintptr_t)added.start}, added};
    address_tree_add(&table.root, &made->node);
    os_unspin(&table.lock);
    return AW_OK;
}

bool allocations_find(const void *pointer, allocation *found) {
    os_spin(&table.lock);
    const entry *last = last_starting_by((uintptr_t)pointer);
    if (last) *found = last->allocation;
    os_unspin(&table.lock);
    return last && (uintptr_t)pointer - (uintptr_t)found->start < found->bytes;
}

bool allocations_remove(const void *owner, const void *pointer, allocation *removed) {
    os_spin(&table.lock);
    entry *last = pointer ? last_starting_by((uintptr_t)pointer) : last_owned(table.root, owner);
    bool is_found =
        last && last->allocation.owner == owner && (!pointer || last->allocation.start == pointer);
    if (is_found) {
        *removed = last->allocation;
        address_tree_remove(&table.root, &last->node);
    }
    os_unspin(&table.lock);
    if (is_found) free(last);
    if (is_found && removed->is_captured)
        end_graphs_using(removed->start, removed->kind == MEMORY_REGISTERED
                                             ? "memory that was unregistered"
                                             : "memory that was freed");
    return is_found;
}

bool allocations_overlap(const void *start, size_t bytes) {
    os_spin(&table.lock);
    const entry *last = last_starting_by((uintptr_t)start + bytes - 1);
    bool overlaps = last && last->node.address + last->allocation.bytes > (uintptr_t)start;
    os_unspin(&table.lock);
    return overlaps;
}

aw_status allocation_failure(aw_status status, const aw_device *device, size_t bytes) {
    return fail(status, "cannot allocate %zu bytes for %s: %s", bytes, device_id(device),
                aw_last_error());
}

aw_status locate_range(const void *start, size_t bytes, const char *what, allocation *holder) {
    if (!start) return invalid("%s is NULL", what);
    if (bytes > UINTPTR_MAX - (uintptr_t)start)
        return invalid("%s cannot hold %zu bytes: no address is that high", what, bytes);
    if (!allocations_find(start, holder)) {
        *holder = (allocation){0};
        return AW_OK;
    }
    size_t offset = (size_t)((const char *)start - holder->start);
    if (bytes <= holder->bytes - offset) return AW_OK;
    return invalid("%s needs %zu bytes from offset %zu, but its allocation has only %zu", what,
                   bytes, offset, holder->bytes);
}

bool device_reaches(const aw_device *device, const allocation *holder) {
    const aw_device *owner = holder->device;
    if (!owner || owner == device) return true;
    if (device_is_host(device)) return !is_in_a_gpu(holder);
    if (device->siblings != owner->siblings) return false;
    if (!is_in_a_gpu(holder)) return true;
    bool is_from_aw_alloc = holder->owner == owner;
    return is_from_aw_alloc && device_is_connected(device, owner);
}

aw_status capture_uses_memory(const aw_stream *stream, const allocation *holder) {
    if (!stream->capture || !holder->device) return AW_OK;
    os_spin(&table.lock);
    entry *own = last_starting_by((uintptr_t)holder->start);
    if (own) own->allocation.is_captured = true;
    os_unspin(&table.lock);
    return capture_uses(stream, holder->start);
}

aw_status capture_uses_pointer(const aw_stream *stream, const void *pointer) {
    allocation holder;
    bool is_noted = stream->capture && allocations_find(pointer, &holder);
    return is_noted ? capture_uses_memory(stream, &holder) : AW_OK;
}

aw_status check_buffer(const aw_stream *stream, const void *start, size_t bytes, const char *name) {
    if (bytes == 0) return AW_OK;
    allocation holder;
    TRY(locate_range(start, bytes, name, &holder));
    if (!holder.device) return AW_OK;
    if (!device_reaches(stream->device, &holder))
        return invalid("%s is in the memory of %s, which %s cannot reach", name,
                       device_id(holder.device), device_id(stream->device));
    return capture_uses_memory(stream, &holder);
}
