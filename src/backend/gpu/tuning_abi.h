/* The vendors' symbols and constants for hints and limits. */
#ifndef BACKEND_GPU_TUNING_ABI_H
#define BACKEND_GPU_TUNING_ABI_H

#include "backend/gpu/api.h"

typedef struct gpu_tuning_api {
    gpu_result (*prefetch)(const void *start, size_t bytes, int device, void *stream);
    gpu_result (*advise)(const void *start, size_t bytes, int advice, int device);
    gpu_result (*limit)(size_t *value, int limit);
    gpu_result (*set_limit)(int limit, size_t value);
} gpu_tuning_api;

/* Both vendors' number for the host. Their numbers for advice are aw_advice's. */
enum { GPU_THE_HOST = -1 };

// clang-format off
#define CUDA_HINT_SYMBOLS(X) \
    X(prefetch, cuMemPrefetchAsync, REQUIRED) \
    X(advise, cuMemAdvise, REQUIRED)

#define HIP_HINT_SYMBOLS(X) \
    X(prefetch, hipMemPrefetchAsync, REQUIRED) \
    X(advise, hipMemAdvise, REQUIRED)

#define CUDA_LIMIT_SYMBOLS(X) \
    X(limit, cuCtxGetLimit, REQUIRED) \
    X(set_limit, cuCtxSetLimit, REQUIRED)

#define HIP_LIMIT_SYMBOLS(X) \
    X(limit, hipDeviceGetLimit, REQUIRED) \
    X(set_limit, hipDeviceSetLimit, REQUIRED)
// clang-format on

#endif
