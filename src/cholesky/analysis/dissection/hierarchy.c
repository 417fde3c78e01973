/* The finest level of a hierarchy, and the hierarchies of its parts. */
#include "cholesky/analysis/dissection/hierarchy.h"

#include "base/parallel.h"
#include "cholesky/arrays.h"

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

/* Copying the edges among some of a graph's vertices. */
typedef struct selection {
    const graph *whole; /* or else: */
    const level *from;
    const int32_t *kept;
    const int32_t *numbers; /* the inverse of `kept`, with -1 for the others */
    level *into;
} selection;

static void copy_edges(void *context, size_t begin, size_t end) {
    const selection *self = context;
    const int32_t *numbers = self->numbers;
    level *into = self->into;
    for (size_t v = begin; v < end; v++) {
        int32_t old = self->kept[v], *to = into->neighbours + into->starts[v];
        const int32_t *from = self->whole ? self->whole->neighbours + self->whole->starts[old]
                                          : self->from->neighbours + self->from->starts[old];
        for (int32_t left = degree_of(into, (int32_t)v); left > 0; left--) {
            int32_t number = *to = numbers[*from++];
            to += number >= 0;
        }
        into->ends[v] = (int32_t)(to - into->neighbours);
    }
}

/* Each vertex of the new level has room for all its old edges. */
static void select_edges(selection self, size_t threads) {
    parallel_for((size_t)self.into->size,
                 MIN(threads, (size_t)self.into->edges / EDGES_FOR_A_THREAD), copy_edges, &self);
}

/* A search begins at a vertex of least degree, which is likely to be on the rim. */
static int32_t find_rim(const graph *whole, int32_t count) {
    int32_t best = 0;
    for (int32_t v = 1; v < count; v++)
        if (graph_degree(whole, v) < graph_degree(whole, best)) best = v;
    return best;
}

static int32_t search_breadth_first(const graph *whole, int32_t count, int32_t *queue,
                                    int32_t *numbers) {
    enum { AHEAD = 8 };
    int32_t found = 0, depth = 0, layer_end = 0, unseen = 0;
    set_to_none(numbers, whole->size);
    for (int32_t next = 0; next < count; next++) {
        if (next == found) {
            while (numbers[unseen] >= 0) unseen++;
            queue[found] = found ? unseen : find_rim(whole, count);
            numbers[queue[found]] = found;
            found++;
        }
        if (next == layer_end) depth++, layer_end = found;
        /* The caller's numbering may be random, and then each step misses the cache three times. */
        if (next + 3 * AHEAD < found) {
            __builtin_prefetch(&whole->starts[queue[next + 3 * AHEAD]]);
            __builtin_prefetch(&whole->neighbours[whole->starts[queue[next + 2 * AHEAD]]]);
        }
        int32_t vertex = queue[next];
        for (int64_t e = whole->starts[vertex]; e < whole->starts[vertex + 1]; e++) {
            int32_t other = whole->neighbours[e];
            if (other < count && numbers[other] < 0) numbers[other] = found, queue[found++] = other;
        }
    }
    return depth;
}

aw_status hierarchy_begin(const graph *whole, int32_t count, size_t threads, int32_t *vertices,
                          int32_t *depth, hierarchy *self) {
    *self = (hierarchy){0};
    int32_t *numbers;
    level *finest = hierarchy_add_level(self, count, whole->starts[count]);
    if (!finest || !RAW_ARRAY(numbers, whole->size)) return out_of_host_memory();
    *depth = search_breadth_first(whole, count, vertices, numbers);
    for (int32_t v = 0, edges = 0; v < count; v++) {
        finest->starts[v] = edges;
        finest->ends[v] = edges += graph_degree(whole, vertices[v]);
        self->weight += finest->weights[v] = whole->weights[vertices[v]];
    }
    select_edges((selection){whole, NULL, vertices, numbers, finest}, threads);
    free(numbers);
    return AW_OK;
}

static level *select_level(const level *from, const int32_t *kept, int32_t count,
                           const int32_t *numbers, size_t threads, hierarchy *self) {
    int64_t room = 0;
    for (int32_t v = 0; v < count; v++) room += degree_of(from, kept[v]);
    level *into = hierarchy_add_level(self, count, room);
    if (!into) return NULL;
    for (int32_t v = 0, edges = 0; v < count; v++) {
        into->starts[v] = edges;
        into->ends[v] = edges += degree_of(from, kept[v]);
    }
    select_edges((selection){NULL, from, kept, numbers, into}, threads);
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
