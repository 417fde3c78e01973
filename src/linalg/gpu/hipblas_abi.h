/* The symbols and constants of hipBLAS, as lists that can be checked against AMD's headers. */
#ifndef LINALG_GPU_HIPBLAS_ABI_H
#define LINALG_GPU_HIPBLAS_ABI_H

#include "linalg/gpu/api.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): `type` names a field
#define HIPBLAS_ROUTINES(X, type, Type) \
    X(type.dot, hipblas##Type##dot, OPTIONAL) \
    X(type.axpy, hipblas##Type##axpy, OPTIONAL) \
    X(type.scal, hipblas##Type##scal, OPTIONAL) \
    X(type.wide_dot, hipblas##Type##dot_64, OPTIONAL) \
    X(type.wide_axpy, hipblas##Type##axpy_64, OPTIONAL) \
    X(type.wide_scal, hipblas##Type##scal_64, OPTIONAL) \
    X(type.gemv, hipblas##Type##gemv, OPTIONAL) \
    X(type.trsv, hipblas##Type##trsv, OPTIONAL) \
    X(type.geam, hipblas##Type##geam, OPTIONAL) \
    X(type.symm, hipblas##Type##symm, OPTIONAL) \
    X(type.syrk, hipblas##Type##syrk, OPTIONAL) \
    X(type.trsm, hipblas##Type##trsm, OPTIONAL) \
    X(type.trsm_batched, hipblas##Type##trsmBatched, OPTIONAL) \
    X(type.gemm_batched, hipblas##Type##gemmBatched, OPTIONAL) \
    X(type.gemm_strided, hipblas##Type##gemmStridedBatched, OPTIONAL)
// NOLINTEND(bugprone-macro-parentheses)

#define HIPBLAS_SYMBOLS(X) \
    HIPBLAS_ROUTINES(X, d, D) \
    HIPBLAS_ROUTINES(X, s, S) \
    X(set_pointer_mode, hipblasSetPointerMode, OPTIONAL) \
    X(result_name, hipblasStatusToString, REQUIRED) \
    X(create, hipblasCreate, REQUIRED) \
    X(destroy, hipblasDestroy, REQUIRED) \
    X(set_stream, hipblasSetStream, REQUIRED) \
    X(set_workspace, hipblasSetWorkspace, OPTIONAL) \
    X(set_math_mode, hipblasSetMathMode, OPTIONAL) \
    X(set_atomics_mode, hipblasSetAtomicsMode, REQUIRED) \
    X(dgemm, hipblasDgemm, REQUIRED) \
    X(sgemm, hipblasSgemm, REQUIRED)

/* In hipBLAS 2 the plain name exists too, but takes other numbers for the types. */
#define HIPBLAS_2_SYMBOLS(X) X(gemm_ex, hipblasGemmEx_v2, OPTIONAL)
#define HIPBLAS_3_SYMBOLS(X) X(gemm_ex, hipblasGemmEx, OPTIONAL)

#define HIPBLAS_CONSTANTS(X) \
    X(result.out_of_memory, HIPBLAS_STATUS_ALLOC_FAILED, 2) \
    X(result.not_supported, HIPBLAS_STATUS_NOT_SUPPORTED, 7) \
    X(result.wrong_arch, HIPBLAS_STATUS_ARCH_MISMATCH, 8) \
    X(type.fp32, HIP_R_32F, 0) \
    X(type.fp16, HIP_R_16F, 2) \
    X(type.bf16, HIP_R_16BF, 14) \
    X(type.int8, HIP_R_8I, 3) \
    X(type.int32, HIP_R_32I, 10) \
    X(compute.fp32, HIPBLAS_COMPUTE_32F, 2) \
    X(compute.int32, HIPBLAS_COMPUTE_32I, 9) \
    X(math.plain, HIPBLAS_DEFAULT_MATH, 0) \
    X(math.tf32, HIPBLAS_XF32_XDL_MATH, 1) \
    X(no_transpose, HIPBLAS_OP_N, 111) \
    X(transpose, HIPBLAS_OP_T, 112) \
    X(lower, HIPBLAS_FILL_MODE_LOWER, 122) \
    X(upper, HIPBLAS_FILL_MODE_UPPER, 121) \
    X(left, HIPBLAS_SIDE_LEFT, 141) \
    X(right, HIPBLAS_SIDE_RIGHT, 142) \
    X(non_unit, HIPBLAS_DIAG_NON_UNIT, 131) \
    X(unit, HIPBLAS_DIAG_UNIT, 132) \
    X(on_host, HIPBLAS_POINTER_MODE_HOST, 0) \
    X(on_device, HIPBLAS_POINTER_MODE_DEVICE, 1) \
    X(no_atomics, HIPBLAS_ATOMICS_NOT_ALLOWED, 0) \
    X(default_algorithm, HIPBLAS_GEMM_DEFAULT, 160)
// clang-format on

#endif
