/* What arrays and their textures share. */
#ifndef RUNTIME_ARRAY_H
#define RUNTIME_ARRAY_H

#include "runtime/runtime.h"

#include "backend/texture.h"

struct aw_array {
    aw_device *device;
    const texture_ops *ops; /* the device's own, or those in software */
    backend_array *backend;
    aw_array *whole; /* of which it is one level, or NULL */
    size_t level;
    atomic_size_t users; /* its maker, its textures and its levels */
};

/* Ends one user's hold. No queued work may still use the array. */
void array_release(aw_device *device, void *array);

#endif
