/* What a backend gives the front end for <anywarp/virtual.h>. Ranges have been checked. */
#ifndef BACKEND_VIRTUAL_H
#define BACKEND_VIRTUAL_H

#include "backend/backend.h"

typedef struct virtual_ops {
    aw_status (*page_size)(backend_device *, size_t *bytes); /* fails if the rest would */
    aw_status (*reserve)(backend_device *, size_t bytes, size_t alignment, void *wanted,
                         void **start);
    aw_status (*free)(backend_device *, void *start, size_t bytes);
    aw_status (*create)(backend_device *, size_t bytes, void **pages);
    void (*destroy)(backend_device *, void *pages);
    aw_status (*map)(backend_device *, void *pages, void *start, size_t bytes);
    aw_status (*allow)(backend_device *, void *start, size_t bytes, aw_access);
    aw_status (*unmap)(backend_device *, void *start, size_t bytes); /* one mapping */
} virtual_ops;

#endif
