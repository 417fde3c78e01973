#include "runtime/allocations.h"

#include "runtime/uses.h"

#include <stdlib.h>
#include <string.h>

/* Sorted by address. All devices share one address space with the host. */
static struct {
    os_spin_lock lock;
    allocation *items;
    size_t count, capacity;
    uint64_t last_serial;
} table;

static size_t count_starting_by(const void *pointer) {
    size_t low = 0, high = table.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)table.items[middle].start <= (uintptr_t)pointer)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool make_room(void) {
    if (table.count < table.capacity) return true;
    size_t capacity = MAX(64, 2 * table.capacity);
    allocation *grown = realloc(table.items, capacity * sizeof *grown);
    if (!grown) return false;
    table.items = grown;
    table.capacity = capacity;
    return true;
}

aw_status allocations_add(allocation added) {
    os_spin(&table.lock);
    bool has_room = make_room();
    if (has_room) {
        size_t at = count_starting_by(added.start);
        memmove(&table.items[at + 1], &table.items[at], (table.count++ - at) * sizeof added);
        if (!added.serial) added.serial = ++table.last_serial;
        table.items[at] = added;
    }
    os_unspin(&table.lock);
    return has_room ? AW_OK : out_of_host_memory();
}

bool allocations_find(const void *pointer, allocation *found) {
    os_spin(&table.lock);
    size_t after = count_starting_by(pointer);
    if (after) *found = table.items[after - 1];
    os_unspin(&table.lock);
    return after && (uintptr_t)pointer - (uintptr_t)found->start < found->bytes;
}

bool allocations_remove(const void *owner, const void *pointer, allocation *removed) {
    os_spin(&table.lock);
    size_t after = pointer ? count_starting_by(pointer) : table.count;
    while (!pointer && after && table.items[after - 1].owner != owner) after--;
    bool is_found = after && table.items[after - 1].owner == owner &&
                    (!pointer || table.items[after - 1].start == pointer);
    if (is_found) {
        *removed = table.items[after - 1];
        memmove(&table.items[after - 1], &table.items[after],
                (table.count-- - after) * sizeof *removed);
    }
    os_unspin(&table.lock);
    if (is_found && removed->is_captured)
        end_graphs_using(removed->start, removed->kind == MEMORY_REGISTERED
                                             ? "memory that was unregistered"
                                             : "memory that was freed");
    return is_found;
}

bool allocations_overlap(const void *start, size_t bytes) {
    os_spin(&table.lock);
    size_t after = count_starting_by((const char *)start + bytes - 1);
    const allocation *last = after ? &table.items[after - 1] : NULL;
    bool overlaps = last && (uintptr_t)last->start + last->bytes > (uintptr_t)start;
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
    size_t after = count_starting_by(holder->start);
    if (after) table.items[after - 1].is_captured = true;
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
