/* A benchmark, and no test: what a small call costs, in the median of several rounds. It is built
 * as compat-timing-cuda, over anywarp, and as compat-timing-toolkit, over NVIDIA's libraries. */
#include "../programs/expect.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>
#include <time.h>

enum { ROUNDS = 9, CALLS = 4000, N = 32 };

static CUfunction kernel;
static cudaStream_t stream;
static cudaEvent_t event;
static cublasHandle_t blas;
static double *x, *y, host[N];
static const double one = 1, zero = 0;

static void launch_on(cudaStream_t on) {
    OK(cuLaunchKernel(kernel, 1, 1, 1, N, 1, 1, 0, on, (void *[]){&y}, NULL));
}

static void launch(void) { launch_on(stream); }
static void launch_on_default(void) { launch_on(0); }
static void launch_on_both(void) { launch_on(0), launch_on(stream); }
static void launch_and_wait(void) { launch_on(stream), OK(cudaStreamSynchronize(stream)); }
static void record(void) { OK(cudaEventRecord(event, stream)); }
static void copy(void) { OK(cudaMemcpyAsync(y, x, sizeof host, cudaMemcpyDeviceToDevice, stream)); }
static void download(void) { OK(cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost)); }
static void axpy(void) { OK(cublasDaxpy(blas, N, &one, x, 1, y, 1)); }
static void dot(void) { OK(cublasDdot(blas, N, x, 1, y, 1, host)); }
static void gemm(void) {
    OK(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, x, N, x, N, &zero, y, N));
}

static double microseconds(void) {
    struct timespec now;
    OK(cudaDeviceSynchronize());
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_calls(const char *name, void (*call)(void)) {
    double rounds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = microseconds();
        for (int i = 0; i < CALLS; i++) call();
        rounds[round] = (microseconds() - start) / CALLS;
    }
    qsort(rounds, ROUNDS, sizeof *rounds, ascending);
    printf("%-20s %7.2f us\n", name, rounds[ROUNDS / 2]);
}
#define TIME(call) time_calls(#call, call)

static void compile_kernel(void) {
    static char image[1 << 16];
    nvrtcProgram program;
    CUmodule module;
    size_t bytes = 0;
    OK(nvrtcCreateProgram(&program, "extern \"C\" __global__ void set(double *y) { *y = 1; }",
                          "set.cu", 0, NULL, NULL));
    OK(nvrtcCompileProgram(program, 0, NULL));
    OK(nvrtcGetPTXSize(program, &bytes));
    OK(bytes > sizeof image);
    OK(nvrtcGetPTX(program, image));
    OK(cuModuleLoadData(&module, image));
    OK(cuModuleGetFunction(&kernel, module, "set"));
}

int main(void) {
    static double numbers[2 * N * N];
    for (int i = 0; i < 2 * N * N; i++) numbers[i] = 1.0 / (i + 1);
    OK(cudaMalloc((void **)&x, sizeof numbers));
    OK(cudaMemcpy(x, numbers, sizeof numbers, cudaMemcpyHostToDevice));
    y = x + (size_t)N * N;
    OK(cudaStreamCreate(&stream));
    OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    OK(cublasCreate(&blas));
    OK(cublasSetStream(blas, stream));
    compile_kernel();
    TIME(launch);
    TIME(launch_on_default);
    TIME(launch_on_both);
    TIME(launch_and_wait);
    TIME(record);
    TIME(copy);
    TIME(download);
    TIME(axpy);
    TIME(dot);
    TIME(gemm);
}
