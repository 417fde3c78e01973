#include "cholesky/gpu/schedule.h"

#include "cholesky/arrays.h"

#include <math.h>

/* As traced on an H100. Only their proportions matter. */
static const double task_time = 4, handover_time = 3, pivot_time = 0.09, solve_time = 0.05,
                    product_time = 0.05; /* the last three for one column of a tile */

double front_work(double width, double height) {
    double tiles = ceil(height / TILE), pivot_tiles = width / TILE;
    double below = tiles - MAX(1, (pivot_tiles + 1) / 2);
    double products = MAX(0, tiles * (tiles - pivot_tiles) + pivot_tiles * pivot_tiles / 3 - 1) / 2;
    return tiles * (tiles + 1) / 2 * task_time +
           width * (pivot_time + below * solve_time + products * product_time);
}

/* Each column of tiles but the last hands over to the tiles below it, and those to the next. */
double front_delay(double width, double height) {
    double columns = MIN(ceil(width / TILE), ceil(height / TILE) - 1);
    return handover_time * (1 + 2 * columns) + width * pivot_time;
}

static int32_t tiles_of(int32_t length) { return (length + TILE - 1) / TILE; }

/* The columns of tiles that are made. */
static int32_t tile_columns(const supernode *own) {
    return tiles_of(own->contribution < 0 ? own->width : own->height);
}

static int64_t triangle(int64_t order) { return order * (order + 1) / 2; }

static int32_t factored_phases(const plan *self) {
    return self->stage_phases[self->factored_stages];
}

schedule_size schedule_measure(const plan *self) {
    schedule_size size = {0};
    for (int32_t p = 0; p < factored_phases(self); p++) {
        for (int32_t f = self->phases[p].leaves_end; f < self->phases[p].end_supernode; f++) {
            const supernode *own = &self->supernodes[f];
            int32_t rows = tiles_of(own->height);
            size.tasks[PASS_FACTOR] += triangle(rows) - triangle(rows - tile_columns(own));
            size.tasks[PASS_FORWARD] += rows;
            size.tasks[PASS_BACKWARD] += tiles_of(own->width);
            size.child_rows += (int64_t)own->child_count * own->height;
            size.counters += 1 + rows;
        }
    }
    return size;
}

tables tables_at(void *base, const symbolic *analysis, const schedule_size *size) {
    const plan *made = &analysis->plan;
    arena parts = {base, 0};
    tables self;
#define TAKE(field, count) self.field = arena_take(&parts, count, sizeof *self.field)
    TAKE(supernodes, made->supernode_count);
    TAKE(children, made->supernode_count);
    TAKE(child_rows, size->child_rows);
    TAKE(rows, made->row_count);
    TAKE(row_at, made->size);
    TAKE(first_rows, analysis->pattern.size + 1);
    for (int i = 0; i < PASS_COUNT; i++) TAKE(tasks[i], size->tasks[i]);
    TAKE(places, pattern_value_count(&analysis->pattern));
    TAKE(diagonal_places, made->size);
    TAKE(diagonal_values, made->size);
    TAKE(targets, made->target_count);
    TAKE(sources, made->source_count);
    TAKE(assembly_rows, made->assembly_row_count);
    TAKE(row_sources, made->row_source_count);
#undef TAKE
    self.bytes = parts.used;
    return self;
}

/* A child is done when the tiles of its contribution block are, since those come last. */
static void link_children(const plan *self, const tables *into, linked_supernode *own) {
    int32_t *places = into->child_rows + own->child_rows;
    set_to_none(places, (int64_t)own->shape.child_count * own->shape.height);
    for (int32_t c = 0; c < own->shape.child_count; c++, places += own->shape.height) {
        int32_t number = self->children[own->shape.first_child + c];
        const supernode *below = &self->supernodes[number];
        into->children[own->shape.first_child + c] =
            (child){below->contribution, below->rows + below->width, below->height - below->width};
        for (int32_t r = below->width; r < below->height; r++)
            places[self->in_parent[below->rows + r]] = r - below->width;
        into->supernodes[number].parent_counter = own->counters;
        own->awaited += (int32_t)triangle(tiles_of(below->height) - below->width / TILE);
    }
}

static void link_supernodes(const plan *self, const tables *into) {
    int64_t child_rows = 0;
    int32_t counters = 0;
    for (int32_t p = 0; p < factored_phases(self); p++) {
        for (int32_t f = self->phases[p].first_supernode; f < self->phases[p].end_supernode; f++) {
            const supernode *own = &self->supernodes[f];
            into->supernodes[f] = (linked_supernode){*own, child_rows, counters, -1, 0, 0};
            if (f < self->phases[p].leaves_end) continue;
            link_children(self, into, &into->supernodes[f]);
            child_rows += (int64_t)own->child_count * own->height;
            counters += 1 + tiles_of(own->height);
        }
    }
}

