/* Built with anywarp-compat's headers, in a program whose other file has NVIDIA's. */
#include "through_compat.h"

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#include <cuda_runtime.h>

float *scaled_copy_through_compat(const float *x, int count, float factor) {
    cublasHandle_t blas;
    float *copy;
    if (cudaMalloc((void **)&copy, (size_t)count * sizeof *x) || cublasCreate(&blas) ||
        cudaMemcpy(copy, x, (size_t)count * sizeof *x, cudaMemcpyDefault) ||
        cublasSscal(blas, count, &factor, copy, 1) || cublasDestroy(blas))
        return NULL;
    return copy;
}

bool free_through_compat(float *x) { return cudaFree(x) == cudaSuccess; }
#endif
