/* The vendors' symbols and constants for virtual memory. */
#ifndef BACKEND_GPU_VIRTUAL_ABI_H
#define BACKEND_GPU_VIRTUAL_ABI_H

#include "backend/gpu/api.h"

/* CUmemAllocationProp and hipMemAllocationProp. */
typedef struct gpu_page_properties {
    int allocation_type, handle_types, location_type, location_id;
    uint64_t unused[2];
} gpu_page_properties;

/* CUmemAccessDesc and hipMemAccessDesc. Their flags are aw_access's. */
typedef struct gpu_access {
    int location_type, location_id, flags;
} gpu_access;

typedef struct gpu_virtual_api {
    gpu_result (*page_size)(size_t *bytes, const gpu_page_properties *properties, int which);
    gpu_result (*reserve)(void **start, size_t bytes, size_t alignment, void *wanted,
                          unsigned long long flags);
    gpu_result (*free)(void *start, size_t bytes);
    gpu_result (*create)(void **pages, size_t bytes, const gpu_page_properties *properties,
                         unsigned long long flags);
    gpu_result (*release)(void *pages);
    gpu_result (*map)(void *start, size_t bytes, size_t offset, void *pages,
                      unsigned long long flags);
    gpu_result (*allow)(void *start, size_t bytes, const gpu_access *accesses, size_t count);
    gpu_result (*unmap)(void *start, size_t bytes);
} gpu_virtual_api;

enum { GPU_SMALLEST_PAGE = 0 };

// clang-format off
#define CUDA_VIRTUAL_SYMBOLS(X) \
    X(page_size, cuMemGetAllocationGranularity, REQUIRED) \
    X(reserve, cuMemAddressReserve, REQUIRED) \
    X(free, cuMemAddressFree, REQUIRED) \
    X(create, cuMemCreate, REQUIRED) \
    X(release, cuMemRelease, REQUIRED) \
    X(map, cuMemMap, REQUIRED) \
    X(allow, cuMemSetAccess, REQUIRED) \
    X(unmap, cuMemUnmap, REQUIRED)

#define HIP_VIRTUAL_SYMBOLS(X) \
    X(page_size, hipMemGetAllocationGranularity, REQUIRED) \
    X(reserve, hipMemAddressReserve, REQUIRED) \
    X(free, hipMemAddressFree, REQUIRED) \
    X(create, hipMemCreate, REQUIRED) \
    X(release, hipMemRelease, REQUIRED) \
    X(map, hipMemMap, REQUIRED) \
    X(allow, hipMemSetAccess, REQUIRED) \
    X(unmap, hipMemUnmap, REQUIRED)

#define CUDA_VIRTUAL_CONSTANTS(X) \
    X(is_supported, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, 102)

#define HIP_VIRTUAL_CONSTANTS(X) \
    X(is_supported, hipDeviceAttributeVirtualMemoryManagementSupported, 89)
// clang-format on

#endif
