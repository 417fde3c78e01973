/* What a backend gives the front end. The front end has checked every argument by then, and a
 * backend's streams, events and modules are opaque pointers to it. */
#ifndef BACKEND_BACKEND_H
#define BACKEND_BACKEND_H

#include <anywarp/anywarp.h>

#include "base/status.h"
#include "compile/image.h"

#include <stdatomic.h>

typedef struct backend_ops backend_ops;

/* Where a vendor's graphs ask more of the front end. */
typedef struct capture_quirks {
    bool wait_ruins_all; /* a wait for one device ruins the captures on all of them */
    bool hides_events;   /* an event cannot be asked about while its stream is captured */
} capture_quirks;

/* A backend's own device struct starts with this. It lives until the process ends. */
typedef struct backend_device {
    aw_device_info info;
    const backend_ops *ops;
    capture_quirks capture;
    int runtime_major;          /* 13 for CUDA 13, 6 for HIP 6 */
    const char *runtime_folder; /* where its compiler and math libraries are likeliest to be */
    _Atomic(char *) lost_because;
} backend_device;

/* Marks the device lost for the reason in aw_last_error(). The first reason stays. */
aw_status backend_device_lose(backend_device *device);

/* AW_OK, unless the device is lost. */
static inline aw_status backend_device_status(backend_device *device) {
    const char *reason = device->lost_because;
    if (!reason) return AW_OK;
    return fail(AW_ERROR_DEVICE_LOST, "%s is lost: %s", device->info.id, reason);
}

typedef struct backend_kernel {
    void *handle;
    size_t max_block_threads;
    size_t static_shared_bytes;
    int registers;
    size_t local_bytes;
    int arg_count; /* -1 if the backend cannot tell */
    uint32_t arg_sizes[MAX_KERNEL_ARGS];
    bool has_offsets;
    size_t arg_offsets[MAX_KERNEL_ARGS];
} backend_kernel;

typedef struct launch_shape {
    uint32_t grid[3], block[3], shared_bytes;
} launch_shape;

/* Where a stream is wanted, says that the device is idle. NULL is a GPU's default stream. */
#define NO_STREAM ((void *)UINTPTR_MAX)

/* One end of a pitched copy. */
typedef struct box_end {
    char *start;
    size_t pitch, rows;   /* bytes to the next row, and rows to the next slice */
    void *array;          /* on a GPU, a texture's array in place of all that */
    size_t x_bytes, y, z; /* and the place in that array */
} box_end;

typedef struct box {
    box_end to, from;
    size_t width, height, depth; /* in bytes, rows and slices */
} box;

static inline char *box_row(const box_end *end, size_t y, size_t z) {
    return end->start + (z * end->rows + y) * end->pitch;
}

/* A failure loses the device. The work must not change its payload. */
typedef aw_status host_work(const void *payload);

typedef struct pool_ops {
    aw_status (*create)(backend_device *, void **pool);
    void (*destroy)(backend_device *, void *pool); /* with none of its memory in use */
    aw_status (*alloc)(backend_device *, void *pool, void *stream, size_t bytes, void **pointer);
    aw_status (*free)(backend_device *, void *pool, void *stream, void *pointer);
    aw_status (*set_threshold)(backend_device *, void *pool, size_t bytes);
    aw_status (*trim)(backend_device *, void *pool, size_t keep_bytes);
    aw_status (*usage)(backend_device *, void *pool, aw_pool_figure, size_t *bytes);
} pool_ops;

/* Other streams join a capture, and join it back, through the ordinary calls for events. */
typedef struct graph_ops {
    aw_status (*begin)(backend_device *, void *stream);
    aw_status (*end)(backend_device *, void *stream, void **graph);
    aw_status (*launch)(backend_device *, void *graph, void *stream);
    void (*destroy)(backend_device *, void *graph); /* with the device idle */
} graph_ops;

struct backend_ops {
    aw_status (*open)(backend_device *);
    void (*close)(backend_device *);
    aw_status (*wait)(backend_device *);
    aw_status (*supports)(backend_device *, aw_feature);
    aw_status (*memory_info)(backend_device *, size_t *free_bytes, size_t *total_bytes);

    aw_status (*alloc)(backend_device *, aw_memory_kind, size_t bytes, void **pointer);
    aw_status (*free)(backend_device *, aw_memory_kind, void *pointer);
    aw_status (*host_register)(backend_device *, void *start, size_t bytes, void **for_kernels);
    aw_status (*host_unregister)(backend_device *, void *start);
    aw_status (*connect)(backend_device *, backend_device *peer); /* another of this backend */
    /* `is_foreign`: one of the two may be ordinary host memory. */
    aw_status (*copy)(backend_device *, void *stream, void *to, const void *from, size_t bytes,
                      bool is_foreign);
    aw_status (*copy_box)(backend_device *, void *stream, const box *, bool is_foreign);
    aw_status (*fill)(backend_device *, void *stream, void *to, uint64_t value, size_t value_bytes,
                      size_t count);

    aw_status (*stream_create)(backend_device *, int64_t priority, void **stream);
    void (*stream_destroy)(backend_device *, void *stream);
    aw_status (*stream_wait)(backend_device *, void *stream);
    aw_status (*stream_query)(backend_device *, void *stream, bool *done);
    aw_status (*stream_call)(backend_device *, void *stream, aw_host_function *, void *context);
    /* Only where the device's memory is the host's. */
    aw_status (*queue_host_work)(void *stream, host_work *, const void *payload, size_t bytes);

    /* The last four get only events that have been recorded. */
    aw_status (*event_create)(backend_device *, uint64_t flags, void **event);
    void (*event_destroy)(backend_device *, void *event);
    aw_status (*event_record)(backend_device *, void *event, void *stream);
    aw_status (*stream_wait_event)(backend_device *, void *stream, void *event);
    aw_status (*event_wait)(backend_device *, void *event);
    aw_status (*event_query)(backend_device *, void *event, bool *done);
    aw_status (*event_elapsed)(backend_device *, void *start, void *end, double *milliseconds);

    /* `code` has a NUL after its end, and outlives the module. */
    aw_status (*module_load)(backend_device *, const void *code, size_t size, void **module);
    void (*module_unload)(backend_device *, void *module);
    aw_status (*module_kernel)(backend_device *, void *module, const char *symbol,
                               backend_kernel *kernel);
    aw_status (*module_global)(backend_device *, void *module, const char *symbol, void **pointer,
                               size_t *bytes);
    aw_status (*launch)(backend_device *, void *stream, const backend_kernel *,
                        const launch_shape *, void **args);
    aw_status (*occupancy)(backend_device *, const backend_kernel *, size_t block_threads,
                           size_t shared_bytes, int *blocks);

    const pool_ops *pools;
    const graph_ops *graphs;
    const struct texture_ops *textures;
    const struct external_ops *external;
    const struct virtual_ops *virtual_memory;
    const struct tuning_ops *tuning; /* NULL on the CPU */
};

typedef struct backend_devices {
    backend_device *first;
    size_t stride, count; /* the stride is the size of the backend's own struct */
} backend_devices;

/* Each is called once. Finding no device is a failure. */
aw_status cuda_probe(backend_devices *found);
aw_status hip_probe(backend_devices *found);
aw_status cpu_probe(backend_devices *found);

#endif
