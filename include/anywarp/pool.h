/* Device memory that is allocated and freed in a stream's order, with no wait.
 * Needs AW_FEATURE_POOLS. */
#ifndef ANYWARP_POOL_H
#define ANYWARP_POOL_H

#include <anywarp/stream.h>

typedef struct aw_pool aw_pool;

typedef struct aw_pool_options {
    size_t struct_size;
    uint64_t flags; /* there are none yet */
} aw_pool_options;
#define AW_POOL_OPTIONS(...) AW_OPTIONS_(aw_pool_options, __VA_ARGS__)

/* A new pool keeps all that is freed into it. */
AW_API aw_status aw_pool_create(aw_device *device, const aw_pool_options *options, aw_pool **pool);

/* Waits for the device, and then frees all of the pool's memory, in use or not. */
AW_API void aw_pool_destroy(aw_pool *pool);

/* The memory is for work that comes after this call in the stream, or that waits for an event
 * recorded after it. Otherwise it is as aw_alloc's AW_MEMORY_DEVICE, but only the pool's own device
 * can reach it. The stream must be of that device, and not being captured. */
AW_API aw_status aw_pool_alloc(aw_pool *pool, aw_stream *stream, size_t bytes, void *pointer);

/* Work that is already in the stream may still use the memory. NULL is accepted. Any other pointer
 * that is not live memory from this pool is an error. */
AW_API aw_status aw_pool_free(aw_pool *pool, aw_stream *stream, void *pointer);

/* From now on, when the pool holds more than this, it gives unused memory back to the device by the
 * end of the next wait for a stream that freed into it. SIZE_MAX sets no limit. HIP 7 may give
 * some unused memory back sooner, whatever the threshold. */
AW_API aw_status aw_pool_set_release_threshold(aw_pool *pool, size_t bytes);

/* Gives unused memory back now, until about `keep_bytes` is left. Memory whose free has not been
 * waited for may stay. */
AW_API aw_status aw_pool_trim(aw_pool *pool, size_t keep_bytes);

typedef enum aw_pool_figure {
    AW_POOL_USED = 0,     /* allocated and not yet freed; perhaps rounded up */
    AW_POOL_RESERVED = 1, /* taken from the device */
    AW_POOL_PEAK_USED = 2,
    AW_POOL_PEAK_RESERVED = 3,
} aw_pool_figure;

AW_API aw_status aw_pool_usage(aw_pool *pool, aw_pool_figure figure, size_t *bytes);

#endif
