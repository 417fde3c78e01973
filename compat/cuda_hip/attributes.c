/* A device's attributes, and the fields of cudaDeviceProp that hold them. None opens the device. */
#include "attributes.h"

#include "hip_numbers.h"

#include <string.h>

/* Those that the runtime has no name for. */
enum {
    cudaDevAttrVirtualMemory = CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
    cudaDevAttrImageSupport = (int)hipDeviceAttributeImageSupport,
    cudaDevAttrIsLargeBar = (int)hipDeviceAttributeIsLargeBar,
    cudaDevAttrAsicRevision = (int)hipDeviceAttributeAsicRevision,
    LAST_ATTRIBUTE = cudaDevAttrHostNumaId,
};

typedef enum source {
    DESCRIBED, /* by aw_device_info */
    ASKED,     /* of a GPU's driver. The row's value is for the CPU. */
    STATED,    /* the same on every device, since it is a matter of what this layer has */
} source;

typedef struct row {
    int attribute;
    source source;
    int value;
    size_t offset, size; /* of its field; the size is 0 if it has none */
} row;

#define ROW(source, attribute, field, value)                                    \
    {                                                                           \
        cudaDevAttr##attribute, source, value, offsetof(cudaDeviceProp, field), \
            sizeof(((cudaDeviceProp *)0)->field)                                \
    }
#define KNOWN(attribute, field) ROW(DESCRIBED, attribute, field, 0)
#define ASK(...) ROW(ASKED, __VA_ARGS__)
#define SAY(...) ROW(STATED, __VA_ARGS__)

