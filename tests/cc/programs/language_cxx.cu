// C++ in kernels: templates, lambdas, virtual calls, the standard library, variables and the heap.
#include <algorithm>
#include <array>
#include <complex>
#include <cuComplex.h>
#include <device_launch_parameters.h>
#include <memory>
#include <numeric>
#include <optional>
#include <tuple>
#include <unistd.h>

#include "check.h"

#ifndef __NVCC__
#error "programs ask this before they declare their kernels"
#endif

// Runs a lambda in one thread, and gives its result.
template <class Work> __global__ void __launch_bounds__(32) call(Work work, double *result) {
    *result = work();
}

template <class Work> double on_device(Work work) {
    double result, *at;
    CHECK(cudaMalloc(&at, sizeof result) == cudaSuccess);
    call<<<1, 1>>>(work, at);
    CHECK(cudaMemcpy(&result, at, sizeof result, cudaMemcpyDeviceToHost) == cudaSuccess);
    CHECK(cudaFree(at) == cudaSuccess);
    return result;
}

struct Shape {
    __device__ virtual ~Shape() {}
    __device__ virtual int area() const = 0;
};

template <int Divisor> struct Polygon : Shape {
    int side;
    __device__ explicit Polygon(int side) : side(side) {}
    __device__ __noinline__ int area() const override { return side * side / Divisor; }
};

__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ unsigned counter = 40;
template <class T> __device__ T scale = T(3);

// As programs do that were written before CUDA had these.
__device__ double atomicAdd(double *, double) { return 17; }
__device__ float atomicMax(float *, float) { return 18; }

struct Large {
    int values[64];
};

__global__ void last_of(const __grid_constant__ Large large, int *last) {
    *last = large.values[63];
}

static void check_calls(int four) {
    CHECK(on_device([=] __device__ { return fibonacci(four + 6); }) == 55);
    CHECK(on_device([=] __device__ {
              Shape *shape = four == 4 ? (Shape *)new Polygon<2>(four) : new Polygon<1>(four);
              int area = shape->area();
              delete shape;
              return area;
          }) == 8);
    CHECK(on_device([] __device__ {
              double d = 0;
              float f = 0;
              return atomicAdd(&d, 1.0) + atomicMax(&f, 1.0f);
          }) == 35);
    CHECK(on_device([] __device__ {
              uint3 thread = threadIdx;
              dim3 block = blockDim;
              auto grid = gridDim;
              return thread.x + block.y + grid.z + std::min(threadIdx.x + 9, 5u);
          }) == 7);
}

static void check_library(int four) {
    CHECK(on_device([=] __device__ {
              std::array<int, 3> numbers = {7, four, 9};
              auto [low, high] = std::minmax({numbers[0], numbers[1], numbers[2]});
              std::optional<std::tuple<int, float>> both = std::make_tuple(low, (float)high);
              return std::get<0>(*both) * std::get<1>(*both) + std::clamp(four, 5, 6);
          }) == 41);
    CHECK(on_device([=] __device__ {
              std::complex<double> z(3, four);
              return std::abs(z) + (z * z / z).imag() + std::sqrt(std::fabs(-4.0f * four));
          }) == 13);
    CHECK(on_device([=] __device__ {
              cuDoubleComplex z = make_cuDoubleComplex(3, four);
              return cuCabs(z) + rint(cuCimag(cuCdiv(cuCfma(z, z, z), z))) +
                     cuCrealf(cuComplexDoubleToFloat(z));
          }) == 12);
}

static void check_variables(int four) {
    const int doubled[4] = {2, 4, 6, 8};
    unsigned count;
    auto weigh = [=] __device__ {
        return weights[four - 1] * scale<int> + atomicInc(&counter, 99);
    };
    CHECK(on_device(weigh) == 52);
    CHECK(cudaMemcpyToSymbol(weights, doubled, sizeof doubled) == cudaSuccess);
    CHECK(on_device(weigh) == 65);
    CHECK(cudaMemcpyFromSymbol(&count, counter, sizeof count) == cudaSuccess && count == 42);

    Large large;
    int last, *at;
    std::iota(large.values, large.values + 64, 0);
    CHECK(cudaMalloc(&at, sizeof last) == cudaSuccess);
    last_of<<<1, 1>>>(large, at);
    CHECK(cudaMemcpy(&last, at, sizeof last, cudaMemcpyDeviceToHost) == cudaSuccess && last == 63);
    CHECK(on_device([=] __device__ {
              __shared__ int tile;
              int *both[] = {&tile, at};
              return __isShared(both[four - 4]) + 2 * __isShared(both[four - 3]) +
                     4 * __isGlobal(at);
          }) == 5);
    CHECK(on_device([=] __device__ {
              atomicAdd_system(at, 2), atomicMin_system(at, -7), atomicCAS_system(at, -7, 11);
              return atomicExch_block(at, 0);
          }) == 11);
}

static void check_printf(int four) {
    FILE *capture = tmpfile();
    int original = dup(STDOUT_FILENO);
    CHECK(capture && dup2(fileno(capture), STDOUT_FILENO) >= 0);
    on_device([=] __device__ {
        assert(four == 4);
        return printf("%s %3d %.2f %llx\n", "is", four, 0.25f, 1ull << 40);
    });
    CHECK(cudaDeviceSynchronize() == cudaSuccess);
    CHECK(fflush(stdout) == 0 && dup2(original, STDOUT_FILENO) >= 0);
    char line[64];
    rewind(capture);
    CHECK(fgets(line, sizeof line, capture) && !strcmp(line, "is   4 0.25 10000000000\n"));
}

int main(int count, char **) {
    check_calls(count + 3);
    check_library(count + 3);
    check_variables(count + 3);
    check_printf(count + 3);
}
