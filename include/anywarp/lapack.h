/* Dense Cholesky factors, under the rules of blas.h. The vendor's solver library is loaded by the
 * first call that needs it. */
#ifndef ANYWARP_LAPACK_H
#define ANYWARP_LAPACK_H

#include <anywarp/blas.h>

/* Replaces that triangle of A with L, where A = L L^T, or with U = L^T. The other is not touched.
 * This waits for the stream. If a pivot is NaN, infinite or not above zero, the result is
 * AW_ERROR_NOT_POSITIVE_DEFINITE and the triangle is spoilt. `info`, unless NULL, gets the first
 * such pivot's number, counted from 1, or else 0. */
AW_API aw_status aw_dpotrf(aw_stream *stream, aw_triangle triangle, int64_t n, double *a,
                           int64_t lda, int32_t *info);
AW_API aw_status aw_spotrf(aw_stream *stream, aw_triangle triangle, int64_t n, float *a,
                           int64_t lda, int32_t *info);

/* The same with no wait. Only `info`, in memory that the device can reach, tells of a bad pivot. */
AW_API aw_status aw_dpotrf_async(aw_stream *stream, aw_triangle triangle, int64_t n, double *a,
                                 int64_t lda, int32_t *info);
AW_API aw_status aw_spotrf_async(aw_stream *stream, aw_triangle triangle, int64_t n, float *a,
                                 int64_t lda, int32_t *info);

/* B = A^-1 B, where B is n x nrhs and `a` holds the factor from potrf. */
AW_API aw_status aw_dpotrs(aw_stream *stream, aw_triangle triangle, int64_t n, int64_t nrhs,
                           const double *a, int64_t lda, double *b, int64_t ldb);
AW_API aw_status aw_spotrs(aw_stream *stream, aw_triangle triangle, int64_t n, int64_t nrhs,
                           const float *a, int64_t lda, float *b, int64_t ldb);

#endif
