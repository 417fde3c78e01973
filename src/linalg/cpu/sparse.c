/* Sparse products on the CPU. One thread sums each cell of C, in the order of A's nonzeros, so a
 * result is the same bit for bit with any number of threads. */
#include "linalg/sparse.h"

#include "base/parallel.h"

#include <stdlib.h>

enum {
    /* A piece's part of A stays in the cache while it meets each of the piece's columns. */
    PIECE_COST = 1 << 13,
    PIECE_COLUMNS = 64,
    COLUMNS_AT_ONCE = 4,
    COST_FOR_A_THREAD = 1 << 15,
};

/* The rows of op(A). */
typedef struct csr_pattern {
    const void *offsets, *indices;
    const void *positions; /* of the values, unless they are in order */
    int64_t base;
} csr_pattern;

typedef struct sparse_task {
    sparse_product product;
    csr_pattern pattern;
    size_t threads, pieces_down;
} sparse_task;

static void set_index(const aw_csr *a, void *indices, int64_t at, int64_t value) {
    if (a->is_wide)
        ((int64_t *)indices)[at] = value;
    else
        ((int32_t *)indices)[at] = (int32_t)value;
}

/* A counting sort, into one allocation. It holds no values, since those may change. */
static csr_pattern *sort_by_column(const aw_csr *a) {
    size_t size = index_size(a), columns = (size_t)a->columns, nonzeros = (size_t)a->nonzeros;
    csr_pattern *sorted = calloc(sizeof *sorted / size + 2 * nonzeros + columns + 2, size);
    if (!sorted) return NULL;
    char *indices = (char *)(sorted + 1), *positions = indices + nonzeros * size,
         *offsets = positions + nonzeros * size;
    /* Each column's start is kept one place late, and moves on to be the next one's. */
    for (int64_t at = 0; at < a->nonzeros; at++) {
        int64_t counter = index_at(a->is_wide, a->column_indices, at) - a->base + 2;
        set_index(a, offsets, counter, index_at(a->is_wide, offsets, counter) + 1);
    }
    for (int64_t i = 2; i <= a->columns; i++)
        set_index(a, offsets, i,
                  index_at(a->is_wide, offsets, i) + index_at(a->is_wide, offsets, i - 1));
    for (int64_t row = 0, at = 0; at < a->nonzeros; at++) {
        while (index_at(a->is_wide, a->row_offsets, row + 1) - a->base <= at) row++;
        int64_t cursor = index_at(a->is_wide, a->column_indices, at) - a->base + 1;
        int64_t to = index_at(a->is_wide, offsets, cursor);
        set_index(a, offsets, cursor, to + 1);
        set_index(a, indices, to, row);
        set_index(a, positions, to, at);
    }
    *sorted = (csr_pattern){offsets, indices, positions, 0};
    return sorted;
}

void cpu_sparse_forget(aw_csr *matrix) { free(matrix->by_column); }

/* A row costs 1, and 1 more for each nonzero. This is the first that starts at `cost` or later. */
static int64_t row_at_cost(const sparse_task *task, int64_t cost) {
    const csr_pattern *pattern = &task->pattern;
    int64_t low = 0, high = task->product.m;
    while (low < high) {
        int64_t row = low + (high - low) / 2;
        if (row + index_at(task->product.a->is_wide, pattern->offsets, row) - pattern->base < cost)
            low = row + 1;
        else
            high = row;
    }
    return low;
}

/* What is inlined with constant types becomes a loop for those types alone. */
#define SPECIALISED static inline __attribute__((always_inline))

typedef struct csr_types {
    bool is_double, is_wide, has_positions;
} csr_types;

SPECIALISED double value_at(csr_types types, const void *values, int64_t at) {
    return types.is_double ? ((const double *)values)[at] : ((const float *)values)[at];
}

/* `p` has `width` columns. */
SPECIALISED void multiply_rows(csr_types types, int width, sparse_product p, csr_pattern pattern,
                               int64_t top, int64_t bottom) {
    const void *values = p.a->values;
    const int64_t down = p.trans_b ? p.ldb : 1, across = p.trans_b ? 1 : p.ldb;
    int64_t at = index_at(types.is_wide, pattern.offsets, top) - pattern.base;
    for (int64_t row = top; row < bottom; row++) {
        double sums[COLUMNS_AT_ONCE] = {0};
        for (int64_t end = index_at(types.is_wide, pattern.offsets, row + 1) - pattern.base;
             at < end; at++) {
            int64_t position =
                types.has_positions ? index_at(types.is_wide, pattern.positions, at) : at;
            int64_t in_b = (index_at(types.is_wide, pattern.indices, at) - pattern.base) * down;
            double value = value_at(types, values, position);
#pragma GCC unroll COLUMNS_AT_ONCE
            for (int j = 0; j < width; j++)
                sums[j] += value * value_at(types, p.b, in_b + j * across);
        }
#pragma GCC unroll COLUMNS_AT_ONCE
        for (int j = 0; j < width; j++) {
            int64_t in_c = j * p.ldc + row;
            double cell = p.alpha * sums[j];
            if (p.beta != 0) cell += p.beta * value_at(types, p.c, in_c);
            if (types.is_double)
                ((double *)p.c)[in_c] = cell;
            else
                ((float *)p.c)[in_c] = (float)cell;
        }
    }
}

