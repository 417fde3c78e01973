/* cuBLAS's handles, and its copies to and from the host. */
#include "handles.h"

cublasStatus_t cublasCreate(cublasHandle_t *handle) { return blas_result(handle_create(handle)); }
cublasStatus_t cublasDestroy(cublasHandle_t handle) { return blas_result(handle_destroy(handle)); }

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version) {
    (void)handle; /* it may be NULL */
    if (version) *version = CUBLAS_VERSION;
    return blas_result(MISSING(version));
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return blas_result(handle_set_stream(handle, stream));
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream) {
    return blas_result(handle_get_stream(handle, stream));
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    return blas_result(handle_set_pointer_mode(handle, mode));
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode) {
    return blas_result(handle_get_pointer_mode(handle, mode));
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    cudaError_t error = handle_check(handle);
    if (!error && (mode & ~(unsigned)CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION) >
                      CUBLAS_TF32_TENSOR_OP_MATH)
        error = refuse(cudaErrorInvalidValue, "anywarp lacks the maths mode %d", (int)mode);
    if (!error) ((library_handle *)handle)->math = mode;
    return blas_result(error);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode) {
    cudaError_t error = handle_check(handle);
    if (!error) error = MISSING(mode);
    if (!error) *mode = ((library_handle *)handle)->math;
    return blas_result(error);
}

/* It allows atomics, and does not demand them. */
cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
    cudaError_t error = handle_check(handle);
    if (!error && mode > CUBLAS_ATOMICS_ALLOWED)
        error = refuse(cudaErrorInvalidValue, "there is no atomics mode %d", (int)mode);
    if (!error) ((library_handle *)handle)->atomics = mode;
    return blas_result(error);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode) {
    cudaError_t error = handle_check(handle);
    if (!error) error = MISSING(mode);
    if (!error) *mode = ((library_handle *)handle)->atomics;
    return blas_result(error);
}

/* A vector is a matrix of one row. */
static cublasStatus_t copy(int m, int n, int element_bytes, const void *from, int from_leading,
                           void *to, int to_leading, cudaStream_t stream) {
    if (m < 0 || n < 0 || element_bytes <= 0 || from_leading <= 0 || to_leading <= 0)
        return blas_result(refuse(cudaErrorInvalidValue, "a size or an increment is too small"));
    size_t bytes = (size_t)element_bytes;
    return blas_result(cudaMemcpy2DAsync(to, (size_t)to_leading * bytes, from,
                                         (size_t)from_leading * bytes, (size_t)m * bytes, (size_t)n,
                                         cudaMemcpyDefault, stream));
}

static cublasStatus_t and_wait(cublasStatus_t queued) {
    return queued ? queued : blas_result(cudaStreamSynchronize(NULL));
}

cublasStatus_t cublasSetVector(int n, int element_bytes, const void *x, int incx, void *y,
                               int incy) {
    return and_wait(copy(1, n, element_bytes, x, incx, y, incy, NULL));
}

cublasStatus_t cublasSetVectorAsync(int n, int element_bytes, const void *x, int incx, void *y,
                                    int incy, cudaStream_t stream) {
    return copy(1, n, element_bytes, x, incx, y, incy, stream);
}

cublasStatus_t cublasSetMatrix(int m, int n, int element_bytes, const void *a, int lda, void *b,
                               int ldb) {
    return and_wait(copy(m, n, element_bytes, a, lda, b, ldb, NULL));
}

cublasStatus_t cublasSetMatrixAsync(int m, int n, int element_bytes, const void *a, int lda,
                                    void *b, int ldb, cudaStream_t stream) {
    return copy(m, n, element_bytes, a, lda, b, ldb, stream);
}

cublasStatus_t cublasGetVector(int n, int element_bytes, const void *x, int incx, void *y,
                               int incy) {
    return and_wait(copy(1, n, element_bytes, x, incx, y, incy, NULL));
}

cublasStatus_t cublasGetVectorAsync(int n, int element_bytes, const void *x, int incx, void *y,
                                    int incy, cudaStream_t stream) {
    return copy(1, n, element_bytes, x, incx, y, incy, stream);
}

cublasStatus_t cublasGetMatrix(int m, int n, int element_bytes, const void *a, int lda, void *b,
                               int ldb) {
    return and_wait(copy(m, n, element_bytes, a, lda, b, ldb, NULL));
}

cublasStatus_t cublasGetMatrixAsync(int m, int n, int element_bytes, const void *a, int lda,
                                    void *b, int ldb, cudaStream_t stream) {
    return copy(m, n, element_bytes, a, lda, b, ldb, stream);
}
