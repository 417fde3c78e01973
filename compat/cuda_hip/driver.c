/* The driver's names for what the runtime does. Its addresses are pointers, held in integers. */
#include "cuda_hip.h"

static cudaError_t fill_now(void *to, const void *value, size_t value_bytes, size_t count) {
    DO(fill(to, value, value_bytes, count, NULL));
    return finish_fill(to);
}

static cudaError_t fill_rows_now(void *to, size_t pitch, const void *value, size_t value_bytes,
                                 size_t width, size_t height) {
    DO(fill_rows(to, pitch, value, value_bytes, width, height, NULL));
    return finish_fill(to);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *host, unsigned flags) {
    void *pointer;
    cudaError_t error = cudaHostGetDevicePointer(address ? &pointer : NULL, host, flags);
    if (address && !error) *address = (CUdeviceptr)pointer;
    return driver_result(error);
}

CUresult cuDriverGetVersion(int *version) { return driver_result(cudaDriverGetVersion(version)); }

CUresult cuDeviceGetCount(int *count) { return driver_result(cudaGetDeviceCount(count)); }

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    return driver_result(cudaDeviceGetAttribute(value, (cudaDeviceAttr)attribute, device));
}

CUresult cuCtxSynchronize(void) { return driver_result(cudaDeviceSynchronize()); }

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    return driver_result(cudaStreamCreateWithFlags(stream, flags));
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
    return driver_result(cudaStreamCreateWithPriority(stream, flags, priority));
}

CUresult cuStreamDestroy(CUstream stream) { return driver_result(cudaStreamDestroy(stream)); }

CUresult cuStreamSynchronize(CUstream stream) {
    return driver_result(cudaStreamSynchronize(stream));
}

CUresult cuStreamQuery(CUstream stream) { return driver_result(cudaStreamQuery(stream)); }

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    return driver_result(cudaStreamWaitEvent(stream, event, flags));
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *context) {
    return driver_result(cudaLaunchHostFunc(stream, function, context));
}

CUresult cuEventCreate(CUevent *event, unsigned flags) {
    return driver_result(cudaEventCreateWithFlags(event, flags));
}

CUresult cuEventDestroy(CUevent event) { return driver_result(cudaEventDestroy(event)); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
    return driver_result(cudaEventRecord(event, stream));
}

CUresult cuEventSynchronize(CUevent event) { return driver_result(cudaEventSynchronize(event)); }

CUresult cuEventQuery(CUevent event) { return driver_result(cudaEventQuery(event)); }

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
    return driver_result(cudaEventElapsedTime(milliseconds, start, end));
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    return driver_result(cudaStreamBeginCapture(stream, (cudaStreamCaptureMode)mode));
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    return driver_result(cudaStreamEndCapture(stream, graph));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *runnable, CUgraph graph,
                                     unsigned long long flags) {
    return driver_result(cudaGraphInstantiateWithFlags(runnable, graph, flags));
}

CUresult cuGraphLaunch(CUgraphExec runnable, CUstream stream) {
    return driver_result(cudaGraphLaunch(runnable, stream));
}

CUresult cuGraphExecDestroy(CUgraphExec runnable) {
    return driver_result(cudaGraphExecDestroy(runnable));
}

CUresult cuGraphDestroy(CUgraph graph) { return driver_result(cudaGraphDestroy(graph)); }

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    return driver_result(cudaMemGetInfo(free_bytes, total_bytes));
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    return driver_result(cudaMalloc((void **)address, bytes));
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
    return driver_result(cudaMallocManaged((void **)address, bytes, flags));
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream) {
    return driver_result(cudaMallocAsync((void **)address, bytes, stream));
}

CUresult cuMemFree(CUdeviceptr address) { return driver_result(cudaFree((void *)address)); }

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
    return driver_result(cudaFreeAsync((void *)address, stream));
}

CUresult cuMemAllocHost(void **pointer, size_t bytes) {
    return driver_result(cudaMallocHost(pointer, bytes));
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    return driver_result(cudaHostAlloc(pointer, bytes, flags));
}

CUresult cuMemFreeHost(void *pointer) { return driver_result(cudaFreeHost(pointer)); }

CUresult cuMemHostRegister(void *start, size_t bytes, unsigned flags) {
    return driver_result(cudaHostRegister(start, bytes, flags));
}

