/* Events, in streams and in captures. */
#include "hip_mock/runtime/runtime.h"

struct ihipEvent_t {
    hip_device *device;
    unsigned flags;
    void *marker;
    bool is_marked;     /* it has been recorded outside a capture */
    hipStream_t stream; /* of its latest record, while that lives */
    hipGraph_t capture; /* that holds its latest record, until that ends */
    frontier place;
};

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    ENTER;
    if (flags & ~(hipEventBlockingSync | hipEventDisableTiming))
        return failure(hipErrorInvalidValue);
    hipEvent_t made = *event = handle_create("event", sizeof *made);
    if (!made) return failure(hipErrorOutOfMemory);
    made->device = current_device();
    made->flags = flags;
    SURELY(cpu_event_create(&made->device->engine, 0, &made->marker));
    return hipSuccess;
}

hipError_t hipEventDestroy(hipEvent_t event) {
    ENTER;
    cpu_event_destroy(&handle_device("event", event)->engine, event->marker);
    handle_destroy("event", event);
    return hipSuccess;
}

void events_forget_stream(hipStream_t stream) {
    for (hipEvent_t event = NULL; (event = handle_after("event", event));)
        if (event->stream == stream) event->stream = NULL;
}

void events_forget_capture(hipGraph_t capture) {
    for (hipEvent_t event = NULL; (event = handle_after("event", event));)
        if (event->capture == capture) event->capture = NULL;
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    ENTER;
    stream = stream_for_work(stream);
    if (handle_device("event", event) != stream->device) return failure(hipErrorInvalidHandle);
    PROPAGATE(stream->device->loss);
    event->stream = stream;
    event->capture = stream->capture;
    event->place = stream->last;
    if (event->capture) return hipSuccess;
    SURELY(cpu_event_record(&event->device->engine, event->marker, stream->queue));
    event->is_marked = true;
    return hipSuccess;
}

/* HIP 6.3 looks at the event's stream as it is now, and not as it was at the record. */
static hipGraph_t capture_of_its_stream(hipEvent_t event) {
    return event->stream ? event->stream->capture : NULL;
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
    ENTER;
    stream = stream_for_work(stream);
    handle_device("event", event);
    if (flags) return failure(hipErrorInvalidValue);
    if (event->capture) return capture_join(stream, event->capture, &event->place);
    if (capture_of_its_stream(event)) return failure(hipErrorStreamCaptureIsolation);
    PROPAGATE(stream->device->loss);
    if (event->is_marked)
        SURELY(cpu_stream_wait_event(&stream->device->engine, stream->queue, event->marker));
    return hipSuccess;
}

static hipError_t check_for_host(hipEvent_t event) {
    PROPAGATE(handle_device("event", event)->loss);
    if (!capture_of_its_stream(event)) return hipSuccess;
    capture_invalidate(capture_of_its_stream(event));
    return failure(hipErrorCapturedEvent);
}

hipError_t hipEventSynchronize(hipEvent_t event) {
    ENTER;
    PROPAGATE(check_for_host(event));
    hip_device *device = event->device;
    if (event->is_marked) UNLOCKED(cpu_event_wait(&device->engine, event->marker));
    pools_release_excess(device);
    return device->loss;
}

/* An event that was never recorded is done to CUDA and to HIP 6.3.3, but has been reported as "not
 * ready" on HIP. The mock gives the answer that is harder to live with. */
static hipError_t query(hipEvent_t event) {
    bool is_done = false;
    if (event->is_marked) cpu_event_query(&event->device->engine, event->marker, &is_done);
    return is_done ? hipSuccess : hipErrorNotReady;
}

hipError_t hipEventQuery(hipEvent_t event) {
    ENTER;
    PROPAGATE(check_for_host(event));
    return query(event);
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t stop) {
    ENTER;
    if (handle_device("event", start) != handle_device("event", stop) || !start->is_marked ||
        !stop->is_marked || (start->flags | stop->flags) & hipEventDisableTiming)
        return failure(hipErrorInvalidHandle);
    PROPAGATE(query(start));
    PROPAGATE(query(stop));
    double elapsed;
    SURELY(cpu_event_elapsed(&start->device->engine, start->marker, stop->marker, &elapsed));
    *milliseconds = (float)elapsed;
    return hipSuccess;
}
