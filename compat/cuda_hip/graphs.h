/* Graphs. One is a list of nodes, and what a capture recorded is a single node that cannot be
 * opened. An instance has its own copy of the nodes, in an order that suits their edges. */
#ifndef COMPAT_CUDA_HIP_GRAPHS_H
#define COMPAT_CUDA_HIP_GRAPHS_H

#include "modules.h"

/* Shared by every node that stands for it. */
typedef struct recording {
    site *site;
    aw_graph *graph;
    atomic_size_t users;
} recording;

typedef struct kernel_work {
    cudaKernelNodeParams launch; /* its kernelParams are from malloc, with the values after them */
    CUfunction function;
} kernel_work;

struct CUgraphNode_st {
    cudaGraph_t graph;
    size_t index;
    uint64_t serial; /* which its copies keep */
    buffer after;    /* of the indices of the nodes that it waits for */
    cudaGraphNodeType type;
    union {
        kernel_work kernel;
        cudaMemcpy3DParms copy;
        cudaMemsetParams fill;
        cudaHostNodeParams call;
        cudaEvent_t event;
        struct {
            recording *recorded;
            cudaGraph_t child; /* if nothing is recorded. It is no resource. */
        };
    };
};

struct CUgraph_st {
    resource resource;
    buffer nodes;          /* of cudaGraphNode_t */
    buffer order;          /* of their indices, once it is sorted */
    aw_graph *whole;       /* of an instance that runs as one of the device's own graphs */
    aw_event *last_launch; /* of one that does not */
};

static inline size_t node_count(const struct CUgraph_st *graph) {
    return graph->nodes.size / sizeof(cudaGraphNode_t);
}

static inline cudaGraphNode_t node_at(const struct CUgraph_st *graph, size_t index) {
    return ((const cudaGraphNode_t *)graph->nodes.bytes)[index];
}

/* Takes a hold of its own on what `like` refers to. */
cudaError_t node_add(cudaGraph_t graph, const struct CUgraphNode_st *like, cudaGraphNode_t *added);
cudaError_t node_set_kernel(cudaGraphNode_t node, site *home, const cudaKernelNodeParams *launch);

/* A copy is no resource until it is published. */
cudaError_t graph_copy(cudaGraph_t from, cudaGraph_t *copy);
void graph_publish(site *owner, cudaGraph_t graph);
void graph_empty(cudaGraph_t graph);
void graph_free(cudaGraph_t graph);
void recording_let_go(recording *self);

#endif
