// What only C++ has: default arguments, templates, and handles that outlive main.
#include "expect.h"

struct CUstream_st; // as programs declare it, to keep CUDA out of their own headers

#include <cuComplex.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <memory>
#include <type_traits>

static_assert(alignof(float4) == 16 && sizeof(float3) == 12 && alignof(double2) == 16, "vectors");
#ifdef CUDART_VERSION
static_assert(std::is_same<cudaStream_t, CUstream_st *>::value, "a stream's tag");
#endif

static std::unique_ptr<std::remove_pointer<cudaEvent_t>::type, cudaError_t (*)(cudaEvent_t)>
    lasting(nullptr, cudaEventDestroy);

int main() {
    float *device, *host;
    cudaEvent_t done;
    cublasHandle_t blas;
    OK(cudaMalloc(&device, 2 * sizeof *device));
    OK(cudaMallocHost(&host, sizeof *host));
    OK(cudaEventCreate(&done));
    lasting.reset(done);
    OK(cublasCreate(&blas));
    const float one = 1, zero = 0;
    *host = 7;
    OK(cudaMemcpyAsync(device, host, sizeof *host, cudaMemcpyHostToDevice));
    OK(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, device, CUDA_R_32F, 1, device,
                    CUDA_R_32F, 1, &zero, device + 1, CUDA_R_32F, 1, CUDA_R_32F,
                    CUBLAS_GEMM_DEFAULT));
    OK(cudaMemcpyAsync(host, device + 1, sizeof *host, cudaMemcpyDeviceToHost));
    OK(cudaEventRecord(done));
    OK(cudaEventSynchronize(done));
    EXPECT(*host, 49);

    dim3 block(16, 4);
    EXPECT(block.x * block.y * block.z, 64);
    cuDoubleComplex z = make_cuDoubleComplex(3, 4);
    EXPECT(cuCreal(cuCmul(z, cuConj(z))), 25);
    EXPECT(cuCabsf(cuCsubf(make_cuComplex(6, 13), make_cuComplex(1, 1))), 13);
    OK(cublasDestroy(blas));
    OK(cudaFree(device));
    OK(cudaFreeHost(host));
}
