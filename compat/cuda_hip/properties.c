/* What a device is like, and which releases these headers stand for. */
#include "cuda_hip.h"

#include <limits.h>
#include <string.h>

/* A kernel of NVIDIA's must ask to have more. */
enum { USUAL_SHARED_BYTES = 48 << 10 };

static int clamped(size_t value) { return (int)MIN(value, INT_MAX); }

/* sm_90 is 9.0, and gfx942 is 9.4. Kernels on the CPU have the language of sm_70. */
static void read_version(const aw_device_info *info, cudaDeviceProp *to) {
    const char *digits = info->arch + strcspn(info->arch, "0123456789");
    int number = 70;
    if (info->backend == AW_BACKEND_CUDA) number = (int)strtol(digits, NULL, 10);
    if (info->backend == AW_BACKEND_HIP) {
        int hex = (int)strtol(digits, NULL, 16) >> 4; /* the last digit may be a letter */
        number = (hex >> 8) * 100 + (hex >> 4 & 15) * 10 + (hex & 15);
    }
    to->major = number / 10;
    to->minor = number % 10;
}

static void read_pci_address(const char *text, cudaDeviceProp *to) {
    int *const parts[] = {&to->pciDomainID, &to->pciBusID, &to->pciDeviceID};
    for (size_t i = 0; i < COUNT_OF(parts) && *text; i++) {
        char *end;
        *parts[i] = (int)strtol(text, &end, 16);
        text = end + (*end != '\0');
    }
}

static void describe(const aw_device_info *info, cudaDeviceProp *to) {
    *to = (cudaDeviceProp){
        .totalGlobalMem = info->memory_bytes,
        .sharedMemPerBlock = info->backend == AW_BACKEND_HIP
                                 ? info->max_shared_bytes
                                 : MIN(info->max_shared_bytes, USUAL_SHARED_BYTES),
        .sharedMemPerBlockOptin = info->max_shared_bytes,
        .multiProcessorCount = info->multiprocessors,
        .warpSize = info->warp_size,
        .l2CacheSize = clamped(info->l2_cache_bytes),
        .maxThreadsPerBlock = clamped(info->max_block_threads),
        .integrated = info->integrated,
        .unifiedAddressing = 1,
        .clockRate = info->clock_khz,
        .memoryClockRate = info->memory_clock_khz,
        .memoryBusWidth = info->memory_bus_bits,
        .regsPerBlock = info->max_block_registers,
        .maxThreadsPerMultiProcessor = info->max_resident_threads,
        .computeMode = info->compute_mode,
    };
    snprintf(to->name, sizeof to->name, "%s", info->name);
    snprintf(to->gcnArchName, sizeof to->gcnArchName, "%s", info->arch);
    for (int axis = 0; axis < 3; axis++) {
        to->maxThreadsDim[axis] = clamped(info->max_block[axis]);
        to->maxGridSize[axis] = clamped(info->max_grid[axis]);
    }
    read_version(info, to);
    read_pci_address(info->pci_address, to);
}

/* Only an open device tells these. Holding it open would cost a program that merely lists its
 * devices some memory on each. */
