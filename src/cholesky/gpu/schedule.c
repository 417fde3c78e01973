#include "cholesky/gpu/schedule.h"

#include "cholesky/arrays.h"
#include "cholesky/gpu/task_lists.h"
#include "cholesky/lines.h"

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

schedule_size schedule_measure(const plan *self) {
    schedule_size size = {0};
    for (int32_t p = 0; p < factored_phases(self); p++) {
        size.launches += 2 * rounds_of(self, &self->phases[p]);
        for (int32_t f = self->phases[p].leaves_end; f < self->phases[p].end_supernode; f++) {
            const supernode *own = &self->supernodes[f];
            int32_t rows = tiles_of(own->height);
            size.tasks[PASS_FACTOR] += factor_tasks(own);
            size.tasks[PASS_FORWARD] += rows;
            size.tasks[PASS_BACKWARD] += tiles_of(own->width);
            size.tasks[PASS_TIPS] += is_tip(own);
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
    for (int i = 0; i < PASS_COUNT; i++) TAKE(tasks[i], size->tasks[i]);
    TAKE(places, pattern_value_count(&analysis->pattern));
    TAKE(diagonal_places, made->size);
    TAKE(diagonal_values, made->size);
    self.made_bytes = parts.used;
    TAKE(row_at, made->size);
    TAKE(first_rows, analysis->pattern.size + 1);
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

typedef struct linking {
    const plan *plan;
    const tables *into;
} linking;

static void link_some(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const plan *self = ((linking *)context)->plan;
    const tables *into = ((linking *)context)->into;
    for (int32_t f = first; f < end; f++) {
        const supernode *own = &self->supernodes[f];
        for (int64_t i = own->rows; i < own->rows + own->height; i++)
            into->rows[i] = self->row_at[self->rows[i]];
        link_children(self, into, &into->supernodes[f]);
    }
}

static void link_supernodes(const plan *self, size_t threads, const tables *into) {
    int64_t child_rows = 0;
    int32_t counters = 0;
    for (int32_t p = 0; p < factored_phases(self); p++) {
        for (int32_t f = self->phases[p].first_supernode; f < self->phases[p].end_supernode; f++) {
            const supernode *own = &self->supernodes[f];
            into->supernodes[f] = (linked_supernode){*own, child_rows, counters, -1, 0, 0};
            if (f < self->phases[p].leaves_end) continue;
            child_rows += (int64_t)own->child_count * own->height;
            counters += 1 + tiles_of(own->height);
        }
    }
    for_lines(NULL, self->supernode_count, workers_for(2 * self->row_count + child_rows, threads),
              link_some, &(linking){self, into});
}

aw_status schedule_fill(const symbolic *analysis, const tables *into,
                        task_span *const spans[PASS_COUNT]) {
    const plan *self = &analysis->plan;
    plan_place_values(self, &analysis->pattern, analysis->threads, into->places,
                      into->diagonal_places, into->diagonal_values);
    link_supernodes(self, analysis->threads, into);
    return list_tasks(analysis, into, spans);
}
