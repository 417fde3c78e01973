// The FP64 matrix instructions of the GPUs that have them, and how their operands lie in a warp.
//
// Both vendors' take four steps of depth at once, one from each lane of a quad. A quad has one row
// of the left operand, one column of the right, and part of one row of the result.
//
//     NVIDIA: 8 quads of neighbouring lanes      AMD: 16 quads, whose lanes are 16 apart
#ifndef CHOLESKY_GPU_MATRIX_UNITS_CUH
#define CHOLESKY_GPU_MATRIX_UNITS_CUH

// Only these have FP64 matrix units that beat their other ones.
#if defined(AW_CUDA) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
#define HAS_MMA
#elif defined(__AMDGCN__) && (defined(__gfx90a__) || defined(__gfx942__) || defined(__gfx950__) || \
                              defined(__gfx9_4_generic__))
#define HAS_MFMA
#endif

#ifdef HAS_MFMA
constexpr int QUADS = 16;
__device__ __forceinline__ int quad() { return threadIdx.x % 16; }
__device__ __forceinline__ int quad_lane() { return threadIdx.x % 64 / 16; }
#else
constexpr int QUADS = 8;
__device__ __forceinline__ int quad() { return threadIdx.x % 32 / 4; }
__device__ __forceinline__ int quad_lane() { return threadIdx.x % 4; }
#endif

// From one lane of a quad to the next.
constexpr int QUAD_STEP = QUADS == 16 ? 16 : 1;

#ifdef HAS_MMA
// 16 x 8 x 4. A lane gives a(quad, quad_lane), the same 8 rows lower, and b(quad_lane, quad). In
// those two rows, it sums the columns 2 quad_lane and 2 quad_lane + 1.
__device__ __forceinline__ void multiply_add(double (&upper)[2], double (&lower)[2], double a_upper,
                                             double a_lower, double b) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%0,%1,%2,%3};"
        : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
        : "d"(a_upper), "d"(a_lower), "d"(b));
#else
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%6}, {%0,%1};"
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3}, {%5}, {%6}, {%2,%3};"
        : "+d"(upper[0]), "+d"(upper[1]), "+d"(lower[0]), "+d"(lower[1])
        : "d"(a_upper), "d"(a_lower), "d"(b));
#endif
}
#endif

#ifdef HAS_MFMA
// 16 x 16 x 4. A lane gives a(quad, quad_lane) and b(quad_lane, quad). In that row, it sums the
// columns quad_lane and quad_lane + 4 in `low`, and those 8 further on in `high`.
__device__ __forceinline__ void multiply_add(double (&low)[2], double (&high)[2], double a,
                                             double b) {
    typedef double four __attribute__((ext_vector_type(4)));
    four sums = {low[0], low[1], high[0], high[1]};
    sums = __builtin_amdgcn_mfma_f64_16x16x4f64(b, a, sums, 0, 0, 0); // it sums the transpose
    low[0] = sums[0], low[1] = sums[1], high[0] = sums[2], high[1] = sums[3];
}

// The column of b for a lane to give, so that `low` is the columns 2 quad_lane and 2 quad_lane + 1,
// and `high` those that are `apart` further on.
__device__ __forceinline__ int column_for_pairs(int apart) {
    return quad() / 8 * apart + quad() % 4 * 2 + quad() / 4 % 2;
}
#endif

#endif
