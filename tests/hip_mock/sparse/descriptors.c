/* Handles and descriptors. */
#include "hip_mock/sparse/sparse.h"

#include <string.h>

static hipsparseStatus_t create(const char *kind, void **made, const void *contents, size_t bytes) {
    *made = hipMockCreateHandle(kind, bytes);
    if (!*made) return HIPSPARSE_STATUS_ALLOC_FAILED;
    memcpy(*made, contents, bytes);
    return HIPSPARSE_STATUS_SUCCESS;
}

static hipsparseStatus_t destroy(const char *kind, const void *handle) {
    hipMockDestroyHandle(kind, live(kind, handle));
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseCreate(hipsparseHandle_t *handle) {
    return create(SPARSE_HANDLE, handle, &(sparse_handle){0}, sizeof(sparse_handle));
}

hipsparseStatus_t hipsparseDestroy(hipsparseHandle_t handle) {
    return destroy(SPARSE_HANDLE, handle);
}

hipsparseStatus_t hipsparseSetStream(hipsparseHandle_t handle, hipStream_t stream) {
    sparse_handle *self = live(SPARSE_HANDLE, handle);
    self->stream = stream ? live("stream", stream) : NULL;
    return HIPSPARSE_STATUS_SUCCESS;
}

static size_t bytes_of(hipsparseIndexType_t type) {
    FORBID(type != HIPSPARSE_INDEX_32I && type != HIPSPARSE_INDEX_64I, "index type %u", type);
    return type == HIPSPARSE_INDEX_32I ? sizeof(int32_t) : sizeof(int64_t);
}

hipsparseStatus_t hipsparseCreateCsr(hipsparseSpMatDescr_t *matrix, int64_t rows, int64_t columns,
                                     int64_t nonzeros, void *offsets, void *indices, void *values,
                                     hipsparseIndexType_t offset_type,
                                     hipsparseIndexType_t index_type, hipsparseIndexBase_t base,
                                     hipDataType type) {
    FORBID(rows <= 0 || columns <= 0 || nonzeros <= 0, "releases differ on empty sparse matrices");
    if (!offsets || !indices || !values || base > HIPSPARSE_INDEX_BASE_ONE)
        return HIPSPARSE_STATUS_INVALID_VALUE;
    sparse_matrix made = {rows,
                          columns,
                          nonzeros,
                          base,
                          offsets,
                          indices,
                          values,
                          bytes_of(offset_type),
                          bytes_of(index_type),
                          type,
                          {0}};
    return create(SPARSE_MATRIX, matrix, &made, sizeof made);
}

hipsparseStatus_t hipsparseDestroySpMat(hipsparseConstSpMatDescr_t matrix) {
    return destroy(SPARSE_MATRIX, matrix);
}

static hipsparseStatus_t create_dense(const char *kind, void **made, dense_matrix dense) {
    FORBID(dense.rows <= 0 || dense.columns <= 0, "releases differ on an empty %s", kind);
    if (!dense.values || dense.leading < dense.rows) return HIPSPARSE_STATUS_INVALID_VALUE;
    return create(kind, made, &dense, sizeof dense);
}

hipsparseStatus_t hipsparseCreateDnVec(hipsparseDnVecDescr_t *vector, int64_t size, void *values,
                                       hipDataType type) {
    return create_dense(DENSE_VECTOR, vector, (dense_matrix){size, 1, size, values, type});
}

hipsparseStatus_t hipsparseDnVecSetValues(hipsparseDnVecDescr_t vector, void *values) {
    dense_matrix *self = live(DENSE_VECTOR, vector);
    if (!values) return HIPSPARSE_STATUS_INVALID_VALUE;
    self->values = values;
    return HIPSPARSE_STATUS_SUCCESS;
}

hipsparseStatus_t hipsparseDestroyDnVec(hipsparseConstDnVecDescr_t vector) {
    return destroy(DENSE_VECTOR, vector);
}

hipsparseStatus_t hipsparseCreateDnMat(hipsparseDnMatDescr_t *matrix, int64_t rows, int64_t columns,
                                       int64_t leading, void *values, hipDataType type,
                                       hipsparseOrder_t order) {
    FORBID(order != HIPSPARSE_ORDER_COL, "order %u is not modelled", order);
    return create_dense(DENSE_MATRIX, matrix, (dense_matrix){rows, columns, leading, values, type});
}

hipsparseStatus_t hipsparseDestroyDnMat(hipsparseConstDnMatDescr_t matrix) {
    return destroy(DENSE_MATRIX, matrix);
}
