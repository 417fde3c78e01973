/* Which rows each supernode has. Past its pivots, they are its supervariables' later neighbours and
 * what its children leave. A set of bits merges those, and gives them back in order.
 *
 * Threads take slices of the supernodes. The few that have a descendant in an earlier slice wait
 * until all the others are done. */
#include "cholesky/analysis/analysis.h"

enum { WORD = 64 };

/* Of supervariables, each known by its first position. */
typedef struct position_set {
    uint64_t *words;
    int32_t *used, used_count; /* the words that are not zero */
} position_set;

typedef struct row_lists {
    const tree *tree;
    plan *plan;
    const int32_t *positions;            /* for each rank */
    int32_t *ranks, *weights;            /* at each of those positions */
    int32_t *first_child, *next_sibling; /* in any phase */
    int32_t *lowest;                     /* each supernode's first descendant, or itself */
    int64_t *work_starts;
    bool *is_done;
    position_set sets; /* with room for each worker */
    size_t words;
} row_lists;

static void locate_vertices(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const row_lists *self = context;
    for (int32_t rank = first; rank < end; rank++) {
        self->ranks[self->positions[rank]] = rank;
        self->weights[self->positions[rank]] = self->tree->graph.weights[rank];
    }
}

static void add(position_set *set, int32_t position) {
    uint64_t *word = &set->words[position / WORD];
    set->used[set->used_count] = position / WORD;
    set->used_count += !*word;
    *word |= 1ULL << position % WORD;
}

/* It leaves the set empty. */
static void write_rows(const row_lists *self, position_set *set, int32_t *rows) {
    sort_ascending(set->used, set->used_count);
    for (int32_t i = 0; i < set->used_count; i++) {
        for (uint64_t *word = &set->words[set->used[i]]; *word; *word &= *word - 1) {
            int32_t position = set->used[i] * WORD + __builtin_ctzll(*word);
            for (int32_t end = position + self->weights[position]; position < end; position++)
                *rows++ = position;
        }
    }
}

static void list_one(const row_lists *self, size_t worker, int32_t f) {
    const plan *into = self->plan;
    const graph *links = &self->tree->graph;
    const supernode *own = &into->supernodes[f];
    int32_t end = own->first + own->width, *rows = into->rows + own->rows;
    self->is_done[f] = true;
    for (int32_t r = 0; r < own->width && own->height; r++) rows[r] = own->first + r;
    if (own->height <= own->width) return;

    position_set set = {self->sets.words + worker * self->words,
                        self->sets.used + worker * self->words, 0};
    for (int32_t position = own->first; position < end; position += self->weights[position]) {
        int32_t rank = self->ranks[position];
        for (int64_t e = links->starts[rank] + self->tree->earlier_counts[rank];
             e < links->starts[rank + 1]; e++) {
            int32_t other = self->positions[links->neighbours[e]];
            if (other >= end) add(&set, other);
        }
    }
    for (int32_t c = self->first_child[f]; c >= 0; c = self->next_sibling[c]) {
        const supernode *child = &into->supernodes[c];
        const int32_t *left = into->rows + child->rows;
        for (int32_t r = child->width; r < child->height; r += self->weights[left[r]])
            if (left[r] >= end) add(&set, left[r]);
    }
    write_rows(self, &set, rows + own->width);
}

/* Leaves, such as points, are in the tree's order, which scatters their ranks. */
static void list_slice(void *context, size_t worker, int32_t first, int32_t end) {
    enum { AHEAD = 6 };
    const row_lists *self = context;
    const graph *links = &self->tree->graph;
    const supernode *all = self->plan->supernodes;
    for (int32_t f = first; f < end; f++) {
        if (end - f > 2 * AHEAD) {
            int32_t far = self->ranks[all[f + 2 * AHEAD].first];
            __builtin_prefetch(&links->starts[far]);
            __builtin_prefetch(&self->tree->earlier_counts[far]);
            __builtin_prefetch(
                &links->neighbours[links->starts[self->ranks[all[f + AHEAD].first]]]);
        }
        if (self->lowest[f] >= first) list_one(self, worker, f);
    }
}

static void link_children(const row_lists *self, const int32_t *next_supernode) {
    const plan *into = self->plan;
    for (int32_t f = 0; f < into->supernode_count; f++) {
        self->first_child[f] = -1;
        self->lowest[f] = f;
        self->work_starts[f] = into->supernodes[f].rows;
    }
    self->work_starts[into->supernode_count] = into->row_count;
    for (int32_t f = 0; f < into->supernode_count; f++) {
        int32_t parent = next_supernode[f];
        if (parent < 0) continue;
        self->next_sibling[f] = self->first_child[parent];
        self->first_child[parent] = f;
        self->lowest[parent] = MIN(self->lowest[parent], self->lowest[f]);
    }
}

aw_status list_rows(const tree *chosen, const int32_t *positions, const int32_t *next_supernode,
                    plan *into) {
    TRY(claim_memory(into, into->row_count, sizeof *into->rows));
    const graph *links = &chosen->graph;
    int32_t count = into->supernode_count;
    size_t workers = workers_for(into->row_count + links->starts[links->size], into->threads);
    row_lists self = {chosen, into, positions, .words = (size_t)into->size / WORD + 16};
    bool has_memory = RAW_ARRAY(into->rows, into->row_count) && RAW_ARRAY(self.ranks, into->size) &&
                      RAW_ARRAY(self.weights, into->size) && RAW_ARRAY(self.first_child, count) &&
                      RAW_ARRAY(self.next_sibling, count) && RAW_ARRAY(self.lowest, count) &&
                      RAW_ARRAY(self.work_starts, count + 1) && NEW_ARRAY(self.is_done, count) &&
                      NEW_ARRAY(self.sets.words, workers * self.words) &&
                      RAW_ARRAY(self.sets.used, workers * self.words);
    if (has_memory) {
        for_lines(NULL, links->size, workers_for(links->size, workers), locate_vertices, &self);
        link_children(&self, next_supernode);
        for_long_slices(self.work_starts, count, workers, list_slice, &self);
        for (int32_t f = 0; f < count; f++)
            if (!self.is_done[f]) list_one(&self, 0, f);
    }
    FREE_ALL(self.ranks, self.weights, self.first_child, self.next_sibling, self.lowest,
             self.work_starts, self.is_done, self.sets.words, self.sets.used);
    return has_memory ? AW_OK : out_of_host_memory();
}
