/* What is hipBLAS 3's alone, which goes with HIP 7. */
#include "hip_mock/blas/blas.h"

HIPBLAS_GEMM_EX(hipblasGemmEx, hipDataType, hipblasComputeType_t) {
    return GEMM_EX_WITH(a_type, b_type, c_type, compute);
}

/* The mock only minds its size, and that it is the device's. */
HIP_API hipblasStatus_t hipblasSetWorkspace(hipblasHandle_t handle, void *workspace, size_t bytes) {
    PROPAGATE(blas_check(handle));
    hipMockCheckMemory(workspace, bytes);
    ((blas_handle *)handle)->workspace_bytes = bytes;
    return HIPBLAS_STATUS_SUCCESS;
}
