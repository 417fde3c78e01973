/* Sparse matrices in CSR form times dense ones, under the rules of blas.h. */
#ifndef ANYWARP_SPARSE_H
#define ANYWARP_SPARSE_H

#include <anywarp/blas.h>

typedef struct aw_csr aw_csr;

enum {
    AW_CSR_WIDE_INDICES = 1, /* offsets and indices are int64_t, and not int32_t */
    AW_CSR_ONE_BASED = 2,    /* they count from 1, as in Fortran */
    AW_CSR_CHANGING = 4,     /* they may change between products: see aw_csr_create */
};

/* The three arrays stay the caller's, in memory that the device can reach. */
typedef struct aw_csr_options {
    size_t struct_size;
    int64_t rows, columns, nonzeros;
    const void *row_offsets;    /* rows + 1 of them */
    const void *column_indices; /* in any order within a row; repeats add up */
    const void *values;
    int64_t format; /* AW_FORMAT_FP64 or AW_FORMAT_FP32 */
    uint64_t flags;
} aw_csr_options;
#define AW_CSR_OPTIONS(...) AW_OPTIONS_(aw_csr_options, __VA_ARGS__)

/* Waits for the stream, and checks the offsets and indices, which must not change afterwards. The
 * values may. The matrix can then be used on any stream of that device.
 *
 * With AW_CSR_CHANGING this neither waits nor reads them, and works during a capture. Products then
 * keep no analysis, so they may be slower, and a bad index loses the device. */
AW_API aw_status aw_csr_create(aw_stream *stream, const aw_csr_options *options, aw_csr **matrix);

/* Waits for the device. Launching a graph that uses the matrix is then an error. */
AW_API void aw_csr_destroy(aw_csr *matrix);

/* y = alpha op(A) x + beta y. The letter must suit the matrix's format, and y must not overlap x.
 * On AMD, the first one with a matrix on a stream may wait for it, unless it is captured. */
AW_API aw_status aw_dcsrmv(aw_stream *stream, aw_transpose trans, double alpha, aw_csr *a,
                           const double *x, double beta, double *y);
AW_API aw_status aw_scsrmv(aw_stream *stream, aw_transpose trans, float alpha, aw_csr *a,
                           const float *x, float beta, float *y);

/* C = alpha op(A) op(B) + beta C, where C has n columns and does not overlap B. */
AW_API aw_status aw_dcsrmm(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t n,
                           double alpha, aw_csr *a, const double *b, int64_t ldb, double beta,
                           double *c, int64_t ldc);
AW_API aw_status aw_scsrmm(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t n,
                           float alpha, aw_csr *a, const float *b, int64_t ldb, float beta,
                           float *c, int64_t ldc);

#endif
