/* The mocks catch the mistakes that they are there for. */
#include "hip/harness.h"

#include "hip_mock/blas/hipblas.h"

#include <signal.h>

#define BLAS(function) ((__typeof__(&(function)))mock_symbol("hipblas", #function))

static hipStream_t new_stream(void) {
    hipStream_t stream;
    HIP_OK(HIP(hipStreamCreateWithPriority)(&stream, hipStreamNonBlocking, 0));
    return stream;
}

static void *new_memory(void) {
    void *memory;
    HIP_OK(HIP(hipMalloc)(&memory, 256));
    return memory;
}

HIP_TEST_ENDING_WITH("attribute 10 is CUDA's", mock_refuses_cudas_number_for_the_warp_size) {
    HIP(hipDeviceGetAttribute)(&(int){0}, (hipDeviceAttribute_t)10, 0);
}

HIP_TEST_ENDING_WITH("but device 1 is current", mock_refuses_a_stream_of_another_device) {
    hipStream_t stream = new_stream();
    HIP_OK(HIP(hipSetDevice)(1));
    HIP(hipStreamSynchronize)(stream);
}

HIP_TEST_ENDING_WITH("is no live event", mock_refuses_a_handle_of_another_kind) {
    HIP(hipEventQuery)((hipEvent_t)new_stream());
}

HIP_TEST_ENDING_WITH("cannot reach memory of device 0", mock_refuses_memory_of_another_device) {
    void *memory = new_memory();
    HIP_OK(HIP(hipSetDevice)(1));
    HIP(hipMemsetD8Async)(memory, 0, 1, new_stream());
}

HIP_TEST_ENDING_WITH("is not host memory", mock_refuses_a_copy_of_the_wrong_kind) {
    HIP(hipMemcpyAsync)(new_memory(), "", 1, hipMemcpyHostToHost, new_stream());
}

HIP_TEST_ENDING_WITH("after the test forbade it", mock_notices_a_forbidden_call) {
    HIP(hipMockForbidCalls)();
    HIP(hipInit)(0);
}

TEST(mock_keeps_the_host_out_of_device_memory) {
    if (body_major()) {
        signal(SIGSEGV, SIG_DFL);
        *(volatile char *)new_memory() = 1;
        return;
    }
    process run = run_body(6, __func__, NULL);
    EXITS(run, 128 + SIGSEGV);
}

HIP_TEST(mock_has_the_quirks_of_hip) {
    hipEvent_t event;
    HIP_OK(HIP(hipEventCreateWithFlags)(&event, 0));
    assert_int_equal(HIP(hipEventQuery)(event), hipErrorNotReady);
    char properties[1472] = "";
    HIP_OK(HIP(hipGetDeviceProperties)((void *)properties, 0));
    assert_string_equal(properties + 1160, "");
    CONTAINS(properties + 396, "gfx942:");
    assert_int_equal(HIP(hipFreeAsync)(NULL, NULL),
                     body_major() == 6 ? hipErrorInvalidValue : hipSuccess);
}

static hipblasHandle_t new_blas(void) {
    hipblasHandle_t handle;
    HIP_OK(BLAS(hipblasCreate)(&handle));
    HIP_OK(BLAS(hipblasSetAtomicsMode)(handle, HIPBLAS_ATOMICS_NOT_ALLOWED));
    return handle;
}

HIPBLAS_GEMM_EX(hipblasGemmEx, unsigned, unsigned);

static hipblasStatus_t square_with(hipblasHandle_t handle, unsigned operation, unsigned type,
                                   unsigned compute) {
    float *x = new_memory(), one = 1;
    return BLAS(hipblasGemmEx)(handle, operation, operation, 1, 1, 1, &one, x, type, 1, x, type, 1,
                               &one, x + 1, type, 1, compute, HIPBLAS_GEMM_DEFAULT);
}

HIP_TEST(mock_of_hipblas_takes_only_its_own_numbers) {
    enum { cublas_op_n = 0, cublas_compute_32f = 68, cublas_tf32_math = 3 };
    const unsigned old[] = {HIPBLAS_R_32F, HIPBLAS_R_32F}, new[] = {HIP_R_32F, HIPBLAS_COMPUTE_32F};
    const unsigned *own = body_major() == 6 ? old : new, *other = own == old ? new : old;
    const hipblasStatus_t refused = HIPBLAS_STATUS_INVALID_ENUM;
    hipblasHandle_t handle = new_blas();
    HIP_OK(square_with(handle, HIPBLAS_OP_N, own[0], own[1]));
    assert_int_equal(square_with(handle, HIPBLAS_OP_N, other[0], other[1]), refused);
    assert_int_equal(square_with(handle, HIPBLAS_OP_N, own[0], cublas_compute_32f), refused);
    assert_int_equal(square_with(handle, cublas_op_n, own[0], own[1]), refused);
    assert_int_equal(BLAS(hipblasSetMathMode)(handle, (hipblasMath_t)cublas_tf32_math),
                     HIPBLAS_STATUS_NOT_SUPPORTED);
    assert_int_equal(mock_symbol("hipblas", "hipblasGemmEx_v2") != NULL, body_major() == 6);
    HIP_OK(BLAS(hipblasDestroy)(handle));
}

hipblasStatus_t hipblasSnrm2(hipblasHandle_t, int, const float *, int, float *);
hipblasStatus_t hipblasStrsmBatched(hipblasHandle_t, unsigned, unsigned, unsigned, unsigned, int,
                                    int, const float *, float *const *, int, float *const *, int,
                                    int);

static hipblasStatus_t solve_with(const unsigned enums[4], float *const *list) {
    return BLAS(hipblasStrsmBatched)(new_blas(), enums[0], enums[1], enums[2], enums[3], 1, 1,
                                     &(float){1}, list, 1, list, 1, 1);
}

static const unsigned amds_enums[] = {HIPBLAS_SIDE_LEFT, HIPBLAS_FILL_MODE_LOWER, HIPBLAS_OP_N,
                                      HIPBLAS_DIAG_NON_UNIT};

HIP_TEST(mock_of_hipblas_refuses_cublass_enums_for_a_triangle) {
    for (size_t i = 0; i < COUNT_OF(amds_enums); i++) {
        unsigned enums[COUNT_OF(amds_enums)];
        memcpy(enums, amds_enums, sizeof enums);
        enums[i] = 0;
        assert_int_equal(solve_with(enums, new_memory()), HIPBLAS_STATUS_INVALID_ENUM);
    }
}

static const char out_of_reach[] = "not inside memory that a device can reach";

HIP_TEST_ENDING_WITH(out_of_reach, mock_of_hipblas_refuses_a_list_on_the_host) {
    solve_with(amds_enums, &(float *){new_memory()});
}

HIP_TEST_ENDING_WITH(out_of_reach, mock_of_hipblas_refuses_a_member_on_the_host) {
    float *member = &(float){1}, **list = new_memory();
    HIP_OK(HIP(hipMemcpyAsync)(list, &member, sizeof member, hipMemcpyHostToDevice, NULL));
    HIP_OK(solve_with(amds_enums, list));
    HIP(hipDeviceSynchronize)();
}

HIP_TEST_ENDING_WITH(out_of_reach, mock_of_hipblas_heeds_the_pointer_mode) {
    hipblasHandle_t handle = new_blas();
    HIP_OK(BLAS(hipblasSetPointerMode)(handle, HIPBLAS_POINTER_MODE_DEVICE));
    BLAS(hipblasSnrm2)(handle, 1, new_memory(), 1, &(float){0});
}
