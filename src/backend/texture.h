/* What a backend gives the front end for arrays and textures. Options have been checked, and their
 * defaults filled in. Nothing is destroyed while queued work or a texture still uses it. */
#ifndef BACKEND_TEXTURE_H
#define BACKEND_TEXTURE_H

#include <anywarp/texture.h>

#include "backend/backend.h"

/* No device takes a side of 2^32 texels. */
enum { MAX_ARRAY_LEVELS = 32, CUBE_FACES = 6 };

/* A backend's own array struct starts with this. */
typedef struct backend_array {
    aw_array_options layout;
    bool is_view; /* its texels belong to another array, or to the caller */
} backend_array;

/* And its own texture struct with this. */
typedef struct backend_texture {
    uint64_t object;
} backend_texture;

typedef struct texture_ops {
    aw_status (*supports)(backend_device *);
    /* NULL if the device has no limits of its own. */
    void (*largest_image)(backend_device *, bool is_mipmapped, size_t *width, size_t *height);
    aw_status (*array_create)(backend_device *, const aw_array_options *, backend_array **);
    aw_status (*array_level)(const backend_array *, size_t level, backend_array **view);
    void (*array_destroy)(backend_device *, backend_array *);
    /* Gives one end of a pitched copy. */
    box_end (*locate)(const backend_array *, size_t level, size_t x_bytes, size_t y, size_t z);
    /* With no options, it makes a surface. */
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

static inline size_t texel_bytes(const aw_array_options *layout) {
    return (size_t)layout->channels * channel_bytes(layout->type);
}

static inline bool is_cubemap(aw_array_shape shape) {
    return shape == AW_ARRAY_CUBEMAP || shape == AW_ARRAY_CUBEMAP_LAYERED;
}

static inline bool is_in_callers_memory(aw_array_shape shape) {
    return shape == AW_ARRAY_LINEAR || shape == AW_ARRAY_PITCHED;
}

static inline aw_array_options layout_of_level(const aw_array_options *layout, size_t level) {
    aw_array_options one = *layout;
    one.width = MAX(1, layout->width >> level);
    one.height = MAX(1, layout->height >> level);
    one.depth = MAX(1, layout->depth >> level);
    one.levels = 1;
    return one;
}

typedef struct level_size {
    size_t width, height, slices, row_bytes, pitch;
} level_size;

static inline level_size size_of_level(const aw_array_options *layout, size_t level) {
    aw_array_options one = layout_of_level(layout, level);
    size_t row_bytes = one.width * texel_bytes(&one);
    return (level_size){one.width, one.height,
                        one.depth * one.layers * (is_cubemap(one.shape) ? CUBE_FACES : 1),
                        row_bytes, one.pitch ? one.pitch : row_bytes};
}

static inline aw_address_mode address_along(const aw_texture_options *options, size_t axis) {
    return options->axis_address ? options->axis_address[axis] : options->address;
}

typedef struct level_range {
    float min, max;
} level_range;

/* The levels that a texture may read, among those that its array has. */
static inline level_range level_range_of(const aw_array_options *layout,
                                         const aw_texture_options *options) {
    float last = (float)(layout->levels - 1);
    const float *wanted = options->level_range;
    if (!wanted) return (level_range){0, last};
    float max = wanted[1] > 0 ? MIN(wanted[1], last) : 0;
    return (level_range){wanted[0] > 0 ? MIN(wanted[0], max) : 0, max};
}

#endif
