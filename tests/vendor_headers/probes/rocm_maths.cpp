/* hipBLAS, hipSOLVER and hipSPARSE, whose headers only .ci/rocm fetches. */
#include "probe.h"

#define __HIP_PLATFORM_AMD__
#include <hipblas/hipblas.h>
#include <hipsolver/hipsolver.h>
#include <hipsparse/hipsparse.h>

#include "linalg/gpu/hipblas_abi.h"
#include "linalg/gpu/solver_abi.h"
#include "linalg/gpu/sparse_abi.h"

#if hipblasVersionMajor == 2
extern absent hipblasSetWorkspace;
CHECK_SYMBOLS(blas_api, HIPBLAS_2_SYMBOLS)
#else
CHECK_SYMBOLS(blas_api, HIPBLAS_3_SYMBOLS)
#endif
CHECK_SYMBOLS(blas_api, HIPBLAS_SYMBOLS)
HIPBLAS_CONSTANTS(CHECK_CONSTANT)
CHECK_VALUE(BLAS_SUCCESS, HIPBLAS_STATUS_SUCCESS)

CHECK_SYMBOLS(solver_api, HIPSOLVER_SYMBOLS)
CHECK_VALUE(BLAS_SUCCESS, HIPSOLVER_STATUS_SUCCESS)
CHECK_VALUE(MATH_LIBRARY_OUT_OF_MEMORY, HIPSOLVER_STATUS_ALLOC_FAILED)

CHECK_SYMBOLS(sparse_api, HIPSPARSE_SYMBOLS)
SPARSE_CONSTANTS(CHECK_CONSTANT, HIPSPARSE, HIP)
CHECK_VALUE(BLAS_SUCCESS, HIPSPARSE_STATUS_SUCCESS)
CHECK_VALUE(MATH_LIBRARY_OUT_OF_MEMORY, HIPSPARSE_STATUS_ALLOC_FAILED)
