/* A CSR matrix, and a product with one, once they have been checked. A vector is a matrix of one
 * column. */
#ifndef LINALG_SPARSE_H
#define LINALG_SPARSE_H

#include <anywarp/sparse.h>

#include "linalg/dense.h"

enum { CSR_ARRAY_COUNT = 3 };

struct aw_csr {
    aw_device *device;
    int64_t rows, columns, nonzeros, base;
    const void *row_offsets, *column_indices, *values;
    bool is_double, is_wide, is_changing;
    bool was_allocated[CSR_ARRAY_COUNT]; /* by anywarp, which can then tell when it is freed */

    /* What the first products work out, and later ones use. */
    os_mutex lock;
    struct csr_pattern *by_column; /* on the CPU */
    struct sparse_plan *plans;     /* on a GPU */
};

/* C = alpha op(A) op(B) + beta C, where C is m x n and op(A) is m x k. */
typedef struct sparse_product {
    aw_csr *a;
    bool is_vector, trans_a, trans_b;
    int64_t m, n, k;
    double alpha, beta;
    const void *b;
    void *c;
    int64_t ldb, ldc;
} sparse_product;

static inline size_t value_size(const aw_csr *a) {
    return a->is_double ? sizeof(double) : sizeof(float);
}

static inline size_t index_size(const aw_csr *a) {
    return a->is_wide ? sizeof(int64_t) : sizeof(int32_t);
}

static inline int64_t index_at(bool is_wide, const void *indices, int64_t at) {
    return is_wide ? ((const int64_t *)indices)[at] : ((const int32_t *)indices)[at];
}

/* The part of a product that makes up to `count` columns of C, from column `first`. */
static inline sparse_product columns_of(const sparse_product *p, int64_t first, int64_t count) {
    int64_t skipped = first * (int64_t)value_size(p->a);
    sparse_product part = *p;
    part.n = MIN(count, p->n - first);
    part.b = (const char *)p->b + skipped * (p->trans_b ? 1 : p->ldb);
    part.c = (char *)p->c + skipped * p->ldc;
    return part;
}

/* That the matrix's arrays are still there, and apart from the output. A capture notes it all. */
aw_status csr_check_use(const char *user, const aw_stream *stream, const aw_csr *matrix,
                        const matrix_argument *output);

/* These get no empty product, no matrix without nonzeros, and no alpha of 0. */
aw_status cpu_sparse(aw_stream *stream, const sparse_product *product);
aw_status gpu_sparse(aw_stream *stream, const sparse_product *product);

/* When no work uses the matrix any more. */
void cpu_sparse_forget(aw_csr *matrix);
void gpu_sparse_forget(aw_csr *matrix);

#endif
