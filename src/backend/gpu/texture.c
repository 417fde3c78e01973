/* Arrays and textures for either vendor's texture units. HIP is given only AW_ARRAY_IMAGE. */
#include "backend/texture.h"

#include "backend/gpu/late_binding.h"
#include "backend/gpu/ops.h"
#include "backend/gpu/texture_abi.h"
#include "compile/prelude/aw_texture_abi.cuh"

#include <stdlib.h>
#include <string.h>

typedef struct texture_vendor {
    late_binding binding;
    gpu_texture_api api;
    gpu_texture_constants constants;
    bool has_mipmaps;
} texture_vendor;

#define SYMBOL(field, symbol, need) {#symbol, offsetof(gpu_texture_api, field), need},

static texture_vendor vendors[] = {
    [AW_BACKEND_CUDA] = {.binding = LATE_BINDING(CUDA_TEXTURE_SYMBOLS(SYMBOL)),
                         .constants = {CUDA_TEXTURE_CONSTANTS(GPU_CONSTANT)},
                         .has_mipmaps = true},
    [AW_BACKEND_HIP] = {.binding = LATE_BINDING(HIP_TEXTURE_SYMBOLS(SYMBOL)),
                        .constants = {HIP_TEXTURE_CONSTANTS(GPU_CONSTANT)}},
};

static texture_vendor *vendor_of(const backend_device *device) {
    return &vendors[device->info.backend];
}

#define CALL(device, ...) GPU_CALL_IN(gpu_of(device), vendor_of(device)->api, __VA_ARGS__)

typedef struct gpu_array {
    backend_array base;
    void *mipmap; /* the vendor's, if there is one; it then owns the levels */
    void *levels[MAX_ARRAY_LEVELS];
} gpu_array;

typedef struct gpu_texture {
    backend_texture base;
    uint64_t objects[MAX_ARRAY_LEVELS]; /* the vendor's: one, or one for each level */
    size_t object_count;
    bool is_surface;
    void *level_table; /* for the latter: an aw_hip_mipmap in the device's memory */
} gpu_texture;

static bool has_texture_units(const gpu_device *gpu) {
    /* Kernels built for MI300 and its kin cannot sample, whatever the runtime says. */
    if (!strncmp(gpu->arch, "gfx94", 5) || !strncmp(gpu->arch, "gfx95", 5)) return false;
    /* HIP 7 claims them even where the layer below it has no images. */
    if (!gpu_attribute(gpu, vendor_of(&gpu->base)->constants.device.max_width)) return false;
    int attribute = vendor_of(&gpu->base)->constants.device.has_texture_units;
    return !attribute || gpu_attribute(gpu, attribute);
}

static aw_status supports(backend_device *device) {
    const gpu_device *gpu = gpu_of(device);
    texture_vendor *vendor = vendor_of(device);
    if (!has_texture_units(gpu))
        return fail(AW_ERROR_UNSUPPORTED, "unsupported: %s (%s) has no texture units", gpu->id,
                    gpu->arch);
    if (!gpu->api->copy_box)
        return fail(AW_ERROR_UNSUPPORTED,
                    "unsupported: this build of %s lacks the pitched copy that textures need",
                    device->info.driver);
    return gpu_bind_late(gpu, "textures", &vendor->binding, &vendor->api);
}

static void largest_image(backend_device *device, bool is_mipmapped, size_t *width,
                          size_t *height) {
    const texture_vendor *vendor = vendor_of(device);
    const __typeof__(vendor->constants.device) *ask = &vendor->constants.device;
    bool is_special = is_mipmapped && vendor->has_mipmaps;
    const gpu_device *gpu = gpu_of(device);
    *width = (unsigned)gpu_attribute(gpu, is_special ? ask->max_mipmap_width : ask->max_width);
    *height = (unsigned)gpu_attribute(gpu, is_special ? ask->max_mipmap_height : ask->max_height);
}

