/* Fills the factor a page at a time, so that it goes through the cache once. */
#include "cholesky/cpu/engine.h"

#include "base/parallel.h"
#include "cholesky/arrays.h"
#include "cholesky/lines.h"

static const double page_time = 2; /* microseconds */

static int64_t page_count(const plan *self) { return (self->factor_size + PAGE - 1) / PAGE; }

/* A counting sort of the values by page. Each part of them has its own counts. */
typedef struct sorting {
    int64_t *places, count, pages, parts;
    int64_t *ends;    /* for each part and page: its count of values, and then its next entry */
    int64_t *entries; /* NULL while it counts */
} sorting;

static void sort_parts(void *context, size_t begin, size_t end) {
    const sorting job = *(const sorting *)context;
    for (int64_t part = (int64_t)begin; part < (int64_t)end; part++) {
        int64_t *ends = job.ends + part * job.pages, last = job.count * (part + 1) / job.parts;
        for (int64_t i = job.count * part / job.parts; i < last; i++) {
            if (job.places[i] < 0) continue;
            int64_t at = ends[job.places[i] / PAGE]++;
            if (job.entries) job.entries[at] = i * PAGE + job.places[i] % PAGE;
        }
    }
}

static void sort_values(sorting *job, cpu_tables *self) {
    size_t parts = (size_t)job->parts;
    parallel_for(parts, parts, sort_parts, job);
    int64_t total = 0;
    for (int64_t page = 0; page < job->pages; page++) {
        self->page_starts[page] = total;
        for (int64_t part = 0; part < job->parts; part++) {
            int64_t *end = &job->ends[part * job->pages + page], count = *end;
            *end = total;
            total += count;
        }
    }
    self->page_starts[job->pages] = total;
    job->entries = self->entries;
    parallel_for(parts, parts, sort_parts, job);
}

aw_status cpu_place_values(cpu_tables *self, const symbolic *analysis) {
    int64_t count = pattern_value_count(&analysis->pattern), pages = page_count(&analysis->plan);
    int64_t parts = MIN((int64_t)workers_for(count, analysis->threads), 1 + count / (pages + 1));
    sorting job = {.count = count, .pages = pages, .parts = parts};
    bool has_memory = RAW_ARRAY(job.places, count) && NEW_ARRAY(job.ends, parts * pages);
    if (has_memory) {
        plan_place_values(&analysis->plan, &analysis->pattern, analysis->threads, job.places,
                          self->diagonal_places, self->diagonal_values);
        for (int32_t row = 0; row < analysis->plan.size; row++)
            if (self->diagonal_values[row] >= 0)
                job.places[self->diagonal_values[row]] = self->diagonal_places[row];
        sort_values(&job, self);
    }
    FREE_ALL(job.places, job.ends);
    return has_memory ? AW_OK : out_of_host_memory();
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
