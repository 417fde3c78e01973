/* What it costs to queue work: a launch, alone or on many threads; a graph; pooled memory. */
#include "bench/peer.h"

#include "base/os/os.h"

enum { GRAPH_KERNELS = 20, POOLED_BYTES = 1 << 20, THREADS = 16 };

typedef struct sides {
    bench *run;
    aw_kernel *kernel;
    peer_runtime peer;
    peer_kernel peer_kernel;
    aw_graph *graph;
    aw_pool *pool;
    void *peer_graph, *peer_pool;
    aw_stream *streams[THREADS];
    void *peer_streams[THREADS];
} sides;

static aw_status launch_ours(const sides *self, aw_stream *stream, size_t count) {
    for (size_t i = 0; i < count; i++)
        TRY(aw_launch(stream, self->kernel, AW_SHAPE(.grid = {1}, .block = {1}), NULL));
    return AW_OK;
}

static aw_status launch_peer(const sides *self, void *stream, size_t count) {
    for (size_t i = 0; i < count; i++)
        TRY(PEER(self->peer.api.launch(self->peer_kernel.function, 1, 1, 1, 1, 1, 1, 0, stream,
                                       NULL, NULL)));
    return AW_OK;
}

static aw_status finish_ours(const sides *self, double start, double *seconds) {
    TRY(aw_stream_wait(self->run->stream));
    *seconds = os_seconds() - start;
    return AW_OK;
}

static aw_status finish_peer(const sides *self, double start, double *seconds) {
    TRY(PEER(self->peer.api.stream_wait(self->peer.stream)));
    *seconds = os_seconds() - start;
    return AW_OK;
}

static aw_status replay_ours(void *context, size_t count, double *seconds) {
    const sides *self = context;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++) TRY(aw_graph_launch(self->run->stream, self->graph));
    return finish_ours(self, start, seconds);
}

static aw_status replay_peer(void *context, size_t count, double *seconds) {
    const sides *self = context;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++)
        TRY(PEER(self->peer.api.graph_launch(self->peer_graph, self->peer.stream)));
    return finish_peer(self, start, seconds);
}

static aw_status compare_graphs(sides *self) {
    aw_stream *stream = self->run->stream;
    TRY(aw_capture_begin(stream));
    TRY(launch_ours(self, stream, GRAPH_KERNELS));
    TRY(aw_capture_end(stream, &self->graph));
    const gpu_api *api = &self->peer.api;
    if (self->peer.stream) {
        void *captured;
        TRY(PEER(api->capture_begin(self->peer.stream, self->peer.constants.capture_relaxed)));
        TRY(launch_peer(self, self->peer.stream, GRAPH_KERNELS));
        TRY(PEER(api->capture_end(self->peer.stream, &captured)));
        TRY(PEER(api->graph_instantiate(&self->peer_graph, captured, 0)));
        TRY(PEER(api->captured_destroy(captured)));
    }
    return bench_compare(self->run, &(bench_case){.name = "replay of 20 kernels",
                                                  .peer_name = by_vendor(self->run, "cuGraphLaunch",
                                                                         "hipGraphLaunch"),
                                                  .ours = replay_ours,
                                                  .peer = self->peer.stream ? replay_peer : NULL,
                                                  .context = self,
                                                  .turn_count = 200});
}

static aw_status cycle_ours(void *context, size_t count, double *seconds) {
    const sides *self = context;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++) {
        void *memory;
        TRY(aw_pool_alloc(self->pool, self->run->stream, POOLED_BYTES, &memory));
        TRY(aw_pool_free(self->pool, self->run->stream, memory));
    }
    return finish_ours(self, start, seconds);
}

static aw_status cycle_peer(void *context, size_t count, double *seconds) {
    const sides *self = context;
    const gpu_api *api = &self->peer.api;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++) {
        void *memory;
        TRY(PEER(api->pool_alloc(&memory, POOLED_BYTES, self->peer_pool, self->peer.stream)));
        TRY(PEER(api->pool_free(memory, self->peer.stream)));
    }
    return finish_peer(self, start, seconds);
}

static aw_status compare_pools(sides *self) {
    TRY(aw_pool_create(self->run->device, NULL, &self->pool));
    if (self->peer.stream) {
        const __typeof__(self->peer.constants.pool) *is = &self->peer.constants.pool;
        gpu_pool_properties properties = {
            is->pinned, 0, is->on_device, self->run->info->ordinal, {0}};
        TRY(PEER(self->peer.api.pool_create(&self->peer_pool, &properties)));
        TRY(PEER(self->peer.api.pool_set(self->peer_pool, is->release_threshold,
                                         &(uint64_t){UINT64_MAX})));
    }
    return bench_compare(self->run,
                         &(bench_case){.name = "allocate and free 1 MiB",
                                       .peer_name = by_vendor(self->run, "cuMemAllocFromPoolAsync",
                                                              "hipMallocFromPoolAsync"),
                                       .ours = cycle_ours,
                                       .peer = self->peer.stream ? cycle_peer : NULL,
                                       .context = self,
                                       .turn_count = 5000});
}

