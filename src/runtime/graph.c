/* Capturing streams, and replaying the result. */
#include "runtime/capture.h"

#include "runtime/uses.h"

#include <stdlib.h>
#include <string.h>

struct aw_graph {
    aw_device *device;
    void *handle;
    os_mutex launch_lock;
    buffer kept; /* of kept_object: its modules and textures */
    scratch *scratch;
    graph_uses uses;
    graph_hook *hooks;

    /* While it is being captured, under the device's capture lock. */
    aw_graph *next_capture;
    uint64_t number;
    aw_stream *origin, *streams;
};

typedef struct kept_object {
    void *object;
    void (*release)(void *object);
} kept_object;

static const kept_object *kept_by(const aw_graph *graph, size_t *count) {
    *count = graph->kept.size / sizeof(kept_object);
    return (const kept_object *)graph->kept.bytes;
}

uint64_t capture_number(const aw_stream *stream) {
    const aw_graph *graph = stream->capture;
    return graph ? graph->number : 0;
}

bool aw_stream_is_captured(const aw_stream *stream) { return stream && stream->capture; }

static aw_graph *find_capture(const aw_device *device, uint64_t number) {
    aw_graph *graph = device->captures->in_progress;
    while (graph && graph->number != number) graph = graph->next_capture;
    return graph;
}

bool capture_is_in_progress(aw_device *device, uint64_t number) {
    os_lock(&device->captures->lock);
    bool is_found = find_capture(device, number) != NULL;
    os_unlock(&device->captures->lock);
    return is_found;
}

static aw_status drain_if_needed(aw_stream *stream) {
    bool hides_events = stream->device->backend->capture.hides_events;
    return hides_events && !stream->capture ? aw_stream_wait(stream) : AW_OK;
}

bool capture_hides_event(const aw_event *event) {
    if (!event->device->backend->capture.hides_events) return false;
    bool is_hidden = false;
    capture_domain *domain = event->device->captures;
    os_lock(&domain->lock);
    for (const aw_graph *graph = domain->in_progress; graph; graph = graph->next_capture)
        for (const aw_stream *stream = graph->streams; stream; stream = stream->next_captured)
            is_hidden |= stream->handle == event->recorded_on;
    os_unlock(&domain->lock);
    return is_hidden;
}

/* The graph needs scratch of its own: it may run while this stream uses the stream's. */
static void add_stream(aw_graph *graph, aw_stream *stream) {
    stream->scratch_set_aside = stream->scratch;
    stream->scratch = NULL;
    stream->next_captured = graph->streams;
    graph->streams = stream;
    stream->capture = graph;
}

static void release_streams(aw_graph *graph) {
    while (graph->streams) {
        aw_stream *stream = graph->streams;
        graph->streams = stream->next_captured;
        if (stream->scratch) {
            stream->scratch->next = graph->scratch;
            graph->scratch = stream->scratch;
        }
        stream->scratch = stream->scratch_set_aside;
        stream->capture = NULL;
        if (stream->is_destroyed) aw_stream_destroy(stream);
    }
}

static void unlist(aw_graph *graph) {
    aw_device *device = graph->device;
    os_lock(&device->captures->lock);
    aw_graph **link = &device->captures->in_progress;
    while (*link != graph) link = &(*link)->next_capture;
    *link = graph->next_capture;
    os_unlock(&device->captures->lock);
}

aw_status aw_capture_begin(aw_stream *stream) {
    static atomic_uint_least64_t captures_begun;
    TRY(stream_ready(stream, __func__));
    TRY(refuse_capture(stream, __func__));
    aw_device *device = stream->device;
    TRY(BACKEND(device, supports, AW_FEATURE_GRAPHS));
    if (!stream->handle) return invalid("%s: the default stream cannot be captured", __func__);
    TRY(drain_if_needed(stream));
    aw_graph *graph = malloc(sizeof *graph);
    if (!graph) return out_of_host_memory();

    os_lock(&device->captures->lock);
    *graph = (aw_graph){.device = device,
                        .launch_lock = OS_MUTEX_INIT,
                        .next_capture = device->captures->in_progress,
                        .number = ++captures_begun,
                        .origin = stream};
    device->captures->in_progress = graph;
    while (device->captures->waiters)
        os_wait(&device->captures->waits_ended, &device->captures->lock);
    aw_status status = BACKEND(device, graphs->begin, stream->handle);
    if (status == AW_OK) add_stream(graph, stream);
    os_unlock(&device->captures->lock);
    if (status != AW_OK) {
        unlist(graph);
        free(graph);
        device_run_deferred(device);
        return status;
    }
    device_retain(device);
    return AW_OK;
}

aw_status capture_wait_event(aw_stream *stream, aw_event *event) {
    TRY(drain_if_needed(stream));
    aw_device *device = event->device;
    os_lock(&device->captures->lock);
    aw_graph *graph = find_capture(device, event->capture_number);
    aw_status status = AW_OK;
    if (stream->device != device || !stream->handle)
        status = invalid("a capture can be joined only by a stream of its own device, %s, and not "
                         "by the default stream",
                         device_id(device));
    else if (stream->capture && stream->capture != graph)
        status = invalid("the stream and the event are in different captures");
    else if (graph)
        status = BACKEND(device, stream_wait_event, stream->handle, event->handle);
    if (status == AW_OK && graph && !stream->capture) add_stream(graph, stream);
    os_unlock(&device->captures->lock);
    return status;
}

