/* The graph of the supervariables, from the pattern. It reads each entry twice, in order, and all
 * else that it does is in proportion to the supervariables and their edges.
 *
 * It looks at one half of each line: the indices below the line's own, or those above. In the lower
 * halves, blocks b - 1 and b have the same neighbours if line b is line b - 1 with b - 1 added, and
 * every later line lists both or neither. */
#include "cholesky/analysis/analysis.h"

#include "base/parallel.h"

typedef struct list {
    const int32_t *items;
    int64_t count;
} list;

/* Each edge as seen from one end. */
typedef struct edge {
    int32_t from, to;
} edge;

typedef struct compression {
    const pattern *matrix;
    /* Sorted lines whose chosen halves have each edge once. */
    const int64_t *starts;
    const int32_t *indices;
    bool is_upper;
    int64_t *folded_starts; /* what those two point to, if the pattern's own will not do */
    int32_t *folded_indices;

    atomic_bool *begins_run;
    supervariables *into;
    int64_t *edge_starts; /* for each supervariable: the edges in its half */
    edge *edges;
    int64_t *ends; /* for each supervariable: its next neighbour from another's half */
    size_t parts;
} compression;

/* Moves each entry that is read into the lower half, for a pattern that has some in each. */
static aw_status fold(compression *self) {
    const pattern *matrix = self->matrix;
    int64_t *starts;
    if (!NEW_ARRAY(self->folded_starts, matrix->size + 1) ||
        !RAW_ARRAY(self->folded_indices, matrix->starts[matrix->size]))
        return out_of_host_memory();
    self->starts = starts = self->folded_starts;
    self->indices = self->folded_indices;
    for (int is_filling = 0; is_filling < 2; is_filling++) {
        if (is_filling) open_buckets(starts, matrix->size);
        for (int32_t line = 0; line < matrix->size; line++) {
            for (int64_t e = matrix->starts[line]; e < matrix->starts[line + 1]; e++) {
                if (matrix->is_ignored[e]) continue;
                int64_t at = starts[MAX(line, matrix->indices[e]) + 1]++;
                if (is_filling) self->folded_indices[at] = MIN(line, matrix->indices[e]);
            }
        }
    }
    for (int32_t line = 0; line < matrix->size; line++)
        sort_ascending(self->folded_indices + starts[line], starts[line + 1] - starts[line]);
    return AW_OK;
}

static list half_of(const compression *self, int32_t line) {
    const int32_t *items = self->indices + self->starts[line];
    int64_t count = self->starts[line + 1] - self->starts[line];
    if (self->is_upper) {
        int64_t skipped = count_less(items, count, line + 1);
        return (list){items + skipped, count - skipped};
    }
    if (count && items[count - 1] <= line) return (list){items, count - (items[count - 1] == line)};
    return (list){items, count_less(items, count, line)};
}

static bool continues(const compression *self, list before, list own, int32_t line) {
    list longer = self->is_upper ? before : own, shorter = self->is_upper ? own : before;
    if (longer.count != shorter.count + 1) return false;
    if (self->is_upper ? *longer.items++ != line : longer.items[shorter.count] != line - 1)
        return false;
    return !memcmp(longer.items, shorter.items, (size_t)shorter.count * sizeof *shorter.items);
}

/* Writing only the first time keeps the threads from taking cache lines from one another. */
static void begin_run(atomic_bool *flag) {
    if (!atomic_load_explicit(flag, memory_order_relaxed))
        atomic_store_explicit(flag, true, memory_order_relaxed);
}

static void find_run_starts(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const compression *self = context;
    atomic_bool *begins_run = self->begins_run;
    list before = half_of(self, MAX(0, first - 1)), own;
    for (int32_t line = first; line < end; line++, before = own) {
        own = half_of(self, line);
        if (!line || !continues(self, before, own, line)) begin_run(&begins_run[line]);
        for (int64_t i = 0; i < own.count; i++) {
            int32_t index = own.items[i];
            while (i + 1 < own.count && own.items[i + 1] == own.items[i] + 1) i++;
            if (index != line + 1) begin_run(&begins_run[index]);
            if (own.items[i] + 1 != line) begin_run(&begins_run[own.items[i] + 1]);
        }
    }
}

static aw_status number_runs(const compression *self) {
    supervariables *all = self->into;
    int32_t size = self->matrix->size, count = 0;
    if (!RAW_ARRAY(all->first_blocks, size + 1) || !RAW_ARRAY(all->of_block, size))
        return out_of_host_memory();
    for (int32_t block = 0; block < size; block++) {
        all->first_blocks[count] = block;
        count += atomic_load_explicit(&self->begins_run[block], memory_order_relaxed);
        all->of_block[block] = count - 1;
    }
    all->first_blocks[count] = size;
    all->graph.size = count;
    return AW_OK;
}

/* Lists them if `edges` is not NULL, and gives their count. */
static int64_t edges_in_half(const compression *self, int32_t vertex, edge *edges) {
    const supervariables *all = self->into;
    list own = half_of(self, self->is_upper ? all->first_blocks[vertex + 1] - 1
                                            : all->first_blocks[vertex]);
    if (all->graph.size == self->matrix->size) {
        for (int64_t i = 0; i < own.count && edges; i++) edges[i] = (edge){vertex, own.items[i]};
        return own.count;
    }
    int64_t count = 0;
    for (int64_t i = 0, last = -1; i < own.count; i++) {
        int32_t other = all->of_block[own.items[i]];
        count += other != last;
        if (edges) edges[count - 1] = (edge){vertex, other};
        last = other;
    }
    return count;
}

