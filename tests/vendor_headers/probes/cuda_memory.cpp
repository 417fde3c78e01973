#include "cuda_headers.h"

#include "tuning_and_virtual.h"

/* CUDA 13 declares two functions under each of these names, and these are the symbols' own. */
namespace first_versions {
CUresult (&cuMemPrefetchAsync)(CUdeviceptr, size_t, CUdevice, CUstream) = ::cuMemPrefetchAsync;
CUresult (&cuMemAdvise)(CUdeviceptr, size_t, CUmem_advise, CUdevice) = ::cuMemAdvise;
static_assert(same_layout<decltype(gpu_tuning_api::prefetch), decltype(&cuMemPrefetchAsync)>());
static_assert(same_layout<decltype(gpu_tuning_api::advise), decltype(&cuMemAdvise)>());
} // namespace first_versions

CHECK_SYMBOLS(gpu_tuning_api, CUDA_LIMIT_SYMBOLS)
CHECK_VALUE(GPU_THE_HOST, CU_DEVICE_CPU)
CHECK_VALUE(AW_ADVISE_READ_MOSTLY, CU_MEM_ADVISE_SET_READ_MOSTLY)
CHECK_VALUE(AW_ADVISE_PREFERRED, CU_MEM_ADVISE_SET_PREFERRED_LOCATION)
CHECK_VALUE(AW_ADVISE_NOT_ACCESSED, CU_MEM_ADVISE_UNSET_ACCESSED_BY)

CHECK_SYMBOLS(gpu_virtual_api, CUDA_VIRTUAL_SYMBOLS)
CUDA_VIRTUAL_CONSTANTS(CHECK_CONSTANT)
CHECK_VIRTUAL_STRUCTS(CUmemAllocationProp, CUmemAccessDesc)
CHECK_VALUE(GPU_SMALLEST_PAGE, CU_MEM_ALLOC_GRANULARITY_MINIMUM)
CHECK_VALUE(AW_ACCESS_READ, CU_MEM_ACCESS_FLAGS_PROT_READ)
CHECK_VALUE(AW_ACCESS_ALL, CU_MEM_ACCESS_FLAGS_PROT_READWRITE)
