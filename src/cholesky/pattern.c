#include "cholesky/pattern.h"

#include "cholesky/arrays.h"
#include "cholesky/lines.h"

#include <inttypes.h>
#include <stdatomic.h>

#define bad_pattern(format, ...) invalid("aw_cholesky_analyze: " format, __VA_ARGS__)

static const char *line_name(const pattern *self) { return self->is_by_columns ? "column" : "row"; }

static int64_t base_of(const aw_pattern *given) {
    return (given->flags & AW_PATTERN_ONE_BASED) != 0;
}

static int64_t number_at(const aw_pattern *given, const void *numbers, int64_t i) {
    return given->flags & AW_PATTERN_WIDE_INDICES ? ((const int64_t *)numbers)[i]
                                                  : ((const int32_t *)numbers)[i];
}

static aw_status read_sizes(const aw_pattern *given, pattern *self) {
    if (!NEW_ARRAY(self->first_rows, self->size + 1)) return out_of_host_memory();
    for (int32_t block = 0; block < self->size; block++) {
        int32_t size = given->block_sizes ? given->block_sizes[block] : 1;
        if (size < 1) return bad_pattern("block_sizes[%d] is %d, less than 1", block, size);
        if (size > MOST_ROWS - self->first_rows[block])
            return bad_pattern("block_sizes add up to more than the limit of %d rows", MOST_ROWS);
        self->first_rows[block + 1] = self->first_rows[block] + size;
    }
    return AW_OK;
}

static aw_status read_starts(const aw_pattern *given, pattern *self) {
    if (!NEW_ARRAY(self->starts, self->size + 1)) return out_of_host_memory();
    if (!given->starts) return self->size ? bad_pattern("%s is NULL", "starts") : AW_OK;
    int64_t base = base_of(given), previous = number_at(given, given->starts, 0);
    if (previous != base)
        return bad_pattern("starts[0] is %" PRId64 ", not %" PRId64, previous, base);
    for (int32_t line = 0; line < self->size; line++) {
        int64_t end = number_at(given, given->starts, line + 1);
        if (end < previous)
            return bad_pattern("starts[%d] is %" PRId64 ", less than the one before", line + 1,
                               end);
        if (end - previous > self->size)
            return bad_pattern("starts gives %s %d more entries than the size, %d, so some repeat",
                               line_name(self), line, self->size);
        self->starts[line + 1] = end - base;
        previous = end;
    }
    return AW_OK;
}

/* What the threads find in their lines. */
typedef struct reading {
    const aw_pattern *given;
    pattern *pattern;
    size_t workers;
    atomic_bool is_out_of_range, is_unsorted, has_repeat;
    atomic_bool lists_lower, lists_higher, reads_above, ignores_any;
} reading;

static void note(atomic_bool *flag, bool is_so) {
    if (is_so) *flag = true;
}

/* False if any is out of range. */
static bool copy_indices(const aw_pattern *given, int64_t first, int64_t end, pattern *self) {
    uint64_t base = (uint64_t)base_of(given), size = (uint64_t)self->size, outside = 0;
    int32_t *indices = self->indices;
    const aw_pattern own = *given;
    for (int64_t e = first; e < end; e++) {
        uint64_t index = (uint64_t)number_at(&own, own.indices, e) - base;
        outside |= index >= size;
        indices[e] = (int32_t)index;
    }
    return !outside;
}

static void read_lines(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    reading *job = context;
    pattern *self = job->pattern;
    const int32_t *indices = self->indices;
    if (!copy_indices(job->given, self->starts[first], self->starts[end], self)) {
        job->is_out_of_range = true;
        return;
    }
    int32_t falls = 0, lower = 0, higher = 0;
    for (int32_t line = first; line < end; line++) {
        int64_t start = self->starts[line], stop = self->starts[line + 1], length = stop - start;
        for (int64_t e = start + 1; e < stop; e++) falls |= indices[e] <= indices[e - 1];
        for (int64_t e = start; e < stop; e++) {
            lower |= indices[e] < line;
            higher |= indices[e] > line;
        }
        for (int64_t e = start; e < stop && job->given->block_sizes; e++)
            length += block_size(self, indices[e]) - 1;
        /* Only repeats, which are refused later, can make it longer. */
        self->value_starts[line + 1] = MIN(length, MOST_ROWS) * block_size(self, line);
    }
    note(&job->is_unsorted, falls);
    note(&job->lists_lower, lower);
    note(&job->lists_higher, higher);
}

static aw_status name_bad_index(const aw_pattern *given, const pattern *self) {
    int64_t e = 0, base = base_of(given), number;
    while ((number = number_at(given, given->indices, e)) >= base && number - base < self->size)
        e++;
    int32_t line = 0;
    while (self->starts[line + 1] <= e) line++;
    return bad_pattern("indices[%" PRId64 "], in %s %d, is %" PRId64 ", outside a size of %d", e,
                       line_name(self), line, number, self->size);
}

