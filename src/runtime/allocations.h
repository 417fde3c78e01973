/* The ranges of memory that the library handed out, so that a bad free or a copy past the end is
 * the same error on every backend. */
#ifndef RUNTIME_ALLOCATIONS_H
#define RUNTIME_ALLOCATIONS_H

#include "runtime/runtime.h"

/* Kinds beyond the public ones. */
enum { MEMORY_REGISTERED = AW_MEMORY_MANAGED + 1, MEMORY_IMPORTED, MEMORY_VARIABLE };

typedef struct allocation {
    char *start;
    size_t bytes;
    aw_device *device;
    int kind;
    const void *owner; /* who frees it: the device, a pool, an import, a module */
    char *for_kernels; /* of registered memory */
    bool is_captured;  /* some graph may use it */
    uint64_t serial;   /* from allocations_add */
} allocation;

static inline bool is_in_a_gpu(const allocation *holder) {
    return holder->device && !device_is_host(holder->device) &&
           (holder->kind == AW_MEMORY_DEVICE || holder->kind >= MEMORY_IMPORTED);
}

aw_status allocations_add(allocation added);

/* Finds the one that holds `pointer`. */
bool allocations_find(const void *pointer, allocation *found);

/* Removes the owner's one that starts at `pointer` or, with NULL, any of the owner's, and ends the
 * graphs that use it. */
bool allocations_remove(const void *owner, const void *pointer, allocation *removed);

bool allocations_overlap(const void *start, size_t bytes);

/* Adds the size and the device to the message. */
aw_status allocation_failure(aw_status status, const aw_device *device, size_t bytes);

/* Refuses a range that starts in an allocation and ends outside it. Memory from elsewhere passes,
 * and gets a zeroed holder. */
aw_status locate_range(const void *start, size_t bytes, const char *what, allocation *holder);

/* Whether the device's kernels can use it. Memory from elsewhere is taken on trust. */
bool device_reaches(const aw_device *device, const allocation *holder);

/* If the stream is being captured, its graph will end when the holder is freed. */
aw_status capture_uses_memory(const aw_stream *stream, const allocation *holder);
aw_status capture_uses_pointer(const aw_stream *stream, const void *pointer);

/* Checks that the stream's work can use these bytes, which the message calls `name`: they are not
 * NULL, do not run past the end of their allocation, and are not out of the device's reach. A
 * capture notes the allocation. Zero bytes always pass. */
aw_status check_buffer(const aw_stream *stream, const void *start, size_t bytes, const char *name);

#endif
