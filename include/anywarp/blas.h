/* Dense linear algebra. Matrices are column-major, in memory that the device can reach, and every
 * routine is queued on a stream and can be captured in a graph, unless it says that it waits. The
 * vendor's BLAS is loaded by the first call.
 *
 * BLAS's rules hold. What is multiplied by an alpha or a beta of 0 is not read. Empty sizes do
 * nothing. With a negative increment a vector runs backwards, and its pointer is still its lowest
 * address; an increment of 0 is an error. An output may share no element with another operand,
 * unless the routine says so. A bad argument is an error, and nothing is written. */
#ifndef ANYWARP_BLAS_H
#define ANYWARP_BLAS_H

#include <anywarp/stream.h>

/* BLAS's own letters. 'C' also means AW_TRANS, and lower case is accepted. */
typedef enum aw_transpose { AW_NO_TRANS = 'N', AW_TRANS = 'T' } aw_transpose;
typedef enum aw_triangle { AW_LOWER = 'L', AW_UPPER = 'U' } aw_triangle;
typedef enum aw_side { AW_LEFT = 'L', AW_RIGHT = 'R' } aw_side;
typedef enum aw_diagonal { AW_NON_UNIT = 'N', AW_UNIT = 'U' } aw_diagonal;

/* The dot product, and the Euclidean norm with no needless overflow. These wait for the stream, and
 * `result` is the host's. */
AW_API aw_status aw_ddot(aw_stream *stream, int64_t n, const double *x, int64_t incx,
                         const double *y, int64_t incy, double *result);
AW_API aw_status aw_sdot(aw_stream *stream, int64_t n, const float *x, int64_t incx, const float *y,
                         int64_t incy, float *result);
AW_API aw_status aw_dnrm2(aw_stream *stream, int64_t n, const double *x, int64_t incx,
                          double *result);
AW_API aw_status aw_snrm2(aw_stream *stream, int64_t n, const float *x, int64_t incx,
                          float *result);

/* The same with no wait, and `result` in memory that the device can reach. */
AW_API aw_status aw_ddot_async(aw_stream *stream, int64_t n, const double *x, int64_t incx,
                               const double *y, int64_t incy, double *result);
AW_API aw_status aw_sdot_async(aw_stream *stream, int64_t n, const float *x, int64_t incx,
                               const float *y, int64_t incy, float *result);
AW_API aw_status aw_dnrm2_async(aw_stream *stream, int64_t n, const double *x, int64_t incx,
                                double *result);
AW_API aw_status aw_snrm2_async(aw_stream *stream, int64_t n, const float *x, int64_t incx,
                                float *result);

/* y = alpha x + y. y may be x, with the same increment. */
AW_API aw_status aw_daxpy(aw_stream *stream, int64_t n, double alpha, const double *x, int64_t incx,
                          double *y, int64_t incy);
AW_API aw_status aw_saxpy(aw_stream *stream, int64_t n, float alpha, const float *x, int64_t incx,
                          float *y, int64_t incy);

/* x = alpha x */
AW_API aw_status aw_dscal(aw_stream *stream, int64_t n, double alpha, double *x, int64_t incx);
AW_API aw_status aw_sscal(aw_stream *stream, int64_t n, float alpha, float *x, int64_t incx);

/* y = alpha op(A) x + beta y, where A is m x n. */
AW_API aw_status aw_dgemv(aw_stream *stream, aw_transpose trans, int64_t m, int64_t n, double alpha,
                          const double *a, int64_t lda, const double *x, int64_t incx, double beta,
                          double *y, int64_t incy);
AW_API aw_status aw_sgemv(aw_stream *stream, aw_transpose trans, int64_t m, int64_t n, float alpha,
                          const float *a, int64_t lda, const float *x, int64_t incx, float beta,
                          float *y, int64_t incy);

/* C = alpha op(A) + beta op(B), where C is m x n. C may be A or B, if that one is not transposed
 * and has the same leading dimension. */
AW_API aw_status aw_dgeam(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t m,
                          int64_t n, double alpha, const double *a, int64_t lda, double beta,
                          const double *b, int64_t ldb, double *c, int64_t ldc);
AW_API aw_status aw_sgeam(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t m,
                          int64_t n, float alpha, const float *a, int64_t lda, float beta,
                          const float *b, int64_t ldb, float *c, int64_t ldc);

/* C = alpha A B + beta C, or on the right alpha B A + beta C, where C is m x n. A is symmetric, and
 * only that triangle of it is read. */
