/* Texture and surface objects. */
#include "arrays.h"

#include <string.h>

/* The program has only the number that kernels use, so the objects are kept in a list. */
typedef struct texture_object {
    resource resource;
    aw_texture *texture;
    bool is_surface;
    cudaResourceDesc texels;
    cudaTextureDesc sampling;
    struct texture_object *next, **link;
} texture_object;

static os_mutex objects_lock = OS_MUTEX_INIT;
static texture_object *objects;

static void end_object(resource *ended) {
    texture_object *self = (texture_object *)ended;
    os_lock(&objects_lock);
    *self->link = self->next;
    if (self->next) self->next->link = self->link;
    os_unlock(&objects_lock);
    aw_texture_destroy(self->texture);
}

static cudaError_t give_object(site *owner, texture_object described, unsigned long long *number) {
    texture_object *made = malloc(sizeof *made);
    if (!made) {
        aw_texture_destroy(described.texture);
        return no_host_memory();
    }
    *made = described;
    resource_add(owner, &made->resource, end_object);
    os_lock(&objects_lock);
    made->next = objects;
    made->link = &objects;
    if (objects) objects->link = &made->next;
    objects = made;
    os_unlock(&objects_lock);
    *number = aw_texture_object(made->texture);
    return cudaSuccess;
}

/* On NVIDIA each device counts its objects from 1, so the current device's comes first. */
static cudaError_t find_object(unsigned long long number, bool is_surface, texture_object **found) {
    const site *home = chosen_site();
    *found = NULL;
    os_lock(&objects_lock);
    for (texture_object *each = objects; each; each = each->next) {
        if (each->is_surface != is_surface || aw_texture_object(each->texture) != number) continue;
        *found = each;
        if (each->resource.site == home) break;
    }
    os_unlock(&objects_lock);
    if (*found) return cudaSuccess;
    refuse(cudaErrorInvalidValue, "there is no %s object %#llx", is_surface ? "surface" : "texture",
           number);
    return cudaErrorInvalidValue;
}

static cudaError_t destroy_object(unsigned long long number, bool is_surface) {
    texture_object *found;
    if (!number) return cudaSuccess;
    DO(find_object(number, is_surface, &found));
    return resource_destroy(found, "texture");
}

/* What a texture is made of. */
typedef struct source {
    site *site;
    aw_array *array; /* NULL for memory, which `layout` then describes */
    aw_array_options layout;
} source;

static cudaError_t find_source(const cudaResourceDesc *texels, source *found) {
    aw_array_options *layout = &found->layout;
    *found = (source){.layout.struct_size = sizeof *layout};
    switch (texels->resType) {
    case cudaResourceTypeArray:
        DO(resource_check(texels->res.array.array, "array"));
        found->site = texels->res.array.array->resource.site;
        found->array = texels->res.array.array->array;
        return read_format(&texels->res.array.array->format, layout);
    case cudaResourceTypeMipmappedArray:
        DO(resource_check(texels->res.mipmap.mipmap, "mipmapped array"));
        found->site = texels->res.mipmap.mipmap->resource.site;
        found->array = texels->res.mipmap.mipmap->array;
        layout->levels = texels->res.mipmap.mipmap->count;
        return read_format(&texels->res.mipmap.mipmap->levels[0].format, layout);
    case cudaResourceTypeLinear:
        DO(read_format(&texels->res.linear.desc, layout));
        layout->shape = AW_ARRAY_LINEAR;
        layout->memory = texels->res.linear.devPtr;
        layout->width = texels->res.linear.sizeInBytes / bytes_per_texel(&texels->res.linear.desc);
        return current_site(&found->site);
    case cudaResourceTypePitch2D:
        DO(read_format(&texels->res.pitch2D.desc, layout));
        layout->shape = AW_ARRAY_PITCHED;
        layout->memory = texels->res.pitch2D.devPtr;
        layout->width = texels->res.pitch2D.width;
        layout->height = texels->res.pitch2D.height;
        layout->pitch = texels->res.pitch2D.pitchInBytes;
        return current_site(&found->site);
    }
    return refuse(cudaErrorInvalidValue, "there is no type of resource %d", (int)texels->resType);
}