/* An attribute with no row is a feature that this layer lacks, and is 0. */
static const row rows[] = {
    KNOWN(MaxThreadsPerBlock, maxThreadsPerBlock),
    KNOWN(MaxBlockDimX, maxThreadsDim[0]),
    KNOWN(MaxBlockDimY, maxThreadsDim[1]),
    KNOWN(MaxBlockDimZ, maxThreadsDim[2]),
    KNOWN(MaxGridDimX, maxGridSize[0]),
    KNOWN(MaxGridDimY, maxGridSize[1]),
    KNOWN(MaxGridDimZ, maxGridSize[2]),
    KNOWN(MaxSharedMemoryPerBlock, sharedMemPerBlock),
    KNOWN(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin),
    KNOWN(WarpSize, warpSize),
    KNOWN(MultiProcessorCount, multiProcessorCount),
    KNOWN(Integrated, integrated),
    KNOWN(PciBusId, pciBusID),
    KNOWN(PciDeviceId, pciDeviceID),
    KNOWN(PciDomainId, pciDomainID),
    KNOWN(L2CacheSize, l2CacheSize),
    KNOWN(ComputeCapabilityMajor, major),
    KNOWN(ComputeCapabilityMinor, minor),
    KNOWN(ClockRate, clockRate),
    KNOWN(MemoryClockRate, memoryClockRate),
    KNOWN(GlobalMemoryBusWidth, memoryBusWidth),
    KNOWN(MaxRegistersPerBlock, regsPerBlock),
    KNOWN(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor),
    KNOWN(ComputeMode, computeMode),

    ASK(CanMapHostMemory, canMapHostMemory, 1),
    ASK(ManagedMemory, managedMemory, 1),
    ASK(MemoryPoolsSupported, memoryPoolsSupported, 1),
    ASK(HostRegisterSupported, hostRegisterSupported, 1),
    ASK(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem, 1),
    ASK(ConcurrentManagedAccess, concurrentManagedAccess, 1),
    ASK(DirectManagedMemAccessFromHost, directManagedMemAccessFromHost, 1),
    ASK(HostNativeAtomicSupported, hostNativeAtomicSupported, 1),
    ASK(PageableMemoryAccess, pageableMemoryAccess, 1),
    ASK(PageableMemoryAccessUsesHostPageTables, pageableMemoryAccessUsesHostPageTables, 1),
    ASK(TotalConstantMemory, totalConstMem, 64 << 10),
    ASK(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, 0),
    ASK(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, 0),
    ASK(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, USUAL_REGISTERS),
    ASK(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, 1),
    ASK(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio, 2),
    ASK(AsyncEngineCount, asyncEngineCount, 1),
    ASK(KernelExecTimeout, kernelExecTimeoutEnabled, 0),
    ASK(ComputePreemptionSupported, computePreemptionSupported, 1),
    ASK(EccEnabled, ECCEnabled, 0),
    ASK(TccDriver, tccDriver, 0),
    ASK(MpsEnabled, mpsEnabled, 0),
    ASK(IsMultiGpuBoard, isMultiGpuBoard, 0),
    ASK(MultiGpuBoardGroupID, multiGpuBoardGroupID, 0),
    ASK(NumaConfig, deviceNumaConfig, 0),
    ASK(NumaId, deviceNumaId, 0),
    ASK(HostNumaId, hostNumaId, 0),
    ASK(TimelineSemaphoreInteropSupported, timelineSemaphoreInteropSupported, 0),
    ASK(IsLargeBar, isLargeBar, 0),
    ASK(AsicRevision, asicRevision, 0),
    {cudaDevAttrVirtualMemory, ASKED, !OS_IS_WINDOWS, 0, 0},

    SAY(UnifiedAddressing, unifiedAddressing, 1),
    SAY(GpuOverlap, deviceOverlap, 1),
    SAY(ConcurrentKernels, concurrentKernels, 1),
    SAY(StreamPrioritiesSupported, streamPrioritiesSupported, 1),
    SAY(GlobalL1CacheSupported, globalL1CacheSupported, 1),
    SAY(LocalL1CacheSupported, localL1CacheSupported, 1),
    SAY(CooperativeLaunch, cooperativeLaunch, 1),
    SAY(MaxPitch, memPitch, INT_MAX),

    {cudaDevAttrImageSupport, STATED, 1, 0, 0},
    SAY(TextureAlignment, textureAlignment, 512),
    SAY(TexturePitchAlignment, texturePitchAlignment, 32),
    SAY(SurfaceAlignment, surfaceAlignment, 512),
    SAY(MaxTexture1DWidth, maxTexture1D, 131072),
    SAY(MaxTexture1DMipmappedWidth, maxTexture1DMipmap, 32768),
    SAY(MaxTexture1DLinearWidth, maxTexture1DLinear, 1 << 28),
    SAY(MaxTexture1DLayeredWidth, maxTexture1DLayered[0], 32768),
    SAY(MaxTexture1DLayeredLayers, maxTexture1DLayered[1], 2048),
    SAY(MaxTexture2DWidth, maxTexture2D[0], 131072),
    SAY(MaxTexture2DHeight, maxTexture2D[1], 65536),
    SAY(MaxTexture2DMipmappedWidth, maxTexture2DMipmap[0], 32768),
    SAY(MaxTexture2DMipmappedHeight, maxTexture2DMipmap[1], 32768),
    SAY(MaxTexture2DLinearWidth, maxTexture2DLinear[0], 131072),
    SAY(MaxTexture2DLinearHeight, maxTexture2DLinear[1], 65000),
    SAY(MaxTexture2DLinearPitch, maxTexture2DLinear[2], 2097120),
    SAY(MaxTexture2DGatherWidth, maxTexture2DGather[0], 32768),
    SAY(MaxTexture2DGatherHeight, maxTexture2DGather[1], 32768),
    SAY(MaxTexture2DLayeredWidth, maxTexture2DLayered[0], 32768),
    SAY(MaxTexture2DLayeredHeight, maxTexture2DLayered[1], 32768),
    SAY(MaxTexture2DLayeredLayers, maxTexture2DLayered[2], 2048),
    SAY(MaxTexture3DWidth, maxTexture3D[0], 16384),
    SAY(MaxTexture3DHeight, maxTexture3D[1], 16384),
    SAY(MaxTexture3DDepth, maxTexture3D[2], 16384),
    SAY(MaxTexture3DWidthAlt, maxTexture3DAlt[0], 16384),
    SAY(MaxTexture3DHeightAlt, maxTexture3DAlt[1], 16384),
    SAY(MaxTexture3DDepthAlt, maxTexture3DAlt[2], 16384),
    SAY(MaxTextureCubemapWidth, maxTextureCubemap, 32768),
    SAY(MaxTextureCubemapLayeredWidth, maxTextureCubemapLayered[0], 32768),
    SAY(MaxTextureCubemapLayeredLayers, maxTextureCubemapLayered[1], 2046),
    SAY(MaxSurface1DWidth, maxSurface1D, 32768),
    SAY(MaxSurface1DLayeredWidth, maxSurface1DLayered[0], 32768),
    SAY(MaxSurface1DLayeredLayers, maxSurface1DLayered[1], 2048),
    SAY(MaxSurface2DWidth, maxSurface2D[0], 131072),
    SAY(MaxSurface2DHeight, maxSurface2D[1], 65536),
    SAY(MaxSurface2DLayeredWidth, maxSurface2DLayered[0], 32768),
    SAY(MaxSurface2DLayeredHeight, maxSurface2DLayered[1], 32768),
    SAY(MaxSurface2DLayeredLayers, maxSurface2DLayered[2], 2048),
    SAY(MaxSurface3DWidth, maxSurface3D[0], 16384),
    SAY(MaxSurface3DHeight, maxSurface3D[1], 16384),
    SAY(MaxSurface3DDepth, maxSurface3D[2], 16384),
    SAY(MaxSurfaceCubemapWidth, maxSurfaceCubemap, 32768),
    SAY(MaxSurfaceCubemapLayeredWidth, maxSurfaceCubemapLayered[0], 32768),
    SAY(MaxSurfaceCubemapLayeredLayers, maxSurfaceCubemapLayered[1], 2046),
};

