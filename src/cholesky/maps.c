#include "cholesky/maps.h"

#include "cholesky/arrays.h"

typedef struct host_map {
    int64_t *starts;
    int32_t *columns;
    aw_block *blocks;
} host_map;

/* Each block row has its count of entries at starts[row + 1] beforehand. */
static aw_status make_room(host_map *self, int32_t size) {
    for (int32_t i = 0; i < size; i++) self->starts[i + 1] += self->starts[i];
    int64_t entries = self->starts[size];
    if (NEW_ARRAY(self->columns, entries) && NEW_ARRAY(self->blocks, entries)) return AW_OK;
    return out_of_host_memory();
}

static void host_map_free(host_map *self) {
    free(self->starts);
    free(self->columns);
    free(self->blocks);
}

static aw_block transposed(aw_block block) {
    return (aw_block){block.offset, block.across, block.down};
}

/* The matrix */

typedef struct entry {
    int32_t column;
    aw_block block;
} entry;

static void count_entries(const pattern *matrix, int64_t *counts) {
    for (int32_t line = 0; line < matrix->size; line++)
        for (int64_t e = matrix->starts[line]; e < matrix->starts[line + 1]; e++) {
            if (matrix->is_ignored[e]) continue;
            counts[line]++;
            if (matrix->indices[e] != line) counts[matrix->indices[e]]++;
        }
}

/* Puts each entry and its mirror image in their rows, in no order. */
static void spread_entries(const pattern *matrix, int64_t *ends, entry *entries) {
    for (int32_t line = 0; line < matrix->size; line++) {
        int64_t offset = matrix->value_starts[line];
        for (int64_t e = matrix->starts[line]; e < matrix->starts[line + 1]; e++) {
            int32_t i = matrix->is_by_columns ? matrix->indices[e] : line;
            int32_t j = matrix->is_by_columns ? line : matrix->indices[e];
            aw_block block = {offset, 1, block_size(matrix, i)};
            offset += (int64_t)block_size(matrix, i) * block_size(matrix, j);
            if (matrix->is_ignored[e]) continue;
            entries[ends[i]++] = (entry){j, block};
            if (i != j) entries[ends[j]++] = (entry){i, transposed(block)};
        }
    }
}

static aw_status map_matrix(const pattern *matrix, host_map *self) {
    int32_t size = matrix->size;
    count_entries(matrix, self->starts + 1);
    TRY(make_room(self, size));
    entry *unsorted;
    int64_t *ends;
    if (!NEW_ARRAY(unsorted, self->starts[size])) return out_of_host_memory();
    TRY_OR_UNDO(NEW_ARRAY(ends, size) ? AW_OK : out_of_host_memory(), free(unsorted));

    for (int32_t i = 0; i < size; i++) ends[i] = self->starts[i];
    spread_entries(matrix, ends, unsorted);
    /* The pattern is symmetric, so transposing it only sorts the rows. */
    for (int32_t i = 0; i < size; i++) ends[i] = self->starts[i];
    for (int32_t j = 0; j < size; j++)
        for (int64_t e = self->starts[j]; e < self->starts[j + 1]; e++) {
            int32_t i = unsorted[e].column;
            self->columns[ends[i]] = j;
            self->blocks[ends[i]++] = i == j ? unsorted[e].block : transposed(unsorted[e].block);
        }
    free(unsorted);
    free(ends);
    return AW_OK;
}

/* A Schur complement
 *
 * Eliminating a connected component of supervariables joins each pair of those on its boundary. A
 * component goes by the number of its first vertex. */

typedef struct components {
    const supervariables *supervariables;
    int64_t cut;
    int32_t *of_vertex;       /* for those before the cut */
    int64_t *boundary_starts; /* for each supervariable, and one more */
    int32_t *boundaries;

    /* For one search at a time. */
    int64_t search, *last_seen;
    int32_t *found;
} components;

static bool is_new(components *self, int32_t vertex) {
    bool was_seen = self->last_seen[vertex] == self->search;
    self->last_seen[vertex] = self->search;
    return !was_seen;
}

