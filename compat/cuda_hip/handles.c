#include "handles.h"

#include "base/narrow_floats.h"

#include <string.h>

cudaError_t handle_create(void *handle) {
    NEED(handle);
    site *home;
    DO(current_site(&home));
    library_handle *made = calloc(1, sizeof *made);
    if (!made) return no_host_memory();
    made->site = home;
    memcpy(handle, &made, sizeof(void *));
    return cudaSuccess;
}

cudaError_t handle_check(const void *handle) {
    if (handle) return cudaSuccess;
    refuse(cudaErrorInitializationError, "the handle is NULL");
    return cudaErrorInitializationError;
}

cudaError_t handle_destroy(void *handle) {
    DO(handle_check(handle));
    free(handle);
    return cudaSuccess;
}

cudaError_t handle_set_stream(void *handle, cudaStream_t stream) {
    DO(handle_check(handle));
    ((library_handle *)handle)->stream = stream;
    return cudaSuccess;
}

cudaError_t handle_get_stream(const void *handle, cudaStream_t *stream) {
    DO(handle_check(handle));
    NEED(stream);
    *stream = ((const library_handle *)handle)->stream;
    return cudaSuccess;
}

cudaError_t handle_set_pointer_mode(void *handle, unsigned mode) {
    DO(handle_check(handle));
    if (mode > 1) return refuse(cudaErrorInvalidValue, "there is no pointer mode %u", mode);
    ((library_handle *)handle)->has_scalars_on_device = mode;
    return cudaSuccess;
}

cudaError_t handle_get_pointer_mode(const void *handle, void *mode) {
    DO(handle_check(handle));
    NEED(mode);
    *(unsigned *)mode = ((const library_handle *)handle)->has_scalars_on_device;
    return cudaSuccess;
}

cudaError_t call_begin(const void *handle, library_call *call) {
    *call = (library_call){.handle = handle};
    DO(handle_check(handle));
    return stream_enter(call->handle->site, call->handle->stream, &call->stream);
}

typedef union scalar {
    double as_double;
    float as_float;
    int32_t as_integer;
    uint16_t as_half;
} scalar;

static double value_of(scalar read, cudaDataType type) {
    if (type == CUDA_R_16F) return half_value(read.as_half);
    if (type == CUDA_R_32I) return read.as_integer;
    return type == CUDA_R_64F ? read.as_double : read.as_float;
}

cudaError_t call_begin_with(const void *handle, cudaDataType type, const void *alpha,
                            const void *beta, library_call *call) {
    DO(call_begin(handle, call));
    NEED(alpha);
    NEED(beta);
    scalar read[2] = {{0}};
    size_t bytes = type == CUDA_R_64F   ? sizeof(double)
                   : type == CUDA_R_16F ? sizeof(uint16_t)
                                        : sizeof(float);
    if (call->handle->has_scalars_on_device) {
        DO(refuse_if_captured(call->stream, "this routine, with its scalars on the device,"));
        aw_status first = aw_copy(call->stream, &read[0], alpha, bytes);
        DO(error_of(first == AW_OK ? aw_copy(call->stream, &read[1], beta, bytes) : first));
    } else {
        memcpy(&read[0], alpha, bytes);
        memcpy(&read[1], beta, bytes);
    }
    call->alpha = value_of(read[0], type);
    call->beta = value_of(read[1], type);
    return cudaSuccess;
}

cudaError_t check_reals(cudaDataType type, cudaDataType other) {
    if (is_real(type) && other == type) return cudaSuccess;
    return refuse(cudaErrorNotSupported, "this routine takes floats or doubles, all of one type");
}

static size_t bytes_of(int64_t elements, size_t element_bytes) {
    size_t bytes;
    return __builtin_mul_overflow(elements, element_bytes, &bytes) ? SIZE_MAX : bytes;
}

region matrices_at(const void *first, size_t element_bytes, int64_t rows, int64_t columns,
                   int64_t leading, int64_t count, int64_t stride) {
    return (region){first,
                    columns && count ? bytes_of(rows, element_bytes) : 0,
                    {(size_t)columns, bytes_of(leading, element_bytes)},
                    {(size_t)count, bytes_of(stride, element_bytes)}};
}

cudaError_t launch_helper(aw_stream *stream, const char *name, int64_t count, const aw_arg *args) {
    enum { THREADS = 256, MOST_BLOCKS = 1 << 16 };
    extern const aw_compile_options helpers_module;
    if (!count) return cudaSuccess;
    site *owner = site_of(aw_stream_device(stream));
    aw_status status = AW_OK;
    os_lock(&owner->lock);
    if (!owner->helpers)
        status = aw_module_compile(owner->device, &helpers_module, &owner->helpers);
    os_unlock(&owner->lock);
    aw_kernel *kernel;
    DO(error_of(status));
    DO(error_of(aw_module_kernel(owner->helpers, name, &kernel)));
    size_t blocks = MIN(divide_up((size_t)count, THREADS), MOST_BLOCKS);
    return error_of(
        aw_launch(stream, kernel, AW_SHAPE(.grid = {blocks}, .block = {THREADS}), args));
}
