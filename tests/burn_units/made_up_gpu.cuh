// Takes the place of burn_hardware.cuh on the CPU: a GPU with numbered multiprocessors, defects
// that a test can switch on, and matrix instructions done in software from the vendors' layouts.
// Those are NVIDIA's at 32 lanes, and CDNA's at 64.
#include "burn_chain.cuh"

__device__ uint32_t multiprocessor_count = 1;
__device__ uint32_t defective_blocks, wrong_bits; // a bit for each of the first blocks
__device__ uint32_t strikes_until_defect;         // if it is set, the defect shows just once

constexpr bool HAS_PROVEN_NUMBERS = true;
constexpr float SINE_ERROR = 0x1p-20f;

inline uint32_t multiprocessor() { return 100 + blockIdx.x % multiprocessor_count; }

// It strikes one thread only.
inline uint32_t defect() {
    bool is_defective = defective_blocks >> min(blockIdx.x, 31u) & 1;
    if (!is_defective || threadIdx.x != 77) return 0;
    if (!strikes_until_defect) return wrong_bits;
    if (--strikes_until_defect) return 0;
    defective_blocks = 0;
    return wrong_bits;
}

inline float reciprocal(float x) { return __uint_as_float(__float_as_uint(1 / x) ^ defect()); }

// Gives the whole warp's values of a register.
template <int Register> const uint32_t *gather(uint32_t value) {
    __shared__ uint32_t values[BURN_THREADS];
    __syncthreads();
    values[threadIdx.x] = value;
    __syncthreads();
    return &values[threadIdx.x - aw_lane()];
}

inline int byte_of(uint32_t word, int index) { return int8_t(word >> 8 * index); }

#if AW_WARP_SIZE == 32
#define MMA BURN_MMA_FRAGMENTS

inline float half_of(uint32_t word, int index) { return __ushort_as_half(word >> 16 * index); }

inline void multiply_halves(uint32_t a_upper, uint32_t a_lower, uint32_t b, float (&sums)[4]) {
    const uint32_t *a_registers[] = {gather<0>(a_upper), gather<1>(a_lower)}, *bs = gather<2>(b);
    float matrix_a[16][8], matrix_b[8][8];
    for (int lane = 0; lane < 32; lane++) {
        int group = lane >> 2, member = lane % 4;
        for (int i = 0; i < 4; i++)
            matrix_a[i < 2 ? group : group + 8][member * 2 + (i & 1)] =
                half_of(a_registers[i / 2][lane], i & 1);
        for (int i = 0; i < 2; i++) matrix_b[member * 2 + i][group] = half_of(bs[lane], i);
    }
    int group = aw_lane() >> 2, member = aw_lane() % 4;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 8; k++)
            sums[i] += matrix_a[i < 2 ? group : group + 8][k] * matrix_b[k][member * 2 + (i & 1)];
}

inline void multiply_bytes(uint32_t a, uint32_t b, int (&sums)[2]) {
    const uint32_t *as = gather<0>(a), *bs = gather<1>(b);
    for (int i = 0; i < 2; i++) {
        int row = aw_lane() >> 2, column = aw_lane() % 4 * 2 + i;
        for (int k = 0; k < 16; k++)
            sums[i] += byte_of(as[4 * row + k / 4], k % 4) * byte_of(bs[4 * column + k / 4], k % 4);
    }
    sums[1] ^= defect();
}
#else
#define MMA BURN_MMA_UNIFORM
#define UNIFORM_DEPTH 16

inline void multiply_bytes(uint32_t a, uint32_t b, int (&sums)[4]) {
    const uint32_t *as = gather<0>(a), *bs = gather<1>(b);
    for (int i = 0; i < 4; i++) {
        int row = aw_lane() / 16 * 4 + i, column = aw_lane() % 16;
        for (int k = 0; k < 16; k++)
            sums[i] +=
                byte_of(as[k / 4 * 16 + row], k % 4) * byte_of(bs[k / 4 * 16 + column], k % 4);
    }
    sums[1] ^= defect();
}
#endif
