#include "hip_headers.h"

#include "tuning_and_virtual.h"

CHECK_SYMBOLS(gpu_tuning_api, HIP_HINT_SYMBOLS)
CHECK_VALUE(GPU_THE_HOST, hipCpuDeviceId)
CHECK_VALUE(AW_ADVISE_READ_MOSTLY, hipMemAdviseSetReadMostly)
CHECK_VALUE(AW_ADVISE_PREFERRED, hipMemAdviseSetPreferredLocation)
CHECK_VALUE(AW_ADVISE_NOT_ACCESSED, hipMemAdviseUnsetAccessedBy)

#if HIP_VERSION_MAJOR >= 6
CHECK_SYMBOLS(gpu_tuning_api, HIP_LIMIT_SYMBOLS)
CHECK_SYMBOLS(gpu_virtual_api, HIP_VIRTUAL_SYMBOLS)
HIP_VIRTUAL_CONSTANTS(CHECK_CONSTANT)
CHECK_VIRTUAL_STRUCTS(hipMemAllocationProp, hipMemAccessDesc)
CHECK_VALUE(GPU_SMALLEST_PAGE, hipMemAllocationGranularityMinimum)
CHECK_VALUE(AW_ACCESS_READ, hipMemAccessFlagsProtRead)
CHECK_VALUE(AW_ACCESS_ALL, hipMemAccessFlagsProtReadWrite)
#endif
