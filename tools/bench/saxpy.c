/* What running a kernel a thread at a time costs on the CPU. */
#include "bench/bench.h"

#include "base/os/os.h"
#include "base/parallel.h"

enum { LENGTH = 1 << 24, BLOCK = 256 };

typedef struct saxpys {
    aw_stream *stream;
    aw_kernel *kernel;
    size_t threads;
    float a, *x, *y;
    size_t passes;
} saxpys;

static aw_status run_ours(void *context, size_t count, double *seconds) {
    saxpys *self = context;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++, self->passes++)
        TRY(aw_launch(self->stream, self->kernel,
                      AW_SHAPE(.grid = {LENGTH / BLOCK}, .block = {BLOCK}),
                      AW_ARGS(LENGTH, self->a, self->x, self->y)));
    TRY(aw_stream_wait(self->stream));
    *seconds = os_seconds() - start;
    return AW_OK;
}

static void plain_loop(void *context, size_t begin, size_t end) {
    const saxpys *self = context;
    const float a = self->a, *restrict x = self->x;
    float *restrict y = self->y;
    for (size_t i = begin; i < end; i++) y[i] += a * x[i];
}

static aw_status run_peer(void *context, size_t count, double *seconds) {
    saxpys *self = context;
    double start = os_seconds();
    for (size_t i = 0; i < count; i++, self->passes++)
        parallel_for(LENGTH, self->threads, plain_loop, self);
    *seconds = os_seconds() - start;
    return AW_OK;
}

static aw_status compare(bench *run, aw_module *module) {
    saxpys self = {.stream = run->stream, .threads = (size_t)run->info->multiprocessors, .a = 2};
    TRY(aw_module_kernel(module, "saxpy", &self.kernel));
    TRY(aw_alloc(run->device, AW_MEMORY_MAPPED, LENGTH * sizeof(float), &self.x));
    TRY(aw_alloc(run->device, AW_MEMORY_MAPPED, LENGTH * sizeof(float), &self.y));
    for (size_t i = 0; i < LENGTH; i++) self.x[i] = (float)(1 + i % 7), self.y[i] = 1;
    char name[48];
    snprintf(name, sizeof name, "16M floats, %zu threads", self.threads);
    TRY(bench_compare(run, &(bench_case){.name = name,
                                         .peer_name = "a plain C loop",
                                         .ours = run_ours,
                                         .peer = run_peer,
                                         .context = &self,
                                         .turn_seconds = run->seconds / 100}));
    /* Small integers add exactly, so every pass of either side must show. */
    for (size_t i = 0; i < LENGTH; i++)
        if (self.y[i] != 1 + (float)self.passes * self.a * self.x[i])
            return fail(AW_ERROR_VENDOR, "element %zu is wrong after %zu passes", i, self.passes);
    return AW_OK;
}

aw_status bench_saxpy(bench *run) {
    aw_module *module;
    TRY(aw_module_compile(run->device, &bench_kernels_module, &module));
    aw_status status = compare(run, module);
    aw_module_destroy(module);
    return status;
}
