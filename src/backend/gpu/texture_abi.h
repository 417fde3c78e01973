/* The vendors' symbols, constants and structs for arrays and textures. The tests check these lists
 * against their headers. */
#ifndef BACKEND_GPU_TEXTURE_ABI_H
#define BACKEND_GPU_TEXTURE_ABI_H

#include <anywarp/texture.h>

#include "backend/gpu/api.h"

// clang-format off
#define CUDA_TEXTURE_SYMBOLS(X) \
    X(array_create, cuArray3DCreate_v2, REQUIRED) \
    X(array_destroy, cuArrayDestroy, REQUIRED) \
    X(mipmap_create, cuMipmappedArrayCreate, REQUIRED) \
    X(mipmap_level, cuMipmappedArrayGetLevel, REQUIRED) \
    X(mipmap_destroy, cuMipmappedArrayDestroy, REQUIRED) \
    X(texture_create, cuTexObjectCreate, REQUIRED) \
    X(texture_destroy, cuTexObjectDestroy, REQUIRED) \
    X(surface_create, cuSurfObjectCreate, REQUIRED) \
    X(surface_destroy, cuSurfObjectDestroy, REQUIRED)

#define CUDA_TEXTURE_CONSTANTS(X) \
    X(device.max_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, 22) \
    X(device.max_height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT, 23) \
    X(device.max_mipmap_width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH, 73) \
    X(device.max_mipmap_height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT, 74) \
    X(format[AW_CHANNEL_FLOAT], CU_AD_FORMAT_FLOAT, 0x20) \
    X(format[AW_CHANNEL_HALF], CU_AD_FORMAT_HALF, 0x10) \
    X(format[AW_CHANNEL_UINT8], CU_AD_FORMAT_UNSIGNED_INT8, 1) \
    X(format[AW_CHANNEL_INT8], CU_AD_FORMAT_SIGNED_INT8, 8) \
    X(format[AW_CHANNEL_UINT16], CU_AD_FORMAT_UNSIGNED_INT16, 2) \
    X(format[AW_CHANNEL_INT16], CU_AD_FORMAT_SIGNED_INT16, 9) \
    X(format[AW_CHANNEL_UINT32], CU_AD_FORMAT_UNSIGNED_INT32, 3) \
    X(format[AW_CHANNEL_INT32], CU_AD_FORMAT_SIGNED_INT32, 10) \
    X(filter[AW_FILTER_NEAREST], CU_TR_FILTER_MODE_POINT, 0) \
    X(filter[AW_FILTER_LINEAR], CU_TR_FILTER_MODE_LINEAR, 1) \
    X(address[AW_ADDRESS_CLAMP], CU_TR_ADDRESS_MODE_CLAMP, 1) \
    X(address[AW_ADDRESS_BORDER], CU_TR_ADDRESS_MODE_BORDER, 3) \
    X(address[AW_ADDRESS_WRAP], CU_TR_ADDRESS_MODE_WRAP, 0) \
    X(address[AW_ADDRESS_MIRROR], CU_TR_ADDRESS_MODE_MIRROR, 2) \
    X(of_array, CU_RESOURCE_TYPE_ARRAY, 0) \
    X(of_mipmap, CU_RESOURCE_TYPE_MIPMAPPED_ARRAY, 1) \
    X(of_linear, CU_RESOURCE_TYPE_LINEAR, 2) \
    X(of_pitched, CU_RESOURCE_TYPE_PITCH2D, 3) \
    X(array.layered, CUDA_ARRAY3D_LAYERED, 1) \
    X(array.for_surfaces, CUDA_ARRAY3D_SURFACE_LDST, 2) \
    X(array.cubemap, CUDA_ARRAY3D_CUBEMAP, 4) \
    X(array.for_gather, CUDA_ARRAY3D_TEXTURE_GATHER, 8) \
    X(read_as_integer, CU_TRSF_READ_AS_INTEGER, 1) \
    X(normalized_coordinates, CU_TRSF_NORMALIZED_COORDINATES, 2) \
    X(exact_level_filter, CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION, 0x20)

/* HIP's mipmapped arrays give hipErrorNotSupported on Linux, so each level is a plain array. */
#define HIP_TEXTURE_SYMBOLS(X) \
    X(array_create, hipArray3DCreate, REQUIRED) \
    X(array_destroy, hipArrayDestroy, REQUIRED) \
    X(texture_create, hipTexObjectCreate, REQUIRED) \
    X(texture_destroy, hipTexObjectDestroy, REQUIRED)

