#include "backend/software_texture.h"

#include "backend/sampler.h"

#include <stdlib.h>
#include <string.h>

/* Each level is its slices and rows, with no gaps. */
typedef struct software_array {
    backend_array base;
    void *levels[MAX_ARRAY_LEVELS];
} software_array;

static aw_status supports(backend_device *device UNUSED) { return AW_OK; }

static void array_destroy(backend_device *device, backend_array *base) {
    software_array *array = (software_array *)base;
    for (size_t level = 0; !base->is_view && level < base->layout.levels; level++)
        if (array->levels[level]) device->ops->free(device, AW_MEMORY_DEVICE, array->levels[level]);
    free(array);
}

static aw_status array_create(backend_device *device, const aw_array_options *layout,
                              backend_array **made) {
    software_array *array = calloc(1, sizeof *array);
    if (!array) return out_of_host_memory();
    array->base = (backend_array){*layout, is_in_callers_memory(layout->shape)};
    array->levels[0] = layout->memory;
    for (size_t level = 0; !array->base.is_view && level < layout->levels; level++) {
        level_size size = size_of_level(layout, level);
        TRY_OR_UNDO(device->ops->alloc(device, AW_MEMORY_DEVICE,
                                       size.pitch * size.height * size.slices,
                                       &array->levels[level]),
                    array_destroy(device, &array->base));
    }
    *made = &array->base;
    return AW_OK;
}

static aw_status array_level(const backend_array *whole, size_t level, backend_array **made) {
    software_array *view = calloc(1, sizeof *view);
    if (!view) return out_of_host_memory();
    view->base = (backend_array){layout_of_level(&whole->layout, level), true};
    view->levels[0] = ((const software_array *)whole)->levels[level];
    *made = &view->base;
    return AW_OK;
}

static box_end locate(const backend_array *array, size_t level, size_t x_bytes, size_t y,
                      size_t z) {
    level_size size = size_of_level(&array->layout, level);
    box_end end = {.start = ((const software_array *)array)->levels[level],
                   .pitch = size.pitch,
                   .rows = size.height};
    end.start = box_row(&end, y, z) + x_bytes;
    return end;
}

static void texture_destroy(backend_device *device, backend_texture *texture) {
    device->ops->free(device, AW_MEMORY_DEVICE, (void *)(uintptr_t)texture->object);
    free(texture);
}

static aw_status store(backend_device *device, void *to, const aw_sampler *sampler) {
    if (device->info.backend == AW_BACKEND_CPU) {
        memcpy(to, sampler, sizeof *sampler);
        return AW_OK;
    }
    TRY(device->ops->copy(device, NULL, to, sampler, sizeof *sampler, false));
    return device->ops->stream_wait(device, NULL);
}

/* A surface is a sampler too, of which kernels use only the first level's place and size. */
static aw_status texture_create(backend_device *device, const backend_array *array,
                                const aw_texture_options *options, backend_texture **made) {
    aw_sampler sampler = software_sampler(&array->layout, ((const software_array *)array)->levels,
                                          options ? options : &(aw_texture_options){0});
    backend_texture *texture = malloc(sizeof *texture);
    if (!texture) return out_of_host_memory();
    void *stored;
    TRY_OR_UNDO(device->ops->alloc(device, AW_MEMORY_DEVICE, sizeof sampler, &stored),
                free(texture));
    texture->object = (uintptr_t)stored;
    TRY_OR_UNDO(store(device, stored, &sampler), texture_destroy(device, texture));
    *made = texture;
    return AW_OK;
}

const texture_ops software_texture_ops = {
    .supports = supports,
    .array_create = array_create,
    .array_level = array_level,
    .array_destroy = array_destroy,
    .locate = locate,
    .texture_create = texture_create,
    .texture_destroy = texture_destroy,
};
