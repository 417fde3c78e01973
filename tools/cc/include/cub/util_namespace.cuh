// CUB's own header. Before version 2, CUB and Thrust name these parts of dynamic parallelism even
// where they do not use them. Nothing defines them.
#pragma GCC system_header

#include_next <cub/util_namespace.cuh>

#if defined(__CUDACC__) && CUB_VERSION < 200000
__host__ __device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                        unsigned shared_bytes, cudaStream_t stream);
#endif
