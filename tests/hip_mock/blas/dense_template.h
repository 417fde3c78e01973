/* The routines of one type, as AMD's header declares them. dense.c includes this with each REAL
 * and NAME. As in ROCm 6.1, only those on vectors have a 64-bit form. */

#define SUBMIT(kind, ...)                                                              \
    submit(handle, (routine_call){.problem.routine = (kind),                           \
                                  .problem.is_double = sizeof(REAL) == sizeof(double), \
                                  __VA_ARGS__})
#define SIZES(rows, columns, depth) \
    .problem.m = (rows), .problem.n = (columns), .problem.k = (depth)
#define MEMBERS(number) .problem.is_batch = true, .problem.count = (number)

HIP_API hipblasStatus_t NAME(dot_64)(hipblasHandle_t handle, int64_t n, const REAL *x, int64_t incx,
                                     const REAL *y, int64_t incy, REAL *result) {
    return SUBMIT(DENSE_DOT, SIZES(1, n, 0), .problem.result = result,
                  .operands = {vector(x, n, incx), vector(y, n, incy)});
}

/* NRM2 and SCAL take a vector that runs backwards for an empty one. */
HIP_API hipblasStatus_t NAME(nrm2_64)(hipblasHandle_t handle, int64_t n, const REAL *x,
                                      int64_t incx, REAL *result) {
    if (incx <= 0) n = 0, incx = 1;
    return SUBMIT(DENSE_NRM2, SIZES(1, n, 0), .problem.result = result,
                  .operands[A] = vector(x, n, incx));
}

HIP_API hipblasStatus_t NAME(axpy_64)(hipblasHandle_t handle, int64_t n, const REAL *alpha,
                                      const REAL *x, int64_t incx, REAL *y, int64_t incy) {
    return SUBMIT(DENSE_AXPY, SIZES(1, n, 0), .alpha = alpha,
                  .operands = {[A] = vector(x, n, incx), [C] = vector(y, n, incy)});
}

HIP_API hipblasStatus_t NAME(scal_64)(hipblasHandle_t handle, int64_t n, const REAL *alpha, REAL *x,
                                      int64_t incx) {
    if (incx <= 0) n = 0, incx = 1;
    return SUBMIT(DENSE_SCAL, SIZES(1, n, 0), .alpha = alpha, .operands[C] = vector(x, n, incx));
}

HIP_API hipblasStatus_t NAME(dot)(hipblasHandle_t handle, int n, const REAL *x, int incx,
                                  const REAL *y, int incy, REAL *result) {
    return NAME(dot_64)(handle, n, x, incx, y, incy, result);
}

HIP_API hipblasStatus_t NAME(nrm2)(hipblasHandle_t handle, int n, const REAL *x, int incx,
                                   REAL *result) {
    return NAME(nrm2_64)(handle, n, x, incx, result);
}

HIP_API hipblasStatus_t NAME(axpy)(hipblasHandle_t handle, int n, const REAL *alpha, const REAL *x,
                                   int incx, REAL *y, int incy) {
    return NAME(axpy_64)(handle, n, alpha, x, incx, y, incy);
}

HIP_API hipblasStatus_t NAME(scal)(hipblasHandle_t handle, int n, const REAL *alpha, REAL *x,
                                   int incx) {
    return NAME(scal_64)(handle, n, alpha, x, incx);
}

HIP_API hipblasStatus_t NAME(gemv)(hipblasHandle_t handle, hipblasOperation_t trans, int m, int n,
                                   const REAL *alpha, const REAL *a, int lda, const REAL *x,
                                   int incx, const REAL *beta, REAL *y, int incy) {
    bool is_plain = trans == HIPBLAS_OP_N;
    return SUBMIT(DENSE_GEMV, SIZES(m, n, 0), .letters.trans_a = OPERATION(trans), .alpha = alpha,
                  .beta = beta,
                  .operands = {plain(a, m, n, lda), vector(x, is_plain ? n : m, incx),
                               vector(y, is_plain ? m : n, incy)});
}

HIP_API hipblasStatus_t NAME(trsv)(hipblasHandle_t handle, hipblasFillMode_t fill,
                                   hipblasOperation_t trans, hipblasDiagType_t diagonal, int n,
                                   const REAL *a, int lda, REAL *x, int incx) {
    FORBID(incx != 1, "TRSV with an increment of %d is not modelled", incx);
    return SUBMIT(DENSE_TRSM, SIZES(n, 1, 0),
                  .letters = {OPERATION(trans), 0, FILL(fill), 'L', DIAGONAL(diagonal)},
                  .operands = {[A] = square(a, n, lda), [C] = plain(x, n, 1, n)});
}

