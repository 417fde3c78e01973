/* Reading and checking a routine's scalars and matrices. */
#include "hip_mock/blas/blas.h"

double blas_scalar(const blas_handle *handle, aw_format format, const void *scalar) {
    FORBID(handle->pointers == HIPBLAS_POINTER_MODE_DEVICE,
           "in this pointer mode a kernel would read alpha and beta, which is not modelled");
    if (format == AW_FORMAT_FP64) return *(const double *)scalar;
    return format == AW_FORMAT_INT8 ? *(const int32_t *)scalar : (double)*(const float *)scalar;
}

matrix matrix_for(hipblasOperation_t operation, const void *start, int rows, int columns,
                  int leading, int64_t stride) {
    return operation == HIPBLAS_OP_N ? (matrix){start, rows, columns, leading, stride, false}
                                     : (matrix){start, columns, rows, leading, stride, false};
}

size_t span_of(const matrix *of) {
    if (!of->rows || !of->columns) return 0;
    return (size_t)(llabs(of->leading) * (of->columns - 1) + of->rows);
}

hipblasStatus_t check_operand(const matrix *checked, size_t element_bytes, bool is_used) {
    if (checked->rows < 0 || checked->columns < 0) return HIPBLAS_STATUS_INVALID_VALUE;
    if (!checked->is_vector && checked->leading < checked->rows)
        return HIPBLAS_STATUS_INVALID_VALUE;
    if (!is_used || !span_of(checked)) return HIPBLAS_STATUS_SUCCESS;
    if (!checked->start) return HIPBLAS_STATUS_INVALID_VALUE;
    hipMockCheckMemory(checked->start, span_of(checked) * element_bytes);
    return HIPBLAS_STATUS_SUCCESS;
}
