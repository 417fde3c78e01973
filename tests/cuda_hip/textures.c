/* The drivers' names for arrays and textures, and their objects in kernels compiled at run time. */
#include "checks.h"

#include <hip/hip_runtime.h>

static const unsigned char texels[2][4] = {{0, 51, 102, 153}, {204, 255, 0, 51}};
static const CUDA_ARRAY_DESCRIPTOR flat = {4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
static const CUDA_TEXTURE_DESC blending = {.filterMode = CU_TR_FILTER_MODE_LINEAR,
                                           .flags = CU_TRSF_NORMALIZED_COORDINATES,
                                           .maxMipmapLevelClamp = 1};

/* In steps of 1/255. */
static int read_at(uint64_t texture, float x, float y, float level) {
    static const char source[] =
        "extern \"C\" __global__ void read(cudaTextureObject_t t, float x, float y, float level,"
        "                                  float *out) {"
        "    *out = level ? tex2DLod<float>(t, x, y, level) : tex2D<float>(t, x, y); }";
    aw_stream *stream = aw_compat_stream(NULL);
    aw_module *module;
    aw_kernel *kernel;
    float *out, value;
    WORKS(cudaMalloc((void **)&out, sizeof *out));
    OK(aw_module_compile(aw_stream_device(stream),
                         AW_COMPILE_OPTIONS(.source = source, .kernels = AW_NAMES("read")),
                         &module));
    OK(aw_module_kernel(module, "read", &kernel));
    OK(aw_launch(stream, kernel, AW_SHAPE(.grid = {1}, .block = {1}),
                 AW_ARGS(texture, x, y, level, out)));
    WORKS(cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost));
    WORKS(cudaFree(out));
    aw_module_destroy(module);
    return (int)(value * 255 + 0.25f);
}

static void check_hips_names(void) {
    CUDA_ARRAY3D_DESCRIPTOR wanted = {4, 2, 0, flat.Format, 1, 0};
    hipMipmappedArray_t mipmap;
    hipArray_t first, second, plain;
    hipTextureObject_t texture;
    WORKS(hipMipmappedArrayCreate(&mipmap, &wanted, 2));
    WORKS(hipMipmappedArrayGetLevel(&first, mipmap, 0));
    WORKS(hipMipmappedArrayGetLevel(&second, mipmap, 1));
    hip_Memcpy2D rows = {.srcMemoryType = hipMemoryTypeHost,
                         .srcHost = texels,
                         .srcPitch = 4,
                         .dstMemoryType = hipMemoryTypeArray,
                         .dstArray = first,
                         .WidthInBytes = 4,
                         .Height = 2};
    WORKS(hipMemcpyParam2DAsync(&rows, NULL));
    HIP_MEMCPY3D corner = {.srcMemoryType = hipMemoryTypeArray,
                           .srcArray = first,
                           .srcY = 1,
                           .dstMemoryType = hipMemoryTypeArray,
                           .dstArray = second,
                           .WidthInBytes = 2,
                           .Height = 1,
                           .Depth = 1};
    WORKS(hipDrvMemcpy3DAsync(&corner, NULL));
    HIP_RESOURCE_DESC resource = {HIP_RESOURCE_TYPE_MIPMAPPED_ARRAY, .res.mipmap = {mipmap}};
    WORKS(hipTexObjectCreate(&texture, &resource, &blending, NULL));
    assert_int_equal(read_at(texture, 0.5f, 0.25f, 0), 76);
    assert_int_equal(read_at(texture, 1.75f, 0.5f, 5), 255);
    WORKS(hipTexObjectDestroy(texture));
    REFUSES(hipErrorInvalidValue, "no texture object", hipTexObjectDestroy(texture));

    corner.dstArray = first, corner.dstY = 1, corner.dstXInBytes = 1;
    REFUSES(hipErrorInvalidValue, "overlap", hipDrvMemcpy3D(&corner));
    rows.dstY = 1;
    REFUSES(hipErrorInvalidValue, "runs past", hipMemcpyParam2D(&rows));
    WORKS(hipMipmappedArrayDestroy(mipmap));

    WORKS(hipArrayCreate(&plain, &flat));
    WORKS(hipArrayDestroy(plain));
    wanted.Flags = CUDA_ARRAY3D_CUBEMAP, wanted.Depth = 6;
    REFUSES(hipErrorInvalidValue, "square", hipArray3DCreate(&plain, &wanted));
}

