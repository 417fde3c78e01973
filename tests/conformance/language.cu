// The kernel language, checked by the kernels themselves. Each reports the first line that fails.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdint.h>

#define CHECK(...) \
    if (!(__VA_ARGS__)) atomicCAS(failed_line, 0, __LINE__)

// Hides a value from the optimizer, so that the device does the work.
template <class T> __device__ T opaque(T value) {
    volatile T copy = value;
    return copy;
}

__device__ bool near(double x, double wanted, double tolerance = 1e-6) {
    return fabs(x - wanted) <= tolerance * fmax(1.0, fabs(wanted));
}

__device__ unsigned thread_in_block() {
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__global__ void barriers(int *failed_line) {
    __shared__ unsigned ring[1024];
    unsigned me = thread_in_block(), count = blockDim.x * blockDim.y * blockDim.z;
    for (unsigned round = 0; round < 5; round++) {
        ring[me] = me * 7 + round + blockIdx.x;
        __syncthreads();
        CHECK(thread_in_block() == me);
        CHECK(ring[(me + 37) % count] == (me + 37) % count * 7 + round + blockIdx.x);
        __syncthreads();
    }
    CHECK(__syncthreads_count(me % 3 == 0) == (int)(count + 2) / 3);
    CHECK(__syncthreads_and(me < count) && !__syncthreads_and(me != count - 1));
    CHECK(__syncthreads_or(me == count - 1) && !__syncthreads_or(0));
}

// The first and the last warps leave before the barrier.
__global__ void early_exit(int *failed_line) {
    __shared__ int values[256];
    int me = threadIdx.x;
    if (me < 64 || me >= 192) return;
    values[me] = me;
    __syncthreads();
    CHECK(values[255 - me] == 255 - me);
}

extern __shared__ unsigned char file_scope_bytes[];

template <class T> __device__ T *dynamic_memory() {
    extern /* in any order */ __shared__ __align__(16) unsigned char bytes[];
    return (T *)bytes;
}

__global__ void dynamic_shared(int *failed_line) {
    __shared__ int fixed[128];
    __shared__ extern int rows[][2];
    int me = threadIdx.x, other = blockDim.x - 1 - me;
    fixed[me] = -me;
    rows[me][0] = me;
    rows[me][1] = 2 * me;
    __syncthreads();
    CHECK(dynamic_memory<int2>()[other].x == other && dynamic_memory<int2>()[other].y == 2 * other);
    CHECK(((int *)file_scope_bytes)[2 * other] == other && fixed[other] == -other);
    CHECK(sizeof "extern __shared__ int x[];" == 27);
}

__global__ void shuffles(int *failed_line) {
    const unsigned all = 0xffffffff;
    int lane = threadIdx.x % warpSize, first = threadIdx.x - lane, me = threadIdx.x;
    CHECK(warpSize == AW_WARP_SIZE);
    CHECK(__shfl_sync(all, me, 3) == first + 3);
    CHECK(__shfl_sync(all, me, 11, 8) == (me & ~7) + 3);
    CHECK(__shfl_up_sync(all, me, 2) == (lane < 2 ? me : me - 2));
    CHECK(__shfl_up_sync(all, me, 2, 16) == (lane % 16 < 2 ? me : me - 2));
    CHECK(__shfl_down_sync(all, me, 5) == (lane + 5 < warpSize ? me + 5 : me));
    CHECK(__shfl_down_sync(all, me, 3, 4) == (lane % 4 ? me : me + 3));
    CHECK(__shfl_xor_sync(all, me + 0.25, warpSize / 2) == (me ^ warpSize / 2) + 0.25);
    CHECK(__shfl_xor_sync(all, me, 4, 4) == (lane & 4 ? me - 4 : me));
    CHECK(__shfl_sync(AW_FULL_MASK, (int64_t)me << 40 | 1, 0) == ((int64_t)first << 40 | 1));
    CHECK(__half2float(__shfl_xor_sync(all, __float2half(me), 1)) == (me ^ 1));
    float sum = lane;
    for (int step = warpSize / 2; step; step /= 2) sum += __shfl_xor_sync(all, sum, step);
    CHECK(sum == warpSize * (warpSize - 1) / 2);
    if (lane < 8) CHECK(__shfl_xor_sync(0xffu, me, 7) == (me ^ 7));
    __syncwarp();
    aw_lane_mask odd = __ballot_sync(all, lane & 1);
    if (lane & 1) CHECK(__shfl_sync(odd, me, 1) == first + 1);
}

__global__ void votes(int *failed_line) {
    const unsigned all = 0xffffffff;
    int lane = threadIdx.x % warpSize;
    CHECK(__ballot_sync(all, lane & 1) == (aw_lane_mask)0xaaaaaaaaaaaaaaaa);
    CHECK(__ballot_sync(all, lane == warpSize - 1) == (aw_lane_mask)1 << (warpSize - 1));
    CHECK(__any_sync(all, lane == warpSize - 1));
    CHECK(!__any_sync(all, 0));
    CHECK(__all_sync(all, 5));
    CHECK(!__all_sync(all, lane != warpSize - 1));
    CHECK(__match_any_sync(all, lane / 4) == (aw_lane_mask)15 << (lane & ~3));
    if (lane < 4) CHECK(__activemask() >> lane & 1 && __activemask() < 16);
    __shared__ int posted[256];
    posted[threadIdx.x] = lane;
    __syncwarp();
    CHECK(posted[threadIdx.x ^ 1] == (lane ^ 1));
}

__global__ void warp_reductions(int *failed_line) {
    const unsigned all = 0xffffffff;
    int lane = threadIdx.x % warpSize, are_same;
    CHECK(__popc(__ballot_sync(all, 1)) == warpSize);
    CHECK(__ffs(__ballot_sync(all, lane == warpSize - 1)) == warpSize);
    CHECK(__match_any_sync(all, (long long)(lane / 2) << 40) == (aw_lane_mask)3 << (lane & ~1));
    CHECK(__match_all_sync(all, 2.5f, &are_same) == AW_FULL_MASK && are_same);
    CHECK(__match_all_sync(all, lane == 7, &are_same) == 0 && !are_same);
    CHECK(__uni_sync(all, 0) && __uni_sync(all, 1) && !__uni_sync(all, lane));
#if !defined(AW_CUDA) || __CUDA_ARCH__ >= 800
    CHECK(__reduce_add_sync(all, lane) == warpSize * (warpSize - 1) / 2);
    CHECK(__reduce_min_sync(all, 3 - lane) == 4 - warpSize);
    CHECK(__reduce_max_sync(all, 3u - lane) == ~0u);
    CHECK(__reduce_or_sync(all, (unsigned)lane) == warpSize - 1u);
    if (lane >= 2 && lane < 5) CHECK(__reduce_add_sync(0x1cu, lane) == 9);
#endif
}

// The block has 40 threads, so its last warp is not full at either width.
__global__ void short_warp(int *failed_line) {
    int lanes = min(warpSize, (int)(blockDim.x - threadIdx.x / warpSize * warpSize));
    CHECK(__popcll(__ballot_sync(0xffffffff, 1)) == lanes);
}

__global__ void atomics(int *failed_line) {
    __shared__ int sum, low, high, claimed, winners;
    __shared__ unsigned ored, anded, xored, up, down;
    __shared__ uint64_t wide;
    __shared__ float single;
    __shared__ double twice;
    __shared__ __align__(4) __half halves[2];
    __shared__ __align__(4) __nv_bfloat16 brains[2];
    int me = threadIdx.x, n = blockDim.x;
    if (me == 0) {
        sum = low = high = claimed = winners = ored = xored = up = down = wide = single = twice = 0;
        anded = ~0u;
        halves[0] = halves[1] = __float2half(0);
        brains[0] = brains[1] = __float2bfloat16(0);
    }
    __syncthreads();
    atomicAdd(&sum, 3), atomicSub(&sum, 1), atomicMin(&low, -me), atomicMax(&high, me);
    atomicOr(&ored, 1u << me % 31), atomicAnd(&anded, ~(1u << me % 5)), atomicXor(&xored, me + 1u);
    atomicInc(&up, 9u), atomicDec(&down, 9u), atomicAdd(&wide, 1ull << 33);
    atomicAdd(&single, 0.5f), atomicAdd(&twice, 0x1p-40);
    atomicAdd(&halves[me & 1], __float2half(1)), atomicAdd(&brains[1], __float2bfloat16(2));
    if (atomicCAS(&claimed, 0, me + 1) == 0) atomicAdd(&winners, 1);
    __threadfence_block();
    __syncthreads();
    CHECK(n == 128 && sum == 2 * n && low == 1 - n && high == n - 1 && winners == 1);
    CHECK(ored == 0x7fffffff && anded == ~31u && xored == 128 && up == 8 && down == 2);
    CHECK(wide == (uint64_t)n << 33 && single == n / 2 && twice == n * 0x1p-40);
    CHECK(__half2float(halves[0]) == 64 && __half2float(halves[1]) == 64);
    CHECK(__bfloat162float(brains[0]) == 0 && __bfloat162float(brains[1]) == 256);
    __syncthreads();
    if (me == 0) CHECK(atomicExch(&sum, 5) == 2 * n && atomicExch(&single, 1.0f) == n / 2);
}

__global__ void types(int *failed_line) {
    static_assert(sizeof(int8_t) == 1 && sizeof(uint16_t) == 2 && sizeof(int64_t) == 8, "");
    static_assert(sizeof(float3) == 12 && alignof(float2) == 8 && alignof(float4) == 16, "");
    static_assert(sizeof(uchar4) == 4 && alignof(double2) == 16 && sizeof(half2) == 4, "");
    float4 v = make_float4(1, 2, 3, opaque(4.0f));
    CHECK(v.x + v.y + v.z + v.w == 10 && make_uint3(1, 2, 3).z == 3 && dim3(5).y == 1);
    CHECK(opaque(INT64_MIN) < 0 && opaque(UINT32_MAX) + 1 == 0 && opaque(INT_MAX) == 0x7fffffff);
    CHECK(opaque(1.0f) + FLT_EPSILON > 1 && isinf(opaque(INFINITY)) && isnan(opaque(NAN)));
    auto twice = [](auto x) { return x + x; };
    if constexpr (sizeof(size_t) == 8) CHECK(twice(opaque(21)) == 42);
    assert(v.w == 4);
}

__global__ void integers(int *failed_line) {
    CHECK(__popc(opaque(0xf0f1u)) == 9 && __popcll(opaque(~0ull)) == 64);
    CHECK(__clz(opaque(0)) == 32 && __clz(opaque(1)) == 31 && __clzll(opaque(1ll << 40)) == 23);
    CHECK(__ffs(opaque(0)) == 0 && __ffs(opaque(8)) == 4 && __ffsll(opaque(1ll << 40)) == 41);
    CHECK(__brev(opaque(0x12345678u)) == 0x1e6a2c48 && __brevll(opaque(3ull)) == 3ull << 62);
    CHECK(__umulhi(opaque(~0u), ~0u) == ~1u && __mulhi(opaque(-2), 1 << 30) == -1);
    CHECK(__umul64hi(opaque(1ull << 63), 6) == 3 && __mul24(opaque(-3), 5) == -15);
    CHECK(__byte_perm(opaque(0x33221100u), 0x77665544, 0x7401) == 0x77440011);
    CHECK(__funnelshift_l(opaque(0xf0000000u), 1, 4) == 0x1f);
    CHECK(__funnelshift_r(opaque(0x10u), 1, 4) == 0x10000001);
    CHECK(__float_as_uint(opaque(1.0f)) == 0x3f800000 && __int_as_float(opaque(0x40000000)) == 2);
    CHECK(__hiloint2double(__double2hiint(opaque(-0.1)), __double2loint(-0.1)) == -0.1);
    CHECK(__float2int_rn(opaque(2.5f)) == 2 && __float2int_rd(opaque(-0.5f)) == -1);
    CHECK(__float2int_ru(opaque(0.1f)) == 1 && __double2ll_rz(opaque(-1.9)) == -1);
    CHECK(min(opaque(-1), 2) == -1 && max(opaque(1u), 2u) == 2 && abs(opaque(-3)) == 3);
    CHECK(min(opaque((int64_t)1 << 40), (int64_t)7) == 7 && max(opaque((size_t)1), sizeof 0) == 4);
}

__global__ void packed_integers(int *failed_line) {
    unsigned a = opaque(0x807f01ffu), b = opaque(0x7f0280ffu);
    CHECK(__vadd4(a, b) == 0xff8181fe && __vaddss4(a, b) == 0xff7f81fe);
    CHECK(__vaddus4(a, b) == 0xff8181ff && __vsubus4(a, b) == 0x017d0000);
    CHECK(__vsub2(a, b) == 0x017d8100 && __vsubss2(a, b) == 0x80007fff);
    CHECK(__vabs4(a) == 0x807f0101 && __vabsss4(a) == 0x7f7f0101 && __vneg2(a) == 0x7f81fe01);
    CHECK(__vmaxs4(a, b) == 0x7f7f01ff && __vminu2(a, b) == 0x7f0201ff);
    CHECK(__vcmpgts4(a, b) == 0x00ffff00 && __vsetleu4(a, b) == 0x00000101);
    CHECK(__vavgs4(a, b) == 0xff41c0ff && __vhaddu4(a, b) == 0x7f4040ff);
    CHECK(__vsadu4(a, b) == 253 && __vsads4(a, b) == 509 && __vabsdiffu2(a, b) == 0x017d7f00);
#if !defined(__CUDACC_RTC__) || __CUDACC_VER_MAJOR__ > 12 // NVRTC 12.0 only declares these
    CHECK(__dp4a((int)a, (int)b, 1) == -16128 && __dp4a(a, b, 0u) == 81663);
    CHECK(__dp2a_hi(opaque(0xffff0002u), b, 0u) == 4 + 65535 * 127);
#endif
    CHECK(__vimax3_s16x2(a, b, 0x00000200) == 0x7f020200 && __viaddmin_s32_relu(a, 1, 5) == 0);
    CHECK(__sad(opaque(-3), 4, 1) == 8 && __hadd(opaque(INT_MAX), INT_MAX - 2) == INT_MAX - 1);
    CHECK(__funnelshift_lc(a, b, 40) == a && __fns(opaque(0x58u), 4, 2) == 6);
}

__device__ float4 hinted[2];

__global__ void memory_forms(int *failed_line) {
    __shared__ alignas(16) float tile[8];
    alignas(double) static __shared__ char bytes[8];
    volatile __shared__ int flag;
    flag = 1, tile[5] = 5, bytes[0] = 2;
    __syncwarp();
    CHECK(((float4 *)tile)[1].y == 5 && (size_t)tile % 16 + (size_t)bytes % 8 == 0 && flag);
    __stcg(hinted, make_float4(1, 2, 3, 4));
    __stcs(&hinted[1].y, 6.0f);
    __threadfence();
    CHECK(__ldcg(hinted).w == 4 && __ldcv(&hinted[1].y) == 6 && __ldg(&hinted[1].x) == 0);
#if !defined(AW_HIP) && __CUDA_ARCH__ < 600
    CHECK(!"__CUDA_ARCH__ is that of the device");
#endif
}

__global__ void maths(int *failed_line) {
    float x = opaque(0.5f), s, c;
    double y = opaque(0.5);
    static_assert(sizeof(sqrt(x)) == 4 && sizeof(sqrt(y)) == 8 && sizeof(fma(x, x, x)) == 4, "");
    CHECK(near(sinf(x), 0.479425538604203) && near(cos(y), 0.8775825618903728, 1e-15));
    CHECK(near(expf(x), 1.6487212707001282) && near(log(y), -M_LN2, 1e-15));
    CHECK(near(tanhf(x), 0.46211715726000974) && near(erf(y), 0.5204998778130465, 1e-15));
    CHECK(near(powf(x, 3), 0.125) && near(atan2(y, y), M_PI / 4, 1e-15) && near(cbrtf(16 * x), 2));
    CHECK(near(rsqrtf(x), M_SQRT2) && near(rsqrt(y), M_SQRT2, 1e-15) && sqrt(y / 2) == 0.5);
    CHECK(sinpif(2 * x) == 0 && near(cospi(y / 2), M_SQRT2 / 2, 1e-15) &&
          near(normcdf(y - y), 0.5));
    sincosf(x, &s, &c);
    CHECK(near(s * s + c * c, 1) && near(__expf(x), 1.64872127, 1e-5) && near(__fdividef(1, x), 2));
    CHECK(rintf(x) == 0 && roundf(x) == 1 && floor(-y) == -1 && ceilf(x) == 1 && ldexpf(x, 3) == 4);
    CHECK(fminf(NAN, x) == x && max(x, 2.0f) == 2 && copysignf(x, -1) == -x &&
          fmodf(5, 4 * x) == 1);
    CHECK(__saturatef(4 * x) == 1 && abs(-x) == x && signbit(-y) && isfinite(y));
    float close = opaque(1 + 0x1p-13f);
    CHECK(fmaf(close, close, -(1 + 0x1p-12f)) == 0x1p-26f);
}

// Every half comes back from float unchanged, and a tie goes to the even neighbour.
__global__ void half_conversions(int *failed_line) {
    unsigned bits = blockIdx.x * blockDim.x + threadIdx.x, size = bits & 0x7fff;
    float x = __half2float(__ushort_as_half(bits));
    CHECK(size > 0x7c00 ? isnan(x) : __half_as_ushort(__float2half(x)) == bits);
    if (size >= 0x7bff) return;
    CHECK(fabsf(x) ==
          (size < 1024 ? ldexpf(size, -24) : ldexpf(1024 + size % 1024, size / 1024 - 25)));
    float tie = (x + __half2float(__ushort_as_half(bits + 1))) / 2;
    CHECK(__half_as_ushort(__float2half(tie)) == bits + (bits & 1));
    CHECK(__half_as_ushort(__float2half(nextafterf(tie, 2 * tie))) == bits + 1);
    CHECK(__half_as_ushort(__float2half(nextafterf(tie, 0))) == bits);
}

__global__ void bfloat16_conversions(int *failed_line) {
    unsigned bits = blockIdx.x * blockDim.x + threadIdx.x;
    CHECK(__float_as_uint(__bfloat162float(__ushort_as_bfloat16(bits))) == bits << 16);
    float tie = __uint_as_float(bits << 16 | 0x8000);
    if (isnan(tie)) {
        CHECK(__hisnan(__float2bfloat16(tie)));
        return;
    }
    CHECK(__bfloat16_as_ushort(__float2bfloat16(tie)) == bits + (bits & 1));
    CHECK(__bfloat16_as_ushort(__double2bfloat16(tie * (1 + 0x1p-40))) == bits + 1);
    CHECK(__bfloat16_as_ushort(__double2bfloat16(tie * (1 - 0x1p-40))) == bits);
}

template <class T> __device__ void check_arithmetic(int *failed_line, float first_even) {
    T two = T(opaque(2.0f)), three = T(opaque(3.0f)), large = T(first_even), one = T(1.0f);
    CHECK((float)(two + three) == 5 && (float)(two - three) == -1 && (float)(two * three) == 6);
    CHECK((float)(three / two) == 1.5f && (float)-two == -2 && two < three && !(two == three));
    CHECK((float)(large + one + one) == first_even); // each step rounds
    CHECK((float)__hfma(two, three, one) == 7 && __hgt(three, two) && (float)hsqrt(two * two) == 2);
    CHECK((float)__hmul(three, 0.5f) == 1.5f && (float)__hadd_sat(two, -three) == 0);
    CHECK((unsigned char)(large * two) == 255 && (unsigned)-two == 0 &&
          (short)(one / -T()) == -32768);
    CHECK((int)(one / T()) == INT_MAX && (int)(T() / T()) == 0 && (float)T(opaque(-3ll)) == -3);
    CHECK(three * 0.5f == 1.5f && 2 < three && sqrt(two * two) == 2);
    two += three;
    CHECK((float)two == 5 && (float)__hmax(two, three) == 5 && (float)__habs(-three) == 3);
}

__global__ void half_arithmetic(int *failed_line) {
    check_arithmetic<__half>(failed_line, 2048);
    check_arithmetic<__nv_bfloat16>(failed_line, 256);
    CHECK(isinf(__half2float(__float2half(opaque(65520.0f)))));
    // Just above a tie, which a float would round it to.
    CHECK((float)__hfma(__half(opaque(3.0f)), __half(683), __half(0x1p-20f)) == 2050);
    CHECK((float)__hfma(nv_bfloat16(opaque(3.0f)), nv_bfloat16(87), nv_bfloat16(0x1p-99f)) == 262);
    CHECK((float)__float2half_rd(opaque(-2049.0f)) == -2050 &&
          (float)__int2half_rz(1 << 20) == 65504);
    CHECK(__high2float(__hgt2(__half2(1.0f, 3.0f), __half2(opaque(3.0f), 1.0f))) == 1);
    __half2 h = __floats2half2_rn(opaque(1.0f), 2);
    float2 v = __half22float2(__hfma2(h, h, h + h));
    CHECK(v.x == 3 && v.y == 8 && __low2float(h) == 1 && __high2float(__hmul2(h, h)) == 4);
    __nv_bfloat162 b = __floats2bfloat162_rn(opaque(1.0f), 2);
    v = __bfloat1622float2(__hfma2(b, b, b - b * b));
    CHECK(v.x == 1 && v.y == 2);
}

__global__ void always_fails(int *failed_line) { CHECK(opaque(1) == 2); }

__global__ void prints(int *) { printf("%s %d %.1f\n", "printed", (int)threadIdx.x + 42, 2.5f); }
