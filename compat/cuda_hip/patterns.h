/* Sparse matrices on the host, for the routines that work out a new pattern or an order. */
#ifndef COMPAT_CUDA_HIP_PATTERNS_H
#define COMPAT_CUDA_HIP_PATTERNS_H

#include "descriptors.h"

/* One call's stream, and the host memory that is freed when it ends. */
typedef struct host_work {
    library_call call;
    struct host_block *blocks;
} host_work;

/* Gives the library's status for `step`, a call that uses `work`. */
#define ON_THE_HOST(handle, step)                  \
    host_work work = {0};                          \
    cudaError_t error = host_begin(handle, &work); \
    return host_end(&work, error ? error : (step))

cudaError_t host_begin(const void *handle, host_work *work);
cusparseStatus_t host_end(host_work *work, cudaError_t error);

/* Zeroed room for `count` int64_ts or doubles. */
cudaError_t host_alloc(host_work *work, int64_t count, void *pointer);

/* On the host, indices count from 0 and values are doubles. These wait for the stream. */
cudaError_t read_indices(host_work *work, index_view from, int64_t count, int64_t **to);
cudaError_t write_indices(host_work *work, index_view to, const int64_t *from, int64_t count);
cudaError_t read_values(host_work *work, dense_view from, int64_t count, double **to);
cudaError_t write_values(host_work *work, dense_view to, const double *from, int64_t count);

/* The row and the column of each nonzero, checked to be in range. */
typedef struct pattern {
    int64_t rows, columns, count, *row_of, *column_of;
} pattern;

cudaError_t read_pattern(host_work *work, sparse_view matrix, pattern *read);

static inline pattern flipped(pattern p) {
    return (pattern){p.columns, p.rows, p.count, p.column_of, p.row_of};
}

/* Row r's nonzeros are order[offsets[r]] up to order[offsets[r + 1]], by rising column. */
typedef struct sorted_rows {
    int64_t *offsets, *order;
} sorted_rows;

cudaError_t sort_rows(host_work *work, pattern p, sorted_rows *sorted);

#endif
