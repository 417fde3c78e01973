/* Arrays and textures on the CPU. */
#include "backend/cpu/cpu.h"
#include "backend/cpu/sampler.h"

#include <stdlib.h>

typedef struct cpu_texture {
    backend_texture base;
    cpu_sampler sampler;
} cpu_texture;

/* NVIDIA's limits, as for launches. */
static void largest_array(backend_device *device UNUSED, bool is_mipmapped, size_t *width,
                          size_t *height) {
    *width = is_mipmapped ? 32768 : 131072;
    *height = is_mipmapped ? 32768 : 65536;
}

static void array_destroy(backend_device *device, backend_array *base) {
    cpu_array *array = (cpu_array *)base;
    for (size_t level = 0; level < base->layout.levels && array->levels[level]; level++)
        cpu_free(device, AW_MEMORY_DEVICE, array->levels[level]);
    free(array);
}

static aw_status array_create(backend_device *device, const aw_array_options *layout,
                              backend_array **made) {
    cpu_array *array = calloc(1, sizeof *array);
    if (!array) return out_of_host_memory();
    array->base.layout = *layout;
    for (size_t level = 0; level < layout->levels; level++) {
        level_size size = size_of_level(layout, level);
        TRY_OR_UNDO(cpu_alloc(device, AW_MEMORY_DEVICE, size.row_bytes * size.height,
                              &array->levels[level]),
                    array_destroy(device, &array->base));
    }
    *made = &array->base;
    return AW_OK;
}

static aw_status upload(backend_device *device, void *stream, backend_array *array, size_t level,
                        box rows, bool is_foreign) {
    rows.to = (box_end){
        .start = ((cpu_array *)array)->levels[level], .pitch = rows.width, .rows = rows.height};
    return cpu_copy_box(device, stream, &rows, is_foreign);
}

static aw_status texture_create(backend_device *device UNUSED, const backend_array *array,
                                const aw_texture_options *options, backend_texture **made) {
    cpu_texture *texture = malloc(sizeof *texture);
    if (!texture) return out_of_host_memory();
    texture->sampler = cpu_sampler_of((const cpu_array *)array, options);
    texture->base.object = (uintptr_t)&texture->sampler.for_kernels;
    *made = &texture->base;
    return AW_OK;
}

static void texture_destroy(backend_device *device UNUSED, backend_texture *texture) {
    free(texture);
}

const texture_ops cpu_texture_ops = {
    .supports = cpu_succeed,
    .largest_array = largest_array,
    .array_create = array_create,
    .array_destroy = array_destroy,
    .upload = upload,
    .texture_create = texture_create,
    .texture_destroy = texture_destroy,
};
