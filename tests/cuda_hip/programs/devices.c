/* Devices, their properties, errors and resets. */
#include "expect.h"

#include <cuda_runtime.h>
#include <string.h>

static int attribute(enum cudaDeviceAttr which) {
    int value = -1;
    OK(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

static void properties(void) {
    struct cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    puts(device.name);
    EXPECT(SHOW(device.totalGlobalMem) > 1 << 20, 1);
    EXPECT(device.major, attribute(cudaDevAttrComputeCapabilityMajor));
    EXPECT(device.minor, attribute(cudaDevAttrComputeCapabilityMinor));
    EXPECT(device.multiProcessorCount, attribute(cudaDevAttrMultiProcessorCount));
    EXPECT(device.warpSize, attribute(cudaDevAttrWarpSize));
    EXPECT(device.warpSize == 32 || device.warpSize == 64, 1);
    EXPECT(device.l2CacheSize, attribute(cudaDevAttrL2CacheSize));
    EXPECT(device.sharedMemPerBlock, attribute(cudaDevAttrMaxSharedMemoryPerBlock));
    EXPECT(device.sharedMemPerBlockOptin, attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
    EXPECT(device.maxThreadsPerBlock, 1024);
    EXPECT(device.maxThreadsPerBlock, attribute(cudaDevAttrMaxThreadsPerBlock));
    EXPECT(device.maxThreadsDim[0], attribute(cudaDevAttrMaxBlockDimX));
    EXPECT(device.maxThreadsDim[1], attribute(cudaDevAttrMaxBlockDimY));
    EXPECT(device.maxThreadsDim[2], attribute(cudaDevAttrMaxBlockDimZ));
    EXPECT(device.maxGridSize[0], attribute(cudaDevAttrMaxGridDimX));
    EXPECT(device.maxGridSize[1], attribute(cudaDevAttrMaxGridDimY));
    EXPECT(device.maxGridSize[2], attribute(cudaDevAttrMaxGridDimZ));
    EXPECT(device.pciDomainID, attribute(cudaDevAttrPciDomainId));
    EXPECT(device.pciBusID, attribute(cudaDevAttrPciBusId));
    EXPECT(device.pciDeviceID, attribute(cudaDevAttrPciDeviceId));
    EXPECT(device.integrated, attribute(cudaDevAttrIntegrated));
    EXPECT(device.unifiedAddressing, attribute(cudaDevAttrUnifiedAddressing));
    EXPECT(device.canMapHostMemory, attribute(cudaDevAttrCanMapHostMemory));
    EXPECT(device.managedMemory, attribute(cudaDevAttrManagedMemory));
    EXPECT(device.memoryPoolsSupported, attribute(cudaDevAttrMemoryPoolsSupported));
    EXPECT(device.regsPerBlock, attribute(cudaDevAttrMaxRegistersPerBlock));
    EXPECT(device.memoryBusWidth, attribute(cudaDevAttrGlobalMemoryBusWidth));
    EXPECT(device.maxThreadsPerMultiProcessor, attribute(cudaDevAttrMaxThreadsPerMultiProcessor));
    EXPECT(device.maxThreadsPerMultiProcessor >= device.maxThreadsPerBlock, 1);
    EXPECT(SHOW(attribute(cudaDevAttrComputeMode)) == cudaComputeModeProhibited, 0);
    SHOW(attribute(cudaDevAttrClockRate));
    SHOW(attribute(cudaDevAttrMemoryClockRate));

    char address[32] = "?";
    OK(cudaDeviceGetPCIBusId(address, sizeof address, 0));
    const char *bus = strchr(address, ':');
    EXPECT(bus ? strtol(bus + 1, NULL, 16) : 0, device.pciBusID);
}

static void errors(int count) {
    EXPECT(cudaSetDevice(count), cudaErrorInvalidDevice);
    OK(cudaDeviceSynchronize()); /* a success does not clear it */
    EXPECT(cudaPeekAtLastError(), cudaErrorInvalidDevice);
    EXPECT(cudaGetLastError(), cudaErrorInvalidDevice);
    EXPECT(cudaGetLastError(), cudaSuccess);
    EXPECT(strcmp(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue"), 0);
    EXPECT(strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory"), 0);
    EXPECT(cudaGetDeviceCount(NULL), cudaErrorInvalidValue);
    EXPECT(cudaGetLastError(), cudaErrorInvalidValue);
}

/* A reset frees what the program has not, and the device then works as before. */
static void reset(void) {
    for (int round = 0; round < 2; round++) {
        int *number, back = 0;
        struct cudaPointerAttributes after;
        OK(cudaMalloc((void **)&number, sizeof *number));
        OK(cudaMemset(number, round + 1, sizeof *number));
        OK(cudaMemcpy(&back, number, sizeof back, cudaMemcpyDeviceToHost));
        EXPECT(back, 0x01010101 * (round + 1));
        OK(cudaDeviceReset());
        OK(cudaPointerGetAttributes(&after, number));
        EXPECT(after.type, cudaMemoryTypeUnregistered);
    }
}

int main(void) {
    int count = 0, device = -1, runtime = 0, driver = 0, is_own_peer = -1;
    OK(cudaGetDeviceCount(&count));
    EXPECT(SHOW(count) > 0, 1);
    OK(cudaSetDeviceFlags(cudaDeviceMapHost));
    OK(cudaSetDevice(count - 1));
    OK(cudaGetDevice(&device));
    EXPECT(device, count - 1);
    OK(cudaSetDevice(0));
    OK(cudaFree(NULL));
    OK(cudaRuntimeGetVersion(&runtime));
    OK(cudaDriverGetVersion(&driver));
    EXPECT(runtime >= 12000 && driver >= 12000, 1);
    OK(cudaDeviceCanAccessPeer(&is_own_peer, 0, 0));
    EXPECT(is_own_peer, 0);
    properties();
    errors(count);
    reset();
}
