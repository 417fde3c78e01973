/* What a backend gives the front end for arrays and textures. Options have been checked, and their
 * defaults filled in. Nothing is destroyed while queued work or a texture still uses it. */
#ifndef BACKEND_TEXTURE_H
#define BACKEND_TEXTURE_H

#include <anywarp/texture.h>

#include "backend/backend.h"

/* No device takes a side of 2^32 texels. */
enum { MAX_ARRAY_LEVELS = 32 };

/* A backend's own array struct starts with this. */
typedef struct backend_array {
    aw_array_options layout;
} backend_array;

/* And its own texture struct with this. */
typedef struct backend_texture {
    uint64_t object;
} backend_texture;

typedef struct texture_ops {
    aw_status (*supports)(backend_device *);
    void (*largest_array)(backend_device *, bool is_mipmapped, size_t *width, size_t *height);
    aw_status (*array_create)(backend_device *, const aw_array_options *, backend_array **);
    void (*array_destroy)(backend_device *, backend_array *);
    /* `rows` lacks its destination. `is_foreign`: its source may be ordinary host memory. */
    aw_status (*upload)(backend_device *, void *stream, backend_array *, size_t level, box rows,
                        bool is_foreign);
    aw_status (*texture_create)(backend_device *, const backend_array *, const aw_texture_options *,
                                backend_texture **);
    void (*texture_destroy)(backend_device *, backend_texture *);
} texture_ops;

static inline size_t channel_bytes(aw_channel_type type) {
    if (type == AW_CHANNEL_UINT8 || type == AW_CHANNEL_INT8) return 1;
    return type == AW_CHANNEL_HALF || type == AW_CHANNEL_UINT16 || type == AW_CHANNEL_INT16 ? 2 : 4;
}

static inline bool is_integer_channel(aw_channel_type type) {
    return type != AW_CHANNEL_FLOAT && type != AW_CHANNEL_HALF;
}

static inline bool is_read_as_integer(aw_channel_type type, const aw_texture_options *options) {
    return is_integer_channel(type) && !(options->flags & AW_TEXTURE_NORMALIZED_VALUES);
}

typedef struct level_size {
    size_t width, height, row_bytes;
} level_size;

static inline level_size size_of_level(const aw_array_options *layout, size_t level) {
    size_t width = MAX(1, layout->width >> level);
    return (level_size){width, MAX(1, layout->height >> level),
                        width * (size_t)layout->channels * channel_bytes(layout->type)};
}

#endif
