/* The routines of cuBLAS and cuSOLVER whose names tell their type. */
#include "handles.h"

static region vector_at(const void *start, size_t element_bytes, int n, int increment) {
    return matrices_at(start, element_bytes, 1, n, llabs(increment), 1, 0);
}

/* y is written, and may be x itself. */
static cudaError_t check_vectors(size_t element_bytes, int n, const void *x, int incx,
                                 const void *y, int incy) {
    if (!incy) return refuse(cudaErrorInvalidValue, "the result's increment is 0");
    region read = vector_at(x, element_bytes, n, incx);
    region written = vector_at(y, element_bytes, n, incy);
    DO(check_region("x", read));
    DO(check_region("y", written));
    return x == y && incx == incy ? cudaSuccess : check_apart("y", written, "x", read);
}

/* Each thread reads a scalar that is on the device, while others may already be writing. */
static cudaError_t check_scalar(const void *alpha, const char *name, region written) {
    region scalar = {alpha, .width = written.width};
    DO(check_region("alpha", scalar));
    return check_apart(name, written, "alpha", scalar);
}

#define real float
#define TYPE CUDA_R_32F
#define COMPUTE CUBLAS_COMPUTE_32F
#define KERNEL(name) #name "<float>"
#define OURS(name) aw_s##name
#define PRIVATE(name) s##name
#define BLAS(name) cublasS##name
#define HIP_BLAS(name) hipblasS##name
#define SOLVER(name) cusolverDnS##name
#include "blas_and_solver_template.h"

#define real double
#define TYPE CUDA_R_64F
#define COMPUTE CUBLAS_COMPUTE_64F
#define KERNEL(name) #name "<double>"
#define OURS(name) aw_d##name
#define PRIVATE(name) d##name
#define BLAS(name) cublasD##name
#define HIP_BLAS(name) hipblasD##name
#define SOLVER(name) cusolverDnD##name
#include "blas_and_solver_template.h" // NOLINT(readability-duplicate-include)
