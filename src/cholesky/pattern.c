#include "cholesky/pattern.h"

#include "cholesky/arrays.h"

#include <inttypes.h>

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

static aw_status read_indices(const aw_pattern *given, pattern *self) {
    int64_t count = self->starts[self->size], base = base_of(given), values = 0;
    if (count && !given->indices) return bad_pattern("%s is NULL", "indices");
    if (!NEW_ARRAY(self->indices, count) || !NEW_ARRAY(self->value_starts, self->size + 1) ||
        !NEW_ARRAY(self->cross_starts, self->size + 1))
        return out_of_host_memory();
    for (int32_t line = 0; line < self->size; line++) {
        int64_t length = 0;
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            int64_t number = number_at(given, given->indices, e);
            if (number < base || number - base >= self->size)
                return bad_pattern("indices[%" PRId64 "], in %s %d, is %" PRId64
                                   ", outside a size of %d",
                                   e, line_name(self), line, number, self->size);
            int32_t index = self->indices[e] = (int32_t)(number - base);
            self->cross_starts[index + 1]++;
            length += block_size(self, index);
        }
        /* Only repeats, which are refused later, can make it longer. */
        values += MIN(length, MOST_ROWS) * block_size(self, line);
        self->value_starts[line + 1] = values;
    }
    return AW_OK;
}

static aw_status transpose(pattern *self) {
    if (!NEW_ARRAY(self->cross_lines, open_buckets(self->cross_starts, self->size)))
        return out_of_host_memory();
    for (int32_t line = 0; line < self->size; line++) {
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            int32_t index = self->indices[e];
            self->cross_lines[self->cross_starts[index + 1]++] = line;
        }
    }
    return AW_OK;
}

/* `mirrored` has room for a mark on each line. */
static aw_status find_mirrors(pattern *self, int32_t *mirrored) {
    set_to_none(mirrored, self->size);
    for (int32_t line = 0; line < self->size; line++) {
        for (int64_t e = self->cross_starts[line]; e < self->cross_starts[line + 1]; e++) {
            int32_t other = self->cross_lines[e];
            if (mirrored[other] == line)
                return bad_pattern("%s %d repeats an entry: it lists %d twice", line_name(self),
                                   other, line);
            mirrored[other] = line;
        }
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            int32_t index = self->indices[e];
            bool is_above = self->is_by_columns ? index < line : index > line;
            self->is_ignored[e] = is_above && mirrored[index] == line;
        }
    }
    return AW_OK;
}

aw_status pattern_read(const aw_pattern *given, pattern *self) {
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
    TRY(read_indices(given, self));
    TRY(transpose(self));

    int32_t *marks;
    if (!NEW_ARRAY(self->is_ignored, self->starts[self->size]) || !NEW_ARRAY(marks, self->size))
        return out_of_host_memory();
    aw_status status = find_mirrors(self, marks);
    free(marks);
    self->mirror_count = pattern_count_mirrors(self);
    return status;
}

void pattern_free(pattern *self) {
    free(self->first_rows);
    free(self->starts);
    free(self->indices);
    free(self->is_ignored);
    free(self->value_starts);
    free(self->cross_starts);
    free(self->cross_lines);
}
