/* Pools, virtual memory, imports, and questions about pointers. */
#include "checks.h"

#include <fcntl.h>
#include <hip/hip_runtime.h>
#include <sys/mman.h>
#include <unistd.h>

TEST(a_destroyed_pool_lasts_until_its_memory_is_freed) {
    cudaMemPool_t pool, current, standard;
    cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                   .location = {cudaMemLocationTypeDevice, 0}};
    cudaMemAccessDesc access = {properties.location, cudaMemAccessFlagsProtReadWrite};
    int *first, *second, value = 0;
    uint64_t used;
    WORKS(cudaMemPoolCreate(&pool, &properties));
    WORKS(cudaMemPoolSetAccess(pool, &access, 1));
    WORKS(cudaMallocFromPoolAsync((void **)&first, 4, pool, 0));
    WORKS(cudaDeviceSetMemPool(0, pool));
    WORKS(cudaMallocAsync((void **)&second, 4000, 0));
    WORKS(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used));
    assert_true(used >= 4004);
    WORKS(cudaMemPoolDestroy(pool));
    WORKS(cudaDeviceGetMemPool(&current, 0) || cudaDeviceGetDefaultMemPool(&standard, 0));
    assert_ptr_equal(current, standard);
    REFUSES(cudaErrorInvalidValue, "default pool", cudaMemPoolDestroy(standard));
    WORKS(cudaFreeAsync(first, 0));
    WORKS(cudaMemset(second, 1, 4) || cudaMemcpy(&value, second, 4, cudaMemcpyDefault));
    assert_int_equal(value, 0x01010101);
    WORKS(cudaFree(second));
}

TEST(pages_are_mapped_only_where_addresses_are_reserved) {
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                      .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle pages;
    CUdeviceptr start;
    size_t page;
    int value = 0;
    WORKS(cuMemGetAllocationGranularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "whole pages", cuMemCreate(&pages, 1, &properties, 0));
    WORKS(cuMemCreate(&pages, page, &properties, 0));
    WORKS(cuMemAddressReserve(&start, 2 * page, 1 << 24, 0, 0));
    assert_int_equal(start % (1 << 24), 0);
    REFUSES(CUDA_ERROR_INVALID_VALUE, "not reserved",
            cuMemMap(start + 2 * page, page, 0, pages, 0));
    WORKS(cuMemMap(start, page, 0, pages, 0));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "already", cuMemMap(start, page, 0, pages, 0));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "whole mappings",
            cuMemSetAccess(start, 2 * page, &access, 1));
    WORKS(cuMemMap(start + page, page, 0, pages, 0));
    WORKS(cuMemRelease(pages));
    WORKS(cuMemSetAccess(start, 2 * page, &access, 1));
    WORKS(cuMemcpyHtoD(start + 8, &(int){77}, 4));
    WORKS(cuMemcpyDtoH(&value, start + page + 8, 4));
    assert_int_equal(value, 77);
    REFUSES(CUDA_ERROR_INVALID_VALUE, "still has", cuMemAddressFree(start, 2 * page));
    WORKS(cuMemUnmap(start, 2 * page));
    WORKS(cuMemAddressFree(start, 2 * page));
}

TEST(cuda_takes_over_an_imports_descriptor_and_hip_does_not) {
    int fd = memfd_create("exported", MFD_CLOEXEC), value = 0;
    assert_int_equal(pwrite(fd, &(int){42}, 4, 4092), 4);
    cudaExternalMemoryHandleDesc exported = {
        .type = cudaExternalMemoryHandleTypeOpaqueFd, .handle.fd = fd, .size = 4096};
    cudaExternalMemory_t memory;
    void *pointer;
    WORKS(hipImportExternalMemory(&memory, &exported));
    WORKS(cudaDestroyExternalMemory(memory));
    WORKS(cudaImportExternalMemory(&memory, &exported));
    assert_int_equal(fcntl(fd, F_GETFD), -1);
    cudaExternalMemoryBufferDesc part = {.offset = 4092, .size = 8};
    REFUSES(cudaErrorInvalidValue, "run past",
            cudaExternalMemoryGetMappedBuffer(&pointer, memory, &part));
    part.size = 4;
    WORKS(cudaExternalMemoryGetMappedBuffer(&pointer, memory, &part));
    WORKS(cudaMemcpy(&value, pointer, 4, cudaMemcpyDefault));
    assert_int_equal(value, 42);
    WORKS(cudaFree(pointer));
    WORKS(cudaDestroyExternalMemory(memory));
}

