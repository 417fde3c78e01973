/* Numbering the supernodes and the rows. */
#include "cholesky/analysis/analysis.h"

typedef struct numbering {
    const tree *tree;
    const pattern *matrix;
    plan *plan;
    /* At each top. */
    int32_t *phase_at, *number_at;
    bool *has_child;
    /* For each supernode. */
    int32_t *next_supernode; /* the one with its first row past the pivots, in any phase */
    int32_t *filled;
    /* For each phase, two buckets: its leaves, and its other supernodes. */
    int64_t *ends;
} numbering;

/* The ranks are sorted by stage. It leaves each one's stage in place of its phase. */
static void count_phases(numbering *self) {
    const tree *shape = self->tree;
    plan *into = self->plan;
    int32_t *firsts = into->stage_phases;
    for (int32_t rank = 0, stage = 0, rows = 0; rank < shape->size; rank++) {
        while (rows >= into->cut_rows[stage + 1]) stage++;
        rows += shape->graph.weights[rank];
        self->phase_at[rank] = stage;
        firsts[stage + 1] |= shape->is_early[rank];
    }
    for (int32_t stage = 0; stage < into->stage_count; stage++)
        firsts[stage + 1] += firsts[stage] + 1;
}

static aw_status find_phases(numbering *self) {
    const tree *shape = self->tree;
    plan *into = self->plan;
    if (!NEW_ARRAY(into->stage_phases, into->stage_count + 1)) return out_of_host_memory();
    count_phases(self);
    for (int32_t rank = 0; rank < shape->size; rank++) {
        int32_t stage = self->phase_at[rank];
        self->phase_at[rank] = into->stage_phases[stage + 1] - 1 - shape->is_early[rank];
        into->supernode_count += shape->top[rank] == rank;
    }
    int32_t phases = plan_phase_count(into), count = into->supernode_count;
    return NEW_ARRAY(into->phases, phases) && NEW_ARRAY(self->ends, 2 * phases + 1) &&
                   NEW_ARRAY(into->supernodes, count) && NEW_ARRAY(into->children, count) &&
                   NEW_ARRAY(self->next_supernode, count) && NEW_ARRAY(self->filled, count)
               ? AW_OK
               : out_of_host_memory();
}

static bool is_factored(const numbering *self, int32_t rank) {
    return self->phase_at[rank] < self->plan->stage_phases[self->plan->factored_stages];
}

/* The top of the parent, if that is in the same phase. */
static int32_t parent_top(const numbering *self, int32_t top) {
    int32_t parent = self->tree->parent[top];
    if (parent < 0 || !is_factored(self, top)) return -1;
    parent = self->tree->top[parent];
    return self->phase_at[parent] == self->phase_at[top] ? parent : -1;
}

static bool could_be_leaf(const numbering *self, int32_t top) {
    return self->tree->width[top] <= LEAF_WIDTH && !self->has_child[top] &&
           parent_top(self, top) < 0 && is_factored(self, top);
}

/* By phase, then leaves first, then in postorder. */
static void sort_supernodes(numbering *self) {
    enum { FEWEST_LEAVES = 32 }; /* fewer are not worth a pass of their own */
    const tree *shape = self->tree;
    phase *phases = self->plan->phases;
    int64_t *ends = self->ends;
    int32_t phase_count = plan_phase_count(self->plan);
    for (int32_t rank = 0; rank < shape->size; rank++) {
        if (shape->top[rank] != rank) continue;
        int32_t parent = parent_top(self, rank);
        if (parent >= 0) self->has_child[parent] = true;
        ends[2 * self->phase_at[rank] + !could_be_leaf(self, rank) + 1]++;
    }
    for (int32_t p = 0, first = 0; p < phase_count; first = phases[p++].end_supernode) {
        int64_t *leaves = &ends[2 * p + 1], *others = leaves + 1;
        if (*leaves < FEWEST_LEAVES) *others += *leaves, *leaves = 0;
        phases[p] = (phase){.first_supernode = first,
                            .leaves_end = first + (int32_t)*leaves,
                            .end_supernode = first + (int32_t)(*leaves + *others)};
    }
    open_buckets(ends, 2 * phase_count);
    for (int32_t i = 0; i < shape->size; i++) {
        int32_t rank = shape->postorder[i], p = self->phase_at[rank];
        if (shape->top[rank] != rank) continue;
        bool is_leaf =
            phases[p].leaves_end > phases[p].first_supernode && could_be_leaf(self, rank);
        self->number_at[rank] = (int32_t)ends[2 * p + !is_leaf + 1]++;
    }
}

