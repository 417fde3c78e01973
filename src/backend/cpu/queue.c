#include "backend/cpu/queue.h"

#include "base/os/os.h"

#include <stdlib.h>
#include <string.h>

/* A place in one or more streams. Every kind of wait is a wait for one of these. */
typedef struct marker {
    size_t references;
    size_t streams_to_go;
    double reached_at;
} marker;

typedef struct task {
    struct task *next;
    host_work *run; /* or else one of the markers is set */
    marker *reaches, *awaits;
    _Alignas(CPU_TASK_ALIGNMENT) char payload[];
} task;

struct cpu_stream {
    cpu_stream *next_busy;
    backend_device *device;
    int64_t priority;
    task *head, *tail; /* a task stays at the head while it runs */
    bool is_served, is_destroyed;
    _Atomic(cpu_graph *) diversion;
};

struct cpu_event {
    marker *latest;
    cpu_graph *captured_in; /* if it was last recorded in a capture */
};

/* One lock covers all streams, markers and events. It is never held while a task runs. */
static struct {
    os_mutex lock;
    os_condition work_arrived, marker_reached;
    cpu_stream *busy; /* those with tasks, highest priority first */
    size_t servers, idle_servers;
} engine = {OS_MUTEX_INIT, OS_CONDITION_INIT, OS_CONDITION_INIT, NULL, 0, 0};

/* So many streams can make progress at once. Kernels get the other cores from parallel_for. */
enum { MAX_SERVERS = 32 };

static void marker_release(marker *released) {
    if (released && --released->references == 0) free(released);
}

static bool can_advance(const cpu_stream *stream) {
    return stream->head && !(stream->head->awaits && stream->head->awaits->streams_to_go);
}

static void *serve(void *context);

/* Sees to it that every stream that can advance has a thread coming. */
static void summon_servers(void) {
    size_t wanted = 0;
    for (const cpu_stream *stream = engine.busy; stream; stream = stream->next_busy)
        wanted += !stream->is_served && can_advance(stream);
    while (engine.idle_servers < wanted && engine.servers < MAX_SERVERS &&
           os_thread_start(serve, NULL, NULL) == 0) {
        engine.servers++;
        engine.idle_servers++;
    }
    for (size_t i = 0; i < MIN(wanted, engine.idle_servers); i++) os_wake_one(&engine.work_arrived);
}

static void run_head(cpu_stream *stream) {
    task *running = stream->head;
    /* A lost device runs nothing more, but its markers are still reached, so that waits end. */
    if (running->run && !stream->device->lost_because) {
        os_unlock(&engine.lock);
        if (running->run(running->payload) != AW_OK) backend_device_lose(stream->device);
        os_lock(&engine.lock);
    }
    stream->head = running->next;
    if (running->reaches && --running->reaches->streams_to_go == 0) {
        running->reaches->reached_at = os_seconds();
        os_wake_all(&engine.marker_reached);
        summon_servers();
    }
    marker_release(running->reaches);
    marker_release(running->awaits);
    os_free_aligned(running);
}

static void retire_if_empty(cpu_stream *stream) {
    if (stream->head) return;
    cpu_stream **link = &engine.busy;
    while (*link != stream) link = &(*link)->next_busy;
    *link = stream->next_busy;
    if (stream->is_destroyed) free(stream);
}

static void *serve(void *context UNUSED) {
    os_lock(&engine.lock);
    for (;;) {
        cpu_stream *stream = engine.busy;
        while (stream && (stream->is_served || !can_advance(stream))) stream = stream->next_busy;
        if (!stream) {
            os_wait(&engine.work_arrived, &engine.lock);
            continue;
        }
        engine.idle_servers--;
        stream->is_served = true;
        while (can_advance(stream)) run_head(stream);
        stream->is_served = false;
        engine.idle_servers++;
        retire_if_empty(stream);
    }
    return NULL;
}