/* It takes a slice of the blocks, since their lines tell the work. */
static void measure_vertices(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const compression *self = context;
    supervariables *all = self->into;
    for (int32_t vertex = first ? all->of_block[first - 1] + 1 : 0;
         vertex <= all->of_block[end - 1]; vertex++) {
        self->edge_starts[vertex + 1] = all->graph.starts[vertex + 1] =
            edges_in_half(self, vertex, NULL);
        int32_t row = first_row_of(self->matrix, all, vertex);
        all->graph.weights[vertex] = first_row_of(self->matrix, all, vertex + 1) - row;
        for (int32_t r = 0; r < all->graph.weights[vertex]; r++) all->of_row[row + r] = vertex;
    }
}

static void list_edges(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const compression *self = context;
    for (int32_t vertex = first; vertex < end; vertex++)
        edges_in_half(self, vertex, self->edges + self->edge_starts[vertex]);
}

/* Each vertex lists its neighbours in ascending order. */
static void copy_own_halves(void *context, size_t worker UNUSED, int32_t first, int32_t end) {
    const compression *self = context;
    const graph *links = &self->into->graph;
    for (int32_t vertex = first; vertex < end; vertex++) {
        int64_t start = self->edge_starts[vertex], count = self->edge_starts[vertex + 1] - start;
        int64_t to = self->is_upper ? links->starts[vertex + 1] - count : links->starts[vertex];
        for (int64_t i = 0; i < count; i++) links->neighbours[to + i] = self->edges[start + i].to;
        self->ends[vertex] = links->starts[vertex] + (self->is_upper ? 0 : count);
    }
}

/* Each thread reads all the edges and takes those to its own vertices, so none needs a lock. It
 * counts them, or once there is room it lists them. */
static void transpose_parts(void *context, size_t begin, size_t end) {
    enum { BATCH = 256 };
    const compression *self = context;
    const graph *links = &self->into->graph;
    size_t size = (size_t)links->size;
    uint32_t first = (uint32_t)(size * begin / self->parts);
    uint32_t span = (uint32_t)(size * end / self->parts) - first;
    for (int64_t e = 0, total = self->edge_starts[size]; e < total;) {
        edge taken[BATCH];
        int32_t count = 0;
        for (int64_t stop = MIN(e + BATCH, total); e < stop; e++) {
            taken[count] = self->edges[e];
            count += (uint32_t)self->edges[e].to - first < span;
        }
        for (int32_t i = 0; i < count; i++) {
            if (self->ends)
                links->neighbours[self->ends[taken[i].to]++] = taken[i].from;
            else
                links->starts[taken[i].to + 1]++;
        }
    }
}

static aw_status connect(compression *self, size_t threads) {
    enum { MOST_PARTS = 8 }; /* with more, reading all the edges takes the longer */
    supervariables *all = self->into;
    graph *links = &all->graph;
    int32_t size = links->size, rows = self->matrix->first_rows[self->matrix->size];
    if (!RAW_ARRAY(links->starts, size + 1) || !RAW_ARRAY(links->weights, size) ||
        !RAW_ARRAY(all->of_row, rows) || !RAW_ARRAY(self->edge_starts, size + 1))
        return out_of_host_memory();
    for_lines(self->starts, self->matrix->size, workers_for(4LL * rows, threads), measure_vertices,
              self);
    int64_t edges = add_up(self->edge_starts, size);
    if (!RAW_ARRAY(self->edges, edges) || !RAW_ARRAY(links->neighbours, 2 * edges))
        return out_of_host_memory();
    size_t workers = workers_for(2 * edges, threads);
    for_lines(self->edge_starts, size, workers, list_edges, self);
    self->parts = MIN(workers, MOST_PARTS);
    parallel_for(self->parts, self->parts, transpose_parts, self);
    add_up(links->starts, size);
    if (!RAW_ARRAY(self->ends, size)) return out_of_host_memory();
    for_lines(self->edge_starts, size, workers, copy_own_halves, self);
    parallel_for(self->parts, self->parts, transpose_parts, self);
    return AW_OK;
}

static aw_status compress(compression *self, size_t threads) {
    const pattern *matrix = self->matrix;
    if (matrix->reads_lower_indices && matrix->reads_higher_indices)
        TRY(fold(self));
    else
        self->is_upper = matrix->reads_higher_indices;
    for_lines(self->starts, matrix->size, workers_for(self->starts[matrix->size], threads),
              find_run_starts, self);
    TRY(number_runs(self));
    return connect(self, threads);
}

aw_status compress_pattern(const pattern *matrix, atomic_bool *begins_run, size_t threads,
                           supervariables *into) {
    compression self = {matrix, matrix->starts, matrix->sorted, .begins_run = begins_run,
                        .into = into};
    aw_status status = compress(&self, threads);
    FREE_ALL(self.folded_starts, self.folded_indices, self.edge_starts, self.edges, self.ends);
    return status;
}
