/* Streams and events on the CPU. A stream is only a list, so it is cheap. A thread serves it while
 * it has work that can run. */
#ifndef BACKEND_CPU_QUEUE_H
#define BACKEND_CPU_QUEUE_H

#include "backend/backend.h"

typedef struct cpu_stream cpu_stream;
typedef struct cpu_event cpu_event;
typedef struct cpu_graph cpu_graph;

enum { CPU_TASK_ALIGNMENT = 64 };

/* Makes a task, and gives its payload to be filled. NULL if there is no memory. */
void *cpu_task_create(host_work *run, size_t payload_bytes);

/* Takes over the task, whatever the outcome. */
aw_status cpu_task_submit(void *stream, void *payload);

/* Both at once, with a copy of `payload`. */
aw_status cpu_submit(void *stream, host_work *run, const void *payload, size_t bytes);

/* While a stream is captured, its tasks go to the graph, which runs and frees them. */
void cpu_stream_divert(void *stream, cpu_graph *graph);
cpu_graph *cpu_stream_diversion(const void *stream);
aw_status cpu_task_run(const void *payload);
void cpu_task_free(void *payload);

/* In graph.c, and called with the queues locked. */
aw_status cpu_graph_add_task(cpu_graph *graph, void *payload);
aw_status cpu_graph_add_stream(cpu_graph *graph, void *stream);

aw_status cpu_device_wait(backend_device *device);

aw_status cpu_stream_create(backend_device *device, int64_t priority, void **stream);
void cpu_stream_destroy(backend_device *device, void *stream);
aw_status cpu_stream_wait(backend_device *device, void *stream);
aw_status cpu_stream_query(backend_device *device, void *stream, bool *done);
aw_status cpu_stream_call(backend_device *device, void *stream, aw_host_function *function,
                          void *context);

aw_status cpu_event_create(backend_device *device, uint64_t flags, void **event);
void cpu_event_destroy(backend_device *device, void *event);
aw_status cpu_event_record(backend_device *device, void *event, void *stream);
aw_status cpu_stream_wait_event(backend_device *device, void *stream, void *event);
aw_status cpu_event_wait(backend_device *device, void *event);
aw_status cpu_event_query(backend_device *device, void *event, bool *done);
aw_status cpu_event_elapsed(backend_device *device, void *start, void *end, double *milliseconds);

#endif
