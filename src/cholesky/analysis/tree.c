/* The elimination tree and the heights of L's columns, in time that is nearly linear in the graph,
 * however much fill there is. */
#include "cholesky/analysis/analysis.h"

#include "base/buffer.h"

/* A subtree that one thread counts by itself. */
typedef struct subtree {
    int32_t first, end; /* in the postorder */
    buffer border;      /* the rows above its root that it has */
} subtree;

typedef struct scratch {
    tree *tree;
    size_t workers;
    int32_t *sets, *other;
    bool *is_deferred;
    int64_t *counts;
    int32_t *last_columns; /* for each worker and row: 1 + the last column that had it, or 0 */
    subtree *subtrees;
    int32_t subtree_count;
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

/* Liu's method: each row adopts the roots of the trees that its earlier columns are in. A row with
 * a descendant before its slice adopts what it can, and is deferred. Nothing adopts it until it has
 * had its turn again, after all the slices. */
static void adopt_in_slice(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const scratch with = *(const scratch *)context;
    const tree self = *with.tree;
    for (int32_t rank = first; rank < end; rank++) {
        const int32_t *earlier = self.graph.neighbours + self.graph.starts[rank];
        bool is_deferred = false;
        with.sets[rank] = rank;
        for (int32_t i = 0, count = self.earlier_counts[rank]; i < count; i++) {
            int32_t root = earlier[i] < first ? -1 : find_set(with.sets, earlier[i]);
            if (root < 0 || with.is_deferred[root])
                is_deferred = true;
            else
                self.parent[root] = with.sets[root] = with.sets[earlier[i]] = rank;
        }
        self.parent[rank] = -1;
        with.is_deferred[rank] = is_deferred;
    }
}

static void find_parents(scratch *with, tree *self) {
    int32_t *sets = with->sets;
    for_long_slices(self->graph.starts, self->size, with->workers, adopt_in_slice, with);
    for (int32_t rank = 0; rank < self->size; rank++) {
        if (!with->is_deferred[rank]) continue;
        const int32_t *earlier = self->graph.neighbours + self->graph.starts[rank];
        for (int32_t i = 0; i < self->earlier_counts[rank]; i++) {
            int32_t root = find_set(sets, earlier[i]);
            self->parent[root] = sets[root] = sets[earlier[i]] = rank;
        }
        self->parent[rank] = -1;
    }
}

/* Parents rank above their children, so two sweeps do it: one to size the subtrees, and one to
 * hand each its stretch of the list, from the back. It leaves the sizes in `sets`. */
static void find_postorder(const scratch *with, tree *self) {
    int32_t *sizes = with->sets, *free_end = with->other, roots_end = self->size;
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

enum { SMALLEST_SUBTREE = 32, SUBTREES_FOR_A_WORKER = 4 };

/* The largest that leave enough for all the workers, last first. */
static void choose_subtrees(scratch *with, const tree *self) {
    size_t most = (size_t)self->size / (SUBTREES_FOR_A_WORKER * with->workers);
    for (int32_t end = self->size; end > 0 && with->workers > 1;) {
        int32_t size = with->sets[self->postorder[end - 1]];
        if (size >= SMALLEST_SUBTREE && (size_t)size <= most)
            with->subtrees[with->subtree_count++] = (subtree){end - size, end, {0}};
        end -= (size_t)size <= most ? size : 1;
    }
}

/* A row of L is the union of the paths up to it from its columns in A. So it adds its weight at
 * each of those, and takes it off where a path meets the one before and above itself. A column's
 * height is then the sum over its subtree (Gilbert, Ng and Peyton).
 *
 * This takes off the weight, where the row had a column before. True if it had. */
static inline bool meet(const scratch *with, int32_t *last_columns, int32_t row, int32_t column) {
    int32_t last = last_columns[row] - 1, *sets = with->sets;
    last_columns[row] = column + 1;
    if (last < 0) return false;
    with->counts[sets[last] = find_set(sets, sets[last])] -= with->tree->graph.weights[row];
    return true;
}

static void pass_up(const scratch *with, int32_t column) {
    int32_t parent = with->tree->parent[column];
    if (parent < 0) return;
    with->counts[parent] += with->tree->below[column];
    with->sets[column] = parent;
}

/* Its children are all in. It notes in `border` each new row above `root`. */
static void count_column(const scratch *with, int32_t *last_columns, int32_t column, int32_t root,
                         buffer *border) {
    const graph links = with->tree->graph;
    /* Its own row ends here. */
    int64_t count = last_columns[column] ? -links.weights[column] : 0;
    for (int64_t e = links.starts[column] + with->tree->earlier_counts[column],
                 end = links.starts[column + 1];
         e < end; e++) {
        int32_t row = links.neighbours[e];
        count += links.weights[row];
        if (!meet(with, last_columns, row, column) && row > root)
            buffer_append(border, &row, sizeof row);
    }
    with->tree->below[column] = (int32_t)(with->counts[column] + count);
}

static void count_subtrees(void *context, size_t worker, int32_t first, int32_t end) {
    const scratch with = *(const scratch *)context;
    const int32_t *postorder = with.tree->postorder;
    int32_t *last_columns = with.last_columns + worker * (size_t)with.tree->size;
    for (subtree *own = with.subtrees + first; own < with.subtrees + end; own++) {
        int32_t root = postorder[own->end - 1];
        for (int32_t i = own->first; i < own->end; i++) {
            count_column(&with, last_columns, postorder[i], root, &own->border);
            if (postorder[i] != root) pass_up(&with, postorder[i]);
        }
        if (own->border.failed) return;
        for (size_t b = 0; b < own->border.size / sizeof(int32_t); b++)
            last_columns[((const int32_t *)own->border.bytes)[b]] = 0;
    }
}

/* Each subtree that is done counts as one column, with its border for rows. */
static void count_the_rest(const scratch *with, const tree *self) {
    enum { AHEAD = 8 }; /* points, for one, are scattered about the postorder */
    const graph *links = &self->graph;
    for (int32_t i = 0, left = with->subtree_count; i < self->size; i++) {
        if (self->size - i > 2 * AHEAD) {
            __builtin_prefetch(&links->starts[self->postorder[i + 2 * AHEAD]]);
            __builtin_prefetch(&links->neighbours[links->starts[self->postorder[i + AHEAD]]]);
        }
        if (left && with->subtrees[left - 1].first == i) {
            const subtree *done = &with->subtrees[--left];
            i = done->end - 1;
            for (size_t b = 0; b < done->border.size / sizeof(int32_t); b++)
                meet(with, with->last_columns, ((const int32_t *)done->border.bytes)[b],
                     self->postorder[i]);
        } else {
            count_column(with, with->last_columns, self->postorder[i], self->size, NULL);
        }
        pass_up(with, self->postorder[i]);
    }
}

static aw_status find_heights(scratch *with, tree *self) {
    if (!RAW_ARRAY(with->subtrees, self->size / SMALLEST_SUBTREE)) return out_of_host_memory();
    choose_subtrees(with, self);
    size_t workers = MAX(1, MIN(with->workers, (size_t)with->subtree_count));
    /* Each worker touches little of its part, so this one is better without huge pages. */
    with->last_columns = calloc(workers * (size_t)self->size + 1, sizeof *with->last_columns);
    if (!with->last_columns || !NEW_ARRAY(with->counts, self->size)) return out_of_host_memory();
    for (int32_t rank = 0; rank < self->size; rank++) with->sets[rank] = rank;
    for_lines(NULL, with->subtree_count, workers, count_subtrees, with);
    for (int32_t s = 0; s < with->subtree_count; s++)
        if (with->subtrees[s].border.failed) return out_of_host_memory();
    count_the_rest(with, self);
    return AW_OK;
}

static aw_status build_with(const graph *links, size_t threads, scratch *with, tree *self) {
    int32_t size = self->size;
    if (!RAW_ARRAY(self->parent, size) || !RAW_ARRAY(self->postorder, size) ||
        !RAW_ARRAY(self->below, size) || !RAW_ARRAY(self->earlier_counts, size) ||
        !RAW_ARRAY(with->sets, size) || !RAW_ARRAY(with->other, size) ||
        !NEW_ARRAY(with->is_deferred, size))
        return out_of_host_memory();
    for_lines(NULL, size, workers_for(size, threads), rank_vertices, with);
    TRY(graph_permute(links, self->order, with->other, threads, &self->graph));
    for_lines(self->graph.starts, size, with->workers, put_earlier_first, self);
    find_parents(with, self);
    find_postorder(with, self);
    return find_heights(with, self);
}

aw_status build_tree(const graph *links, size_t threads, tree *self) {
    scratch with = {.tree = self, .workers = workers_for(2 * links->starts[links->size], threads)};
    aw_status status = build_with(links, threads, &with, self);
    for (int32_t s = 0; s < with.subtree_count; s++) buffer_free(&with.subtrees[s].border);
    FREE_ALL(with.sets, with.other, with.is_deferred, with.counts, with.last_columns,
             with.subtrees);
    return status;
}

void tree_free(tree *self) {
    graph_free(&self->graph);
    FREE_ALL(self->order, self->earlier_counts, self->parent, self->postorder, self->below,
             self->top, self->width, self->is_early);
}
