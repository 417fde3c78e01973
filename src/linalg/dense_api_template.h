/* The public routines for one type. routines.c includes this with each REAL and NAME. */

#define SUBMIT(letters, ...)                \
    dense_submit(__func__, stream, letters, \
                 &(dense_problem){.is_double = sizeof(REAL) == sizeof(double), __VA_ARGS__})

aw_status NAME(dot)(aw_stream *stream, int64_t n, const REAL *x, int64_t incx, const REAL *y,
                    int64_t incy, REAL *result) {
    return SUBMIT(NO_LETTERS, .routine = DENSE_DOT, .n = n, .a = ONE(x, incx), .b = ONE(y, incy),
                  .result = result, .waits = true);
}

aw_status NAME(dot_async)(aw_stream *stream, int64_t n, const REAL *x, int64_t incx, const REAL *y,
                          int64_t incy, REAL *result) {
    return SUBMIT(NO_LETTERS, .routine = DENSE_DOT, .n = n, .a = ONE(x, incx), .b = ONE(y, incy),
                  .result = result);
}

aw_status NAME(nrm2)(aw_stream *stream, int64_t n, const REAL *x, int64_t incx, REAL *result) {
    return SUBMIT(NO_LETTERS, .routine = DENSE_NRM2, .n = n, .a = ONE(x, incx), .result = result,
                  .waits = true);
}

aw_status NAME(nrm2_async)(aw_stream *stream, int64_t n, const REAL *x, int64_t incx,
                           REAL *result) {
    return SUBMIT(NO_LETTERS, .routine = DENSE_NRM2, .n = n, .a = ONE(x, incx), .result = result);
}

aw_status NAME(axpy)(aw_stream *stream, int64_t n, REAL alpha, const REAL *x, int64_t incx, REAL *y,
                     int64_t incy) {
    return SUBMIT(NO_LETTERS, .routine = DENSE_AXPY, .n = n, .alpha = alpha, .a = ONE(x, incx),
                  .c = ONE(y, incy));
}

aw_status NAME(scal)(aw_stream *stream, int64_t n, REAL alpha, REAL *x, int64_t incx) {
    return SUBMIT(NO_LETTERS, .routine = DENSE_SCAL, .n = n, .alpha = alpha, .c = ONE(x, incx));
}

aw_status NAME(gemv)(aw_stream *stream, aw_transpose trans, int64_t m, int64_t n, REAL alpha,
                     const REAL *a, int64_t lda, const REAL *x, int64_t incx, REAL beta, REAL *y,
                     int64_t incy) {
    return SUBMIT(LETTERS(trans, 0, 0, 0, 0), .routine = DENSE_GEMV, .m = m, .n = n, .alpha = alpha,
                  .beta = beta, .a = ONE(a, lda), .b = ONE(x, incx), .c = ONE(y, incy));
}

aw_status NAME(geam)(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t m,
                     int64_t n, REAL alpha, const REAL *a, int64_t lda, REAL beta, const REAL *b,
                     int64_t ldb, REAL *c, int64_t ldc) {
    return SUBMIT(LETTERS(trans_a, trans_b, 0, 0, 0), .routine = DENSE_GEAM, .m = m, .n = n,
                  .alpha = alpha, .beta = beta, .a = ONE(a, lda), .b = ONE(b, ldb),
                  .c = ONE(c, ldc));
}

aw_status NAME(symm)(aw_stream *stream, aw_side side, aw_triangle triangle, int64_t m, int64_t n,
                     REAL alpha, const REAL *a, int64_t lda, const REAL *b, int64_t ldb, REAL beta,
                     REAL *c, int64_t ldc) {
    return SUBMIT(LETTERS(0, 0, triangle, side, 0), .routine = DENSE_SYMM, .m = m, .n = n,
                  .alpha = alpha, .beta = beta, .a = ONE(a, lda), .b = ONE(b, ldb),
                  .c = ONE(c, ldc));
}

#define GEMM(...)                                                                             \
    SUBMIT(LETTERS(trans_a, trans_b, 0, 0, 0), .routine = DENSE_GEMM, .m = m, .n = n, .k = k, \
           .alpha = alpha, .beta = beta, __VA_ARGS__)

aw_status NAME(gemm_strided)(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b,
                             int64_t m, int64_t n, int64_t k, REAL alpha, const REAL *a,
                             int64_t lda, int64_t stride_a, const REAL *b, int64_t ldb,
                             int64_t stride_b, REAL beta, REAL *c, int64_t ldc, int64_t stride_c,
                             int64_t count) {
    return GEMM(.a = STRIDED(a), .b = STRIDED(b), .c = STRIDED(c), MANY);
}

aw_status NAME(gemm_batched)(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b,
                             int64_t m, int64_t n, int64_t k, REAL alpha, const REAL *const *a,
                             int64_t lda, const REAL *const *b, int64_t ldb, REAL beta,
                             REAL *const *c, int64_t ldc, int64_t count) {
    return GEMM(.a = LISTED(a), .b = LISTED(b), .c = LISTED(c), MANY);
}

#define SYRK(...)                                                                            \
    SUBMIT(LETTERS(trans, 0, triangle, 0, 0), .routine = DENSE_SYRK, .m = n, .n = n, .k = k, \
           .alpha = alpha, .beta = beta, __VA_ARGS__)