static cudaError_t check_sampling(const cudaTextureDesc *sampling) {
    if (sampling->sRGB || sampling->seamlessCubemap)
        return refuse(cudaErrorNotSupported, "anywarp lacks sRGB textures and seamless cubemaps");
    for (size_t axis = 0; axis < COUNT_OF(sampling->addressMode); axis++)
        if (sampling->addressMode[axis] > cudaAddressModeBorder)
            return refuse(cudaErrorInvalidValue, "there is no address mode %d",
                          (int)sampling->addressMode[axis]);
    if (sampling->readMode <= cudaReadModeNormalizedFloat) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "there is no read mode %d", (int)sampling->readMode);
}

/* In unnormalized coordinates, CUDA clamps where it is asked to wrap or mirror. */
static aw_address_mode address_mode_of(cudaTextureAddressMode mode, bool is_normalized) {
    if (mode == cudaAddressModeBorder) return AW_ADDRESS_BORDER;
    if (mode == cudaAddressModeClamp || !is_normalized) return AW_ADDRESS_CLAMP;
    return mode == cudaAddressModeWrap ? AW_ADDRESS_WRAP : AW_ADDRESS_MIRROR;
}

/* CUDA ignores the settings that do not apply to the resource, where anywarp would refuse them. */
static cudaError_t make_texture(aw_array *array, const aw_array_options *layout,
                                const cudaTextureDesc *sampling, aw_texture **texture) {
    aw_address_mode modes[3];
    aw_texture_options options = {
        .struct_size = sizeof options,
        .level_bias = sampling->mipmapLevelBias,
        .level_range = (float[]){sampling->minMipmapLevelClamp, sampling->maxMipmapLevelClamp}};
    if (layout->shape != AW_ARRAY_LINEAR) {
        for (size_t axis = 0; axis < COUNT_OF(modes); axis++)
            modes[axis] = address_mode_of(sampling->addressMode[axis], sampling->normalizedCoords);
        options.axis_address = modes;
        options.filter = (aw_filter)sampling->filterMode;
        if (sampling->normalizedCoords) options.flags |= AW_TEXTURE_NORMALIZED_COORDINATES;
        memcpy(options.border, sampling->borderColor, sizeof options.border);
    }
    if (layout->levels > 1) options.level_filter = (aw_filter)sampling->mipmapFilterMode;

    bool is_float = layout->type == AW_CHANNEL_FLOAT || layout->type == AW_CHANNEL_HALF;
    if (!is_float && sampling->readMode == cudaReadModeNormalizedFloat) {
        if (layout->type == AW_CHANNEL_UINT32 || layout->type == AW_CHANNEL_INT32)
            return refuse(cudaErrorInvalidNormSetting, "32-bit integers cannot be read as floats");
        options.flags |= AW_TEXTURE_NORMALIZED_VALUES;
    } else if (!is_float && (options.filter || options.level_filter)) {
        return refuse(cudaErrorInvalidFilterSetting,
                      "a linear filter needs floats, or cudaReadModeNormalizedFloat");
    }
    return error_of(aw_texture_create(array, &options, texture));
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *texels,
                                    const cudaTextureDesc *sampling,
                                    const cudaResourceViewDesc *view) {
    NEED(texture);
    NEED(texels);
    NEED(sampling);
    if (view) return refuse(cudaErrorNotSupported, "anywarp lacks resource views");
    source from;
    aw_array *of_memory = NULL;
    texture_object described = {.texels = *texels, .sampling = *sampling};
    DO(check_sampling(sampling));
    DO(find_source(texels, &from));
    if (!from.array) DO(error_of(aw_array_create(from.site->device, &from.layout, &of_memory)));
    cudaError_t error = make_texture(from.array ? from.array : of_memory, &from.layout, sampling,
                                     &described.texture);
    aw_array_destroy(of_memory);
    return error ? error : give_object(from.site, described, texture);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    return destroy_object(texture, false);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *texels,
                                             cudaTextureObject_t texture) {
    NEED(texels);
    texture_object *found;
    DO(find_object(texture, false, &found));
    *texels = found->texels;
    return cudaSuccess;
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *sampling,
                                            cudaTextureObject_t texture) {
    NEED(sampling);
    texture_object *found;
    DO(find_object(texture, false, &found));
    *sampling = found->sampling;
    return cudaSuccess;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const cudaResourceDesc *texels) {
    NEED(surface);
    NEED(texels);
    if (texels->resType != cudaResourceTypeArray)
        return refuse(cudaErrorInvalidValue, "a surface's resource must be an array");
    source from;
    texture_object described = {.is_surface = true};
    DO(find_source(texels, &from));
    DO(error_of(aw_surface_create(from.array, &described.texture)));
    return give_object(from.site, described, surface);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
    return destroy_object(surface, true);
}
