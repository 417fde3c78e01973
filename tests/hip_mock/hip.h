/* The part of HIP's API that the mock has, with the names and numbers of AMD's headers. */
#ifndef TESTS_HIP_MOCK_HIP_H
#define TESTS_HIP_MOCK_HIP_H

#include "hip_mock/mock.h"

// clang-format off
#define HIP_ERRORS(X) \
    X(hipSuccess, 0) \
    X(hipErrorInvalidValue, 1) \
    X(hipErrorOutOfMemory, 2) \
    X(hipErrorInvalidConfiguration, 9) \
    X(hipErrorInvalidMemcpyDirection, 21) \
    X(hipErrorNoDevice, 100) \
    X(hipErrorInvalidDevice, 101) \
    X(hipErrorInvalidImage, 200) \
    X(hipErrorNoBinaryForGpu, 209) \
    X(hipErrorECCNotCorrectable, 214) \
    X(hipErrorInvalidHandle, 400) \
    X(hipErrorIllegalState, 401) \
    X(hipErrorNotFound, 500) \
    X(hipErrorNotReady, 600) \
    X(hipErrorPeerAccessAlreadyEnabled, 704) \
    X(hipErrorHostMemoryNotRegistered, 713) \
    X(hipErrorLaunchFailure, 719) \
    X(hipErrorNotSupported, 801) \
    X(hipErrorStreamCaptureUnsupported, 900) \
    X(hipErrorStreamCaptureInvalidated, 901) \
    X(hipErrorStreamCaptureUnmatched, 903) \
    X(hipErrorStreamCaptureUnjoined, 904) \
    X(hipErrorStreamCaptureIsolation, 905) \
    X(hipErrorCapturedEvent, 907)
// clang-format on

typedef enum hipError_t { HIP_ERRORS(RESULT_VALUE) } hipError_t;

typedef int hipDevice_t;
typedef void *hipDeviceptr_t;
typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef struct ihipModule_t *hipModule_t;
typedef struct ihipModuleSymbol_t *hipFunction_t;
typedef struct ihipMemPoolHandle_t *hipMemPool_t;
typedef struct ihipGraph *hipGraph_t;
typedef struct hipGraphExec *hipGraphExec_t;
typedef struct hipArray *hipArray_t;

/* Devices. */

typedef enum hipDeviceAttribute_t {
    hipDeviceAttributeEccEnabled = 0,
    hipDeviceAttributeAsyncEngineCount = 2,
    hipDeviceAttributeCanMapHostMemory = 3,
    hipDeviceAttributeCanUseHostPointerForRegisteredMem = 4,
    hipDeviceAttributeClockRate = 5,
    hipDeviceAttributeComputeMode = 6,
    hipDeviceAttributeComputePreemptionSupported = 7,
    hipDeviceAttributeConcurrentManagedAccess = 9,
    hipDeviceAttributeDirectManagedMemAccessFromHost = 13,
    hipDeviceAttributeHostNativeAtomicSupported = 15,
    hipDeviceAttributeIntegrated = 16,
    hipDeviceAttributeIsMultiGpuBoard = 17,
    hipDeviceAttributeKernelExecTimeout = 18,
    hipDeviceAttributeL2CacheSize = 19,
    hipDeviceAttributeManagedMemory = 24,
    hipDeviceAttributeMaxBlocksPerMultiProcessor = 25,
    hipDeviceAttributeMaxBlockDimX = 26,
    hipDeviceAttributeMaxBlockDimY = 27,
    hipDeviceAttributeMaxBlockDimZ = 28,
    hipDeviceAttributeMaxGridDimX = 29,
    hipDeviceAttributeMaxGridDimY = 30,
    hipDeviceAttributeMaxGridDimZ = 31,
    hipDeviceAttributeMaxTexture2DWidth = 43,
    hipDeviceAttributeMaxTexture2DHeight = 44,
    hipDeviceAttributeMaxThreadsPerBlock = 56,
    hipDeviceAttributeMaxThreadsPerMultiProcessor = 57,
    hipDeviceAttributeMemoryBusWidth = 59,
    hipDeviceAttributeMemoryClockRate = 60,
    hipDeviceAttributeMultiprocessorCount = 63,
    hipDeviceAttributePageableMemoryAccess = 65,
    hipDeviceAttributePageableMemoryAccessUsesHostPageTables = 66,
    hipDeviceAttributeMaxRegistersPerBlock = 71,
    hipDeviceAttributeMaxRegistersPerMultiprocessor = 72,
    hipDeviceAttributeMaxSharedMemoryPerBlock = 74,
    hipDeviceAttributeSharedMemPerBlockOptin = 75,
    hipDeviceAttributeTotalConstantMemory = 83,
    hipDeviceAttributeWarpSize = 87,
    hipDeviceAttributeMemoryPoolsSupported = 88,
    hipDeviceAttributeVirtualMemoryManagementSupported = 89,
    hipDeviceAttributeMaxSharedMemoryPerMultiprocessor = 10002,
    hipDeviceAttributeIsLargeBar = 10011,
    hipDeviceAttributeAsicRevision = 10012,
    hipDeviceAttributeImageSupport = 10014,
} hipDeviceAttribute_t;