HIP_API hipblasStatus_t NAME(geam)(hipblasHandle_t handle, hipblasOperation_t trans_a,
                                   hipblasOperation_t trans_b, int m, int n, const REAL *alpha,
                                   const REAL *a, int lda, const REAL *beta, const REAL *b, int ldb,
                                   REAL *c, int ldc) {
    if (is_bad_alias(a, trans_a, lda, c, ldc) || is_bad_alias(b, trans_b, ldb, c, ldc))
        return HIPBLAS_STATUS_INVALID_VALUE;
    return SUBMIT(DENSE_GEAM, SIZES(m, n, 0), .letters.trans_a = OPERATION(trans_a),
                  .letters.trans_b = OPERATION(trans_b), .alpha = alpha, .beta = beta,
                  .operands = {matrix_for(trans_a, a, m, n, lda, 0),
                               matrix_for(trans_b, b, m, n, ldb, 0), plain(c, m, n, ldc)});
}

HIP_API hipblasStatus_t NAME(symm)(hipblasHandle_t handle, hipblasSideMode_t side,
                                   hipblasFillMode_t fill, int m, int n, const REAL *alpha,
                                   const REAL *a, int lda, const REAL *b, int ldb, const REAL *beta,
                                   REAL *c, int ldc) {
    return SUBMIT(DENSE_SYMM, SIZES(m, n, 0), .letters.side = SIDE(side),
                  .letters.triangle = FILL(fill), .alpha = alpha, .beta = beta,
                  .operands = {square(a, side == HIPBLAS_SIDE_LEFT ? m : n, lda),
                               plain(b, m, n, ldb), plain(c, m, n, ldc)});
}

HIP_API hipblasStatus_t NAME(syrk)(hipblasHandle_t handle, hipblasFillMode_t fill,
                                   hipblasOperation_t trans, int n, int k, const REAL *alpha,
                                   const REAL *a, int lda, const REAL *beta, REAL *c, int ldc) {
    return SUBMIT(DENSE_SYRK, SIZES(n, n, k), .letters.trans_a = OPERATION(trans),
                  .letters.triangle = FILL(fill), .alpha = alpha, .beta = beta,
                  .operands = {[A] = matrix_for(trans, a, n, k, lda, 0), [C] = square(c, n, ldc)});
}

#define TRSM(...)                                                                                 \
    SUBMIT(                                                                                       \
        DENSE_TRSM, SIZES(m, n, 0),                                                               \
        .letters = {OPERATION(trans), 0, FILL(fill), SIDE(side), DIAGONAL(diagonal)},             \
        .alpha = alpha,                                                                           \
        .operands =                                                                               \
            {[A] = square(a, side == HIPBLAS_SIDE_LEFT ? m : n, lda), [C] = plain(b, m, n, ldb)}, \
        __VA_ARGS__)

HIP_API hipblasStatus_t NAME(trsm)(hipblasHandle_t handle, hipblasSideMode_t side,
                                   hipblasFillMode_t fill, hipblasOperation_t trans,
                                   hipblasDiagType_t diagonal, int m, int n, const REAL *alpha,
                                   const REAL *a, int lda, REAL *b, int ldb) {
    return TRSM(.has_lists = false);
}

HIP_API hipblasStatus_t NAME(trsmBatched)(hipblasHandle_t handle, hipblasSideMode_t side,
                                          hipblasFillMode_t fill, hipblasOperation_t trans,
                                          hipblasDiagType_t diagonal, int m, int n,
                                          const REAL *alpha, const REAL *const a[], int lda,
                                          REAL *const b[], int ldb, int count) {
    return TRSM(.has_lists = true, MEMBERS(count));
}

#define GEMM(is_listed, stride_a, stride_b, stride_c)                                         \
    SUBMIT(DENSE_GEMM, SIZES(m, n, k), MEMBERS(count), .letters.trans_a = OPERATION(trans_a), \
           .letters.trans_b = OPERATION(trans_b), .alpha = alpha, .beta = beta,               \
           .has_lists = (is_listed),                                                          \
           .operands = {matrix_for(trans_a, a, m, k, lda, stride_a),                          \
                        matrix_for(trans_b, b, k, n, ldb, stride_b),                          \
                        matrix_for(HIPBLAS_OP_N, c, m, n, ldc, stride_c)})

HIP_API hipblasStatus_t NAME(gemmBatched)(hipblasHandle_t handle, hipblasOperation_t trans_a,
                                          hipblasOperation_t trans_b, int m, int n, int k,
                                          const REAL *alpha, const REAL *const a[], int lda,
                                          const REAL *const b[], int ldb, const REAL *beta,
                                          REAL *const c[], int ldc, int count) {
    return GEMM(true, 0, 0, 0);
}

HIP_API hipblasStatus_t NAME(gemmStridedBatched)(hipblasHandle_t handle, hipblasOperation_t trans_a,
                                                 hipblasOperation_t trans_b, int m, int n, int k,
                                                 const REAL *alpha, const REAL *a, int lda,
                                                 long long stride_a, const REAL *b, int ldb,
                                                 long long stride_b, const REAL *beta, REAL *c,
                                                 int ldc, long long stride_c, int count) {
    return GEMM(false, stride_a, stride_b, stride_c);
}

#undef REAL
#undef NAME