aw_status capture_keep(aw_graph *graph, void *object, atomic_size_t *users,
                       void (*release)(void *object)) {
    os_lock(&graph->device->captures->lock);
    size_t count, i = 0;
    const kept_object *kept = kept_by(graph, &count);
    while (i < count && kept[i].object != object) i++;
    if (i == count) buffer_append(&graph->kept, &(kept_object){object, release}, sizeof *kept);
    bool failed = graph->kept.failed;
    if (i == count && !failed) ++*users;
    os_unlock(&graph->device->captures->lock);
    return failed ? out_of_host_memory() : AW_OK;
}

static void release_module(void *module) { aw_module_destroy(module); }

aw_status capture_keep_module(aw_graph *graph, aw_module *module) {
    if (module->is_builtin) return AW_OK; /* it lasts as long as the device */
    return capture_keep(graph, module, &module->users, release_module);
}

aw_status capture_uses(const aw_stream *stream, const void *thing) {
    aw_graph *graph = stream->capture;
    return graph ? graph_uses_add(&graph->uses, thing) : AW_OK;
}

aw_status capture_hook(const aw_stream *stream, const graph_hook *fresh, size_t bytes,
                       graph_hook **hook) {
    aw_graph *graph = stream->capture;
    os_lock(&graph->device->captures->lock);
    graph_hook *found = graph->hooks;
    while (found && found->owner != fresh->owner) found = found->next;
    if (!found && (found = malloc(bytes))) {
        memcpy(found, fresh, bytes);
        found->next = graph->hooks;
        graph->hooks = found;
    }
    os_unlock(&graph->device->captures->lock);
    *hook = found;
    return found ? AW_OK : out_of_host_memory();
}

/* The vendors refuse to end a capture with a loose end. */
static aw_status join_streams(const aw_graph *graph, void **event) {
    aw_device *device = graph->device;
    for (const aw_stream *stream = graph->streams; stream; stream = stream->next_captured) {
        if (stream == graph->origin) continue;
        void *made = *event;
        if (!made) TRY(BACKEND(device, event_create, AW_EVENT_NO_TIMING, &made));
        *event = made;
        TRY(BACKEND(device, event_record, *event, stream->handle));
        TRY(BACKEND(device, stream_wait_event, graph->origin->handle, *event));
    }
    return AW_OK;
}

static void graph_free(aw_device *device, void *context) {
    aw_graph *graph = context;
    if (graph->handle) BACKEND(device, graphs->destroy, graph->handle);
    while (graph->scratch) {
        scratch *first = graph->scratch;
        graph->scratch = first->next;
        scratch_retire(device, first, NO_STREAM);
    }
    size_t count;
    const kept_object *kept = kept_by(graph, &count);
    for (size_t i = 0; i < count; i++) kept[i].release(kept[i].object);
    buffer_free(&graph->kept);
    graph_uses_free(&graph->uses);
    while (graph->hooks) {
        graph_hook *first = graph->hooks;
        graph->hooks = first->next;
        free(first);
    }
    free(graph);
    aw_device_close(device);
}

/* Gives the graph, or NULL. */
static aw_status finish(aw_graph *graph, aw_graph **finished) {
    aw_device *device = graph->device;
    void *event = NULL, *handle = NULL;
    aw_status joined = join_streams(graph, &event);
    aw_status status = BACKEND(device, graphs->end, graph->origin->handle, &handle);
    if (status == AW_OK) graph->handle = handle;
    outcome result = outcome_keep(joined == AW_OK ? status : joined);
    if (event) BACKEND(device, event_destroy, event);
    unlist(graph);
    release_streams(graph);
    device_run_deferred(device);
    if (result.status == AW_OK)
        *finished = graph;
    else
        graph_free(device, graph);
    status = outcome_report(&result);
    free(result.message);
    return status;
}

aw_status aw_capture_end(aw_stream *stream, aw_graph **graph) {
    REQUIRE(graph);
    *graph = NULL;
    REQUIRE(stream);
    if (runtime_is_forked) return refuse_forked_use();
    aw_graph *captured = stream->capture;
    if (!captured || captured->origin != stream)
        return invalid("%s: no capture was begun on this stream", __func__);
    return finish(captured, graph);
}

bool capture_takes_destroyed_stream(aw_stream *stream) {
    aw_graph *graph = stream->capture, *unwanted = NULL;
    if (!graph) return false;
    stream->is_destroyed = true;
    aw_device *device = stream->device;
    if (graph->origin == stream) finish(graph, &unwanted);
    if (unwanted) graph_free(device, unwanted);
    return true;
}

aw_status aw_graph_launch(aw_stream *stream, aw_graph *graph) {
    TRY(stream_ready(stream, __func__));
    REQUIRE(graph);
    TRY(refuse_capture(stream, __func__));
    if (graph->device != stream->device)
        return invalid("%s: the graph is of %s, but the stream of %s", __func__,
                       device_id(graph->device), device_id(stream->device));
    TRY(graph_uses_check(&graph->uses, __func__));
    for (const graph_hook *hook = graph->hooks; hook; hook = hook->next)
        TRY(hook->check(hook, __func__));
    os_lock(&graph->launch_lock);
    aw_status status = BACKEND(graph->device, graphs->launch, graph->handle, stream->handle);
    os_unlock(&graph->launch_lock);
    for (const graph_hook *hook = graph->hooks; hook && status == AW_OK; hook = hook->next)
        hook->apply(hook);
    return status;
}

void aw_graph_destroy(aw_graph *graph) {
    if (graph && !runtime_is_forked) device_after_work(graph->device, graph_free, graph);
}