static void link_supernodes(numbering *self) {
    const tree *shape = self->tree;
    plan *into = self->plan;
    for (int32_t top = 0; top < shape->size; top++) {
        if (shape->top[top] != top) continue;
        int32_t number = self->number_at[top], parent = shape->parent[top];
        supernode *own = &into->supernodes[number];
        own->width = shape->width[top];
        own->height = is_factored(self, top) ? own->width + shape->below[top] : 0;
        self->next_supernode[number] = parent < 0 ? -1 : self->number_at[shape->top[parent]];
        own->parent = parent_top(self, top) < 0 ? -1 : self->next_supernode[number];
        if (own->parent >= 0) into->supernodes[own->parent].child_count++;
    }
    int32_t position = 0, children = 0;
    for (int32_t f = 0; f < into->supernode_count; f++) {
        supernode *own = &into->supernodes[f];
        own->first = position;
        own->rows = into->row_count;
        own->first_child = children += own->child_count;
        position += own->width;
        into->row_count += own->height;
    }
    for (int32_t f = into->supernode_count - 1; f >= 0; f--) {
        int32_t parent = into->supernodes[f].parent;
        if (parent >= 0) into->children[--into->supernodes[parent].first_child] = f;
    }
}

static void place_some_rows(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const numbering *self = context;
    const tree *shape = self->tree;
    plan *into = self->plan;
    for (int32_t rank = first; rank < end; rank++) {
        int32_t f = self->number_at[shape->top[rank]];
        int32_t position = self->phase_at[rank] += into->supernodes[f].first;
        int32_t row = first_row_of(self->matrix, &into->supervariables, shape->order[rank]);
        for (int32_t r = 0; r < shape->graph.weights[rank]; r++) {
            into->row_at[position + r] = row + r;
            into->position_of[row + r] = position + r;
            into->supernode_at[position + r] = f;
        }
    }
}

/* A supervariable's first position takes the place of its phase. */
static void place_rows(numbering *self) {
    const tree *shape = self->tree;
    for (int32_t i = 0; i < shape->size; i++) {
        int32_t rank = shape->postorder[i], f = self->number_at[shape->top[rank]];
        self->phase_at[rank] = self->filled[f];
        self->filled[f] += shape->graph.weights[rank];
    }
    for_lines(NULL, shape->size, workers_for(2LL * self->plan->size, self->plan->threads),
              place_some_rows, self);
}

static void count_levels(numbering *self) {
    plan *into = self->plan;
    int32_t *levels = self->filled;
    for (int32_t f = into->supernode_count - 1; f >= 0; f--) {
        int32_t next = self->next_supernode[f];
        levels[f] = into->supernodes[f].height ? 1 + (next < 0 ? 0 : levels[next]) : 0;
        into->levels = MAX(into->levels, levels[f]);
    }
}

static aw_status number_with(numbering *self) {
    plan *into = self->plan;
    int32_t size = self->tree->size;
    if (!RAW_ARRAY(self->phase_at, size) || !RAW_ARRAY(self->number_at, size) ||
        !NEW_ARRAY(self->has_child, size) || !RAW_ARRAY(into->row_at, into->size) ||
        !RAW_ARRAY(into->position_of, into->size) || !RAW_ARRAY(into->supernode_at, into->size))
        return out_of_host_memory();
    TRY(find_phases(self));
    sort_supernodes(self);
    link_supernodes(self);
    place_rows(self);
    count_levels(self);
    return list_rows(self->tree, self->phase_at, self->next_supernode, into);
}

aw_status number_supernodes(const tree *chosen, const pattern *matrix, plan *into) {
    numbering self = {.tree = chosen, .matrix = matrix, .plan = into};
    aw_status status = number_with(&self);
    FREE_ALL(self.phase_at, self.number_at, self.has_child, self.next_supernode, self.filled,
             self.ends);
    return status;
}
