/* The memory and the textures that a launch's arguments lead to. */
#include "runtime/allocations.h"
#include "runtime/capture.h"
#include "runtime/kernel_description.h"

#include <string.h>

static bool is_out_of_reach(const aw_device *device, const char *pointer, allocation *holder) {
    if (!allocations_find(pointer, holder) || device_reaches(device, holder)) return false;
    /* The end of one allocation may be the start of another. */
    allocation before;
    return !allocations_find(pointer - 1, &before) || !device_reaches(device, &before);
}

static aw_status check_reach(const aw_device *device, const aw_kernel *kernel,
                             void *const *values) {
    for (int i = 0; i < kernel->backend.arg_count; i++) {
        const char *pointer;
        char type = description_of(kernel)->parameter_types[i];
        bool is_number = type == TYPE_INTEGER || type == TYPE_FLOAT;
        if (is_number || kernel->backend.arg_sizes[i] != sizeof pointer) continue;
        memcpy((void *)&pointer, values[i], sizeof pointer);
        allocation holder;
        if (is_out_of_reach(device, pointer, &holder))
            return invalid("%s: argument %d is in the memory of %s, which %s cannot reach",
                           kernel->name, i + 1, device_id(holder.device), device_id(device));
    }
    return AW_OK;
}

/* A struct may hold them too, so each word of each argument is looked up. */
static aw_status note_uses(const aw_stream *stream, const backend_kernel *kernel,
                           void *const *values) {
    for (int i = 0; i < kernel->arg_count; i++) {
        uint64_t word;
        if (kernel->arg_sizes[i] % sizeof word) continue;
        for (size_t at = 0; at < kernel->arg_sizes[i]; at += sizeof word) {
            memcpy(&word, (const char *)values[i] + at, sizeof word);
            TRY(capture_uses_pointer(stream, (const void *)(uintptr_t)word));
            TRY(capture_keep_texture(stream, word));
        }
    }
    return AW_OK;
}

aw_status check_kernel_memory(const aw_stream *stream, const aw_kernel *kernel,
                              void *const *values) {
    /* The library's own routines have checked just the operands that they use. */
    if (kernel->module->is_builtin) return AW_OK;
    if (open_device_count > 1) TRY(check_reach(stream->device, kernel, values));
    return stream->capture ? note_uses(stream, &kernel->backend, values) : AW_OK;
}
