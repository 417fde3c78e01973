/* Included by blas.c, once for each precision. */

void GPU(dot)(void *handle, int64_t n, const REAL *x, int64_t incx, const REAL *y, int64_t incy,
              REAL *result) {
    QUEUE(AW(dot), n, x, incx, y, incy, result);
}

void GPU(gemv)(void *handle, const char *trans, int64_t m, int64_t n, const REAL *alpha,
               const REAL *a, int64_t lda, const REAL *x, int64_t incx, const REAL *beta, REAL *y,
               int64_t incy) {
    QUEUE(AW(gemv), OP(trans), m, n, *alpha, a, lda, x, incx, *beta, y, incy);
}

void GPU(gemm)(void *handle, const char *trans_a, const char *trans_b, int64_t m, int64_t n,
               int64_t k, const REAL *alpha, const REAL *a, int64_t lda, const REAL *b, int64_t ldb,
               const REAL *beta, REAL *c, int64_t ldc) {
    QUEUE(AW(gemm), OP(trans_a), OP(trans_b), m, n, k, *alpha, a, lda, b, ldb, *beta, c, ldc);
}

void GPU(geam)(void *handle, const char *trans_a, const char *trans_b, int64_t m, int64_t n,
               const REAL *alpha, const REAL *a, int64_t lda, const REAL *beta, const REAL *b,
               int64_t ldb, REAL *c, int64_t ldc) {
    /* For an operand that is not read, callers pass whatever is at hand. */
    if (*alpha == 0) trans_a = "N", a = c, lda = ldc;
    if (*beta == 0) trans_b = "N", b = c, ldb = ldc;
    QUEUE(AW(geam), OP(trans_a), OP(trans_b), m, n, *alpha, a, lda, *beta, b, ldb, c, ldc);
}

#undef REAL
#undef GPU
#undef AW
