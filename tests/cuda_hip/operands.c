/* Operands that anywarp's own routines never see whole. */
#include "checks.h"

#include <cublas_v2.h>
#include <cusparse.h>

static void *upload(const void *from, size_t bytes) {
    void *memory;
    WORKS(cudaMalloc(&memory, bytes));
    WORKS(cudaMemcpy(memory, from, bytes, cudaMemcpyHostToDevice));
    return memory;
}

TEST(short_and_overlapping_operands_are_refused_and_nothing_is_written) {
    static const float before[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    float *x = upload(before, sizeof before), *y = upload(before, sizeof before), after[8];
    const float one = 1;
    const cublasStatus_t invalid = CUBLAS_STATUS_INVALID_VALUE;
    cublasHandle_t blas;
    WORKS(cublasCreate(&blas));
    REFUSES(cudaErrorInvalidValue, "has only", cudaMemset2D(y, 16, 0, 4, 3));
    REFUSES(invalid, "y needs", cublasScopy(blas, 5, x, 1, y, 2));
    REFUSES(invalid, "x needs", cublasScopy(blas, 5, x, -2, y, 1));
    REFUSES(invalid, "overlap x", cublasScopy(blas, 3, y, 2, y + 2, 2));
#define HALF_PRODUCTS(stride_c)                                                                    \
    cublasGemmStridedBatchedEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 1, 1, &one, x, CUDA_R_16F, 2, 0, \
                               x, CUDA_R_16F, 1, 0, &one, y, CUDA_R_32F, 2, stride_c, 2,           \
                               CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT)
    REFUSES(invalid, "c needs", HALF_PRODUCTS(8));
    REFUSES(invalid, "members of c overlap", HALF_PRODUCTS(1));
    WORKS(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    REFUSES(invalid, "x needs", cublasSscal(blas, 9, x, y, 1));
    REFUSES(invalid, "overlap alpha", cublasSscal(blas, 8, y + 1, y, 1));
    REFUSES(invalid, "y needs", cublasSaxpy(blas, 8, x, x, 1, y + 1, 1));
    WORKS(cudaMemcpy(after, y, sizeof after, cudaMemcpyDeviceToHost));
    assert_memory_equal(after, before, sizeof before);
    WORKS(cublasDestroy(blas));
    WORKS(cudaFree(x));
    WORKS(cudaFree(y));
}

TEST(coo_is_refused_whenever_it_is_not_sorted_by_row) {
    int *rows = upload((int[]){0, 1, 2}, 12), *columns = upload((int[]){0, 1, 2}, 12);
    float *ones = upload((float[]){1, 1, 1}, 12), *x = upload((float[]){1, 2, 3}, 12);
    float *y = upload((float[3]){0}, 12), result[3];
    const float one = 1;
    cusparseHandle_t sparse;
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t from, to;
    size_t bytes;
    char *work;
    WORKS(cusparseCreate(&sparse));
    WORKS(cusparseCreateCoo(&a, 3, 3, 3, rows, columns, ones, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    WORKS(cusparseCreateDnVec(&from, 3, x, CUDA_R_32F));
    WORKS(cusparseCreateDnVec(&to, 3, y, CUDA_R_32F));
#define PRODUCT(function, last)                                                             \
    function(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, from, &one, to, CUDA_R_32F, \
             CUSPARSE_SPMV_ALG_DEFAULT, last)
    WORKS(PRODUCT(cusparseSpMV_bufferSize, &bytes));
    WORKS(cudaMalloc((void **)&work, bytes));
    WORKS(PRODUCT(cusparseSpMV, work));
    REFUSES(CUSPARSE_STATUS_INVALID_VALUE, "work space needs", PRODUCT(cusparseSpMV, work + 8));
    static const int bad_rows[][3] = {{0, 2, 1}, {2, 0, 1}, {-1, 0, 1}, {0, 1, 3}};
    for (size_t i = 0; i < COUNT_OF(bad_rows); i++) {
        WORKS(cudaMemcpy(rows, bad_rows[i], sizeof bad_rows[i], cudaMemcpyHostToDevice));
        REFUSES(CUSPARSE_STATUS_INVALID_VALUE, "sorted by row", PRODUCT(cusparseSpMV, work));
        REFUSES(CUSPARSE_STATUS_INVALID_VALUE, "sorted by row",
                PRODUCT(cusparseSpMV_preprocess, work));
    }
    WORKS(cudaMemcpy(result, y, sizeof result, cudaMemcpyDeviceToHost));
    assert_memory_equal(result, ((float[]){1, 2, 3}), sizeof result);
    WORKS(cusparseDestroyDnVec(from));
    WORKS(cusparseDestroyDnVec(to));
    WORKS(cusparseDestroySpMat(a));
    WORKS(cusparseDestroy(sparse));
    WORKS(cudaDeviceReset());
}
