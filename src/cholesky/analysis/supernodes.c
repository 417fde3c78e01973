/* Numbering the supernodes and the rows, and listing which rows each supernode has. */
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
    int32_t *filled, *marks;
    /* For each phase, two buckets: its leaves, and its other supernodes. */
    int64_t *ends;
} numbering;

static int32_t stage_at(const numbering *self, int32_t rank) {
    return self->plan->supervariables.stages[self->tree->order[rank]];
}

static aw_status find_phases(numbering *self) {
    const tree *shape = self->tree;
    plan *into = self->plan;
    if (!NEW_ARRAY(into->stage_phases, into->stage_count + 1)) return out_of_host_memory();
    int32_t *firsts = into->stage_phases;
    for (int32_t rank = 0; rank < shape->size; rank++)
        firsts[stage_at(self, rank) + 1] |= shape->is_early[rank];
    for (int32_t stage = 0; stage < into->stage_count; stage++)
        firsts[stage + 1] += firsts[stage] + 1;
    for (int32_t rank = 0; rank < shape->size; rank++) {
        self->phase_at[rank] = firsts[stage_at(self, rank) + 1] - 1 - shape->is_early[rank];
        into->supernode_count += shape->top[rank] == rank;
    }
    int32_t phases = plan_phase_count(into), count = into->supernode_count;
    return NEW_ARRAY(into->phases, phases) && NEW_ARRAY(self->ends, 2 * phases + 1) &&
                   NEW_ARRAY(into->supernodes, count) && NEW_ARRAY(into->children, count) &&
                   NEW_ARRAY(self->next_supernode, count) && NEW_ARRAY(self->filled, count) &&
                   NEW_ARRAY(self->marks, count)
               ? AW_OK
               : out_of_host_memory();
}

static bool is_factored(const numbering *self, int32_t rank) {
    return stage_at(self, rank) < self->plan->factored_stages;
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

static void place_rows(numbering *self) {
    const tree *shape = self->tree;
    plan *into = self->plan;
    for (int32_t i = 0; i < shape->size; i++) {
        int32_t rank = shape->postorder[i], vertex = shape->order[rank];
        int32_t f = self->number_at[shape->top[rank]];
        int32_t row = first_row_of(self->matrix, &into->supervariables, vertex);
        for (int32_t r = 0; r < into->supervariables.graph.weights[vertex]; r++) {
            int32_t position = into->supernodes[f].first + self->filled[f]++;
            into->row_at[position] = row + r;
            into->position_of[row + r] = position;
            into->supernode_at[position] = f;
        }
    }
}

/* A supervariable's rows are in the supernodes of its earlier neighbours, and in their ancestors up
 * to its own. Taking the supervariables in order leaves each list sorted. */
static void list_rows(numbering *self) {
    plan *into = self->plan;
    const supervariables *all = &into->supervariables;
    const graph *links = &all->graph;
    int32_t *supernode_of = self->phase_at; /* the phases are no longer needed */
    for (int32_t vertex = 0; vertex < links->size; vertex++)
        supernode_of[vertex] =
            into->supernode_at[into->position_of[first_row_of(self->matrix, all, vertex)]];
    for (int32_t f = 0; f < into->supernode_count; f++) {
        const supernode *own = &into->supernodes[f];
        for (int32_t r = 0; r < own->width && own->height; r++)
            into->rows[own->rows + r] = own->first + r;
    }
    set_to_none(self->marks, into->supernode_count);
    for (int32_t position = 0, weight; position < into->size; position += weight) {
        int32_t vertex = plan_vertex_at(into, position), own = into->supernode_at[position];
        weight = links->weights[vertex];
        for (int64_t e = links->starts[vertex]; e < links->starts[vertex + 1]; e++) {
            for (int32_t f = supernode_of[links->neighbours[e]];
                 f < own && into->supernodes[f].height && self->marks[f] != vertex;
                 f = self->next_supernode[f]) {
                int32_t *rows = into->rows + into->supernodes[f].rows;
                for (int32_t r = 0; r < weight; r++) rows[self->filled[f]++] = position + r;
                self->marks[f] = vertex;
            }
        }
    }
}

static void count_levels(numbering *self) {
    plan *into = self->plan;
    int32_t *levels = self->marks;
    for (int32_t f = into->supernode_count - 1; f >= 0; f--) {
        int32_t next = self->next_supernode[f];
        levels[f] = into->supernodes[f].height ? 1 + (next < 0 ? 0 : levels[next]) : 0;
        into->levels = MAX(into->levels, levels[f]);
    }
}

static aw_status number_with(numbering *self) {
    plan *into = self->plan;
    int32_t size = self->tree->size;
    if (!NEW_ARRAY(self->phase_at, size) || !NEW_ARRAY(self->number_at, size) ||
        !NEW_ARRAY(self->has_child, size) || !NEW_ARRAY(into->row_at, into->size) ||
        !NEW_ARRAY(into->position_of, into->size) || !NEW_ARRAY(into->supernode_at, into->size))
        return out_of_host_memory();
    TRY(find_phases(self));
    sort_supernodes(self);
    link_supernodes(self);
    place_rows(self);
    if (!NEW_ARRAY(into->rows, into->row_count)) return out_of_host_memory();
    list_rows(self);
    count_levels(self);
    return AW_OK;
}

aw_status number_supernodes(const tree *chosen, const pattern *matrix, plan *into) {
    numbering self = {.tree = chosen, .matrix = matrix, .plan = into};
    aw_status status = number_with(&self);
    free(self.phase_at);
    free(self.number_at);
    free(self.has_child);
    free(self.next_supernode);
    free(self.filled);
    free(self.marks);
    free(self.ends);
    return status;
}
