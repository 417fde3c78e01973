/* From the caller's blocks to stages and a graph of supervariables. */
#include "cholesky/analysis/analysis.h"

#include <inttypes.h>

#define bad_option(format, ...) invalid("aw_cholesky_analyze: " format, __VA_ARGS__)

/* For each block. */
typedef struct scratch {
    int32_t *stages, *ranks, *marks;
} scratch;

static aw_status read_stages(const aw_cholesky_options *options, int32_t size, int32_t *stages) {
    int32_t rest = (int32_t)options->range_count;
    for (int32_t block = 0; block < size; block++) stages[block] = rest;
    for (int32_t r = 0; r < rest; r++) {
        aw_range range = options->ranges[r];
        if (range.first < 0 || range.end < range.first || range.end > size)
            return bad_option("ranges[%d], from %" PRId64 " to %" PRId64
                              ", is not within %d blocks",
                              r, range.first, range.end, size);
        for (int64_t block = range.first; block < range.end; block++) {
            if (stages[block] != rest)
                return bad_option("ranges[%d] and ranges[%d] overlap at block %" PRId64,
                                  stages[block], r, block);
            stages[block] = r;
        }
    }
    for (int64_t i = 0; i < options->kept_count; i++) {
        int64_t block = options->kept_last[i];
        if (block < 0 || block >= size)
            return bad_option("kept_last[%" PRId64 "] is %" PRId64 ", outside %d blocks", i, block,
                              size);
        if (stages[block] != rest)
            return bad_option("kept_last names block %" PRId64 "%s", block,
                              stages[block] < rest ? ", which is in a range" : " twice");
        stages[block] = rest + 1;
    }
    return AW_OK;
}

static aw_status read_ranks(const int64_t *order, int32_t size, int32_t *ranks) {
    set_to_none(ranks, size);
    for (int32_t rank = 0; rank < size; rank++) {
        int64_t block = order ? order[rank] : rank;
        if (block < 0 || block >= size)
            return bad_option("order[%d] is %" PRId64 ", outside %d blocks", rank, block, size);
        if (ranks[block] >= 0) return bad_option("order names block %" PRId64 " twice", block);
        ranks[block] = rank;
    }
    return AW_OK;
}

/* A block's neighbours are in its line and in the transpose's, perhaps in both. */
typedef struct list {
    const int32_t *items;
    int64_t count;
} list;

static list neighbours(const pattern *matrix, int32_t block, int half) {
    const int64_t *starts = half ? matrix->cross_starts : matrix->starts;
    const int32_t *items = half ? matrix->cross_lines : matrix->indices;
    return (list){items + starts[block], starts[block + 1] - starts[block]};
}

/* Marks the block and its neighbours with its number. Gives how many they are, and how many of
 * them the block before had marked. */
static int32_t mark_neighbours(const pattern *matrix, int32_t block, int32_t *marks,
                               int32_t *shared) {
    int32_t count = 1, common = marks[block] == block - 1;
    marks[block] = block;
    for (int half = 0; half < 2; half++) {
        list near = neighbours(matrix, block, half);
        for (int64_t i = 0; i < near.count; i++) {
            int32_t *mark = &marks[near.items[i]];
            count += *mark != block;
            common += *mark == block - 1;
            *mark = block;
        }
    }
    *shared = common;
    return count;
}

/* Gives a bound on the edges among the supervariables. */
static int64_t find_runs(const pattern *matrix, const scratch *blocks, supervariables *self) {
    int32_t count = 0, previous = 0;
    int64_t edges = 0;
    set_to_none(blocks->marks, matrix->size);
    for (int32_t block = 0; block < matrix->size; block++) {
        int32_t shared, degree = mark_neighbours(matrix, block, blocks->marks, &shared);
        bool joins = block > 0 && shared == degree && degree == previous &&
                     blocks->stages[block] == blocks->stages[block - 1] &&
                     blocks->ranks[block] == blocks->ranks[block - 1] + 1;
        if (!joins) {
            self->first_blocks[count++] = block;
            edges += degree - 1;
        }
        self->of_block[block] = count - 1;
        previous = degree;
    }
    self->first_blocks[count] = matrix->size;
    self->graph.size = count;
    return edges;
}

