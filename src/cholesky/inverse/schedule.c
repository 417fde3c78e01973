#include "cholesky/inverse/schedule.h"

#include <stdlib.h>

#define APPEND(to, type, ...) buffer_append(to, &(type){__VA_ARGS__}, sizeof(type))
#define LENGTH(of, type) ((int64_t)((of).size / sizeof(type)))

/* Where the elements are */

static void find_ancestors(inversion_schedule *self, const plan *of, const supernode *child,
                           int32_t *owners) {
    const int32_t *rows = of->rows + child->rows;
    for (int32_t i = child->width, count = 0; i < child->height; count++) {
        const supernode *owner = &of->supernodes[of->supernode_at[rows[i]]];
        APPEND(&self->ancestors, ancestor, .panel = owner->panel,
               .rows = LENGTH(self->ancestor_rows, int32_t) - i, .leading = owner->leading);
        for (int32_t k = i; k < child->height; k++)
            APPEND(&self->ancestor_rows, int32_t,
                   (int32_t)(plan_locate(of, rows[k], owner->first) - owner->panel));
        while (i < child->height && rows[i] < owner->first + owner->width) owners[i++] = count;
    }
}

static void find_all_ancestors(inversion_schedule *self, const plan *of) {
    int32_t *owners = (void *)buffer_extend(&self->owners, (size_t)of->row_count * sizeof *owners);
    for (int32_t f = 0; owners && f < of->supernode_count; f++) {
        APPEND(&self->first_ancestors, int64_t, LENGTH(self->ancestors, ancestor));
        find_ancestors(self, of, &of->supernodes[f], owners + of->supernodes[f].rows);
    }
}

/* Z is kept below its diagonal only, so an element above is read from its mirror. */
static void place_values(inversion_schedule *self, const plan *of, const pattern *matrix) {
    size_t count = (size_t)pattern_value_count(matrix);
    int64_t *place = (void *)buffer_extend(&self->places, count * sizeof *place);
    for (int32_t line = 0; place && line < matrix->size; line++) {
        for (int64_t entry = matrix->starts[line]; entry < matrix->starts[line + 1]; entry++) {
            entry_block own = block_of_entry(matrix, line, entry);
            aw_block block = plan_locate_block(of, own.first_row, own.first_column);
            for (int32_t c = 0; c < own.width; c++)
                for (int32_t r = 0; r < own.height; r++)
                    *place++ = own.first_row == own.first_column && r < c
                                   ? aw_block_element(block, c, r)
                                   : aw_block_element(block, r, c);
        }
    }
}

/* The launches */

typedef struct rectangle {
    int32_t row, end_row, column, end_column;
} rectangle;

/* Leaves out the pieces that are wholly above the diagonal. */
static void cut_into_pieces(inversion_schedule *self, int32_t supernode_index, rectangle whole,
                            bool is_tiled) {
    int32_t height = is_tiled ? TILE_SIZE : STRIP_ROWS;
    int32_t width = is_tiled ? TILE_SIZE : STRIP_COLUMNS;
    for (int32_t row = whole.row; row < whole.end_row; row += height)
        for (int32_t column = whole.column; column < MIN(whole.end_column, row + height);
             column += width)
            APPEND(&self->pieces, piece, supernode_index, row, column,
                   (int16_t)MIN(height, whole.end_row - row),
                   (int16_t)MIN(width, whole.end_column - column));
}

/* Launches a step for the pieces from `first` to the last so far, if there are any. */
static void add_launch(inversion_schedule *self, inversion_step step, bool is_tiled, int32_t span,
                       int64_t first) {
    int64_t count = LENGTH(self->pieces, piece) - first;
    if (count) APPEND(&self->launches, inversion_launch, step, is_tiled, span, first, count);
}

static void add_joins(inversion_schedule *self, const plan *of) {
    int32_t widest = 0;
    for (int32_t f = 0; f < of->supernode_count; f++) widest = MAX(widest, of->supernodes[f].width);
    for (int32_t span = FIRST_SPAN; span < widest; span *= 2) {
        bool is_tiled = span > self->widest_in_strips;
        int64_t first = LENGTH(self->pieces, piece);
        for (int32_t f = 0; f < of->supernode_count; f++)
            for (int32_t middle = span, width = of->supernodes[f].width; middle < width;
                 middle += 2 * span)
                cut_into_pieces(
                    self, f, (rectangle){middle, MIN(middle + span, width), middle - span, middle},
                    is_tiled);
        add_launch(self, BEGIN_JOIN, is_tiled, span, first);
        add_launch(self, END_JOIN, is_tiled, span, first);
    }
}

/* Takes a step in each supernode of a list, in which `next` links them and -1 ends it. */
static void add_step(inversion_schedule *self, const plan *of, inversion_step step, int32_t head,
                     const int32_t *next) {
    for (int is_tiled = 0; is_tiled < 2; is_tiled++) {
        int64_t first = LENGTH(self->pieces, piece);
        for (int32_t f = head; f >= 0; f = next[f]) {
            int32_t width = of->supernodes[f].width, height = of->supernodes[f].height;
            rectangle pivots = {0, width, 0, width}, below = {width, height, 0, width};
            if (is_tiled == (width > self->widest_in_strips))
                cut_into_pieces(self, f, step == Z_PIVOTS ? pivots : below, is_tiled);
        }
        add_launch(self, step, is_tiled, 0, first);
    }
}

static bool add_levels(inversion_schedule *self, const plan *of) {
    size_t count = (size_t)of->supernode_count + 1;
    int32_t *next = calloc(3 * count, sizeof *next);
    if (!next) return false;
    int32_t *levels = next + count, *heads = levels + count;

    for (int32_t f = 0; f < of->supernode_count; f++) next[f] = f - 1;
    add_step(self, of, W_BELOW, of->supernode_count - 1, next);

    for (size_t level = 0; level < count; level++) heads[level] = -1;
    for (int32_t f = of->supernode_count - 1; f >= 0; f--) {
        /* Its own `parent` does not reach into later phases. */
        const supernode *child = &of->supernodes[f];
        if (child->height > child->width)
            levels[f] = levels[of->supernode_at[of->rows[child->rows + child->width]]] + 1;
        next[f] = heads[levels[f]];
        heads[levels[f]] = f;
    }
    for (const int32_t *head = heads; *head >= 0; head++) {
        add_step(self, of, Z_BELOW, *head, next);
        add_step(self, of, Z_PIVOTS, *head, next);
    }
    free(next);
    return true;
}

aw_status inversion_schedule_create(const plan *of, const pattern *matrix, int32_t widest_in_strips,
                                    inversion_schedule *self) {
    *self = (inversion_schedule){.widest_in_strips = widest_in_strips};
    find_all_ancestors(self, of);
    place_values(self, of, matrix);
    add_joins(self, of);
    if (add_levels(self, of) && !self->launches.failed && !self->pieces.failed &&
        !self->first_ancestors.failed && !self->owners.failed && !self->ancestors.failed &&
        !self->ancestor_rows.failed && !self->places.failed)
        return AW_OK;
    inversion_schedule_free(self);
    return out_of_host_memory();
}

void inversion_schedule_free(inversion_schedule *self) {
    buffer_free(&self->launches);
    buffer_free(&self->pieces);
    buffer_free(&self->first_ancestors);
    buffer_free(&self->owners);
    buffer_free(&self->ancestors);
    buffer_free(&self->ancestor_rows);
    buffer_free(&self->places);
}