#define HIP_TEXTURE_CONSTANTS(X) \
    X(device.has_texture_units, hipDeviceAttributeImageSupport, 10014) \
    X(device.max_width, hipDeviceAttributeMaxTexture2DWidth, 43) \
    X(device.max_height, hipDeviceAttributeMaxTexture2DHeight, 44) \
    X(format[AW_CHANNEL_FLOAT], HIP_AD_FORMAT_FLOAT, 0x20) \
    X(format[AW_CHANNEL_HALF], HIP_AD_FORMAT_HALF, 0x10) \
    X(format[AW_CHANNEL_UINT8], HIP_AD_FORMAT_UNSIGNED_INT8, 1) \
    X(format[AW_CHANNEL_INT8], HIP_AD_FORMAT_SIGNED_INT8, 8) \
    X(format[AW_CHANNEL_UINT16], HIP_AD_FORMAT_UNSIGNED_INT16, 2) \
    X(format[AW_CHANNEL_INT16], HIP_AD_FORMAT_SIGNED_INT16, 9) \
    X(format[AW_CHANNEL_UINT32], HIP_AD_FORMAT_UNSIGNED_INT32, 3) \
    X(format[AW_CHANNEL_INT32], HIP_AD_FORMAT_SIGNED_INT32, 10) \
    X(filter[AW_FILTER_NEAREST], HIP_TR_FILTER_MODE_POINT, 0) \
    X(filter[AW_FILTER_LINEAR], HIP_TR_FILTER_MODE_LINEAR, 1) \
    X(address[AW_ADDRESS_CLAMP], HIP_TR_ADDRESS_MODE_CLAMP, 1) \
    X(address[AW_ADDRESS_BORDER], HIP_TR_ADDRESS_MODE_BORDER, 3) \
    X(address[AW_ADDRESS_WRAP], HIP_TR_ADDRESS_MODE_WRAP, 0) \
    X(address[AW_ADDRESS_MIRROR], HIP_TR_ADDRESS_MODE_MIRROR, 2) \
    X(of_array, HIP_RESOURCE_TYPE_ARRAY, 0) \
    X(read_as_integer, HIP_TRSF_READ_AS_INTEGER, 1) \
    X(normalized_coordinates, HIP_TRSF_NORMALIZED_COORDINATES, 2)
// clang-format on

/* CUDA_ARRAY3D_DESCRIPTOR and HIP_ARRAY3D_DESCRIPTOR. */
typedef struct gpu_array_description {
    size_t width, height, depth;
    unsigned format, channels, flags;
} gpu_array_description;

/* CUDA_RESOURCE_DESC and HIP_RESOURCE_DESC. */
typedef struct gpu_resource_description {
    unsigned type;
    void *array; /* plain or mipmapped, or the caller's memory, which the rest describes */
    unsigned format, channels;
    size_t width; /* in bytes if the memory is linear, and in texels if it is pitched */
    size_t height, pitch;
    int reserved[22];
    unsigned flags;
} gpu_resource_description;

/* CUDA_TEXTURE_DESC and HIP_TEXTURE_DESC. */
typedef struct gpu_texture_description {
    unsigned address[3], filter, flags, max_anisotropy, level_filter;
    float level_bias, min_level, max_level, border[4];
    int reserved[12];
} gpu_texture_description;

/* A texture object is a 64-bit integer to CUDA. To HIP it is the address of host memory that starts
 * with the descriptors which the hardware reads. */
typedef struct gpu_texture_api {
    gpu_result (*array_create)(void **array, const gpu_array_description *description);
    gpu_result (*array_destroy)(void *array);
    gpu_result (*mipmap_create)(void **mipmap, const gpu_array_description *description,
                                unsigned levels);
    gpu_result (*mipmap_level)(void **array, void *mipmap, unsigned level);
    gpu_result (*mipmap_destroy)(void *mipmap);
    gpu_result (*texture_create)(uint64_t *object, const gpu_resource_description *resource,
                                 const gpu_texture_description *description, const void *view);
    gpu_result (*texture_destroy)(uint64_t object);
    gpu_result (*surface_create)(uint64_t *object, const gpu_resource_description *resource);
    gpu_result (*surface_destroy)(uint64_t object);
} gpu_texture_api;

typedef struct gpu_texture_constants {
    struct {
        int has_texture_units; /* 0 if all of the vendor's devices have them */
        int max_width, max_height, max_mipmap_width, max_mipmap_height;
    } device;
    unsigned format[AW_CHANNEL_INT32 + 1];
    unsigned filter[AW_FILTER_LINEAR + 1];
    unsigned address[AW_ADDRESS_MIRROR + 1];
    struct {
        unsigned layered, for_surfaces, cubemap, for_gather;
    } array;
    unsigned of_array, of_mipmap, of_linear, of_pitched;
    unsigned read_as_integer, normalized_coordinates, exact_level_filter;
} gpu_texture_constants;

#endif
