/* Capturing and replaying. A replay runs the nodes one by one, in the order of their capture. */
#include "hip_mock/runtime/runtime.h"

typedef struct node {
    struct node *next;
    bool has_successor;
    work captured;
    char payload[];
} node;

typedef struct node_list {
    node *first, *last;
} node_list;

struct ihipGraph {
    node_list nodes;
    hipStream_t origin; /* while it is being captured */
    bool is_invalid, has_failed_to_end;
};

struct hipGraphExec {
    node_list nodes;
};

static node *append_node(node_list *list, work captured) {
    node *added = surely_allocate(sizeof *added + captured.bytes);
    added->captured = captured;
    added->captured.payload = memcpy(added->payload, captured.payload, captured.bytes);
    *(list->last ? &list->last->next : &list->first) = added;
    return list->last = added;
}

static void free_nodes(const node_list *list) {
    for (node *at = list->first, *next; at; at = next) {
        next = at->next;
        free(at);
    }
}

static void graph_free(hipGraph_t graph) {
    free_nodes(&graph->nodes);
    handle_destroy("graph", graph);
}

static void mark_as_followed(const frontier *last) {
    for (size_t i = 0; i < last->count; i++) last->nodes[i]->has_successor = true;
}

hipError_t capture_work(hipStream_t stream, work captured) {
    if (stream->capture->is_invalid) return failure(hipErrorStreamCaptureInvalidated);
    mark_as_followed(&stream->last);
    stream->last = (frontier){{append_node(&stream->capture->nodes, captured)}, 1};
    return hipSuccess;
}

hipError_t capture_join(hipStream_t stream, hipGraph_t capture, const frontier *after) {
    FORBID(stream->capture && stream->capture != capture, "%s: two captures would merge", hip_call);
    handle_check("graph", capture);
    stream->capture = capture;
    frontier *last = &stream->last;
    for (size_t i = 0; i < after->count; i++) {
        size_t at = 0;
        while (at < last->count && last->nodes[at] != after->nodes[i]) at++;
        FORBID(at == COUNT_OF(last->nodes), "%s: so many branches are not modelled", hip_call);
        if (at == last->count) last->nodes[last->count++] = after->nodes[i];
    }
    return hipSuccess;
}

void capture_invalidate(hipGraph_t capture) { capture->is_invalid = true; }

bool captures_invalidate(void) {
    bool is_any = false;
    for (hipGraph_t graph = NULL; (graph = handle_after("graph", graph));)
        if (graph->origin && !graph->has_failed_to_end) is_any = graph->is_invalid = true;
    return is_any;
}

static void release_stream(hipStream_t stream) {
    stream->capture = NULL;
    stream->last.count = 0;
}

static void end_capture(hipGraph_t capture) {
    for (hipStream_t stream = NULL; (stream = handle_after("stream", stream));)
        if (stream->capture == capture) release_stream(stream);
    events_forget_capture(capture);
    capture->origin = NULL;
}

void capture_leave(hipStream_t stream) {
    hipGraph_t capture = stream->capture;
    release_stream(stream);
    if (capture->origin != stream) return;
    end_capture(capture);
    graph_free(capture);
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
    ENTER;
    if (!stream) return failure(hipErrorStreamCaptureUnsupported);
    handle_check("stream", stream);
    FORBID(mode != hipStreamCaptureModeRelaxed, "%s: mode %u is not modelled", hip_call, mode);
    if (stream->capture && stream->capture->has_failed_to_end) capture_leave(stream);
    if (stream->capture) return failure(hipErrorIllegalState);
    stream->capture = handle_create("graph", sizeof *stream->capture);
    if (!stream->capture) return failure(hipErrorOutOfMemory);
    stream->capture->origin = stream;
    return hipSuccess;
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *status) {
    ENTER;
    hipGraph_t capture = stream_for_work(stream)->capture;
    *status = !capture              ? hipStreamCaptureStatusNone
              : capture->is_invalid ? hipStreamCaptureStatusInvalidated
                                    : hipStreamCaptureStatusActive;
    return hipSuccess;
}

static hipError_t check_whole(hipGraph_t capture) {
    if (capture->is_invalid) return failure(hipErrorStreamCaptureInvalidated);
    mark_as_followed(&capture->origin->last);
    for (const node *at = capture->nodes.first; at; at = at->next)
        if (!at->has_successor) return failure(hipErrorStreamCaptureUnjoined);
    return hipSuccess;
}

/* After a failure, CUDA lets the streams go. HIP 6.3 refuses them all further work. */
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
    ENTER;
    hipGraph_t capture = stream_for_work(stream)->capture;
    if (!capture) return failure(hipErrorIllegalState);
    if (capture->origin != stream) return failure(hipErrorStreamCaptureUnmatched);
    hipError_t result = check_whole(capture);
    *graph = result ? NULL : capture;
    if (result)
        capture->is_invalid = capture->has_failed_to_end = true;
    else
        end_capture(capture);
    return result;
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
    ENTER;
    if (!graph) return failure(hipErrorInvalidValue);
    handle_check("graph", graph);
    graph_free(graph);
    return hipSuccess;
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long flags) {
    ENTER;
    if (!graph) return failure(hipErrorInvalidValue);
    handle_check("graph", graph);
    FORBID(flags, "%s: the flags %#llx are not modelled", hip_call, flags);
    *executable = handle_create("executable graph", sizeof **executable);
    if (!*executable) return failure(hipErrorOutOfMemory);
    for (const node *at = graph->nodes.first; at; at = at->next)
        append_node(&(*executable)->nodes, at->captured);
    return hipSuccess;
}

/* HIP 6.3 does not capture this call. */
hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
    ENTER;
    handle_check("executable graph", executable);
    stream = stream_for_work(stream);
    for (const node *at = executable->nodes.first; at; at = at->next)
        PROPAGATE(stream_queue_now(stream, at->captured));
    return hipSuccess;
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
    ENTER;
    if (!executable) return failure(hipErrorInvalidValue);
    handle_check("executable graph", executable);
    free_nodes(&executable->nodes);
    handle_destroy("executable graph", executable);
    return hipSuccess;
}
