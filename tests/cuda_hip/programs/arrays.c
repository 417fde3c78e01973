/* Arrays, their copies, and the objects that are made of them. */
#include "expect.h"

#include <cuda_runtime.h>
#include <string.h>

enum { W = 6, H = 5, D = 3, ROW = W * sizeof(int) };

static int numbers[D][H][W], got[D][H][W];
static struct cudaChannelFormatDesc format;

static void rows(cudaStream_t stream) {
    cudaArray_t a, b;
    OK(cudaMallocArray(&a, &format, W, H, 0));
    OK(cudaMallocArray(&b, &format, W, H, cudaArraySurfaceLoadStore));
    OK(cudaMemcpy2DToArray(a, 0, 0, numbers[0], ROW, ROW, H, cudaMemcpyHostToDevice));
    OK(cudaMemcpy2DToArrayAsync(b, 0, 0, numbers[1], ROW, ROW, H, cudaMemcpyHostToDevice, stream));
    OK(cudaMemcpy2DArrayToArray(b, 4, 2, a, 8, 1, 12, 2, cudaMemcpyDeviceToDevice));
    OK(cudaMemcpy2DFromArray(got, ROW, b, 0, 0, ROW, H, cudaMemcpyDeviceToHost));
    for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++)
            OK(got[0][y][x] -
               (x >= 1 && x < 4 && y >= 2 && y < 4 ? numbers[0][y - 1][x + 1] : numbers[1][y][x]));
    OK(cudaMemcpy2DFromArrayAsync(got, ROW, a, 4, 3, 4, 2, cudaMemcpyDeviceToHost, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(got[0][1][0], numbers[0][4][1]);

    /* A run of bytes goes on from one row to the next. */
    OK(cudaMemcpyToArray(a, 8, 1, numbers[2], 3 * ROW, cudaMemcpyHostToDevice));
    OK(cudaMemcpyFromArray(got, a, 0, 0, H * ROW, cudaMemcpyDeviceToHost));
    EXPECT(memcmp(&got[0][1][2], numbers[2], 3 * ROW), 0);
    EXPECT(got[0][1][1], numbers[0][1][1]);
    EXPECT(got[0][4][2], numbers[0][4][2]);
    EXPECT(cudaMemcpy2DToArray(a, 4, 0, numbers, ROW, ROW, 1, cudaMemcpyHostToDevice),
           cudaErrorInvalidValue);

    struct cudaResourceDesc texels = {.resType = cudaResourceTypeArray, .res.array.array = b}, told;
    struct cudaTextureDesc sampling = {.addressMode = {cudaAddressModeBorder}}, kept;
    cudaTextureObject_t texture;
    cudaSurfaceObject_t surface;
    OK(cudaCreateTextureObject(&texture, &texels, &sampling, NULL));
    OK(cudaCreateSurfaceObject(&surface, &texels));
    OK(cudaGetTextureObjectResourceDesc(&told, texture));
    OK(cudaGetTextureObjectTextureDesc(&kept, texture));
    EXPECT(told.res.array.array == b && kept.addressMode[0] == cudaAddressModeBorder, 1);
    OK(cudaDestroyTextureObject(texture));
    OK(cudaDestroySurfaceObject(surface));
    sampling.filterMode = cudaFilterModeLinear;
    EXPECT(cudaCreateTextureObject(&texture, &texels, &sampling, NULL) != cudaSuccess, 1);
    OK(cudaFreeArray(a));
    OK(cudaFreeArray(b));
}

static void volumes(cudaStream_t stream) {
    cudaArray_t array;
    struct cudaPitchedPtr memory;
    struct cudaExtent texels = make_cudaExtent(W, H, D), bytes = make_cudaExtent(ROW, H, D);
    OK(cudaMalloc3DArray(&array, &format, texels, 0));
    OK(cudaMalloc3D(&memory, bytes));
    OK(cudaMemset3D(memory, 0, bytes));
    OK(cudaMemset3DAsync(memory, 1, make_cudaExtent(4, 2, 2), stream));
    struct cudaMemcpy3DParms in = {.srcPtr = make_cudaPitchedPtr(numbers, ROW, W, H),
                                   .dstArray = array,
                                   .extent = texels,
                                   .kind = cudaMemcpyDefault};
    struct cudaMemcpy3DParms part = {.srcArray = array,
                                     .srcPos = {1, 2, 0},
                                     .dstPtr = memory,
                                     .dstPos = {2, 1, 1},
                                     .extent = {3, 2, 2},
                                     .kind = cudaMemcpyDeviceToDevice};
    struct cudaMemcpy3DParms out = {.srcPtr = memory,
                                    .dstPtr = {got, ROW, W, H},
                                    .extent = bytes,
                                    .kind = cudaMemcpyDeviceToHost};
    OK(cudaMemcpy3D(&in));
    OK(cudaMemcpy3DAsync(&part, stream));
    OK(cudaMemcpy3D(&out));
    for (int i = 0; i < W * H * D; i++) {
        int x = i % W, y = i / W % H, z = i / W / H;
        int filled = x < 1 && y < 2 && z < 2 ? 0x01010101 : 0;
        OK(got[z][y][x] -
           (x >= 2 && x < 5 && y >= 1 && y < 3 && z >= 1 ? numbers[z - 1][y + 1][x - 1] : filled));
    }
    part.srcPos.z = 2;
    EXPECT(cudaMemcpy3D(&part), cudaErrorInvalidValue);
    OK(cudaFreeArray(array));
    OK(cudaFree(memory.ptr));
}

static void levels(void) {
    cudaMipmappedArray_t mipmap;
    cudaArray_t level;
    struct cudaExtent extent;
    struct cudaChannelFormatDesc told;
    unsigned flags;
    OK(cudaMallocMipmappedArray(&mipmap, &format, make_cudaExtent(W, H, D), 3, cudaArrayLayered));
    OK(cudaGetMipmappedArrayLevel(&level, mipmap, 1));
    OK(cudaArrayGetInfo(&told, &extent, &flags, level));
    EXPECT(100 * extent.width + 10 * extent.height + extent.depth, 323);
    OK(cudaGetChannelDesc(&told, level));
    EXPECT(told.x, 32);
    EXPECT(cudaGetMipmappedArrayLevel(&level, mipmap, 3), cudaErrorInvalidValue);
    OK(cudaFreeMipmappedArray(mipmap));
    told.y = told.z = 32;
    EXPECT(cudaMallocArray(&level, &told, W, H, 0), cudaErrorInvalidChannelDescriptor);
}

int main(void) {
    cudaStream_t stream;
    for (int i = 0; i < W * H * D; i++) numbers[i / W / H][i / W % H][i % W] = i + 1;
    format = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindSigned);
    OK(cudaStreamCreate(&stream));
    rows(stream);
    volumes(stream);
    levels();
    OK(cudaStreamDestroy(stream));
    OK(cudaDeviceReset());
}
