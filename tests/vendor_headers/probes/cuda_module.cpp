#include "cuda_headers.h"

#include "backend/gpu/module_abi.h"

#if CUDA_VERSION < 12040
extern absent cuFuncGetParamInfo;
#endif

CHECK_SYMBOLS(gpu_module_api, CUDA_OCCUPANCY_SYMBOLS)
CHECK_SYMBOLS(gpu_module_api, CUDA_MODULE_SYMBOLS)
CUDA_MODULE_CONSTANTS(CHECK_CONSTANT)
