/* The driver's names for arrays and textures, in HIP's form and then in CUDA's. */
#include "arrays.h"

#include <string.h>

/* What is no format gives one that is refused. */
static cudaChannelFormatDesc format_of(CUarray_format format, unsigned channels) {
    cudaChannelFormatKind kind = format >= CU_AD_FORMAT_HALF ? cudaChannelFormatKindFloat
                                 : format >= CU_AD_FORMAT_SIGNED_INT8
                                     ? cudaChannelFormatKindSigned
                                     : cudaChannelFormatKindUnsigned;
    static const int bits_of[] = {
        [CU_AD_FORMAT_UNSIGNED_INT8] = 8,   [CU_AD_FORMAT_SIGNED_INT8] = 8,
        [CU_AD_FORMAT_UNSIGNED_INT16] = 16, [CU_AD_FORMAT_SIGNED_INT16] = 16,
        [CU_AD_FORMAT_UNSIGNED_INT32] = 32, [CU_AD_FORMAT_SIGNED_INT32] = 32,
        [CU_AD_FORMAT_HALF] = 16,           [CU_AD_FORMAT_FLOAT] = 32};
    int bits = format < COUNT_OF(bits_of) && channels >= 1 && channels <= 4 ? bits_of[format] : 0;
    return cudaCreateChannelDesc(bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0,
                                 channels > 3 ? bits : 0, kind);
}

cudaError_t hipArray3DCreate(cudaArray_t *array, const CUDA_ARRAY3D_DESCRIPTOR *wanted) {
    NEED(wanted);
    cudaChannelFormatDesc format = format_of(wanted->Format, wanted->NumChannels);
    return cudaMalloc3DArray(array, &format,
                             make_cudaExtent(wanted->Width, wanted->Height, wanted->Depth),
                             wanted->Flags);
}

cudaError_t hipArrayCreate(cudaArray_t *array, const CUDA_ARRAY_DESCRIPTOR *wanted) {
    NEED(wanted);
    cudaChannelFormatDesc format = format_of(wanted->Format, wanted->NumChannels);
    return cudaMallocArray(array, &format, wanted->Width, wanted->Height, 0);
}

cudaError_t hipArrayDestroy(cudaArray_t array) { return cudaFreeArray(array); }

cudaError_t hipMipmappedArrayCreate(cudaMipmappedArray_t *mipmap, CUDA_ARRAY3D_DESCRIPTOR *wanted,
                                    unsigned levels) {
    NEED(wanted);
    cudaChannelFormatDesc format = format_of(wanted->Format, wanted->NumChannels);
    return cudaMallocMipmappedArray(mipmap, &format,
                                    make_cudaExtent(wanted->Width, wanted->Height, wanted->Depth),
                                    levels, wanted->Flags);
}

cudaError_t hipMipmappedArrayGetLevel(cudaArray_t *array, cudaMipmappedArray_t mipmap,
                                      unsigned level) {
    return cudaGetMipmappedArrayLevel(array, mipmap, level);
}

cudaError_t hipMipmappedArrayDestroy(cudaMipmappedArray_t mipmap) {
    return cudaFreeMipmappedArray(mipmap);
}

static cudaError_t no_copy(void) { return refuse(cudaErrorInvalidValue, "the copy is NULL"); }

/* The four structs for copies have fields of the same names, so macros read them. An end of no
 * known type has no memory, and is refused. Host memory is 1 to both vendors, and a device's 2. */
#define END_OF(copy, side, in_array, unified, slice, slice_rows)                          \
    {                                                                                     \
        (copy)->side##MemoryType == (in_array) ? (cudaArray_t)(copy)->side##Array : NULL, \
            (copy)->side##MemoryType == 1 ? (copy)->side##Host                            \
            : (copy)->side##MemoryType == 2 || (copy)->side##MemoryType == (unified)      \
                ? (const void *)(uintptr_t)(copy)->side##Device                           \
                : NULL,                                                                   \
            (copy)->side##XInBytes, (copy)->side##Y, slice,                               \
            (copy)->side##Pitch ? (copy)->side##Pitch : (copy)->WidthInBytes, slice_rows  \
    }
