#include "descriptors.h"

#include <string.h>

cudaError_t give_copy(const void *described, size_t bytes, void *descriptor) {
    NEED(descriptor);
    void *made = malloc(bytes);
    if (!made) return no_host_memory();
    memcpy(made, described, bytes);
    memcpy(descriptor, &made, sizeof made);
    return cudaSuccess;
}

static cudaError_t create_sparse(void *matrix, struct cusparseSpMatDescr described,
                                 cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                 cusparseIndexBase_t base) {
    if (described.rows < 0 || described.columns < 0 || described.nonzeros < 0 ||
        base > CUSPARSE_INDEX_BASE_ONE)
        return refuse(cudaErrorInvalidValue, "a size is negative, or the base is not 0 or 1");
    if (offset_type != index_type ||
        (index_type != CUSPARSE_INDEX_32I && index_type != CUSPARSE_INDEX_64I))
        return refuse(cudaErrorNotSupported,
                      "offsets and indices must both have 32 bits, or both 64");
    DO(check_reals(described.type, described.type));
    described.is_wide = index_type == CUSPARSE_INDEX_64I;
    described.is_one_based = base == CUSPARSE_INDEX_BASE_ONE;
    return give_copy(&described, sizeof described, matrix);
}

#define DESCRIBED(layout, offsets)                                                             \
    (struct cusparseSpMatDescr) {                                                              \
        layout, rows, columns, nonzeros, offsets, indices, values, type, .count = 1,           \
                                                                         .lock = OS_MUTEX_INIT \
    }

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns,
                                   int64_t nonzeros, void *offsets, void *indices, void *values,
                                   cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type) {
    return sparse_result(
        create_sparse(matrix, DESCRIBED(CSR, offsets), offset_type, index_type, base));
}

cusparseStatus_t cusparseCreateConstCsr(cusparseConstSpMatDescr_t *matrix, int64_t rows,
                                        int64_t columns, int64_t nonzeros, const void *offsets,
                                        const void *indices, const void *values,
                                        cusparseIndexType_t offset_type,
                                        cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                        cudaDataType type) {
    return sparse_result(
        create_sparse(matrix, DESCRIBED(CSR, offsets), offset_type, index_type, base));
}

cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns,
                                   int64_t nonzeros, void *offsets, void *indices, void *values,
                                   cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type) {
    return sparse_result(
        create_sparse(matrix, DESCRIBED(CSC, offsets), offset_type, index_type, base));
}

cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t *matrix, int64_t rows, int64_t columns,
                                   int64_t nonzeros, void *row_indices, void *indices, void *values,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                   cudaDataType type) {
    return sparse_result(
        create_sparse(matrix, DESCRIBED(COO, row_indices), index_type, index_type, base));
}

cusparseStatus_t cusparseCreateSpVec(cusparseSpVecDescr_t *vector, int64_t size, int64_t nonzeros,
                                     void *indices, void *values, cusparseIndexType_t index_type,
                                     cusparseIndexBase_t base, cudaDataType type) {
    int64_t rows = 1, columns = size;
    return sparse_result(
        create_sparse(vector, DESCRIBED(VECTOR, NULL), index_type, index_type, base));
}

cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t vector) {
    return cusparseDestroySpMat((cusparseConstSpMatDescr_t)vector);
}

/* CUDA lets a graph outlive the descriptors that its products were given. */
void drop_made_matrices(cusparseSpMatDescr_t matrix) {
    made_matrices *made = matrix->made;
    matrix->made = NULL;
    if (made && made->is_in_a_graph)
        resource_leave_to_graphs(&made->resource);
    else if (made)
        resource_destroy(made, "matrix");
}

static void set_arrays(cusparseSpMatDescr_t matrix, const void *offsets, const void *indices,
                       const void *values) {
    if (offsets != matrix->offsets || indices != matrix->indices || values != matrix->values ||
        (matrix->made && matrix->made->is_analysed))
        drop_made_matrices(matrix);
    matrix->offsets = offsets;
    matrix->indices = indices;
    matrix->values = values;
}

static cudaError_t check_layout(cusparseConstSpMatDescr_t matrix, sparse_layout layout) {
    NEED(matrix);
    if (matrix->layout == layout) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "the matrix has another layout");
}

static cusparseStatus_t set_pointers(cusparseSpMatDescr_t matrix, sparse_layout layout,
                                     void *offsets, void *indices, void *values) {
    cudaError_t error = check_layout(matrix, layout);
    if (!error) set_arrays(matrix, offsets, indices, values);
    return sparse_result(error);
}

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void *offsets, void *indices,
                                        void *values) {
    return set_pointers(matrix, CSR, offsets, indices, values);
}

cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void *offsets, void *indices,
                                        void *values) {
    return set_pointers(matrix, CSC, offsets, indices, values);
}

cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void *row_indices,
                                        void *indices, void *values) {
    return set_pointers(matrix, COO, row_indices, indices, values);
}

cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void *values) {
    if (matrix && values != matrix->values)
        set_arrays(matrix, matrix->offsets, matrix->indices, values);
    return sparse_result(MISSING(matrix));
}

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t *rows,
                                      int64_t *columns, int64_t *nonzeros) {
    if (!matrix || !rows || !columns || !nonzeros)
        return sparse_result(refuse(cudaErrorInvalidValue, "an argument is NULL"));
    *rows = matrix->rows;
    *columns = matrix->columns;
    *nonzeros = matrix->nonzeros;
    return CUSPARSE_STATUS_SUCCESS;
}

static cudaError_t check_batch(int count, int64_t stride) {
    if (count > 0 && stride >= 0) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "a batch needs a count above 0 and strides from 0 up");
}

static cudaError_t set_batch(cusparseSpMatDescr_t matrix, sparse_layout layout, int count,
                             int64_t offset_stride, int64_t value_stride) {
    DO(check_layout(matrix, layout));
    DO(check_batch(count, MIN(offset_stride, value_stride)));
    drop_made_matrices(matrix);
    matrix->count = count;
    matrix->offset_stride = offset_stride;
    matrix->value_stride = value_stride;
    return cudaSuccess;
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int count,
                                            int64_t offset_stride, int64_t value_stride) {
    return sparse_result(set_batch(matrix, CSR, count, offset_stride, value_stride));
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int count,
                                            int64_t stride) {
    return sparse_result(set_batch(matrix, COO, count, stride, stride));
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) {
    if (matrix) drop_made_matrices((cusparseSpMatDescr_t)matrix);
    free((void *)matrix);
    return CUSPARSE_STATUS_SUCCESS;
}

static cudaError_t create_dense(void *descriptor, int64_t rows, int64_t columns, int64_t leading,
                                const void *values, cudaDataType type, cusparseOrder_t order) {
    bool is_by_rows = order == CUSPARSE_ORDER_ROW;
    if (rows < 0 || columns < 0 || leading < (is_by_rows ? columns : rows) ||
        (!is_by_rows && order != CUSPARSE_ORDER_COL))
        return refuse(cudaErrorInvalidValue,
                      "a size, the leading dimension or the order is not valid");
    DO(check_reals(type, type));
    struct cusparseDnMatDescr described = {rows, columns,    leading,   (void *)values,
                                           type, is_by_rows, .count = 1};
    return give_copy(&described, sizeof described, descriptor);
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t *matrix, int64_t rows, int64_t columns,
                                     int64_t leading, void *values, cudaDataType type,
                                     cusparseOrder_t order) {
    return sparse_result(create_dense(matrix, rows, columns, leading, values, type, order));
}

cusparseStatus_t cusparseCreateConstDnMat(cusparseConstDnMatDescr_t *matrix, int64_t rows,
                                          int64_t columns, int64_t leading, const void *values,
                                          cudaDataType type, cusparseOrder_t order) {
    return sparse_result(create_dense(matrix, rows, columns, leading, values, type, order));
}

cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void *values) {
    if (matrix) matrix->values = values;
    return sparse_result(MISSING(matrix));
}

cusparseStatus_t cusparseDnMatGetValues(cusparseDnMatDescr_t matrix, void **values) {
    if (!matrix || !values)
        return sparse_result(refuse(cudaErrorInvalidValue, "an argument is NULL"));
    *values = matrix->values;
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int count,
                                              int64_t stride) {
    cudaError_t error = MISSING(matrix);
    if (!error) error = check_batch(count, stride);
    if (!error) matrix->count = count, matrix->stride = stride;
    return sparse_result(error);
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix) {
    free((void *)matrix);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t *vector, int64_t size, void *values,
                                     cudaDataType type) {
    return sparse_result(create_dense(vector, size, 1, size, values, type, CUSPARSE_ORDER_COL));
}

cusparseStatus_t cusparseCreateConstDnVec(cusparseConstDnVecDescr_t *vector, int64_t size,
                                          const void *values, cudaDataType type) {
    return sparse_result(create_dense(vector, size, 1, size, values, type, CUSPARSE_ORDER_COL));
}

cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void *values) {
    return cusparseDnMatSetValues((cusparseDnMatDescr_t)vector, values);
}

cusparseStatus_t cusparseDnVecGetValues(cusparseDnVecDescr_t vector, void **values) {
    return cusparseDnMatGetValues((cusparseDnMatDescr_t)vector, values);
}

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector) {
    return cusparseDestroyDnMat((cusparseConstDnMatDescr_t)vector);
}
