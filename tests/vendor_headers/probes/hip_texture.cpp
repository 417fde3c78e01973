#include "hip_headers.h"

#include "compile/prelude/aw_texture_abi.cuh"
#include "texture_fields.h"

CHECK_SYMBOLS(gpu_texture_api, HIP_TEXTURE_SYMBOLS)
HIP_TEXTURE_CONSTANTS(CHECK_CONSTANT)
CHECK_TEXTURE_FIELDS(HIP_ARRAY3D_DESCRIPTOR, HIP_RESOURCE_DESC, HIP_TEXTURE_DESC)
CHECK_VALUE(sizeof(aw_hip_descriptors), 4 * HIP_TEXTURE_OBJECT_SIZE_DWORD)
CHECK_VALUE(offsetof(aw_hip_descriptors, sampler), 4 * HIP_SAMPLER_OBJECT_OFFSET_DWORD)