#define COPY_2D(in_array, unified, stream, is_async)                                             \
    (!copy ? no_copy()                                                                           \
           : copy_box((box_copy){END_OF(copy, dst, in_array, unified, 0, 0),                     \
                                 END_OF(copy, src, in_array, unified, 0, 0), copy->WidthInBytes, \
                                 copy->Height, 1, cudaMemcpyDefault},                            \
                      stream, is_async))
#define COPY_3D(in_array, unified, stream, is_async)                                              \
    (!copy                                                                                        \
         ? no_copy()                                                                              \
         : copy_box((box_copy){END_OF(copy, dst, in_array, unified, copy->dstZ,                   \
                                      copy->dstHeight ? copy->dstHeight : copy->Height),          \
                               END_OF(copy, src, in_array, unified, copy->srcZ,                   \
                                      copy->srcHeight ? copy->srcHeight : copy->Height),          \
                               copy->WidthInBytes, copy->Height, copy->Depth, cudaMemcpyDefault}, \
                    stream, is_async))

cudaError_t hipMemcpyParam2D(const hip_Memcpy2D *copy) {
    return COPY_2D(hipMemoryTypeArray, hipMemoryTypeUnified, NULL, false);
}

cudaError_t hipMemcpyParam2DAsync(const hip_Memcpy2D *copy, cudaStream_t stream) {
    return COPY_2D(hipMemoryTypeArray, hipMemoryTypeUnified, stream, true);
}

cudaError_t hipDrvMemcpy3D(const HIP_MEMCPY3D *copy) {
    return COPY_3D(hipMemoryTypeArray, hipMemoryTypeUnified, NULL, false);
}

cudaError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D *copy, cudaStream_t stream) {
    return COPY_3D(hipMemoryTypeArray, hipMemoryTypeUnified, stream, true);
}

/* Gives the texels' format too. */
static cudaError_t read_resource(const HIP_RESOURCE_DESC *given, cudaResourceDesc *texels,
                                 cudaChannelFormatDesc *format) {
    NEED(given);
    *texels = (cudaResourceDesc){.resType = (cudaResourceType)given->resType};
    switch (given->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        texels->res.array.array = given->res.array.hArray;
        return cudaGetChannelDesc(format, texels->res.array.array);
    case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
        texels->res.mipmap.mipmap = given->res.mipmap.hMipmappedArray;
        DO(resource_check(texels->res.mipmap.mipmap, "mipmapped array"));
        return cudaGetChannelDesc(format, texels->res.mipmap.mipmap->levels);
    case CU_RESOURCE_TYPE_LINEAR:
        *format = format_of(given->res.linear.format, given->res.linear.numChannels);
        texels->res.linear.devPtr = given->res.linear.devPtr;
        texels->res.linear.desc = *format;
        texels->res.linear.sizeInBytes = given->res.linear.sizeInBytes;
        return cudaSuccess;
    case CU_RESOURCE_TYPE_PITCH2D:
        *format = format_of(given->res.pitch2D.format, given->res.pitch2D.numChannels);
        texels->res.pitch2D.devPtr = given->res.pitch2D.devPtr;
        texels->res.pitch2D.desc = *format;
        texels->res.pitch2D.width = given->res.pitch2D.width;
        texels->res.pitch2D.height = given->res.pitch2D.height;
        texels->res.pitch2D.pitchInBytes = given->res.pitch2D.pitchInBytes;
        return cudaSuccess;
    }
    return refuse(cudaErrorInvalidValue, "there is no type of resource %d", (int)given->resType);
}

