#include "runtime/allocations.h"
#include "runtime/capture.h"

#include <stdlib.h>

aw_status aw_stream_create(aw_device *device, const aw_stream_options *options,
                           aw_stream **stream) {
    REQUIRE(stream);
    *stream = NULL;
    REQUIRE(device);
    TRY(device_ready(device));
    aw_stream_options wanted;
    TRY(READ_OPTIONS(&wanted, options, priority));
    if (wanted.priority < 0)
        return invalid("%s: priority is %lld, but 0 is the lowest and higher goes first", __func__,
                       (long long)wanted.priority);

    aw_stream *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (aw_stream){.device = device, .scratch_lock = OS_MUTEX_INIT};
    TRY_OR_UNDO(BACKEND(device, stream_create, wanted.priority, &made->handle), free(made));
    device_retain(device);
    *stream = made;
    return AW_OK;
}

aw_status aw_stream_wrap(aw_device *device, void *native, aw_stream **stream) {
    REQUIRE(stream);
    *stream = NULL;
    TRY(aw_device_supports(device, AW_FEATURE_NATIVE_STREAMS));
    aw_stream *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (aw_stream){
        .device = device, .handle = native, .scratch_lock = OS_MUTEX_INIT, .is_wrapped = true};
    device_retain(device);
    *stream = made;
    return AW_OK;
}

void *aw_stream_native(const aw_stream *stream) {
    return stream && !device_is_host(stream->device) ? stream->handle : NULL;
}

void aw_stream_destroy(aw_stream *stream) {
    if (!stream || runtime_is_forked || capture_takes_destroyed_stream(stream)) return;
    aw_device *device = stream->device;
    if (stream->scratch) scratch_retire(device, stream->scratch, stream->handle);
    if (!stream->is_wrapped) BACKEND(device, stream_destroy, stream->handle);
    free(stream);
    aw_device_close(device);
}

aw_device *aw_stream_device(const aw_stream *stream) { return stream ? stream->device : NULL; }

aw_status aw_stream_wait(aw_stream *stream) {
    TRY(stream_ready(stream, __func__));
    TRY(refuse_capture(stream, __func__));
    return BACKEND(stream->device, stream_wait, stream->handle);
}

aw_status aw_stream_query(aw_stream *stream, bool *done) {
    REQUIRE(done);
    *done = false;
    TRY(stream_ready(stream, __func__));
    TRY(refuse_capture(stream, __func__));
    return BACKEND(stream->device, stream_query, stream->handle, done);
}

aw_status aw_stream_call(aw_stream *stream, aw_host_function *function, void *context) {
    TRY(stream_ready(stream, __func__));
    REQUIRE(function);
    TRY(BACKEND(stream->device, supports, AW_FEATURE_HOST_FUNCTIONS));
    TRY(capture_uses_pointer(stream, context));
    return BACKEND(stream->device, stream_call, stream->handle, function, context);
}