/* A column of tiles, and when it should start. */
typedef struct tile_column {
    double time;
    int32_t supernode, column;
} tile_column;

static int soonest_first(const void *a, const void *b) {
    const tile_column *x = a, *y = b;
    return x->time != y->time ? (x->time > y->time) - (x->time < y->time)
                              : x->supernode - y->supernode;
}

/* A block that takes a task too soon sits waiting, and one taken too late holds up the root. So a
 * supernode starts halfway between its earliest and its latest time, both of which are after all of
 * its children's. The contribution block's columns go with the last of the pivots'. */
static int64_t sort_tile_columns(const plan *self, const phase *within, double *earliest,
                                 double *latest, tile_column *columns_by_time) {
    for (int32_t f = within->leaves_end; f < within->end_supernode; f++) {
        const supernode *own = &self->supernodes[f];
        double end = earliest[f] + front_delay(own->width, own->height);
        if (own->parent >= 0) earliest[own->parent] = MAX(earliest[own->parent], end);
    }
    int64_t count = 0;
    for (int32_t f = within->end_supernode - 1; f >= within->leaves_end; f--) {
        const supernode *own = &self->supernodes[f];
        double delay = front_delay(own->width, own->height);
        latest[f] = (own->parent < 0 ? 0 : latest[own->parent]) - delay;
        for (int32_t c = 0, columns = tiles_of(own->width); c < columns; c++)
            columns_by_time[count++] =
                (tile_column){(earliest[f] + latest[f]) / 2 + delay * c / columns, f, c};
    }
    qsort(columns_by_time, (size_t)count, sizeof *columns_by_time, soonest_first);
    return count;
}

static void list_tasks(const plan *self, const tile_column *columns_by_time, int64_t count,
                       const tables *into, task_span *span) {
    int64_t *end = span->end;
    for (int64_t i = 0; i < count; i++) {
        int32_t f = columns_by_time[i].supernode, first = columns_by_time[i].column;
        const supernode *own = &self->supernodes[f];
        int32_t rows = tiles_of(own->height);
        bool is_last = first + 1 == tiles_of(own->width);
        for (int32_t c = first; c < (is_last ? tile_columns(own) : first + 1); c++)
            for (int32_t r = c; r < rows; r++)
                into->tasks[PASS_FACTOR][end[PASS_FACTOR]++] = (task){f, r, c};
        for (int32_t r = first; r < (is_last ? rows : first + 1); r++)
            into->tasks[PASS_FORWARD][end[PASS_FORWARD]++] = (task){f, r, 0};
        const tile_column *mirror = &columns_by_time[count - 1 - i];
        into->tasks[PASS_BACKWARD][end[PASS_BACKWARD]++] =
            (task){mirror->supernode, 0, mirror->column};
    }
}

static aw_status fill_tasks(const plan *self, const tables *into, task_span *spans) {
    double *times = NULL;
    tile_column *columns_by_time = NULL;
    bool has_memory =
        NEW_ARRAY(times, 2 * (int64_t)self->supernode_count) &&
        NEW_ARRAY(columns_by_time, (int64_t)self->supernode_count + self->size / TILE);
    task_span span = {0};
    for (int32_t p = 0; p < factored_phases(self) && has_memory; p++) {
        memcpy(span.first, span.end, sizeof span.first);
        int64_t count = sort_tile_columns(self, &self->phases[p], times,
                                          times + self->supernode_count, columns_by_time);
        list_tasks(self, columns_by_time, count, into, &span);
        spans[p] = span;
    }
    free(times);
    free(columns_by_time);
    return has_memory ? AW_OK : out_of_host_memory();
}

aw_status schedule_fill(const symbolic *analysis, const tables *into, task_span *spans) {
    const plan *self = &analysis->plan;
#define COPY(field, from, count) \
    if (count) memcpy(into->field, (from)->field, (size_t)(count) * sizeof *into->field)
    COPY(row_at, self, self->size);
    COPY(first_rows, &analysis->pattern, analysis->pattern.size + 1);
    COPY(targets, self, self->target_count);
    COPY(sources, self, self->source_count);
    COPY(assembly_rows, self, self->assembly_row_count);
    COPY(row_sources, self, self->row_source_count);
#undef COPY
    for (int64_t i = 0; i < self->row_count; i++) into->rows[i] = self->row_at[self->rows[i]];
    plan_place_values(self, &analysis->pattern, analysis->threads, into->places,
                      into->diagonal_places, into->diagonal_values);
    link_supernodes(self, into);
    return fill_tasks(self, into, spans);
}
