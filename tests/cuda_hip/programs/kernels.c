/* Compiling at run time, modules, and launches. */
#include "expect.h"

#include <cuda.h>
#include <cuda_runtime.h>
#include <nvrtc.h>
#include <stddef.h>
#include <string.h>

enum { N = 1000, THREADS = 128 };

static const char source[] =
    "#include \"factor.h\"\n"
    "__constant__ int offset;\n"
    "struct span { char step; double *values; };\n"
    "extern \"C\" __global__ void count(int *x, int n) {\n"
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (i < n) x[i] = i * FACTOR + offset + EXTRA;\n"
    "}\n"
    "extern \"C\" __global__ void step(char sign, span to, short times) {\n"
    "    to.values[threadIdx.x] = sign * to.step * times;\n"
    "}\n"
    "namespace sums {\n"
    "template <class T> __global__ void total(const T *x, T *sum) {\n"
    "    extern __shared__ int parts[];\n"
    "    __shared__ int first[16];\n"
    "    parts[threadIdx.x] = x[threadIdx.x];\n"
    "    if (threadIdx.x < 16) first[threadIdx.x] = x[threadIdx.x];\n"
    "    __syncthreads();\n"
    "    if (threadIdx.x) return;\n"
    "    *sum = -first[x[0] & 15];\n"
    "    for (unsigned i = 0; i < blockDim.x; i++) *sum += parts[i];\n"
    "}}\n";

static void a_mistake_is_in_the_log(void) {
    nvrtcProgram program;
    size_t bytes = 0;
    OK(nvrtcCreateProgram(&program, "\n__global__ void f() { missing = 1; }", "bad.cu", 0, NULL,
                          NULL));
    nvrtcResult result = nvrtcCompileProgram(program, 0, NULL);
    EXPECT(strcmp(nvrtcGetErrorString(result), "NVRTC_ERROR_COMPILATION"), 0);
    OK(nvrtcGetProgramLogSize(program, &bytes));
    char *log = malloc(bytes);
    OK(nvrtcGetProgramLog(program, log));
    EXPECT(strlen(log) + 1 == bytes, 1);
#ifndef _WIN32 /* the messages of the compiler that stands in under Wine cannot be caught */
    EXPECT(strstr(log, "missing") && (strstr(log, "bad.cu(2)") || strstr(log, "bad.cu:2:")), 1);
#endif
    free(log);
    EXPECT(nvrtcCompileProgram(program, 1, (const char *[]){"--no-such-option"}),
           NVRTC_ERROR_INVALID_OPTION);
    OK(nvrtcDestroyProgram(&program));
    EXPECT(cudaGetLastError(), cudaSuccess);
}

static CUmodule build(CUfunction *total) {
    nvrtcProgram program;
    CUmodule module;
    const char *lowered;
    size_t bytes = 0;
    OK(nvrtcCreateProgram(&program, source, "kernels.cu", 1, (const char *[]){"#define FACTOR 3\n"},
                          (const char *[]){"factor.h"}));
    OK(nvrtcAddNameExpression(program, "sums::total<int>"));
    OK(nvrtcAddNameExpression(program, "step")); /* the mock of HIP tells no parameters */
    EXPECT(nvrtcGetLoweredName(program, "sums::total<int>", &lowered),
           NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    OK(nvrtcCompileProgram(program, 2, (const char *[]){"-DEXTRA=100", "--std=c++17"}));
    EXPECT(nvrtcGetLoweredName(program, "count", &lowered), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    OK(nvrtcGetLoweredName(program, "sums::total<int>", &lowered));
    OK(nvrtcGetPTXSize(program, &bytes));
    char *image = malloc(bytes);
    OK(nvrtcGetPTX(program, image));
    OK(cuModuleLoadDataEx(&module, image, 0, NULL, NULL));
    OK(cuModuleUnload(module));
    OK(cuModuleLoadData(&module, image));
    free(image);
    OK(cuModuleGetFunction(total, module, lowered));
    OK(nvrtcDestroyProgram(&program));
    return module;
}

static void set_offset(CUmodule module, int value) {
    CUdeviceptr offset;
    size_t bytes = 0;
    OK(cuModuleGetGlobal(&offset, &bytes, module, "offset"));
    EXPECT(bytes, sizeof value);
    OK(cuMemcpyHtoD(offset, &value, sizeof value));
}

static void shapes(CUfunction total) {
    int value = 0, blocks = 0, threads = 0;
    OK(cuFuncGetAttribute(&value, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, total));
    EXPECT(value, 1024);
    OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, total, THREADS, 4 * THREADS));
    EXPECT(SHOW(blocks) > 0, 1);
#ifdef CUDA_VERSION
    OK(cuFuncSetAttribute(total, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 40000));
    EXPECT(cuFuncSetAttribute(total, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 1 << 30),
           CUDA_ERROR_INVALID_VALUE);
    OK(cuOccupancyMaxPotentialBlockSize(&blocks, &threads, total, NULL, 0, 256));
#else
    OK(hipModuleOccupancyMaxPotentialBlockSize(&blocks, &threads, total, 0, 256));
#endif
    SHOW(blocks);
    EXPECT(SHOW(threads) > 0 && threads <= 256, 1);
}

