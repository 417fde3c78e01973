/* SpMV and SpMM. */
#include "hip_mock/sparse/sparse.h"

#include <string.h>

typedef struct product {
    hipStream_t stream;
    sparse_matrix a;
    dense_matrix b, c;
    bool trans_a, trans_b;
    double alpha, beta;
    bool is_adaptive;
    void *buffer;
} product;

static size_t real_bytes(hipDataType type) {
    FORBID(type != HIP_R_32F && type != HIP_R_64F, "data type %u is not modelled", type);
    return type == HIP_R_32F ? sizeof(float) : sizeof(double);
}

static double real_at(hipDataType type, const void *values, int64_t at) {
    return type == HIP_R_32F ? ((const float *)values)[at] : ((const double *)values)[at];
}

static void set_real(const dense_matrix *of, int64_t at, double value) {
    if (of->type == HIP_R_32F)
        ((float *)of->values)[at] = (float)value;
    else
        ((double *)of->values)[at] = value;
}

static int64_t index_at(size_t bytes, const void *indices, int64_t at) {
    return bytes == sizeof(int32_t) ? ((const int32_t *)indices)[at]
                                    : ((const int64_t *)indices)[at];
}

/* It grows with the matrix, so that a buffer that was sized for another may be too small. */
static size_t buffer_bytes(const product *p) {
    return hip_major == 6 ? 4 + (size_t)p->a.nonzeros / 4 : 0;
}

static hipsparseStatus_t check_buffer(const product *p, const void *buffer) {
    if (!buffer_bytes(p)) return buffer ? HIPSPARSE_STATUS_INVALID_VALUE : HIPSPARSE_STATUS_SUCCESS;
    hipMockCheckMemory(buffer, buffer_bytes(p));
    return HIPSPARSE_STATUS_SUCCESS;
}

static void add_to_column(const product *p, int64_t j) {
    const sparse_matrix *a = &p->a;
    for (int64_t row = 0; row < a->rows; row++) {
        int64_t first = index_at(a->offset_bytes, a->offsets, row) - a->base;
        int64_t end = index_at(a->offset_bytes, a->offsets, row + 1) - a->base;
        FORBID(first < 0 || end < first || end > a->nonzeros, "an offset is out of range");
        for (int64_t at = first; at < end; at++) {
            int64_t column = index_at(a->index_bytes, a->indices, at) - a->base;
            FORBID(column < 0 || column >= a->columns, "a column index is out of range");
            int64_t l = p->trans_a ? row : column;
            int64_t in_b = p->trans_b ? l * p->b.leading + j : j * p->b.leading + l;
            int64_t in_c = j * p->c.leading + (p->trans_a ? column : row);
            double term = real_at(a->type, a->values, at) * real_at(a->type, p->b.values, in_b);
            set_real(&p->c, in_c, real_at(a->type, p->c.values, in_c) + p->alpha * term);
        }
    }
}

static void run_product(const void *payload) {
    const product *p = payload;
    /* So a sanitizer sees it if streams share a buffer, or if it is freed too soon. */
    if (p->buffer) memset(p->buffer, 0xff, buffer_bytes(p));
    /* These kernels multiply the output by beta even if that is 0, which keeps a NaN. */
    bool reads_output = p->beta != 0 || p->is_adaptive || p->trans_a;
    for (int64_t j = 0; j < p->c.columns; j++) {
        for (int64_t at = j * p->c.leading; at < j * p->c.leading + p->c.rows; at++)
            set_real(&p->c, at, reads_output ? p->beta * real_at(p->c.type, p->c.values, at) : 0);
        add_to_column(p, j);
    }
}

static bool is_transposed(hipsparseOperation_t operation) {
    FORBID(operation > HIPSPARSE_OPERATION_CONJUGATE_TRANSPOSE, "operation %u is not hipSPARSE's",
           operation);
    return operation != HIPSPARSE_OPERATION_NON_TRANSPOSE;
}

static void check_dense(const dense_matrix *of, hipDataType type, int64_t rows, int64_t columns) {
    FORBID(of->type != type, "mixed types are not modelled");
    FORBID(of->rows != rows || of->columns != columns, "a dense operand has the wrong size");
    hipMockCheckMemory(of->values, (size_t)((columns - 1) * of->leading + rows) * real_bytes(type));
}