AW_API aw_status aw_dsymm(aw_stream *stream, aw_side side, aw_triangle triangle, int64_t m,
                          int64_t n, double alpha, const double *a, int64_t lda, const double *b,
                          int64_t ldb, double beta, double *c, int64_t ldc);
AW_API aw_status aw_ssymm(aw_stream *stream, aw_side side, aw_triangle triangle, int64_t m,
                          int64_t n, float alpha, const float *a, int64_t lda, const float *b,
                          int64_t ldb, float beta, float *c, int64_t ldc);

/* C = alpha op(A) op(A)^T + beta C on that triangle of C, where op(A) is n x k. */
AW_API aw_status aw_dsyrk(aw_stream *stream, aw_triangle triangle, aw_transpose trans, int64_t n,
                          int64_t k, double alpha, const double *a, int64_t lda, double beta,
                          double *c, int64_t ldc);
AW_API aw_status aw_ssyrk(aw_stream *stream, aw_triangle triangle, aw_transpose trans, int64_t n,
                          int64_t k, float alpha, const float *a, int64_t lda, float beta, float *c,
                          int64_t ldc);

/* B = alpha op(A)^-1 B, or on the right alpha B op(A)^-1, where B is m x n and A is triangular. */
AW_API aw_status aw_dtrsm(aw_stream *stream, aw_side side, aw_triangle triangle, aw_transpose trans,
                          aw_diagonal diagonal, int64_t m, int64_t n, double alpha, const double *a,
                          int64_t lda, double *b, int64_t ldb);
AW_API aw_status aw_strsm(aw_stream *stream, aw_side side, aw_triangle triangle, aw_transpose trans,
                          aw_diagonal diagonal, int64_t m, int64_t n, float alpha, const float *a,
                          int64_t lda, float *b, int64_t ldb);

/* C = alpha op(A) op(B) + beta C, where C is m x n and op(A) is m x k. With beta = 0, C is not
 * read; with alpha = 0 or k = 0, A and B are not. An empty C does nothing. */
AW_API aw_status aw_dgemm(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t m,
                          int64_t n, int64_t k, double alpha, const double *a, int64_t lda,
                          const double *b, int64_t ldb, double beta, double *c, int64_t ldc);
AW_API aw_status aw_sgemm(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t m,
                          int64_t n, int64_t k, float alpha, const float *a, int64_t lda,
                          const float *b, int64_t ldb, float beta, float *c, int64_t ldc);

typedef enum aw_format {
    /*                    A and B                            C */
    AW_FORMAT_FP64 = 0, /* double                             double */
    AW_FORMAT_FP32 = 1, /* float                              float */
    AW_FORMAT_TF32 = 2, /* float, of which 11 bits may count  float */
    AW_FORMAT_FP16 = 3, /* IEEE half                          float */
    AW_FORMAT_BF16 = 4, /* bfloat16                           float */
    AW_FORMAT_FP8 = 5,  /* OCP E4M3                           float */
    AW_FORMAT_INT8 = 6, /* int8_t                             int32_t */
} aw_format;

typedef struct aw_format_info {
    const char *name;     /* "fp64", "bf16" */
    size_t operand_bytes; /* of an element of A or B */
    size_t result_bytes;  /* of an element of C */
} aw_format_info;

/* NULL past the last format, so that a loop can end there. */
AW_API const aw_format_info *aw_format_describe(aw_format format);

/* AW_OK if aw_gemm takes this format on this device; otherwise the message says why not.
 * The CPU takes every format, by widening the operands. */
AW_API aw_status aw_gemm_supports(aw_device *device, aw_format format);

/* As aw_dgemm, in any format. For INT8, alpha and beta must be 32-bit integers.
 *
 * Every shape works. On a GPU, FP8 and INT8 reach the matrix units only with AW_TRANS for A,
 * AW_NO_TRANS for B, and sizes, leading dimensions and addresses that are multiples of 16; INT8
 * also needs an alpha of 1 and a beta of 0 or 1. Other calls in those formats, and sizes of 2^31 or
 * more, go to a much slower kernel of anywarp's. */
AW_API aw_status aw_gemm(aw_stream *stream, aw_format format, aw_transpose trans_a,
                         aw_transpose trans_b, int64_t m, int64_t n, int64_t k, double alpha,
                         const void *a, int64_t lda, const void *b, int64_t ldb, double beta,
                         void *c, int64_t ldc);

#endif
