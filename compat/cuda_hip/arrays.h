/* CUDA's arrays, and their copies. */
#ifndef COMPAT_CUDA_HIP_ARRAYS_H
#define COMPAT_CUDA_HIP_ARRAYS_H

#include "cuda_hip.h"

struct cudaArray {
    resource resource;
    aw_array *array;
    cudaChannelFormatDesc format;
    cudaExtent extent;
    unsigned flags;
    bool is_level; /* then it is a part of its mipmapped array, and ends with that */
};

struct cudaMipmappedArray {
    resource resource;
    aw_array *array;
    unsigned count;
    cudaArray levels[];
};

static inline size_t bytes_per_texel(const cudaChannelFormatDesc *format) {
    return (size_t)(format->x + format->y + format->z + format->w) / CHAR_BIT;
}

/* Sets the layout's type and channels. */
cudaError_t read_format(const cudaChannelFormatDesc *format, aw_array_options *layout);

/* A place in an array or, if `array` is NULL, in memory. */
typedef struct copy_end {
    cudaArray_const_t array;
    const void *memory;
    size_t x_bytes, y, z, pitch, rows;
} copy_end;

typedef struct box_copy {
    copy_end to, from;
    size_t width, height, depth; /* in bytes, rows and slices */
    cudaMemcpyKind kind;
} box_copy;

cudaError_t copy_box(box_copy copied, cudaStream_t stream, bool is_async);

#endif
