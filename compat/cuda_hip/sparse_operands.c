/* The settings of cuSPARSE's matrices, and what its descriptors become for the helpers. */
#include "descriptors.h"

cudaError_t check_single(cusparseConstSpMatDescr_t matrix, cudaDataType type) {
    NEED(matrix);
    DO(check_reals(type, matrix->type));
    return matrix->count == 1 ? cudaSuccess
                              : refuse(cudaErrorNotSupported, "this routine takes no batches");
}

static void *advanced(const void *first, int64_t elements, size_t element_bytes) {
    return (void *)((uintptr_t)first + (size_t)elements * element_bytes);
}

sparse_view view_of(cusparseConstSpMatDescr_t a, int member) {
    size_t index_bytes = a->is_wide ? 8 : 4;
    int64_t skipped = member * a->value_stride;
    return (sparse_view){
        {advanced(a->offsets, member * a->offset_stride, index_bytes), a->is_wide, a->is_one_based},
        {advanced(a->indices, skipped, index_bytes), a->is_wide, a->is_one_based},
        {advanced(a->values, skipped, element_bytes_of(a->type)), 1, 0, a->type},
        a->layout,
        a->rows,
        a->columns,
        a->nonzeros};
}

sparse_view csr_view(int rows, int columns, int nonzeros, const int *offsets, const int *indices,
                     const void *values, cudaDataType type) {
    return (sparse_view){{(void *)offsets, false, 0},
                         {(void *)indices, false, 0},
                         {(void *)values, 1, 0, type},
                         CSR,
                         rows,
                         columns,
                         nonzeros};
}

cudaError_t take_base(cusparseMatDescr_t kind, sparse_view *matrix) {
    NEED(kind);
    if (kind->type != CUSPARSE_MATRIX_TYPE_GENERAL)
        return refuse(cudaErrorNotSupported, "this routine takes only general matrices");
    if (kind->base > CUSPARSE_INDEX_BASE_ONE)
        return refuse(cudaErrorInvalidValue, "the base is not 0 or 1");
    matrix->offsets.base = matrix->indices.base = kind->base;
    return cudaSuccess;
}

cudaError_t member_operand(const char *name, cusparseConstDnMatDescr_t x, int member,
                           cusparseOperation_t op, cudaDataType type, operand *made) {
    DO(check_reals(type, x->type));
    if (op > CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE)
        return refuse(cudaErrorInvalidValue, "there is no such operation");
    void *start =
        advanced(x->values, x->count > 1 ? member * x->stride : 0, element_bytes_of(type));
    *made = x->is_by_rows ? matrix_operand(name, start, type, x->columns, x->rows, x->leading)
                          : matrix_operand(name, start, type, x->rows, x->columns, x->leading);
    if (x->is_by_rows != (bool)op) *made = transposed(*made);
    return cudaSuccess;
}

cudaError_t single_operand(const char *name, cusparseConstDnMatDescr_t x, cusparseOperation_t op,
                           cudaDataType type, operand *made) {
    NEED(x);
    DO(member_operand(name, x, 0, op, type, made));
    return x->count == 1 ? cudaSuccess
                         : refuse(cudaErrorNotSupported, "this routine takes no batches");
}

cudaError_t give_token_size(const void *handle, size_t *bytes) {
    DO(handle_check(handle));
    NEED(bytes);
    *bytes = sizeof(double);
    return cudaSuccess;
}

cudaError_t give_int(const library_call *call, int *result, int value) {
    NEED(result);
    if (call->handle->has_scalars_on_device)
        return error_of(aw_fill_async(call->stream, result, &value, sizeof value, 1));
    *result = value;
    return cudaSuccess;
}

static cudaError_t find_attribute(cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute,
                                  const void *data, size_t bytes, bool **found) {
    NEED(matrix);
    NEED(data);
    *found = attribute == CUSPARSE_SPMAT_FILL_MODE ? &matrix->is_upper : &matrix->has_unit_diagonal;
    if (attribute <= CUSPARSE_SPMAT_DIAG_TYPE && bytes == sizeof(unsigned)) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "there is no such attribute, or its size is another");
}

static cudaError_t check_setting(unsigned value, unsigned last) {
    return value <= last ? cudaSuccess
                         : refuse(cudaErrorInvalidValue, "the setting has no value %u", value);
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void *data,
                                           size_t bytes) {
    bool *setting;
    cudaError_t error = find_attribute(matrix, attribute, data, bytes, &setting);
    if (!error) error = check_setting(*(unsigned *)data, 1);
    if (!error) *setting = *(unsigned *)data;
    return sparse_result(error);
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void *data,
                                           size_t bytes) {
    bool *setting;
    cudaError_t error =
        find_attribute((cusparseSpMatDescr_t)matrix, attribute, data, bytes, &setting);
    if (!error) *(unsigned *)data = *setting;
    return sparse_result(error);
}

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t *kind) {
    return sparse_result(give_copy(&(struct cusparseMatDescr){0}, sizeof **kind, kind));
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t kind) {
    free(kind);
    return CUSPARSE_STATUS_SUCCESS;
}

#define SETTING(Name, Type, field, last)                                         \
    cusparseStatus_t cusparseSetMat##Name(cusparseMatDescr_t kind, Type value) { \
        cudaError_t error = MISSING(kind);                                       \
        if (!error) error = check_setting(value, last);                          \
        if (!error) kind->field = value;                                         \
        return sparse_result(error);                                             \
    }                                                                            \
    Type cusparseGetMat##Name(cusparseMatDescr_t kind) { return kind ? kind->field : 0; }

SETTING(Type, cusparseMatrixType_t, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
SETTING(IndexBase, cusparseIndexBase_t, base, CUSPARSE_INDEX_BASE_ONE)
SETTING(FillMode, cusparseFillMode_t, fill, CUSPARSE_FILL_MODE_UPPER)
SETTING(DiagType, cusparseDiagType_t, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
