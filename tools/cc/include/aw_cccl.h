// What Thrust, CUB and libcu++ must be told before a program includes them. A release that is named
// with -I comes before our folder, so this cannot wait for a wrapper of their headers.

// Else Thrust undefines __host__ and __device__, for the runtime's header to define again.
#define __HOST_DEFINES_H__

// They would take these headers to be usable because they exist.
#define _CCCL_DISABLE_NVFP8_SUPPORT
#define CCCL_DISABLE_NVFP8_SUPPORT
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif

// nvcc wraps some lambdas in types of its own, and Clang wraps none.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// Programs take __NVCC__ to mean that there are kernels. This header takes it to mean nvcc's
// built-ins, so it is read once without.
#if __has_include(<cuda/std/__cccl/compiler.h>)
#include <cuda.h> // for CUDA_VERSION
#pragma push_macro("__NVCC__")
#undef __NVCC__
#include <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
#else
// The older libcu++ has atomics on the device only with this.
#define _LIBCUDACXX_COMPILER_NVCC
#endif
