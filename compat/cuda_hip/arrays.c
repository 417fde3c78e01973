/* Making and freeing arrays. */
#include "arrays.h"

cudaError_t read_format(const cudaChannelFormatDesc *format, aw_array_options *layout) {
    static const struct {
        cudaChannelFormatKind kind;
        int bits;
    } types[] = {
        [AW_CHANNEL_FLOAT] = {cudaChannelFormatKindFloat, 32},
        [AW_CHANNEL_HALF] = {cudaChannelFormatKindFloat, 16},
        [AW_CHANNEL_UINT8] = {cudaChannelFormatKindUnsigned, 8},
        [AW_CHANNEL_INT8] = {cudaChannelFormatKindSigned, 8},
        [AW_CHANNEL_UINT16] = {cudaChannelFormatKindUnsigned, 16},
        [AW_CHANNEL_INT16] = {cudaChannelFormatKindSigned, 16},
        [AW_CHANNEL_UINT32] = {cudaChannelFormatKindUnsigned, 32},
        [AW_CHANNEL_INT32] = {cudaChannelFormatKindSigned, 32},
    };
    NEED(format);
    if (format->f > cudaChannelFormatKindNone)
        return refuse(cudaErrorNotSupported,
                      "anywarp has only the signed, unsigned and float kinds of channel");
    int bits = format->x;
    layout->channels = format->z ? 4 : format->y ? 2 : 1;
    bool are_alike = format->y == (layout->channels > 1 ? bits : 0) &&
                     format->z == (layout->channels > 2 ? bits : 0) && format->w == format->z;
    for (size_t i = 0; i < COUNT_OF(types) && are_alike; i++)
        if (types[i].kind == format->f && types[i].bits == bits) {
            layout->type = (aw_channel_type)i;
            return cudaSuccess;
        }
    return refuse(cudaErrorInvalidChannelDescriptor,
                  "a texel is 1, 2 or 4 alike integers of 8, 16 or 32 bits, or floats of 16 or 32");
}

/* An axis that the array lacks has a size of 0, and the depth counts layers or faces too. */
static cudaError_t read_shape(cudaExtent extent, unsigned flags, aw_array_options *layout) {
    enum { FACES = 6 };
    bool is_layered = flags & cudaArrayLayered;
    layout->width = extent.width;
    layout->height = extent.height;
    if (flags & cudaArrayCubemap) {
        layout->shape = is_layered ? AW_ARRAY_CUBEMAP_LAYERED : AW_ARRAY_CUBEMAP;
        layout->layers = extent.depth / FACES;
        if (extent.depth && extent.depth % FACES == 0) return cudaSuccess;
    } else if (is_layered) {
        layout->shape = extent.height ? AW_ARRAY_2D_LAYERED : AW_ARRAY_1D_LAYERED;
        layout->layers = extent.depth;
        if (extent.depth) return cudaSuccess;
    } else {
        layout->shape = extent.depth ? AW_ARRAY_3D : extent.height ? AW_ARRAY_2D : AW_ARRAY_1D;
        layout->depth = extent.depth;
        if (extent.height || !extent.depth) return cudaSuccess;
    }
    return refuse(cudaErrorInvalidValue, "an extent of %zu x %zu x %zu does not suit the flags %#x",
                  extent.width, extent.height, extent.depth, flags);
}

static cudaError_t describe(const cudaChannelFormatDesc *format, cudaExtent extent, unsigned flags,
                            aw_array_options *layout) {
    *layout = (aw_array_options){.struct_size = sizeof *layout};
    DO(check_flags(flags, cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                              cudaArrayTextureGather));
    DO(read_format(format, layout));
    DO(read_shape(extent, flags, layout));
    if (flags & cudaArraySurfaceLoadStore) layout->flags |= AW_ARRAY_FOR_SURFACES;
    if (flags & cudaArrayTextureGather) layout->flags |= AW_ARRAY_FOR_GATHER;
    return cudaSuccess;
}

static void end_array(resource *ended) { aw_array_destroy(((cudaArray_t)ended)->array); }

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags) {
    NEED(array);
    *array = NULL;
    site *owner;
    aw_array_options layout;
    aw_array *texels;
    DO(describe(format, extent, flags, &layout));
    DO(current_site(&owner));
    DO(error_of(aw_array_create(owner->device, &layout, &texels)));
    if (!(*array = malloc(sizeof **array))) {
        aw_array_destroy(texels);
        return no_host_memory();
    }
    **array = (cudaArray){.array = texels, .format = *format, .extent = extent, .flags = flags};
    resource_add(owner, &(*array)->resource, end_array);
    return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
    return cudaMalloc3DArray(array, format, make_cudaExtent(width, height, 0), flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    return array && !array->is_level ? resource_destroy(array, "array") : cudaSuccess;
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
    DO(resource_check(array, "array"));
    if (format) *format = array->format;
    if (extent) *extent = array->extent;
    if (flags) *flags = array->flags;
    return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
    NEED(format);
    return cudaArrayGetInfo(format, NULL, NULL, (cudaArray_t)array);
}

static void end_mipmap(resource *ended) {
    cudaMipmappedArray_t self = (cudaMipmappedArray_t)ended;
    for (unsigned i = 0; i < self->count; i++) {
        aw_array_destroy(self->levels[i].array);
        self->levels[i].resource.is_ended = true;
    }
    aw_array_destroy(self->array);
}

static size_t side_at(size_t side, unsigned level) { return side ? MAX(1, side >> level) : 0; }

static cudaError_t make_levels(cudaMipmappedArray_t self, const aw_array_options *layout,
                               cudaArray level) {
    cudaExtent whole = level.extent;
    DO(error_of(aw_array_create(self->resource.site->device, layout, &self->array)));
    for (unsigned i = 0; i < layout->levels; self->count = ++i) {
        DO(error_of(aw_array_level(self->array, i, &level.array)));
        level.resource.site = self->resource.site;
        level.extent = make_cudaExtent(side_at(whole.width, i), side_at(whole.height, i),
                                       layout->depth ? side_at(whole.depth, i) : whole.depth);
        self->levels[i] = level;
    }
    return cudaSuccess;
}

/* As in CUDA, the count of levels is clamped to those that there can be. */
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const cudaChannelFormatDesc *format, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
    NEED(mipmap);
    *mipmap = NULL;
    site *owner;
    aw_array_options layout;
    DO(describe(format, extent, flags, &layout));
    DO(current_site(&owner));
    layout.levels = 1;
    for (size_t side = layout.width | layout.height | layout.depth; side > 1; side /= 2)
        if (layout.levels < levels) layout.levels++;
    cudaMipmappedArray_t made = calloc(1, sizeof *made + layout.levels * sizeof(cudaArray));
    if (!made) return no_host_memory();
    resource_add(owner, &made->resource, end_mipmap);
    cudaError_t error = make_levels(
        made, &layout,
        (cudaArray){.format = *format, .extent = extent, .flags = flags, .is_level = true});
    if (error)
        resource_destroy(made, "mipmapped array");
    else
        *mipmap = made;
    return error;
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
    NEED(array);
    DO(resource_check(mipmap, "mipmapped array"));
    if (level >= mipmap->count)
        return refuse(cudaErrorInvalidValue, "an array of %u levels has no level %u", mipmap->count,
                      level);
    *array = (cudaArray_t)&mipmap->levels[level];
    return cudaSuccess;
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
    return mipmap ? resource_destroy(mipmap, "mipmapped array") : cudaSuccess;
}
