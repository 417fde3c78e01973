/* Where the panels and the contribution blocks go in memory. */
#include "cholesky/analysis/analysis.h"
#include "cholesky/lines.h"

enum { COLUMN_ALIGNMENT = 4, LINE_ALIGNMENT = 16, MEMBER_ALIGNMENT = 32 };

static int64_t aligned(int64_t value, int64_t step) { return (value + step - 1) / step * step; }

static void place_panels(const cost_model *costs, plan *self) {
    int64_t used = 0;
    for (int32_t f = 0; f < self->supernode_count; f++) {
        supernode *own = &self->supernodes[f];
        self->tallest = MAX(self->tallest, own->height);
        int64_t step = own->height > costs->padded_above ? COLUMN_ALIGNMENT : 1;
        if (costs->aligned_above && own->height > costs->aligned_above) step = LINE_ALIGNMENT;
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

typedef struct matching {
    plan *plan;
    const phase *within;
} matching;

static void match_some(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const matching *self = context;
    supernode *all = self->plan->supernodes + self->within->first_supernode;
    for (int32_t f = first; f < end; f++) {
        match_rows(self->plan, self->within, &all[f]);
        all[f].contribution = -1;
    }
}

static void match_phase(plan *self, const phase *within) {
    int32_t count = within->end_supernode - within->first_supernode;
    int64_t steps = count ? 4 * self->row_count / self->supernode_count * count : 0;
    for_lines(NULL, count, workers_for(steps, self->threads), match_some,
              &(matching){self, within});
}

/* The contribution block of a narrow supernode on its own is assembled straight from its panel. */
static int64_t contribution_size(const cost_model *costs, const supernode *own) {
    int64_t order = own->height - own->width;
    if (own->parent >= 0) return costs->saves_memory ? order * (order + 1) / 2 : order * order;
    return !own->child_count && own->width <= PRODUCT_WIDTH ? 0 : order * order;
}

/* Supernodes at even and odd depths use two areas, which grow from the two ends of the memory. In
 * each, a subtree has a stretch that its children share out. A supernode writes over its
 * grandchildren, whose contribution blocks have been taken in.
 *
 * Subtrees that run side by side never meet. One that does not fit beside its elder siblings begins
 * a new round, when nothing is left of those but their own contribution blocks:
 *
 *     round 0    | a, and its grandchildren |     ...     | a's children |
 *     round 1    | a | b, and its grandchildren | ...     | b's children |
 */
typedef struct room {
    int64_t own; /* its contribution block's size */
    int64_t sizes[2],
        next[2];  /* its subtree's stretches if that were one round, and their starts */
    double delay; /* of its subtree, with workers to spare */
    int32_t area, descendants;
} room;

typedef struct sharing {
    plan *plan;
    const phase *within;
    room *rooms;
    int64_t budget, used; /* the second is larger if even a subtree at a time does not fit */
    double lost;          /* by rounds that cannot overlap */
} sharing;

/* Siblings so far. */
typedef struct family {
    int64_t next[2], left[2]; /* the ends of what they use, and of what they leave */
    double delay;             /* in this round */
} family;

static void add_sibling(sharing *self, family *elders, int32_t f) {
    room *own = &self->rooms[f];
    int64_t needed = own->sizes[0] + own->sizes[1];
    if (elders->delay > 0 && elders->next[0] + elders->next[1] + needed > self->budget) {
        self->plan->supernodes[f - own->descendants].round = 1;
        self->lost += elders->delay;
        *elders =
            (family){{elders->left[0], elders->left[1]}, {elders->left[0], elders->left[1]}, 0};
    }
    elders->left[own->area] = elders->next[own->area] + own->own;
    elders->delay = MAX(elders->delay, own->delay);
    int64_t end = elders->next[0] + elders->next[1] + needed;
    if (end <= self->budget) self->used = MAX(self->used, end);
    for (int area = 0; area < 2; area++) {
        own->next[area] = elders->next[area];
        elders->next[area] += own->sizes[area];
    }
}

/* Marks the supernodes that begin a round. */
static void share_out(sharing *self, int64_t budget) {
    const phase *within = self->within;
    supernode *all = self->plan->supernodes;
    *self = (sharing){self->plan, within, self->rooms, budget, 0, 0};
    family roots = {0};
    for (int32_t f = within->first_supernode; f < within->end_supernode; f++) {
        all[f].round = 0;
        if (all[f].parent < 0) add_sibling(self, &roots, f);
    }
    for (int32_t f = within->end_supernode - 1; f >= within->first_supernode; f--) {
        const room *own = &self->rooms[f];
        family children = {{own->next[0], own->next[1]}, {own->next[0], own->next[1]}, 0};
        for (int32_t c = 0; c < all[f].child_count; c++)
            add_sibling(self, &children, self->plan->children[all[f].first_child + c]);
        self->used = MAX(self->used, children.left[0] + children.left[1] + own->own);
    }
}

/* Gives the time that the phase keeps all the workers busy for. */
static double measure_subtrees(const cost_model *costs, const sharing *self) {
    const phase *within = self->within;
    const supernode *all = self->plan->supernodes;
    room *rooms = self->rooms;
    double work = 0;
    for (int32_t f = within->end_supernode - 1; f >= within->first_supernode; f--)
        rooms[f].area = all[f].parent >= 0 && !rooms[all[f].parent].area;
    for (int32_t f = within->first_supernode; f < within->end_supernode; f++) {
        room *own = &rooms[f];
        own->own = contribution_size(costs, &all[f]);
        own->sizes[own->area] = MAX(own->sizes[own->area], own->own);
        if (f < within->leaves_end) continue;
        own->delay += costs->delay(all[f].width, all[f].height);
        work += costs->work(all[f].width, all[f].height);
        if (all[f].parent < 0) continue;
        room *parent = &rooms[all[f].parent];
        for (int area = 0; area < 2; area++) parent->sizes[area] += own->sizes[area];
        parent->delay = MAX(parent->delay, own->delay);
        parent->descendants += own->descendants + 1;
    }
    return work / costs->workers;
}

/* Takes the least memory that costs only a small share of the time. */
static void choose_rounds(sharing *self, double busy_time) {
    double most_lost = 0.1 * busy_time; /* a bound: most of a subtree's delay overlaps its work */
    int64_t best = self->budget, least = self->used, enough = self->plan->factor_size / 8;
    for (int64_t budget = least - least / 8; budget > MAX(enough, 8); budget -= budget / 8) {
        share_out(self, budget);
        if (self->lost > most_lost) break;
        if (self->used < least) best = budget, least = self->used;
    }
    share_out(self, best);
}

static int64_t place_contributions(const cost_model *costs, sharing *self) {
    double busy_time = measure_subtrees(costs, self);
    share_out(self, INT64_MAX);
    if (costs->saves_memory) choose_rounds(self, busy_time);
    int32_t round = 0;
    for (int32_t f = self->within->first_supernode; f < self->within->end_supernode; f++) {
        supernode *own = &self->plan->supernodes[f];
        const room *place = &self->rooms[f];
        own->round = round += own->round;
        if (place->own)
            own->contribution =
                place->area ? self->used - place->next[1] - place->own : place->next[0];
    }
    return self->used;
}

aw_status lay_out_supernodes(const cost_model *costs, plan *self) {
    room *rooms;
    if (!NEW_ARRAY(self->in_parent, self->row_count) || !NEW_ARRAY(rooms, self->supernode_count))
        return out_of_host_memory();
    place_panels(costs, self);
    for (int32_t p = 0; p < plan_phase_count(self); p++) {
        const phase *within = &self->phases[p];
        match_phase(self, within);
        if (p >= self->stage_phases[self->factored_stages]) continue;
        sharing shares = {.plan = self, .within = within, .rooms = rooms};
        int64_t size = aligned(place_contributions(costs, &shares), MEMBER_ALIGNMENT);
        self->contributions_size = MAX(self->contributions_size, size);
    }
    free(rooms);
    return AW_OK;
}
