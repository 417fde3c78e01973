/* The driver's virtual memory. A handle is the address of a `held_pages`. */
#include "cuda_hip.h"

typedef struct held_pages {
    resource resource;
    aw_pages *pages;
} held_pages;

static void end_pages(resource *ended) { aw_pages_destroy(((held_pages *)ended)->pages); }

static cudaError_t use_location(CUmemLocation location, site **home) {
    DO(site_of_location((int)location.type, location.id, home));
    return site_use(*home);
}

static cudaError_t use_properties(const CUmemAllocationProp *properties, site **home) {
    NEED(properties);
    DO(use_location(properties->location, home));
    if (properties->type != CU_MEM_ALLOCATION_TYPE_PINNED)
        return refuse(cudaErrorInvalidValue, "the memory must be of the type PINNED");
    if (!properties->requestedHandleTypes) return cudaSuccess;
    return refuse(cudaErrorNotSupported, "memory cannot be exported");
}

static cudaError_t page_size(size_t *bytes, const CUmemAllocationProp *properties) {
    site *home;
    DO(use_properties(properties, &home));
    return error_of(aw_page_size(home->device, bytes));
}

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags which UNUSED) {
    return driver_result(page_size(bytes, properties));
}

static cudaError_t reserve(CUdeviceptr *start, size_t bytes, size_t alignment, CUdeviceptr wanted,
                           unsigned long long flags) {
    site *home;
    DO(check_flags(flags, 0));
    DO(current_site(&home));
    return error_of(aw_addresses_reserve(home->device, bytes, alignment, (void *)wanted, start));
}

CUresult cuMemAddressReserve(CUdeviceptr *start, size_t bytes, size_t alignment, CUdeviceptr wanted,
                             unsigned long long flags) {
    return driver_result(reserve(start, bytes, alignment, wanted, flags));
}

static cudaError_t give_back(aw_status (*end)(aw_device *, void *, size_t), CUdeviceptr start,
                             size_t bytes) {
    site *home;
    DO(current_site(&home));
    return error_of(end(home->device, (void *)start, bytes));
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t bytes) {
    return driver_result(give_back(aw_addresses_free, start, bytes));
}

CUresult cuMemUnmap(CUdeviceptr start, size_t bytes) {
    return driver_result(give_back(aw_addresses_unmap, start, bytes));
}

static cudaError_t create(CUmemGenericAllocationHandle *pages, size_t bytes,
                          const CUmemAllocationProp *properties, unsigned long long flags) {
    NEED(pages);
    site *home;
    DO(check_flags(flags, 0));
    DO(use_properties(properties, &home));
    held_pages *made = malloc(sizeof *made);
    if (!made) return no_host_memory();
    cudaError_t error = error_of(aw_pages_create(home->device, bytes, &made->pages));
    if (error) {
        free(made);
        return error;
    }
    resource_add(home, &made->resource, end_pages);
    *pages = (uintptr_t)made;
    return cudaSuccess;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *pages, size_t bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
    return driver_result(create(pages, bytes, properties, flags));
}

CUresult cuMemRelease(CUmemGenericAllocationHandle pages) {
    return driver_result(resource_destroy((void *)pages, "allocation"));
}

static cudaError_t map(CUdeviceptr start, size_t bytes, size_t offset, const held_pages *held,
                       unsigned long long flags) {
    DO(check_flags(flags, 0));
    DO(resource_check(held, "allocation"));
    if (offset) return refuse(cudaErrorNotSupported, "as in CUDA, the offset must be 0");
    return error_of(aw_pages_map(held->pages, (void *)start, bytes));
}

CUresult cuMemMap(CUdeviceptr start, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle pages, unsigned long long flags) {
    return driver_result(map(start, bytes, offset, (const held_pages *)pages, flags));
}

static cudaError_t allow(CUdeviceptr start, size_t bytes, const CUmemAccessDesc *accesses,
                         size_t count) {
    NEED(accesses);
    for (const CUmemAccessDesc *each = accesses; each < accesses + count; each++) {
        site *user;
        DO(use_location(each->location, &user));
        DO(error_of(
            aw_addresses_allow(user->device, (void *)start, bytes, (aw_access)each->flags)));
    }
    return cudaSuccess;
}

CUresult cuMemSetAccess(CUdeviceptr start, size_t bytes, const CUmemAccessDesc *accesses,
                        size_t count) {
    return driver_result(allow(start, bytes, accesses, count));
}
