/* Handles and their settings. */
#include "hip_mock/blas/blas.h"

static const char kind[] = "hipBLAS handle";

const char *hipblasStatusToString(hipblasStatus_t result) {
    HIPBLAS_STATUSES(RESULT_NAME)
    return "<undefined hipblasStatus_t value>";
}

hipblasStatus_t blas_check(hipblasHandle_t handle) {
    if (!handle) return HIPBLAS_STATUS_NOT_INITIALIZED;
    hipMockCheckHandle(kind, handle);
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasCreate(hipblasHandle_t *handle) {
    blas_handle *made = *handle = hipMockCreateHandle(kind, sizeof *made);
    if (!made) return HIPBLAS_STATUS_ALLOC_FAILED;
    made->device = hipMockCheckHandle(kind, made);
    made->atomics = HIPBLAS_ATOMICS_ALLOWED;
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasDestroy(hipblasHandle_t handle) {
    PROPAGATE(blas_check(handle));
    hipMockDestroyHandle(kind, handle);
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSetStream(hipblasHandle_t handle, hipStream_t stream) {
    PROPAGATE(blas_check(handle));
    /* rocBLAS asks whether the old stream is capturing, and HIP 7 trusts any pointer. */
    hipStream_t old = ((blas_handle *)handle)->stream;
    if (old && hip_major == 7) hipMockCheckHandle("stream", old);
    if (stream) hipMockCheckHandle("stream", stream);
    ((blas_handle *)handle)->stream = stream;
    return HIPBLAS_STATUS_SUCCESS;
}

/* The header has cuBLAS's modes too, which AMD's devices refuse. */
hipblasStatus_t hipblasSetMathMode(hipblasHandle_t handle, hipblasMath_t mode) {
    PROPAGATE(blas_check(handle));
    if (mode > HIPBLAS_XF32_XDL_MATH) return HIPBLAS_STATUS_NOT_SUPPORTED;
    ((blas_handle *)handle)->math = mode;
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSetAtomicsMode(hipblasHandle_t handle, hipblasAtomicsMode_t mode) {
    PROPAGATE(blas_check(handle));
    if (mode > HIPBLAS_ATOMICS_ALLOWED) return HIPBLAS_STATUS_INVALID_ENUM;
    ((blas_handle *)handle)->atomics = mode;
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSetPointerMode(hipblasHandle_t handle, hipblasPointerMode_t mode) {
    PROPAGATE(blas_check(handle));
    if (mode > HIPBLAS_POINTER_MODE_DEVICE) return HIPBLAS_STATUS_INVALID_ENUM;
    ((blas_handle *)handle)->pointers = mode;
    return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t blas_queue(const blas_handle *handle, hipMockWork *run, const void *payload,
                           size_t bytes) {
    FORBID(handle->atomics, "with atomics allowed, hipBLAS's results would not repeat");
    return hipMockQueue(handle->stream, run, payload, bytes) ? HIPBLAS_STATUS_INTERNAL_ERROR
                                                             : HIPBLAS_STATUS_SUCCESS;
}

aw_stream *engine_begin(void) {
    aw_device *cpu;
    aw_stream *engine;
    FORBID(aw_device_open("cpu", &cpu) || aw_stream_create(cpu, NULL, &engine), "%s",
           aw_last_error());
    aw_device_close(cpu);
    return engine;
}

void engine_end(aw_stream *engine, aw_status status) {
    FORBID(status || aw_stream_wait(engine), "%s", aw_last_error());
    aw_stream_destroy(engine);
}