/* To the vendors, an axis that the array lacks has a size of 0. */
static gpu_array_description describe_level(const backend_device *device,
                                            const aw_array_options *layout, size_t level) {
    const gpu_texture_constants *theirs = &vendor_of(device)->constants;
    aw_array_shape shape = layout->shape;
    bool is_layered = shape == AW_ARRAY_1D_LAYERED || shape == AW_ARRAY_2D_LAYERED ||
                      shape == AW_ARRAY_CUBEMAP_LAYERED;
    level_size size = size_of_level(layout, level);
    return (gpu_array_description){
        .width = size.width,
        .height = shape == AW_ARRAY_1D || shape == AW_ARRAY_1D_LAYERED ? 0 : size.height,
        .depth = shape == AW_ARRAY_3D || is_layered || is_cubemap(shape) ? size.slices : 0,
        .format = theirs->format[layout->type],
        .channels = (unsigned)layout->channels,
        .flags = (is_layered ? theirs->array.layered : 0) |
                 (is_cubemap(shape) ? theirs->array.cubemap : 0) |
                 (layout->flags & AW_ARRAY_FOR_SURFACES ? theirs->array.for_surfaces : 0) |
                 (layout->flags & AW_ARRAY_FOR_GATHER ? theirs->array.for_gather : 0)};
}

static aw_status create_mipmap(backend_device *device, gpu_array *array) {
    unsigned levels = (unsigned)array->base.layout.levels;
    gpu_array_description wanted = describe_level(device, &array->base.layout, 0);
    void *mipmap = NULL;
    TRY(CALL(device, mipmap_create, &mipmap, &wanted, levels));
    array->mipmap = mipmap;
    for (unsigned level = 0; level < levels; level++)
        TRY(CALL(device, mipmap_level, &array->levels[level], mipmap, level));
    return AW_OK;
}

static aw_status create_each_level(backend_device *device, gpu_array *array) {
    for (size_t level = 0; level < array->base.layout.levels; level++) {
        gpu_array_description wanted = describe_level(device, &array->base.layout, level);
        void *made = NULL;
        TRY(CALL(device, array_create, &made, &wanted));
        array->levels[level] = made;
    }
    return AW_OK;
}

static void array_destroy(backend_device *device, backend_array *base) {
    gpu_array *array = (gpu_array *)base;
    if (array->mipmap)
        CALL(device, mipmap_destroy, array->mipmap);
    else if (!base->is_view)
        for (size_t level = 0; level < base->layout.levels && array->levels[level]; level++)
            CALL(device, array_destroy, array->levels[level]);
    free(array);
}

static aw_status array_create(backend_device *device, const aw_array_options *layout,
                              backend_array **made) {
    gpu_array *array = calloc(1, sizeof *array);
    if (!array) return out_of_host_memory();
    array->base = (backend_array){*layout, is_in_callers_memory(layout->shape)};
    if (!array->base.is_view)
        TRY_OR_UNDO(layout->levels > 1 && vendor_of(device)->has_mipmaps
                        ? create_mipmap(device, array)
                        : create_each_level(device, array),
                    array_destroy(device, &array->base));
    *made = &array->base;
    return AW_OK;
}

static aw_status array_level(const backend_array *whole, size_t level, backend_array **made) {
    gpu_array *view = calloc(1, sizeof *view);
    if (!view) return out_of_host_memory();
    view->base = (backend_array){layout_of_level(&whole->layout, level), true};
    view->levels[0] = ((const gpu_array *)whole)->levels[level];
    *made = &view->base;
    return AW_OK;
}

static box_end locate(const backend_array *array, size_t level, size_t x_bytes, size_t y,
                      size_t z) {
    return (box_end){
        .array = ((const gpu_array *)array)->levels[level], .x_bytes = x_bytes, .y = y, .z = z};
}

static gpu_resource_description describe_resource(const gpu_texture_constants *theirs,
                                                  const gpu_array *array, size_t level) {
    const aw_array_options *layout = &array->base.layout;
    if (array->mipmap)
        return (gpu_resource_description){.type = theirs->of_mipmap, .array = array->mipmap};
    if (!is_in_callers_memory(layout->shape))
        return (gpu_resource_description){.type = theirs->of_array, .array = array->levels[level]};
    level_size size = size_of_level(layout, 0);
    gpu_resource_description memory = {.type = theirs->of_linear,
                                       .array = layout->memory,
                                       .format = theirs->format[layout->type],
                                       .channels = (unsigned)layout->channels,
                                       .width = size.row_bytes};
    if (layout->shape == AW_ARRAY_LINEAR) return memory;
    memory.type = theirs->of_pitched;
    memory.width = size.width;
    memory.height = size.height;
    memory.pitch = size.pitch;
    return memory;
}

