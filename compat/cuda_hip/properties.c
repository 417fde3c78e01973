/* What a device is like, and which releases these headers stand for. */
#include "attributes.h"

#include <string.h>

/* A kernel of NVIDIA's must ask to have more. */
enum { USUAL_SHARED_BYTES = 48 << 10 };

/* There clock() counts nanoseconds. */
enum { CPU_CLOCK_KHZ = 1000000 };

static int clamped(size_t value) { return (int)MIN(value, INT_MAX); }

/* sm_90 is 9.0. Other devices run code that was compiled as if for sm_75, and CUDA's programs
 * choose their kernels by that. To HIP's, gfx942 is 9.4. */
static void read_version(const aw_device_info *info, bool is_for_hip, cudaDeviceProp *to) {
    const char *digits = info->arch + strcspn(info->arch, "0123456789");
    int number = 75;
    if (info->backend == AW_BACKEND_CUDA) number = (int)strtol(digits, NULL, 10);
    if (info->backend == AW_BACKEND_HIP && is_for_hip) {
        int hex = (int)strtol(digits, NULL, 16) >> 4; /* the last digit may be a letter */
        number = (hex >> 8) * 100 + (hex >> 4 & 15) * 10 + (hex & 15);
    }
    to->major = number / 10;
    to->minor = number % 10;
}

/* After "GPU-", NVIDIA's text has the bytes in hexadecimal, and AMD's has the bytes themselves. */
static void read_uuid(const aw_device_info *info, char bytes[16]) {
    const char *text = info->uuid + strcspn(info->uuid, "-");
    for (int i = 0; i < 16 && *(text += *text == '-'); i++) {
        bool is_pair = info->backend == AW_BACKEND_CUDA && text[1];
        bytes[i] = is_pair ? (char)strtol((char[]){text[0], text[1], 0}, NULL, 16) : *text;
        text += 1 + is_pair;
    }
}

static void read_pci_address(const char *text, cudaDeviceProp *to) {
    int *const parts[] = {&to->pciDomainID, &to->pciBusID, &to->pciDeviceID};
    for (size_t i = 0; i < COUNT_OF(parts) && *text; i++) {
        char *end;
        *parts[i] = (int)strtol(text, &end, 16);
        text = end + (*end != '\0');
    }
}

static void describe(const aw_device_info *info, bool is_for_hip, cudaDeviceProp *to) {
    bool is_cpu = info->backend == AW_BACKEND_CPU;
    *to = (cudaDeviceProp){
        .totalGlobalMem = info->memory_bytes,
        .sharedMemPerBlock = info->backend == AW_BACKEND_HIP
                                 ? info->max_shared_bytes
                                 : MIN(info->max_shared_bytes, USUAL_SHARED_BYTES),
        .sharedMemPerBlockOptin = info->max_shared_bytes,
        .multiProcessorCount = info->multiprocessors,
        .warpSize = units_added ? 32 : info->warp_size /* anywarp cc compiles for 32 */,
        .l2CacheSize = clamped(info->l2_cache_bytes),
        .maxThreadsPerBlock = clamped(info->max_block_threads),
        .integrated = info->integrated,
        .clockRate = is_cpu ? CPU_CLOCK_KHZ : info->clock_khz,
        .memoryClockRate = info->memory_clock_khz,
        .memoryBusWidth = info->memory_bus_bits,
        .regsPerBlock = is_cpu ? USUAL_REGISTERS : info->max_block_registers,
        .maxThreadsPerMultiProcessor = info->max_resident_threads,
        .computeMode = info->compute_mode,
    };
    snprintf(to->name, sizeof to->name, "%s", info->name);
    snprintf(to->gcnArchName, sizeof to->gcnArchName, "%s", info->arch);
    for (int axis = 0; axis < 3; axis++) {
        to->maxThreadsDim[axis] = clamped(info->max_block[axis]);
        to->maxGridSize[axis] = clamped(info->max_grid[axis]);
    }
    read_version(info, is_for_hip, to);
    read_pci_address(info->pci_address, to);
}

static cudaError_t get_properties(cudaDeviceProp *properties, int device, bool is_for_hip) {
    NEED(properties);
    site *self;
    DO(site_at(device, &self));
    describe(self->info, is_for_hip, properties);
    attributes_fill(self->info, properties);
    read_uuid(self->info, properties->uuid.bytes);
    properties->maxSharedMemoryPerMultiProcessor = properties->sharedMemPerMultiprocessor;
    properties->clockInstructionRate = properties->clockRate;
    memset(&properties->arch, 0xff, sizeof properties->arch);
    properties->arch.hasDynamicParallelism = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    return get_properties(properties, device, false);
}

cudaError_t hipGetDeviceProperties(cudaDeviceProp *properties, int device) {
    return get_properties(properties, device, true);
}

static cudaError_t get_attribute(int *value, cudaDeviceAttr attribute, int device,
                                 bool is_for_hip) {
    NEED(value);
    site *self;
    cudaDeviceProp described;
    DO(site_at(device, &self));
    describe(self->info, is_for_hip, &described);
    return attribute_read(self->info, &described, (int)attribute, value);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    return get_attribute(value, attribute, device, false);
}

cudaError_t hipDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    return get_attribute(value, attribute, device, true);
}

static cudaError_t get_version(int *major, int *minor, int device, bool is_for_hip) {
    DO(get_attribute(major, cudaDevAttrComputeCapabilityMajor, device, is_for_hip));
    return get_attribute(minor, cudaDevAttrComputeCapabilityMinor, device, is_for_hip);
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
    return driver_result(get_version(major, minor, device, false));
}

cudaError_t hipDeviceComputeCapability(int *major, int *minor, int device) {
    return get_version(major, minor, device, true);
}

/* The first that is as new and as large as is wanted, or else device 0. */
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
    NEED(device);
    NEED(wanted);
    DO(cudaGetDeviceCount(device));
    int count = *device;
    *device = 0;
    for (int i = count - 1; i >= 0; i--) {
        cudaDeviceProp each;
        DO(cudaGetDeviceProperties(&each, i));
        bool is_new = each.major > wanted->major ||
                      (each.major == wanted->major && each.minor >= wanted->minor);
        if (is_new && each.totalGlobalMem >= wanted->totalGlobalMem) *device = i;
    }
    return cudaSuccess;
}

/* The domain may be left out. The CPU is at 0000:00:00.0, as its properties say. */
cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *address) {
    NEED(device);
    NEED(address);
    int count;
    char whole[64];
    cudaDeviceProp wanted = {0}, each;
    DO(cudaGetDeviceCount(&count));
    const char *colon = strchr(address, ':');
    snprintf(whole, sizeof whole, "%s%s", colon && strchr(colon + 1, ':') ? "" : "0:", address);
    read_pci_address(whole, &wanted);
    for (int i = 0; i < count && colon; i++) {
        DO(cudaGetDeviceProperties(&each, i));
        if (each.pciDomainID != wanted.pciDomainID || each.pciBusID != wanted.pciBusID ||
            each.pciDeviceID != wanted.pciDeviceID)
            continue;
        *device = i;
        return cudaSuccess;
    }
    return refuse(cudaErrorInvalidDevice, "there is no device at %s", address);
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
    cudaDeviceProp all;
    cudaError_t error = MISSING(uuid);
    if (!error) error = cudaGetDeviceProperties(&all, device);
    if (!error) *uuid = all.uuid;
    return driver_result(error);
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
