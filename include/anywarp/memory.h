/* Memory, copies and fills. Memory is a plain pointer, and so is any place inside it. */
#ifndef ANYWARP_MEMORY_H
#define ANYWARP_MEMORY_H

#include <anywarp/stream.h>

typedef enum aw_memory_kind {
    AW_MEMORY_DEVICE = 0,  /* for kernels; the host gets at it by copying */
    AW_MEMORY_PINNED = 1,  /* for the host; copies of it are fast and never wait */
    AW_MEMORY_MAPPED = 2,  /* pinned, and kernels use it in place through the same pointer */
    AW_MEMORY_MANAGED = 3, /* for both; it moves to whichever uses it */
} aw_memory_kind;

/* The memory is aligned to 256 bytes and not cleared. Zero bytes give NULL.
 * `pointer` is the address of a pointer of any type: `float *x; aw_alloc(..., &x);` */
AW_API aw_status aw_alloc(aw_device *device, aw_memory_kind kind, size_t bytes, void *pointer);

/* Device memory for `rows` rows of `width` bytes, each aligned as an allocation is. `pitch` gets
 * the bytes from one row to the next. */
AW_API aw_status aw_alloc_pitched(aw_device *device, size_t width, size_t rows, size_t *pitch,
                                  void *pointer);

/* Waits for the device, then frees. NULL is accepted. Any other pointer that aw_alloc did not
 * give out for this device, or that was freed before, is an error. */
AW_API aw_status aw_free(aw_device *device, void *pointer);

/* Pins the caller's own host memory until aw_host_unregister, or until the device is closed.
 * Kernels use it in place through the pointer stored in `for_kernels`, which may differ from
 * `start`; pass NULL if none will. Needs AW_FEATURE_HOST_REGISTRATION. */
AW_API aw_status aw_host_register(aw_device *device, void *start, size_t bytes, void *for_kernels);

/* Waits for the device first. */
AW_API aw_status aw_host_unregister(aw_device *device, void *start);

typedef struct aw_memory_info {
    size_t struct_size; /* the caller sets this */
    aw_device *device;
    struct aw_pool *pool; /* that it is from, or NULL */
    void *start;          /* of the whole allocation */
    size_t bytes;
    void *for_kernels;   /* the pointer that was asked about, as kernels know it; NULL if pinned */
    aw_memory_kind kind; /* registered memory counts as mapped, and imported as the device's */
    bool is_registered;
    uint64_t serial; /* no other allocation ever has the same, even at the same address */
} aw_memory_info;

/* Tells of the memory that holds `pointer`. False, and no error, unless anywarp allocated,
 * registered or imported it:
 *
 *     aw_memory_info info = {.struct_size = sizeof info};
 *     if (aw_memory_find(x + 7, &info)) ... */
AW_API bool aw_memory_find(const void *pointer, aw_memory_info *info);

/* Queues a copy between any two kinds of memory, ordinary host memory included. The ranges must
 * not overlap, nor run past the end of an allocation. With ordinary host memory the call may wait:
 * a source can be reused as soon as it returns, and a destination is filled by the next wait.
 *
 * The memory may be of any device, or from the host program's own CUDA or HIP calls. If it is in a
 * GPU of another backend than the stream's, the call waits and the bytes go through the host. */
AW_API aw_status aw_copy_async(aw_stream *stream, void *to, const void *from, size_t bytes);

/* The same, and then waits for the stream. */
AW_API aw_status aw_copy(aw_stream *stream, void *to, const void *from, size_t bytes);

/* Copies `height` rows of `width` bytes. A pitch is the bytes from one row to the next. No byte may
 * be both read and written. Needs AW_FEATURE_PITCHED_COPIES; otherwise as aw_copy_async. */
AW_API aw_status aw_copy_2d_async(aw_stream *stream, void *to, size_t to_pitch, const void *from,
                                  size_t from_pitch, size_t width, size_t height);
AW_API aw_status aw_copy_2d(aw_stream *stream, void *to, size_t to_pitch, const void *from,
                            size_t from_pitch, size_t width, size_t height);

/* The same for `depth` slices. `to_rows` and `from_rows` are the rows from one slice to the next.
 */
AW_API aw_status aw_copy_3d_async(aw_stream *stream, void *to, size_t to_pitch, size_t to_rows,
                                  const void *from, size_t from_pitch, size_t from_rows,
                                  size_t width, size_t height, size_t depth);
AW_API aw_status aw_copy_3d(aw_stream *stream, void *to, size_t to_pitch, size_t to_rows,
                            const void *from, size_t from_pitch, size_t from_rows, size_t width,
                            size_t height, size_t depth);

/* Queues writing `count` copies of a value of 1, 2, 4 or 8 bytes to memory that the device can
 * reach, aligned to the value's size. The value is read before the call returns. */
AW_API aw_status aw_fill_async(aw_stream *stream, void *to, const void *value, size_t value_bytes,
                               size_t count);

/* The same, and then waits for the stream. */
AW_API aw_status aw_fill(aw_stream *stream, void *to, const void *value, size_t value_bytes,
                         size_t count);

#endif
