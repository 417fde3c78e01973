/* A graph on the CPU is its tasks in the order of their capture, which respects every wait. */
#include "backend/cpu/cpu.h"

#include "base/buffer.h"
#include "base/os/os.h"

#include <stdlib.h>

struct cpu_graph {
    backend_device *device;
    os_mutex running;
    buffer tasks, streams; /* of pointers */
};

static void **items(const buffer *list) { return (void **)list->bytes; }
static size_t count(const buffer *list) { return list->size / sizeof(void *); }

static aw_status add_to(buffer *list, void *item) {
    buffer_append(list, &item, sizeof item);
    return list->failed ? out_of_host_memory() : AW_OK;
}

aw_status cpu_graph_add_task(cpu_graph *graph, void *payload) {
    TRY_OR_UNDO(add_to(&graph->tasks, payload), cpu_task_free(payload));
    return AW_OK;
}

aw_status cpu_graph_add_stream(cpu_graph *graph, void *stream) {
    return add_to(&graph->streams, stream);
}

static void destroy(backend_device *device UNUSED, void *handle) {
    cpu_graph *graph = handle;
    for (size_t i = 0; i < count(&graph->tasks); i++) cpu_task_free(items(&graph->tasks)[i]);
    buffer_free(&graph->tasks);
    buffer_free(&graph->streams);
    free(graph);
}

static aw_status begin(backend_device *device, void *stream) {
    cpu_graph *graph = malloc(sizeof *graph);
    if (!graph) return out_of_host_memory();
    *graph = (cpu_graph){.device = device, .running = OS_MUTEX_INIT};
    TRY_OR_UNDO(cpu_graph_add_stream(graph, stream), destroy(device, graph));
    cpu_stream_divert(stream, graph);
    return AW_OK;
}

static aw_status end(backend_device *device, void *stream, void **handle) {
    cpu_graph *graph = cpu_stream_diversion(stream);
    for (size_t i = 0; i < count(&graph->streams); i++)
        cpu_stream_divert(items(&graph->streams)[i], NULL);
    if (graph->tasks.failed) {
        destroy(device, graph);
        return out_of_host_memory();
    }
    *handle = graph;
    return AW_OK;
}

static aw_status run_graph(const void *payload) {
    cpu_graph *graph = *(cpu_graph *const *)payload;
    aw_status status = AW_OK;
    os_lock(&graph->running);
    for (size_t i = 0; i < count(&graph->tasks) && !status && !graph->device->lost_because; i++)
        status = cpu_task_run(items(&graph->tasks)[i]);
    os_unlock(&graph->running);
    return status;
}

static aw_status launch(backend_device *device UNUSED, void *graph, void *stream) {
    return cpu_submit(stream, run_graph, &graph, sizeof graph);
}

const graph_ops cpu_graph_ops = {begin, end, launch, destroy};