static void append(cpu_stream *stream, task *added) {
    bool was_empty = !stream->head;
    *(was_empty ? &stream->head : &stream->tail->next) = added;
    stream->tail = added;
    if (!was_empty) return;
    cpu_stream **link = &engine.busy;
    while (*link && (*link)->priority >= stream->priority) link = &(*link)->next_busy;
    stream->next_busy = *link;
    *link = stream;
    summon_servers();
}

static task *task_create(size_t payload_bytes) {
    task *made = os_alloc_aligned(CPU_TASK_ALIGNMENT, sizeof *made + payload_bytes);
    if (made) *made = (task){0};
    return made;
}

void *cpu_task_create(host_work *run, size_t payload_bytes) {
    task *made = task_create(payload_bytes);
    if (!made) return NULL;
    made->run = run;
    return made->payload;
}

static task *task_of(const void *payload) {
    return (task *)((char *)payload - offsetof(task, payload));
}

aw_status cpu_task_run(const void *payload) { return task_of(payload)->run(payload); }
void cpu_task_free(void *payload) { os_free_aligned(task_of(payload)); }

void cpu_stream_divert(void *stream, cpu_graph *graph) {
    ((cpu_stream *)stream)->diversion = graph;
}
cpu_graph *cpu_stream_diversion(const void *stream) {
    return ((const cpu_stream *)stream)->diversion;
}

aw_status cpu_task_submit(void *stream, void *payload) {
    cpu_graph *graph = cpu_stream_diversion(stream);
    aw_status status = AW_OK;
    os_lock(&engine.lock);
    if (graph)
        status = cpu_graph_add_task(graph, payload);
    else
        append(stream, task_of(payload));
    os_unlock(&engine.lock);
    return status;
}

aw_status cpu_submit(void *stream, host_work *run, const void *payload, size_t bytes) {
    void *copy = cpu_task_create(run, bytes);
    if (!copy) return out_of_host_memory();
    memcpy(copy, payload, bytes);
    return cpu_task_submit(stream, copy);
}

/* Makes the marker wait for all that the stream holds now. */
static bool place_marker(marker *placed, cpu_stream *stream) {
    if (!stream->head) return true;
    task *reaching = task_create(0);
    if (!reaching) return false;
    reaching->reaches = placed;
    placed->references++;
    placed->streams_to_go++;
    append(stream, reaching);
    return true;
}

static void await_marker(marker *awaited) {
    awaited->references++;
    while (awaited->streams_to_go) os_wait(&engine.marker_reached, &engine.lock);
    marker_release(awaited);
}

/* With NULL, waits for every stream. */
static aw_status wait_for(backend_device *device, cpu_stream *only) {
    marker end = {.references = 1};
    bool is_placed = true;
    os_lock(&engine.lock);
    for (cpu_stream *stream = engine.busy; stream; stream = stream->next_busy)
        if (!only || stream == only) is_placed &= place_marker(&end, stream);
    while (end.streams_to_go) os_wait(&engine.marker_reached, &engine.lock);
    os_unlock(&engine.lock);
    fflush(stdout); /* as the GPUs do for a kernel's printf */
    return is_placed ? backend_device_status(device) : out_of_host_memory();
}

aw_status cpu_device_wait(backend_device *device) { return wait_for(device, NULL); }
aw_status cpu_stream_wait(backend_device *device, void *stream) { return wait_for(device, stream); }

aw_status cpu_stream_create(backend_device *device, int64_t priority, void **stream) {
    /* With one server there, work can always make progress, even if no other can be started. */
    os_lock(&engine.lock);
    int error = engine.servers ? 0 : os_thread_start(serve, NULL, NULL);
    if (!error && !engine.servers) engine.servers = engine.idle_servers = 1;
    os_unlock(&engine.lock);
    if (error) return fail(AW_ERROR_SYSTEM, "cannot start a thread: %s", os_error_text(error));

    cpu_stream *made = malloc(sizeof *made);
    if (!made) return out_of_host_memory();
    *made = (cpu_stream){.device = device, .priority = priority};
    *stream = made;
    return AW_OK;
}

