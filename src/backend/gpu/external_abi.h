/* The vendors' symbols, constants and structs for importing memory and semaphores. The tests check
 * these lists against their headers. */
#ifndef BACKEND_GPU_EXTERNAL_ABI_H
#define BACKEND_GPU_EXTERNAL_ABI_H

#include "backend/gpu/api.h"

// clang-format off
#define CUDA_EXTERNAL_MEMORY_SYMBOLS(X) \
    X(memory_import, cuImportExternalMemory, REQUIRED) \
    X(memory_map, cuExternalMemoryGetMappedBuffer, REQUIRED) \
    X(memory_destroy, cuDestroyExternalMemory, REQUIRED)

#define CUDA_EXTERNAL_SEMAPHORE_SYMBOLS(X) \
    X(semaphore_import, cuImportExternalSemaphore, REQUIRED) \
    X(semaphore_signal, cuSignalExternalSemaphoresAsync, REQUIRED) \
    X(semaphore_wait, cuWaitExternalSemaphoresAsync, REQUIRED) \
    X(semaphore_destroy, cuDestroyExternalSemaphore, REQUIRED)

#define CUDA_EXTERNAL_CONSTANTS(X) \
    X(memory_fd, CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD, 1) \
    X(dedicated, CUDA_EXTERNAL_MEMORY_DEDICATED, 1) \
    X(binary_fd, CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD, 1) \
    X(timeline_fd, CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD, 9) \
    X(memory_win32, CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32, 2) \
    X(binary_win32, CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32, 2) \
    X(timeline_win32, CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_WIN32, 10)

#define HIP_EXTERNAL_MEMORY_SYMBOLS(X) \
    X(memory_import, hipImportExternalMemory, REQUIRED) \
    X(memory_map, hipExternalMemoryGetMappedBuffer, REQUIRED) \
    X(memory_destroy, hipDestroyExternalMemory, REQUIRED)

/* Only for Windows. On Linux, hipImportExternalSemaphore aborts the process. */
#define HIP_EXTERNAL_SEMAPHORE_SYMBOLS(X) \
    X(semaphore_import, hipImportExternalSemaphore, REQUIRED) \
    X(semaphore_signal, hipSignalExternalSemaphoresAsync, REQUIRED) \
    X(semaphore_wait, hipWaitExternalSemaphoresAsync, REQUIRED) \
    X(semaphore_destroy, hipDestroyExternalSemaphore, REQUIRED)

#define HIP_EXTERNAL_CONSTANTS(X) \
    X(memory_fd, hipExternalMemoryHandleTypeOpaqueFd, 1) \
    X(dedicated, hipExternalMemoryDedicated, 1) \
    X(memory_win32, hipExternalMemoryHandleTypeOpaqueWin32, 2) \
    X(binary_win32, hipExternalSemaphoreHandleTypeOpaqueWin32, 2) \
    X(timeline_win32, hipExternalSemaphoreHandleTypeTimelineSemaphoreWin32, 10)
// clang-format on

typedef union gpu_external_handle {
    int fd;
    struct {
        intptr_t handle;
        const void *name;
    } win32;
} gpu_external_handle;

/* CUDA_EXTERNAL_MEMORY_HANDLE_DESC and hipExternalMemoryHandleDesc. */
typedef struct gpu_memory_description {
    unsigned type;
    gpu_external_handle handle;
    uint64_t bytes;
    unsigned flags, reserved[16];
} gpu_memory_description;

/* CUDA_EXTERNAL_MEMORY_BUFFER_DESC and hipExternalMemoryBufferDesc. */
typedef struct gpu_mapping_description {
    uint64_t offset, bytes;
    unsigned flags, reserved[16];
} gpu_mapping_description;

/* CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC and hipExternalSemaphoreHandleDesc. */
typedef struct gpu_semaphore_description {
    unsigned type;
    gpu_external_handle handle;
    unsigned flags, reserved[16];
} gpu_semaphore_description;

/* CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, and HIP's two. */
typedef struct gpu_semaphore_step {
    uint64_t value, for_other_kinds[8];
    unsigned flags, reserved[16];
} gpu_semaphore_step;

/* A mapping is undone with gpu_api's device_free. */
typedef struct gpu_external_api {
    gpu_result (*memory_import)(void **memory, const gpu_memory_description *description);
    gpu_result (*memory_map)(void **pointer, void *memory, const gpu_mapping_description *part);
    gpu_result (*memory_destroy)(void *memory);

    gpu_result (*semaphore_import)(void **semaphore, const gpu_semaphore_description *description);
    gpu_result (*semaphore_signal)(void *const *semaphores, const gpu_semaphore_step *steps,
                                   unsigned count, void *stream);
    gpu_result (*semaphore_wait)(void *const *semaphores, const gpu_semaphore_step *steps,
                                 unsigned count, void *stream);
    gpu_result (*semaphore_destroy)(void *semaphore);
} gpu_external_api;

typedef struct gpu_external_constants {
    unsigned memory_fd, dedicated, binary_fd, timeline_fd, memory_win32, binary_win32,
        timeline_win32;
} gpu_external_constants;

#endif
