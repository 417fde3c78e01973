/* The objects behind the public handles. */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include "backend/backend.h"
#include "base/os/os.h"
#include "base/version.h"
#include "compile/compile.h"

/* State that work on one stream needs to itself, such as a BLAS handle and its workspace.
 * It is dear to make, so the device keeps it for the next stream. */
typedef struct scratch {
    struct scratch *next;
    void *last_use; /* a backend event */
    void (*destroy)(struct scratch *);
    void (*retire)(struct scratch *); /* unless NULL, called before its stream is destroyed */
} scratch;

/* The captures that a wait for a device would ruin, and those waits. */
typedef struct capture_domain {
    os_mutex lock;
    aw_graph *in_progress;
    size_t waiters;
    os_condition waits_ended;
    struct deferred *deferred;
} capture_domain;

struct aw_device {
    backend_device *backend;
    const backend_ops *ops;
    os_mutex users_lock;
    size_t users; /* opens, and handles made from the device */
    os_mutex lock;
    scratch *spare_scratch;
    struct builtin *builtins;
    atomic_bool lacks_compiler; /* as the last attempt at one of those found */
    capture_domain *captures;   /* its own, or one for all its siblings */
    aw_device *siblings;        /* the devices of its backend, itself among them */
    size_t sibling_count;
    atomic_bool *reaches; /* for each of those, whether aw_device_connect has linked it */
};

struct aw_stream {
    aw_device *device;
    void *handle;
    os_mutex scratch_lock;
    scratch *scratch;
    bool is_wrapped;

    _Atomic(aw_graph *) capture;
    aw_stream *next_captured;
    scratch *scratch_set_aside;
    bool is_destroyed;
};

struct aw_event {
    aw_device *device;
    void *handle;
    uint64_t flags;
    atomic_bool is_recorded;
    _Atomic(void *) recorded_on;          /* a backend stream, which may be gone */
    atomic_uint_least64_t capture_number; /* if it was last recorded in a capture */
};

struct aw_kernel {
    aw_kernel *next;
    aw_module *module;
    backend_kernel backend;
    char name[];
};

struct aw_module {
    aw_device *device;
    void *handle;
    image image;
    atomic_size_t users; /* its maker, and the graphs that launch its kernels */
    os_mutex lock;
    aw_kernel *kernels;
    bool is_builtin;
    bool has_link_names; /* besides those that its image lists */
};

/* Calls the backend: BACKEND(device, stream_wait, handle). */
#define BACKEND(device, operation, ...) (device)->ops->operation((device)->backend, __VA_ARGS__)

/* True in a child of fork() whose parent had used a device. Its driver's threads are gone, and
 * its locks may be held for good, so nothing can be done there, not even freeing. */
extern atomic_bool runtime_is_forked;
aw_status refuse_forked_use(void);

static inline aw_status device_ready(aw_device *device) {
    return runtime_is_forked ? refuse_forked_use() : backend_device_status(device->backend);
}

static inline aw_status stream_ready(aw_stream *stream, const char *caller) {
    return stream ? device_ready(stream->device) : invalid("%s: stream is NULL", caller);
}

static inline aw_status refuse_capture(const aw_stream *stream, const char *caller) {
    return stream->capture ? invalid("%s: the stream is being captured", caller) : AW_OK;
}

/* Whether its memory is the host's, so that its streams can run host work. */
static inline bool device_is_host(const aw_device *device) { return device->ops->queue_host_work; }

/* Queues a call of `run`, with a copy of `payload`, on such a device. */
static inline aw_status stream_queue_host_work(aw_stream *stream, host_work *run,
                                               const void *payload, size_t bytes) {
    return stream->device->ops->queue_host_work(stream->handle, run, payload, bytes);
}

/* For ending what queued work may still use. Waits for the device and calls `run`, even if the wait
 * fails; or, while a stream is being captured, does so when the last capture ends. */
typedef void after_work_function(aw_device *device, void *context);
aw_status device_after_work(aw_device *device, after_work_function *run, void *context);

static inline const char *device_id(const aw_device *device) { return device->backend->info.id; }

/* `peer` is of the same backend. */
static inline bool device_is_connected(const aw_device *device, const aw_device *peer) {
    return device->reaches[peer - device->siblings];
}

/* NULL if it is none of the library's own. */
aw_device *device_described_by(const aw_device_info *info);

extern atomic_size_t open_device_count;

/* A handle keeps its device open, and lets go with aw_device_close. */
void device_retain(aw_device *device);

compile_target device_target(const aw_device *device);

/* Stores a pointer through the address of a pointer of any type. */
void store_pointer(void *address, void *pointer);

/* Refuses a launch's pointer into memory that the device cannot reach, and tells a capture of the
 * memory and textures among the arguments. With one device open and no capture, it looks at none.
 */
aw_status check_kernel_memory(const aw_stream *stream, const aw_kernel *kernel,
                              void *const *values);

/* A module that does not keep its device open, and its end, which does not wait. */
aw_status module_compile(aw_device *device, const aw_compile_options *given, aw_module **module);
void module_free(aw_module *module);

/* A kernel by its name, spelled as in a kernels.cmake. Its module is compiled on first use, and
 * kept while the device is open. The first is quicker, for use at every launch. */
aw_status builtin_kernel_named(aw_device *device, aw_kernel **kernel, const char *name);
aw_status builtin_kernel(aw_device *device, aw_kernel **kernel, const char *format, ...)
    PRINTF_LIKE(3);

/* Gives the stream's scratch, or a spare, or else a new one. On success the caller has it alone
 * until scratch_unlock. */
aw_status scratch_lock(aw_stream *stream, aw_status (*create)(aw_device *, scratch **),
                       scratch **locked);
void scratch_unlock(aw_stream *stream);

/* Hands a scratch back to the device. `stream`, unless it is NO_STREAM, may still be using it. */
void scratch_retire(aw_device *device, scratch *retired, void *stream);

/* The parts of closing a device. */
void scratch_destroy_spares(aw_device *device);
void builtin_modules_destroy(aw_device *device);
void memory_free_all(aw_device *device);

#endif
