/* Which element of the matrix each of the caller's values is, and which should equal which. */
#include "cholesky/pattern.h"

#include "cholesky/arrays.h"
#include "cholesky/lines.h"

void pattern_list_elements(const pattern *self, value_element *elements) {
    for (int32_t line = 0; line < self->size; line++) {
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            entry_block block = block_of_entry(self, line, e);
            bool is_read_from_above = block.first_row < block.first_column && !self->is_ignored[e];
            for (int32_t c = block.first_column; c < block.first_column + block.width; c++)
                for (int32_t r = block.first_row; r < block.first_row + block.height; r++)
                    *elements++ =
                        is_read_from_above ? (value_element){c, r} : (value_element){r, c};
        }
    }
}

/* The matrix is given whole if any block has its mirror, or if it has only diagonal blocks. */
static bool lists_both_triangles(const pattern *self) {
    bool is_block_diagonal = !self->reads_lower_indices && !self->reads_higher_indices;
    return !self->reads_one_triangle && (self->ignores_any || is_block_diagonal);
}

static int64_t pairs_in_line(const pattern *self, int32_t line) {
    int64_t height = block_size(self, line), count = 0;
    for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
        int32_t index = self->indices[e];
        count += index == line ? height * (height - 1) / 2
                               : !self->is_ignored[e] * height * block_size(self, index);
    }
    return count;
}

int64_t pattern_count_mirrors(const pattern *self) {
    int64_t count = 0;
    if (!lists_both_triangles(self)) return 0;
    for (int32_t line = 0; line < self->size; line++) count += pairs_in_line(self, line);
    return count;
}

static mirror_pair *pair_block(entry_block block, int64_t offset, int64_t mirror, mirror_pair *to) {
    bool is_diagonal = block.first_row == block.first_column;
    for (int32_t c = 0; c < block.width; c++)
        for (int32_t r = is_diagonal ? c + 1 : 0; r < block.height; r++)
            *to++ = (mirror_pair){.value = offset + r + (int64_t)c * block.height,
                                  .mirror = mirror < 0 ? -1 : mirror + c + (int64_t)r * block.width,
                                  .row = block.first_row + r,
                                  .column = block.first_column + c,
                                  .is_in_diagonal_block = is_diagonal};
    return to;
}

typedef struct pairing {
    const pattern *pattern;
    int64_t *offsets;     /* beside the sorted indices: where each entry's values begin */
    int64_t *pair_starts; /* for each line */
    mirror_pair *pairs;
} pairing;

static void measure_lines(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const pairing *job = context;
    const pattern *self = job->pattern;
    for (int32_t line = first; line < end; line++) {
        int64_t offset = self->value_starts[line];
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            int32_t index = self->indices[e];
            job->offsets[self->sorted[e] == index ? e : pattern_find(self, line, index)] = offset;
            offset += (int64_t)block_size(self, line) * block_size(self, index);
        }
        job->pair_starts[line + 1] = pairs_in_line(self, line);
    }
}

static void pair_lines(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const pairing *job = context;
    const pattern *self = job->pattern;
    mirror_pair *pairs = job->pairs + job->pair_starts[first];
    for (int32_t line = first; line < end; line++) {
        int64_t offset = self->value_starts[line];
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            entry_block block = block_of_entry(self, line, e);
            if (!self->is_ignored[e]) {
                int64_t mirror = pattern_find(self, self->indices[e], line);
                pairs = pair_block(block, offset, mirror < 0 ? -1 : job->offsets[mirror], pairs);
            }
            offset += (int64_t)block.height * block.width;
        }
    }
}

aw_status pattern_list_mirrors(const pattern *self, size_t threads, mirror_pair *pairs) {
    pairing job = {.pattern = self, .pairs = pairs};
    size_t workers = workers_for(pattern_value_count(self), threads);
    bool has_memory = RAW_ARRAY(job.offsets, self->starts[self->size]) &&
                      RAW_ARRAY(job.pair_starts, self->size + 1);
    if (has_memory) {
        for_lines(self->starts, self->size, workers, measure_lines, &job);
        add_up(job.pair_starts, self->size);
        for_lines(self->starts, self->size, workers, pair_lines, &job);
    }
    FREE_ALL(job.offsets, job.pair_starts);
    return has_memory ? AW_OK : out_of_host_memory();
}
