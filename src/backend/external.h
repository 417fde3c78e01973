/* What a backend gives the front end for imports. Options have been checked, and the descriptor
 * stays the caller's. Nothing is destroyed while queued work still uses it. */
#ifndef BACKEND_EXTERNAL_H
#define BACKEND_EXTERNAL_H

#include <anywarp/external.h>

#include "backend/backend.h"
#include "base/os/descriptor.h"

/* Of either kind of options. */
#define DESCRIPTOR_IN(options) OS_CHOOSE((options)->fd, (os_handle)(options)->win32_handle)

/* The exporter's whole allocation. */
typedef struct backend_import {
    void *handle;
    void *start;
    size_t bytes;
} backend_import;

typedef struct external_ops {
    aw_status (*supports_memory)(backend_device *);
    aw_status (*memory_import)(backend_device *, const aw_external_memory_options *,
                               backend_import *);
    void (*memory_destroy)(backend_device *, const backend_import *);

    /* The rest is NULL where this never succeeds. */
    aw_status (*supports_semaphores)(backend_device *);
    aw_status (*semaphore_import)(backend_device *, const aw_semaphore_options *, void **semaphore);
    void (*semaphore_destroy)(backend_device *, void *semaphore);
    aw_status (*semaphore_signal)(backend_device *, void *stream, void *semaphore, uint64_t value);
    aw_status (*semaphore_wait)(backend_device *, void *stream, void *semaphore, uint64_t value);
} external_ops;

#endif
