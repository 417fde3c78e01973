/* Instantiating and launching graphs.
 *
 * An instance's nodes are queued one after another. Where they can be captured, that is done once,
 * and each launch is one call of the driver. An instance that is changed goes back to queuing them,
 * which is far cheaper than capturing it again for each launch. */
#include "graphs.h"

static cudaGraph_t graph_of(cudaGraphExec_t runnable) { return (cudaGraph_t)runnable; }

static const size_t *indices(const buffer *list, size_t *count) {
    *count = list->size / sizeof(size_t);
    return (const size_t *)list->bytes;
}

static bool is_ready(const struct CUgraphNode_st *node, const bool *is_placed) {
    size_t count;
    const size_t *after = indices(&node->after, &count);
    while (count && is_placed[after[count - 1]]) count--;
    return !count;
}

/* A node usually comes after those that it waits for, so one pass usually places all. */
// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
static cudaError_t sort(cudaGraph_t self) {
    size_t count = node_count(self), placed = 0, before;
    bool *is_placed = calloc(count + 1, sizeof *is_placed);
    if (!is_placed) return no_host_memory();
    do {
        before = placed;
        for (size_t i = 0; i < count; i++) {
            if (is_placed[i] || !is_ready(node_at(self, i), is_placed)) continue;
            buffer_append(&self->order, &i, sizeof i);
            is_placed[i] = true;
            placed++;
        }
    } while (placed > before);
    free(is_placed);
    if (self->order.failed) return no_host_memory();
    if (placed < count) return refuse(cudaErrorInvalidValue, "the graph has a cycle");
    for (size_t i = 0; i < count; i++) {
        cudaGraphNode_t node = node_at(self, i);
        if (node->type == cudaGraphNodeTypeGraph && !node->recorded) DO(sort(node->child));
    }
    return cudaSuccess;
}

static cudaError_t replay(aw_graph *graph, cudaStream_t stream) {
    DO(refuse_if_captured(stream->stream, "a graph's launch"));
    DO(stream_order(stream));
    return error_of(aw_graph_launch(stream->stream, graph));
}

static cudaError_t queue_nodes(cudaGraph_t self, cudaStream_t stream);

// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
static cudaError_t queue_node(const struct CUgraphNode_st *node, cudaStream_t stream) {
    const cudaKernelNodeParams *launch = &node->kernel.launch;
    const cudaMemsetParams *filled = &node->fill;
    switch (node->type) {
    case cudaGraphNodeTypeKernel: {
        aw_shape shape = shape_of(launch->gridDim, launch->blockDim, launch->sharedMemBytes);
        return function_launch(node->kernel.function, &shape, stream, launch->kernelParams);
    }
    case cudaGraphNodeTypeMemcpy: return cudaMemcpy3DAsync(&node->copy, stream);
    case cudaGraphNodeTypeMemset:
        return fill_rows(
            filled->dst, filled->height > 1 ? filled->pitch : filled->width * filled->elementSize,
            &filled->value, filled->elementSize, filled->width, filled->height, stream);
    case cudaGraphNodeTypeHost:
        return cudaLaunchHostFunc(stream, node->call.fn, node->call.userData);
    case cudaGraphNodeTypeEventRecord: return cudaEventRecord(node->event, stream);
    case cudaGraphNodeTypeWaitEvent: return cudaStreamWaitEvent(stream, node->event, 0);
    case cudaGraphNodeTypeGraph:
        return node->recorded ? replay(node->recorded->graph, stream)
                              : queue_nodes(node->child, stream);
    default: return cudaSuccess;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
static cudaError_t queue_nodes(cudaGraph_t self, cudaStream_t stream) {
    size_t count;
    const size_t *order = indices(&self->order, &count);
    for (size_t i = 0; i < count; i++) DO(queue_node(node_at(self, order[i]), stream));
    return cudaSuccess;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
static bool can_be_captured(cudaGraph_t self) {
    for (size_t i = 0; i < node_count(self); i++) {
        const struct CUgraphNode_st *node = node_at(self, i);
        if (node->type == cudaGraphNodeTypeEventRecord || node->type == cudaGraphNodeTypeWaitEvent)
            return false;
        if (node->type == cudaGraphNodeTypeMemcpy && (node->copy.srcArray || node->copy.dstArray))
            return false;
        if (node->type == cudaGraphNodeTypeGraph &&
            (node->recorded || !can_be_captured(node->child)))
            return false;
    }
    return true;
}

static cudaError_t capture_whole(site *home, cudaGraph_t self) {
    struct CUstream_st own = {.resource.site = home, .flags = cudaStreamNonBlocking};
    DO(error_of(aw_stream_create(home->device, NULL, &own.stream)));
    cudaError_t error = error_of(aw_capture_begin(own.stream));
    if (!error) {
        error = queue_nodes(self, &own);
        aw_status ended = aw_capture_end(own.stream, &self->whole);
        if (!error) error = error_of(ended);
    }
    aw_stream_destroy(own.stream);
    return error;
}

static cudaError_t sorted_copy(cudaGraph_t graph, cudaGraph_t *copy) {
    NEED(graph);
    DO(resource_check(graph, "graph"));
    DO(graph_copy(graph, copy));
    cudaError_t error = sort(*copy);
    if (error) graph_free(*copy);
    return error;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *runnable, cudaGraph_t graph,
                                          unsigned long long flags) {
    NEED(runnable);
    cudaGraph_t self;
    DO(check_flags(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch |
                              cudaGraphInstantiateFlagUseNodePriority));
    DO(sorted_copy(graph, &self));
    site *home = graph->resource.site;
    cudaError_t error = can_be_captured(self) ? capture_whole(home, self) : cudaSuccess;
    if (error) {
        graph_free(self);
        return error;
    }
    graph_publish(home, self);
    *runnable = (cudaGraphExec_t)self;
    return cudaSuccess;
}

cudaError_t(cudaGraphInstantiate)(cudaGraphExec_t *runnable, cudaGraph_t graph,
                                  cudaGraphNode_t *bad_node, char *log, size_t capacity) {
    cudaError_t error = cudaGraphInstantiateWithFlags(runnable, graph, 0);
    if (bad_node) *bad_node = NULL;
    if (log) snprintf(log, capacity, "%s", error ? aw_compat_last_error() : "");
    return error;
}

static cudaError_t check_instance(cudaGraphExec_t runnable) {
    NEED(runnable);
    return resource_check(runnable, "graph");
}

/* Two launches of an instance never overlap, so one on another stream waits for the last. */
static cudaError_t queue_in_turn(cudaGraph_t self, cudaStream_t stream) {
    bool is_one_recording = node_count(self) == 1 &&
                            node_at(self, 0)->type == cudaGraphNodeTypeGraph &&
                            node_at(self, 0)->recorded;
    if (is_one_recording && !self->last_launch) return queue_nodes(self, stream);
    if (!self->last_launch)
        DO(error_of(aw_event_create(self->resource.site->device,
                                    AW_EVENT_OPTIONS(.flags = AW_EVENT_NO_TIMING),
                                    &self->last_launch)));
    DO(error_of(aw_stream_wait_event(stream->stream, self->last_launch)));
    DO(queue_nodes(self, stream));
    return error_of(aw_event_record(self->last_launch, stream->stream));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t runnable, cudaStream_t stream) {
    cudaGraph_t self = graph_of(runnable);
    DO(check_instance(runnable));
    DO(stream_find(NULL, stream, &stream));
    DO(refuse_if_captured(stream->stream, "a graph's launch"));
    return self->whole ? replay(self->whole, stream) : queue_in_turn(self, stream);
}

/* An instance is on its device from the start. */
cudaError_t cudaGraphUpload(cudaGraphExec_t runnable, cudaStream_t stream) {
    DO(check_instance(runnable));
    return stream_find(NULL, stream, &stream);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t runnable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch) {
    NEED(node);
    DO(check_instance(runnable));
    cudaGraph_t self = graph_of(runnable);
    if (node->index >= node_count(self) || node_at(self, node->index)->serial != node->serial)
        return refuse(cudaErrorInvalidValue, "the node is not one that the instance was made of");
    DO(node_set_kernel(node_at(self, node->index), self->resource.site, launch));
    aw_graph_destroy(self->whole);
    self->whole = NULL;
    return cudaSuccess;
}

/* Any graph will do, whatever its shape. The nodes still answer to those that they replace. */
cudaError_t(cudaGraphExecUpdate)(cudaGraphExec_t runnable, cudaGraph_t graph,
                                 cudaGraphExecUpdateResultInfo *outcome) {
    NEED(outcome);
    *outcome = (cudaGraphExecUpdateResultInfo){.result = cudaGraphExecUpdateError};
    cudaGraph_t self = graph_of(runnable), fresh;
    DO(check_instance(runnable));
    DO(sorted_copy(graph, &fresh));
    for (size_t i = 0; i < MIN(node_count(self), node_count(fresh)); i++)
        node_at(fresh, i)->serial = node_at(self, i)->serial;
    graph_empty(self);
    self->nodes = fresh->nodes;
    self->order = fresh->order;
    for (size_t i = 0; i < node_count(self); i++) node_at(self, i)->graph = self;
    free(fresh);
    outcome->result = cudaGraphExecUpdateSuccess;
    return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t runnable) {
    return cudaGraphDestroy(graph_of(runnable));
}
