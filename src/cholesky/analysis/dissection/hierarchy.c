/* The finest level of a hierarchy, and the hierarchies of its parts. */
#include "cholesky/analysis/dissection/hierarchy.h"

#include "cholesky/arrays.h"
#include "cholesky/lines.h"

level *hierarchy_add_level(hierarchy *self, int32_t size, int64_t edges) {
    int32_t *memory;
    size_t n = (size_t)size;
    if (!RAW_ARRAY(memory, 4 * n + (size_t)edges)) return NULL;
    level *added = &self->levels[self->level_count++];
    *added = (level){.size = size,
                     .edges = (int32_t)edges,
                     .starts = memory,
                     .ends = memory + n,
                     .weights = memory + 2 * n,
                     .clusters = memory + 3 * n,
                     .neighbours = memory + 4 * n};
    return added;
}

void hierarchy_free(hierarchy *self) {
    while (self->level_count) free(self->levels[--self->level_count].starts);
}

typedef struct copying {
    const graph *whole;
    level *into;
} copying;

static void copy_inner_edges(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const graph *whole = ((const copying *)context)->whole;
    const level into = *((const copying *)context)->into;
    for (int32_t v = first; v < end; v++) {
        int32_t at = into.starts[v] = (int32_t)whole->starts[v];
        for (int64_t e = at, stop = whole->starts[v + 1]; e < stop; e++) {
            into.neighbours[at] = whole->neighbours[e];
            at += whole->neighbours[e] < into.size;
        }
        into.ends[v] = at;
        into.weights[v] = whole->weights[v];
    }
}

aw_status hierarchy_begin(const graph *whole, int32_t count, size_t threads, hierarchy *self) {
    *self = (hierarchy){0};
    level *finest = hierarchy_add_level(self, count, whole->starts[count]);
    if (!finest) return out_of_host_memory();
    for (int32_t v = 0; v < count; v++) self->weight += whole->weights[v];
    for_lines(whole->starts, count, workers_for(finest->edges, threads), copy_inner_edges,
              &(copying){whole, finest});
    return AW_OK;
}

/* Copying the edges among some of a level's vertices. */
typedef struct selection {
    const level *from;
    const int32_t *kept;
    const int32_t *numbers; /* the inverse of `kept`, with -1 for the others */
    level *into;
} selection;

static void select_edges(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const selection self = *(const selection *)context;
    const level from = *self.from, into = *self.into;
    for (int32_t v = first, at = into.starts[first]; v < end; v++) {
        into.starts[v] = at;
        for (int32_t e = from.starts[self.kept[v]], stop = from.ends[self.kept[v]]; e < stop; e++) {
            int32_t number = into.neighbours[at] = self.numbers[from.neighbours[e]];
            at += number >= 0;
        }
        into.ends[v] = at;
    }
}

/* A slice of the new level has room for all its old edges. */
static level *select_level(const level *from, const int32_t *kept, int32_t count,
                           const int32_t *numbers, size_t threads, hierarchy *self) {
    int32_t room = 0;
    for (int32_t v = 0; v < count; v++) room += degree_of(from, kept[v]);
    level *into = hierarchy_add_level(self, count, room);
    if (!into) return NULL;
    selection job = {from, kept, numbers, into};
    size_t workers = workers_for(room, threads);
    into->starts[0] = 0;
    for (int32_t v = 1; v < count && workers > 1; v++)
        into->starts[v] = into->starts[v - 1] + degree_of(from, kept[v - 1]);
    if (workers > 1)
        for_lines(NULL, count, workers, select_edges, &job);
    else
        select_edges(&job, 0, 0, count);
    return into;
}

/* Replaces the kept vertices by their clusters, and gives the count of those. */
static int32_t keep_clusters(const level *from, int32_t cluster_count, int32_t *kept,
                             int32_t *numbers, level *into) {
    int32_t count = 0;
    set_to_none(numbers, cluster_count);
    for (int32_t v = 0; v < into->size; v++) {
        int32_t cluster = kept[count] = from->clusters[kept[v]];
        bool is_new = numbers[cluster] < 0;
        into->clusters[v] = numbers[cluster] = is_new ? count : numbers[cluster];
        count += is_new;
    }
    return count;
}

/* A cluster that the cut went through keeps its edges, though its members on this side may have
 * lost them. That is harmless, and far cheaper than finding out. */
aw_status hierarchy_restrict(const hierarchy *whole, const uint8_t *sides, uint8_t side,
                             size_t threads, hierarchy *self) {
    self->level_count = 0;
    self->weight = 0;
    const level *from = whole->levels;
    int32_t *numbers, count = 0;
    if (!RAW_ARRAY(numbers, 2 * (int64_t)from->size)) return out_of_host_memory();
    int32_t *kept = numbers + from->size;
    for (int32_t v = 0; v < from->size; v++) {
        kept[count] = v;
        numbers[v] = sides[v] == side ? count : -1;
        count += sides[v] == side;
    }
    level *into = select_level(from, kept, count, numbers, threads, self);
    for (int32_t v = 0; into && v < count; v++)
        self->weight += into->weights[v] = from->weights[kept[v]];
    while (into && count > COARSEST_SIZE && self->level_count < whole->level_count) {
        const level *finer = into;
        count = keep_clusters(from, from[1].size, kept, numbers, into);
        into = select_level(++from, kept, count, numbers, threads, self);
        if (!into) break;
        memset(into->weights, 0, (size_t)count * sizeof *into->weights);
        for (int32_t v = 0; v < finer->size; v++)
            into->weights[finer->clusters[v]] += finer->weights[v];
    }
    free(numbers);
    return into ? AW_OK : out_of_host_memory();
}
