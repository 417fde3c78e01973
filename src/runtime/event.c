#include "runtime/capture.h"

#include <stdlib.h>

aw_status aw_event_create(aw_device *device, const aw_event_options *options, aw_event **event) {
    REQUIRE(event);
    *event = NULL;
    REQUIRE(device);
    TRY(device_ready(device));
    aw_event_options wanted;
    TRY(READ_OPTIONS(&wanted, options, flags));
    if (wanted.flags & ~(uint64_t)(AW_EVENT_NO_TIMING | AW_EVENT_SLEEP))
        return invalid("%s: flags holds an unknown flag", __func__);

    aw_event *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (aw_event){.device = device, .flags = wanted.flags};
    TRY_OR_UNDO(BACKEND(device, event_create, wanted.flags, &made->handle), free(made));
    device_retain(device);
    *event = made;
    return AW_OK;
}

void aw_event_destroy(aw_event *event) {
    if (!event || runtime_is_forked) return;
    aw_device *device = event->device;
    BACKEND(device, event_destroy, event->handle);
    free(event);
    aw_device_close(device);
}

aw_status aw_event_record(aw_event *event, aw_stream *stream) {
    REQUIRE(event);
    TRY(stream_ready(stream, __func__));
    if (stream->device != event->device)
        return invalid("%s: the event is of %s, but the stream of %s", __func__,
                       device_id(event->device), device_id(stream->device));
    TRY(BACKEND(event->device, event_record, event->handle, stream->handle));
    event->recorded_on = stream->handle;
    event->capture_number = capture_number(stream);
    event->is_recorded = !stream->capture;
    return AW_OK;
}

static bool is_in_a_capture(aw_event *event) {
    return event->capture_number && capture_is_in_progress(event->device, event->capture_number);
}

static aw_status event_ready(aw_event *event, const char *caller) {
    if (!event) return invalid("%s: event is NULL", caller);
    TRY(device_ready(event->device));
    return is_in_a_capture(event) ? invalid("%s: the event is being captured", caller) : AW_OK;
}

/* HIP may call a never-recorded event "not ready", so no backend is asked about one. */
static bool is_known_complete(const aw_event *event) {
    return !event->is_recorded || capture_hides_event(event);
}

aw_status aw_stream_wait_event(aw_stream *stream, aw_event *event) {
    TRY(stream_ready(stream, __func__));
    if (event && is_in_a_capture(event)) return capture_wait_event(stream, event);
    TRY(event_ready(event, __func__));
    if (stream->device->backend->info.backend != event->device->backend->info.backend)
        return invalid("%s: a stream of %s cannot wait for an event of %s", __func__,
                       device_id(stream->device), device_id(event->device));
    if (!event->is_recorded) return AW_OK;
    if (stream->capture)
        return invalid("%s: the stream is being captured, but the event was recorded outside",
                       __func__);
    if (is_known_complete(event)) return AW_OK;
    return BACKEND(stream->device, stream_wait_event, stream->handle, event->handle);
}

aw_status aw_event_wait(aw_event *event) {
    TRY(event_ready(event, __func__));
    return is_known_complete(event) ? AW_OK : BACKEND(event->device, event_wait, event->handle);
}

aw_status aw_event_query(aw_event *event, bool *done) {
    REQUIRE(done);
    *done = false;
    TRY(event_ready(event, __func__));
    if (!is_known_complete(event)) return BACKEND(event->device, event_query, event->handle, done);
    *done = true;
    return AW_OK;
}

aw_status aw_event_elapsed(aw_event *start, aw_event *end, double *milliseconds) {
    REQUIRE(milliseconds);
    TRY(event_ready(start, __func__));
    TRY(event_ready(end, __func__));
    if (start->device != end->device)
        return invalid("%s: the events are of different devices", __func__);
    if ((start->flags | end->flags) & AW_EVENT_NO_TIMING)
        return invalid("%s: an event was made with AW_EVENT_NO_TIMING", __func__);
    if (!start->is_recorded || !end->is_recorded)
        return invalid("%s: an event has never been recorded", __func__);
    if (capture_hides_event(start) || capture_hides_event(end))
        return invalid("%s: HIP cannot time an event whose stream is being captured", __func__);
    TRY(aw_event_wait(start));
    TRY(aw_event_wait(end));
    return BACKEND(start->device, event_elapsed, start->handle, end->handle, milliseconds);
}
