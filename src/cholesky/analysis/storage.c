/* Where the panels and the contribution blocks go in memory. */
#include "cholesky/analysis/analysis.h"

enum { COLUMN_ALIGNMENT = 4, MEMBER_ALIGNMENT = 32 };

static int64_t aligned(int64_t value, int64_t step) { return (value + step - 1) / step * step; }

static void place_panels(const cost_model *costs, plan *self) {
    int64_t used = 0;
    for (int32_t f = 0; f < self->supernode_count; f++) {
        supernode *own = &self->supernodes[f];
        self->tallest = MAX(self->tallest, own->height);
        int64_t step = own->height > costs->padded_above ? COLUMN_ALIGNMENT : 1;
        own->leading = (int32_t)aligned(own->height, step);
        own->panel = aligned(used, step);
        used = own->panel + (int64_t)own->leading * own->width;
    }
    self->factor_size = aligned(used, MEMBER_ALIGNMENT);
}

static void match_rows(plan *self, const phase *within, supernode *own) {
    const supernode *last = &self->supernodes[within->end_supernode - 1];
    const int32_t *rows = self->rows + own->rows;
    own->inside = own->width;
    while (own->inside < own->height && rows[own->inside] < last->first + last->width)
        own->inside++;
    if (own->parent < 0) return;
    const int32_t *parent_rows = self->rows + self->supernodes[own->parent].rows;
    for (int32_t r = own->width, at = 0; r < own->height; r++) {
        while (parent_rows[at] != rows[r]) at++;
        self->in_parent[own->rows + r] = at;
    }
}

/* The contribution block of a narrow supernode on its own is assembled straight from its panel. */
static int64_t contribution_size(const supernode *own) {
    int64_t order = own->height - own->width;
    bool is_product = own->parent < 0 && !own->child_count && own->width <= PRODUCT_WIDTH;
    return is_product ? 0 : order * order;
}

/* Supernodes at even and odd depths use two separate areas. In each, a subtree has a stretch that
 * its children share out. A supernode writes over its grandchildren, whose contribution blocks have
 * been taken in, and supernodes that can run at the same time never meet. */
typedef struct room {
    int64_t sizes[2], next[2];
    int area;
} room;

static int64_t place_contributions(plan *self, const phase *within, room *rooms) {
    room whole = {.area = 1};
    for (int32_t f = within->end_supernode - 1; f >= within->first_supernode; f--) {
        int32_t parent = self->supernodes[f].parent;
        rooms[f].area = parent >= 0 && !rooms[parent].area;
    }
    for (int32_t f = within->first_supernode; f < within->end_supernode; f++) {
        room *own = &rooms[f];
        room *parent = self->supernodes[f].parent < 0 ? &whole : &rooms[self->supernodes[f].parent];
        own->sizes[own->area] = MAX(own->sizes[own->area], contribution_size(&self->supernodes[f]));
        for (int area = 0; area < 2; area++) parent->sizes[area] += own->sizes[area];
    }
    whole.next[1] = whole.sizes[0];
    for (int32_t f = within->end_supernode - 1; f >= within->first_supernode; f--) {
        room *own = &rooms[f];
        room *parent = self->supernodes[f].parent < 0 ? &whole : &rooms[self->supernodes[f].parent];
        for (int area = 0; area < 2; area++) {
            own->next[area] = parent->next[area];
            parent->next[area] += own->sizes[area];
        }
        self->supernodes[f].contribution =
            contribution_size(&self->supernodes[f]) ? own->next[own->area] : -1;
    }
    return whole.sizes[0] + whole.sizes[1];
}

aw_status lay_out_supernodes(const cost_model *costs, plan *self) {
    room *rooms;
    if (!NEW_ARRAY(self->in_parent, self->row_count) || !NEW_ARRAY(rooms, self->supernode_count))
        return out_of_host_memory();
    place_panels(costs, self);
    for (int32_t p = 0; p < plan_phase_count(self); p++) {
        const phase *within = &self->phases[p];
        for (int32_t f = within->first_supernode; f < within->end_supernode; f++) {
            match_rows(self, within, &self->supernodes[f]);
            self->supernodes[f].contribution = -1;
        }
        if (p >= self->stage_phases[self->factored_stages]) continue;
        int64_t size = aligned(place_contributions(self, within, rooms), MEMBER_ALIGNMENT);
        self->contributions_size = MAX(self->contributions_size, size);
    }
    free(rooms);
    return AW_OK;
}
