/* The routines of cuBLAS and cuSOLVER for one type. blas_and_solver.c includes this once for each.
 */

/* Each is a call of anywarp's, which may use `call`. */
#define WITH_SCALARS(alpha, beta, work)                                    \
    library_call call;                                                     \
    cudaError_t error = call_begin_with(handle, TYPE, alpha, beta, &call); \
    return blas_result(error ? error : error_of(work))
#define SOLVER_CALL(work)                          \
    library_call call;                             \
    cudaError_t error = call_begin(handle, &call); \
    return solver_result(error ? error : error_of(work))
#define ALPHA ((real)call.alpha)
#define BETA ((real)call.beta)

cublasStatus_t BLAS(dot)(cublasHandle_t handle, int n, const real *x, int incx, const real *y,
                         int incy, real *result) {
    library_call call;
    cudaError_t error = call_begin(handle, &call);
    if (error) return blas_result(error);
    return blas_result(error_of((call.handle->has_scalars_on_device ? OURS(dot_async) : OURS(dot))(
        call.stream, MAX(n, 0), x, incx, y, incy, result)));
}

cublasStatus_t BLAS(nrm2)(cublasHandle_t handle, int n, const real *x, int incx, real *result) {
    library_call call;
    cudaError_t error = call_begin(handle, &call);
    if (error) return blas_result(error);
    return blas_result(
        error_of((call.handle->has_scalars_on_device ? OURS(nrm2_async) : OURS(nrm2))(
            call.stream, incx > 0 ? MAX(n, 0) : 0, x, MAX(incx, 1), result)));
}

static cudaError_t PRIVATE(axpy)(cublasHandle_t handle, int n, const real *alpha, const real *x,
                                 int incx, real *y, int incy) {
    library_call call;
    DO(call_begin(handle, &call));
    if (n <= 0) return cudaSuccess;
    NEED(alpha);
    bool is_on_device = call.handle->has_scalars_on_device;
    if (!is_on_device && incx)
        return error_of(OURS(axpy)(call.stream, n, *alpha, x, incx, y, incy));
    DO(check_vectors(sizeof(real), n, x, incx, y, incy));
    if (is_on_device) DO(check_scalar(alpha, "y", vector_at(y, sizeof(real), n, incy)));
    return launch_helper(
        call.stream, KERNEL(axpy), n,
        AW_ARGS(n, is_on_device ? 0 : *alpha, is_on_device ? alpha : NULL, x, incx, y, incy));
}

cublasStatus_t BLAS(axpy)(cublasHandle_t handle, int n, const real *alpha, const real *x, int incx,
                          real *y, int incy) {
    return blas_result(PRIVATE(axpy)(handle, n, alpha, x, incx, y, incy));
}

static cudaError_t PRIVATE(scal)(cublasHandle_t handle, int n, const real *alpha, real *x,
                                 int incx) {
    library_call call;
    DO(call_begin(handle, &call));
    if (n <= 0 || incx <= 0) return cudaSuccess;
    NEED(alpha);
    region scaled = vector_at(x, sizeof(real), n, incx);
    DO(check_region("x", scaled));
    if (!call.handle->has_scalars_on_device)
        return error_of(OURS(scal)(call.stream, n, *alpha, x, incx));
    DO(check_scalar(alpha, "x", scaled));
    return launch_helper(call.stream, KERNEL(scal), n, AW_ARGS(n, alpha, x, incx));
}

cublasStatus_t BLAS(scal)(cublasHandle_t handle, int n, const real *alpha, real *x, int incx) {
    return blas_result(PRIVATE(scal)(handle, n, alpha, x, incx));
}

static cudaError_t PRIVATE(copy)(cublasHandle_t handle, int n, const real *x, int incx, real *y,
                                 int incy) {
    library_call call;
    DO(call_begin(handle, &call));
    if (n <= 0 || (x == y && incx == incy)) return cudaSuccess;
    DO(check_vectors(sizeof(real), n, x, incx, y, incy));
    if (incx == 1 && incy == 1)
        return error_of(aw_copy_async(call.stream, y, x, (size_t)n * sizeof(real)));
    return launch_helper(call.stream, KERNEL(copy), n, AW_ARGS(n, x, incx, y, incy));
}

cublasStatus_t BLAS(copy)(cublasHandle_t handle, int n, const real *x, int incx, real *y,
                          int incy) {
    return blas_result(PRIVATE(copy)(handle, n, x, incx, y, incy));
}

cublasStatus_t BLAS(gemv)(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                          const real *alpha, const real *a, int lda, const real *x, int incx,
                          const real *beta, real *y, int incy) {
    WITH_SCALARS(
        alpha, beta,
        OURS(gemv)(call.stream, transpose_of(trans), m, n, ALPHA, a, lda, x, incx, BETA, y, incy));
}