static void connect_supervariables(const pattern *matrix, const scratch *blocks,
                                   supervariables *self) {
    graph *links = &self->graph;
    int64_t edges = 0;
    set_to_none(blocks->marks, links->size);
    for (int32_t vertex = 0; vertex < links->size; vertex++) {
        blocks->marks[vertex] = vertex;
        for (int half = 0; half < 2; half++) {
            list near = neighbours(matrix, self->first_blocks[vertex], half);
            for (int64_t i = 0; i < near.count; i++) {
                int32_t other = self->of_block[near.items[i]];
                if (blocks->marks[other] != vertex) links->neighbours[edges++] = other;
                blocks->marks[other] = vertex;
            }
        }
        links->starts[vertex + 1] = edges;
        links->weights[vertex] =
            first_row_of(matrix, self, vertex + 1) - first_row_of(matrix, self, vertex);
        self->stages[vertex] = blocks->stages[self->first_blocks[vertex]];
        for (int32_t r = 0; r < links->weights[vertex]; r++)
            self->of_row[first_row_of(matrix, self, vertex) + r] = vertex;
    }
}

/* Like a point among cameras. No two such supervariables are neighbours. */
static bool is_outlying(const supervariables *self, int32_t vertex) {
    const graph *links = &self->graph;
    if (self->stages[vertex] != 0 || links->weights[vertex] > PRODUCT_WIDTH) return false;
    int64_t degree = links->starts[vertex + 1] - links->starts[vertex];
    for (int64_t e = links->starts[vertex]; e < links->starts[vertex + 1]; e++) {
        int32_t other = links->neighbours[e];
        if (links->starts[other + 1] - links->starts[other] < 2 * degree) return false;
    }
    return true;
}

/* Any ordering would take them first, and would spend most of its time on finding that out. */
static bool detect_range(supervariables *self) {
    enum { FEWEST = 50 };
    int32_t size = self->graph.size, count = 0;
    for (int32_t vertex = 0; vertex < size; vertex++) count += is_outlying(self, vertex);
    if (count < FEWEST || count < size - count || count == size) return false;
    for (int32_t vertex = 0; vertex < size; vertex++)
        self->stages[vertex] += !is_outlying(self, vertex);
    return true;
}

static aw_status sort_by_stage(const pattern *matrix, const int64_t *order, plan *self) {
    supervariables *all = &self->supervariables;
    int64_t *ends;
    if (!NEW_ARRAY(self->cut_rows, self->stage_count + 1) ||
        !NEW_ARRAY(ends, self->stage_count + 1))
        return out_of_host_memory();
    for (int32_t vertex = 0; vertex < all->graph.size; vertex++) {
        ends[all->stages[vertex] + 1]++;
        self->cut_rows[all->stages[vertex] + 1] += all->graph.weights[vertex];
    }
    for (int32_t s = 0; s < self->stage_count; s++) self->cut_rows[s + 1] += self->cut_rows[s];
    open_buckets(ends, self->stage_count);
    for (int32_t rank = 0; rank < matrix->size; rank++) {
        int64_t block = order ? order[rank] : rank;
        int32_t vertex = all->of_block[block];
        if (all->first_blocks[vertex] == block)
            all->order[ends[all->stages[vertex] + 1]++] = vertex;
    }
    free(ends);
    return AW_OK;
}

static aw_status find_with(const pattern *matrix, const aw_cholesky_options *options,
                           const scratch *blocks, plan *self) {
    supervariables *all = &self->supervariables;
    TRY(read_stages(options, matrix->size, blocks->stages));
    TRY(read_ranks(options->order, matrix->size, blocks->ranks));
    if (!NEW_ARRAY(all->first_blocks, matrix->size + 1) || !NEW_ARRAY(all->of_block, matrix->size))
        return out_of_host_memory();
    int64_t edges = find_runs(matrix, blocks, all);
    int32_t size = all->graph.size;
    if (!NEW_ARRAY(all->graph.starts, size + 1) || !NEW_ARRAY(all->graph.neighbours, edges) ||
        !NEW_ARRAY(all->graph.weights, size) || !NEW_ARRAY(all->stages, size) ||
        !NEW_ARRAY(all->order, size) || !NEW_ARRAY(all->of_row, self->size))
        return out_of_host_memory();
    connect_supervariables(matrix, blocks, all);

    bool may_detect = !options->range_count && options->ordering < AW_ORDER_NATURAL &&
                      !(options->flags & AW_CHOLESKY_NO_RANGE_DETECTION);
    int32_t ranges = may_detect ? detect_range(all) : (int32_t)options->range_count;
    self->stage_count = ranges + 1 + (options->kept_count > 0);
    self->factored_stages = self->stage_count - ((options->flags & AW_CHOLESKY_PARTIAL) != 0);
    return sort_by_stage(matrix, options->order, self);
}

aw_status find_supervariables(const pattern *matrix, const aw_cholesky_options *options,
                              plan *self) {
    int64_t size = matrix->size;
    int32_t *memory;
    if (!NEW_ARRAY(memory, 3 * size)) return out_of_host_memory();
    scratch blocks = {memory, memory + size, memory + 2 * size};
    aw_status status = find_with(matrix, options, &blocks, self);
    free(memory);
    return status;
}