typedef struct hipUUID_t {
    char bytes[16];
} hipUUID;

typedef struct hipDeviceProp_tR0600 hipDeviceProp_tR0600;
typedef struct hipDeviceProp_tR0000 hipDeviceProp_tR0000;

HIP_API hipError_t hipInit(unsigned flags);
HIP_API hipError_t hipRuntimeGetVersion(int *version);
HIP_API const char *hipGetErrorName(hipError_t result);
HIP_API hipError_t hipGetLastError(void);
HIP_API hipError_t hipPeekAtLastError(void);
HIP_API hipError_t hipGetDeviceCount(int *count);
HIP_API hipError_t hipGetDevice(int *device);
HIP_API hipError_t hipSetDevice(int device);
HIP_API hipError_t hipDeviceGet(hipDevice_t *device, int ordinal);
HIP_API hipError_t hipDeviceGetName(char *name, int capacity, hipDevice_t device);
HIP_API hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device);
HIP_API hipError_t hipDeviceGetPCIBusId(char *id, int capacity, int device);
HIP_API hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device);
HIP_API hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device);
HIP_API hipError_t hipGetDevicePropertiesR0600(hipDeviceProp_tR0600 *properties, int device);
HIP_API hipError_t hipGetDeviceProperties(hipDeviceProp_tR0000 *properties, int device);
HIP_API hipError_t hipDeviceCanAccessPeer(int *can_access, int device, int peer);
HIP_API hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags);
HIP_API hipError_t hipDeviceSynchronize(void);

/* Memory. */

#define hipHostMallocPortable 0x1u
#define hipHostMallocMapped 0x2u
#define hipHostMallocCoherent 0x40000000u
#define hipHostRegisterPortable 0x1u
#define hipHostRegisterMapped 0x2u
#define hipMemAttachGlobal 0x1u
#define hipMemAttachHost 0x2u

typedef enum hipMemoryType {
    hipMemoryTypeUnregistered = 0,
    hipMemoryTypeHost = 1,
    hipMemoryTypeDevice = 2,
    hipMemoryTypeManaged = 3,
    hipMemoryTypeArray = 10,
    hipMemoryTypeUnified = 11,
} hipMemoryType;

typedef struct hipPointerAttribute_t {
    hipMemoryType type;
    int device;
    void *devicePointer, *hostPointer;
    int isManaged;
    unsigned allocationFlags;
} hipPointerAttribute_t;