CUresult cuMemHostUnregister(void *start) { return driver_result(cudaHostUnregister(start)); }

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return driver_result(cudaMemcpy((void *)to, (void *)from, bytes, cudaMemcpyDefault));
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return driver_result(
        cudaMemcpyAsync((void *)to, (void *)from, bytes, cudaMemcpyDefault, stream));
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
    return driver_result(cudaMemcpy((void *)to, from, bytes, cudaMemcpyHostToDevice));
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
    return driver_result(cudaMemcpy(to, (void *)from, bytes, cudaMemcpyDeviceToHost));
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return driver_result(cudaMemcpy((void *)to, (void *)from, bytes, cudaMemcpyDeviceToDevice));
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    return driver_result(cudaMemcpyAsync((void *)to, from, bytes, cudaMemcpyHostToDevice, stream));
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return driver_result(cudaMemcpyAsync(to, (void *)from, bytes, cudaMemcpyDeviceToHost, stream));
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return driver_result(
        cudaMemcpyAsync((void *)to, (void *)from, bytes, cudaMemcpyDeviceToDevice, stream));
}

CUresult cuMemsetD8(CUdeviceptr to, unsigned char value, size_t count) {
    return driver_result(fill_now((void *)to, &value, sizeof value, count));
}

CUresult cuMemsetD16(CUdeviceptr to, unsigned short value, size_t count) {
    return driver_result(fill_now((void *)to, &value, sizeof value, count));
}

CUresult cuMemsetD32(CUdeviceptr to, unsigned value, size_t count) {
    return driver_result(fill_now((void *)to, &value, sizeof value, count));
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
    return driver_result(fill((void *)to, &value, sizeof value, count, stream));
}

CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
    return driver_result(fill((void *)to, &value, sizeof value, count, stream));
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
    return driver_result(fill((void *)to, &value, sizeof value, count, stream));
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    return driver_result(cudaDeviceSetLimit((cudaLimit)limit, value));
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
    return driver_result(cudaDeviceGetLimit(value, (cudaLimit)limit));
}

CUresult cuCtxSetCacheConfig(CUfunc_cache preference) {
    return driver_result(cudaDeviceSetCacheConfig((cudaFuncCache)preference));
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *preference) {
    return driver_result(cudaDeviceGetCacheConfig((cudaFuncCache *)preference));
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    return driver_result(cudaDeviceGetStreamPriorityRange(least, greatest));
}

CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
    return driver_result(cudaDeviceCanAccessPeer(can, device, peer));
}

CUresult cuDeviceGetPCIBusId(char *address, int capacity, CUdevice device) {
    return driver_result(cudaDeviceGetPCIBusId(address, capacity, device));
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *address) {
    return driver_result(cudaDeviceGetByPCIBusId(device, address));
}

CUresult cuProfilerStart(void) { return driver_result(cudaProfilerStart()); }

CUresult cuProfilerStop(void) { return driver_result(cudaProfilerStop()); }

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback function, void *context,
                             unsigned flags) {
    return driver_result(
        cudaStreamAddCallback(stream, (cudaStreamCallback_t)function, context, flags));
}

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                         unsigned element_bytes UNUSED) {
    return driver_result(cudaMallocPitch((void **)address, pitch, width, height));
}

CUresult cuMemPrefetchAsync(CUdeviceptr start, size_t bytes, CUdevice device, CUstream stream) {
    return driver_result(cudaMemPrefetchAsync((void *)start, bytes, device, stream));
}

CUresult cuMemAdvise(CUdeviceptr start, size_t bytes, CUmem_advise advice, CUdevice device) {
    return driver_result(cudaMemAdvise((void *)start, bytes, (cudaMemoryAdvise)advice, device));
}

CUresult cuMemsetD2D8(CUdeviceptr to, size_t pitch, unsigned char value, size_t width,
                      size_t height) {
    return driver_result(fill_rows_now((void *)to, pitch, &value, sizeof value, width, height));
}

CUresult cuMemsetD2D16(CUdeviceptr to, size_t pitch, unsigned short value, size_t width,
                       size_t height) {
    return driver_result(fill_rows_now((void *)to, pitch, &value, sizeof value, width, height));
}

CUresult cuMemsetD2D32(CUdeviceptr to, size_t pitch, unsigned value, size_t width, size_t height) {
    return driver_result(fill_rows_now((void *)to, pitch, &value, sizeof value, width, height));
}