static void explore_component(components *self, int32_t component) {
    const graph *links = &self->supervariables->graph;
    self->search++;
    is_new(self, component);
    self->found[0] = component;
    for (int32_t next = 0, count = 1; next < count; next++) {
        int32_t vertex = self->found[next];
        self->of_vertex[vertex] = component;
        for (int64_t e = links->starts[vertex]; e < links->starts[vertex + 1]; e++) {
            int32_t other = links->neighbours[e];
            if (!is_new(self, other)) continue;
            if (self->supervariables->stages[other] < self->cut)
                self->found[count++] = other;
            else
                self->boundaries[self->boundary_starts[component + 1]++] = other;
        }
    }
}

static aw_status components_find(components *self) {
    const graph *links = &self->supervariables->graph;
    int32_t size = links->size;
    if (!NEW_ARRAY(self->of_vertex, size) || !NEW_ARRAY(self->boundary_starts, size + 1) ||
        !NEW_ARRAY(self->boundaries, links->starts[size] / 2) ||
        !NEW_ARRAY(self->last_seen, size) || !NEW_ARRAY(self->found, size))
        return out_of_host_memory();
    for (int32_t vertex = 0; vertex < links->size; vertex++) {
        self->boundary_starts[vertex + 1] = self->boundary_starts[vertex];
        if (self->supervariables->stages[vertex] < self->cut && !self->last_seen[vertex])
            explore_component(self, vertex);
    }
    return AW_OK;
}

static void components_free(components *self) {
    free(self->of_vertex);
    free(self->boundary_starts);
    free(self->boundaries);
    free(self->last_seen);
    free(self->found);
}

/* Lists in `found` the supervariables of a row of the Schur complement, and gives their count. */
static int32_t find_row(components *self, int32_t vertex) {
    const graph *links = &self->supervariables->graph;
    int32_t count = 0;
    self->search++;
    if (is_new(self, vertex)) self->found[count++] = vertex;
    for (int64_t e = links->starts[vertex]; e < links->starts[vertex + 1]; e++) {
        int32_t other = links->neighbours[e], component = self->of_vertex[other];
        if (self->supervariables->stages[other] >= self->cut) {
            if (is_new(self, other)) self->found[count++] = other;
        } else if (is_new(self, component)) {
            for (int64_t s = self->boundary_starts[component];
                 s < self->boundary_starts[component + 1]; s++)
                if (is_new(self, self->boundaries[s])) self->found[count++] = self->boundaries[s];
        }
    }
    return count;
}

/* Appends the blocks of `other` to each block row of `vertex`, after `filled` entries. */
static void place_blocks(const aw_cholesky *solver, int32_t vertex, int32_t other, int64_t filled,
                         host_map *self) {
    const int32_t *firsts = solver->analysis->plan.supervariables.first_blocks,
                  *rows = solver->analysis->pattern.first_rows;
    int32_t top = rows[firsts[vertex]], left = rows[firsts[other]];
    aw_block corner = plan_locate_block(&solver->analysis->plan, top, left);
    for (int32_t i = firsts[vertex]; i < firsts[vertex + 1]; i++)
        for (int32_t j = firsts[other]; j < firsts[other + 1]; j++) {
            aw_block block = vertex == other && i < j ? transposed(corner) : corner;
            block.offset = aw_block_element(block, rows[i] - top, rows[j] - left);
            int64_t e = self->starts[i] + filled + j - firsts[other];
            self->columns[e] = j;
            self->blocks[e] = block;
        }
}

static aw_status map_rows(const aw_cholesky *solver, components *eliminated, host_map *self) {
    const supervariables *all = eliminated->supervariables;
    const int32_t *firsts = all->first_blocks, *found = eliminated->found;
    for (int32_t vertex = 0; vertex < all->graph.size; vertex++) {
        if (all->stages[vertex] < eliminated->cut) continue;
        int64_t length = 0;
        for (int32_t k = find_row(eliminated, vertex); k--;)
            length += firsts[found[k] + 1] - firsts[found[k]];
        for (int32_t i = firsts[vertex]; i < firsts[vertex + 1]; i++) self->starts[i + 1] = length;
    }
    TRY(make_room(self, solver->analysis->pattern.size));
    for (int32_t vertex = 0; vertex < all->graph.size; vertex++) {
        if (all->stages[vertex] < eliminated->cut) continue;
        int32_t count = find_row(eliminated, vertex);
        qsort(eliminated->found, (size_t)count, sizeof *found, ascending);
        for (int32_t k = 0, filled = 0; k < count; k++) {
            place_blocks(solver, vertex, found[k], filled, self);
            filled += firsts[found[k] + 1] - firsts[found[k]];
        }
    }
    return AW_OK;
}