static cudaError_t add_features(const aw_device_info *info, cudaDeviceProp *to) {
    aw_device *device;
    DO(error_of(aw_device_open(info->id, &device)));
    to->canMapHostMemory = aw_device_supports(device, AW_FEATURE_MAPPED_MEMORY) == AW_OK;
    to->managedMemory = aw_device_supports(device, AW_FEATURE_MANAGED_MEMORY) == AW_OK;
    to->memoryPoolsSupported = aw_device_supports(device, AW_FEATURE_POOLS) == AW_OK;
    aw_device_close(device);
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    NEED(properties);
    site *self;
    DO(site_at(device, &self));
    describe(self->info, properties);
    return add_features(self->info, properties);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    NEED(value);
    site *self;
    cudaDeviceProp all;
    DO(site_at(device, &self));
    describe(self->info, &all);
    if (attribute == cudaDevAttrCanMapHostMemory || attribute == cudaDevAttrManagedMemory ||
        attribute == cudaDevAttrMemoryPoolsSupported)
        DO(add_features(self->info, &all));
    const struct {
        cudaDeviceAttr attribute;
        int value;
    } known[] = {
        {cudaDevAttrMaxThreadsPerBlock, all.maxThreadsPerBlock},
        {cudaDevAttrMaxBlockDimX, all.maxThreadsDim[0]},
        {cudaDevAttrMaxBlockDimY, all.maxThreadsDim[1]},
        {cudaDevAttrMaxBlockDimZ, all.maxThreadsDim[2]},
        {cudaDevAttrMaxGridDimX, all.maxGridSize[0]},
        {cudaDevAttrMaxGridDimY, all.maxGridSize[1]},
        {cudaDevAttrMaxGridDimZ, all.maxGridSize[2]},
        {cudaDevAttrMaxSharedMemoryPerBlock, clamped(all.sharedMemPerBlock)},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, clamped(all.sharedMemPerBlockOptin)},
        {cudaDevAttrWarpSize, all.warpSize},
        {cudaDevAttrMultiProcessorCount, all.multiProcessorCount},
        {cudaDevAttrIntegrated, all.integrated},
        {cudaDevAttrCanMapHostMemory, all.canMapHostMemory},
        {cudaDevAttrPciBusId, all.pciBusID},
        {cudaDevAttrPciDeviceId, all.pciDeviceID},
        {cudaDevAttrPciDomainId, all.pciDomainID},
        {cudaDevAttrL2CacheSize, all.l2CacheSize},
        {cudaDevAttrUnifiedAddressing, all.unifiedAddressing},
        {cudaDevAttrComputeCapabilityMajor, all.major},
        {cudaDevAttrComputeCapabilityMinor, all.minor},
        {cudaDevAttrManagedMemory, all.managedMemory},
        {cudaDevAttrMemoryPoolsSupported, all.memoryPoolsSupported},
        {cudaDevAttrClockRate, all.clockRate},
        {cudaDevAttrMemoryClockRate, all.memoryClockRate},
        {cudaDevAttrGlobalMemoryBusWidth, all.memoryBusWidth},
        {cudaDevAttrMaxRegistersPerBlock, all.regsPerBlock},
        {cudaDevAttrMaxThreadsPerMultiProcessor, all.maxThreadsPerMultiProcessor},
        {cudaDevAttrComputeMode, all.computeMode},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].attribute == attribute) {
            *value = known[i].value;
            return cudaSuccess;
        }
    return refuse(cudaErrorInvalidValue, "anywarp lacks the device attribute %d", (int)attribute);
}

static cudaError_t give_text(const char *text, char *to, int capacity) {
    NEED(to);
    if (capacity <= 0) return refuse(cudaErrorInvalidValue, "the capacity is %d", capacity);
    snprintf(to, (size_t)capacity, "%s", text);
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *address, int capacity, int device) {
    site *self;
    DO(site_at(device, &self));
    return give_text(self->info->pci_address, address, capacity);
}

CUresult cuDeviceGetName(char *name, int capacity, CUdevice device) {
    site *self;
    cudaError_t error = site_at(device, &self);
    return driver_result(error ? error : give_text(self->info->name, name, capacity));
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    site *self;
    cudaError_t error = MISSING(bytes);
    if (!error) error = site_at(device, &self);
    if (!error) *bytes = self->info->memory_bytes;
    return driver_result(error);
}

static cudaError_t give_version(int release, int *version) {
    NEED(version);
    *version = release;
    return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version) { return give_version(CUDART_VERSION, version); }
cudaError_t cudaDriverGetVersion(int *version) { return give_version(CUDA_VERSION, version); }
cudaError_t hipRuntimeGetVersion(int *version) { return give_version(HIP_VERSION, version); }
cudaError_t hipDriverGetVersion(int *version) { return give_version(HIP_VERSION, version); }

nvrtcResult nvrtcVersion(int *major, int *minor) {
    cudaError_t error = give_version(CUDA_VERSION / 1000, major);
    if (!error) error = give_version(CUDA_VERSION % 1000 / 10, minor);
    return compiler_result(error, NVRTC_ERROR_INVALID_INPUT);
}
