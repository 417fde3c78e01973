/* Arrays of texels, and the textures and surfaces through which kernels use them.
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

typedef enum aw_array_shape {
    /* Two-dimensional, and read by the texture units of either vendor's GPU. Only this shape needs
     * AW_FEATURE_TEXTURES. The others use NVIDIA's units, and are sampled in software elsewhere. */
    AW_ARRAY_IMAGE = 0,
    AW_ARRAY_1D = 1,
    AW_ARRAY_2D = 2,
    AW_ARRAY_3D = 3,
    AW_ARRAY_1D_LAYERED = 4,
    AW_ARRAY_2D_LAYERED = 5,
    AW_ARRAY_CUBEMAP = 6, /* six square slices: +x, -x, +y, -y, +z and -z */
    AW_ARRAY_CUBEMAP_LAYERED = 7,
    AW_ARRAY_LINEAR = 8,  /* one row in the caller's memory, for tex1Dfetch */
    AW_ARRAY_PITCHED = 9, /* rows in the caller's memory, for tex2D */
} aw_array_shape;

enum {
    AW_ARRAY_FOR_SURFACES = 1, /* passed on to NVIDIA, whose manual requires it */
    AW_ARRAY_FOR_GATHER = 2,   /* tex2Dgather, from an AW_ARRAY_2D */
};

typedef struct aw_array_options {
    size_t struct_size;
    size_t width;  /* in texels; required. Every device takes 16384 each way. */
    size_t height; /* 0 means 1 */
    aw_channel_type type;
    int channels; /* 1, 2 or 4; 0 means 1 */
    /* Mipmap levels; 0 means 1. Level n is max(1, width >> n) by max(1, height >> n) by
     * max(1, depth >> n), and none comes after the level of one texel. */
    size_t levels;
    aw_array_shape shape;
    size_t depth, layers; /* for the shapes that have them; 0 means 1 */
    uint64_t flags;
    /* A linear or pitched array's texels, which must outlive its textures. NVIDIA wants the address
     * aligned to 512 bytes, and the pitch to 32. A pitch of 0 means that there are no gaps. */
    void *memory;
    size_t pitch;
} aw_array_options;
#define AW_ARRAY_OPTIONS(...) AW_OPTIONS_(aw_array_options, __VA_ARGS__)

/* The texels are kept in the device's own layout, and are not cleared. */
AW_API aw_status aw_array_create(aw_device *device, const aw_array_options *options,
                                 aw_array **array);

/* Makes an array of one level, which shares the texels of that level of `array`. */
AW_API aw_status aw_array_level(aw_array *array, size_t level, aw_array **view);

/* May wait for the device. The texels stay for as long as a texture or a view is made of them. */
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

/* One end of a copy: a place in an array or, if `array` is NULL, in memory. */
typedef struct aw_array_place {
    aw_array *array;
    size_t level, x_bytes, y, z; /* z counts slices, layers or faces */
    void *memory;
    size_t pitch, rows; /* bytes to the next row, and rows to the next slice; 0 means no gaps */
} aw_array_place;

/* Queues a copy of `depth` slices of `height` rows of `width` bytes, to or from an array, or
 * between two. The stream and the memory are as for an upload. A destination in ordinary host
 * memory is filled by the next wait. */
AW_API aw_status aw_array_copy_async(aw_stream *stream, const aw_array_place *to,
                                     const aw_array_place *from, size_t width, size_t height,
                                     size_t depth);

typedef enum aw_filter {
    AW_FILTER_NEAREST = 0,
    AW_FILTER_LINEAR = 1, /* only for values read as floats; a GPU's weights have 8 bits */
} aw_filter;

/* What lies outside the array. */
typedef enum aw_address_mode {
    AW_ADDRESS_CLAMP = 0,  /* the texel at the edge */
    AW_ADDRESS_BORDER = 1, /* `border`, or zeros */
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
    aw_address_mode address; /* along every axis */
    uint64_t flags;

    /* An AW_ARRAY_IMAGE takes none of the rest. */
    const aw_address_mode *axis_address; /* three, for x, y and z, in place of `address` */
    float border[4];                     /* or the bits of integers, where those are read */
    float level_bias;                    /* added to the level that a kernel asks for */
    const float *level_range;            /* the least and the most that the sum may be */
} aw_texture_options;
#define AW_TEXTURE_OPTIONS(...) AW_OPTIONS_(aw_texture_options, __VA_ARGS__)

/* An array may have any number of textures, and they see its later uploads. */
AW_API aw_status aw_texture_create(aw_array *array, const aw_texture_options *options,
                                   aw_texture **texture);

/* Makes a surface, through which kernels read and write the bytes of an array of one level, which
 * is not an image, linear or pitched. The next two calls take it as they take a texture. */
AW_API aw_status aw_surface_create(aw_array *array, aw_texture **surface);

/* May wait for the device. A graph whose kernels were given the texture keeps it until its own end.
 */
AW_API void aw_texture_destroy(aw_texture *texture);

/* The cudaTextureObject_t for kernels on the array's device, valid until the texture is destroyed;
 * 0 for NULL. The T of tex2D<T> must have the array's number of channels, each a float or, where
 * integers are read as they are, of the array's type. */
AW_API uint64_t aw_texture_object(const aw_texture *texture);

#endif
