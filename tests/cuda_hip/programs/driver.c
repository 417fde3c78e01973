/* The driver's own names for contexts, memory, streams and graphs. HIP has few of them. */
#include "expect.h"

#include <cuda.h>
#include <string.h>

static CUcontext current(void) {
    CUcontext context;
    OK(cuCtxGetCurrent(&context));
    return context;
}

static CUdevice first_device(void) {
    CUdevice device;
    char name[256];
    int count = 0, version = 0, lanes = 0;
    size_t bytes = 0;
    OK(cuInit(0));
    OK(cuDriverGetVersion(&version));
    EXPECT(version >= 12000, 1);
    OK(cuDeviceGetCount(&count));
    EXPECT(cuDeviceGet(&device, count), CUDA_ERROR_INVALID_DEVICE);
    OK(cuDeviceGet(&device, 0));
    OK(cuDeviceGetName(name, sizeof name, device));
    puts(name);
    OK(cuDeviceTotalMem(&bytes, device));
    EXPECT(SHOW(bytes) > 0, 1);
    OK(cuDeviceGetAttribute(&lanes, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
    EXPECT(lanes % 32, 0);
    return device;
}

static void contexts(CUdevice device) {
    CUcontext context, popped;
    CUdevice its = -1;
    EXPECT(current() == NULL, 1);
    EXPECT(cuCtxGetDevice(&its), CUDA_ERROR_INVALID_CONTEXT);
#if CUDA_VERSION >= 13000
    OK(cuCtxCreate(&context, NULL, CU_CTX_SCHED_AUTO, device));
#else
    OK(cuCtxCreate(&context, CU_CTX_SCHED_AUTO, device));
#endif
    OK(cuCtxPopCurrent(&popped));
    EXPECT(popped == context && current() == NULL, 1);
    OK(cuCtxPushCurrent(context));
    OK(cuCtxGetDevice(&its));
    EXPECT(its, device);
    OK(cuCtxDestroy(context));
    EXPECT(current() == NULL, 1);
}

static void errors(void) {
    const char *text = NULL;
    OK(cuGetErrorName(CUDA_ERROR_NOT_FOUND, &text));
    EXPECT(strcmp(text, "CUDA_ERROR_NOT_FOUND"), 0);
    OK(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
    EXPECT(strcmp(text, "out of memory"), 0);
    EXPECT(cuGetErrorName((CUresult)777, &text), CUDA_ERROR_INVALID_VALUE);
}

static void copies_and_fills(CUstream stream) {
    static _Alignas(4096) unsigned words[1024];
    CUdeviceptr a, b, mapped;
    size_t free_bytes = 0, total_bytes = 0;
    OK(cuMemGetInfo(&free_bytes, &total_bytes));
    EXPECT(free_bytes <= total_bytes, 1);
    OK(cuMemAlloc(&a, 32));
    OK(cuMemAllocAsync(&b, 32, stream));
    OK(cuMemHostRegister(words, sizeof words, CU_MEMHOSTREGISTER_DEVICEMAP));
    OK(cuMemHostGetDevicePointer(&mapped, words, 0));

    OK(cuMemcpyHtoD(a, &(unsigned){7}, 4));
    OK(cuMemsetD8(a + 4, 1, 4));
    OK(cuMemsetD16(a + 8, 2, 2));
    OK(cuMemsetD32(a + 12, 3, 1));
    OK(cuMemsetD8Async(a + 16, 4, 4, stream));
    OK(cuMemsetD16Async(a + 20, 5, 2, stream));
    OK(cuMemsetD32Async(a + 24, 6, 1, stream));
    words[100] = 8;
    OK(cuMemcpyHtoDAsync(a + 28, words + 100, 4, stream));
    OK(cuMemcpyDtoD(b, a, 8));
    OK(cuMemcpy(b + 8, a + 8, 8));
    OK(cuMemcpyDtoDAsync(b + 16, a + 16, 16, stream));
    OK(cuMemcpyDtoH(words, b, 8));
    OK(cuMemcpyDtoHAsync(words + 2, b + 8, 8, stream));
    OK(cuMemcpyAsync(mapped + 16, b + 16, 16, stream));
    OK(cuMemFreeAsync(b, stream));
    OK(cuCtxSynchronize());
    const unsigned wanted[] = {7, 0x01010101, 0x00020002, 3, 0x04040404, 0x00050005, 6, 8};
    for (int i = 0; i < 8; i++) EXPECT(words[i], wanted[i]);
    OK(cuMemHostUnregister(words));
    OK(cuMemFree(a));
}

static void count(void *number) { ++*(int *)number; }

static void graphs_and_events(CUstream stream) {
    CUstream other;
    CUevent start, end;
    CUgraph graph;
    CUgraphExec runnable;
    int *runs;
    void *spare;
    float milliseconds = -1;
    OK(cuMemAllocHost((void **)&runs, sizeof *runs));
    OK(cuMemHostAlloc(&spare, 8, CU_MEMHOSTALLOC_PORTABLE));
    OK(cuStreamCreateWithPriority(&other, CU_STREAM_NON_BLOCKING, 0));
    OK(cuEventCreate(&start, CU_EVENT_DEFAULT));
    OK(cuEventCreate(&end, CU_EVENT_DEFAULT));
    *runs = 0;
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    OK(cuLaunchHostFunc(stream, count, runs));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiate(&runnable, graph, 0));
    OK(cuGraphLaunch(runnable, stream));
    OK(cuEventRecord(start, stream));
    OK(cuStreamWaitEvent(other, start, 0));
    OK(cuGraphLaunch(runnable, other));
    OK(cuEventRecord(end, other));
    OK(cuEventSynchronize(end));
    EXPECT(*runs, 2);
    OK(cuStreamSynchronize(other));
    EXPECT(cuStreamQuery(other), CUDA_SUCCESS);
    EXPECT(cuEventQuery(start), CUDA_SUCCESS);
    OK(cuEventElapsedTime(&milliseconds, start, end));
    EXPECT(milliseconds >= 0, 1);
    OK(cuGraphExecDestroy(runnable));
    OK(cuGraphDestroy(graph));
    OK(cuEventDestroy(start));
    OK(cuEventDestroy(end));
    OK(cuStreamDestroy(other));
    OK(cuMemFreeHost(runs));
    OK(cuMemFreeHost(spare));
}

int main(void) {
    CUdevice device = first_device();
    CUcontext primary;
    CUstream stream;
    contexts(device);
    errors();
    OK(cuDevicePrimaryCtxRetain(&primary, device));
    OK(cuCtxSetCurrent(primary));
    OK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    copies_and_fills(stream);
    graphs_and_events(stream);
    OK(cuStreamDestroy(stream));
    OK(cuDevicePrimaryCtxRelease(device));
}
