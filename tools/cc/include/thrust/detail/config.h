// Thrust's own header. Unless it sees this macro, Thrust undefines __host__ and __device__ and
// expects the runtime's header to define them again.
#pragma GCC system_header

#if defined(__CUDACC__) && !defined(__HOST_DEFINES_H__)
#define __HOST_DEFINES_H__
#endif

#include_next <thrust/detail/config.h>
