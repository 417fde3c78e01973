/* The routines of cuBLAS and cuSOLVER whose names tell their type. */
#include "handles.h"

static cudaError_t check_vectors(const void *x, const void *y, int incy) {
    NEED(x);
    NEED(y);
    return incy ? cudaSuccess : refuse(cudaErrorInvalidValue, "the result's increment is 0");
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
#include "typed_routines.h"

#define real double
#define TYPE CUDA_R_64F
#define COMPUTE CUBLAS_COMPUTE_64F
#define KERNEL(name) #name "<double>"
#define OURS(name) aw_d##name
#define PRIVATE(name) d##name
#define BLAS(name) cublasD##name
#define HIP_BLAS(name) hipblasD##name
#define SOLVER(name) cusolverDnD##name
#include "typed_routines.h" // NOLINT(readability-duplicate-include)
