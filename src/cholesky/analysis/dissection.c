/* Nested dissection on many threads. A piece is a range of the order. Cutting it rearranges that
 * range alone, into smaller pieces and then their separator, so the schedule changes nothing. */
#include "base/os/os.h"
#include "base/parallel.h"
#include "cholesky/analysis/metis.h"
#include "cholesky/analysis/minimum_degree.h"

#include <stdlib.h>

/* Minimum degree makes long chains of pivots, so it gets only pieces of up to this many rows. */
enum { LEAF_ROWS = 128 };

/* Waking a thread pays from about this many vertices and edges. */
enum { WORK_PER_THREAD = 1024 };

enum { SIZE_CLASSES = 32 };

typedef struct piece {
    struct piece *next;
    int32_t *vertices;
    int32_t count;
    bool is_leaf;
} piece;

typedef struct dissection {
    const graph *whole;
    os_mutex lock;
    os_condition changed;
    piece *waiting[SIZE_CLASSES]; /* the largest first: they have the longest way to go */
    size_t unfinished;
    outcome failure;
} dissection;

static aw_status post(dissection *self, int32_t *vertices, int32_t count, bool is_leaf) {
    if (count <= 1) return AW_OK;
    piece *added = malloc(sizeof *added);
    if (!added) return out_of_host_memory();
    piece **list = &self->waiting[__builtin_clz((unsigned)count)];
    os_lock(&self->lock);
    *added = (piece){*list, vertices, count, is_leaf};
    *list = added;
    self->unfinished++;
    os_unlock(&self->lock);
    os_wake_one(&self->changed);
    return AW_OK;
}

/* NULL when all is done. */
static piece *take(dissection *self) {
    piece *taken = NULL;
    os_lock(&self->lock);
    while (!taken && self->unfinished && self->failure.status == AW_OK) {
        piece **list = self->waiting;
        while (!*list && list < &self->waiting[SIZE_CLASSES - 1]) list++;
        taken = *list;
        if (taken)
            *list = taken->next;
        else
            os_wait(&self->changed, &self->lock);
    }
    os_unlock(&self->lock);
    return taken;
}

static void finish(dissection *self, aw_status status) {
    os_lock(&self->lock);
    if (status != AW_OK && self->failure.status == AW_OK) self->failure = outcome_keep(status);
    if (--self->unfinished == 0 || status != AW_OK) os_wake_all(&self->changed);
    os_unlock(&self->lock);
}

typedef struct group {
    int32_t start, count;
    int64_t weight;
} group;

/* Sorts the vertices by label. Those of one label keep their order, and so their locality. */
static void gather(const subgraph *part, const int32_t *labels, group *groups, int32_t group_count,
                   int32_t *vertices) {
    for (int32_t v = 0; v < part->size; v++) {
        groups[labels[v]].count++;
        groups[labels[v]].weight += part->weights[v];
    }
    for (int32_t g = 0, end = 0; g < group_count; g++) groups[g].start = end += groups[g].count;
    for (int32_t v = part->size; v-- > 0;) vertices[--groups[labels[v]].start] = part->vertices[v];
}

static aw_status post_group(dissection *self, int32_t *vertices, group found) {
    return post(self, vertices + found.start, found.count, found.weight <= LEAF_ROWS);
}

static aw_status split_components(dissection *self, const subgraph *part, const int32_t *labels,
                                  int32_t count, int32_t *vertices) {
    group *components = calloc((size_t)count, sizeof *components);
    if (!components) return out_of_host_memory();
    gather(part, labels, components, count, vertices);
    aw_status status = AW_OK;
    for (int32_t c = 0; c < count && status == AW_OK; c++)
        status = post_group(self, vertices, components[c]);
    free(components);
    return status;
}

static aw_status split_at_separator(dissection *self, const subgraph *part, int32_t *parts,
                                    int32_t *vertices) {
    TRY(find_separator(part, parts));
    group groups[PART_COUNT] = {0};
    gather(part, parts, groups, PART_COUNT, vertices);
    group left = groups[LEFT_PART], right = groups[RIGHT_PART];

    /* Nearly dense graphs have no useful cut, and peeling them would take quadratic time. */
    bool is_peeling = MAX(left.count, right.count) > part->size - part->size / 16 &&
                      MAX(left.weight, right.weight) > part->weight - part->weight / 16;
    if (!left.count || !right.count || is_peeling) return post(self, vertices, part->size, true);
    TRY(post_group(self, vertices, left));
    return post_group(self, vertices, right);
}

static aw_status split(dissection *self, const subgraph *part, int32_t *vertices) {
    int32_t *labels = malloc((size_t)part->size * sizeof *labels);
    if (!labels) return out_of_host_memory();
    int32_t components = subgraph_label_components(part, labels);
    aw_status status = components > 1 ? split_components(self, part, labels, components, vertices)
                                      : split_at_separator(self, part, labels, vertices);
    free(labels);
    return status;
}

static aw_status process(dissection *self, const piece *next, int32_t *marks) {
    if (!marks) return out_of_host_memory();
    if (next->is_leaf)
        return reorder_by_minimum_degree(self->whole, next->vertices, next->count, marks);
    subgraph part;
    TRY(subgraph_create(self->whole, next->vertices, next->count, WITHOUT_HALO, marks, &part));
    aw_status status = split(self, &part, next->vertices);
    subgraph_destroy(&part);
    return status;
}

static void work(void *context, size_t begin UNUSED, size_t end UNUSED) {
    dissection *self = context;
    int32_t *marks = calloc((size_t)self->whole->size, sizeof *marks);
    for (piece *next; (next = take(self)); free(next)) finish(self, process(self, next, marks));
    free(marks);
}

aw_status order_by_dissection(const graph *self, int32_t count, size_t threads, int32_t *order) {
    TRY(load_metis());
    group all = {.count = count};
    for (int32_t v = 0; v < count; v++) {
        order[v] = v;
        all.weight += self->weights[v];
    }
    if (count <= 1) return AW_OK;

    dissection run = {.whole = self, .lock = OS_MUTEX_INIT, .changed = OS_CONDITION_INIT};
    TRY(post_group(&run, order, all));
    threads = MAX(1, MIN(threads, (size_t)(count + self->starts[count]) / WORK_PER_THREAD));
    parallel_for(threads, threads, work, &run);

    for (size_t c = 0; c < SIZE_CLASSES; c++)
        for (piece *left; (left = run.waiting[c]); free(left)) run.waiting[c] = left->next;
    aw_status status = outcome_report(&run.failure);
    free(run.failure.message);
    return status;
}
