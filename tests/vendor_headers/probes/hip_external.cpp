#include "hip_headers.h"

#include "backend/gpu/external_abi.h"

/* HIP 5's structs lack the reserved fields at their ends, and it has no dedicated flag. */
#if HIP_VERSION_MAJOR >= 6
CHECK_SYMBOLS(gpu_external_api, HIP_EXTERNAL_MEMORY_SYMBOLS)
CHECK_SYMBOLS(gpu_external_api, HIP_EXTERNAL_SEMAPHORE_SYMBOLS)
HIP_EXTERNAL_CONSTANTS(CHECK_CONSTANT)
#endif

CHECK_FIELD(gpu_memory_description, type, hipExternalMemoryHandleDesc, type)
CHECK_FIELD(gpu_memory_description, handle.fd, hipExternalMemoryHandleDesc, handle.fd)
CHECK_FIELD(gpu_memory_description, bytes, hipExternalMemoryHandleDesc, size)
CHECK_FIELD(gpu_memory_description, flags, hipExternalMemoryHandleDesc, flags)
CHECK_FIELD(gpu_mapping_description, offset, hipExternalMemoryBufferDesc, offset)
CHECK_FIELD(gpu_mapping_description, bytes, hipExternalMemoryBufferDesc, size)
CHECK_FIELD(gpu_semaphore_description, type, hipExternalSemaphoreHandleDesc, type)
CHECK_FIELD(gpu_semaphore_step, value, hipExternalSemaphoreSignalParams, params.fence.value)
CHECK_FIELD(gpu_semaphore_step, value, hipExternalSemaphoreWaitParams, params.fence.value)
CHECK_FIELD(gpu_memory_description, handle.win32.handle, hipExternalMemoryHandleDesc,
            handle.win32.handle)
CHECK_FIELD(gpu_memory_description, handle.win32.name, hipExternalMemoryHandleDesc,
            handle.win32.name)
CHECK_FIELD(gpu_semaphore_description, handle.win32.handle, hipExternalSemaphoreHandleDesc,
            handle.win32.handle)
CHECK_FIELD(gpu_semaphore_description, handle.win32.name, hipExternalSemaphoreHandleDesc,
            handle.win32.name)
