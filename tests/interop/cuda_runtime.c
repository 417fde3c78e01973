/* anywarp inside a program that uses the CUDA runtime: streams and pointers pass both ways. */
#include "support/check.h"
#include "through_compat.h"

#if __has_include(<cuda_runtime_api.h>)
#include <cuda_runtime_api.h>

#define CUDA(call) assert_int_equal(call, cudaSuccess)

enum { COUNT = 4 << 20 };

static aw_device *device;
static aw_module *module;
static float host[COUNT];

static void open_device(void) {
    if (aw_device_open("cuda:0", &device) != AW_OK) skip_because("%s", aw_last_error());
    OK(aw_module_compile(
        device,
        AW_COMPILE_OPTIONS(.source = "__global__ void twice(float *x) {\n"
                                     "    x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }",
                           .kernels = AW_NAMES("twice")),
        &module));
    for (int i = 0; i < COUNT; i++) host[i] = (float)i;
}

static void double_all(aw_stream *stream, float *x) {
    aw_kernel *twice;
    OK(aw_module_kernel(module, "twice", &twice));
    OK(aw_launch(stream, twice, AW_SHAPE(.grid = {COUNT / 256}, .block = {256}), AW_ARGS(x)));
}

static void check_and_close(aw_stream *stream, float factor) {
    for (int i = 0; i < COUNT; i++) assert_true(host[i] == factor * (float)i);
    aw_stream_destroy(stream);
    aw_module_destroy(module);
    aw_device_close(device);
    CUDA(cudaGetLastError());
}

TEST(our_calls_take_the_programs_stream_and_memory) {
    open_device();
    cudaStream_t native;
    float *x;
    CUDA(cudaStreamCreate(&native));
    CUDA(cudaMalloc((void **)&x, sizeof host));
    CUDA(cudaMemcpyAsync(x, host, sizeof host, cudaMemcpyHostToDevice, native));
    aw_stream *stream;
    OK(aw_stream_wrap(device, native, &stream));
    double_all(stream, x);
    OK(aw_copy(stream, host, x, sizeof host));
    OK(aw_sgemm(stream, AW_TRANS, AW_NO_TRANS, 1, 1, 4, 1, x, 4, x, 4, 0, x + 4, 1));
    check_and_close(stream, 2);

    /* Closing has left the program's own things alone. */
    CUDA(cudaMemcpyAsync(host, x + 4, sizeof *x, cudaMemcpyDeviceToHost, native));
    CUDA(cudaStreamSynchronize(native));
    assert_true(host[0] == 0 + 4 + 16 + 36);
    CUDA(cudaFree(x));
    CUDA(cudaStreamDestroy(native));
}

TEST(the_programs_calls_take_our_stream_and_memory_and_join_our_graph) {
    open_device();
    aw_stream *stream;
    aw_graph *graph;
    float *x, *y;
    OK(aw_stream_create(device, NULL, &stream));
    OK(aw_alloc(device, AW_MEMORY_DEVICE, sizeof host, &x));
    OK(aw_alloc(device, AW_MEMORY_DEVICE, sizeof host, &y));
    cudaStream_t native = aw_stream_native(stream);
    CUDA(cudaMemcpyAsync(x, host, sizeof host, cudaMemcpyHostToDevice, native));
    OK(aw_capture_begin(stream));
    double_all(stream, x);
    CUDA(cudaMemcpyAsync(y, x, sizeof host, cudaMemcpyDeviceToDevice, native));
    OK(aw_capture_end(stream, &graph));
    OK(aw_graph_launch(stream, graph));
    OK(aw_graph_launch(stream, graph));
    CUDA(cudaMemcpyAsync(host, y, sizeof host, cudaMemcpyDeviceToHost, native));
    CUDA(cudaStreamSynchronize(native));
    aw_graph_destroy(graph);
    check_and_close(stream, 4);
}

TEST(our_calls_join_the_programs_graph) {
    open_device();
    cudaStream_t native;
    cudaGraph_t captured;
    cudaGraphExec_t graph;
    aw_stream *stream;
    float *x;
    CUDA(cudaStreamCreate(&native));
    CUDA(cudaMalloc((void **)&x, sizeof host));
    OK(aw_stream_wrap(device, native, &stream));
    double_all(stream, x); /* loads the kernel, which a strict capture would not allow */
    CUDA(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal));
    OK(aw_copy_async(stream, x, host, sizeof host));
    double_all(stream, x);
    CUDA(cudaStreamEndCapture(native, &captured));
    CUDA(cudaGraphInstantiate(&graph, captured, 0));
    CUDA(cudaGraphLaunch(graph, native));
    OK(aw_copy(stream, host, x, sizeof host));
    CUDA(cudaGraphExecDestroy(graph));
    CUDA(cudaGraphDestroy(captured));
    check_and_close(stream, 2);
    CUDA(cudaFree(x));
    CUDA(cudaStreamDestroy(native));
}

TEST(both_sets_of_cuda_functions_share_memory_and_the_default_stream) {
    open_device();
    float *x;
    CUDA(cudaMalloc((void **)&x, sizeof host));
    CUDA(cudaMemcpyAsync(x, host, sizeof host, cudaMemcpyHostToDevice, 0));
    float *tripled = scaled_copy_through_compat(x, COUNT, 3);
    assert_non_null(tripled);
    CUDA(cudaMemcpy(host, tripled, sizeof host, cudaMemcpyDeviceToHost));
    assert_true(free_through_compat(tripled));
    CUDA(cudaFree(x));
    check_and_close(NULL, 3);
}
#endif
