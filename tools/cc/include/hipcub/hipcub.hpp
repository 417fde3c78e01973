// hipCUB is CUB under another name, as it is on HIP's NVIDIA platform.
#ifndef AW_HIPCUB_HPP
#define AW_HIPCUB_HPP

#include <cub/util_namespace.cuh> // before the rest of CUB, which would bypass our wrapper of it
#include <hip/hip_runtime.h>

#include <cub/block/block_run_length_decode.cuh>
#include <cub/block/block_shuffle.cuh>
#include <cub/cub.cuh>
#include <cub/thread/thread_search.cuh>

namespace hipcub = CUB_NS_QUALIFIER;

#define HIPCUB_CUB_API 1
#define HIPCUB_RUNTIME_FUNCTION CUB_RUNTIME_FUNCTION
#define HIPCUB_DEVICE __device__
#define HIPCUB_HOST __host__
#define HIPCUB_HOST_DEVICE __host__ __device__
#define HIPCUB_FORCEINLINE __forceinline__
#define HIPCUB_SHARED_MEMORY __shared__
#define HIPCUB_WARP_THREADS 32
#define HIPCUB_DEVICE_WARP_THREADS 32
#define HIPCUB_HOST_WARP_THREADS 32
#define HIPCUB_ARCH CUB_PTX_ARCH
#define HipcubDebug CubDebug

#endif
