/* Capturing streams. */
#include "graphs.h"

void recording_let_go(recording *self) {
    if (--self->users) return;
    aw_graph_destroy(self->graph);
    graph_has_gone(self->site);
    free(self);
}

/* The modes say which other calls to forbid meanwhile, and anywarp need forbid none of them. */
static cudaError_t check_mode(cudaStreamCaptureMode mode) {
    if (mode <= cudaStreamCaptureModeRelaxed) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "there is no capture mode %d", (int)mode);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    DO(check_mode(mode));
    DO(stream_find(NULL, stream, &stream));
    site *owner = stream->resource.site;
    if (stream == &owner->default_stream)
        return refuse(cudaErrorStreamCaptureUnsupported, "the default stream cannot be captured");
    DO(error_with(cudaErrorIllegalState, aw_capture_begin(stream->stream)));
    stream->began_capture = true;
    owner->default_stream.ordered_for = NULL;
    owner->graphs++;
    return cudaSuccess;
}

void capture_abandon(cudaStream_t origin) {
    aw_graph *unwanted;
    aw_capture_end(origin->stream, &unwanted);
    aw_graph_destroy(unwanted);
    graph_has_gone(origin->resource.site);
}

static cudaError_t graph_of_one(recording *recorded, cudaGraph_t *graph) {
    struct CUgraphNode_st node = {.type = cudaGraphNodeTypeGraph, .recorded = recorded};
    cudaGraph_t made = calloc(1, sizeof *made);
    if (!made) return no_host_memory();
    cudaError_t error = node_add(made, &node, NULL);
    if (error)
        graph_free(made);
    else
        graph_publish(recorded->site, *graph = made);
    return error;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    NEED(graph);
    *graph = NULL;
    DO(stream_find(NULL, stream, &stream));
    if (!stream->began_capture)
        return refuse(aw_stream_is_captured(stream->stream) ? cudaErrorStreamCaptureUnmatched
                                                            : cudaErrorIllegalState,
                      "no capture was begun on this stream");
    recording *recorded = malloc(sizeof *recorded);
    if (!recorded) return no_host_memory();
    *recorded = (recording){.site = stream->resource.site, .users = 1};
    stream->began_capture = false;
    cudaError_t error = error_of(aw_capture_end(stream->stream, &recorded->graph));
    if (!error) error = graph_of_one(recorded, graph);
    recording_let_go(recorded);
    return error;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
    NEED(status);
    DO(stream_find(NULL, stream, &stream));
    *status = aw_stream_is_captured(stream->stream) ? cudaStreamCaptureStatusActive
                                                    : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
    static _Thread_local cudaStreamCaptureMode kept;
    NEED(mode);
    DO(check_mode(*mode));
    cudaStreamCaptureMode given = *mode;
    *mode = kept;
    kept = given;
    return cudaSuccess;
}
