#include "patterns.h"

typedef struct host_block {
    struct host_block *next;
    int64_t cells[];
} host_block;

cudaError_t host_begin(const void *handle, host_work *work) {
    DO(call_begin(handle, &work->call));
    return refuse_if_captured(work->call.stream, "this routine, which waits for the stream,");
}

cusparseStatus_t host_end(host_work *work, cudaError_t error) {
    for (host_block *next; work->blocks; work->blocks = next) {
        next = work->blocks->next;
        free(work->blocks);
    }
    return sparse_result(error);
}

cudaError_t host_alloc(host_work *work, int64_t count, void *pointer) {
    host_block *block = calloc(1, sizeof *block + (size_t)count * sizeof(int64_t));
    if (!block) {
        no_host_memory();
        return cudaErrorMemoryAllocation;
    }
    block->next = work->blocks;
    work->blocks = block;
    *(void **)pointer = block->cells;
    return cudaSuccess;
}

static cudaError_t copy(host_work *work, void *to, const void *from, int64_t count, bool is_wide) {
    return error_of(aw_copy(work->call.stream, to, from, (size_t)count * (is_wide ? 8 : 4)));
}

cudaError_t read_indices(host_work *work, index_view from, int64_t count, int64_t **to) {
    void *stored;
    DO(host_alloc(work, count, &stored));
    DO(host_alloc(work, count, to));
    DO(copy(work, stored, from.indices, count, from.is_wide));
    for (int64_t i = 0; i < count; i++) {
        int64_t index = from.is_wide ? ((int64_t *)stored)[i] : ((int32_t *)stored)[i];
        (*to)[i] = index < from.base ? -1 : index - from.base;
    }
    return cudaSuccess;
}

cudaError_t write_indices(host_work *work, index_view to, const int64_t *from, int64_t count) {
    void *stored;
    DO(host_alloc(work, count, &stored));
    for (int64_t i = 0; i < count; i++) {
        int64_t index = from[i] + to.base;
        if (to.is_wide)
            ((int64_t *)stored)[i] = index;
        else if (index <= INT32_MAX)
            ((int32_t *)stored)[i] = (int32_t)index;
        else
            return refuse(cudaErrorInvalidValue, "the result needs indices of 64 bits");
    }
    return copy(work, to.indices, stored, count, to.is_wide);
}

cudaError_t read_values(host_work *work, dense_view from, int64_t count, double **to) {
    float *floats;
    DO(host_alloc(work, count, to));
    if (from.type == OF_DOUBLES) return copy(work, *to, from.values, count, true);
    DO(host_alloc(work, count, &floats));
    DO(copy(work, floats, from.values, count, false));
    for (int64_t i = 0; i < count; i++) (*to)[i] = floats[i];
    return cudaSuccess;
}

cudaError_t write_values(host_work *work, dense_view to, const double *from, int64_t count) {
    float *floats;
    if (to.type == OF_DOUBLES) return copy(work, to.values, from, count, true);
    DO(host_alloc(work, count, &floats));
    for (int64_t i = 0; i < count; i++) floats[i] = (float)from[i];
    return copy(work, to.values, floats, count, false);
}

static cudaError_t expand_offsets(host_work *work, index_view from, pattern *p) {
    int64_t *offsets;
    DO(read_indices(work, from, p->rows + 1, &offsets));
    DO(host_alloc(work, p->count, &p->row_of));
    bool is_sound = offsets[0] == 0 && offsets[p->rows] == p->count;
    for (int64_t row = 0; row < p->rows; row++) is_sound &= offsets[row] <= offsets[row + 1];
    if (!is_sound)
        return refuse(cudaErrorInvalidValue,
                      "a matrix's offsets must rise from its base to its count of nonzeros");
    for (int64_t row = 0; row < p->rows; row++)
        for (int64_t k = offsets[row]; k < offsets[row + 1]; k++) p->row_of[k] = row;
    return cudaSuccess;
}

cudaError_t read_pattern(host_work *work, sparse_view matrix, pattern *read) {
    pattern p = {matrix.rows, matrix.columns, .count = matrix.nonzeros};
    if ((p.rows | p.columns | p.count) < 0)
        return refuse(cudaErrorInvalidValue, "a size is negative");
    if (matrix.layout == CSC) p = flipped(p);
    DO(matrix.layout == COO ? read_indices(work, matrix.offsets, p.count, &p.row_of)
                            : expand_offsets(work, matrix.offsets, &p));
    DO(read_indices(work, matrix.indices, p.count, &p.column_of));
    for (int64_t k = 0; k < p.count; k++)
        if ((p.row_of[k] | p.column_of[k]) < 0 || p.row_of[k] >= p.rows ||
            p.column_of[k] >= p.columns)
            return refuse(cudaErrorInvalidValue, "the nonzero at place %lld is out of range",
                          (long long)k);
    *read = matrix.layout == CSC ? flipped(p) : p;
    return cudaSuccess;
}

/* A stable counting sort by row, of the nonzeros in the order `before`, or else as they are. */
static cudaError_t group(host_work *work, pattern p, const int64_t *before, sorted_rows *sorted) {
    DO(host_alloc(work, p.rows + 2, &sorted->offsets));
    DO(host_alloc(work, p.count, &sorted->order));
    int64_t *next = sorted->offsets + 1;
    for (int64_t k = 0; k < p.count; k++) next[p.row_of[k] + 1]++;
    for (int64_t row = 0; row < p.rows; row++) next[row + 1] += next[row];
    for (int64_t i = 0; i < p.count; i++) {
        int64_t k = before ? before[i] : i;
        sorted->order[next[p.row_of[k]]++] = k;
    }
    return cudaSuccess;
}

cudaError_t sort_rows(host_work *work, pattern p, sorted_rows *sorted) {
    sorted_rows by_column;
    DO(group(work, flipped(p), NULL, &by_column));
    return group(work, p, by_column.order, sorted);
}
