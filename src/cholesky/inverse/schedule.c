#include "cholesky/inverse/schedule.h"

#include "cholesky/arrays.h"

#define APPEND(to, type, ...) buffer_append(to, &(type){__VA_ARGS__}, sizeof(type))
#define LENGTH(of, type) ((int64_t)((of).size / sizeof(type)))

/* Where the elements are */

static void find_ancestors(inversion_schedule *self, const plan *of, const supernode *own,
                           ancestor_column *columns) {
    const int32_t *rows = of->rows + own->rows;
    for (int32_t i = own->width; i < own->height;) {
        const supernode *owner = &of->supernodes[of->supernode_at[rows[i]]];
        int64_t listed = LENGTH(self->ancestor_rows, int32_t) - i;
        int32_t *places =
            (void *)buffer_extend(&self->ancestor_rows, (size_t)(own->height - i) * sizeof *places);
        const int32_t *theirs = of->rows + owner->rows;
        for (int32_t k = i, next = 0; places && k < own->height; k++) {
            if (theirs[next] != rows[k])
                next += (int32_t)count_less(theirs + next, owner->height - next, rows[k]);
            *places++ = next++;
        }
        for (; i < own->height && rows[i] < owner->first + owner->width; i++)
            columns[i] = (ancestor_column){
                owner->panel + (int64_t)(rows[i] - owner->first) * owner->leading, listed};
    }
}

static void find_all_ancestors(inversion_schedule *self, const plan *of) {
    ancestor_column *columns =
        (void *)buffer_extend(&self->ancestor_columns, (size_t)of->row_count * sizeof *columns);
    for (int32_t f = 0; columns && f < of->supernode_count; f++)
        find_ancestors(self, of, &of->supernodes[f], columns + of->supernodes[f].rows);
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
                            piece_shape shape) {
    int32_t height = shape == STRIPS ? STRIP_ROWS : TILE;
    int32_t width = shape == STRIPS ? STRIP_COLUMNS : shape == TILES ? TILE : 2 * TILE;
    for (int32_t row = whole.row; row < whole.end_row; row += height)
        for (int32_t column = whole.column; column < MIN(whole.end_column, row + height);
             column += width)
            APPEND(&self->pieces, piece, supernode_index, row, column,
                   (int16_t)MIN(height, whole.end_row - row),
                   (int16_t)MIN(width, whole.end_column - column));
}

/* Launches a step for the pieces from `first` to the last so far, if there are any. */
static void add_launch(inversion_schedule *self, inversion_step step, piece_shape shape,
                       int32_t span, int64_t first) {
    int64_t count = LENGTH(self->pieces, piece) - first;
    if (count) APPEND(&self->launches, inversion_launch, step, shape, span, first, count);
}

/* Products are bound by the cache's bandwidth, of which two tiles that share an operand need less.
 * In a narrower supernode, too much of the last pair would be empty. */
enum { NARROWEST_IN_PAIRS = 6 * TILE };

static int64_t pairs_in(rectangle whole) {
    return (int64_t)(whole.end_row - whole.row) * (whole.end_column - whole.column) /
           (2 * TILE * TILE);
}

static void add_joins(inversion_schedule *self, const plan *of) {
    int32_t widest = 0;
    for (int32_t f = 0; f < of->supernode_count; f++) widest = MAX(widest, of->supernodes[f].width);
    for (int32_t span = FIRST_SPAN; span < widest; span *= 2) {
        int64_t pairs = pairs_in((rectangle){0, MIN(span, widest - span), 0, span});
        piece_shape shape = pairs >= self->limits.fewest_pairs ? PAIRS_OF_TILES : TILES;
        int64_t first = LENGTH(self->pieces, piece);
        for (int32_t f = 0; f < of->supernode_count; f++)
            for (int32_t middle = span, width = of->supernodes[f].width; middle < width;
                 middle += 2 * span)
                cut_into_pieces(
                    self, f, (rectangle){middle, MIN(middle + span, width), middle - span, middle},
                    shape);
        add_launch(self, BEGIN_JOIN, shape, span, first);
        add_launch(self, END_JOIN, shape, span, first);
    }
}

static piece_shape best_shape(const piece_limits *limits, const supernode *own) {
    if (own->width <= limits->widest_strips && own->height <= limits->tallest_strips) return STRIPS;
    return own->width >= NARROWEST_IN_PAIRS ? PAIRS_OF_TILES : TILES;
}

static rectangle made_by(inversion_step step, const supernode *own) {
    return step == Z_PIVOTS ? (rectangle){0, own->width, 0, own->width}
                            : (rectangle){own->width, own->height, 0, own->width};
}

/* Takes a step in each supernode of a list, in which `next` links them and -1 ends it. */
static void add_step(inversion_schedule *self, const plan *of, inversion_step step, int32_t head,
                     const int32_t *next) {
    int64_t strips = 0, pairs = 0;
    for (int32_t f = head; f >= 0; f = next[f]) {
        piece_shape best = best_shape(&self->limits, &of->supernodes[f]);
        strips += best == STRIPS;
        pairs += best == PAIRS_OF_TILES ? pairs_in(made_by(step, &of->supernodes[f])) : 0;
    }
    const piece_shape taken[] = {[STRIPS] = strips >= self->limits.fewest_strips ? STRIPS : TILES,
                                 [TILES] = TILES,
                                 [PAIRS_OF_TILES] =
                                     pairs >= self->limits.fewest_pairs ? PAIRS_OF_TILES : TILES};
    for (piece_shape shape = 0; shape < PIECE_SHAPE_COUNT; shape++) {
        int64_t first = LENGTH(self->pieces, piece);
        for (int32_t f = head; f >= 0; f = next[f])
            if (taken[best_shape(&self->limits, &of->supernodes[f])] == shape)
                cut_into_pieces(self, f, made_by(step, &of->supernodes[f]), shape);
        add_launch(self, step, shape, 0, first);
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
        const supernode *own = &of->supernodes[f];
        if (own->height > own->width)
            levels[f] = levels[of->supernode_at[of->rows[own->rows + own->width]]] + 1;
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

aw_status inversion_schedule_create(const plan *of, const pattern *matrix,
                                    const piece_limits *limits, inversion_schedule *self) {
    *self = (inversion_schedule){.limits = limits ? *limits : (piece_limits){0}};
    find_all_ancestors(self, of);
    place_values(self, of, matrix);
    if (limits) add_joins(self, of);
    if ((!limits || add_levels(self, of)) && !self->launches.failed && !self->pieces.failed &&
        !self->ancestor_columns.failed && !self->ancestor_rows.failed && !self->places.failed)
        return AW_OK;
    inversion_schedule_free(self);
    return out_of_host_memory();
}

void inversion_schedule_free(inversion_schedule *self) {
    buffer_free(&self->launches);
    buffer_free(&self->pieces);
    buffer_free(&self->ancestor_columns);
    buffer_free(&self->ancestor_rows);
    buffer_free(&self->places);
}