static gpu_texture_description describe_texture(const gpu_texture_constants *theirs,
                                                const gpu_array *array,
                                                const aw_texture_options *options) {
    gpu_texture_description wanted = {.filter = theirs->filter[options->filter]};
    for (size_t axis = 0; axis < COUNT_OF(wanted.address); axis++)
        wanted.address[axis] = theirs->address[address_along(options, axis)];
    /* The hardware reads a single row as the upper edge of a picture, and would blend the border.
     */
    aw_array_shape shape = array->base.layout.shape;
    if (shape == AW_ARRAY_1D || shape == AW_ARRAY_1D_LAYERED)
        wanted.address[1] = theirs->address[AW_ADDRESS_CLAMP];
    memcpy(wanted.border, options->border, sizeof wanted.border);
    if (is_read_as_integer(array->base.layout.type, options))
        wanted.flags |= theirs->read_as_integer;
    if (options->flags & AW_TEXTURE_NORMALIZED_COORDINATES)
        wanted.flags |= theirs->normalized_coordinates;
    if (array->mipmap) {
        wanted.flags |= theirs->exact_level_filter;
        wanted.level_filter = theirs->filter[options->level_filter];
        level_range range = level_range_of(&array->base.layout, options);
        wanted.level_bias = options->level_bias;
        wanted.min_level = range.min;
        wanted.max_level = range.max;
    }
    return wanted;
}

static aw_status create_level_table(backend_device *device, gpu_texture *texture,
                                    aw_filter level_filter) {
    gpu_device *gpu = gpu_of(device);
    aw_hip_mipmap table = {.mark = AW_HIP_MIPMAP_MARK,
                           .last_level = (unsigned)texture->object_count - 1,
                           .blends_levels = level_filter == AW_FILTER_LINEAR};
    _Static_assert(COUNT_OF(table.levels) >= MAX_ARRAY_LEVELS, "the table holds every level");
    for (size_t level = 0; level < texture->object_count; level++)
        table.levels[level] = *(const aw_hip_descriptors *)(uintptr_t)texture->objects[level];
    table.for_tex2d = table.levels[0];

    void *on_device = NULL;
    TRY(GPU_CALL(gpu, device_alloc, &on_device, sizeof table));
    texture->level_table = on_device;
    texture->base.object = (uintptr_t)on_device;
    TRY(GPU_CALL(gpu, copy, on_device, &table, sizeof table, NULL));
    return GPU_CALL(gpu, stream_wait, NULL);
}

static aw_status create_objects(backend_device *device, const gpu_array *array,
                                const aw_texture_options *options, gpu_texture *texture) {
    const gpu_texture_constants *theirs = &vendor_of(device)->constants;
    gpu_texture_description wanted = describe_texture(theirs, array, options);
    size_t count = array->mipmap ? 1 : array->base.layout.levels;
    for (size_t i = 0; i < count; i++) {
        gpu_resource_description resource = describe_resource(theirs, array, i);
        TRY(CALL(device, texture_create, &texture->objects[i], &resource, &wanted, NULL));
        texture->object_count++;
    }
    texture->base.object = texture->objects[0];
    return count > 1 ? create_level_table(device, texture, options->level_filter) : AW_OK;
}

static aw_status create_surface(backend_device *device, const gpu_array *array,
                                gpu_texture *surface) {
    gpu_resource_description resource = describe_resource(&vendor_of(device)->constants, array, 0);
    TRY(CALL(device, surface_create, &surface->objects[0], &resource));
    surface->is_surface = true;
    surface->object_count = 1;
    surface->base.object = surface->objects[0];
    return AW_OK;
}

static void texture_destroy(backend_device *device, backend_texture *base) {
    gpu_texture *texture = (gpu_texture *)base;
    if (texture->level_table) GPU_CALL(gpu_of(device), device_free, texture->level_table);
    for (size_t i = 0; i < texture->object_count; i++)
        if (texture->is_surface)
            CALL(device, surface_destroy, texture->objects[i]);
        else
            CALL(device, texture_destroy, texture->objects[i]);
    free(texture);
}

static aw_status texture_create(backend_device *device, const backend_array *array,
                                const aw_texture_options *options, backend_texture **made) {
    gpu_texture *texture = calloc(1, sizeof *texture);
    if (!texture) return out_of_host_memory();
    TRY_OR_UNDO(options ? create_objects(device, (const gpu_array *)array, options, texture)
                        : create_surface(device, (const gpu_array *)array, texture),
                texture_destroy(device, &texture->base));
    *made = &texture->base;
    return AW_OK;
}

const texture_ops gpu_texture_ops = {
    .supports = supports,
    .largest_image = largest_image,
    .array_create = array_create,
    .array_level = array_level,
    .array_destroy = array_destroy,
    .locate = locate,
    .texture_create = texture_create,
    .texture_destroy = texture_destroy,
};
