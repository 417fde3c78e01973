/* Building graphs from nodes. */
#include "graphs.h"

#include <string.h>

/* Replaces the caller's list of arguments with a copy of it and of their values. */
static cudaError_t keep_arguments(kernel_work *self) {
    enum { ALIGNMENT = 16 };
    const aw_kernel_info *info = aw_kernel_describe(self->function->kernel);
    void *const *given = self->launch.kernelParams;
    size_t count = info->parameter_count, bytes = round_up((count + 1) * sizeof *given, ALIGNMENT);
    size_t at = bytes;
    for (size_t i = 0; i < count; i++) {
        if (!given || !given[i])
            return refuse(cudaErrorInvalidValue, "%s: argument %zu has no value to point at",
                          self->function->name, i + 1);
        bytes += round_up(info->parameter_sizes[i], ALIGNMENT);
    }
    void **kept = calloc(1, bytes);
    if (!kept) return no_host_memory();
    for (size_t i = 0; i < count; at += round_up(info->parameter_sizes[i++], ALIGNMENT))
        kept[i] = memcpy((char *)kept + at, given[i], info->parameter_sizes[i]);
    self->launch.kernelParams = kept;
    return cudaSuccess;
}

static cudaError_t find_kernel(site *home, const cudaKernelNodeParams *launch, kernel_work *found) {
    NEED(launch);
    found->launch = *launch;
    DO(site_use(home));
    DO(registered_function(home, launch->func, &found->function));
    if (!launch->extra) return cudaSuccess;
    return refuse(cudaErrorNotSupported, "a node takes a pointer to each argument, not `extra`");
}

