/* What a GPU's backend gives the front end for <anywarp/tuning.h>. */
#ifndef BACKEND_TUNING_H
#define BACKEND_TUNING_H

#include "backend/backend.h"

typedef struct tuning_ops {
    aw_status (*prefetch)(backend_device *, void *stream, const void *start, size_t bytes,
                          aw_place);
    aw_status (*advise)(backend_device *, const void *start, size_t bytes, aw_advice, aw_place);
    aw_status (*attribute)(backend_device *, int attribute, int *value);
    aw_status (*limit)(backend_device *, int limit, size_t *value);
    aw_status (*set_limit)(backend_device *, int limit, size_t value);
    aw_status (*kernel_attribute)(backend_device *, void *kernel, int attribute, int *value);
    aw_status (*set_kernel_attribute)(backend_device *, void *kernel, int attribute, int value);
} tuning_ops;

#endif