cudaError_t hipTexObjectCreate(cudaTextureObject_t *texture, const HIP_RESOURCE_DESC *texels,
                               const CUDA_TEXTURE_DESC *sampling,
                               const CUDA_RESOURCE_VIEW_DESC *view) {
    NEED(sampling);
    cudaResourceDesc read;
    cudaChannelFormatDesc format = {0};
    unsigned flags = sampling->flags;
    DO(read_resource(texels, &read, &format));
    DO(check_flags(flags, CU_TRSF_READ_AS_INTEGER | CU_TRSF_NORMALIZED_COORDINATES | CU_TRSF_SRGB |
                              CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION | CU_TRSF_SEAMLESS_CUBEMAP));
    /* The driver never turns 32-bit integers into floats. */
    bool is_as_stored = flags & CU_TRSF_READ_AS_INTEGER || format.x == 32;
    cudaTextureDesc wanted = {.filterMode = (cudaTextureFilterMode)sampling->filterMode,
                              .readMode = is_as_stored ? cudaReadModeElementType
                                                       : cudaReadModeNormalizedFloat,
                              .sRGB = (flags & CU_TRSF_SRGB) != 0,
                              .normalizedCoords = (flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
                              .mipmapFilterMode = (cudaTextureFilterMode)sampling->mipmapFilterMode,
                              .mipmapLevelBias = sampling->mipmapLevelBias,
                              .minMipmapLevelClamp = sampling->minMipmapLevelClamp,
                              .maxMipmapLevelClamp = sampling->maxMipmapLevelClamp,
                              .seamlessCubemap = (flags & CU_TRSF_SEAMLESS_CUBEMAP) != 0};
    memcpy(wanted.addressMode, sampling->addressMode, sizeof wanted.addressMode);
    memcpy(wanted.borderColor, sampling->borderColor, sizeof wanted.borderColor);
    return cudaCreateTextureObject(texture, &read, &wanted, (const cudaResourceViewDesc *)view);
}

cudaError_t hipTexObjectDestroy(cudaTextureObject_t texture) {
    return cudaDestroyTextureObject(texture);
}

CUresult cuArrayCreate(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *wanted) {
    return driver_result(hipArrayCreate((cudaArray_t *)array, wanted));
}

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *wanted) {
    return driver_result(hipArray3DCreate((cudaArray_t *)array, wanted));
}

CUresult cuArrayDestroy(CUarray array) { return driver_result(cudaFreeArray((cudaArray_t)array)); }

CUresult cuMipmappedArrayCreate(CUmipmappedArray *mipmap, const CUDA_ARRAY3D_DESCRIPTOR *wanted,
                                unsigned levels) {
    return driver_result(hipMipmappedArrayCreate((cudaMipmappedArray_t *)mipmap,
                                                 (CUDA_ARRAY3D_DESCRIPTOR *)wanted, levels));
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray mipmap, unsigned level) {
    return driver_result(
        cudaGetMipmappedArrayLevel((cudaArray_t *)array, (cudaMipmappedArray_t)mipmap, level));
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
    return driver_result(cudaFreeMipmappedArray((cudaMipmappedArray_t)mipmap));
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy) {
    return driver_result(COPY_2D(CU_MEMORYTYPE_ARRAY, CU_MEMORYTYPE_UNIFIED, NULL, false));
}

CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy) { return cuMemcpy2D(copy); }

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) {
    return driver_result(COPY_2D(CU_MEMORYTYPE_ARRAY, CU_MEMORYTYPE_UNIFIED, stream, true));
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *copy) {
    return driver_result(COPY_3D(CU_MEMORYTYPE_ARRAY, CU_MEMORYTYPE_UNIFIED, NULL, false));
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream) {
    return driver_result(COPY_3D(CU_MEMORYTYPE_ARRAY, CU_MEMORYTYPE_UNIFIED, stream, true));
}

static const HIP_RESOURCE_DESC *as_hips(const CUDA_RESOURCE_DESC *given, HIP_RESOURCE_DESC *copy) {
    _Static_assert(sizeof *given == sizeof *copy, "they differ only in their fields' types");
    return given ? memcpy(copy, given, sizeof *copy) : NULL;
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *texels,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view) {
    HIP_RESOURCE_DESC copy;
    return driver_result(hipTexObjectCreate(texture, as_hips(texels, &copy), sampling, view));
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
    return driver_result(cudaDestroyTextureObject(texture));
}

static cudaError_t create_surface(CUsurfObject *surface, const HIP_RESOURCE_DESC *texels) {
    cudaResourceDesc read;
    DO(read_resource(texels, &read, &(cudaChannelFormatDesc){0}));
    return cudaCreateSurfaceObject(surface, &read);
}

CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *texels) {
    HIP_RESOURCE_DESC copy;
    return driver_result(create_surface(surface, as_hips(texels, &copy)));
}

CUresult cuSurfObjectDestroy(CUsurfObject surface) {
    return driver_result(cudaDestroySurfaceObject(surface));
}
