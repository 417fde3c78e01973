/* The elimination tree and the heights of L's columns, in time that is nearly linear in the graph,
 * however much fill there is. */
#include "cholesky/analysis/analysis.h"

/* The passes below are serial, so threads first copy the graph into the order of the ranks, where
 * neighbours are close in memory. */
typedef struct scratch {
    const graph *links;
    tree *tree;
    int32_t *rank_of;
    int64_t *starts;
    int32_t *neighbours, *earlier_counts; /* each has its earlier neighbours first */
    int32_t *ancestor, *other;
    int64_t *counts;
} scratch;

static void rank_vertices(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const scratch *with = context;
    for (int32_t rank = first; rank < end; rank++) {
        int32_t vertex = with->tree->order[rank];
        with->rank_of[vertex] = rank;
        with->starts[rank + 1] = graph_degree(with->links, vertex);
        with->tree->weights[rank] = with->links->weights[vertex];
    }
}

static void rank_edges(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const scratch *with = context;
    const graph *links = with->links;
    for (int32_t rank = first; rank < end; rank++) {
        const int32_t *from = links->neighbours + links->starts[with->tree->order[rank]];
        int32_t *to = with->neighbours + with->starts[rank], front = 0;
        for (int64_t back = with->starts[rank + 1] - with->starts[rank] - 1; front <= back;) {
            int32_t other = to[front] = to[back] = with->rank_of[*from++];
            front += other < rank;
            back -= other > rank;
        }
        with->earlier_counts[rank] = front;
    }
}

static int32_t find_set(int32_t *sets, int32_t item) {
    while (sets[item] != item) item = sets[item] = sets[sets[item]];
    return item;
}

/* Liu's method: each row adopts the roots of the trees that its earlier columns are in. */
static void find_parents(const scratch *with, tree *self) {
    int32_t *sets = with->ancestor;
    for (int32_t rank = 0; rank < self->size; rank++) {
        const int32_t *earlier = with->neighbours + with->starts[rank];
        sets[rank] = rank;
        for (int32_t i = 0; i < with->earlier_counts[rank]; i++) {
            int32_t root = find_set(sets, earlier[i]);
            self->parent[root] = sets[root] = sets[earlier[i]] = rank;
        }
        self->parent[rank] = -1;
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

/* A row of L is the union of the paths up to it from its columns in A. So it adds its weight at
 * each of those, and takes it off where a path meets the one before and above itself. A column's
 * height is then the sum over its subtree (Gilbert, Ng and Peyton). */
static void find_heights(const scratch *with, tree *self) {
    int32_t *sets = with->ancestor, *last_column = with->other;
    set_to_none(last_column, self->size);
    for (int32_t rank = 0; rank < self->size; rank++) sets[rank] = rank;
    for (int32_t i = 0; i < self->size; i++) {
        int32_t column = self->postorder[i];
        int64_t count = 0;
        for (int64_t e = with->starts[column] + with->earlier_counts[column];
             e < with->starts[column + 1]; e++) {
            int32_t row = with->neighbours[e], weight = self->weights[row], last = last_column[row];
            count += weight;
            if (last >= 0) with->counts[sets[last] = find_set(sets, sets[last])] -= weight;
            last_column[row] = column;
        }
        /* Its children are all in, and its own row ends here. */
        count += with->counts[column] - (last_column[column] >= 0 ? self->weights[column] : 0);
        self->below[column] = (int32_t)count;
        int32_t parent = self->parent[column];
        if (parent < 0) continue;
        with->counts[parent] += count;
        sets[column] = parent;
    }
}

aw_status build_tree(const graph *links, size_t threads, tree *self) {
    int32_t size = self->size;
    int64_t edges = links->starts[size];
    scratch with = {.links = links, .tree = self};
    bool has_memory = RAW_ARRAY(self->parent, size) && RAW_ARRAY(self->postorder, size) &&
                      RAW_ARRAY(self->below, size) && RAW_ARRAY(self->weights, size) &&
                      RAW_ARRAY(with.rank_of, size) && RAW_ARRAY(with.starts, size + 1) &&
                      RAW_ARRAY(with.neighbours, edges) && RAW_ARRAY(with.earlier_counts, size) &&
                      RAW_ARRAY(with.ancestor, size) && NEW_ARRAY(with.counts, size);
    if (has_memory) {
        for_lines(NULL, size, workers_for(2LL * size, threads), rank_vertices, &with);
        add_up(with.starts, size);
        for_lines(with.starts, size, workers_for(edges, threads), rank_edges, &with);
        with.other = with.rank_of;
        find_parents(&with, self);
        find_postorder(&with, self);
        find_heights(&with, self);
    }
    FREE_ALL(with.rank_of, with.starts, with.neighbours, with.earlier_counts, with.ancestor,
             with.counts);
    return has_memory ? AW_OK : out_of_host_memory();
}

void tree_free(tree *self) {
    FREE_ALL(self->order, self->weights, self->parent, self->postorder, self->below, self->top,
             self->width, self->is_early);
}