HIP_API hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total_bytes);
HIP_API hipError_t hipMalloc(void **pointer, size_t bytes);
HIP_API hipError_t hipMallocManaged(void **pointer, size_t bytes, unsigned flags);
HIP_API hipError_t hipFree(void *pointer);
HIP_API hipError_t hipHostMalloc(void **pointer, size_t bytes, unsigned flags);
HIP_API hipError_t hipHostFree(void *pointer);
HIP_API hipError_t hipHostRegister(void *pointer, size_t bytes, unsigned flags);
HIP_API hipError_t hipHostUnregister(void *pointer);
HIP_API hipError_t hipHostGetDevicePointer(void **on_device, void *on_host, unsigned flags);
HIP_API hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *pointer);

/* Copies and fills. */

typedef enum hipMemcpyKind {
    hipMemcpyHostToHost = 0,
    hipMemcpyHostToDevice = 1,
    hipMemcpyDeviceToHost = 2,
    hipMemcpyDeviceToDevice = 3,
    hipMemcpyDefault = 4,
} hipMemcpyKind;

typedef struct HIP_MEMCPY3D {
    size_t srcXInBytes, srcY, srcZ, srcLOD;
    hipMemoryType srcMemoryType;
    const void *srcHost;
    hipDeviceptr_t srcDevice;
    hipArray_t srcArray;
    size_t srcPitch, srcHeight;
    size_t dstXInBytes, dstY, dstZ, dstLOD;
    hipMemoryType dstMemoryType;
    void *dstHost;
    hipDeviceptr_t dstDevice;
    hipArray_t dstArray;
    size_t dstPitch, dstHeight;
    size_t WidthInBytes, Height, Depth;
} HIP_MEMCPY3D;

HIP_API hipError_t hipMemcpyAsync(void *to, const void *from, size_t bytes, hipMemcpyKind kind,
                                  hipStream_t stream);
HIP_API hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D *wanted, hipStream_t stream);
HIP_API hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count,
                                    hipStream_t stream);
HIP_API hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count,
                                     hipStream_t stream);
HIP_API hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count,
                                     hipStream_t stream);

/* Pools. */

typedef enum hipMemAllocationType { hipMemAllocationTypePinned = 1 } hipMemAllocationType;
typedef enum hipMemAllocationHandleType { hipMemHandleTypeNone = 0 } hipMemAllocationHandleType;
typedef enum hipMemLocationType { hipMemLocationTypeDevice = 1 } hipMemLocationType;

typedef struct hipMemLocation {
    hipMemLocationType type;
    int id;
} hipMemLocation;

typedef struct hipMemPoolProps {
    hipMemAllocationType allocType;
    hipMemAllocationHandleType handleTypes;
    hipMemLocation location;
    void *win32SecurityAttributes;
    size_t maxSize;
    unsigned char reserved[56];
} hipMemPoolProps;

typedef enum hipMemPoolAttr {
    hipMemPoolAttrReleaseThreshold = 4,
    hipMemPoolAttrReservedMemCurrent = 5,
    hipMemPoolAttrReservedMemHigh = 6,
    hipMemPoolAttrUsedMemCurrent = 7,
    hipMemPoolAttrUsedMemHigh = 8,
} hipMemPoolAttr;

HIP_API hipError_t hipMemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *properties);
HIP_API hipError_t hipMemPoolDestroy(hipMemPool_t pool);
HIP_API hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value);
HIP_API hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value);
HIP_API hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t bytes_to_keep);
HIP_API hipError_t hipMallocFromPoolAsync(void **pointer, size_t bytes, hipMemPool_t pool,
                                          hipStream_t stream);
HIP_API hipError_t hipFreeAsync(void *pointer, hipStream_t stream);

/* Streams and events. */

#define hipStreamNonBlocking 0x1u
#define hipEventBlockingSync 0x1u
#define hipEventDisableTiming 0x2u

typedef void (*hipHostFn_t)(void *context);

HIP_API hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest);
HIP_API hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority);
HIP_API hipError_t hipStreamDestroy(hipStream_t stream);
HIP_API hipError_t hipStreamSynchronize(hipStream_t stream);
HIP_API hipError_t hipStreamQuery(hipStream_t stream);
HIP_API hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *context);
HIP_API hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags);
HIP_API hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags);
HIP_API hipError_t hipEventDestroy(hipEvent_t event);
HIP_API hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream);
HIP_API hipError_t hipEventSynchronize(hipEvent_t event);
HIP_API hipError_t hipEventQuery(hipEvent_t event);
HIP_API hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop);

