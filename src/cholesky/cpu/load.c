/* Fills the factor a page at a time, so that it goes through the cache once. */
#include "cholesky/cpu/engine.h"

#include <stdlib.h>
#include <string.h>

static const double page_time = 2; /* microseconds */

static int64_t page_count(const plan *self) { return (self->factor_size + PAGE - 1) / PAGE; }

aw_status cpu_place_values(cpu_tables *self, const aw_cholesky *solver) {
    int64_t count = solver->info.value_count, pages = page_count(&solver->plan);
    int64_t *places = malloc((size_t)(count + 1) * sizeof *places), *starts = self->page_starts;
    if (!places) return out_of_host_memory();
    plan_place_values(&solver->plan, &solver->pattern, self->worker_count, places,
                      self->diagonal_places, self->diagonal_values);
    for (int32_t row = 0; row < solver->plan.size; row++)
        if (self->diagonal_values[row] >= 0)
            places[self->diagonal_values[row]] = self->diagonal_places[row];

    memset(starts, 0, (size_t)(pages + 1) * sizeof *starts);
    for (int64_t i = 0; i < count; i++)
        if (places[i] >= 0) starts[places[i] / PAGE]++;
    for (int64_t page = 0; page < pages; page++) starts[page + 1] += starts[page];
    for (int64_t i = count; i-- > 0;)
        if (places[i] >= 0) self->entries[--starts[places[i] / PAGE]] = i * PAGE + places[i] % PAGE;
    free(places);
    return AW_OK;
}

typedef struct loading {
    const aw_cholesky *solver;
    const void *values;
    aw_values_options options;
} loading;

static inline void fill_page(void *page, bool is_double, const void *values, bool has_doubles,
                             int64_t shift, const int64_t *entry, const int64_t *end) {
    for (; entry < end; entry++) {
        uint64_t both = (uint64_t)*entry;
        set_real(page, is_double, (int64_t)(both % PAGE),
                 real_at(values, has_doubles, shift + (int64_t)(both / PAGE)));
    }
}

static void fill_pages(const void *context, int64_t member, int64_t first, int64_t end) {
    const loading *l = context;
    const aw_cholesky *solver = l->solver;
    const cpu_tables *self = solver->engine_state;
    size_t bytes = real_bytes(solver->factors.is_double);
    int64_t shift = member * l->options.stride;
    for (int64_t p = first; p < end; p++) {
        char *page = factor_of(solver, solver->factors, member) + (size_t)p * PAGE * bytes;
        memset(page, 0, (size_t)MIN(PAGE, solver->plan.factor_size - p * PAGE) * bytes);
        fill_page(page, solver->factors.is_double, l->values, solver->has_double_values, shift,
                  self->entries + self->page_starts[p], self->entries + self->page_starts[p + 1]);
    }
}

static void damp_rows(const void *context, int64_t member, int64_t first, int64_t end) {
    const loading *l = context;
    const aw_cholesky *solver = l->solver;
    const cpu_tables *self = solver->engine_state;
    const aw_values_options *o = &l->options;
    bool has_doubles = solver->has_double_values;
    bool is_damped = o->damping != 0 || o->relative_damping != 0 || o->added_diagonal;
    int64_t shift = member * solver->plan.size;
    void *factor = factor_of(solver, solver->factors, member);
    for (int64_t row = first; row < end; row++) {
        int64_t index = self->diagonal_values[row];
        double d = index < 0 ? 0 : real_at(l->values, has_doubles, member * o->stride + index);
        d = d * (1 + o->relative_damping) + o->damping;
        if (o->added_diagonal) d += real_at(o->added_diagonal, has_doubles, shift + row);
        solver->diagonal[shift + row] = d;
        if (is_damped) set_real(factor, solver->factors.is_double, self->diagonal_places[row], d);
    }
}

static aw_status run_load(const void *payload) {
    const aw_cholesky *solver = ((const loading *)payload)->solver;
    int64_t pages = page_count(&solver->plan);
    size_t threads = threads_for(solver, (double)pages * page_time);
    walk_slices(solver, pages, threads, fill_pages, payload);
    walk_slices(solver, solver->plan.size, threads, damp_rows, payload);
    return AW_OK;
}

aw_status cpu_load(aw_stream *stream, aw_cholesky *solver, const void *values,
                   const aw_values_options *options) {
    loading payload = {solver, values, *options};
    return stream_queue_host_work(stream, run_load, &payload, sizeof payload);
}
