/* Capturing work on two streams, and running it again. */
#include "expect.h"

#include <cuda_runtime.h>

static void add_up(void *numbers) {
    int *each = numbers;
    each[0] = each[1] + each[2];
}

static int capture_status(cudaStream_t stream) {
    enum cudaStreamCaptureStatus status;
    OK(cudaStreamIsCapturing(stream, &status));
    return (int)status;
}

int main(void) {
    cudaStream_t origin, branch;
    cudaEvent_t forked, joined;
    cudaGraph_t graph;
    cudaGraphExec_t first, second;
    int *device, *host;
    OK(cudaMalloc((void **)&device, 2 * sizeof *device));
    OK(cudaMallocHost((void **)&host, 3 * sizeof *host));
    OK(cudaStreamCreate(&origin));
    OK(cudaStreamCreateWithFlags(&branch, cudaStreamNonBlocking));
    OK(cudaEventCreate(&forked));
    OK(cudaEventCreate(&joined));
    host[0] = host[1] = host[2] = 0;

    /* Each run adds 0x0101 to host[0]. */
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    OK(cudaEventRecord(forked, origin));
    EXPECT(capture_status(branch), cudaStreamCaptureStatusNone);
    OK(cudaStreamWaitEvent(branch, forked, 0));
    EXPECT(capture_status(branch), cudaStreamCaptureStatusActive);
    OK(cudaMemcpyAsync(device, host, sizeof *host, cudaMemcpyHostToDevice, origin));
    OK(cudaMemsetAsync(device + 1, 0, sizeof *device, branch));
    OK(cudaMemsetAsync(device + 1, 1, 2, branch));
    OK(cudaEventRecord(joined, branch));
    OK(cudaStreamWaitEvent(origin, joined, 0));
    OK(cudaMemcpyAsync(host + 1, device, 2 * sizeof *host, cudaMemcpyDeviceToHost, origin));
    OK(cudaLaunchHostFunc(origin, add_up, host));
    OK(cudaStreamEndCapture(origin, &graph));
    EXPECT(capture_status(origin), cudaStreamCaptureStatusNone);
    OK(cudaDeviceSynchronize());
    EXPECT(host[0], 0);

#ifdef CUDART_VERSION
    OK(cudaGraphInstantiate(&first, graph, 0));
#else
    OK(cudaGraphInstantiate(&first, graph, NULL, NULL, 0));
#endif
    OK(cudaGraphInstantiateWithFlags(&second, graph, 0));
    OK(cudaGraphDestroy(graph));
    for (int i = 0; i < 3; i++) OK(cudaGraphLaunch(first, origin));
    OK(cudaGraphExecDestroy(first));
    OK(cudaGraphLaunch(second, 0));
    OK(cudaStreamSynchronize(0));
    EXPECT(host[0], 4 * 0x0101);
    OK(cudaGraphExecDestroy(second));

    EXPECT(cudaStreamEndCapture(origin, &graph), cudaErrorIllegalState);
    EXPECT(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal),
           cudaErrorStreamCaptureUnsupported);
    OK(cudaEventDestroy(forked));
    OK(cudaEventDestroy(joined));
    OK(cudaStreamDestroy(origin));
    OK(cudaStreamDestroy(branch));
    OK(cudaFree(device));
    OK(cudaFreeHost(host));
}
