#include "hip_headers.h"

#include "backend/gpu/module_abi.h"

CHECK_SYMBOLS(gpu_module_api, HIP_OCCUPANCY_SYMBOLS)