void cpu_stream_destroy(backend_device *device UNUSED, void *stream) {
    cpu_stream *destroyed = stream;
    os_lock(&engine.lock);
    destroyed->is_destroyed = true;
    if (!destroyed->head) free(destroyed);
    os_unlock(&engine.lock);
}

aw_status cpu_stream_query(backend_device *device, void *stream, bool *done) {
    os_lock(&engine.lock);
    *done = !((cpu_stream *)stream)->head;
    os_unlock(&engine.lock);
    return backend_device_status(device);
}

typedef struct host_call {
    aw_host_function *function;
    void *context;
} host_call;

static aw_status run_host_call(const void *payload) {
    const host_call *call = payload;
    call->function(call->context);
    return AW_OK;
}

aw_status cpu_stream_call(backend_device *device UNUSED, void *stream, aw_host_function *function,
                          void *context) {
    return cpu_submit(stream, run_host_call, &(host_call){function, context}, sizeof(host_call));
}

aw_status cpu_event_create(backend_device *device UNUSED, uint64_t flags UNUSED, void **event) {
    *event = calloc(1, sizeof(cpu_event));
    return *event ? AW_OK : out_of_host_memory();
}

void cpu_event_destroy(backend_device *device UNUSED, void *event) {
    os_lock(&engine.lock);
    marker_release(((cpu_event *)event)->latest);
    os_unlock(&engine.lock);
    free(event);
}

aw_status cpu_event_record(backend_device *device UNUSED, void *event, void *stream) {
    cpu_event *recorded = event;
    cpu_graph *graph = cpu_stream_diversion(stream);
    os_lock(&engine.lock);
    recorded->captured_in = graph;
    os_unlock(&engine.lock);
    if (graph) return AW_OK;

    marker *place = malloc(sizeof *place);
    if (!place) return out_of_host_memory();
    *place = (marker){.references = 1, .reached_at = os_seconds()};
    os_lock(&engine.lock);
    bool is_placed = place_marker(place, stream);
    marker_release(is_placed ? recorded->latest : place);
    if (is_placed) recorded->latest = place;
    os_unlock(&engine.lock);
    return is_placed ? AW_OK : out_of_host_memory();
}

static aw_status make_wait(cpu_stream *stream, const cpu_event *event) {
    if (event->captured_in) {
        if (!stream->diversion) TRY(cpu_graph_add_stream(event->captured_in, stream));
        stream->diversion = event->captured_in;
        return AW_OK;
    }
    task *waiting = task_create(0);
    if (!waiting) return out_of_host_memory();
    waiting->awaits = event->latest;
    waiting->awaits->references++;
    append(stream, waiting);
    return AW_OK;
}

aw_status cpu_stream_wait_event(backend_device *device UNUSED, void *stream, void *event) {
    os_lock(&engine.lock);
    aw_status status = make_wait(stream, event);
    os_unlock(&engine.lock);
    return status;
}

aw_status cpu_event_wait(backend_device *device, void *event) {
    os_lock(&engine.lock);
    await_marker(((cpu_event *)event)->latest);
    os_unlock(&engine.lock);
    return backend_device_status(device);
}

aw_status cpu_event_query(backend_device *device, void *event, bool *done) {
    os_lock(&engine.lock);
    *done = ((cpu_event *)event)->latest->streams_to_go == 0;
    os_unlock(&engine.lock);
    return backend_device_status(device);
}

aw_status cpu_event_elapsed(backend_device *device UNUSED, void *start, void *end,
                            double *milliseconds) {
    os_lock(&engine.lock);
    *milliseconds =
        1000 * (((cpu_event *)end)->latest->reached_at - ((cpu_event *)start)->latest->reached_at);
    os_unlock(&engine.lock);
    return AW_OK;
}