/* -1 if there is none. */
static int32_t find_repeat(const pattern *self, int32_t line) {
    for (int64_t e = self->starts[line] + 1; e < self->starts[line + 1]; e++)
        if (self->sorted[e] == self->sorted[e - 1]) return self->sorted[e];
    return -1;
}

static void sort_lines(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    reading *job = context;
    pattern *self = job->pattern;
    for (int32_t line = first; line < end; line++) {
        int64_t start = self->starts[line], length = self->starts[line + 1] - start;
        memcpy(self->sorted + start, self->indices + start, (size_t)length * sizeof *self->sorted);
        sort_ascending(self->sorted + start, length);
        note(&job->has_repeat, find_repeat(self, line) >= 0);
    }
}

static aw_status name_repeat(const pattern *self) {
    int32_t line = 0;
    while (find_repeat(self, line) < 0) line++;
    return bad_pattern("%s %d repeats an entry: it lists %d twice", line_name(self), line,
                       find_repeat(self, line));
}

int64_t pattern_find(const pattern *self, int32_t line, int32_t index) {
    int64_t start = self->starts[line], end = self->starts[line + 1];
    int64_t e = start + count_less(self->sorted + start, end - start, index);
    return e < end && self->sorted[e] == index ? e : -1;
}

static void find_mirrors(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    reading *job = context;
    pattern *self = job->pattern;
    bool reads_above = false, ignores_any = false;
    for (int32_t line = first; line < end; line++) {
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            int32_t index = self->indices[e];
            if (self->is_by_columns ? index >= line : index <= line) continue;
            self->is_ignored[e] = pattern_find(self, index, line) >= 0;
            ignores_any |= self->is_ignored[e];
            reads_above |= !self->is_ignored[e];
        }
    }
    note(&job->reads_above, reads_above);
    note(&job->ignores_any, ignores_any);
}

static aw_status read_indices(const aw_pattern *given, size_t threads, pattern *self) {
    int64_t count = self->starts[self->size];
    if (count && !given->indices) return bad_pattern("%s is NULL", "indices");
    if (!RAW_ARRAY(self->indices, count) || !RAW_ARRAY(self->value_starts, self->size + 1) ||
        !NEW_ARRAY(self->is_ignored, count))
        return out_of_host_memory();
    reading job = {.given = given, .pattern = self, .workers = workers_for(count, threads)};
    for_lines(self->starts, self->size, job.workers, read_lines, &job);
    if (job.is_out_of_range) return name_bad_index(given, self);

    self->sorted = self->indices;
    if (job.is_unsorted) {
        if (!RAW_ARRAY(self->sorted, count)) return out_of_host_memory();
        for_lines(self->starts, self->size, job.workers, sort_lines, &job);
        if (job.has_repeat) return name_repeat(self);
    }
    add_up(self->value_starts, self->size);

    self->reads_lower_indices = job.lists_lower;
    self->reads_higher_indices = job.lists_higher;
    if (!job.lists_lower || !job.lists_higher) return AW_OK;
    for_lines(self->starts, self->size, job.workers, find_mirrors, &job);
    *(self->is_by_columns ? &self->reads_lower_indices : &self->reads_higher_indices) =
        job.reads_above;
    self->ignores_any = job.ignores_any;
    return AW_OK;
}

aw_status pattern_read(const aw_pattern *given, size_t threads, pattern *self) {
    enum {
        FLAGS = AW_PATTERN_WIDE_INDICES | AW_PATTERN_ONE_BASED | AW_PATTERN_BY_COLUMNS |
                AW_PATTERN_ONE_TRIANGLE
    };
    if (given->flags & ~(uint64_t)FLAGS)
        return bad_pattern("the pattern has unknown flags, %#" PRIx64, given->flags);
    if (given->size < 0 || given->size > MOST_ROWS)
        return bad_pattern("the pattern's size is %" PRId64 ", outside 0 to the limit of %d",
                           given->size, MOST_ROWS);
    *self = (pattern){.size = (int32_t)given->size,
                      .is_by_columns = given->flags & AW_PATTERN_BY_COLUMNS,
                      .reads_one_triangle = given->flags & AW_PATTERN_ONE_TRIANGLE};
    TRY(read_sizes(given, self));
    TRY(read_starts(given, self));
    TRY(read_indices(given, threads, self));
    self->mirror_count = pattern_count_mirrors(self);
    return AW_OK;
}

void pattern_free(pattern *self) {
    if (self->sorted != self->indices) free(self->sorted);
    FREE_ALL(self->first_rows, self->starts, self->indices, self->is_ignored, self->value_starts);
}
