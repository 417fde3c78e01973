/* Memory and semaphores that another API, such as Vulkan, exported for the same device.
 *
 * An import never takes over the file descriptor or handle. It stays the caller's on every backend,
 * whatever the outcome, and may be closed as soon as the call returns. */
#ifndef ANYWARP_EXTERNAL_H
#define ANYWARP_EXTERNAL_H

#include <anywarp/stream.h>

typedef struct aw_external_memory aw_external_memory;
typedef struct aw_semaphore aw_semaphore;

enum {
    AW_EXTERNAL_DEDICATED = 1, /* the exporter allocated it for one buffer or image alone */
};

typedef struct aw_external_memory_options {
    size_t struct_size;
    /* On a GPU, what Vulkan calls an opaque file descriptor. On the CPU, that of a file which can
     * be mapped for reading and writing, and which must not shrink while it is imported. */
    int fd;
    size_t allocation_bytes; /* of the exporter's whole allocation; required */
    size_t offset;           /* of the part to use */
    size_t bytes;            /* of that part; 0 means up to the end */
    uint64_t flags;
    /* On Windows, in place of `fd`. On a GPU, what Vulkan calls an opaque Win32 handle (not KMT).
     * On the CPU, one from CreateFileMapping that allows reading and writing. */
    void *win32_handle;
} aw_external_memory_options;
#define AW_EXTERNAL_MEMORY_OPTIONS(...) AW_OPTIONS_(aw_external_memory_options, __VA_ARGS__)

/* Needs AW_FEATURE_EXTERNAL_MEMORY. */
AW_API aw_status aw_external_memory_import(aw_device *device,
                                           const aw_external_memory_options *options,
                                           aw_external_memory **memory);

/* May wait for the device. The exporter's own use of the memory goes on. */
AW_API void aw_external_memory_destroy(aw_external_memory *memory);

/* The byte at `offset`, as device memory for kernels, copies and fills, but not for aw_free. It is
 * valid until the import is destroyed. */
AW_API void *aw_external_memory_pointer(const aw_external_memory *memory);

typedef enum aw_semaphore_kind {
    AW_SEMAPHORE_BINARY = 0,
    AW_SEMAPHORE_TIMELINE = 1,
} aw_semaphore_kind;

typedef struct aw_semaphore_options {
    size_t struct_size;
    int fd;                 /* what Vulkan calls an opaque file descriptor */
    aw_semaphore_kind kind; /* as the exporter made it */
    void *win32_handle;     /* on Windows, in place of `fd`: an opaque Win32 handle (not KMT) */
} aw_semaphore_options;
#define AW_SEMAPHORE_OPTIONS(...) AW_OPTIONS_(aw_semaphore_options, __VA_ARGS__)

/* Needs AW_FEATURE_EXTERNAL_SEMAPHORES. */
AW_API aw_status aw_semaphore_import(aw_device *device, const aw_semaphore_options *options,
                                     aw_semaphore **semaphore);

/* May wait for the device. */
AW_API void aw_semaphore_destroy(aw_semaphore *semaphore);

/* Queues a signal on a stream of the semaphore's device. A timeline is raised to `value`, which
 * must be higher than any before. For a binary semaphore `value` is 0. Neither this nor the next
 * can be captured in a graph. */
AW_API aw_status aw_semaphore_signal(aw_semaphore *semaphore, aw_stream *stream, uint64_t value);

/* Makes the stream's later work wait until a timeline reaches `value`. For a binary semaphore
 * `value` is 0, the signal must have been submitted already, and the wait uses it up. The host does
 * not wait. There is no timeout: if no signal comes, waits for the stream or device never end. */
AW_API aw_status aw_stream_wait_semaphore(aw_stream *stream, aw_semaphore *semaphore,
                                          uint64_t value);

#endif
