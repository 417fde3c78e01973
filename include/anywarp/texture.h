/* Arrays of texels, and the textures through which kernels read them. Needs AW_FEATURE_TEXTURES.
 *
 *     __global__ void shade(cudaTextureObject_t texture, float4 *out) {
 *         out[0] = tex2D<float4>(texture, 0.5f, 0.5f);
 *         out[1] = tex2DLod<float4>(texture, 0.5f, 0.5f, 1.5f);
 *     }
 *
 *     aw_launch(stream, shade, shape, AW_ARGS(aw_texture_object(texture), out));
 */
#ifndef ANYWARP_TEXTURE_H
#define ANYWARP_TEXTURE_H

#include <anywarp/stream.h>

typedef struct aw_array aw_array;
typedef struct aw_texture aw_texture;

typedef enum aw_channel_type {
    AW_CHANNEL_FLOAT = 0,
    AW_CHANNEL_HALF = 1, /* kernels read it as float */
    AW_CHANNEL_UINT8 = 2,
    AW_CHANNEL_INT8 = 3,
    AW_CHANNEL_UINT16 = 4,
    AW_CHANNEL_INT16 = 5,
    AW_CHANNEL_UINT32 = 6,
    AW_CHANNEL_INT32 = 7,
} aw_channel_type;

typedef struct aw_array_options {
    size_t struct_size;
    size_t width;  /* in texels; required. Every device takes 16384 each way. */
    size_t height; /* 0 means 1 */
    aw_channel_type type;
    int channels; /* 1, 2 or 4; 0 means 1 */
    /* Mipmap levels; 0 means 1. Level n is max(1, width >> n) by max(1, height >> n), and none
     * comes after the level of one texel. */
    size_t levels;
} aw_array_options;
#define AW_ARRAY_OPTIONS(...) AW_OPTIONS_(aw_array_options, __VA_ARGS__)

/* The texels are kept in the device's own layout, and are not cleared. */
AW_API aw_status aw_array_create(aw_device *device, const aw_array_options *options,
                                 aw_array **array);

/* May wait for the device. The texels stay for as long as a texture is made of them. */
AW_API void aw_array_destroy(aw_array *array);

/* Queues a copy of one whole level, on a stream of the array's device that is not being captured.
 * `from` is any kind of memory but another GPU's. `pitch` is the bytes from one of its rows to the
 * next, a whole number of texels; 0 means that there are no gaps. With ordinary host memory the
 * call may wait, and the memory can be reused as soon as it returns. */
AW_API aw_status aw_array_upload_async(aw_stream *stream, aw_array *array, size_t level,
                                       const void *from, size_t pitch);

/* The same, and then waits for the stream. */
AW_API aw_status aw_array_upload(aw_stream *stream, aw_array *array, size_t level, const void *from,
                                 size_t pitch);

typedef enum aw_filter {
    AW_FILTER_NEAREST = 0,
    AW_FILTER_LINEAR = 1, /* only for values read as floats; a GPU's weights have 8 bits */
} aw_filter;

/* What lies outside the array. */
typedef enum aw_address_mode {
    AW_ADDRESS_CLAMP = 0,  /* the texel at the edge */
    AW_ADDRESS_BORDER = 1, /* zeros */
    AW_ADDRESS_WRAP = 2,   /* this and the next need AW_TEXTURE_NORMALIZED_COORDINATES */
    AW_ADDRESS_MIRROR = 3,
} aw_address_mode;

enum {
    /* Coordinates run from 0 to 1, not to the width and height. Required with several levels. */
    AW_TEXTURE_NORMALIZED_COORDINATES = 1,
    /* 8-bit and 16-bit integers are read as floats, from 0 to 1 or, if signed, from -1 to 1. */
    AW_TEXTURE_NORMALIZED_VALUES = 2,
};

typedef struct aw_texture_options {
    size_t struct_size;
    aw_filter filter;        /* between texels */
    aw_filter level_filter;  /* between levels */
    aw_address_mode address; /* along both axes */
    uint64_t flags;
} aw_texture_options;
#define AW_TEXTURE_OPTIONS(...) AW_OPTIONS_(aw_texture_options, __VA_ARGS__)

/* An array may have any number of textures, and they see its later uploads. */
AW_API aw_status aw_texture_create(aw_array *array, const aw_texture_options *options,
                                   aw_texture **texture);

/* May wait for the device. A graph whose kernels were given the texture keeps it until its own end.
 */
AW_API void aw_texture_destroy(aw_texture *texture);

/* The cudaTextureObject_t for kernels on the array's device, valid until the texture is destroyed;
 * 0 for NULL. The T of tex2D<T> must have the array's number of channels, each a float or, where
 * integers are read as they are, of the array's type. */
AW_API uint64_t aw_texture_object(const aw_texture *texture);

#endif
