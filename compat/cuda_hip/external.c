/* Memory and semaphores from another API. */
#include "cuda_hip.h"

#include "base/os/descriptor.h"

struct CUexternalMemory_st {
    resource resource;
    aw_external_memory *memory;
    size_t bytes;
    cudaExternalMemory_t next;
};

static os_mutex lock = OS_MUTEX_INIT;
static cudaExternalMemory_t imports;

struct CUexternalSemaphore_st {
    resource resource;
    aw_semaphore *semaphore;
    bool is_timeline;
};

static cudaError_t refuse_handle_type(unsigned type) {
    return refuse(cudaErrorNotSupported, "the handle's type is %u, but must be an opaque %s", type,
                  OS_CHOOSE("file descriptor", "Win32 handle, given by its value"));
}

/* CUDA takes over the descriptor of an import that succeeds, but no handle of Windows. */
static cudaError_t take_descriptor(cudaError_t error, const int *descriptor) {
    if (!error && !OS_IS_WINDOWS) os_descriptor_close((os_handle)(intptr_t)*descriptor);
    return error;
}

static void end_memory(resource *ended) {
    cudaExternalMemory_t self = (cudaExternalMemory_t)ended, *link = &imports;
    os_lock(&lock);
    while (*link != self) link = &(*link)->next;
    *link = self->next;
    os_unlock(&lock);
    aw_external_memory_destroy(self->memory);
}

bool is_imported(const void *pointer) {
    bool is_found = false;
    os_lock(&lock);
    for (cudaExternalMemory_t each = imports; each; each = each->next)
        is_found |=
            (uintptr_t)pointer - (uintptr_t)aw_external_memory_pointer(each->memory) < each->bytes;
    os_unlock(&lock);
    return is_found;
}

cudaError_t hipImportExternalMemory(cudaExternalMemory_t *memory,
                                    const cudaExternalMemoryHandleDesc *exported) {
    NEED(memory);
    NEED(exported);
    DO(check_flags(exported->flags, cudaExternalMemoryDedicated));
    if (exported->type !=
        OS_CHOOSE(cudaExternalMemoryHandleTypeOpaqueFd, cudaExternalMemoryHandleTypeOpaqueWin32))
        return refuse_handle_type(exported->type);
    site *owner;
    DO(current_site(&owner));
    aw_external_memory_options options = {.struct_size = sizeof options,
                                          .allocation_bytes = exported->size,
                                          .flags = exported->flags ? AW_EXTERNAL_DEDICATED : 0};
    OS_CHOOSE(options.fd = exported->handle.fd,
              options.win32_handle = exported->handle.win32.handle);
    cudaExternalMemory_t made = malloc(sizeof *made);
    if (!made) return no_host_memory();
    made->bytes = exported->size;
    cudaError_t error = error_of(aw_external_memory_import(owner->device, &options, &made->memory));
    if (error) {
        free(made);
        return error;
    }
    resource_add(owner, &made->resource, end_memory);
    os_lock(&lock);
    made->next = imports;
    *memory = imports = made;
    os_unlock(&lock);
    return cudaSuccess;
}

cudaError_t cudaImportExternalMemory(cudaExternalMemory_t *memory,
                                     const cudaExternalMemoryHandleDesc *exported) {
    NEED(exported);
    return take_descriptor(hipImportExternalMemory(memory, exported), &exported->handle.fd);
}

cudaError_t cudaExternalMemoryGetMappedBuffer(void **pointer, cudaExternalMemory_t memory,
                                              const cudaExternalMemoryBufferDesc *part) {
    NEED(pointer);
    NEED(part);
    DO(resource_check(memory, "external memory"));
    DO(check_flags(part->flags, 0));
    if (part->offset >= memory->bytes || part->size > memory->bytes - part->offset)
        return refuse(cudaErrorInvalidValue, "%llu bytes from %llu on run past an import of %zu",
                      part->size, part->offset, memory->bytes);
    *pointer = (char *)aw_external_memory_pointer(memory->memory) + part->offset;
    return cudaSuccess;
}

cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory) {
    return resource_destroy(memory, "external memory");
}

static void end_semaphore(resource *ended) {
    aw_semaphore_destroy(((cudaExternalSemaphore_t)ended)->semaphore);
}

cudaError_t hipImportExternalSemaphore(cudaExternalSemaphore_t *semaphore,
                                       const cudaExternalSemaphoreHandleDesc *exported) {
#define THIS_SYSTEMS(kind)                               \
    OS_CHOOSE(cudaExternalSemaphoreHandleType##kind##Fd, \
              cudaExternalSemaphoreHandleType##kind##Win32)
    NEED(semaphore);
    NEED(exported);
    DO(check_flags(exported->flags, 0));
    bool is_timeline = exported->type == THIS_SYSTEMS(TimelineSemaphore);
    if (!is_timeline && exported->type != THIS_SYSTEMS(Opaque))
        return refuse_handle_type(exported->type);
    site *owner;
    DO(current_site(&owner));
    aw_semaphore_options options = {.struct_size = sizeof options,
                                    .kind =
                                        is_timeline ? AW_SEMAPHORE_TIMELINE : AW_SEMAPHORE_BINARY};
    OS_CHOOSE(options.fd = exported->handle.fd,
              options.win32_handle = exported->handle.win32.handle);
    cudaExternalSemaphore_t made = malloc(sizeof *made);
    if (!made) return no_host_memory();
    made->is_timeline = is_timeline;
    cudaError_t error = error_of(aw_semaphore_import(owner->device, &options, &made->semaphore));
    if (error) {
        free(made);
        return error;
    }
    resource_add(owner, &made->resource, end_semaphore);
    *semaphore = made;
    return cudaSuccess;
}

cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t *semaphore,
                                        const cudaExternalSemaphoreHandleDesc *exported) {
    NEED(exported);
    return take_descriptor(hipImportExternalSemaphore(semaphore, exported), &exported->handle.fd);
}

static cudaError_t queue(cudaExternalSemaphore_t self, bool is_signal, uint64_t value,
                         cudaStream_t stream) {
    aw_stream *entered;
    DO(resource_check(self, "external semaphore"));
    DO(stream_enter(NULL, stream, &entered));
    DO(refuse_if_captured(entered, "an external semaphore"));
    if (!self->is_timeline) value = 0;
    return error_of(is_signal ? aw_semaphore_signal(self->semaphore, entered, value)
                              : aw_stream_wait_semaphore(entered, self->semaphore, value));
}

cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                              const cudaExternalSemaphoreSignalParams *values,
                                              unsigned count, cudaStream_t stream) {
    NEED(semaphores);
    NEED(values);
    for (unsigned i = 0; i < count; i++)
        DO(queue(semaphores[i], true, values[i].params.fence.value, stream));
    return cudaSuccess;
}

cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                            const cudaExternalSemaphoreWaitParams *values,
                                            unsigned count, cudaStream_t stream) {
    NEED(semaphores);
    NEED(values);
    for (unsigned i = 0; i < count; i++)
        DO(queue(semaphores[i], false, values[i].params.fence.value, stream));
    return cudaSuccess;
}

cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore) {
    return resource_destroy(semaphore, "external semaphore");
}