static product product_of(const char *dense_kind, hipsparseHandle_t handle,
                          hipsparseOperation_t op_a, hipsparseOperation_t op_b, const void *alpha,
                          const void *a, const void *b, const void *beta, const void *c,
                          hipDataType type) {
    product p = {.stream = ((sparse_handle *)live(SPARSE_HANDLE, handle))->stream,
                 .a = *(sparse_matrix *)live(SPARSE_MATRIX, a),
                 .b = *(dense_matrix *)live(dense_kind, b),
                 .c = *(dense_matrix *)live(dense_kind, c),
                 .trans_a = is_transposed(op_a),
                 .trans_b = is_transposed(op_b),
                 .alpha = real_at(type, alpha, 0),
                 .beta = real_at(type, beta, 0)};
    FORBID(p.a.type != type, "mixed types are not modelled");
    hipMockCheckMemory(p.a.offsets, (size_t)(p.a.rows + 1) * p.a.offset_bytes);
    hipMockCheckMemory(p.a.indices, (size_t)p.a.nonzeros * p.a.index_bytes);
    hipMockCheckMemory(p.a.values, (size_t)p.a.nonzeros * real_bytes(type));
    int64_t m = p.trans_a ? p.a.columns : p.a.rows, k = p.trans_a ? p.a.rows : p.a.columns;
    int64_t n = p.c.columns;
    check_dense(&p.b, type, p.trans_b ? n : k, p.trans_b ? k : n);
    check_dense(&p.c, type, m, n);
    return p;
}

#define VECTOR_PRODUCT                                                                           \
    product_of(DENSE_VECTOR, handle, op_a, HIPSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, beta, \
               y, type)
#define MATRIX_PRODUCT product_of(DENSE_MATRIX, handle, op_a, op_b, alpha, a, b, beta, c, type)

static hipsparseStatus_t queue(product *p, void *buffer) {
    PROPAGATE(check_buffer(p, buffer));
    p->buffer = buffer;
    return hipMockQueue(p->stream, run_product, p, sizeof *p) ? HIPSPARSE_STATUS_INTERNAL_ERROR
                                                              : HIPSPARSE_STATUS_SUCCESS;
}

static bool is_adaptive(hipsparseSpMVAlg_t algorithm) {
    if (algorithm == HIPSPARSE_SPMV_CSR_ALG2) return false;
    FORBID(algorithm != HIPSPARSE_SPMV_ALG_DEFAULT && algorithm != HIPSPARSE_SPMV_CSR_ALG1,
           "algorithm %u is not one for SpMV with CSR", algorithm);
    return true;
}

HIPSPARSE_SPMV(hipsparseSpMV_bufferSize, size_t *bytes) {
    product p = VECTOR_PRODUCT;
    is_adaptive(algorithm); /* which refuses an unknown one */
    if (hip_major == 7 && p.trans_a && algorithm == HIPSPARSE_SPMV_ALG_DEFAULT)
        return HIPSPARSE_STATUS_NOT_SUPPORTED;
    *bytes = buffer_bytes(&p);
    return HIPSPARSE_STATUS_SUCCESS;
}

/* The adaptive algorithm's analysis reads the offsets on the host, so it waits for the stream. */
HIPSPARSE_SPMV(hipsparseSpMV_preprocess, void *buffer) {
    product p = VECTOR_PRODUCT;
    PROPAGATE(check_buffer(&p, buffer));
    if (is_adaptive(algorithm) && hipStreamSynchronize(p.stream))
        return HIPSPARSE_STATUS_INTERNAL_ERROR;
    ((sparse_matrix *)a)->analysis = (analysis){handle, op_a, algorithm, buffer};
    return HIPSPARSE_STATUS_SUCCESS;
}

HIPSPARSE_SPMV(hipsparseSpMV, void *buffer) {
    product p = VECTOR_PRODUCT;
    p.is_adaptive = is_adaptive(algorithm);
    const analysis *made = &p.a.analysis;
    FORBID(p.is_adaptive && !made->handle,
           "with no analysis, the adaptive SpMV is slow or else waits for the stream");
    FORBID(made->handle && (made->handle != handle || made->operation != op_a ||
                            made->algorithm != algorithm || made->buffer != buffer),
           "the matrix was analysed for another handle, operation, algorithm or buffer");
    return queue(&p, buffer);
}

static void check_algorithm(hipsparseSpMMAlg_t algorithm) {
    FORBID(algorithm != HIPSPARSE_SPMM_ALG_DEFAULT, "SpMM's algorithm %u is not modelled",
           algorithm);
}

HIPSPARSE_SPMM(hipsparseSpMM_bufferSize, size_t *bytes) {
    product p = MATRIX_PRODUCT;
    check_algorithm(algorithm);
    *bytes = buffer_bytes(&p);
    return HIPSPARSE_STATUS_SUCCESS;
}

HIPSPARSE_SPMM(hipsparseSpMM, void *buffer) {
    product p = MATRIX_PRODUCT;
    check_algorithm(algorithm);
    return queue(&p, buffer);
}
