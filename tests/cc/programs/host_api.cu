// The runtime's calls about kernels and variables, through their C++ forms.
#include "check.h"

#define WORKS(call) CHECK((call) == cudaSuccess)

__constant__ float weights[4];
__device__ int counter = 3;
__device__ int *pointer;
template <class T> __device__ T scale = T(2);

__global__ void weigh(float *sum) {
    *sum = (weights[0] + weights[3]) * scale<float> + counter++ + *pointer;
}

struct Large {
    int values[8000];
};
__global__ void last_of(Large large, long offset, int *to) { *to = large.values[7999] + offset; }

__global__ void __launch_bounds__(128) lanes(int *to) { *to = warpSize; }

template <class T> static T read(const T *device) {
    T value;
    WORKS(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

// Static objects launch before main and after it.
static struct Bookends {
    Bookends() { check(); }
    ~Bookends() { check(); }
    static void check() {
        int *word;
        if (cudaMalloc(&word, sizeof *word) != cudaSuccess) return; // a driver may have gone
        lanes<<<1, 1>>>(word);
        CHECK(read(word) == 32);
        WORKS(cudaFree(word));
    }
} bookends;

static void variables(int *word) {
    float *sum, given[4] = {1, 2, 3, 4};
    int count = 0;
    size_t bytes;
    WORKS(cudaMalloc(&sum, sizeof *sum));
    WORKS(cudaMemset(word, 0, sizeof *word));
    WORKS(cudaMemcpyToSymbol(weights, given, sizeof given));
    WORKS(cudaMemcpyToSymbol(pointer, &word, sizeof word));
    WORKS(cudaMemcpyToSymbolAsync(scale<float>, &given[2], sizeof(float)));
    weigh<<<1, 1>>>(sum);
    CHECK(read(sum) == 5 * 3 + 3);
    WORKS(cudaMemcpyFromSymbol(&count, counter, sizeof count));
    CHECK(count == 4);
    WORKS(cudaGetSymbolSize(&bytes, weights));
    CHECK(bytes == sizeof given);
    CHECK(cudaGetSymbolSize(&bytes, count) == cudaErrorInvalidSymbol);
    CHECK(cudaGetLastError() == cudaErrorInvalidSymbol);
}

static void shapes(int *word) {
    cudaDeviceProp device;
    cudaFuncAttributes attributes;
    int blocks, threads;
    WORKS(cudaGetDeviceProperties(&device, 0));
    CHECK(device.warpSize == 32 && device.major * 10 + device.minor >= 75);
    CHECK(device.sharedMemPerMultiprocessor >= device.sharedMemPerBlock);
    WORKS(cudaFuncSetCacheConfig(lanes, cudaFuncCachePreferL1));
    WORKS(cudaFuncGetAttributes(&attributes, lanes));
    CHECK(attributes.ptxVersion == 75);
    WORKS(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, lanes));
    CHECK(threads >= 32 && threads <= attributes.maxThreadsPerBlock);
    WORKS(cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        &blocks, &threads, lanes, [](int n) { return 4 * n; }, 64));
    CHECK(threads > 0 && threads <= 64 && blocks >= device.multiProcessorCount);
    lanes<<<0, 1>>>(word);
    CHECK(cudaGetLastError() != cudaSuccess);

    static Large large;
    large.values[7999] = 40;
    cudaLaunchConfig_t launch = {};
    WORKS(cudaLaunchKernelEx(&launch, last_of, large, (char)2, word));
    CHECK(read(word) == 42);
}

static void graph_of_nodes(int *word) {
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    cudaGraphNode_t kernel, copy;
    int *seen;
    void *arguments[] = {&word};
    cudaKernelNodeParams launch = {};
    launch.func = (void *)lanes;
    launch.kernelParams = arguments;
    WORKS(cudaMallocHost(&seen, sizeof *seen));
    WORKS(cudaGraphCreate(&graph, 0));
    WORKS(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
    WORKS(cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, seen, word, 4, cudaMemcpyDefault));
    WORKS(cudaGraphInstantiate(&runnable, graph));
    WORKS(cudaGraphLaunch(runnable, 0));
    WORKS(cudaDeviceSynchronize());
    CHECK(*seen == 32);
}

int main() {
    int *word, count = 0;
    WORKS(cudaMalloc(&word, sizeof *word));
    variables(word);
    shapes(word);
    graph_of_nodes(word);
    WORKS(cudaDeviceReset());
    WORKS(cudaMemcpyFromSymbol(&count, counter, sizeof count));
    CHECK(count == 3);
}