/* -1 if the device's vendor has no such attribute. */
static int native_number(const aw_device_info *info, int attribute) {
#define HIP_CASE(name, hip_name, number) \
    if (attribute == cudaDevAttr##name) return number;
    if (info->backend == AW_BACKEND_CUDA) return MAX(attribute, -1);
    HIP_NUMBERS(HIP_CASE)
    return -1;
}

static int value_of(const aw_device_info *info, const row *self) {
    int value = self->value;
    if (self->source == ASKED && info->backend != AW_BACKEND_CPU) {
        int number = native_number(info, self->attribute);
        if (number < 0 || aw_device_native_attribute(info, number, &value) != AW_OK) value = 0;
    }
    /* Programs divide by these, so what is not told is what follows from the other limits. */
    switch (value ? 0 : self->attribute) {
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return (int)info->max_shared_bytes;
    case cudaDevAttrMaxRegistersPerMultiprocessor: return info->max_block_registers;
    case cudaDevAttrMaxBlocksPerMultiprocessor:
        return info->max_resident_threads / MAX(info->warp_size, 1);
    default: return value;
    }
}

void attributes_fill(const aw_device_info *info, cudaDeviceProp *to) {
    for (const row *each = rows; each < rows + COUNT_OF(rows); each++) {
        if (each->source == DESCRIBED || !each->size) continue;
        int value = value_of(info, each);
        size_t wide = (size_t)value;
        memcpy((char *)to + each->offset, each->size == sizeof wide ? (void *)&wide : &value,
               each->size);
    }
}

cudaError_t attribute_read(const aw_device_info *info, const cudaDeviceProp *described,
                           int attribute, int *value) {
    for (const row *each = rows; each < rows + COUNT_OF(rows); each++) {
        if (each->attribute != attribute) continue;
        const void *field = (const char *)described + each->offset;
        *value = each->source != DESCRIBED      ? value_of(info, each)
                 : each->size == sizeof(size_t) ? (int)*(const size_t *)field
                                                : *(const int *)field;
        return cudaSuccess;
    }
    if (attribute < 1 || attribute > LAST_ATTRIBUTE)
        return refuse(cudaErrorInvalidValue, "anywarp lacks the device attribute %d", attribute);
    *value = 0;
    return cudaSuccess;
}
