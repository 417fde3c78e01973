/* External memory and semaphores. Any file that can be mapped stands for an exporter's allocation,
 * and the first 64 bits of one for the value of a semaphore. */
#include "hip_mock/runtime/runtime.h"

#include "base/os/descriptor.h"

typedef struct import {
    os_handle file; /* it stays the caller's, and is not read until the mapping */
    size_t bytes;
    char *start;
} import;

hipError_t hipImportExternalMemory(hipExternalMemory_t *memory,
                                   const hipExternalMemoryHandleDesc *wanted) {
    ENTER;
    if (wanted->type != OS_CHOOSE(hipExternalMemoryHandleTypeOpaqueFd,
                                  hipExternalMemoryHandleTypeOpaqueWin32) ||
        (OS_IS_WINDOWS && wanted->handle.win32.name) || !wanted->size ||
        wanted->flags & ~hipExternalMemoryDedicated)
        return failure(hipErrorInvalidValue);
    import *made = *memory = handle_create("import", sizeof *made);
    if (!made) return failure(hipErrorOutOfMemory);
    *made = (import){OS_CHOOSE(wanted->handle.fd, (os_handle)wanted->handle.win32.handle),
                     wanted->size, NULL};
    return hipSuccess;
}

hipError_t hipExternalMemoryGetMappedBuffer(void **pointer, hipExternalMemory_t memory,
                                            const hipExternalMemoryBufferDesc *part) {
    ENTER;
    handle_check("import", memory);
    import *whole = memory;
    if (part->flags || part->offset + part->size > whole->bytes)
        return failure(hipErrorInvalidValue);
    FORBID(whole->start, "%s: a second mapping is not modelled", hip_call);
    void *start;
    if (os_descriptor_map(whole->file, whole->bytes, &start)) return failure(hipErrorInvalidValue);
    whole->start = start;
    *pointer = whole->start + part->offset;
    return region_create(REGION_IMPORTED, *pointer, part->size) ? hipSuccess
                                                                : failure(hipErrorOutOfMemory);
}

/* The mapping is hipFree's to end. */
hipError_t hipDestroyExternalMemory(hipExternalMemory_t memory) {
    ENTER;
    handle_check("import", memory);
    const import *whole = memory;
    if (whole->start) os_descriptor_unmap(whole->start, whole->bytes);
    handle_destroy("import", memory);
    return hipSuccess;
}

typedef struct semaphore_step {
    _Atomic uint64_t *state;
    bool is_binary;
    uint64_t value;
} semaphore_step;

hipError_t hipImportExternalSemaphore(hipExternalSemaphore_t *semaphore,
                                      const hipExternalSemaphoreHandleDesc *wanted) {
    ENTER;
    FORBID(!OS_IS_WINDOWS, "%s aborts on Linux", hip_call);
    bool is_binary = wanted->type == hipExternalSemaphoreHandleTypeOpaqueWin32;
    void *state;
    if ((!is_binary && wanted->type != hipExternalSemaphoreHandleTypeTimelineSemaphoreWin32) ||
        wanted->flags || wanted->handle.win32.name ||
        os_descriptor_map((os_handle)(intptr_t)wanted->handle.win32.handle, sizeof(uint64_t),
                          &state))
        return failure(hipErrorInvalidValue);
    semaphore_step *made = *semaphore = handle_create("semaphore", sizeof *made);
    if (!made) {
        os_descriptor_unmap(state, sizeof(uint64_t));
        return failure(hipErrorOutOfMemory);
    }
    *made = (semaphore_step){state, is_binary, 1};
    return hipSuccess;
}

static void run_signal(const void *payload) {
    const semaphore_step *step = payload;
    *step->state = step->value;
}

static void run_wait(const void *payload) {
    const semaphore_step *step = payload;
    while (*step->state < step->value) os_sleep(0.001);
    if (step->is_binary) *step->state = 0;
}

static hipError_t queue_step(hipMockWork *run, const hipExternalSemaphore_t *semaphores,
                             uint64_t value, unsigned count, hipStream_t stream) {
    FORBID(count != 1, "%s: only one semaphore at a time is modelled", hip_call);
    handle_check("semaphore", *semaphores);
    semaphore_step step = *(semaphore_step *)*semaphores;
    if (!step.is_binary) step.value = value;
    return stream_queue(stream_for_work(stream), (work){run, 0, sizeof step, &step});
}

hipError_t hipSignalExternalSemaphoresAsync(const hipExternalSemaphore_t *semaphores,
                                            const hipExternalSemaphoreSignalParams *steps,
                                            unsigned count, hipStream_t stream) {
    ENTER;
    return queue_step(run_signal, semaphores, steps->value, count, stream);
}

hipError_t hipWaitExternalSemaphoresAsync(const hipExternalSemaphore_t *semaphores,
                                          const hipExternalSemaphoreWaitParams *steps,
                                          unsigned count, hipStream_t stream) {
    ENTER;
    return queue_step(run_wait, semaphores, steps->value, count, stream);
}

hipError_t hipDestroyExternalSemaphore(hipExternalSemaphore_t semaphore) {
    ENTER;
    handle_check("semaphore", semaphore);
    os_descriptor_unmap((void *)((semaphore_step *)semaphore)->state, sizeof(uint64_t));
    handle_destroy("semaphore", semaphore);
    return hipSuccess;
}
