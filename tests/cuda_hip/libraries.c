/* What the libraries' routines refuse, where NVIDIA's would read or write astray. */
#include "checks.h"

#include <cublas_v2.h>
#include <cusolverSp.h>
#include <cusparse.h>

static void *upload(const void *from, size_t bytes) {
    void *device;
    WORKS(cudaMalloc(&device, bytes));
    WORKS(cudaMemcpy(device, from, bytes, cudaMemcpyHostToDevice));
    return device;
}

TEST(a_sparse_solve_needs_the_analysis_of_a_sound_pattern) {
    int *offsets = upload((int[]){0, 1, 3}, 12), *indices = upload((int[]){0, 0, 2}, 12);
    float *values = upload((float[]){1, 2, 3}, 12), *x = upload((float[]){1, 2}, 8), one = 1;
    cusparseHandle_t handle;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t v;
    cusparseSpSVDescr_t solver;
    WORKS(cusparseCreate(&handle));
    WORKS(cusparseCreateCsr(&a, 2, 2, 3, offsets, indices, values, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    WORKS(cusparseCreateDnVec(&v, 2, x, CUDA_R_32F));
    WORKS(cusparseSpSV_createDescr(&solver));
#define SOLVE(op) handle, op, &one, a, v, v, CUDA_R_32F, CUSPARSE_SPSV_ALG_DEFAULT, solver
#define INVALID(words, call) REFUSES(CUSPARSE_STATUS_INVALID_VALUE, words, call)
    INVALID("place 2 is out of range", cusparseSpSV_analysis(SOLVE(0), NULL));
    INVALID("no analysis", cusparseSpSV_solve(SOLVE(0)));
    WORKS(cudaMemcpy(indices + 2, &(int){1}, 4, cudaMemcpyHostToDevice));
    WORKS(cusparseSpSV_analysis(SOLVE(0), NULL));
    INVALID("no analysis", cusparseSpSV_solve(SOLVE(1)));
    WORKS(cusparseDnVecSetValues(v, values));
    INVALID("must not overlap", cusparseSpSV_solve(SOLVE(0)));
    WORKS(cudaMemcpy(offsets + 1, &(int){4}, 4, cudaMemcpyHostToDevice));
    INVALID("offsets must rise", cusparseSpSV_analysis(SOLVE(0), NULL));
    WORKS(cudaDeviceReset());
    WORKS(cusparseSpSV_destroyDescr(solver) | cusparseDestroyDnVec(v) | cusparseDestroySpMat(a));
    WORKS(cusparseDestroy(handle));
}

TEST(a_product_of_halves_stays_within_its_operands) {
    const uint16_t one = 0x3c00, zero = 0;
    uint16_t *a = upload((uint16_t[]){one, one, one, one}, 8), *c = upload(a, 8), got[4];
    cublasHandle_t handle;
    WORKS(cublasCreate(&handle));
#define HGEMM(n, to) \
    cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, n, 2, &one, a, 2, a, 2, &zero, to, 2)
    REFUSES(CUBLAS_STATUS_INVALID_VALUE, "has only 8", HGEMM(3, c));
    REFUSES(CUBLAS_STATUS_INVALID_VALUE, "must not overlap", HGEMM(2, a));
    WORKS(HGEMM(2, c));
    WORKS(cudaMemcpy(got, c, sizeof got, cudaMemcpyDeviceToHost));
    for (int i = 0; i < 4; i++) assert_int_equal(got[i], 0x4000);
    WORKS(cublasDestroy(handle));
    WORKS(cudaFree(a) | cudaFree(c));
}

TEST(the_sparse_solvers_have_a_handle) {
    cusolverSpHandle_t handle = NULL;
    REFUSES(CUSOLVER_STATUS_NOT_INITIALIZED, "NULL", cusolverSpSetStream(handle, NULL));
    WORKS(cusolverSpCreate(&handle));
    WORKS(cusolverSpSetStream(handle, NULL));
    WORKS(cusolverSpDestroy(handle));
}
