/* The elimination tree and the heights of L's columns, in time that is nearly linear in the graph,
 * however much fill there is. */
#include "cholesky/analysis/analysis.h"

typedef struct scratch {
    tree *tree;
    int32_t *ancestor, *other;
    int64_t *counts;
} scratch;

static void rank_vertices(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const scratch *with = context;
    for (int32_t rank = first; rank < end; rank++) with->other[with->tree->order[rank]] = rank;
}

static void put_earlier_first(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const tree *self = context;
    for (int32_t rank = first; rank < end; rank++) {
        int32_t *list = self->graph.neighbours + self->graph.starts[rank], earlier = 0;
        for (int32_t i = 0, degree = graph_degree(&self->graph, rank); i < degree; i++) {
            int32_t other = list[i];
            list[i] = list[earlier];
            list[earlier] = other;
            earlier += other < rank;
        }
        self->earlier_counts[rank] = earlier;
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
        const int32_t *earlier = self->graph.neighbours + self->graph.starts[rank];
        sets[rank] = rank;
        for (int32_t i = 0; i < self->earlier_counts[rank]; i++) {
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
        enum { AHEAD = 8 }; /* points, for one, are scattered about the postorder */
        if (self->size - i > 2 * AHEAD) {
            __builtin_prefetch(&self->graph.starts[self->postorder[i + 2 * AHEAD]]);
            __builtin_prefetch(
                &self->graph.neighbours[self->graph.starts[self->postorder[i + AHEAD]]]);
        }
        int32_t column = self->postorder[i];
        int64_t count = 0;
        for (int64_t e = self->graph.starts[column] + self->earlier_counts[column];
             e < self->graph.starts[column + 1]; e++) {
            int32_t row = self->graph.neighbours[e], weight = self->graph.weights[row],
                    last = last_column[row];
            count += weight;
            if (last >= 0) with->counts[sets[last] = find_set(sets, sets[last])] -= weight;
            last_column[row] = column;
        }
        /* Its children are all in, and its own row ends here. */
        count +=
            with->counts[column] - (last_column[column] >= 0 ? self->graph.weights[column] : 0);
        self->below[column] = (int32_t)count;
        int32_t parent = self->parent[column];
        if (parent < 0) continue;
        with->counts[parent] += count;
        sets[column] = parent;
    }
}

static aw_status build_with(const graph *links, size_t threads, scratch *with, tree *self) {
    int32_t size = self->size;
    if (!RAW_ARRAY(self->parent, size) || !RAW_ARRAY(self->postorder, size) ||
        !RAW_ARRAY(self->below, size) || !RAW_ARRAY(self->earlier_counts, size) ||
        !RAW_ARRAY(with->ancestor, size) || !RAW_ARRAY(with->other, size) ||
        !NEW_ARRAY(with->counts, size))
        return out_of_host_memory();
    for_lines(NULL, size, workers_for(size, threads), rank_vertices, with);
    TRY(graph_permute(links, self->order, with->other, threads, &self->graph));
    for_lines(self->graph.starts, size, workers_for(links->starts[size], threads),
              put_earlier_first, self);
    find_parents(with, self);
    find_postorder(with, self);
    find_heights(with, self);
    return AW_OK;
}

aw_status build_tree(const graph *links, size_t threads, tree *self) {
    scratch with = {.tree = self};
    aw_status status = build_with(links, threads, &with, self);
    FREE_ALL(with.ancestor, with.other, with.counts);
    return status;
}

void tree_free(tree *self) {
    graph_free(&self->graph);
    FREE_ALL(self->order, self->earlier_counts, self->parent, self->postorder, self->below,
             self->top, self->width, self->is_early);
}
