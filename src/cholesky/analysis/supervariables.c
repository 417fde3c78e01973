/* From the caller's blocks to stages and a graph of supervariables. */
#include "cholesky/analysis/analysis.h"

#include <inttypes.h>

#define bad_option(format, ...) invalid("aw_cholesky_analyze: " format, __VA_ARGS__)

/* For each block. */
typedef struct scratch {
    int32_t *stages, *ranks; /* NULL if all are in one stage, or in their own order */
    atomic_bool *begins_run;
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
        int64_t block = order[rank];
        if (block < 0 || block >= size)
            return bad_option("order[%d] is %" PRId64 ", outside %d blocks", rank, block, size);
        if (ranks[block] >= 0) return bad_option("order names block %" PRId64 " twice", block);
        ranks[block] = rank;
    }
    return AW_OK;
}

static aw_status read_options(const aw_cholesky_options *options, int32_t size, scratch *blocks) {
    if (!NEW_ARRAY(blocks->begins_run, size + 1)) return out_of_host_memory();
    if (options->range_count || options->kept_count) {
        if (!RAW_ARRAY(blocks->stages, size)) return out_of_host_memory();
        TRY(read_stages(options, size, blocks->stages));
        for (int32_t b = 1; b < size; b++)
            if (blocks->stages[b] != blocks->stages[b - 1]) blocks->begins_run[b] = true;
    }
    if (options->order) {
        if (!RAW_ARRAY(blocks->ranks, size)) return out_of_host_memory();
        TRY(read_ranks(options->order, size, blocks->ranks));
        for (int32_t b = 1; b < size; b++)
            if (blocks->ranks[b] != blocks->ranks[b - 1] + 1) blocks->begins_run[b] = true;
    }
    return AW_OK;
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
    for (int32_t vertex = 0; vertex < size && vertex - count <= size / 2; vertex++)
        count += self->order[vertex] = is_outlying(self, vertex); /* which is not in use yet */
    if (count < FEWEST || count < size - count || count == size) return false;
    for (int32_t vertex = 0; vertex < size; vertex++) self->stages[vertex] += !self->order[vertex];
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
    for (int32_t rank = 0; rank < (order ? matrix->size : all->graph.size); rank++) {
        int32_t vertex = order ? all->of_block[order[rank]] : rank;
        if (!order || all->first_blocks[vertex] == order[rank])
            all->order[ends[all->stages[vertex] + 1]++] = vertex;
    }
    free(ends);
    return AW_OK;
}

/* So that each is free to move behind its partner. */
static void set_weak_blocks_apart(const pattern *matrix, const int32_t *partners,
                                  atomic_bool *begins_run) {
    for (int32_t block = 0; block < matrix->size; block++)
        for (int32_t row = matrix->first_rows[block]; row < matrix->first_rows[block + 1]; row++)
            if (partners[row] != NOT_WEAK) begins_run[block] = begins_run[block + 1] = true;
}

static aw_status find_with(const pattern *matrix, const aw_cholesky_options *options,
                           scratch *blocks, plan *self) {
    supervariables *all = &self->supervariables;
    TRY(read_options(options, matrix->size, blocks));
    bool finds_order = options->ordering < AW_ORDER_NATURAL;
    if (finds_order && options->kind == AW_MATRIX_SYMMETRIC)
        TRY(find_partners(matrix, options, blocks->stages, &all->partners));
    if (all->partners) set_weak_blocks_apart(matrix, all->partners, blocks->begins_run);
    TRY(compress_pattern(matrix, blocks->begins_run, self->threads, all));
    int32_t size = all->graph.size;
    if (!NEW_ARRAY(all->stages, size) || !RAW_ARRAY(all->order, size)) return out_of_host_memory();
    for (int32_t vertex = 0; vertex < size && blocks->stages; vertex++)
        all->stages[vertex] = blocks->stages[all->first_blocks[vertex]];

    bool may_detect = !options->range_count && finds_order && !all->partners &&
                      !(options->flags & AW_CHOLESKY_NO_RANGE_DETECTION);
    int32_t ranges = may_detect ? detect_range(all) : (int32_t)options->range_count;
    self->stage_count = ranges + 1 + (options->kept_count > 0);
    self->factored_stages = self->stage_count - ((options->flags & AW_CHOLESKY_PARTIAL) != 0);
    return sort_by_stage(matrix, options->order, self);
}

aw_status find_supervariables(const pattern *matrix, const aw_cholesky_options *options,
                              plan *self) {
    scratch blocks = {0};
    aw_status status = find_with(matrix, options, &blocks, self);
    FREE_ALL(blocks.stages, blocks.ranks, blocks.begins_run);
    return status;
}
