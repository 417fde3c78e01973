// The time that the host takes for a <<<>>> launch. Build it both ways, and compare:
//
//     nvcc -O2 -arch=native bench/launches.cu -o launches-nvcc
//     anywarp cc -O2 bench/launches.cu -o launches-anywarp
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void nothing() {}
__global__ void store(float *x, float a, int i, int n) {
    if (i < n) x[i] = a;
}

static void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    std::exit(1);
}

// A batch is short enough that the driver's queue never fills.
template <class Launch> static void report(const char *name, Launch launch) {
    enum { BATCHES = 301, LAUNCHES = 200 };
    std::vector<double> times;
    for (int batch = 0; batch < BATCHES; batch++) {
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < LAUNCHES; i++) launch();
        std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
        times.push_back(taken.count() / LAUNCHES);
        check(cudaDeviceSynchronize());
        check(cudaGetLastError());
    }
    std::sort(times.begin(), times.end());
    std::printf("%-40s %7.3f us\n", name, times[BATCHES / 2]);
}

int main() {
    float *x;
    cudaStream_t blocking, independent;
    check(cudaMalloc(&x, sizeof *x));
    report("no arguments", [&] { nothing<<<1, 32>>>(); });
    report("four arguments", [&] { store<<<1, 32>>>(x, 1, 0, 1); });
    report("a launch and a wait", [&] {
        nothing<<<1, 32>>>();
        cudaDeviceSynchronize();
    });
    check(cudaStreamCreate(&blocking));
    check(cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking));
    report("on a blocking stream", [&] { store<<<1, 32, 0, blocking>>>(x, 1, 0, 1); });
    report("on a stream that does not block",
           [&] { store<<<1, 32, 0, independent>>>(x, 1, 0, 1); });
    report("on the default stream, beside those", [&] { store<<<1, 32>>>(x, 1, 0, 1); });
}