typedef struct launcher {
    const sides *self;
    size_t index, count;
    bool is_peer;
    outcome result;
} launcher;

static aw_status launch_and_wait(const launcher *own) {
    const sides *self = own->self;
    if (!own->is_peer) {
        TRY(launch_ours(self, self->streams[own->index], own->count));
        return aw_stream_wait(self->streams[own->index]);
    }
    TRY(peer_runtime_enter(&self->peer));
    TRY(launch_peer(self, self->peer_streams[own->index], own->count));
    return PEER(self->peer.api.stream_wait(self->peer_streams[own->index]));
}

static void *run_launcher(void *context) {
    launcher *own = context;
    own->result = outcome_keep(launch_and_wait(own));
    return NULL;
}

static aw_status launch_from_threads(const sides *self, bool is_peer, size_t count,
                                     double *seconds) {
    launcher launchers[THREADS];
    os_thread threads[THREADS];
    size_t started = 0;
    double start = os_seconds();
    for (; started < THREADS; started++) {
        launchers[started] = (launcher){self, started, count / THREADS, is_peer, {0}};
        if (os_thread_start(run_launcher, &launchers[started], &threads[started])) break;
    }
    for (size_t i = 0; i < started; i++) os_thread_join(threads[i]);
    *seconds = os_seconds() - start;
    for (size_t i = 0; i < started; i++) TRY(outcome_report(&launchers[i].result));
    return started == THREADS ? AW_OK : fail(AW_ERROR_SYSTEM, "cannot start %d threads", THREADS);
}

static aw_status threads_ours(void *context, size_t count, double *seconds) {
    return launch_from_threads(context, false, count, seconds);
}

static aw_status threads_peer(void *context, size_t count, double *seconds) {
    return launch_from_threads(context, true, count, seconds);
}

static aw_status compare_threads(sides *self) {
    for (size_t i = 0; i < THREADS; i++) {
        TRY(aw_stream_create(self->run->device, NULL, &self->streams[i]));
        if (self->peer.stream)
            TRY(PEER(self->peer.api.stream_create(&self->peer_streams[i],
                                                  self->peer.constants.stream_non_blocking, 0)));
    }
    return bench_compare(
        self->run,
        &(bench_case){.name = "launch, 16 threads",
                      .peer_name = by_vendor(self->run, "cuLaunchKernel", "hipModuleLaunchKernel"),
                      .ours = threads_ours,
                      .peer = self->peer.stream ? threads_peer : NULL,
                      .context = self,
                      .turn_count = (size_t)THREADS * 1000});
}

static void release(sides *self) {
    const gpu_api *api = &self->peer.api;
    aw_graph_destroy(self->graph);
    aw_pool_destroy(self->pool);
    if (self->peer_graph) api->graph_destroy(self->peer_graph);
    if (self->peer_pool) api->pool_destroy(self->peer_pool);
    for (size_t i = 0; i < THREADS; i++) {
        aw_stream_destroy(self->streams[i]);
        if (self->peer_streams[i]) api->stream_destroy(self->peer_streams[i]);
    }
    peer_kernel_close(&self->peer, &self->peer_kernel);
}

static aw_status with_both_sides(bench *run, aw_status (*compare)(sides *)) {
    sides self = {.run = run};
    aw_module *module;
    TRY(aw_module_compile(run->device, &bench_kernels_module, &module));
    aw_status status = aw_module_kernel(module, "empty", &self.kernel);
    if (status == AW_OK && run->info->backend != AW_BACKEND_CPU)
        status = peer_kernel_open(run, &self.peer, &self.peer_kernel);
    if (status == AW_OK) status = compare(&self);
    release(&self);
    aw_module_destroy(module);
    return status;
}

static aw_status launches_ours(void *context, size_t count, double *seconds) {
    const sides *self = context;
    double start = os_seconds();
    TRY(launch_ours(self, self->run->stream, count));
    return finish_ours(self, start, seconds);
}

static aw_status launches_peer(void *context, size_t count, double *seconds) {
    const sides *self = context;
    double start = os_seconds();
    TRY(launch_peer(self, self->peer.stream, count));
    return finish_peer(self, start, seconds);
}

static aw_status compare_launches(sides *self) {
    return bench_compare(
        self->run,
        &(bench_case){.name = "empty kernel",
                      .peer_name = by_vendor(self->run, "cuLaunchKernel", "hipModuleLaunchKernel"),
                      .ours = launches_ours,
                      .peer = self->peer.stream ? launches_peer : NULL,
                      .context = self,
                      .turn_count = 2000});
}

aw_status bench_launch(bench *run) { return with_both_sides(run, compare_launches); }
aw_status bench_threads(bench *run) { return with_both_sides(run, compare_threads); }
aw_status bench_graph(bench *run) { return with_both_sides(run, compare_graphs); }
aw_status bench_pool(bench *run) { return with_both_sides(run, compare_pools); }
