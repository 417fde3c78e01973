/* Working beside anywarp's own calls, refusals, and what is not for a shared GPU to try. */
#include "checks.h"

#include <cublas_v2.h>
#include <cusparse.h>
#include <hip/hip_runtime.h>
#include <pthread.h>

static int read_int(const int *device) {
    int value = 0;
    WORKS(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

TEST(anywarps_calls_work_on_a_programs_streams_and_memory) {
    cudaStream_t stream;
    int *number;
    WORKS(cudaStreamCreate(&stream));
    WORKS(cudaMalloc((void **)&number, sizeof *number));
    OK(aw_fill_async(aw_compat_stream(stream), number, &(int){42}, sizeof *number, 1));
    assert_int_equal(read_int(number), 42);
    OK(aw_free(aw_stream_device(aw_compat_stream(0)), number));
    WORKS(cudaStreamDestroy(stream));
}

TEST(managed_memory_is_the_hosts_too) {
    int *number;
    CUdeviceptr address;
    cudaPointerAttributes attributes;
    WORKS(cudaMallocManaged((void **)&number, sizeof *number, cudaMemAttachGlobal));
    WORKS(cudaMemset(number, 1, sizeof *number));
    assert_int_equal(*number, 0x01010101);
    WORKS(cuMemAllocManaged(&address, 4, CU_MEM_ATTACH_GLOBAL));
    WORKS(cudaPointerGetAttributes(&attributes, (void *)address));
    assert_int_equal(attributes.type, cudaMemoryTypeManaged);
    WORKS(cuMemFree(address));
    WORKS(cudaFree(number));
}

TEST(a_context_is_created_as_in_cuda_12_or_13) {
    CUcontext first, second;
    WORKS(cuCtxCreate(&first, 0, 0));
    REFUSES(CUDA_ERROR_NOT_SUPPORTED, "no parameters",
            cuCtxCreate(&second, &(CUctxCreateParams){.numExecAffinityParams = 1}, 0, 0));
    WORKS(cuCtxCreate(&second, &(CUctxCreateParams){0}, 0, 0));
    assert_ptr_not_equal(first, second);
    WORKS(cuCtxDestroy(second));
    WORKS(cuCtxDestroy(first));
}

TEST(a_refusal_names_its_cause) {
    cudaStream_t stream;
    cusparseDnVecDescr_t vector;
    char *device, bytes[16];
    WORKS(cudaMalloc((void **)&device, 8));
    REFUSES(cudaErrorInvalidValue, "has only 8", cudaMemcpy(bytes, device, 16, cudaMemcpyDefault));
    REFUSES(cudaErrorInvalidValue, "flags 0x10", cudaStreamCreateWithFlags(&stream, 17));
    REFUSES(cudaErrorInvalidValue, "attribute 999",
            cudaDeviceGetAttribute(&(int){0}, (cudaDeviceAttr)999, 0));
    REFUSES(cudaErrorInvalidValue, "pinned", cudaFreeHost(device));
    REFUSES(CUSPARSE_STATUS_NOT_SUPPORTED, "floats or doubles",
            cusparseCreateDnVec(&vector, 1, device, CUDA_C_32F));
    WORKS(cudaFree(device));
    REFUSES(cudaErrorInvalidValue, "not live", cudaFree(device));
}

TEST(what_cannot_be_captured_is_refused_and_the_capture_goes_on) {
    cudaStream_t stream;
    cublasHandle_t blas;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    float *x;
    WORKS(cudaMalloc((void **)&x, 4 * sizeof *x));
    WORKS(cudaStreamCreate(&stream));
    WORKS(cublasCreate(&blas));
    WORKS(cublasSetStream(blas, stream));
    WORKS(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
    WORKS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    REFUSES(cudaErrorStreamCaptureImplicit, "default stream", cudaMemset(x, 0, 4));
    REFUSES(cudaErrorStreamCaptureUnsupported, "a wait", cudaStreamSynchronize(stream));
    REFUSES(cudaErrorStreamCaptureUnsupported, "pool", cudaMallocAsync(&(void *){0}, 4, stream));
    REFUSES(CUBLAS_STATUS_NOT_SUPPORTED, "scalars on the device",
            cublasSgemv(blas, CUBLAS_OP_N, 1, 1, x, x + 1, 1, x + 2, 1, x, x + 3, 1));
    WORKS(cudaMemsetAsync(x, 2, 4, stream));
    WORKS(cudaStreamEndCapture(stream, &graph));
    WORKS(cudaGraphInstantiate(&runnable, graph, 0));
    WORKS(cudaGraphLaunch(runnable, stream));
    assert_int_equal(read_int((int *)x), 0x02020202);
    WORKS(cudaGraphExecDestroy(runnable));
    WORKS(cudaGraphDestroy(graph));
    WORKS(cublasDestroy(blas));
    WORKS(cudaStreamDestroy(stream));
    WORKS(cudaFree(x));
}

TEST(after_a_reset_a_handle_can_only_be_destroyed) {
    cudaStream_t stream;
    cudaEvent_t event;
    WORKS(cudaStreamCreate(&stream));
    WORKS(cudaEventCreate(&event));
    WORKS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    WORKS(cudaDeviceReset());
    REFUSES(cudaErrorInvalidResourceHandle, "has been reset", cudaStreamSynchronize(stream));
    REFUSES(cudaErrorInvalidResourceHandle, "has been reset", cudaEventRecord(event, 0));
    assert_null(aw_compat_stream(stream));
    WORKS(cudaStreamDestroy(stream));
    WORKS(cudaEventDestroy(event));
}

/* Each number passes from a stream of the thread's own to the default one, and back. */
static void *relay(void *wrong) {
    cudaStream_t stream = NULL;
    unsigned char *cells = NULL, back = 0;
    bool failed = cudaStreamCreate(&stream) || cudaMalloc((void **)&cells, 2);
    for (int round = 1; round < 200 && !failed; round++)
        failed = cudaMemsetAsync(cells, round, 1, stream) ||
                 cudaMemcpyAsync(cells + 1, cells, 1, cudaMemcpyDeviceToDevice, 0) ||
                 cudaMemcpyAsync(&back, cells + 1, 1, cudaMemcpyDeviceToHost, stream) ||
                 back != round;
    *(bool *)wrong = failed || cudaGetLastError() || cudaStreamDestroy(stream) || cudaFree(cells);
    return NULL;
}

TEST(threads_share_the_default_stream_but_not_the_last_error) {
    pthread_t threads[4];
    bool wrong[4];
    assert_int_equal(cudaSetDevice(-1), cudaErrorInvalidDevice);
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, relay, &wrong[i]);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    for (int i = 0; i < 4; i++) assert_false(wrong[i]);
    assert_int_equal(cudaGetLastError(), cudaErrorInvalidDevice);
}

TEST(two_devices_have_their_own_properties_and_memory) {
    int count = 0, can = 0, *numbers[2];
    WORKS(cudaGetDeviceCount(&count));
    assert_int_equal(count, 2);
    for (int i = 0; i < 2; i++) {
        cudaDeviceProp device;
        cudaPointerAttributes attributes;
        WORKS(cudaGetDeviceProperties(&device, i));
        assert_int_equal(device.major * 10 + device.minor, 75);
        WORKS(hipGetDeviceProperties(&device, i));
        assert_int_equal(device.major * 10 + device.minor, i ? 94 : 90);
        assert_int_equal(device.warpSize, 64);
        WORKS(cudaSetDevice(i));
        WORKS(cudaMalloc((void **)&numbers[i], sizeof(int)));
        WORKS(cudaMemset(numbers[i], i + 1, sizeof(int)));
        WORKS(cudaPointerGetAttributes(&attributes, numbers[i]));
        assert_int_equal(attributes.device, i);
    }
    WORKS(cudaDeviceCanAccessPeer(&can, 1, 0));
    assert_true(can);
    WORKS(cudaDeviceEnablePeerAccess(0, 0));
    REFUSES(cudaErrorPeerAccessAlreadyEnabled, "already", cudaDeviceEnablePeerAccess(0, 0));
    WORKS(cudaMemcpyPeer(numbers[1], 1, numbers[0], 0, sizeof(int)));
    assert_int_equal(read_int(numbers[1]), 0x01010101);
    for (int i = 0; i < 2; i++) WORKS(cudaFree(numbers[i]));
}
