/* Virtual memory, from which HIP 7 makes its pools and its managed memory. The bytes belong to the
 * reserved addresses, and a handle only counts against its pool: HIP maps each at one place. */
#include "hsa/stand_in/stand_in.h"

#include <sys/mman.h>

typedef struct physical_memory {
    hsa_amd_memory_pool_t source;
    size_t bytes;
} physical_memory;

hsa_status_t hsa_amd_vmem_address_reserve_align(void **va, size_t size, uint64_t address,
                                                uint64_t alignment, uint64_t flags) {
    alignment = MAX(alignment, PAGE);
    char *pages = map_pages(size + alignment);
    *va = pages + -(uintptr_t)pages % alignment;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_address_reserve(void **va, size_t size, uint64_t address,
                                          uint64_t flags) {
    return hsa_amd_vmem_address_reserve_align(va, size, address, PAGE, flags);
}

hsa_status_t hsa_amd_vmem_address_free(void *va, size_t size) {
    interpreter_remove_memory(va);
    return munmap(va, size) ? HSA_STATUS_ERROR_INVALID_ALLOCATION : HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_handle_create(hsa_amd_memory_pool_t pool, size_t size,
                                        hsa_amd_memory_type_t type, uint64_t flags,
                                        hsa_amd_vmem_alloc_handle_t *memory_handle) {
    if (!pool_take(pool, size)) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    physical_memory *self = allocate(sizeof *self);
    *self = (physical_memory){pool, size};
    *memory_handle = HANDLE(hsa_amd_vmem_alloc_handle_t, self);
    return HSA_STATUS_SUCCESS; // NOLINT(clang-analyzer-unix.Malloc): the handle holds it
}

hsa_status_t hsa_amd_vmem_handle_release(hsa_amd_vmem_alloc_handle_t memory_handle) {
    physical_memory *self = OBJECT(physical_memory, memory_handle);
    pool_give_back(self->source, self->bytes);
    free(self);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_map(void *va, size_t size, size_t in_offset,
                              hsa_amd_vmem_alloc_handle_t memory_handle, uint64_t flags) {
    if (in_offset + size > OBJECT(physical_memory, memory_handle)->bytes)
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    add_device_memory(va, size);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_vmem_unmap(void *va, size_t size) {
    interpreter_remove_memory(va);
    return madvise(va, size, MADV_DONTNEED) ? HSA_STATUS_ERROR_INVALID_ALLOCATION
                                            : HSA_STATUS_SUCCESS;
}