static void launch_with_pointers(CUmodule module, CUfunction total) {
    CUfunction count;
    cudaStream_t stream;
    int n = N, back[N + 1], *x;
    OK(cudaMalloc((void **)&x, sizeof back));
    int *sum = x + N;
    OK(cudaStreamCreate(&stream));
    EXPECT(cuModuleGetFunction(&count, module, "absent"), cudaErrorSymbolNotFound);
    OK(cuModuleGetFunction(&count, module, "count"));
    void *counted[] = {&x, &n}, *summed[] = {&x, &sum};
    EXPECT(cuLaunchKernel(count, 1, 1, 1, 2048, 1, 1, 0, 0, counted, NULL), cudaErrorInvalidValue);
    EXPECT(cuLaunchKernel(count, 0, 1, 1, 32, 1, 1, 0, 0, counted, NULL), cudaErrorInvalidValue);
    OK(cuLaunchKernel(count, (N + THREADS - 1) / THREADS, 1, 1, THREADS, 1, 1, 0, 0, counted,
                      NULL));
    OK(cuLaunchKernel(total, 1, 1, 1, THREADS, 1, 1, 4 * THREADS, stream, summed, NULL));
    OK(cudaMemcpy(back, x, sizeof back, cudaMemcpyDeviceToHost));
    EXPECT(back[N - 1], 3 * (N - 1) + 112);
    EXPECT(back[N], 3 * THREADS * (THREADS - 1) / 2 + 112 * THREADS - 112);
    OK(cudaStreamDestroy(stream));
    OK(cudaFree(x));
}

static void launch_with_one_buffer(CUmodule module) {
    struct {
        char sign;
        struct {
            char step;
            double *values;
        } to;
        short times;
    } arguments = {3, {5, NULL}, 7};
    size_t bytes = (size_t)((char *)(&arguments.times + 1) - &arguments.sign);
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &bytes, CU_LAUNCH_PARAM_END};
    CUfunction step;
    double back[2];
    OK(cudaMalloc((void **)&arguments.to.values, sizeof back));
    OK(cuModuleGetFunction(&step, module, "step"));
    OK(cuLaunchKernel(step, 1, 1, 1, 2, 1, 1, 0, 0, NULL, extra));
    OK(cudaMemcpy(back, arguments.to.values, sizeof back, cudaMemcpyDeviceToHost));
    EXPECT(back[1], 3 * 5 * 7);
    OK(cudaFree(arguments.to.values));
}

int main(void) {
    int major = 0, minor = 0;
    CUfunction total;
    CUmodule module;
    OK(cudaFree(NULL));
    OK(nvrtcVersion(&major, &minor));
    EXPECT(major > 0, 1);
    a_mistake_is_in_the_log();
    EXPECT(cuModuleLoad(&module, "no such file"), cudaErrorFileNotFound);
    module = build(&total);
    set_offset(module, 12);
    shapes(total);
    launch_with_pointers(module, total);
    launch_with_one_buffer(module);
    OK(cuModuleUnload(module));
}
