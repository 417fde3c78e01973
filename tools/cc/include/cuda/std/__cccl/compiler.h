// Programs take __NVCC__ to mean that there are kernels. CCCL takes it to mean nvcc's built-ins.
#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