SPECIALISED void multiply_piece(csr_types types, const sparse_task *task, size_t piece) {
    const sparse_product *p = &task->product;
    int64_t cost = (int64_t)(piece % task->pieces_down) * PIECE_COST;
    int64_t top = row_at_cost(task, cost), bottom = row_at_cost(task, cost + PIECE_COST);
    int64_t j = (int64_t)(piece / task->pieces_down) * PIECE_COLUMNS;
    int64_t end = MIN(j + PIECE_COLUMNS, p->n);
    for (; j + COLUMNS_AT_ONCE <= end; j += COLUMNS_AT_ONCE)
        multiply_rows(types, COLUMNS_AT_ONCE, columns_of(p, j, COLUMNS_AT_ONCE), task->pattern, top,
                      bottom);
    for (; j < end; j++) multiply_rows(types, 1, columns_of(p, j, 1), task->pattern, top, bottom);
}

SPECIALISED void multiply_piece_as(bool is_double, bool is_wide, const sparse_task *task,
                                   size_t piece) {
    if (task->pattern.positions)
        multiply_piece((csr_types){is_double, is_wide, true}, task, piece);
    else
        multiply_piece((csr_types){is_double, is_wide, false}, task, piece);
}

static void multiply_pieces(void *context, size_t first, size_t end) {
    const sparse_task *task = context;
    const bool is_double = task->product.a->is_double, is_wide = task->product.a->is_wide;
    for (size_t piece = first; piece < end; piece++) {
        if (is_double && is_wide) multiply_piece_as(true, true, task, piece);
        if (is_double && !is_wide) multiply_piece_as(true, false, task, piece);
        if (!is_double && is_wide) multiply_piece_as(false, true, task, piece);
        if (!is_double && !is_wide) multiply_piece_as(false, false, task, piece);
    }
}

static aw_status run_task(const void *payload) {
    const sparse_task *task = payload;
    parallel_for(task->pieces_down * divide_up((size_t)task->product.n, PIECE_COLUMNS),
                 task->threads, multiply_pieces, (void *)task);
    return AW_OK;
}

static bool is_well_formed(const aw_csr *a) {
    bool is_bad = index_at(a->is_wide, a->row_offsets, 0) != a->base ||
                  index_at(a->is_wide, a->row_offsets, a->rows) != a->base + a->nonzeros;
    for (int64_t row = 0; row < a->rows; row++)
        is_bad |= index_at(a->is_wide, a->row_offsets, row) >
                  index_at(a->is_wide, a->row_offsets, row + 1);
    for (int64_t at = 0; at < a->nonzeros; at++) {
        int64_t column = index_at(a->is_wide, a->column_indices, at);
        is_bad |= column < a->base || column >= a->base + a->columns;
    }
    return !is_bad;
}

/* Its pattern is not known until the stream gets here. */
static aw_status run_changing_task(const void *payload) {
    sparse_task task = *(const sparse_task *)payload;
    if (!is_well_formed(task.product.a))
        return invalid("a sparse matrix has an offset or an index that is out of range");
    if (!task.product.trans_a) return run_task(&task);
    csr_pattern *sorted = sort_by_column(task.product.a);
    if (!sorted) return out_of_host_memory();
    task.pattern = *sorted;
    aw_status status = run_task(&task);
    free(sorted);
    return status;
}

static aw_status find_pattern(const sparse_product *p, csr_pattern *pattern) {
    aw_csr *a = p->a;
    *pattern = (csr_pattern){a->row_offsets, a->column_indices, NULL, a->base};
    if (!p->trans_a || a->is_changing) return AW_OK;
    os_lock(&a->lock);
    if (!a->by_column) a->by_column = sort_by_column(a);
    const csr_pattern *sorted = a->by_column;
    os_unlock(&a->lock);
    if (!sorted) return out_of_host_memory();
    *pattern = *sorted;
    return AW_OK;
}

aw_status cpu_sparse(aw_stream *stream, const sparse_product *p) {
    size_t cost = (size_t)(p->m + p->a->nonzeros);
    sparse_task task = {.product = *p,
                        .threads = MIN((size_t)stream->device->backend->info.multiprocessors,
                                       divide_up(cost * (size_t)p->n, COST_FOR_A_THREAD)),
                        .pieces_down = divide_up(cost, PIECE_COST)};
    TRY(find_pattern(p, &task.pattern));
    return stream_queue_host_work(stream, p->a->is_changing ? run_changing_task : run_task, &task,
                                  sizeof task);
}
