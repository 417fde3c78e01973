/* Streams, and waiting for them. */
#include "hip_mock/runtime/runtime.h"

enum { LEAST_PRIORITY = 1, GREATEST_PRIORITY = -1 };

/* They are not ordered against other streams, which are all non-blocking. */
static struct ihipStream_t null_streams[MAX_DEVICES];

static void stream_start(hipStream_t stream, int priority) {
    stream->device = current_device();
    SURELY(cpu_stream_create(&stream->device->engine, -priority, &stream->queue));
}

hipStream_t stream_for_work(hipStream_t stream) {
    if (stream) {
        handle_check("stream", stream);
        return stream;
    }
    stream = &null_streams[current_device()->ordinal];
    if (!stream->queue) stream_start(stream, 0);
    return stream;
}

typedef struct task {
    work queued;
    _Alignas(CPU_TASK_ALIGNMENT) char payload[];
} task;

static aw_status run_task(const void *payload) {
    const task *self = payload;
    os_lock(&hip_lock);
    regions_open(self->queued.visits);
    UNLOCKED(self->queued.run(self->payload));
    regions_close(self->queued.visits);
    os_unlock(&hip_lock);
    return AW_OK;
}

hipError_t stream_queue_now(hipStream_t stream, work queued) {
    PROPAGATE(stream->device->loss);
    task *made = cpu_task_create(run_task, sizeof *made + queued.bytes);
    FORBID(!made, "the host is out of memory");
    made->queued = queued;
    memcpy(made->payload, queued.payload, queued.bytes);
    SURELY(cpu_task_submit(stream->queue, made));
    return hipSuccess;
}

hipError_t stream_queue(hipStream_t stream, work queued) {
    return stream->capture ? capture_work(stream, queued) : stream_queue_now(stream, queued);
}

hipError_t hipMockQueue(hipStream_t stream, hipMockWork *run, const void *payload, size_t bytes) {
    ENTER;
    return stream_queue(stream_for_work(stream),
                        (work){run, current_device()->reaches, bytes, payload});
}

hipError_t stream_finish(hipStream_t stream) {
    hip_device *device = stream->device;
    UNLOCKED(cpu_stream_wait(&device->engine, stream->queue));
    return device->loss;
}

static void queue_after(void *waiter, hipStream_t stream) {
    backend_device *engine = &stream->device->engine;
    void *end;
    SURELY(cpu_event_create(engine, 0, &end));
    SURELY(cpu_event_record(engine, end, stream->queue));
    SURELY(cpu_stream_wait_event(engine, waiter, end));
    cpu_event_destroy(engine, end);
}

/* The engine's own wait would be for every device. */
hipError_t device_finish(hip_device *device) {
    struct ihipStream_t waiter = {.device = device};
    SURELY(cpu_stream_create(&device->engine, 0, &waiter.queue));
    for (hipStream_t stream = NULL; (stream = handle_after("stream", stream));)
        if (stream->device == device) queue_after(waiter.queue, stream);
    if (null_streams[device->ordinal].queue)
        queue_after(waiter.queue, &null_streams[device->ordinal]);
    hipError_t result = stream_finish(&waiter);
    cpu_stream_destroy(&device->engine, waiter.queue);
    return result;
}

/* It breaks every capture in the process, whatever its mode, thread or device. */
hipError_t hipDeviceSynchronize(void) {
    ENTER;
    if (captures_invalidate()) return failure(hipErrorStreamCaptureUnsupported);
    PROPAGATE(device_finish(current_device()));
    pools_release_excess(current_device());
    return hipSuccess;
}

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
    ENTER;
    if (least) *least = LEAST_PRIORITY;
    if (greatest) *greatest = GREATEST_PRIORITY;
    return hipSuccess;
}

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority) {
    ENTER;
    if (flags & ~hipStreamNonBlocking) return failure(hipErrorInvalidValue);
    FORBID(!flags, "%s: a stream that blocks against the null stream is not modelled", hip_call);
    if (!(*stream = handle_create("stream", sizeof **stream))) return failure(hipErrorOutOfMemory);
    stream_start(*stream, MAX(GREATEST_PRIORITY, MIN(priority, LEAST_PRIORITY)));
    return hipSuccess;
}

/* Unlike CUDA's, it waits. */
hipError_t hipStreamDestroy(hipStream_t stream) {
    ENTER;
    if (!stream) return failure(hipErrorInvalidHandle);
    handle_check("stream", stream);
    if (stream->capture) capture_leave(stream);
    stream_finish(stream);
    events_forget_stream(stream);
    cpu_stream_destroy(&stream->device->engine, stream->queue);
    handle_destroy("stream", stream);
    return hipSuccess;
}

static hipError_t refuse_if_capturing(hipStream_t stream) {
    if (!stream->capture) return hipSuccess;
    capture_invalidate(stream->capture);
    return failure(hipErrorStreamCaptureUnsupported);
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    ENTER;
    stream = stream_for_work(stream);
    PROPAGATE(refuse_if_capturing(stream));
    PROPAGATE(stream_finish(stream));
    pools_release_excess(current_device());
    return hipSuccess;
}

hipError_t hipStreamQuery(hipStream_t stream) {
    ENTER;
    stream = stream_for_work(stream);
    PROPAGATE(refuse_if_capturing(stream));
    PROPAGATE(stream->device->loss);
    bool is_done;
    SURELY(cpu_stream_query(&stream->device->engine, stream->queue, &is_done));
    return is_done ? hipSuccess : hipErrorNotReady;
}

typedef struct host_call {
    hipHostFn_t function;
    void *context;
} host_call;

static void run_host_call(const void *payload) {
    const host_call *call = payload;
    is_in_host_function = true;
    call->function(call->context);
    is_in_host_function = false;
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void *context) {
    ENTER;
    if (!function) return failure(hipErrorInvalidValue);
    host_call call = {function, context};
    return stream_queue(stream_for_work(stream), (work){run_host_call, 0, sizeof call, &call});
}
