/* The vendors give these structs different names, and their fields the same. */
#ifndef TESTS_ABI_TEXTURE_FIELDS_H
#define TESTS_ABI_TEXTURE_FIELDS_H

#include "probe.h"

#include "backend/gpu/texture_abi.h"

#define CHECK_TEXTURE_FIELDS(ARRAY, RESOURCE, TEXTURE)                                 \
    CHECK_FIELD(gpu_array_description, width, ARRAY, Width)                            \
    CHECK_FIELD(gpu_array_description, height, ARRAY, Height)                          \
    CHECK_FIELD(gpu_array_description, depth, ARRAY, Depth)                            \
    CHECK_FIELD(gpu_array_description, format, ARRAY, Format)                          \
    CHECK_FIELD(gpu_array_description, channels, ARRAY, NumChannels)                   \
    CHECK_FIELD(gpu_array_description, flags, ARRAY, Flags)                            \
    CHECK_FIELD(gpu_resource_description, type, RESOURCE, resType)                     \
    CHECK_FIELD(gpu_resource_description, array, RESOURCE, res.array.hArray)           \
    CHECK_FIELD(gpu_resource_description, array, RESOURCE, res.mipmap.hMipmappedArray) \
    CHECK_FIELD(gpu_resource_description, array, RESOURCE, res.linear.devPtr)          \
    CHECK_FIELD(gpu_resource_description, format, RESOURCE, res.linear.format)         \
    CHECK_FIELD(gpu_resource_description, channels, RESOURCE, res.linear.numChannels)  \
    CHECK_FIELD(gpu_resource_description, width, RESOURCE, res.linear.sizeInBytes)     \
    CHECK_FIELD(gpu_resource_description, array, RESOURCE, res.pitch2D.devPtr)         \
    CHECK_FIELD(gpu_resource_description, format, RESOURCE, res.pitch2D.format)        \
    CHECK_FIELD(gpu_resource_description, channels, RESOURCE, res.pitch2D.numChannels) \
    CHECK_FIELD(gpu_resource_description, width, RESOURCE, res.pitch2D.width)          \
    CHECK_FIELD(gpu_resource_description, height, RESOURCE, res.pitch2D.height)        \
    CHECK_FIELD(gpu_resource_description, pitch, RESOURCE, res.pitch2D.pitchInBytes)   \
    CHECK_FIELD(gpu_resource_description, flags, RESOURCE, flags)                      \
    CHECK_FIELD(gpu_texture_description, address, TEXTURE, addressMode)                \
    CHECK_FIELD(gpu_texture_description, filter, TEXTURE, filterMode)                  \
    CHECK_FIELD(gpu_texture_description, flags, TEXTURE, flags)                        \
    CHECK_FIELD(gpu_texture_description, level_filter, TEXTURE, mipmapFilterMode)      \
    CHECK_FIELD(gpu_texture_description, border, TEXTURE, borderColor)                 \
    CHECK_FIELD(gpu_texture_description, level_bias, TEXTURE, mipmapLevelBias)         \
    CHECK_FIELD(gpu_texture_description, min_level, TEXTURE, minMipmapLevelClamp)      \
    CHECK_FIELD(gpu_texture_description, max_level, TEXTURE, maxMipmapLevelClamp)

#endif