cublasStatus_t BLAS(geam)(cublasHandle_t handle, cublasOperation_t trans_a,
                          cublasOperation_t trans_b, int m, int n, const real *alpha, const real *a,
                          int lda, const real *beta, const real *b, int ldb, real *c, int ldc) {
    WITH_SCALARS(alpha, beta,
                 OURS(geam)(call.stream, transpose_of(trans_a), transpose_of(trans_b), m, n, ALPHA,
                            a, lda, BETA, b, ldb, c, ldc));
}

cublasStatus_t BLAS(symm)(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,
                          int m, int n, const real *alpha, const real *a, int lda, const real *b,
                          int ldb, const real *beta, real *c, int ldc) {
    WITH_SCALARS(alpha, beta,
                 OURS(symm)(call.stream, side_of(side), triangle_of(fill), m, n, ALPHA, a, lda, b,
                            ldb, BETA, c, ldc));
}

cublasStatus_t BLAS(syrk)(cublasHandle_t handle, cublasFillMode_t fill, cublasOperation_t trans,
                          int n, int k, const real *alpha, const real *a, int lda, const real *beta,
                          real *c, int ldc) {
    WITH_SCALARS(alpha, beta,
                 OURS(syrk)(call.stream, triangle_of(fill), transpose_of(trans), n, k, ALPHA, a,
                            lda, BETA, c, ldc));
}

cublasStatus_t HIP_BLAS(syrkBatched)(cublasHandle_t handle, cublasFillMode_t fill,
                                     cublasOperation_t trans, int n, int k, const real *alpha,
                                     const real *const a[], int lda, const real *beta,
                                     real *const c[], int ldc, int count) {
    WITH_SCALARS(alpha, beta,
                 OURS(syrk_batched)(call.stream, triangle_of(fill), transpose_of(trans), n, k,
                                    ALPHA, a, lda, BETA, c, ldc, count));
}

cublasStatus_t HIP_BLAS(syrkStridedBatched)(cublasHandle_t handle, cublasFillMode_t fill,
                                            cublasOperation_t trans, int n, int k,
                                            const real *alpha, const real *a, int lda,
                                            int64_t stride_a, const real *beta, real *c, int ldc,
                                            int64_t stride_c, int count) {
    WITH_SCALARS(alpha, beta,
                 OURS(syrk_strided)(call.stream, triangle_of(fill), transpose_of(trans), n, k,
                                    ALPHA, a, lda, stride_a, BETA, c, ldc, stride_c, count));
}

cublasStatus_t BLAS(trsm)(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t fill,
                          cublasOperation_t trans, cublasDiagType_t diagonal, int m, int n,
                          const real *alpha, const real *a, int lda, real *b, int ldb) {
    WITH_SCALARS(alpha, alpha,
                 OURS(trsm)(call.stream, side_of(side), triangle_of(fill), transpose_of(trans),
                            diagonal_of(diagonal), m, n, ALPHA, a, lda, b, ldb));
}

cublasStatus_t BLAS(trsmBatched)(cublasHandle_t handle, cublasSideMode_t side,
                                 cublasFillMode_t fill, cublasOperation_t trans,
                                 cublasDiagType_t diagonal, int m, int n, const real *alpha,
                                 const real *const a[], int lda, real *const b[], int ldb,
                                 int count) {
    WITH_SCALARS(alpha, alpha,
                 OURS(trsm_batched)(call.stream, side_of(side), triangle_of(fill),
                                    transpose_of(trans), diagonal_of(diagonal), m, n, ALPHA, a, lda,
                                    b, ldb, count, NULL));
}

cublasStatus_t HIP_BLAS(trsmStridedBatched)(cublasHandle_t handle, cublasSideMode_t side,
                                            cublasFillMode_t fill, cublasOperation_t trans,
                                            cublasDiagType_t diagonal, int m, int n,
                                            const real *alpha, const real *a, int lda,
                                            int64_t stride_a, real *b, int ldb, int64_t stride_b,
                                            int count) {
    WITH_SCALARS(alpha, alpha,
                 OURS(trsm_strided)(call.stream, side_of(side), triangle_of(fill),
                                    transpose_of(trans), diagonal_of(diagonal), m, n, ALPHA, a, lda,
                                    stride_a, b, ldb, stride_b, count, NULL));
}

