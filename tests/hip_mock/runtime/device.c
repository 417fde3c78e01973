/* The devices, and what they say of themselves. */
#include "hip_mock/runtime/runtime.h"

hip_device devices[MAX_DEVICES];
int device_count;

static _Thread_local int current;

void devices_start(void) {
    const char *list = getenv("HIP_MOCK_DEVICES");
    for (list = list ? list : "gfx942,gfx90a"; *list; list += strspn(list, ",")) {
        FORBID(device_count == MAX_DEVICES || !target_named(list), "cannot stand for %s", list);
        hip_device *added = &devices[device_count];
        added->engine.info.id = "the device";
        added->ordinal = device_count++;
        added->gpu = target_named(list);
        added->reaches = only(added);
        list += strcspn(list, ",");
    }
}

hip_device *current_device(void) {
    FORBID(!device_count, "%s: there is no device", hip_call);
    return &devices[current];
}

static hipError_t check_ordinal(int ordinal) {
    if (!device_count) return failure(hipErrorNoDevice);
    return ordinal >= 0 && ordinal < device_count ? hipSuccess : failure(hipErrorInvalidDevice);
}

void device_lose(hip_device *device, hipError_t why) {
    if (!device->loss) device->loss = why;
    set_error("%s", hipGetErrorName(why));
    backend_device_lose(&device->engine);
}

void hipMockLoseDevice(int device) {
    ENTER;
    device_lose(&devices[device], hipErrorECCNotCorrectable);
}

const char *hipMockArch(int device) { return devices[device].gpu->arch; }

hipError_t hipRuntimeGetVersion(int *version) {
    ENTER;
    const char *chosen = os_environment("HIP_MOCK_VERSION");
    *version = chosen ? (int)strtol(chosen, NULL, 10) : hip_major == 6 ? 60342134 : 70051831;
    return hipSuccess;
}

hipError_t hipInit(unsigned flags) {
    ENTER;
    return flags ? failure(hipErrorInvalidValue) : check_ordinal(0);
}

hipError_t hipGetDeviceCount(int *count) {
    ENTER;
    *count = device_count;
    return check_ordinal(0);
}

hipError_t hipGetDevice(int *device) {
    ENTER;
    *device = current;
    return check_ordinal(0);
}

hipError_t hipSetDevice(int device) {
    ENTER;
    PROPAGATE(check_ordinal(device));
    current = device;
    return hipSuccess;
}

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
    ENTER;
    *device = ordinal;
    return check_ordinal(ordinal);
}

hipError_t hipDeviceGetName(char *name, int capacity, hipDevice_t device) {
    ENTER;
    PROPAGATE(check_ordinal(device));
    if (capacity <= 0) return failure(hipErrorInvalidValue);
    snprintf(name, (size_t)capacity, "HIP mock of %s", devices[device].gpu->arch);
    return hipSuccess;
}

/* The bytes are hexadecimal digits, with no NUL. */
hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device) {
    ENTER;
    PROPAGATE(check_ordinal(device));
    memset(uuid->bytes, 'd', sizeof uuid->bytes);
    uuid->bytes[15] = (char)('0' + device);
    return hipSuccess;
}

/* In a PCI domain that no machine has, so that no real card's sensors are taken for its own. */
hipError_t hipDeviceGetPCIBusId(char *id, int capacity, int device) {
    ENTER;
    PROPAGATE(check_ordinal(device));
    if (capacity < 13) return failure(hipErrorInvalidValue);
    snprintf(id, (size_t)capacity, "dddd:c%d:00.0", device);
    return hipSuccess;
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
    ENTER;
    *bytes = DEVICE_BYTES;
    return check_ordinal(device);
}

