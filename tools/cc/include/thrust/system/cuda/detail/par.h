// Thrust's own header, and rocThrust's name for its policies, as in thrust::hip::par.
#pragma once
#pragma GCC system_header

#include_next <thrust/system/cuda/detail/par.h>

#ifdef __HIPCC__
#include <hip/hip_runtime.h> // as rocThrust does

THRUST_NAMESPACE_BEGIN
namespace hip = cuda;
namespace system {
namespace hip = cuda;
}
THRUST_NAMESPACE_END
#endif
