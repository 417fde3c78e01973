#include "burn_memory/mishaps.h"

#include "base/status.h"
#include "burn/memory/pattern.h"

mishaps mishap;

__typeof__(aw_alloc) __real_aw_alloc, __wrap_aw_alloc;
__typeof__(aw_free) __real_aw_free, __wrap_aw_free;
__typeof__(aw_launch) __real_aw_launch, __wrap_aw_launch;
__typeof__(aw_copy_async) __real_aw_copy_async, __wrap_aw_copy_async, __wrap_aw_copy;

static bool is_due(int *countdown) { return *countdown && --*countdown == 0; }

static void *latest, *aliased;

aw_status __wrap_aw_alloc(aw_device *device, aw_memory_kind kind, size_t bytes, void *pointer) {
    if (kind != AW_MEMORY_DEVICE) return __real_aw_alloc(device, kind, bytes, pointer);
    if (mishap.largest_allocation && bytes > mishap.largest_allocation)
        return fail(AW_ERROR_OUT_OF_MEMORY, "too much at once");
    if (is_due(&mishap.aliased_allocation))
        aliased = latest;
    else
        TRY(__real_aw_alloc(device, kind, bytes, &latest));
    *(void **)pointer = latest;
    return AW_OK;
}

aw_status __wrap_aw_free(aw_device *device, void *pointer) {
    if (pointer != aliased) return __real_aw_free(device, pointer);
    aliased = NULL;
    return AW_OK;
}

aw_status __wrap_aw_launch(aw_stream *stream, aw_kernel *kernel, const aw_shape *shape,
                           const aw_arg *args) {
    if (!is_due(&mishap.lost_launch)) TRY(__real_aw_launch(stream, kernel, shape, args));
    if (!is_due(&mishap.spoilt_launch)) return AW_OK;
    uint64_t *word = *(uint64_t *const *)args[0].value, held;
    TRY(aw_copy(stream, &held, word, sizeof held));
    return aw_copy(stream, word, &(uint64_t){~held}, sizeof held);
}

aw_status __wrap_aw_copy_async(aw_stream *stream, void *to, const void *from, size_t bytes) {
    if (bytes >= BURN_TILE_BYTES) {
        if (mishap.on_transfer) TRY(mishap.on_transfer(stream, to, from));
        if (is_due(&mishap.lost_transfer)) return AW_OK;
    }
    return __real_aw_copy_async(stream, to, from, bytes);
}

aw_status __wrap_aw_copy(aw_stream *stream, void *to, const void *from, size_t bytes) {
    TRY(__wrap_aw_copy_async(stream, to, from, bytes));
    return aw_stream_wait(stream);
}
