/* Each kind of memory, and copies and fills. */
#include "expect.h"

#include <cuda_runtime.h>
#include <stdint.h>
#include <string.h>

enum { N = 1000, WIDTH = 13, HEIGHT = 7 };

static int type_of(const void *pointer) {
    struct cudaPointerAttributes attributes;
    OK(cudaPointerGetAttributes(&attributes, pointer));
    return (int)attributes.type;
}

static long long sum(const unsigned char *bytes, size_t count) {
    long long total = 0;
    while (count--) total += *bytes++;
    return total;
}

static void round_trip(void) {
    unsigned char plain[N], back[N] = {0}, *pinned, *first, *second;
    for (int i = 0; i < N; i++) plain[i] = (unsigned char)(i % 251);
    OK(cudaMallocHost((void **)&pinned, N));
    OK(cudaMalloc((void **)&first, N));
    OK(cudaMalloc((void **)&second, N));
    EXPECT(type_of(plain), cudaMemoryTypeUnregistered);
    EXPECT(type_of(pinned + 1), cudaMemoryTypeHost);
    EXPECT(type_of(first + N - 1), cudaMemoryTypeDevice);

    OK(cudaMemcpy(pinned, plain, N, cudaMemcpyHostToHost));
    OK(cudaMemcpyAsync(first, pinned, N, cudaMemcpyHostToDevice, 0));
    OK(cudaMemcpy(second, first, N, cudaMemcpyDeviceToDevice));
    OK(cudaMemset(first, 0, N));
    OK(cudaMemcpyPeer(first, 0, second, 0, N));
    OK(cudaMemsetAsync(second, 0, N, 0));
    OK(cudaMemcpyPeerAsync(second, 0, first, 0, N, 0));
    /* Into ordinary memory, even this one has finished when it returns. */
    OK(cudaMemcpyAsync(back, second, N, cudaMemcpyDefault, 0));
    EXPECT(memcmp(back, plain, N), 0);

    OK(cudaMemset(second + 3, 0x1ff, 5)); /* only the value's low byte counts */
    OK(cudaMemcpy(back, second, N, cudaMemcpyDeviceToHost));
    EXPECT(sum(back, 10), 0 + 1 + 2 + 5 * 255 + 8 + 9);
    EXPECT(cudaMemcpy(NULL, NULL, 0, cudaMemcpyHostToDevice), cudaSuccess);
    EXPECT(cudaMemcpy(first, plain, N, (enum cudaMemcpyKind)9), cudaErrorInvalidMemcpyDirection);
    EXPECT(cudaMemcpy(first, NULL, N, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
    EXPECT(cudaFree(plain), cudaErrorInvalidValue);
    OK(cudaFree(first));
    OK(cudaFree(second));
    OK(cudaFreeHost(pinned));
}

static void rows(void) {
    unsigned char image[HEIGHT][WIDTH], back[HEIGHT][WIDTH + 2] = {{0}}, *device;
    size_t pitch = 0;
    memset(image, 1, sizeof image);
    OK(cudaMallocPitch((void **)&device, &pitch, WIDTH, HEIGHT));
    EXPECT(pitch >= WIDTH, 1);
    OK(cudaMemcpy2DAsync(device, pitch, image, WIDTH, WIDTH, HEIGHT, cudaMemcpyHostToDevice, 0));
    OK(cudaMemset2D(device + pitch + 2, pitch, 10, 3, 5));
    OK(cudaMemset2DAsync(device + WIDTH - 1, pitch, 100, 1, HEIGHT, 0));
    OK(cudaMemcpy2D(back, WIDTH + 2, device, pitch, WIDTH, HEIGHT, cudaMemcpyDeviceToHost));
    EXPECT(sum(back[0], sizeof back), WIDTH * HEIGHT + 9 * 3 * 5 + 99 * HEIGHT);
    EXPECT(back[5][4], 10);
    EXPECT(back[6][4], 1);
    EXPECT(cudaMemcpy2D(back, WIDTH - 1, device, pitch, WIDTH, HEIGHT, cudaMemcpyDeviceToHost),
           cudaErrorInvalidPitchValue);
    OK(cudaFree(device));
}

static void fill_through_the_device(unsigned char *host) {
    void *for_kernels = NULL;
    OK(cudaHostGetDevicePointer(&for_kernels, host + 8, 0));
    memset(host, 0, N);
    OK(cudaMemset(for_kernels, 3, 10));
    EXPECT(sum(host, N), 30);
    EXPECT(host[8], 3);
}

static void mapped_and_registered(void) {
    static _Alignas(4096) unsigned char own[1 << 16];
    unsigned char *mapped;
    OK(cudaHostAlloc((void **)&mapped, N, cudaHostAllocMapped));
    fill_through_the_device(mapped);
    OK(cudaFreeHost(mapped));

    OK(cudaHostRegister(own, sizeof own, cudaHostRegisterMapped));
    EXPECT(type_of(own), cudaMemoryTypeHost);
    fill_through_the_device(own);
    EXPECT(cudaHostRegister(own, sizeof own, 0), cudaErrorHostMemoryAlreadyRegistered);
    OK(cudaHostUnregister(own));
    EXPECT(cudaHostUnregister(own), cudaErrorHostMemoryNotRegistered);
}

static uint64_t figure(cudaMemPool_t pool, enum cudaMemPoolAttr which) {
    uint64_t bytes = 1;
    OK(cudaMemPoolGetAttribute(pool, which, &bytes));
    return bytes;
}

static void pools(void) {
    cudaMemPool_t pool;
    uint64_t keep = 1 << 30;
    int *number, back = 0;
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    EXPECT(figure(pool, cudaMemPoolAttrReleaseThreshold), 0);
    OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
    EXPECT(figure(pool, cudaMemPoolAttrReleaseThreshold), keep);
    OK(cudaMallocAsync((void **)&number, 1 << 20, 0));
    OK(cudaMemsetAsync(number, 1, 1 << 20, 0));
    OK(cudaMemcpy(&back, number + 100, sizeof back, cudaMemcpyDeviceToHost));
    EXPECT(back, 0x01010101);
    EXPECT(figure(pool, cudaMemPoolAttrUsedMemCurrent), 1 << 20);
    OK(cudaFreeAsync(number, 0));
    OK(cudaDeviceSynchronize());
    EXPECT(figure(pool, cudaMemPoolAttrUsedMemCurrent), 0);
    EXPECT(figure(pool, cudaMemPoolAttrUsedMemHigh), 1 << 20);
    EXPECT(figure(pool, cudaMemPoolAttrReservedMemCurrent) >= 1 << 20, 1);
    OK(cudaMemPoolTrimTo(pool, 0));
    EXPECT(figure(pool, cudaMemPoolAttrReservedMemCurrent), 0);

    OK(cudaMallocAsync((void **)&number, 64, 0));
    EXPECT(cudaFree(number), cudaSuccess);
}

static void limits(void) {
    size_t free_bytes = 0, total_bytes = 0;
    void *pointer = &pointer;
    OK(cudaMemGetInfo(&free_bytes, &total_bytes));
    EXPECT(free_bytes > 0 && free_bytes <= total_bytes, 1);
    EXPECT(cudaMalloc(&pointer, 0), cudaSuccess);
    EXPECT(pointer == NULL, 1);
    EXPECT(cudaMalloc(&pointer, (size_t)1 << 50), cudaErrorMemoryAllocation);
    EXPECT(cudaGetLastError(), cudaErrorMemoryAllocation);
}

int main(void) {
    round_trip();
    rows();
    mapped_and_registered();
    pools();
    limits();
}