aw_status NAME(syrk)(aw_stream *stream, aw_triangle triangle, aw_transpose trans, int64_t n,
                     int64_t k, REAL alpha, const REAL *a, int64_t lda, REAL beta, REAL *c,
                     int64_t ldc) {
    return SYRK(.a = ONE(a, lda), .c = ONE(c, ldc));
}

aw_status NAME(syrk_strided)(aw_stream *stream, aw_triangle triangle, aw_transpose trans, int64_t n,
                             int64_t k, REAL alpha, const REAL *a, int64_t lda, int64_t stride_a,
                             REAL beta, REAL *c, int64_t ldc, int64_t stride_c, int64_t count) {
    return SYRK(.a = STRIDED(a), .c = STRIDED(c), MANY);
}

aw_status NAME(syrk_batched)(aw_stream *stream, aw_triangle triangle, aw_transpose trans, int64_t n,
                             int64_t k, REAL alpha, const REAL *const *a, int64_t lda, REAL beta,
                             REAL *const *c, int64_t ldc, int64_t count) {
    return SYRK(.a = LISTED(a), .c = LISTED(c), MANY);
}

#define TRSM(...)                                                                              \
    SUBMIT(LETTERS(trans, 0, triangle, side, diagonal), .routine = DENSE_TRSM, .m = m, .n = n, \
           .alpha = alpha, __VA_ARGS__)

aw_status NAME(trsm)(aw_stream *stream, aw_side side, aw_triangle triangle, aw_transpose trans,
                     aw_diagonal diagonal, int64_t m, int64_t n, REAL alpha, const REAL *a,
                     int64_t lda, REAL *b, int64_t ldb) {
    return TRSM(.a = ONE(a, lda), .c = ONE(b, ldb));
}

aw_status NAME(trsm_strided)(aw_stream *stream, aw_side side, aw_triangle triangle,
                             aw_transpose trans, aw_diagonal diagonal, int64_t m, int64_t n,
                             REAL alpha, const REAL *a, int64_t lda, int64_t stride_a, REAL *b,
                             int64_t ldb, int64_t stride_b, int64_t count, int32_t *info) {
    return TRSM(.a = STRIDED(a), .c = STRIDED(b), .result = info, MANY);
}

aw_status NAME(trsm_batched)(aw_stream *stream, aw_side side, aw_triangle triangle,
                             aw_transpose trans, aw_diagonal diagonal, int64_t m, int64_t n,
                             REAL alpha, const REAL *const *a, int64_t lda, REAL *const *b,
                             int64_t ldb, int64_t count, int32_t *info) {
    return TRSM(.a = LISTED(a), .c = LISTED(b), .result = info, MANY);
}

#define POTRF(...)                                                                            \
    SUBMIT(LETTERS(0, 0, triangle, 0, 0), .routine = DENSE_POTRF, .m = n, .n = n, .alpha = 1, \
           __VA_ARGS__)

aw_status NAME(potrf)(aw_stream *stream, aw_triangle triangle, int64_t n, REAL *a, int64_t lda,
                      int32_t *info) {
    int32_t pivot = 0;
    TRY(POTRF(.c = ONE(a, lda), .result = &pivot, .waits = true));
    if (info) *info = pivot;
    if (!pivot) return AW_OK;
    return fail(
        AW_ERROR_NOT_POSITIVE_DEFINITE,
        "%s: the matrix is not positive definite: pivot %d is NaN, infinite or not above zero",
        __func__, pivot);
}

aw_status NAME(potrf_async)(aw_stream *stream, aw_triangle triangle, int64_t n, REAL *a,
                            int64_t lda, int32_t *info) {
    return POTRF(.c = ONE(a, lda), .result = info);
}

aw_status NAME(potrf_strided)(aw_stream *stream, aw_triangle triangle, int64_t n, REAL *a,
                              int64_t lda, int64_t stride_a, int64_t count, int32_t *info) {
    return POTRF(.c = STRIDED(a), .result = info, MANY);
}

aw_status NAME(potrf_batched)(aw_stream *stream, aw_triangle triangle, int64_t n, REAL *const *a,
                              int64_t lda, int64_t count, int32_t *info) {
    return POTRF(.c = LISTED(a), .result = info, MANY);
}

#define POTRS(...)                                                                               \
    SUBMIT(LETTERS(0, 0, triangle, 0, 0), .routine = DENSE_POTRS, .m = n, .n = nrhs, .alpha = 1, \
           __VA_ARGS__)

aw_status NAME(potrs)(aw_stream *stream, aw_triangle triangle, int64_t n, int64_t nrhs,
                      const REAL *a, int64_t lda, REAL *b, int64_t ldb) {
    return POTRS(.a = ONE(a, lda), .c = ONE(b, ldb));
}

aw_status NAME(potrs_strided)(aw_stream *stream, aw_triangle triangle, int64_t n, int64_t nrhs,
                              const REAL *a, int64_t lda, int64_t stride_a, REAL *b, int64_t ldb,
                              int64_t stride_b, int64_t count, int32_t *info) {
    return POTRS(.a = STRIDED(a), .c = STRIDED(b), .result = info, MANY);
}

aw_status NAME(potrs_batched)(aw_stream *stream, aw_triangle triangle, int64_t n, int64_t nrhs,
                              const REAL *const *a, int64_t lda, REAL *const *b, int64_t ldb,
                              int64_t count, int32_t *info) {
    return POTRS(.a = LISTED(a), .c = LISTED(b), .result = info, MANY);
}

#undef REAL
#undef NAME
