/* The elimination tree and the heights of L's columns, in time that is nearly linear in the graph,
 * however much fill there is. */
#include "cholesky/analysis/analysis.h"

typedef struct scratch {
    int32_t *rank_of, *ancestor, *other;
    int64_t *counts;
} scratch;

/* Liu's method: each row adopts the roots of the trees that its earlier columns are in. */
static void find_parents(const graph *links, const scratch *with, tree *self) {
    for (int32_t rank = 0; rank < self->size; rank++) {
        int32_t vertex = self->order[rank];
        self->parent[rank] = with->ancestor[rank] = -1;
        for (int64_t e = links->starts[vertex]; e < links->starts[vertex + 1]; e++) {
            int32_t at = with->rank_of[links->neighbours[e]];
            while (at >= 0 && at < rank) {
                int32_t next = with->ancestor[at];
                with->ancestor[at] = rank;
                if (next < 0) self->parent[at] = rank;
                at = next;
            }
        }
    }
}

/* Parents rank above their children, so two sweeps do it: one to size the subtrees, and one to
 * hand each its stretch of the list, from the back. */
static void find_postorder(const scratch *with, tree *self) {
    int32_t *sizes = with->ancestor, *free_end = with->other, roots_end = self->size;
    for (int32_t rank = 0; rank < self->size; rank++) sizes[rank] = 1;
    for (int32_t rank = 0; rank < self->size; rank++)
        if (self->parent[rank] >= 0) sizes[self->parent[rank]] += sizes[rank];
    for (int32_t rank = self->size - 1; rank >= 0; rank--) {
        int32_t *end = self->parent[rank] < 0 ? &roots_end : &free_end[self->parent[rank]];
        free_end[rank] = *end - 1;
        self->postorder[*end - 1] = rank;
        *end -= sizes[rank];
    }
}

static int32_t find_set(int32_t *sets, int32_t item) {
    while (sets[item] != item) item = sets[item] = sets[sets[item]];
    return item;
}

/* A row of L is the union of the paths up to it from its columns in A. So it adds its weight at
 * each of those, and takes it off where a path meets the one before and above itself. A column's
 * height is then the sum over its subtree (Gilbert, Ng and Peyton). */
static void find_heights(const graph *links, const scratch *with, tree *self) {
    int32_t *sets = with->ancestor, *last_column = with->other;
    set_to_none(last_column, self->size);
    for (int32_t rank = 0; rank < self->size; rank++) sets[rank] = rank;
    for (int32_t i = 0; i < self->size; i++) {
        int32_t column = self->postorder[i], vertex = self->order[column];
        for (int64_t e = links->starts[vertex]; e < links->starts[vertex + 1]; e++) {
            int32_t row = with->rank_of[links->neighbours[e]];
            if (row < column) continue;
            int32_t weight = links->weights[links->neighbours[e]];
            with->counts[column] += weight;
            if (last_column[row] >= 0) with->counts[find_set(sets, last_column[row])] -= weight;
            last_column[row] = column;
        }
        /* Its children are all in, and its own row ends here. */
        if (last_column[column] >= 0) with->counts[column] -= links->weights[vertex];
        self->below[column] = (int32_t)with->counts[column];
        int32_t parent = self->parent[column];
        if (parent < 0) continue;
        with->counts[parent] += with->counts[column];
        sets[column] = parent;
    }
}

aw_status build_tree(const graph *links, tree *self) {
    int32_t size = self->size;
    scratch with = {0};
    bool has_memory = NEW_ARRAY(self->parent, size) && NEW_ARRAY(self->postorder, size) &&
                      NEW_ARRAY(self->below, size) && NEW_ARRAY(with.rank_of, size) &&
                      NEW_ARRAY(with.ancestor, size) && NEW_ARRAY(with.other, size) &&
                      NEW_ARRAY(with.counts, size);
    if (has_memory) {
        for (int32_t rank = 0; rank < size; rank++) with.rank_of[self->order[rank]] = rank;
        find_parents(links, &with, self);
        find_postorder(&with, self);
        find_heights(links, &with, self);
    }
    free(with.rank_of);
    free(with.ancestor);
    free(with.other);
    free(with.counts);
    return has_memory ? AW_OK : out_of_host_memory();
}

void tree_free(tree *self) {
    free(self->order);
    free(self->parent);
    free(self->postorder);
    free(self->below);
    free(self->top);
    free(self->width);
    free(self->is_early);
}
