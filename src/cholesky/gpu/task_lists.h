/* How many tasks the supernodes make, and the order that they are listed in. */
#ifndef CHOLESKY_GPU_TASK_LISTS_H
#define CHOLESKY_GPU_TASK_LISTS_H

#include "cholesky/gpu/schedule.h"

static inline int32_t tiles_of(int32_t length) { return (length + TILE - 1) / TILE; }

/* The columns of tiles that are made. */
static inline int32_t tile_columns(const supernode *own) {
    return tiles_of(own->contribution < 0 ? own->width : own->height);
}

static inline int64_t triangle(int64_t order) { return order * (order + 1) / 2; }

static inline int32_t factored_phases(const plan *self) {
    return self->stage_phases[self->factored_stages];
}

static inline int64_t factor_tasks(const supernode *own) {
    int32_t rows = tiles_of(own->height);
    return triangle(rows) - triangle(rows - tile_columns(own));
}

static inline bool is_tip(const supernode *own) {
    return !own->child_count && own->width <= TIP_WIDTH && own->height <= TILE;
}

static inline int32_t rounds_of(const plan *self, const phase *within) {
    bool is_empty = within->end_supernode == within->first_supernode;
    return is_empty ? 1 : self->supernodes[within->end_supernode - 1].round + 1;
}

aw_status list_tasks(const symbolic *analysis, const tables *into,
                     task_span *const spans[PASS_COUNT]);

#endif
