#include "operands.h"

#include <string.h>

_Static_assert((int)OF_FLOATS == CUDA_R_32F && (int)OF_DOUBLES == CUDA_R_64F &&
                   (int)OF_HALVES == CUDA_R_16F && (int)OF_BFLOATS == CUDA_R_16BF,
               "kernels are given a cudaDataType");

operand vector_operand(const char *name, const void *start, cudaDataType type, int64_t n,
                       int64_t increment) {
    size_t bytes = element_bytes_of(type);
    n = MAX(n, 0);
    size_t skipped = increment < 0 && n ? (size_t)(n - 1) * -(size_t)increment * bytes : 0;
    return (operand){name,
                     n,
                     1,
                     {(void *)((uintptr_t)start + skipped), increment, 0, type},
                     matrices_at(start, bytes, 1, n, llabs(increment), 1, 0)};
}

operand matrix_operand(const char *name, const void *start, cudaDataType type, int64_t rows,
                       int64_t columns, int64_t leading) {
    return (operand){name,
                     rows,
                     columns,
                     {(void *)start, 1, leading, type},
                     matrices_at(start, element_bytes_of(type), rows, columns, leading, 1, 0)};
}

operand transposed(operand x) {
    dense_view view = {x.view.values, x.view.column_step, x.view.row_step, x.view.type};
    return (operand){x.name, x.columns, x.rows, view, x.memory};
}

cudaError_t check_operand(operand x) {
    if (x.rows < 0 || x.columns < 0)
        return refuse(cudaErrorInvalidValue, "a size of %s is negative", x.name);
    return check_region(x.name, x.memory);
}

cudaError_t check_in_place(operand written, operand read) {
    if (memcmp(&written.view, &read.view, sizeof read.view) != 0)
        return check_operands(written, read);
    return check_operands(written, (operand){0});
}

cudaError_t check_operands(operand written, operand read) {
    DO(check_operand(written));
    DO(check_operand(read));
    if ((written.rows > 1 && !written.view.row_step) ||
        (written.columns > 1 && written.rows && !written.view.column_step))
        return refuse(cudaErrorInvalidValue, "%s is written, so its increment must not be 0",
                      written.name);
    return check_apart(written.name, written.memory, read.name, read.memory);
}

cudaError_t blend(aw_stream *stream, double alpha, operand x, double beta, operand to) {
    /* Neighbouring threads go down a column. */
    if (to.view.column_step == 1 && to.columns > 1) x = transposed(x), to = transposed(to);
    dense_view ones = {0};
    return launch_helper(stream, "combine", to.rows * to.columns,
                         AW_ARGS(to.rows, to.columns, alpha, x.view, ones, beta, to.view));
}

cudaError_t scratch_alloc(const library_call *call, size_t bytes, void *pointer) {
    cudaStream_t stream;
    DO(stream_find(call->handle->site, call->handle->stream, &stream));
    return cudaMallocAsync(pointer, bytes, stream);
}

cudaError_t scratch_free(const library_call *call, void *pointer, cudaError_t error) {
    cudaStream_t stream;
    DO(stream_find(call->handle->site, call->handle->stream, &stream));
    DO(cudaFreeAsync(pointer, stream));
    return error;
}

cudaError_t give_result(const library_call *call, void *result, const void *on_device,
                        size_t bytes) {
    return error_of((call->handle->has_scalars_on_device ? aw_copy_async : aw_copy)(
        call->stream, result, on_device, bytes));
}
