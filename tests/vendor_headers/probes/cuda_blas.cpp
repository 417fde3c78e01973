#include "cuda_headers.h"

#include "linalg/gpu/cublas_abi.h"
#include "linalg/gpu/solver_abi.h"

CHECK_SYMBOLS(blas_api, CUBLAS_SYMBOLS)
CHECK_SYMBOLS(lt_api, CUBLASLT_SYMBOLS)
CHECK_SYMBOLS(solver_api, CUSOLVER_SYMBOLS)
CUBLAS_CONSTANTS(CHECK_CONSTANT)
CUBLASLT_CONSTANTS(CHECK_CONSTANT)
CHECK_VALUE(BLAS_SUCCESS, CUBLAS_STATUS_SUCCESS)
CHECK_VALUE(BLAS_SUCCESS, CUSOLVER_STATUS_SUCCESS)
CHECK_VALUE(MATH_LIBRARY_OUT_OF_MEMORY, CUSOLVER_STATUS_ALLOC_FAILED)

CHECK_VALUE(sizeof(lt_choice::algorithm), sizeof(cublasLtMatmulAlgo_t))
CHECK_FIELD(lt_choice, workspace_bytes, cublasLtMatmulHeuristicResult_t, workspaceSize)
CHECK_FIELD(lt_choice, state, cublasLtMatmulHeuristicResult_t, state)
