/* Finding elements in the factor's storage. */
#include "cholesky/plan.h"

#include "cholesky/lines.h"

int64_t plan_locate(const plan *self, int32_t row, int32_t column) {
    const supernode *own = &self->supernodes[self->supernode_at[column]];
    const int32_t *rows = self->rows + own->rows;
    int32_t at = row - own->first;
    if (at >= own->width) {
        at = own->width - 1;
        for (int32_t left = own->height - at; left > 1; left -= left / 2)
            at += rows[at + left / 2] <= row ? left / 2 : 0;
        if (rows[at] != row) return -1;
    }
    return own->panel + at + (int64_t)(column - own->first) * own->leading;
}

typedef struct placing {
    const plan *plan;
    const pattern *matrix;
    int64_t *places, *diagonal_places, *diagonal_values;
} placing;

aw_block plan_locate_block(const plan *self, int32_t row, int32_t column) {
    int32_t i = self->position_of[row], j = self->position_of[column];
    int32_t leading = self->supernodes[self->supernode_at[MIN(i, j)]].leading;
    int64_t offset = plan_locate(self, MAX(i, j), MIN(i, j));
    return i >= j ? (aw_block){offset, 1, leading} : (aw_block){offset, leading, 1};
}

static void place_blocks(const placing *self, int32_t line) {
    const pattern *matrix = self->matrix;
    int64_t value = matrix->value_starts[line];
    for (int64_t e = matrix->starts[line]; e < matrix->starts[line + 1]; e++) {
        entry_block own = block_of_entry(matrix, line, e);
        bool is_diagonal = own.first_row == own.first_column;
        aw_block block = {-1, 0, 0};
        if (!matrix->is_ignored[e])
            block = plan_locate_block(self->plan, own.first_row, own.first_column);
        for (int32_t c = 0; c < own.width; c++) {
            if (is_diagonal) self->diagonal_values[own.first_row + c] = value + c;
            for (int32_t r = 0; r < own.height; r++)
                self->places[value++] = is_diagonal && r <= c ? -1 : aw_block_element(block, r, c);
        }
    }
}

/* Entries of one supervariable are one block in the factor, so only the first needs a search. */
static void place_scalars(const placing *self, int32_t line) {
    const pattern *matrix = self->matrix;
    const supervariables *all = &self->plan->supervariables;
    aw_block block = {0};
    int32_t first = 0, end = 0; /* the indices that `block` covers */
    for (int64_t e = matrix->starts[line], stop = matrix->starts[line + 1]; e < stop; e++) {
        int32_t index = matrix->indices[e];
        if (index == line) self->diagonal_values[line] = e;
        if (index == line || (matrix->ignores_any && matrix->is_ignored[e])) {
            self->places[e] = -1;
            continue;
        }
        if (index < first || index >= end) {
            first = index;
            end = all->graph.size < matrix->size ? all->first_blocks[all->of_block[index] + 1]
                                                 : index + 1;
            if (index < line) end = MIN(end, line);
            block = plan_locate_block(self->plan, line, index);
        }
        self->places[e] = aw_block_element(block, 0, index - first);
    }
}

static void place_lines(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const placing *self = context;
    const plan *made = self->plan;
    for (int32_t row = self->matrix->first_rows[first]; row < self->matrix->first_rows[end];
         row++) {
        int32_t position = made->position_of[row];
        self->diagonal_places[row] = plan_locate(made, position, position);
        self->diagonal_values[row] = -1;
    }
    for (int32_t line = first; line < end; line++)
        (made->size == self->matrix->size ? place_scalars : place_blocks)(self, line);
}

void plan_place_values(const plan *self, const pattern *matrix, size_t threads, int64_t *places,
                       int64_t *diagonal_places, int64_t *diagonal_values) {
    placing job = {self, matrix, places, diagonal_places, diagonal_values};
    for_lines(matrix->value_starts, matrix->size,
              workers_for(4 * pattern_value_count(matrix), threads), place_lines, &job);
}
