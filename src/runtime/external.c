/* Memory and semaphores imported from another API. */
#include "runtime/allocations.h"

#include "backend/external.h"

#include <stdlib.h>

struct aw_external_memory {
    aw_device *device;
    backend_import whole;
    char *part;
};

struct aw_semaphore {
    aw_device *device;
    void *handle;
    aw_semaphore_kind kind;
};

#define DESCRIPTOR_WORD OS_CHOOSE("descriptor", "handle")

static aw_status check_descriptor(os_handle descriptor, const void *win32_handle) {
    if (OS_IS_WINDOWS && !win32_handle)
        return invalid("on Windows an import takes a win32_handle, not an fd");
    if (!OS_IS_WINDOWS && win32_handle)
        return invalid("only on Windows does an import take a win32_handle; here it takes an fd");
    if (os_descriptor_is_open(descriptor)) return AW_OK;
    return invalid("%d is not an open " OS_CHOOSE("file descriptor", "handle"), (int)descriptor);
}

static aw_status check_memory(const aw_external_memory_options *options) {
    size_t whole = options->allocation_bytes;
    if (options->flags & ~(uint64_t)AW_EXTERNAL_DEDICATED)
        return invalid("an import's flags hold an unknown flag");
    if (whole == 0) return invalid("an import's allocation_bytes is required");
    if (options->offset >= whole || options->bytes > whole - options->offset)
        return invalid("%zu bytes from offset %zu do not lie within an allocation of %zu",
                       options->bytes, options->offset, whole);
    return check_descriptor(DESCRIPTOR_IN(options), options->win32_handle);
}

static void free_memory(aw_device *device, void *context) {
    aw_external_memory *memory = context;
    BACKEND(device, external->memory_destroy, &memory->whole);
    free(memory);
}

aw_status aw_external_memory_import(aw_device *device, const aw_external_memory_options *options,
                                    aw_external_memory **memory) {
    REQUIRE(memory);
    *memory = NULL;
    REQUIRE(device);
    REQUIRE(options);
    TRY(aw_device_supports(device, AW_FEATURE_EXTERNAL_MEMORY));
    aw_external_memory_options wanted;
    TRY(READ_OPTIONS(&wanted, options, flags));
    TRY(check_memory(&wanted));

    aw_external_memory *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    aw_status status = BACKEND(device, external->memory_import, &wanted, &made->whole);
    if (status != AW_OK) {
        free(made);
        return fail(status, "cannot import %zu bytes from " DESCRIPTOR_WORD " %d to %s: %s",
                    wanted.allocation_bytes, (int)DESCRIPTOR_IN(&wanted), device_id(device),
                    aw_last_error());
    }
    made->device = device;
    made->part = (char *)made->whole.start + wanted.offset;
    size_t bytes = wanted.bytes ? wanted.bytes : wanted.allocation_bytes - wanted.offset;
    TRY_OR_UNDO(
        allocations_add((allocation){made->part, bytes, device, MEMORY_IMPORTED, .owner = made}),
        free_memory(device, made));
    device_retain(device);
    *memory = made;
    return AW_OK;
}

void aw_external_memory_destroy(aw_external_memory *memory) {
    if (!memory || runtime_is_forked) return;
    aw_device *device = memory->device;
    allocation removed;
    allocations_remove(memory, NULL, &removed);
    device_after_work(device, free_memory, memory);
    aw_device_close(device);
}

void *aw_external_memory_pointer(const aw_external_memory *memory) {
    return memory ? memory->part : NULL;
}

aw_status aw_semaphore_import(aw_device *device, const aw_semaphore_options *options,
                              aw_semaphore **semaphore) {
    REQUIRE(semaphore);
    *semaphore = NULL;
    REQUIRE(device);
    REQUIRE(options);
    TRY(aw_device_supports(device, AW_FEATURE_EXTERNAL_SEMAPHORES));
    aw_semaphore_options wanted;
    TRY(READ_OPTIONS(&wanted, options, kind));
    if ((unsigned)wanted.kind > AW_SEMAPHORE_TIMELINE)
        return invalid("there is no semaphore kind %d", wanted.kind);
    TRY(check_descriptor(DESCRIPTOR_IN(&wanted), wanted.win32_handle));

    aw_semaphore *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (aw_semaphore){.device = device, .kind = wanted.kind};
    aw_status status = BACKEND(device, external->semaphore_import, &wanted, &made->handle);
    if (status != AW_OK) {
        free(made);
        return fail(status, "cannot import a semaphore from " DESCRIPTOR_WORD " %d to %s: %s",
                    (int)DESCRIPTOR_IN(&wanted), device_id(device), aw_last_error());
    }
    device_retain(device);
    *semaphore = made;
    return AW_OK;
}

static void free_semaphore(aw_device *device, void *context) {
    aw_semaphore *semaphore = context;
    BACKEND(device, external->semaphore_destroy, semaphore->handle);
    free(semaphore);
}

void aw_semaphore_destroy(aw_semaphore *semaphore) {
    if (!semaphore || runtime_is_forked) return;
    aw_device *device = semaphore->device;
    device_after_work(device, free_semaphore, semaphore);
    aw_device_close(device);
}

static aw_status check_step(const aw_semaphore *semaphore, aw_stream *stream, uint64_t value,
                            const char *caller) {
    TRY(stream_ready(stream, caller));
    TRY(refuse_capture(stream, caller));
    if (stream->device != semaphore->device)
        return invalid("%s: the semaphore is of %s, but the stream of %s", caller,
                       device_id(semaphore->device), device_id(stream->device));
    if (semaphore->kind == AW_SEMAPHORE_BINARY && value != 0)
        return invalid("%s: the value must be 0 for a binary semaphore", caller);
    return AW_OK;
}

aw_status aw_semaphore_signal(aw_semaphore *semaphore, aw_stream *stream, uint64_t value) {
    REQUIRE(semaphore);
    TRY(check_step(semaphore, stream, value, __func__));
    return BACKEND(stream->device, external->semaphore_signal, stream->handle, semaphore->handle,
                   value);
}

aw_status aw_stream_wait_semaphore(aw_stream *stream, aw_semaphore *semaphore, uint64_t value) {
    REQUIRE(semaphore);
    TRY(check_step(semaphore, stream, value, __func__));
    return BACKEND(stream->device, external->semaphore_wait, stream->handle, semaphore->handle,
                   value);
}