static aw_status map_schur(const aw_cholesky *solver, int64_t cut, host_map *self) {
    components eliminated = {.supervariables = &solver->analysis->plan.supervariables, .cut = cut};
    aw_status status = components_find(&eliminated);
    if (status == AW_OK) status = map_rows(solver, &eliminated, self);
    components_free(&eliminated);
    return status;
}

/* Keeping them */

typedef struct kept_map {
    auxiliary auxiliary;
    aw_block_map map;
    host_map arrays; /* if it is the host's */
} kept_map;

extern const char blocks_h[];

static void free_arrays(auxiliary *self) { host_map_free(&((kept_map *)self)->arrays); }

static aw_status map_for_host(aw_cholesky *solver, int64_t cut, aw_block_map *map) {
    static const char kind;
    auxiliary *kept = auxiliary_find(solver, &kind, cut);
    if (!kept) {
        const pattern *matrix = &solver->analysis->pattern;
        kept_map made = {.auxiliary = {.kind = &kind, .variant = cut, .free_host = free_arrays}};
        host_map *own = &made.arrays;
        if (!NEW_ARRAY(own->starts, matrix->size + 1)) return out_of_host_memory();
        aw_status status =
            cut == CALLERS_VALUES ? map_matrix(matrix, own) : map_schur(solver, cut, own);
        made.map = (aw_block_map){matrix->size, matrix->first_rows, own->starts, own->columns,
                                  own->blocks};
        if (status == AW_OK)
            status = auxiliary_add(solver, &made.auxiliary, sizeof made, &(device_array){0}, &kept);
        TRY_OR_UNDO(status, host_map_free(own));
    }
    *map = ((kept_map *)kept)->map;
    return AW_OK;
}

static aw_status map_for_kernels(aw_cholesky *solver, int64_t cut, const aw_block_map *host,
                                 aw_block_map *map) {
    static const char kind;
    auxiliary *kept = auxiliary_find(solver, &kind, cut);
    if (!kept) {
        int64_t entries = host->starts[host->size];
        kept_map made = {.auxiliary = {.kind = &kind, .variant = cut}, .map.size = host->size};
        TRY(auxiliary_add(
            solver, &made.auxiliary, sizeof made,
            DEVICE_ARRAYS(DEVICE_ARRAY(made.map.first_rows, host->size + 1, host->first_rows),
                          DEVICE_ARRAY(made.map.starts, host->size + 1, host->starts),
                          DEVICE_ARRAY(made.map.columns, entries, host->columns),
                          DEVICE_ARRAY(made.map.blocks, entries, host->blocks)),
            &kept));
    }
    *map = ((kept_map *)kept)->map;
    return AW_OK;
}

aw_status map_at(aw_cholesky *solver, int64_t cut, aw_block_map *for_host,
                 aw_block_map *for_kernels) {
    aw_block_map host;
    TRY(map_for_host(solver, cut, &host));
    if (for_kernels) TRY(map_for_kernels(solver, cut, &host, for_kernels));
    if (for_host) *for_host = host;
    return AW_OK;
}

static void clear_maps(aw_block_map *for_host, aw_block_map *for_kernels) {
    if (for_host) *for_host = (aw_block_map){0};
    if (for_kernels) *for_kernels = (aw_block_map){0};
}

aw_status aw_cholesky_matrix_map(aw_cholesky *solver, aw_block_map *for_host,
                                 aw_block_map *for_kernels) {
    clear_maps(for_host, for_kernels);
    REQUIRE(solver);
    return map_at(solver, CALLERS_VALUES, for_host, for_kernels);
}

aw_status aw_cholesky_schur_map(aw_cholesky *solver, int64_t cut, aw_block_map *for_host,
                                aw_block_map *for_kernels) {
    clear_maps(for_host, for_kernels);
    REQUIRE(solver);
    if (cut < 0 || cut > solver->analysis->plan.factored_stages)
        return invalid("%s: cut is %lld, outside 0 to %d", __func__, (long long)cut,
                       solver->analysis->plan.factored_stages);
    return map_at(solver, cut, for_host, for_kernels);
}

aw_header aw_blocks_header(void) { return (aw_header){"anywarp/blocks.h", blocks_h}; }
