/* Allocating and registering memory. */
#include "runtime/allocations.h"

#include <string.h>

void store_pointer(void *address, void *pointer) { memcpy(address, &pointer, sizeof pointer); }

aw_status aw_alloc(aw_device *device, aw_memory_kind kind, size_t bytes, void *pointer) {
    REQUIRE(pointer);
    store_pointer(pointer, NULL);
    REQUIRE(device);
    TRY(device_ready(device));
    if ((unsigned)kind > AW_MEMORY_MANAGED)
        return invalid("%s: there is no memory kind %d", __func__, kind);
    if (kind == AW_MEMORY_MAPPED) TRY(BACKEND(device, supports, AW_FEATURE_MAPPED_MEMORY));
    if (kind == AW_MEMORY_MANAGED) TRY(BACKEND(device, supports, AW_FEATURE_MANAGED_MEMORY));
    if (bytes == 0) return AW_OK;

    void *start = NULL;
    /* Drivers overflow, or call it an invalid value, near the top of the range. */
    aw_status status = bytes >> 56 ? fail(AW_ERROR_OUT_OF_MEMORY, "no machine has that much")
                                   : BACKEND(device, alloc, kind, bytes, &start);
    if (status != AW_OK) return allocation_failure(status, device, bytes);
    status = allocations_add((allocation){start, bytes, device, (int)kind, .owner = device});
    if (status == AW_OK)
        store_pointer(pointer, start);
    else
        BACKEND(device, free, kind, start);
    return status;
}

aw_status aw_alloc_pitched(aw_device *device, size_t width, size_t rows, size_t *pitch,
                           void *pointer) {
    enum { ALIGNMENT = 256 };
    REQUIRE(pitch);
    size_t bytes;
    *pitch = round_up(width, ALIGNMENT);
    if (*pitch < width || __builtin_mul_overflow(*pitch, rows, &bytes)) bytes = SIZE_MAX;
    return aw_alloc(device, AW_MEMORY_DEVICE, bytes, pointer);
}

static void free_device_memory(aw_device *device, void *start) {
    BACKEND(device, free, AW_MEMORY_DEVICE, start);
}

static void free_host_memory(aw_device *device, void *start) {
    BACKEND(device, free, AW_MEMORY_PINNED, start);
}

static void unregister(aw_device *device, void *start) { BACKEND(device, host_unregister, start); }

static after_work_function *ending_of(int kind) {
    if (kind == MEMORY_REGISTERED) return unregister;
    return kind == AW_MEMORY_PINNED || kind == AW_MEMORY_MAPPED ? free_host_memory
                                                                : free_device_memory;
}

static bool is_registered(const void *pointer) {
    allocation found;
    return allocations_find(pointer, &found) && found.kind == MEMORY_REGISTERED;
}

aw_status aw_free(aw_device *device, void *pointer) {
    if (!pointer) return AW_OK;
    REQUIRE(device);
    if (runtime_is_forked) return refuse_forked_use();
    allocation freed;
    if (is_registered(pointer) || !allocations_remove(device, pointer, &freed))
        return invalid("%s: %p is not the start of live memory from aw_alloc on %s", __func__,
                       pointer, device_id(device));
    return device_after_work(device, ending_of(freed.kind), pointer);
}

void memory_free_all(aw_device *device) {
    allocation freed;
    while (allocations_remove(device, NULL, &freed)) ending_of(freed.kind)(device, freed.start);
}

aw_status aw_host_register(aw_device *device, void *start, size_t bytes, void *for_kernels) {
    if (for_kernels) store_pointer(for_kernels, NULL);
    TRY(aw_device_supports(device, AW_FEATURE_HOST_REGISTRATION));
    if (bytes == 0) return invalid("%s: bytes is 0", __func__);
    allocation holder;
    TRY(locate_range(start, bytes, "the memory to register", &holder));
    if (allocations_overlap(start, bytes))
        return invalid("%s: some of that memory is registered already, or is from anywarp",
                       __func__);
    void *mapped;
    TRY(BACKEND(device, host_register, start, bytes, &mapped));
    TRY_OR_UNDO(allocations_add((allocation){start, bytes, device, MEMORY_REGISTERED, device,
                                             .for_kernels = mapped}),
                unregister(device, start));
    if (for_kernels) store_pointer(for_kernels, mapped);
    return AW_OK;
}

aw_status aw_host_unregister(aw_device *device, void *start) {
    REQUIRE(start);
    /* It cannot be put off as a free can, since the caller may free the memory next. */
    aw_status waited = aw_device_wait(device);
    if (waited != AW_OK && waited != AW_ERROR_DEVICE_LOST) return waited;
    allocation removed;
    if (!is_registered(start) || !allocations_remove(device, start, &removed))
        return invalid("%s: %p is not the start of memory registered on %s", __func__, start,
                       device_id(device));
    TRY(BACKEND(device, host_unregister, start));
    return waited;
}

bool aw_memory_find(const void *pointer, aw_memory_info *info) {
    allocation found;
    if (!info || !allocations_find(pointer, &found) || found.kind == MEMORY_VARIABLE) return false;
    aw_memory_info whole = {.struct_size = info->struct_size,
                            .device = found.device,
                            .start = found.start,
                            .bytes = found.bytes,
                            .serial = found.serial,
                            .for_kernels = found.kind == AW_MEMORY_PINNED ? NULL : (void *)pointer};
    if (found.kind == MEMORY_REGISTERED) {
        whole.kind = AW_MEMORY_MAPPED;
        whole.is_registered = true;
        whole.for_kernels = found.for_kernels + ((const char *)pointer - found.start);
    } else if (found.kind != MEMORY_IMPORTED) {
        whole.kind = (aw_memory_kind)found.kind;
        if (found.owner != found.device) whole.pool = (struct aw_pool *)found.owner;
    }
    memcpy(info, &whole, MIN(info->struct_size, sizeof whole));
    return true;
}
