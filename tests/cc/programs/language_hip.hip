// HIP's spelling of the language.
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_ext.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include "check.h"

#if !defined(__HIPCC__) || defined(__HIP_PLATFORM_AMD__) == defined(__HIP_PLATFORM_NVIDIA__)
#error "a kernel that asks for the platform would lose its body"
#endif

__device__ int failed_line;
__device__ float total;

#define EXPECT(...) \
    if (!(__VA_ARGS__)) atomicCAS(&failed_line, 0, __LINE__)

// A program's own operator comes before ours.
__device__ int2 operator*(const int2 &, const int2 &) { return make_int2(-1, -1); }

template <class T, int Factor> __global__ void reverse_and_sum(T first) {
    HIP_DYNAMIC_SHARED(T, tile)
    tile[hipThreadIdx_x] = first + hipThreadIdx_x;
    __syncthreads();
    T sum = Factor * tile[hipBlockDim_x - 1 - hipThreadIdx_x];
    for (int step = warpSize / 2; step; step /= 2) sum += __shfl_down(sum, step);
#if __HIP_DEVICE_COMPILE__ && __HIP_ARCH_HAS_WARP_SHUFFLE__
    if (__lane_id() == 0) unsafeAtomicAdd(&total, sum);
#endif
}

__global__ void lanes(int three) {
    int lane = __lane_id();
    static_assert(sizeof __ballot(1) == 8, "");
    EXPECT(__ballot(lane < three) == 7 && __any(lane == 31) && !__all(lane));
    EXPECT(__shfl_xor_sync(~0ull, lane, 1) == (lane ^ 1) && __popcll(__lanemask_lt()) == lane);
    if (lane % 2) EXPECT(__shfl(lane, three) == 3 && __ballot(1) == 0xaaaaaaaa);
    __shared__ int count;
    if (lane == 0) count = 0;
    __syncthreads();
    __hip_atomic_fetch_add(&count, 2, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
    __syncthreads();
    EXPECT(__hip_atomic_load(&count, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT) == 64);
}

__global__ void types(float three) {
    float4 v = make_float4(1, 2, three, 4);
    v += 2 * v - 1;
    EXPECT(v == make_float4(2, 5, 8, 11) && (-v / v).z == -1 && v != 2);
    EXPECT((make_int2(1, 2) * make_int2(3, 4)).x == -1 && (make_uint3(1, 2, 3) << 1).z == 6);
    EXPECT(__bitextract_u32(0xabcd, 4, 8) == 0xbc && __bitinsert_u32(0xabcd, 1, 4, 8) == 0xa01d);
    hip_bfloat16 old(three);
    EXPECT(old * old == 9 && hip_bfloat16(259.0f, hip_bfloat16::truncate) == 258);
    EXPECT(__bfloat162float(__hip_bfloat16(three) + __hip_bfloat16(256)) == 260);
    EXPECT(__low2float(__h2div(__float2half2_rn(three), __float2half2_rn(2))) == 1.5f);
    EXPECT(__low2float(half2(3)) == three && __high2float(half2(three)) == 3);
}

int main() {
    hipEvent_t start, stop;
    CHECK(hipEventCreate(&start) == hipSuccess && hipEventCreate(&stop) == hipSuccess);
    hipLaunchKernelGGL(HIP_KERNEL_NAME(reverse_and_sum<float, 2>), 1, 64, 256, 0, 1.0f);
    hipLaunchKernelGGL((reverse_and_sum<float, 1>), dim3(2), dim3(32), 128, nullptr, 0);
    hipLaunchKernelGGL(lanes, 1, 32, 0, 0, 3);
    hipExtLaunchKernelGGL(types, 1, 1, 0, 0, start, stop, 0, 3);

    int line;
    float sum, milliseconds;
    CHECK(hipMemcpyFromSymbol(&line, HIP_SYMBOL(failed_line), sizeof line) == hipSuccess);
    if (line) fprintf(stderr, "line %d fails\n", line);
    CHECK(line == 0);
    CHECK(hipMemcpyFromSymbol(&sum, HIP_SYMBOL(total), sizeof sum) == hipSuccess);
    CHECK(sum == 64 * 65 + 32 * 31);
    CHECK(hipEventElapsedTime(&milliseconds, start, stop) == hipSuccess);
}
