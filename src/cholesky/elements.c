/* Which element of the matrix each of the caller's values is, and which should equal which. */
#include "cholesky/pattern.h"

#include "cholesky/arrays.h"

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
    bool is_block_diagonal = true;
    for (int32_t line = 0; line < self->size && !self->reads_one_triangle; line++) {
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            if (self->is_ignored[e]) return true;
            is_block_diagonal &= self->indices[e] == line;
        }
    }
    return is_block_diagonal && !self->reads_one_triangle;
}

int64_t pattern_count_mirrors(const pattern *self) {
    if (!lists_both_triangles(self)) return 0;
    int64_t count = 0;
    for (int32_t line = 0; line < self->size; line++) {
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            int64_t height = block_size(self, line), width = block_size(self, self->indices[e]);
            if (self->indices[e] == line)
                count += height * (height - 1) / 2;
            else if (!self->is_ignored[e])
                count += height * width;
        }
    }
    return count;
}

/* Beside cross_lines, where each entry's values begin. `ends` has room for each line. */
static void transpose_offsets(const pattern *self, int64_t *ends, int64_t *offsets) {
    memcpy(ends, self->cross_starts, (size_t)self->size * sizeof *ends);
    for (int32_t line = 0; line < self->size; line++) {
        int64_t offset = self->value_starts[line];
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            offsets[ends[self->indices[e]]++] = offset;
            offset += (int64_t)block_size(self, line) * block_size(self, self->indices[e]);
        }
    }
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

static void pair_lines(const pattern *self, const int64_t *cross_offsets, int64_t *mirror_in,
                       mirror_pair *pairs) {
    for (int32_t line = 0; line < self->size; line++) {
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++)
            mirror_in[self->indices[e]] = -1;
        for (int64_t e = self->cross_starts[line]; e < self->cross_starts[line + 1]; e++)
            mirror_in[self->cross_lines[e]] = cross_offsets[e];
        int64_t offset = self->value_starts[line];
        for (int64_t e = self->starts[line]; e < self->starts[line + 1]; e++) {
            entry_block block = block_of_entry(self, line, e);
            if (!self->is_ignored[e])
                pairs = pair_block(block, offset, mirror_in[self->indices[e]], pairs);
            offset += (int64_t)block.height * block.width;
        }
    }
}

aw_status pattern_list_mirrors(const pattern *self, mirror_pair *pairs) {
    int64_t *for_lines = NULL, *cross_offsets = NULL;
    bool has_memory =
        NEW_ARRAY(for_lines, self->size) && NEW_ARRAY(cross_offsets, self->starts[self->size]);
    if (has_memory) {
        transpose_offsets(self, for_lines, cross_offsets);
        pair_lines(self, cross_offsets, for_lines, pairs);
    }
    free(for_lines);
    free(cross_offsets);
    return has_memory ? AW_OK : out_of_host_memory();
}
