// The driver's header. It has no guard, so that it sees each time that Eigen includes it.
#include "parts/driver_cuda.h"

// Eigen takes __NVCC__ to mean nvcc's rules for overloads, and has other code for Clang's. It
// includes this header just after it has looked at that macro, and before it acts on it.
#if defined(EIGEN_COMP_NVCC) && defined(__NVCC__) && defined(__clang__)
#undef __NVCC__
#undef EIGEN_COMP_NVCC
#define EIGEN_COMP_NVCC 0
#endif
