/* Finding elements in the factor's storage. */
#include "cholesky/plan.h"

#include "base/parallel.h"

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
    int64_t *places, *diagonal_values;
} placing;

aw_block plan_locate_block(const plan *self, int32_t row, int32_t column) {
    int32_t i = self->position_of[row], j = self->position_of[column];
    int32_t leading = self->supernodes[self->supernode_at[MIN(i, j)]].leading;
    int64_t offset = plan_locate(self, MAX(i, j), MIN(i, j));
    return i >= j ? (aw_block){offset, 1, leading} : (aw_block){offset, leading, 1};
}

static void place_line(const placing *self, int32_t line) {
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

static void place_lines(void *context, size_t begin, size_t end) {
    for (size_t line = begin; line < end; line++) place_line(context, (int32_t)line);
}

void plan_place_values(const plan *self, const pattern *matrix, size_t threads, int64_t *places,
                       int64_t *diagonal_places, int64_t *diagonal_values) {
    enum { VALUES_FOR_A_THREAD = 20000 };
    for (int32_t position = 0; position < self->size; position++) {
        diagonal_places[self->row_at[position]] = plan_locate(self, position, position);
        diagonal_values[position] = -1;
    }
    size_t worthwhile = (size_t)matrix->value_starts[matrix->size] / VALUES_FOR_A_THREAD;
    placing job = {self, matrix, places, diagonal_values};
    parallel_for((size_t)matrix->size, MIN(threads, worthwhile), place_lines, &job);
}
