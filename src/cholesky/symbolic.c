/* The life of a symbolic analysis. */
#include "cholesky/analysis/analysis.h"
#include "cholesky/engine.h"

#include <anywarp/memory.h>

static aw_status analyze(symbolic *self, const aw_pattern *matrix,
                         const aw_cholesky_options *options) {
    cost_model costs = self->engine->costs(aw_device_describe(self->device));
    step_clock_start(&self->clock);
    TRY(pattern_read(matrix, self->threads, &self->pattern));
    step_clock_end(&self->clock, STEP_PATTERN);
    TRY(plan_create(&self->pattern, options, &costs, &self->clock, &self->plan));
    self->table_bytes = self->engine->table_bytes(self);

    if (!RAW_ARRAY(self->order, self->plan.size)) return out_of_host_memory();
    const supervariables *all = &self->plan.supervariables;
    int64_t *next = self->order;
    for (const int32_t *vertex = all->order; vertex < all->order + all->graph.size; vertex++)
        for (int32_t r = 0; r < all->graph.weights[*vertex]; r++)
            *next++ = first_row_of(&self->pattern, all, *vertex) + r;
    step_clock_end(&self->clock, STEP_LAYOUT);
    return AW_OK;
}

aw_status symbolic_create(aw_device *device, const aw_pattern *matrix,
                          const aw_cholesky_options *options, symbolic **created) {
    symbolic *self = *created = malloc(sizeof *self);
    if (!self) return out_of_host_memory();
    bool is_on_cpu = device_is_host(device) && !(options->flags & AW_CHOLESKY_KERNELS);
    *self = (symbolic){device,
                       is_on_cpu ? &cpu_engine : &gpu_engine,
                       .users = 1,
                       .threads = (size_t)options->threads,
                       .kind = (aw_matrix_kind)options->kind,
                       .preparing = OS_MUTEX_INIT};
    device_retain(device);
    aw_status status = analyze(self, matrix, options);
    if (status != AW_OK) symbolic_release(self);
    return status;
}

static void free_tables(symbolic *self) {
    aw_free(self->device, self->tables);
    free(self->schedule);
    self->tables = self->schedule = NULL;
}

aw_status symbolic_prepare(symbolic *self) {
    aw_status status = AW_OK;
    os_lock(&self->preparing);
    if (!self->tables) {
        self->clock.last = os_seconds();
        status = aw_alloc(self->device, AW_MEMORY_DEVICE, self->table_bytes, &self->tables);
        if (status == AW_OK) status = self->engine->prepare(self);
        if (status != AW_OK) free_tables(self);
        step_clock_end(&self->clock, STEP_TABLES);
    }
    os_unlock(&self->preparing);
    return status;
}

void symbolic_release(symbolic *self) {
    if (--self->users) return;
    free_tables(self);
    pattern_free(&self->pattern);
    plan_free(&self->plan);
    free(self->order);
    aw_device_close(self->device);
    free(self);
}

aw_status upload_table(aw_device *device, const void *to, const void *from, size_t bytes) {
    aw_stream *stream;
    TRY(aw_stream_create(device, NULL, &stream));
    aw_status status = aw_copy(stream, (void *)to, from, bytes);
    aw_stream_destroy(stream);
    return status;
}
