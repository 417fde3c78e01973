/* Stands in for either vendor's runtime on a machine where it finds no device. */
#include "backend/gpu/cuda_abi.h"
#include "backend/gpu/hip_abi.h"

gpu_result cuDriverGetVersion(int *version) {
    *version = VERSION;
    return GPU_SUCCESS;
}
gpu_result hipRuntimeGetVersion(int *version) {
    *version = VERSION;
    return GPU_SUCCESS;
}

#ifndef LACKS_SYMBOLS
#define DEFINE(field, symbol, need) \
    gpu_result symbol(void) { return GPU_NO_DEVICE; }
CUDA_SYMBOLS(DEFINE)
CUDA_OWN_SYMBOLS(DEFINE)
HIP_SYMBOLS(DEFINE)
HIP_OWN_SYMBOLS(DEFINE)
#endif
