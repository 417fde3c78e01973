/* The routines of blas.h and lapack.h on `count` matrices of one size. None of them waits.
 *
 * A _strided routine finds member i `stride` x i elements after the first; an input's stride may be
 * 0. A _batched routine takes arrays of pointers, in memory that the device can reach.
 *
 * `info` is NULL, or has an entry for each member, in memory that the device can reach. A member
 * that fails is spoilt, and the others are not affected. */
#ifndef ANYWARP_BATCHED_H
#define ANYWARP_BATCHED_H

#include <anywarp/blas.h>

/* Products cannot fail, so they have no `info`. */
AW_API aw_status aw_dgemm_strided(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b,
                                  int64_t m, int64_t n, int64_t k, double alpha, const double *a,
                                  int64_t lda, int64_t stride_a, const double *b, int64_t ldb,
                                  int64_t stride_b, double beta, double *c, int64_t ldc,
                                  int64_t stride_c, int64_t count);
AW_API aw_status aw_sgemm_strided(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b,
                                  int64_t m, int64_t n, int64_t k, float alpha, const float *a,
                                  int64_t lda, int64_t stride_a, const float *b, int64_t ldb,
                                  int64_t stride_b, float beta, float *c, int64_t ldc,
                                  int64_t stride_c, int64_t count);
AW_API aw_status aw_dgemm_batched(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b,
                                  int64_t m, int64_t n, int64_t k, double alpha,
                                  const double *const *a, int64_t lda, const double *const *b,
                                  int64_t ldb, double beta, double *const *c, int64_t ldc,
                                  int64_t count);
AW_API aw_status aw_sgemm_batched(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b,
                                  int64_t m, int64_t n, int64_t k, float alpha,
                                  const float *const *a, int64_t lda, const float *const *b,
                                  int64_t ldb, float beta, float *const *c, int64_t ldc,
                                  int64_t count);

AW_API aw_status aw_dsyrk_strided(aw_stream *stream, aw_triangle triangle, aw_transpose trans,
                                  int64_t n, int64_t k, double alpha, const double *a, int64_t lda,
                                  int64_t stride_a, double beta, double *c, int64_t ldc,
                                  int64_t stride_c, int64_t count);
AW_API aw_status aw_ssyrk_strided(aw_stream *stream, aw_triangle triangle, aw_transpose trans,
                                  int64_t n, int64_t k, float alpha, const float *a, int64_t lda,
                                  int64_t stride_a, float beta, float *c, int64_t ldc,
                                  int64_t stride_c, int64_t count);
AW_API aw_status aw_dsyrk_batched(aw_stream *stream, aw_triangle triangle, aw_transpose trans,
                                  int64_t n, int64_t k, double alpha, const double *const *a,
                                  int64_t lda, double beta, double *const *c, int64_t ldc,
                                  int64_t count);
AW_API aw_status aw_ssyrk_batched(aw_stream *stream, aw_triangle triangle, aw_transpose trans,
                                  int64_t n, int64_t k, float alpha, const float *const *a,
                                  int64_t lda, float beta, float *const *c, int64_t ldc,
                                  int64_t count);

/* `info` gets 0, or the number from 1 of the first 0, infinity or NaN on the member's diagonal. */
AW_API aw_status aw_dtrsm_strided(aw_stream *stream, aw_side side, aw_triangle triangle,
                                  aw_transpose trans, aw_diagonal diagonal, int64_t m, int64_t n,
                                  double alpha, const double *a, int64_t lda, int64_t stride_a,
                                  double *b, int64_t ldb, int64_t stride_b, int64_t count,
                                  int32_t *info);
AW_API aw_status aw_strsm_strided(aw_stream *stream, aw_side side, aw_triangle triangle,
                                  aw_transpose trans, aw_diagonal diagonal, int64_t m, int64_t n,
                                  float alpha, const float *a, int64_t lda, int64_t stride_a,
                                  float *b, int64_t ldb, int64_t stride_b, int64_t count,
                                  int32_t *info);
AW_API aw_status aw_dtrsm_batched(aw_stream *stream, aw_side side, aw_triangle triangle,
                                  aw_transpose trans, aw_diagonal diagonal, int64_t m, int64_t n,
                                  double alpha, const double *const *a, int64_t lda,
                                  double *const *b, int64_t ldb, int64_t count, int32_t *info);
AW_API aw_status aw_strsm_batched(aw_stream *stream, aw_side side, aw_triangle triangle,
                                  aw_transpose trans, aw_diagonal diagonal, int64_t m, int64_t n,
                                  float alpha, const float *const *a, int64_t lda, float *const *b,
                                  int64_t ldb, int64_t count, int32_t *info);

/* `info` gets 0, or the number from 1 of the member's first pivot that is NaN, infinite or not
 * above zero. */
AW_API aw_status aw_dpotrf_strided(aw_stream *stream, aw_triangle triangle, int64_t n, double *a,
                                   int64_t lda, int64_t stride_a, int64_t count, int32_t *info);
AW_API aw_status aw_spotrf_strided(aw_stream *stream, aw_triangle triangle, int64_t n, float *a,
                                   int64_t lda, int64_t stride_a, int64_t count, int32_t *info);
AW_API aw_status aw_dpotrf_batched(aw_stream *stream, aw_triangle triangle, int64_t n,
                                   double *const *a, int64_t lda, int64_t count, int32_t *info);
AW_API aw_status aw_spotrf_batched(aw_stream *stream, aw_triangle triangle, int64_t n,
                                   float *const *a, int64_t lda, int64_t count, int32_t *info);

/* `info` is as for trsm. */
AW_API aw_status aw_dpotrs_strided(aw_stream *stream, aw_triangle triangle, int64_t n, int64_t nrhs,
                                   const double *a, int64_t lda, int64_t stride_a, double *b,
                                   int64_t ldb, int64_t stride_b, int64_t count, int32_t *info);
AW_API aw_status aw_spotrs_strided(aw_stream *stream, aw_triangle triangle, int64_t n, int64_t nrhs,
                                   const float *a, int64_t lda, int64_t stride_a, float *b,
                                   int64_t ldb, int64_t stride_b, int64_t count, int32_t *info);
AW_API aw_status aw_dpotrs_batched(aw_stream *stream, aw_triangle triangle, int64_t n, int64_t nrhs,
                                   const double *const *a, int64_t lda, double *const *b,
                                   int64_t ldb, int64_t count, int32_t *info);
AW_API aw_status aw_spotrs_batched(aw_stream *stream, aw_triangle triangle, int64_t n, int64_t nrhs,
                                   const float *const *a, int64_t lda, float *const *b, int64_t ldb,
                                   int64_t count, int32_t *info);

#endif