/* Graphs. */

typedef enum hipStreamCaptureMode { hipStreamCaptureModeRelaxed = 2 } hipStreamCaptureMode;

typedef enum hipStreamCaptureStatus {
    hipStreamCaptureStatusNone = 0,
    hipStreamCaptureStatusActive = 1,
    hipStreamCaptureStatusInvalidated = 2,
} hipStreamCaptureStatus;

HIP_API hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status);
HIP_API hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode);
HIP_API hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph);
HIP_API hipError_t hipGraphDestroy(hipGraph_t graph);
HIP_API hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                                unsigned long long flags);
HIP_API hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream);
HIP_API hipError_t hipGraphExecDestroy(hipGraphExec_t executable);

/* Modules. */

typedef enum hipFunction_attribute {
    HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
    HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
    HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES = 3,
    HIP_FUNC_ATTRIBUTE_NUM_REGS = 4,
} hipFunction_attribute;

HIP_API hipError_t hipModuleLoadData(hipModule_t *module, const void *code);
HIP_API hipError_t hipModuleUnload(hipModule_t module);
HIP_API hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module,
                                        const char *name);
HIP_API hipError_t hipModuleGetGlobal(hipDeviceptr_t *pointer, size_t *bytes, hipModule_t module,
                                      const char *name);
HIP_API hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute,
                                       hipFunction_t function);
HIP_API hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                                      hipFunction_t function,
                                                                      int threads,
                                                                      size_t shared_bytes);
HIP_API hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                         unsigned grid_z, unsigned block_x, unsigned block_y,
                                         unsigned block_z, unsigned shared_bytes,
                                         hipStream_t stream, void **args, void **extra);

/* Arrays and textures. */

#define HIP_TRSF_READ_AS_INTEGER 0x1u
#define HIP_TRSF_NORMALIZED_COORDINATES 0x2u

typedef struct __hip_texture *hipTextureObject_t;
typedef struct HIP_RESOURCE_VIEW_DESC_st HIP_RESOURCE_VIEW_DESC;

typedef enum hipArray_Format {
    HIP_AD_FORMAT_UNSIGNED_INT8 = 0x01,
    HIP_AD_FORMAT_UNSIGNED_INT16 = 0x02,
    HIP_AD_FORMAT_UNSIGNED_INT32 = 0x03,
    HIP_AD_FORMAT_SIGNED_INT8 = 0x08,
    HIP_AD_FORMAT_SIGNED_INT16 = 0x09,
    HIP_AD_FORMAT_SIGNED_INT32 = 0x0a,
    HIP_AD_FORMAT_HALF = 0x10,
    HIP_AD_FORMAT_FLOAT = 0x20,
} hipArray_Format;

typedef struct HIP_ARRAY3D_DESCRIPTOR {
    size_t Width, Height, Depth;
    hipArray_Format Format;
    unsigned NumChannels, Flags;
} HIP_ARRAY3D_DESCRIPTOR;

typedef enum HIPresourcetype_enum { HIP_RESOURCE_TYPE_ARRAY = 0 } HIPresourcetype;

typedef struct HIP_RESOURCE_DESC_st {
    HIPresourcetype resType;
    union {
        struct {
            hipArray_t hArray;
        } array;
        int reserved[32];
    } res;
    unsigned flags;
} HIP_RESOURCE_DESC;

typedef enum HIPaddress_mode_enum {
    HIP_TR_ADDRESS_MODE_WRAP = 0,
    HIP_TR_ADDRESS_MODE_CLAMP = 1,
    HIP_TR_ADDRESS_MODE_MIRROR = 2,
    HIP_TR_ADDRESS_MODE_BORDER = 3,
} HIPaddress_mode;