cudaError_t node_set_kernel(cudaGraphNode_t node, site *home, const cudaKernelNodeParams *launch) {
    if (node->type != cudaGraphNodeTypeKernel)
        return refuse(cudaErrorInvalidValue, "the node is no kernel's");
    kernel_work fresh = {0};
    DO(find_kernel(home, launch, &fresh));
    DO(keep_arguments(&fresh));
    free((void *)node->kernel.launch.kernelParams);
    node->kernel = fresh;
    return cudaSuccess;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
static cudaError_t hold_work(cudaGraphNode_t self) {
    if (self->type == cudaGraphNodeTypeKernel) return keep_arguments(&self->kernel);
    if (self->type != cudaGraphNodeTypeGraph) return cudaSuccess;
    if (!self->recorded) return graph_copy(self->child, &self->child);
    self->recorded->users++;
    return cudaSuccess;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
static void node_free(cudaGraphNode_t self) {
    if (self->type == cudaGraphNodeTypeKernel) free((void *)self->kernel.launch.kernelParams);
    if (self->type == cudaGraphNodeTypeGraph && self->recorded) recording_let_go(self->recorded);
    if (self->type == cudaGraphNodeTypeGraph && !self->recorded) graph_free(self->child);
    buffer_free(&self->after);
    free(self);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
cudaError_t node_add(cudaGraph_t graph, const struct CUgraphNode_st *like, cudaGraphNode_t *added) {
    static atomic_uint_least64_t nodes_made;
    cudaGraphNode_t self = malloc(sizeof *self);
    if (!self) return no_host_memory();
    *self = *like;
    self->graph = graph;
    self->index = node_count(graph);
    self->after = (buffer){0};
    if (!self->serial) self->serial = ++nodes_made;
    cudaError_t error = hold_work(self);
    if (error) {
        free(self);
        return error;
    }
    if (like->after.size) buffer_append(&self->after, like->after.bytes, like->after.size);
    if (!self->after.failed) buffer_append(&graph->nodes, (void *)&self, sizeof(cudaGraphNode_t));
    if (self->after.failed || graph->nodes.failed) {
        node_free(self);
        return no_host_memory();
    }
    if (added) *added = self;
    return cudaSuccess;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
void graph_empty(cudaGraph_t graph) {
    aw_graph_destroy(graph->whole);
    aw_event_destroy(graph->last_launch);
    graph->whole = NULL;
    graph->last_launch = NULL;
    for (size_t i = 0; i < node_count(graph); i++) node_free(node_at(graph, i));
    buffer_free(&graph->nodes);
    buffer_free(&graph->order);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
void graph_free(cudaGraph_t graph) {
    graph_empty(graph);
    free(graph);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each level of child graphs
cudaError_t graph_copy(cudaGraph_t from, cudaGraph_t *copy) {
    cudaGraph_t made = calloc(1, sizeof *made);
    if (!made) return no_host_memory();
    cudaError_t error = cudaSuccess;
    for (size_t i = 0; i < node_count(from) && !error; i++)
        error = node_add(made, node_at(from, i), NULL);
    if (error)
        graph_free(made);
    else
        *copy = made;
    return error;
}

static void end_graph(resource *ended) { graph_empty((cudaGraph_t)ended); }

void graph_publish(site *owner, cudaGraph_t graph) {
    resource_add(owner, &graph->resource, end_graph);
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    NEED(graph);
    site *owner;
    DO(check_flags(flags, 0));
    DO(current_site(&owner));
    DO(graph_copy(&(struct CUgraph_st){0}, graph));
    graph_publish(owner, *graph);
    return cudaSuccess;
}

static cudaError_t check_graph(cudaGraph_t graph) {
    NEED(graph);
    return resource_check(graph, "graph");
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
    NEED(clone);
    DO(check_graph(graph));
    DO(graph_copy(graph, clone));
    graph_publish(graph->resource.site, *clone);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    NEED(graph);
    return resource_destroy(graph, "graph");
}

static cudaError_t check_members(cudaGraph_t graph, const cudaGraphNode_t *nodes, size_t count) {
    DO(check_graph(graph));
    for (size_t i = 0; i < count; i++)
        if (!nodes || !nodes[i] || nodes[i]->graph != graph)
            return refuse(cudaErrorInvalidValue, "node %zu of the list is not in this graph", i);
    return cudaSuccess;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, size_t count) {
    DO(check_members(graph, from, count));
    DO(check_members(graph, to, count));
    for (size_t i = 0; i < count; i++) {
        buffer_append(&to[i]->after, &from[i]->index, sizeof(size_t));
        if (to[i]->after.failed) return no_host_memory();
    }
    return cudaSuccess;
}

static cudaError_t add(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                       size_t count, struct CUgraphNode_st like) {
    NEED(node);
    DO(check_members(graph, after, count));
    for (size_t i = 0; i < count; i++) buffer_append(&like.after, &after[i]->index, sizeof(size_t));
    cudaError_t error = like.after.failed ? no_host_memory() : node_add(graph, &like, node);
    buffer_free(&like.after);
    return error;
}

#define ADD(kind, ...)             \
    add(node, graph, after, count, \
        (struct CUgraphNode_st){.type = cudaGraphNodeType##kind, __VA_ARGS__})

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                  const cudaGraphNode_t *after, size_t count) {
    return ADD(Empty, );
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaKernelNodeParams *launch) {
    kernel_work found = {0};
    DO(check_graph(graph));
    DO(find_kernel(graph->resource.site, launch, &found));
    return ADD(Kernel, .kernel = found);
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaMemsetParams *fill) {
    NEED(fill);
    if (fill->elementSize != 1 && fill->elementSize != 2 && fill->elementSize != 4)
        return refuse(cudaErrorInvalidValue, "an element has 1, 2 or 4 bytes, and not %u",
                      fill->elementSize);
    return ADD(Memset, .fill = *fill);
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *after, size_t count,
                                   const cudaMemcpy3DParms *copy) {
    NEED(copy);
    return ADD(Memcpy, .copy = *copy);
}

cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t *node, cudaGraph_t graph,
                                     const cudaGraphNode_t *after, size_t count, void *to,
                                     const void *from, size_t bytes, cudaMemcpyKind kind) {
    return ADD(Memcpy, .copy = {.srcPtr = {(void *)from, bytes, bytes, 1},
                                .dstPtr = {to, bytes, bytes, 1},
                                .extent = {bytes, 1, 1},
                                .kind = kind});
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                 const cudaGraphNode_t *after, size_t count,
                                 const cudaHostNodeParams *call) {
    NEED(call);
    NEED(call->fn);
    return ADD(Host, .call = *call);
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                       const cudaGraphNode_t *after, size_t count,
                                       cudaGraph_t child) {
    DO(check_graph(child));
    return ADD(Graph, .child = child);
}

cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                        const cudaGraphNode_t *after, size_t count,
                                        cudaEvent_t event) {
    DO(resource_check(event, "event"));
    return ADD(EventRecord, .event = event);
}

cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                      const cudaGraphNode_t *after, size_t count,
                                      cudaEvent_t event) {
    DO(resource_check(event, "event"));
    return ADD(WaitEvent, .event = event);
}

/* `count` comes as the room in `nodes`, unless that is NULL. */
static cudaError_t list_nodes(cudaGraph_t graph, bool only_roots, cudaGraphNode_t *nodes,
                              size_t *count) {
    NEED(count);
    DO(check_graph(graph));
    size_t room = nodes ? *count : SIZE_MAX, found = 0;
    for (size_t i = 0; i < node_count(graph) && found < room; i++) {
        if (only_roots && node_at(graph, i)->after.size) continue;
        if (nodes) nodes[found] = node_at(graph, i);
        found++;
    }
    for (size_t i = found; nodes && i < room; i++) nodes[i] = NULL;
    *count = found;
    return cudaSuccess;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    return list_nodes(graph, false, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    return list_nodes(graph, true, nodes, count);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
    NEED(node);
    NEED(type);
    *type = node->type;
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *launch) {
    NEED(node);
    NEED(launch);
    if (node->type != cudaGraphNodeTypeKernel)
        return refuse(cudaErrorInvalidValue, "the node is no kernel's");
    *launch = node->kernel.launch;
    return cudaSuccess;
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *launch) {
    NEED(node);
    return node_set_kernel(node, node->graph->resource.site, launch);
}
