#include "cuda_headers.h"

#include "backend/gpu/external_abi.h"

CHECK_SYMBOLS(gpu_external_api, CUDA_EXTERNAL_MEMORY_SYMBOLS)
CHECK_SYMBOLS(gpu_external_api, CUDA_EXTERNAL_SEMAPHORE_SYMBOLS)
CUDA_EXTERNAL_CONSTANTS(CHECK_CONSTANT)

CHECK_FIELD(gpu_memory_description, type, CUDA_EXTERNAL_MEMORY_HANDLE_DESC, type)
CHECK_FIELD(gpu_memory_description, handle.fd, CUDA_EXTERNAL_MEMORY_HANDLE_DESC, handle.fd)
CHECK_FIELD(gpu_memory_description, bytes, CUDA_EXTERNAL_MEMORY_HANDLE_DESC, size)
CHECK_FIELD(gpu_memory_description, flags, CUDA_EXTERNAL_MEMORY_HANDLE_DESC, flags)
CHECK_FIELD(gpu_mapping_description, offset, CUDA_EXTERNAL_MEMORY_BUFFER_DESC, offset)
CHECK_FIELD(gpu_mapping_description, bytes, CUDA_EXTERNAL_MEMORY_BUFFER_DESC, size)
CHECK_FIELD(gpu_semaphore_description, type, CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC, type)
CHECK_FIELD(gpu_semaphore_description, handle.fd, CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC, handle.fd)
CHECK_FIELD(gpu_semaphore_step, value, CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, params.fence.value)
CHECK_FIELD(gpu_semaphore_step, value, CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, params.fence.value)
CHECK_FIELD(gpu_memory_description, handle.win32.handle, CUDA_EXTERNAL_MEMORY_HANDLE_DESC,
            handle.win32.handle)
CHECK_FIELD(gpu_memory_description, handle.win32.name, CUDA_EXTERNAL_MEMORY_HANDLE_DESC,
            handle.win32.name)
CHECK_FIELD(gpu_semaphore_description, handle.win32.handle, CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC,
            handle.win32.handle)
CHECK_FIELD(gpu_semaphore_description, handle.win32.name, CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC,
            handle.win32.name)
