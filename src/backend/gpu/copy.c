/* Copies, fills and registered memory on either vendor's GPU. */
#include "backend/gpu/ops.h"

gpu_place gpu_place_of(gpu_device *gpu, const void *pointer) {
    gpu_place place;
    bool is_known = gpu->api->pointer_place && !GPU_RESULT(gpu, pointer_place, &place, pointer);
    return is_known ? place : GPU_PLACE_UNKNOWN;
}

aw_status gpu_copy_bytes(backend_device *device, void *stream, void *to, const void *from,
                         size_t bytes, bool is_foreign) {
    gpu_device *gpu = gpu_of(device);
    aw_status status;
    if (is_foreign && gpu_try_staged_copy(gpu, stream, to, from, bytes, &status)) return status;
    return GPU_CALL(gpu, copy, to, from, bytes, stream);
}

static aw_status copy_row_by_row(gpu_device *gpu, void *stream, const box *copied) {
    for (size_t z = 0; z < copied->depth; z++)
        for (size_t y = 0; y < copied->height; y++)
            TRY(GPU_CALL(gpu, copy, box_row(&copied->to, y, z), box_row(&copied->from, y, z),
                         copied->width, stream));
    return AW_OK;
}

aw_status gpu_copy_box(backend_device *device, void *stream, const box *copied, bool is_foreign) {
    gpu_device *gpu = gpu_of(device);
    size_t longest = MAX(copied->to.pitch, copied->from.pitch);
    size_t tallest = MAX(copied->to.rows, copied->from.rows);
    bool has_rows = !copied->to.array && !copied->from.array;
    if (has_rows && (MAX(longest, tallest) > INT32_MAX ||
                     (gpu->vendor->copy_box_escapes_capture && gpu_may_be_capturing(gpu, stream))))
        return copy_row_by_row(gpu, stream, copied);
    TRY(GPU_CALL(gpu, copy_box, copied, stream));
    /* HIP may go on reading ordinary memory after it returns. */
    gpu_place source = is_foreign ? gpu_place_of(gpu, copied->from.start) : GPU_PLACE_OTHER;
    bool must_wait = source == GPU_PLACE_PAGEABLE || source == GPU_PLACE_UNKNOWN;
    return must_wait && !gpu_may_be_capturing(gpu, stream) ? GPU_CALL(gpu, stream_wait, stream)
                                                           : AW_OK;
}

aw_status gpu_fill(backend_device *device, void *stream, void *to, uint64_t value,
                   size_t value_bytes, size_t count) {
    gpu_device *gpu = gpu_of(device);
    uint32_t low = (uint32_t)value, high = (uint32_t)(value >> 32);
    if (value_bytes == 1) return GPU_CALL(gpu, fill_8, to, (uint8_t)value, count, stream);
    if (value_bytes == 2) return GPU_CALL(gpu, fill_16, to, (uint16_t)value, count, stream);
    if (value_bytes == 4) return GPU_CALL(gpu, fill_32, to, low, count, stream);
    if (low == high) return GPU_CALL(gpu, fill_32, to, low, 2 * count, stream);

    /* Neither vendor fills with 8 bytes. Write one value, and keep doubling it. */
    uint64_t *values = to;
    TRY(GPU_CALL(gpu, fill_32, to, low, 1, stream));
    TRY(GPU_CALL(gpu, fill_32, (uint32_t *)to + 1, high, 1, stream));
    for (size_t done = 1; done < count; done *= 2)
        TRY(GPU_CALL(gpu, copy, values + done, values, MIN(done, count - done) * 8, stream));
    return AW_OK;
}

aw_status gpu_host_register(backend_device *device, void *start, size_t bytes, void **for_kernels) {
    gpu_device *gpu = gpu_of(device);
    unsigned flags = gpu->constants->register_portable | gpu->constants->register_mapped;
    TRY(GPU_CALL(gpu, host_register, start, bytes, flags));
    aw_status status = GPU_CALL(gpu, host_device_pointer, for_kernels, start, 0);
    if (status != AW_OK) GPU_RESULT(gpu, host_unregister, start);
    return status;
}

typedef struct connection {
    gpu_device *gpu, *peer;
    gpu_result result;
} connection;

static void *enable_peer(void *context) {
    connection *made = context;
    made->result = GPU_RESULT(made->gpu, peer_enable, made->peer);
    return NULL;
}

aw_status gpu_connect(backend_device *device, backend_device *peer) {
    gpu_device *gpu = gpu_of(device);
    int is_possible = 0;
    if (gpu->api->peer_possible && gpu->api->peer_enable)
        TRY(GPU_CALL(gpu, peer_possible, &is_possible, gpu->handle, gpu_of(peer)->handle));
    if (!is_possible)
        return fail(AW_ERROR_UNSUPPORTED, "unsupported: %s cannot reach the memory of %s", gpu->id,
                    peer->info.id);
    /* "Enabled already" is no failure, but would replace an error that this thread has waiting. */
    connection made = {.gpu = gpu, .peer = gpu_of(peer)};
    bool has_last_error = gpu->api->peek_error && !gpu_has_no_last_error(gpu->api);
    os_thread thread;
    if (has_last_error && os_thread_start(enable_peer, &made, &thread) == 0)
        os_thread_join(thread);
    else
        enable_peer(&made);
    if (made.result == GPU_PEER_ENABLED_ALREADY) return AW_OK;
    return gpu_status(gpu, made.result, "peer_enable");
}
