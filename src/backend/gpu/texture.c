/* Arrays and textures on either vendor's GPU. */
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

static void largest_array(backend_device *device, bool is_mipmapped, size_t *width,
                          size_t *height) {
    const texture_vendor *vendor = vendor_of(device);
    const __typeof__(vendor->constants.device) *ask = &vendor->constants.device;
    bool is_special = is_mipmapped && vendor->has_mipmaps;
    const gpu_device *gpu = gpu_of(device);
    *width = (unsigned)gpu_attribute(gpu, is_special ? ask->max_mipmap_width : ask->max_width);
    *height = (unsigned)gpu_attribute(gpu, is_special ? ask->max_mipmap_height : ask->max_height);
}

static gpu_array_description describe_level(const backend_device *device,
                                            const aw_array_options *layout, size_t level) {
    level_size size = size_of_level(layout, level);
    return (gpu_array_description){.width = size.width,
                                   .height = size.height,
                                   .format = vendor_of(device)->constants.format[layout->type],
                                   .channels = (unsigned)layout->channels};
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
    else
        for (size_t level = 0; level < base->layout.levels && array->levels[level]; level++)
            CALL(device, array_destroy, array->levels[level]);
    free(array);
}

static aw_status array_create(backend_device *device, const aw_array_options *layout,
                              backend_array **made) {
    gpu_array *array = calloc(1, sizeof *array);
    if (!array) return out_of_host_memory();
    array->base.layout = *layout;
    TRY_OR_UNDO(layout->levels > 1 && vendor_of(device)->has_mipmaps
                    ? create_mipmap(device, array)
                    : create_each_level(device, array),
                array_destroy(device, &array->base));
    *made = &array->base;
    return AW_OK;
}

static aw_status upload(backend_device *device, void *stream, backend_array *array, size_t level,
                        box rows, bool is_foreign) {
    rows.to.array = ((gpu_array *)array)->levels[level];
    return gpu_copy_box(device, stream, &rows, is_foreign);
}

static gpu_texture_description describe_texture(const gpu_texture_constants *theirs,
                                                const gpu_array *array,
                                                const aw_texture_options *options) {
    unsigned address = theirs->address[options->address];
    gpu_texture_description wanted = {.address = {address, address, address},
                                      .filter = theirs->filter[options->filter]};
    if (is_read_as_integer(array->base.layout.type, options))
        wanted.flags |= theirs->read_as_integer;
    if (options->flags & AW_TEXTURE_NORMALIZED_COORDINATES)
        wanted.flags |= theirs->normalized_coordinates;
    if (array->mipmap) {
        wanted.flags |= theirs->exact_level_filter;
        wanted.level_filter = theirs->filter[options->level_filter];
        wanted.max_level = (float)(array->base.layout.levels - 1);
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
        gpu_resource_description resource = {
            .type = array->mipmap ? theirs->of_mipmap : theirs->of_array,
            .array = array->mipmap ? array->mipmap : array->levels[i]};
        TRY(CALL(device, texture_create, &texture->objects[i], &resource, &wanted, NULL));
        texture->object_count++;
    }
    texture->base.object = texture->objects[0];
    return count > 1 ? create_level_table(device, texture, options->level_filter) : AW_OK;
}

static void texture_destroy(backend_device *device, backend_texture *base) {
    gpu_texture *texture = (gpu_texture *)base;
    if (texture->level_table) GPU_CALL(gpu_of(device), device_free, texture->level_table);
    for (size_t i = 0; i < texture->object_count; i++)
        CALL(device, texture_destroy, texture->objects[i]);
    free(texture);
}

static aw_status texture_create(backend_device *device, const backend_array *array,
                                const aw_texture_options *options, backend_texture **made) {
    gpu_texture *texture = calloc(1, sizeof *texture);
    if (!texture) return out_of_host_memory();
    TRY_OR_UNDO(create_objects(device, (const gpu_array *)array, options, texture),
                texture_destroy(device, &texture->base));
    *made = &texture->base;
    return AW_OK;
}

const texture_ops gpu_texture_ops = {
    .supports = supports,
    .largest_array = largest_array,
    .array_create = array_create,
    .array_destroy = array_destroy,
    .upload = upload,
    .texture_create = texture_create,
    .texture_destroy = texture_destroy,
};