cublasStatus_t BLAS(gemm)(cublasHandle_t handle, cublasOperation_t trans_a,
                          cublasOperation_t trans_b, int m, int n, int k, const real *alpha,
                          const real *a, int lda, const real *b, int ldb, const real *beta, real *c,
                          int ldc) {
    return cublasGemmEx(handle, trans_a, trans_b, m, n, k, alpha, a, TYPE, lda, b, TYPE, ldb, beta,
                        c, TYPE, ldc, COMPUTE, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t BLAS(gemmBatched)(cublasHandle_t handle, cublasOperation_t trans_a,
                                 cublasOperation_t trans_b, int m, int n, int k, const real *alpha,
                                 const real *const a[], int lda, const real *const b[], int ldb,
                                 const real *beta, real *const c[], int ldc, int count) {
    WITH_SCALARS(alpha, beta,
                 OURS(gemm_batched)(call.stream, transpose_of(trans_a), transpose_of(trans_b), m, n,
                                    k, ALPHA, a, lda, b, ldb, BETA, c, ldc, count));
}

cublasStatus_t BLAS(gemmStridedBatched)(cublasHandle_t handle, cublasOperation_t trans_a,
                                        cublasOperation_t trans_b, int m, int n, int k,
                                        const real *alpha, const real *a, int lda,
                                        long long stride_a, const real *b, int ldb,
                                        long long stride_b, const real *beta, real *c, int ldc,
                                        long long stride_c, int count) {
    WITH_SCALARS(alpha, beta,
                 OURS(gemm_strided)(call.stream, transpose_of(trans_a), transpose_of(trans_b), m, n,
                                    k, ALPHA, a, lda, stride_a, b, ldb, stride_b, BETA, c, ldc,
                                    stride_c, count));
}

cublasStatus_t BLAS(gemmGroupedBatched)(cublasHandle_t handle, const cublasOperation_t trans_a[],
                                        const cublasOperation_t trans_b[], const int m[],
                                        const int n[], const int k[], const real alpha[],
                                        const real *const a[], const int lda[],
                                        const real *const b[], const int ldb[], const real beta[],
                                        real *const c[], const int ldc[], int groups,
                                        const int counts[]) {
    if (groups < 0 || (groups && !(trans_a && trans_b && m && n && k && alpha && a && lda && b &&
                                   ldb && beta && c && ldc && counts)))
        return blas_result(
            refuse(cudaErrorInvalidValue, "an array of the %d groups is NULL", groups));
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int64_t i = 0, first = 0; i < groups && !status; first += counts[i++])
        status = BLAS(gemmBatched)(handle, trans_a[i], trans_b[i], m[i], n[i], k[i], alpha + i,
                                   a + first, lda[i], b + first, ldb[i], beta + i, c + first,
                                   ldc[i], counts[i]);
    return status;
}

cusolverStatus_t SOLVER(potrf_bufferSize)(cusolverDnHandle_t handle, cublasFillMode_t fill, int n,
                                          real *a, int lda, int *work_size) {
    size_t bytes = 0;
    cusolverStatus_t status = cusolverDnXpotrf_bufferSize(handle, NULL, fill, n, TYPE, a, lda, TYPE,
                                                          work_size ? &bytes : NULL, &(size_t){0});
    if (work_size) *work_size = (int)(bytes / sizeof(real));
    return status;
}

cusolverStatus_t SOLVER(potrf)(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, real *a,
                               int lda, real *work, int work_size, int *info) {
    return cusolverDnXpotrf(handle, NULL, fill, n, TYPE, a, lda, TYPE, work,
                            (size_t)work_size * sizeof(real), NULL, 0, info);
}

cusolverStatus_t SOLVER(potrs)(cusolverDnHandle_t handle, cublasFillMode_t fill, int n, int nrhs,
                               const real *a, int lda, real *b, int ldb, int *info) {
    return cusolverDnXpotrs(handle, NULL, fill, n, nrhs, TYPE, a, lda, TYPE, b, ldb, info);
}

cusolverStatus_t SOLVER(potrfBatched)(cusolverDnHandle_t handle, cublasFillMode_t fill, int n,
                                      real *a[], int lda, int *infos, int count) {
    SOLVER_CALL(OURS(potrf_batched)(call.stream, triangle_of(fill), n, a, lda, count, infos));
}

cusolverStatus_t SOLVER(potrsBatched)(cusolverDnHandle_t handle, cublasFillMode_t fill, int n,
                                      int nrhs, real *a[], int lda, real *b[], int ldb, int *info,
                                      int count) {
    SOLVER_CALL(and_clear(info, call.stream,
                          OURS(potrs_batched)(call.stream, triangle_of(fill), n, nrhs,
                                              (const real *const *)a, lda, b, ldb, count, NULL)));
}

#undef real
#undef TYPE
#undef COMPUTE
#undef KERNEL
#undef OURS
#undef PRIVATE
#undef BLAS
#undef HIP_BLAS
#undef SOLVER
