// CUB's own header, which all of CUB and Thrust include.
#pragma GCC system_header

// HIP programs often say `namespace cub = hipcub`, which is allowed only if both are already
// aliases of one namespace.
#if defined(__HIPCC__) && !defined(CUB_WRAPPED_NAMESPACE) && !defined(CUB_NS_PREFIX) && \
    !defined(THRUST_CUB_WRAPPED_NAMESPACE)
#define CUB_WRAPPED_NAMESPACE aw_hip
namespace aw_hip {
namespace cub {}
} // namespace aw_hip
namespace cub = aw_hip::cub;
#endif

#include_next <cub/util_namespace.cuh>

// Before version 2, they name these parts of dynamic parallelism even where they do not use them.
// Nothing defines them.
#if defined(__CUDACC__) && CUB_VERSION < 200000
__host__ __device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance();
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t bytes);
__device__ cudaError_t cudaLaunchDevice(void *kernel, void *parameters, dim3 grid, dim3 block,
                                        unsigned shared_bytes, cudaStream_t stream);
#endif
