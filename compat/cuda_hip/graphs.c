/* Captured graphs. A cudaGraph_t and all that is instantiated from it share one aw_graph. */
#include "cuda_hip.h"

struct CUgraph_st {
    resource resource;
    aw_graph *graph;
    atomic_size_t users;
};

static cudaGraph_t graph_of(cudaGraphExec_t runnable) { return (cudaGraph_t)runnable; }

static void end_graph(resource *ended) {
    aw_graph_destroy(((cudaGraph_t)ended)->graph);
    graph_has_gone(ended->site);
}

/* The modes say which other calls to forbid meanwhile, and anywarp need forbid none of them. */
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    if (mode > cudaStreamCaptureModeRelaxed)
        return refuse(cudaErrorInvalidValue, "there is no capture mode %d", (int)mode);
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

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    NEED(graph);
    *graph = NULL;
    DO(stream_find(NULL, stream, &stream));
    if (!stream->began_capture)
        return refuse(aw_stream_is_captured(stream->stream) ? cudaErrorStreamCaptureUnmatched
                                                            : cudaErrorIllegalState,
                      "no capture was begun on this stream");
    cudaGraph_t made = malloc(sizeof *made);
    if (!made) return no_host_memory();
    site *owner = stream->resource.site;
    stream->began_capture = false;
    cudaError_t error = error_of(aw_capture_end(stream->stream, &made->graph));
    if (error) {
        free(made);
        graph_has_gone(owner);
        return error;
    }
    made->users = 1;
    resource_add(owner, &made->resource, end_graph);
    *graph = made;
    return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
    NEED(status);
    DO(stream_find(NULL, stream, &stream));
    *status = aw_stream_is_captured(stream->stream) ? cudaStreamCaptureStatusActive
                                                    : cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *runnable, cudaGraph_t graph,
                                          unsigned long long flags) {
    NEED(runnable);
    NEED(graph);
    DO(check_flags(flags, 0));
    DO(resource_check(graph, "graph"));
    graph->users++;
    *runnable = (cudaGraphExec_t)graph;
    return cudaSuccess;
}

cudaError_t(cudaGraphInstantiate)(cudaGraphExec_t *runnable, cudaGraph_t graph,
                                  cudaGraphNode_t *bad_node, char *log, size_t capacity) {
    cudaError_t error = cudaGraphInstantiateWithFlags(runnable, graph, 0);
    if (bad_node) *bad_node = NULL;
    if (log) snprintf(log, capacity, "%s", error ? aw_compat_last_error() : "");
    return error;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
    NEED(runnable);
    aw_stream *entered;
    DO(resource_check(runnable, "graph"));
    DO(stream_enter(NULL, stream, &entered));
    DO(refuse_if_captured(entered, "a graph's launch"));
    return error_of(aw_graph_launch(entered, graph_of(runnable)->graph));
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    NEED(graph);
    return --graph->users ? cudaSuccess : resource_destroy(graph, "graph");
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) {
    return cudaGraphDestroy(graph_of(runnable));
}
