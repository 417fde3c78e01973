/* cuSOLVER's handles, and its Cholesky routines that take their types as arguments. */
#include "handles.h"

/* anywarp needs no work space, but some programs take a size of 0 for a failure. */
enum { TOKEN_WORK_BYTES = sizeof(double) };

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle) {
    return solver_result(handle_create(handle));
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
    return solver_result(handle_destroy(handle));
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
    return solver_result(handle_set_stream(handle, stream));
}

cusolverStatus_t cusolverDnGetStream(cusolverDnHandle_t handle, cudaStream_t *stream) {
    return solver_result(handle_get_stream(handle, stream));
}

cusolverStatus_t cusolverSpCreate(cusolverSpHandle_t *handle) {
    return solver_result(handle_create(handle));
}

cusolverStatus_t cusolverSpDestroy(cusolverSpHandle_t handle) {
    return solver_result(handle_destroy(handle));
}

cusolverStatus_t cusolverSpSetStream(cusolverSpHandle_t handle, cudaStream_t stream) {
    return solver_result(handle_set_stream(handle, stream));
}

/* They are the defaults, and no function here changes them. */
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *settings) {
    return solver_result(handle_create(settings));
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t settings) {
    return solver_result(handle_destroy(settings));
}

static cudaError_t size_work(cusolverDnHandle_t handle, cublasFillMode_t fill, int64_t n,
                             int64_t lda, size_t *device_bytes, size_t *host_bytes) {
    DO(handle_check(handle));
    NEED(device_bytes);
    NEED(host_bytes);
    if (fill > CUBLAS_FILL_MODE_UPPER || n < 0 || lda < MAX(n, 1))
        return refuse(cudaErrorInvalidValue, "the triangle, n or lda is not valid");
    *device_bytes = TOKEN_WORK_BYTES;
    *host_bytes = 0;
    return cudaSuccess;
}

cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t settings,
                                             cublasFillMode_t fill, int64_t n, cudaDataType a_type,
                                             const void *a, int64_t lda, cudaDataType compute,
                                             size_t *device_bytes, size_t *host_bytes) {
    (void)settings, (void)a;
    cudaError_t error = check_reals(a_type, compute);
    return solver_result(error ? error : size_work(handle, fill, n, lda, device_bytes, host_bytes));
}

cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t settings,
                                  cublasFillMode_t fill, int64_t n, cudaDataType a_type, void *a,
                                  int64_t lda, cudaDataType compute, void *device_work,
                                  size_t device_bytes, void *host_work, size_t host_bytes,
                                  int *info) {
    (void)settings, (void)device_work, (void)device_bytes, (void)host_work, (void)host_bytes;
    library_call call;
    cudaError_t error = check_reals(a_type, compute);
    if (error || (error = call_begin(handle, &call))) return solver_result(error);
    aw_triangle triangle = triangle_of(fill);
    return solver_result(error_of(a_type == CUDA_R_64F
                                      ? aw_dpotrf_async(call.stream, triangle, n, a, lda, info)
                                      : aw_spotrf_async(call.stream, triangle, n, a, lda, info)));
}

cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle, cusolverDnParams_t settings,
                                  cublasFillMode_t fill, int64_t n, int64_t nrhs,
                                  cudaDataType a_type, const void *a, int64_t lda,
                                  cudaDataType b_type, void *b, int64_t ldb, int *info) {
    (void)settings;
    library_call call;
    cudaError_t error = check_reals(a_type, b_type);
    if (error || (error = call_begin(handle, &call))) return solver_result(error);
    aw_triangle triangle = triangle_of(fill);
    aw_status queued = a_type == CUDA_R_64F
                           ? aw_dpotrs(call.stream, triangle, n, nrhs, a, lda, b, ldb)
                           : aw_spotrs(call.stream, triangle, n, nrhs, a, lda, b, ldb);
    return solver_result(error_of(and_clear(info, call.stream, queued)));
}
