/* What a kernel costs on the CPU, beside the same work in loops. Both sides run on as many threads,
 * and are timed by the processor time that they take. */
#include "bench/bench.h"
#include "bench/block_loops.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum { LENGTH = 1 << 21, BLOCKS = LENGTH / 256 };

extern const aw_compile_options block_kernels_module;

static const struct row {
    const char *title, *kernel;
    block_loop *loop;
    block_work work;
} rows[] = {
#define ROW(title, name, ...)                           \
    {                                                   \
        title, #name, name##_loop, { .n = __VA_ARGS__ } \
    }
    ROW("tiled product, n = 384", product, 384, {24, 24}, {16, 16}),
    ROW("tree reduction, 2M", tree_sum, LENGTH, {BLOCKS, 1}, {256, 1}),
    ROW("shuffle reduction, 2M", shuffle_sum, LENGTH, {BLOCKS, 1}, {256, 1}),
    ROW("axpy, 2M", axpy, LENGTH, {BLOCKS, 1}, {256, 1}),
    ROW("stencil, 2M", stencil, LENGTH, {BLOCKS, 1}, {256, 1}),
    ROW("scan, 2M", scan, LENGTH, {BLOCKS, 1}, {256, 1}),
    ROW("transpose, n = 1440", transpose, 1440, {45, 45}, {32, 8}),
    ROW("histogram, 2M", histogram, LENGTH, {64, 1}, {256, 1}),
    ROW("bitonic sort, 64K", bitonic_sort, 1 << 16, {256, 1}, {256, 1}),
    ROW("n-body, n = 2048", n_body, 2048, {8, 1}, {256, 1}),
    ROW("softmax, 512 x 4096", softmax, 4096, {512, 1}, {256, 1}),
};

typedef struct trial {
    const bench *run;
    const struct row *row;
    aw_kernel *kernel;
    block_work work;
} trial;

static double processor_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static aw_status run_ours(void *context, size_t count, double *seconds) {
    const trial *self = context;
    const block_work *work = &self->work;
    double start = processor_seconds();
    for (size_t i = 0; i < count; i++)
        TRY(aw_launch(self->run->stream, self->kernel,
                      AW_SHAPE(.grid = {work->grid[0], work->grid[1]},
                               .block = {work->block[0], work->block[1]}),
                      AW_ARGS(work->in, work->out, work->n)));
    TRY(aw_stream_wait(self->run->stream));
    *seconds = processor_seconds() - start;
    return AW_OK;
}

static aw_status run_peer(void *context, size_t count, double *seconds) {
    trial *self = context;
    double start = processor_seconds();
    for (size_t i = 0; i < count; i++)
        parallel_for((size_t)self->work.grid[0] * self->work.grid[1],
                     (size_t)self->run->info->multiprocessors, self->row->loop, &self->work);
    *seconds = processor_seconds() - start;
    return AW_OK;
}

static aw_status check_agreement(trial *self, float *ours, float *peers) {
    double seconds;
    self->work.out = memset(peers, 0, LENGTH * sizeof *peers);
    TRY(run_peer(self, 1, &seconds));
    self->work.out = memset(ours, 0, LENGTH * sizeof *ours);
    TRY(run_ours(self, 1, &seconds));
    float largest = 0;
    for (size_t i = 0; i < LENGTH; i++) largest = MAX(largest, fabsf(peers[i]));
    for (size_t i = 0; i < LENGTH; i++)
        if (!(fabsf(ours[i] - peers[i]) < 1e-4f * largest))
            return fail(AW_ERROR_VENDOR, "%s gives %g for element %zu, and its loops %g",
                        self->row->kernel, ours[i], i, peers[i]);
    return AW_OK;
}

static aw_status compare_all(bench *run, aw_module *module) {
    /* Without Clang, barriers switch fibers and each row would take many seconds. Only a kernel
     * that was lowered tells of its shared memory. */
    aw_kernel *probe;
    TRY(aw_module_kernel(module, "tree_sum", &probe));
    bool is_lowered = aw_kernel_describe(probe)->static_shared_bytes > 0;
    float *arrays[3];
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        TRY(aw_alloc(run->device, AW_MEMORY_MAPPED, LENGTH * sizeof(float), &arrays[i]));
    uint32_t state = 1;
    for (size_t i = 0; i < LENGTH; i++)
        arrays[0][i] = (float)((state = state * 1664525 + 1013904223) >> 8) * 0x1p-24f;
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        trial self = {.run = run, .row = row, .work = row->work};
        self.work.in = arrays[0];
        if (!is_lowered && row->loop != axpy_loop) continue;
        TRY(aw_module_kernel(module, row->kernel, &self.kernel));
        TRY(check_agreement(&self, arrays[1], arrays[2]));
        TRY(bench_compare(run, &(bench_case){.name = row->title,
                                             .peer_name = "loops split by hand",
                                             .ours = run_ours,
                                             .peer = run_peer,
                                             .context = &self,
                                             .turn_seconds = run->seconds / 50}));
    }
    return AW_OK;
}

aw_status bench_blocks(bench *run) {
    aw_module *module;
    TRY(aw_module_compile(run->device, &block_kernels_module, &module));
    aw_status status = compare_all(run, module);
    aw_module_destroy(module);
    return status;
}
