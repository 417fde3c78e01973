#include "cuda_hip.h"

struct CUevent_st {
    resource resource;
    aw_event *event;
};

static void end_event(resource *ended) { aw_event_destroy(((cudaEvent_t)ended)->event); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    NEED(event);
    site *owner;
    DO(check_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming |
                              hipEventDisableSystemFence | hipEventReleaseToDevice |
                              hipEventReleaseToSystem));
    DO(current_site(&owner));
    aw_event_options options = {.struct_size = sizeof options};
    if (flags & cudaEventBlockingSync) options.flags |= AW_EVENT_SLEEP;
    if (flags & cudaEventDisableTiming) options.flags |= AW_EVENT_NO_TIMING;
    cudaEvent_t made = malloc(sizeof *made);
    if (!made) return no_host_memory();
    cudaError_t error = error_of(aw_event_create(owner->device, &options, &made->event));
    if (error) {
        free(made);
        return error;
    }
    resource_add(owner, &made->resource, end_event);
    *event = made;
    return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }
cudaError_t cudaEventDestroy(cudaEvent_t event) { return resource_destroy(event, "event"); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    aw_stream *entered;
    DO(resource_check(event, "event"));
    DO(stream_enter(NULL, stream, &entered));
    return error_with(cudaErrorInvalidResourceHandle, aw_event_record(event->event, entered));
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
    DO(check_flags(flags, 0));
    return cudaEventRecord(event, stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    aw_stream *entered;
    DO(check_flags(flags, 0));
    DO(resource_check(event, "event"));
    DO(stream_enter(NULL, stream, &entered));
    return error_of(aw_stream_wait_event(entered, event->event));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    DO(resource_check(event, "event"));
    return error_with(cudaErrorCapturedEvent, aw_event_wait(event->event));
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    bool is_done;
    DO(resource_check(event, "event"));
    DO(error_with(cudaErrorCapturedEvent, aw_event_query(event->event, &is_done)));
    return is_done ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    NEED(milliseconds);
    double time;
    DO(resource_check(start, "event"));
    DO(resource_check(end, "event"));
    DO(error_with(cudaErrorInvalidResourceHandle,
                  aw_event_elapsed(start->event, end->event, &time)));
    *milliseconds = (float)time;
    return cudaSuccess;
}