TEST(textures_under_hips_names_work_in_kernels_compiled_at_run_time) { check_hips_names(); }
TEST(two_devices_of_amds_sample_textures_in_software) {
    for (int device = 1; device >= 0; device--) {
        WORKS(cudaSetDevice(device));
        check_hips_names();
    }
}

TEST(textures_under_the_drivers_names) {
    CUDA_ARRAY3D_DESCRIPTOR wanted = {4, 2, 0, flat.Format, 1, CUDA_ARRAY3D_SURFACE_LDST};
    CUarray a, b, level;
    CUmipmappedArray mipmap;
    CUtexObject texture;
    CUsurfObject surface;
    unsigned char got[2][4] = {{0}};
    WORKS(cudaFree(NULL));
    WORKS(cuArrayCreate(&a, &flat));
    WORKS(cuArray3DCreate(&b, &wanted));
    WORKS(cuMipmappedArrayCreate(&mipmap, &wanted, 99));
    WORKS(cuMipmappedArrayGetLevel(&level, mipmap, 2));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "no level 3", cuMipmappedArrayGetLevel(&level, mipmap, 3));

    CUDA_MEMCPY2D in = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                        .srcHost = texels,
                        .srcPitch = 4,
                        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                        .dstArray = a,
                        .WidthInBytes = 4,
                        .Height = 2};
    CUDA_MEMCPY3D across = {.srcMemoryType = CU_MEMORYTYPE_ARRAY,
                            .srcArray = a,
                            .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                            .dstArray = b,
                            .WidthInBytes = 4,
                            .Height = 2,
                            .Depth = 1};
    WORKS(cuMemcpy2DAsync(&in, NULL));
    WORKS(cuMemcpy3DAsync(&across, NULL));
    WORKS(cudaMemcpyToArrayAsync((cudaArray_t)b, 3, 0, texels[1], 2, cudaMemcpyDefault, NULL));
    WORKS(cudaMemcpyFromArrayAsync(got, (cudaArray_t)b, 0, 0, 8, cudaMemcpyDefault, NULL));
    assert_memory_equal(got, ((unsigned char[]){0, 51, 102, 204, 255, 255, 0, 51}), 8);

    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY, .res.array = {b}};
    WORKS(cuTexObjectCreate(&texture, &resource, &blending, NULL));
    WORKS(cuSurfObjectCreate(&surface, &resource));
    assert_int_equal(read_at(texture, 0.875f, 0.25f, 0), 204);
    WORKS(cuMemcpy3D(&across));
    assert_int_equal(read_at(texture, 0.875f, 0.25f, 0), 153);
    WORKS(cuTexObjectDestroy(texture));
    WORKS(cuSurfObjectDestroy(surface));
    CUDA_TEXTURE_DESC in_srgb = {.flags = CU_TRSF_SRGB};
    REFUSES(CUDA_ERROR_NOT_SUPPORTED, "sRGB",
            cuTexObjectCreate(&texture, &resource, &in_srgb, NULL));

    in.srcMemoryType = 0;
    REFUSES(CUDA_ERROR_INVALID_VALUE, "NULL", cuMemcpy2D(&in));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "NULL", cuMemcpy2DUnaligned(NULL));
    WORKS(cuMipmappedArrayDestroy(mipmap));
    WORKS(cuArrayDestroy(a));
    WORKS(cuArrayDestroy(b));
}

TEST(textures_and_arrays_end_with_their_context) {
    cudaArray_t array, level;
    cudaMipmappedArray_t mipmap;
    cudaTextureObject_t texture;
    cudaChannelFormatDesc format = cudaCreateChannelDesc(8, 0, 0, 0, cudaChannelFormatKindSigned);
    WORKS(cudaMallocArray(&array, &format, 4, 0, 0));
    WORKS(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(4, 4, 0), 2, 0));
    WORKS(cudaGetMipmappedArrayLevel(&level, mipmap, 1));
    cudaResourceDesc resource = {cudaResourceTypeArray, .res.array = {level}};
    WORKS(cudaCreateTextureObject(&texture, &resource, &(cudaTextureDesc){0}, NULL));
    WORKS(cudaDeviceReset());
    REFUSES(cudaErrorInvalidResourceHandle, "reset", cudaGetChannelDesc(&format, array));
    REFUSES(cudaErrorInvalidResourceHandle, "reset", cudaGetChannelDesc(&format, level));
    REFUSES(cudaErrorInvalidValue, "no texture object", cudaDestroyTextureObject(texture));
    WORKS(cudaFreeArray(array));
    WORKS(cudaFreeMipmappedArray(mipmap));
}