TEST(the_cpu_has_no_external_semaphores) {
    cudaExternalSemaphore_t none = NULL;
    cudaExternalSemaphoreHandleDesc exported = {.type = cudaExternalSemaphoreHandleTypeOpaqueFd};
    REFUSES(cudaErrorNotSupported, "no external", cudaImportExternalSemaphore(&none, &exported));
    exported.type = cudaExternalSemaphoreHandleTypeKeyedMutex;
    REFUSES(cudaErrorNotSupported, "type is 7", hipImportExternalSemaphore(&none, &exported));
    REFUSES(
        cudaErrorInvalidResourceHandle, "NULL",
        cudaSignalExternalSemaphoresAsync(&none, &(cudaExternalSemaphoreSignalParams){0}, 1, 0));
    REFUSES(cudaErrorInvalidResourceHandle, "NULL",
            cudaWaitExternalSemaphoresAsync(&none, &(cudaExternalSemaphoreWaitParams){0}, 1, 0));
    REFUSES(cudaErrorInvalidResourceHandle, "NULL", cudaDestroyExternalSemaphore(none));
}

TEST(hints_take_managed_memory_and_no_other) {
    char *managed, *device;
    hipPointerAttribute_t attributes;
    WORKS(cudaMallocManaged((void **)&managed, 64, cudaMemAttachHost));
    WORKS(hipExtMallocWithFlags((void **)&device, 64, hipDeviceMallocDefault));
    WORKS(cudaMemPrefetchAsync(managed, 64, cudaCpuDeviceId, 0));
    WORKS(cuMemAdvise((CUdeviceptr)managed, 64, CU_MEM_ADVISE_SET_READ_MOSTLY, 99));
    WORKS(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachSingle));
    REFUSES(CUDA_ERROR_INVALID_VALUE, "64", cuMemPrefetchAsync((CUdeviceptr)managed, 65, 0, 0));
    REFUSES(cudaErrorInvalidValue, "not managed",
            cudaMemAdvise(device, 64, cudaMemAdviseSetAccessedBy, 0));
    WORKS(hipPointerGetAttributes(&attributes, managed + 1));
    assert_true(attributes.isManaged);
    WORKS(cudaFree(managed) || cudaFree(device));
}

TEST(a_pitched_allocation_is_filled_by_rows_and_tells_its_range) {
    CUdeviceptr rows, start;
    size_t pitch, bytes;
    unsigned words[3], type, flags;
    void *host;
    WORKS(cuMemAllocPitch(&rows, &pitch, 12, 3, 4));
    WORKS(cuMemsetD2D32(rows, pitch, 0x11111111, 3, 3));
    WORKS(cuMemsetD2D16(rows, pitch, 0x2222, 3, 3));
    WORKS(cuMemsetD2D8(rows, pitch, 0x33, 1, 3));
    WORKS(cuMemcpyDtoH(words, rows + 2 * pitch, sizeof words));
    assert_memory_equal(words, ((unsigned[]){0x22222233, 0x11112222, 0x11111111}), sizeof words);
    WORKS(cuMemGetAddressRange(&start, &bytes, rows + 5));
    WORKS(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, rows));
    assert_true(start == rows && bytes == 3 * pitch && type == CU_MEMORYTYPE_DEVICE);
    WORKS(cuMemFree(rows));
    WORKS(hipHostMalloc(&host, 4, hipHostMallocNonCoherent) || cudaHostGetFlags(&flags, host));
    assert_true(flags & cudaHostAllocMapped);
    WORKS(cudaFreeHost(host));
}