typedef enum HIPfilter_mode_enum {
    HIP_TR_FILTER_MODE_POINT = 0,
    HIP_TR_FILTER_MODE_LINEAR = 1,
} HIPfilter_mode;

typedef struct HIP_TEXTURE_DESC_st {
    HIPaddress_mode addressMode[3];
    HIPfilter_mode filterMode;
    unsigned flags, maxAnisotropy;
    HIPfilter_mode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp, borderColor[4];
    int reserved[12];
} HIP_TEXTURE_DESC;

HIP_API hipError_t hipArray3DCreate(hipArray_t *array, const HIP_ARRAY3D_DESCRIPTOR *wanted);
HIP_API hipError_t hipArrayDestroy(hipArray_t array);
HIP_API hipError_t hipTexObjectCreate(hipTextureObject_t *texture,
                                      const HIP_RESOURCE_DESC *resource,
                                      const HIP_TEXTURE_DESC *wanted,
                                      const HIP_RESOURCE_VIEW_DESC *view);
HIP_API hipError_t hipTexObjectDestroy(hipTextureObject_t texture);

/* External memory. */

#define hipExternalMemoryDedicated 0x1u

typedef void *hipExternalMemory_t;

typedef enum hipExternalMemoryHandleType_enum {
    hipExternalMemoryHandleTypeOpaqueFd = 1,
    hipExternalMemoryHandleTypeOpaqueWin32 = 2,
} hipExternalMemoryHandleType;

typedef struct hipExternalMemoryHandleDesc_st {
    hipExternalMemoryHandleType type;
    union {
        int fd;
        struct {
            void *handle;
            const void *name;
        } win32;
    } handle;
    unsigned long long size;
    unsigned flags, reserved[16];
} hipExternalMemoryHandleDesc;

typedef struct hipExternalMemoryBufferDesc_st {
    unsigned long long offset, size;
    unsigned flags, reserved[16];
} hipExternalMemoryBufferDesc;

HIP_API hipError_t hipImportExternalMemory(hipExternalMemory_t *memory,
                                           const hipExternalMemoryHandleDesc *wanted);
HIP_API hipError_t hipExternalMemoryGetMappedBuffer(void **pointer, hipExternalMemory_t memory,
                                                    const hipExternalMemoryBufferDesc *part);
HIP_API hipError_t hipDestroyExternalMemory(hipExternalMemory_t memory);

/* External semaphores. */

typedef void *hipExternalSemaphore_t;

typedef enum hipExternalSemaphoreHandleType_enum {
    hipExternalSemaphoreHandleTypeOpaqueWin32 = 2,
    hipExternalSemaphoreHandleTypeTimelineSemaphoreWin32 = 10,
} hipExternalSemaphoreHandleType;

typedef struct hipExternalSemaphoreHandleDesc_st {
    hipExternalSemaphoreHandleType type;
    __typeof__(((hipExternalMemoryHandleDesc *)0)->handle) handle;
    unsigned flags, reserved[16];
} hipExternalSemaphoreHandleDesc;

typedef struct {
    unsigned long long value, unused[8];
    unsigned flags, reserved[16];
} hipExternalSemaphoreSignalParams, hipExternalSemaphoreWaitParams;

HIP_API hipError_t hipImportExternalSemaphore(hipExternalSemaphore_t *semaphore,
                                              const hipExternalSemaphoreHandleDesc *wanted);
HIP_API hipError_t hipSignalExternalSemaphoresAsync(const hipExternalSemaphore_t *semaphores,
                                                    const hipExternalSemaphoreSignalParams *steps,
                                                    unsigned count, hipStream_t stream);
HIP_API hipError_t hipWaitExternalSemaphoresAsync(const hipExternalSemaphore_t *semaphores,
                                                  const hipExternalSemaphoreWaitParams *steps,
                                                  unsigned count, hipStream_t stream);
HIP_API hipError_t hipDestroyExternalSemaphore(hipExternalSemaphore_t semaphore);

#endif
