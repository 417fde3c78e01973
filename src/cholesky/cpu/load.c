/* Fills the factor a page at a time, so that it goes through the cache once. */
#include "cholesky/cpu/engine.h"

#include <stdlib.h>
#include <string.h>

static const double page_time = 2; /* microseconds */

static int64_t page_count(const plan *self) { return (self->factor_size + PAGE - 1) / PAGE; }

aw_status cpu_place_values(cpu_tables *self, const symbolic *analysis) {
    int64_t count = pattern_value_count(&analysis->pattern), pages = page_count(&analysis->plan);
    int64_t *places = malloc((size_t)(count + 1) * sizeof *places), *starts = self->page_starts;
    if (!places) return out_of_host_memory();
    plan_place_values(&analysis->plan, &analysis->pattern, analysis->threads, places,
                      self->diagonal_places, self->diagonal_values);
    for (int32_t row = 0; row < analysis->plan.size; row++)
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
    numeric factor;
    const void *values;
    aw_values_options options;
} loading;

static void fill_pages(const void *context, int64_t member, int64_t first, int64_t end) {
    const loading *l = context;
    const numeric *factor = &l->factor;
    const cpu_tables *self = tables_of(factor);
    const void *values = l->values;
    scalar from = factor->value_type, to = factor->factor_type;
    size_t bytes = scalars[to].bytes;
    int64_t shift = member * l->options.stride;
    for (int64_t p = first; p < end; p++) {
        char *page = panels_of(factor, member) + (size_t)p * PAGE * bytes;
        memset(page, 0, (size_t)MIN(PAGE, factor->plan->factor_size - p * PAGE) * bytes);
        const int64_t *last = self->entries + self->page_starts[p + 1];
        for (const int64_t *entry = self->entries + self->page_starts[p]; entry < last; entry++) {
            uint64_t both = (uint64_t)*entry;
            set_scalar(page, to, (int64_t)(both % PAGE),
                       scalar_at(values, from, shift + (int64_t)(both / PAGE)));
        }
    }
}

static void damp_rows(const void *context, int64_t member, int64_t first, int64_t end) {
    const loading *l = context;
    const numeric *factor = &l->factor;
    const cpu_tables *self = tables_of(factor);
    const aw_values_options *o = &l->options;
    scalar type = factor->value_type;
    bool is_damped = o->damping != 0 || o->relative_damping != 0 || o->added_diagonal;
    int64_t shift = member * factor->plan->size;
    void *panels = panels_of(factor, member);
    for (int64_t row = first; row < end; row++) {
        int64_t index = self->diagonal_values[row];
        double d = index < 0 ? 0 : scalar_at(l->values, type, member * o->stride + index);
        d = d * (1 + o->relative_damping) + o->damping;
        if (o->added_diagonal) d += scalar_at(o->added_diagonal, type, shift + row);
        factor->diagonal[shift + row] = d;
        if (is_damped) set_scalar(panels, factor->factor_type, self->diagonal_places[row], d);
    }
}

static aw_status run_load(const void *payload) {
    const numeric *factor = &((const loading *)payload)->factor;
    int64_t pages = page_count(factor->plan);
    size_t threads = threads_for(factor, (double)pages * page_time);
    walk_slices(factor, pages, threads, fill_pages, payload);
    walk_slices(factor, factor->plan->size, threads, damp_rows, payload);
    return AW_OK;
}

aw_status cpu_load(aw_stream *stream, const numeric *factor, const void *values,
                   const aw_values_options *options) {
    loading payload = {*factor, values, *options};
    return stream_queue_host_work(stream, run_load, &payload, sizeof payload);
}
