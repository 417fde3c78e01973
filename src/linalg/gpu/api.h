/* The shape that cuBLAS and hipBLAS share. Each vendor's _abi.h says which of its symbols and
 * constants go where. */
#ifndef LINALG_GPU_API_H
#define LINALG_GPU_API_H

#include <stddef.h>
#include <stdint.h>

typedef unsigned blas_result;
enum {
    BLAS_SUCCESS = 0,
    MATH_LIBRARY_OUT_OF_MEMORY = 2, /* in both vendors' solver and sparse libraries */
};

/* Scalars are passed by address, so one type serves float and double. */
typedef blas_result blas_gemm_function(void *handle, int trans_a, int trans_b, int m, int n, int k,
                                       const void *alpha, const void *a, int lda, const void *b,
                                       int ldb, const void *beta, void *c, int ldc);

/* For one type. A routine that the library lacks is NULL. */
typedef struct blas_routines {
    blas_result (*dot)(void *handle, int n, const void *x, int incx, const void *y, int incy,
                       void *result);
    blas_result (*nrm2)(void *handle, int n, const void *x, int incx, void *result);
    blas_result (*axpy)(void *handle, int n, const void *alpha, const void *x, int incx, void *y,
                        int incy);
    blas_result (*scal)(void *handle, int n, const void *alpha, void *x, int incx);
    blas_result (*wide_dot)(void *handle, int64_t n, const void *x, int64_t incx, const void *y,
                            int64_t incy, void *result);
    blas_result (*wide_nrm2)(void *handle, int64_t n, const void *x, int64_t incx, void *result);
    blas_result (*wide_axpy)(void *handle, int64_t n, const void *alpha, const void *x,
                             int64_t incx, void *y, int64_t incy);
    blas_result (*wide_scal)(void *handle, int64_t n, const void *alpha, void *x, int64_t incx);
    blas_result (*gemv)(void *handle, int trans, int m, int n, const void *alpha, const void *a,
                        int lda, const void *x, int incx, const void *beta, void *y, int incy);
    blas_result (*trsv)(void *handle, int triangle, int trans, int diagonal, int n, const void *a,
                        int lda, void *x, int incx);
    blas_result (*geam)(void *handle, int trans_a, int trans_b, int m, int n, const void *alpha,
                        const void *a, int lda, const void *beta, const void *b, int ldb, void *c,
                        int ldc);
    blas_result (*symm)(void *handle, int side, int triangle, int m, int n, const void *alpha,
                        const void *a, int lda, const void *b, int ldb, const void *beta, void *c,
                        int ldc);
    blas_result (*syrk)(void *handle, int triangle, int trans, int n, int k, const void *alpha,
                        const void *a, int lda, const void *beta, void *c, int ldc);
    blas_result (*trsm)(void *handle, int side, int triangle, int trans, int diagonal, int m, int n,
                        const void *alpha, const void *a, int lda, void *b, int ldb);
    blas_result (*trsm_batched)(void *handle, int side, int triangle, int trans, int diagonal,
                                int m, int n, const void *alpha, const void *const *a, int lda,
                                void *const *b, int ldb, int count);
    blas_result (*gemm_batched)(void *handle, int trans_a, int trans_b, int m, int n, int k,
                                const void *alpha, const void *const *a, int lda,
                                const void *const *b, int ldb, const void *beta, void *const *c,
                                int ldc, int count);
    blas_result (*gemm_strided)(void *handle, int trans_a, int trans_b, int m, int n, int k,
                                const void *alpha, const void *a, int lda, long long stride_a,
                                const void *b, int ldb, long long stride_b, const void *beta,
                                void *c, int ldc, long long stride_c, int count);
} blas_routines;

typedef struct blas_api {
    const char *(*result_name)(blas_result result);
    blas_result (*create)(void **handle);
    blas_result (*destroy)(void *handle);
    blas_result (*set_stream)(void *handle, void *stream);
    blas_result (*set_workspace)(void *handle, void *workspace, size_t bytes);
    blas_result (*set_math_mode)(void *handle, int mode);
    blas_result (*set_atomics_mode)(void *handle, int mode);
    blas_result (*set_pointer_mode)(void *handle, int mode);

    blas_routines d, s;
    blas_gemm_function *dgemm, *sgemm;
    blas_result (*gemm_ex)(void *handle, int trans_a, int trans_b, int m, int n, int k,
                           const void *alpha, const void *a, int a_type, int lda, const void *b,
                           int b_type, int ldb, const void *beta, void *c, int c_type, int ldc,
                           int compute_type, int algorithm);
} blas_api;

typedef struct blas_constants {
    struct {
        blas_result out_of_memory, not_supported, wrong_arch;
    } result;
    struct {
        int fp32, fp16, bf16, int8, int32;
    } type;
    struct {
        int fp32, int32;
    } compute;
    struct {
        int plain, tf32;
    } math;
    int no_transpose, transpose, no_atomics, default_algorithm;
    int lower, upper, left, right, non_unit, unit, on_host, on_device;
} blas_constants;

/* For expanding a vendor's lists. */
#define BLAS_SYMBOL(field, symbol, need) {#symbol, offsetof(blas_api, field), need},
#define BLAS_CONSTANT(field, name, value) .field = (value),

#endif
