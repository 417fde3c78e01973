#include "hip_headers.h"
#include "structs.h"

#include "backend/gpu/hip_abi.h"

/* In a namespace, a declaration hides the header's own. */
namespace checked {

#if HIP_VERSION_MAJOR < 6
extern absent hipGetDevicePropertiesR0600, hipMemoryTypeUnregistered;
/* These changed in HIP 6. */
extern absent hipDrvMemcpy3DAsync, hipMemoryTypeDevice, hipMemoryTypeArray, hipMemoryTypeUnified;
#else
CHECK_FIELD(hip_properties, arch_name, hipDeviceProp_tR0600, gcnArchName)
CHECK_FIELD(hip_pointer_facts, memory_type, hipPointerAttribute_t, type)
CHECK_FIELD(hip_pointer_facts, is_managed, hipPointerAttribute_t, isManaged)
CHECK_COPY(hip_copy, HIP_MEMCPY3D)
#endif

CHECK_SYMBOLS(gpu_api, HIP_SYMBOLS)
CHECK_SYMBOLS(hip_own_api, HIP_OWN_SYMBOLS)
HIP_CONSTANTS(CHECK_CONSTANT)
HIP_OWN_CONSTANTS(CHECK_CONSTANT)

} // namespace checked

CHECK_VALUE(16, sizeof(hipUUID))
CHECK_POOL_PROPERTIES(hipMemPoolProps)
CHECK_VALUE(0, hipStreamCaptureStatusNone)

CHECK_VALUE(GPU_SUCCESS, hipSuccess)
CHECK_VALUE(GPU_INVALID_VALUE, hipErrorInvalidValue)
CHECK_VALUE(GPU_OUT_OF_MEMORY, hipErrorOutOfMemory)
CHECK_VALUE(GPU_INSUFFICIENT_DRIVER, hipErrorInsufficientDriver)
CHECK_VALUE(GPU_NO_DEVICE, hipErrorNoDevice)
CHECK_VALUE(GPU_INVALID_DEVICE, hipErrorInvalidDevice)
CHECK_VALUE(GPU_INVALID_IMAGE, hipErrorInvalidImage)
CHECK_VALUE(GPU_NO_BINARY, hipErrorNoBinaryForGpu)
CHECK_VALUE(GPU_ECC_UNCORRECTABLE, hipErrorECCNotCorrectable)
CHECK_VALUE(GPU_INVALID_KERNEL_FILE, hipErrorInvalidKernelFile)
CHECK_VALUE(GPU_NOT_FOUND, hipErrorNotFound)
CHECK_VALUE(GPU_NOT_READY, hipErrorNotReady)
CHECK_VALUE(GPU_ILLEGAL_ADDRESS, hipErrorIllegalAddress)
CHECK_VALUE(GPU_OUT_OF_RESOURCES, hipErrorLaunchOutOfResources)
CHECK_VALUE(GPU_LAUNCH_TIMEOUT, hipErrorLaunchTimeOut)
CHECK_VALUE(GPU_PEER_ENABLED_ALREADY, hipErrorPeerAccessAlreadyEnabled)
CHECK_VALUE(GPU_ASSERT, hipErrorAssert)
CHECK_VALUE(GPU_LAUNCH_FAILED, hipErrorLaunchFailure)
CHECK_VALUE(GPU_NOT_SUPPORTED, hipErrorNotSupported)
CHECK_VALUE(GPU_UNKNOWN, hipErrorUnknown)