static int attribute_value(const target *gpu, hipDeviceAttribute_t attribute) {
    switch (attribute) {
    case hipDeviceAttributeCanMapHostMemory:
    case hipDeviceAttributeManagedMemory:
    case hipDeviceAttributeMemoryPoolsSupported: return true;
    case hipDeviceAttributeEccEnabled:
    case hipDeviceAttributeAsyncEngineCount:
    case hipDeviceAttributeCanUseHostPointerForRegisteredMem:
    case hipDeviceAttributeComputePreemptionSupported:
    case hipDeviceAttributeConcurrentManagedAccess:
    case hipDeviceAttributeDirectManagedMemAccessFromHost:
    case hipDeviceAttributeHostNativeAtomicSupported:
    case hipDeviceAttributeIsMultiGpuBoard:
    case hipDeviceAttributeKernelExecTimeout:
    case hipDeviceAttributeMaxBlocksPerMultiProcessor:
    case hipDeviceAttributePageableMemoryAccess:
    case hipDeviceAttributePageableMemoryAccessUsesHostPageTables:
    case hipDeviceAttributeVirtualMemoryManagementSupported:
    case hipDeviceAttributeIsLargeBar:
    case hipDeviceAttributeAsicRevision:
    case hipDeviceAttributeIntegrated: return false;
    case hipDeviceAttributeMaxRegistersPerMultiprocessor: return 65536;
    case hipDeviceAttributeTotalConstantMemory: return INT32_MAX;
    case hipDeviceAttributeMaxSharedMemoryPerMultiprocessor: return SHARED_BYTES;
    case hipDeviceAttributeL2CacheSize: return 4 << 20;
    case hipDeviceAttributeClockRate: return 1700000;
    case hipDeviceAttributeMemoryClockRate: return 1600000;
    case hipDeviceAttributeMemoryBusWidth: return 4096;
    case hipDeviceAttributeMaxRegistersPerBlock: return 65536;
    case hipDeviceAttributeComputeMode: return 0;
    case hipDeviceAttributeMaxBlockDimX:
    case hipDeviceAttributeMaxBlockDimY:
    case hipDeviceAttributeMaxBlockDimZ:
    case hipDeviceAttributeMaxThreadsPerBlock: return MAX_BLOCK_THREADS;
    case hipDeviceAttributeMaxGridDimX: return INT32_MAX;
    case hipDeviceAttributeMaxGridDimY:
    case hipDeviceAttributeMaxGridDimZ: return MAX_GRID_YZ;
    case hipDeviceAttributeMaxThreadsPerMultiProcessor: return MAX_UNIT_THREADS;
    case hipDeviceAttributeMultiprocessorCount: return 3;
    case hipDeviceAttributeMaxSharedMemoryPerBlock:
    case hipDeviceAttributeSharedMemPerBlockOptin: return SHARED_BYTES;
    case hipDeviceAttributeImageSupport: return gpu->has_images;
    case hipDeviceAttributeMaxTexture2DWidth:
    case hipDeviceAttributeMaxTexture2DHeight: return MAX_IMAGE_SIDE;
    case hipDeviceAttributeWarpSize: return WAVE_LANES;
    }
    return -1;
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    ENTER;
    PROPAGATE(check_ordinal(device));
    *value = attribute_value(devices[device].gpu, attribute);
    /* HIP takes nearly all of CUDA's numbers, and answers another question. */
    FORBID(*value < 0, "%s: attribute %u is CUDA's, or is not modelled", hip_call, attribute);
    return hipSuccess;
}

/* Of the properties, only the size of the struct and the place of gcnArchName are modelled. */
static hipError_t write_properties(void *properties, size_t bytes, size_t arch_offset, int device) {
    PROPAGATE(check_ordinal(device));
    memset(properties, 0, bytes);
    snprintf((char *)properties + arch_offset, 256, "%s:sramecc+:xnack-",
             devices[device].gpu->arch);
    return hipSuccess;
}

hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_tR0600 *properties, int device) {
    ENTER;
    return write_properties(properties, 1472, 1160, device);
}

/* AMD's header turns this name into the other one. The symbol keeps the layout of HIP 5. */
hipError_t hipGetDeviceProperties(hipDeviceProp_tR0000 *properties, int device) {
    ENTER;
    return write_properties(properties, 792, 396, device);
}

/* Devices are linked in pairs: 0 with 1, 2 with 3. */
static bool are_linked(int device, int peer) { return (device ^ 1) == peer; }

hipError_t hipDeviceCanAccessPeer(int *can_access, int device, int peer) {
    ENTER;
    PROPAGATE(check_ordinal(device));
    *can_access = are_linked(device, peer);
    return check_ordinal(peer);
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) {
    ENTER;
    if (flags) return failure(hipErrorInvalidValue);
    if (check_ordinal(peer) || !are_linked(current, peer)) return failure(hipErrorInvalidDevice);
    if (devices[current].reaches & only(&devices[peer]))
        return failure(hipErrorPeerAccessAlreadyEnabled);
    devices[current].reaches |= only(&devices[peer]);
    return hipSuccess;
}
