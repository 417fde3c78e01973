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

/* Some values of a line that are of one supervariable, and so one block of the factor. */
typedef struct search {
    int64_t entry;
    int32_t count, line, index, supernode;
} search;

/* A search misses the cache several times, each after the last. Many take each step together. */
enum { BATCH = 64 };

typedef struct batch {
    search searches[BATCH];
    int32_t count;
} batch;

static void finish_batch(const placing *self, batch *all) {
    const plan *made = self->plan;
    search *end = all->searches + all->count;
    for (search *s = all->searches; s < end; s++)
        s->supernode = MIN(made->position_of[s->line], made->position_of[s->index]);
    for (search *s = all->searches; s < end; s++) {
        s->supernode = made->supernode_at[s->supernode];
        __builtin_prefetch(&made->supernodes[s->supernode]);
    }
    for (const search *s = all->searches; s < end; s++) {
        const supernode *own = &made->supernodes[s->supernode];
        __builtin_prefetch(made->rows + own->rows + own->width);
        __builtin_prefetch(made->rows + own->rows + own->height - 1);
    }
    for (const search *s = all->searches; s < end; s++) {
        aw_block block = plan_locate_block(made, s->line, s->index);
        for (int32_t i = 0; i < s->count; i++)
            self->places[s->entry + i] = aw_block_element(block, 0, i);
    }
    all->count = 0;
}

static void search_for_entries(const placing *self, int32_t line, int64_t first, batch *all) {
    const pattern *matrix = self->matrix;
    const int32_t *vertex_of = self->plan->supervariables.of_row;
    search *open = NULL;
    for (int64_t e = first, end = matrix->starts[line + 1]; e < end; e++) {
        int32_t index = matrix->indices[e];
        if (index == line) self->diagonal_values[line] = e;
        if (index == line || (matrix->ignores_any && matrix->is_ignored[e])) {
            self->places[e] = -1;
            open = NULL;
        } else if (open && index == open->index + open->count &&
                   vertex_of[index] == vertex_of[index - 1]) {
            open->count++;
        } else {
            if (all->count == BATCH) finish_batch(self, all);
            open = &all->searches[all->count++];
            *open = (search){e, 1, line, index, 0};
        }
    }
}

/* The next line of a supervariable begins as a rule like the last, and its values are then one row
 * down or one column along. Gives the first entry that is not so. */
static int64_t follow_last_line(const placing *self, int32_t line) {
    const pattern *matrix = self->matrix;
    const plan *made = self->plan;
    int32_t position = made->position_of[line - 1];
    const supernode *own = &made->supernodes[made->supernode_at[position]];
    int64_t column = own->panel + (int64_t)(position - own->first) * own->leading;
    int64_t e = matrix->starts[line], back = e - matrix->starts[line - 1];
    for (int64_t end = MIN(e + back, matrix->starts[line + 1]); e < end; e++) {
        int32_t index = matrix->indices[e];
        int64_t last = self->places[e - back];
        if (index != matrix->indices[e - back] || last < 0 || index == line ||
            (matrix->ignores_any && matrix->is_ignored[e]))
            break;
        bool is_in_column = (uint64_t)(last - column) < (uint64_t)own->leading;
        self->places[e] = last + (is_in_column ? own->leading : 1);
    }
    return e;
}

static void place_scalars(const placing *self, int32_t first, int32_t end) {
    const int32_t *vertex_of = self->plan->supervariables.of_row;
    batch all;
    all.count = 0;
    for (int32_t line = first; line < end; line++) {
        bool follows = line > first && vertex_of[line] == vertex_of[line - 1];
        if (follows && all.count) finish_batch(self, &all);
        search_for_entries(
            self, line, follows ? follow_last_line(self, line) : self->matrix->starts[line], &all);
    }
    finish_batch(self, &all);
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
    if (made->size == self->matrix->size)
        place_scalars(self, first, end);
    else
        for (int32_t line = first; line < end; line++) place_blocks(self, line);
}

void plan_place_values(const plan *self, const pattern *matrix, size_t threads, int64_t *places,
                       int64_t *diagonal_places, int64_t *diagonal_values) {
    placing job = {self, matrix, places, diagonal_places, diagonal_values};
    for_lines(matrix->value_starts, matrix->size,
              workers_for(4 * pattern_value_count(matrix), threads), place_lines, &job);
}
