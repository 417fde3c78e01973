#include "cholesky/analysis/graph.h"

#include "cholesky/arrays.h"
#include "cholesky/lines.h"

typedef struct permuting {
    const graph *whole;
    const int32_t *order, *numbers;
    graph *into;
} permuting;

static void copy_vertices(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const permuting *self = context;
    for (int32_t v = first; v < end; v++) {
        self->into->starts[v + 1] = graph_degree(self->whole, self->order[v]);
        self->into->weights[v] = self->whole->weights[self->order[v]];
    }
}

/* The order may be random. So it fetches ahead, and renumbers in a loop that has no branches. */
static void copy_edges(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    enum { AHEAD = 12, BATCH = 512 };
    const permuting *self = context;
    const graph *whole = self->whole;
    const int64_t *starts = self->into->starts;
    int32_t *neighbours = self->into->neighbours;
    for (int32_t v = first, done = first; v < end; v++) {
        if (end - v > 2 * AHEAD) {
            __builtin_prefetch(&whole->starts[self->order[v + 2 * AHEAD]]);
            __builtin_prefetch(&whole->neighbours[whole->starts[self->order[v + AHEAD]]]);
        }
        memcpy(neighbours + starts[v], whole->neighbours + whole->starts[self->order[v]],
               (size_t)(starts[v + 1] - starts[v]) * sizeof *neighbours);
        if (v + 1 < end && starts[v + 1] - starts[done] < BATCH) continue;
        for (int64_t e = starts[done], stop = starts[v + 1]; e < stop; e++)
            neighbours[e] = self->numbers[neighbours[e]];
        done = v + 1;
    }
}

aw_status graph_permute(const graph *whole, const int32_t *order, const int32_t *numbers,
                        size_t threads, graph *self) {
    int32_t size = whole->size;
    *self = (graph){.size = size};
    if (!RAW_ARRAY(self->starts, size + 1) || !RAW_ARRAY(self->weights, size) ||
        !RAW_ARRAY(self->neighbours, whole->starts[size]))
        return out_of_host_memory();
    permuting job = {whole, order, numbers, self};
    for_lines(NULL, size, workers_for(2LL * size, threads), copy_vertices, &job);
    for_lines(self->starts, size, workers_for(add_up(self->starts, size), threads), copy_edges,
              &job);
    return AW_OK;
}

/* A search begins at a vertex of least degree, which is likely to be on the rim. */
static int32_t find_rim(const graph *whole, int32_t count) {
    int32_t best = 0;
    for (int32_t v = 1; v < count; v++)
        if (graph_degree(whole, v) < graph_degree(whole, best)) best = v;
    return best;
}

int32_t graph_search(const graph *whole, int32_t count, int32_t *queue, int32_t *numbers) {
    enum { AHEAD = 8 };
    int32_t found = 0, depth = 0, layer_end = 0, unseen = 0;
    set_to_none(numbers, count);
    for (int32_t v = count; v < whole->size; v++) numbers[v] = v;
    for (int32_t next = 0; found < count; next++) {
        if (next == found) {
            while (numbers[unseen] >= 0) unseen++;
            queue[found] = found ? unseen : find_rim(whole, count);
            numbers[queue[found]] = found;
            found++;
        }
        if (next == layer_end) depth++, layer_end = found;
        /* The caller's numbering may be random, and then each step misses the cache. */
        if (next + 3 * AHEAD < found) {
            __builtin_prefetch(&whole->starts[queue[next + 3 * AHEAD]]);
            __builtin_prefetch(&whole->neighbours[whole->starts[queue[next + 2 * AHEAD]]]);
        }
        int32_t vertex = queue[next];
        for (int64_t e = whole->starts[vertex], end = whole->starts[vertex + 1];
             e < end && found < count; e++) {
            int32_t other = queue[found] = whole->neighbours[e], number = numbers[other];
            numbers[other] = number < 0 ? found : number;
            found += number < 0;
        }
    }
    for (int32_t v = count; v < whole->size; v++) queue[v] = v;
    return depth;
}

void graph_free(graph *self) { FREE_ALL(self->starts, self->neighbours, self->weights); }
