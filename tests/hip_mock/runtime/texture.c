/* Arrays and texture objects. The library's sampler stands for the texture units. */
#include "hip_mock/code_object.h"
#include "hip_mock/runtime/runtime.h"

#include "backend/sampler.h"

struct hipArray {
    aw_array_options layout;
    void *texels;
    size_t row_bytes;
};

struct __hip_texture {
    texture_descriptors descriptors;
    aw_sampler sampler;
};

typedef struct channel_format {
    hipArray_Format format;
    aw_channel_type type;
    size_t bytes;
} channel_format;

static const channel_format formats[] = {
    {HIP_AD_FORMAT_UNSIGNED_INT8, AW_CHANNEL_UINT8, 1},
    {HIP_AD_FORMAT_UNSIGNED_INT16, AW_CHANNEL_UINT16, 2},
    {HIP_AD_FORMAT_UNSIGNED_INT32, AW_CHANNEL_UINT32, 4},
    {HIP_AD_FORMAT_SIGNED_INT8, AW_CHANNEL_INT8, 1},
    {HIP_AD_FORMAT_SIGNED_INT16, AW_CHANNEL_INT16, 2},
    {HIP_AD_FORMAT_SIGNED_INT32, AW_CHANNEL_INT32, 4},
    {HIP_AD_FORMAT_HALF, AW_CHANNEL_HALF, 2},
    {HIP_AD_FORMAT_FLOAT, AW_CHANNEL_FLOAT, 4},
};

static const channel_format *find_format(hipArray_Format format) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].format == format) return &formats[i];
    return NULL;
}

hipError_t hipArray3DCreate(hipArray_t *array, const HIP_ARRAY3D_DESCRIPTOR *wanted) {
    ENTER;
    if (!current_device()->gpu->has_images) return failure(hipErrorNotSupported);
    const channel_format *format = find_format(wanted->Format);
    unsigned channels = wanted->NumChannels;
    if (!format || (channels != 1 && channels != 2 && channels != 4) || !wanted->Width ||
        MAX(wanted->Width, wanted->Height) > MAX_IMAGE_SIDE)
        return failure(hipErrorInvalidValue);
    FORBID(!wanted->Height || wanted->Depth || wanted->Flags, "%s: only plain 2D is modelled",
           hip_call);
    hipArray_t made = *array = handle_create("array", sizeof *made);
    if (!made) return failure(hipErrorOutOfMemory);
    made->row_bytes = wanted->Width * channels * format->bytes;
    region *texels = region_create(REGION_DEVICE, NULL, made->row_bytes * wanted->Height);
    if (!texels) {
        handle_destroy("array", made);
        return failure(hipErrorOutOfMemory);
    }
    texels->owner = made;
    made->texels = texels->start;
    made->layout = (aw_array_options){.width = wanted->Width,
                                      .height = wanted->Height,
                                      .type = format->type,
                                      .channels = (int)channels,
                                      .levels = 1,
                                      .depth = 1,
                                      .layers = 1};
    return hipSuccess;
}

hipError_t hipArrayDestroy(hipArray_t array) {
    ENTER;
    handle_check("array", array);
    device_finish(current_device());
    regions_destroy_all_of(array);
    handle_destroy("array", array);
    return hipSuccess;
}

box_end array_rows(hipArray_t array) {
    handle_check("array", array);
    return (box_end){.start = array->texels, .pitch = array->row_bytes};
}

/* HIP takes the first axis's mode for all, and clamps where it cannot wrap. */
static aw_address_mode address_mode(const HIP_TEXTURE_DESC *wanted) {
    HIPaddress_mode mode = wanted->addressMode[0];
    if (mode == HIP_TR_ADDRESS_MODE_BORDER) return AW_ADDRESS_BORDER;
    if (mode == HIP_TR_ADDRESS_MODE_CLAMP || !(wanted->flags & HIP_TRSF_NORMALIZED_COORDINATES))
        return AW_ADDRESS_CLAMP;
    return mode == HIP_TR_ADDRESS_MODE_WRAP ? AW_ADDRESS_WRAP : AW_ADDRESS_MIRROR;
}

hipError_t hipTexObjectCreate(hipTextureObject_t *texture, const HIP_RESOURCE_DESC *resource,
                              const HIP_TEXTURE_DESC *wanted, const HIP_RESOURCE_VIEW_DESC *view) {
    ENTER;
    /* On Linux it has no mipmaps. */
    if (resource->resType != HIP_RESOURCE_TYPE_ARRAY || wanted->maxAnisotropy ||
        wanted->mipmapLevelBias != 0)
        return failure(hipErrorNotSupported);
    hipArray_t array = resource->res.array.hArray;
    handle_check("array", array);
    FORBID(view || wanted->flags & ~(HIP_TRSF_READ_AS_INTEGER | HIP_TRSF_NORMALIZED_COORDINATES) ||
               wanted->filterMode > HIP_TR_FILTER_MODE_LINEAR ||
               wanted->addressMode[0] > HIP_TR_ADDRESS_MODE_BORDER,
           "%s: a setting is CUDA's, or is not modelled", hip_call);
    bool is_linear = wanted->filterMode == HIP_TR_FILTER_MODE_LINEAR;
    aw_texture_options options = {.filter = is_linear ? AW_FILTER_LINEAR : AW_FILTER_NEAREST,
                                  .address = address_mode(wanted)};
    if (!(wanted->flags & HIP_TRSF_READ_AS_INTEGER)) options.flags |= AW_TEXTURE_NORMALIZED_VALUES;
    if (wanted->flags & HIP_TRSF_NORMALIZED_COORDINATES)
        options.flags |= AW_TEXTURE_NORMALIZED_COORDINATES;
    hipTextureObject_t made = *texture = handle_create("texture", sizeof *made);
    if (!made) return failure(hipErrorOutOfMemory);
    made->sampler = software_sampler(&array->layout, &array->texels, &options);
    made->descriptors.texture = &made->sampler.start.on_the_cpu;
    return hipSuccess;
}

hipError_t hipTexObjectDestroy(hipTextureObject_t texture) {
    ENTER;
    handle_check("texture", texture);
    device_finish(current_device());
    handle_destroy("texture", texture);
    return hipSuccess;
}
