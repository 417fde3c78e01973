// A tile's rows of a block of right-hand sides, in registers, and the tile of L that they lose a
// product with. Each element of L is used by one warp only, so it goes straight from memory
// to the lane that the matrix instruction wants it in.
//
//                left: 64 x 64               sums: 64 x 16
//     row(0)     [0 1 2 3 0 1 2 3 ...]       [0 0 1 1 2 2 3 3 0 0 1 1 2 2 3 3]    a quad's lanes
//     row(1)     [0 1 2 3 0 1 2 3 ...]       [0 0 1 1 2 2 3 3 0 0 1 1 2 2 3 3]
#include "cholesky/gpu/handover.cuh"
#include "cholesky/gpu/matrix_units.cuh"

constexpr int SQUARE = 16;                 // steps of depth that go together
constexpr int KNOWN_PITCH = RHS_BLOCK + 4; // keeps lanes on different banks

template <class T> struct block_sums {
    T at[2][2][2]; // two rows, and two pairs of columns

    __device__ static int row(int r) {
        return (threadIdx.x / (4 * QUADS) * 2 + r) * QUADS + quad();
    }
    __device__ static int column(int pair) { return 8 * pair + 2 * quad_lane(); }

    // Subtracts left x known, over SQUARE steps of depth.
    __device__ __forceinline__ void subtract(const T (&left)[2][SQUARE / 4], const T *known) {
        known += quad_lane() * KNOWN_PITCH;
#pragma unroll
        for (int i = 0; i < 8; i++) {
            int r = i % 2, pair = i / 4, e = i / 2 % 2;
            T parts[4] = {};
#pragma unroll
            for (int k = 0; k < SQUARE / 4; k++)
#pragma unroll
                for (int lane = 0; lane < 4; lane++)
                    parts[lane] +=
                        left[r][k] * known[4 * k * KNOWN_PITCH + 8 * pair + 2 * lane + e];
            at[r][pair][e] -= own_total(parts);
        }
    }

    // Gives lane e of a quad the sum of the quad's parts[e].
    __device__ __forceinline__ static T own_total(const T (&parts)[4]) {
        bool is_odd = quad_lane() % 2, is_high = quad_lane() / 2;
        T halves[2];
#pragma unroll
        for (int h = 0; h < 2; h++) {
            T even = parts[2 * h], odd = parts[2 * h + 1];
            halves[h] = (is_odd ? odd : even) +
                        __shfl_xor_sync(AW_FULL_MASK, is_odd ? even : odd, QUAD_STEP);
        }
        return (is_high ? halves[1] : halves[0]) +
               __shfl_xor_sync(AW_FULL_MASK, is_high ? halves[0] : halves[1], 2 * QUAD_STEP);
    }
};

#if defined(HAS_MMA) || defined(HAS_MFMA)
template <>
__device__ __forceinline__ void block_sums<double>::subtract(const double (&left)[2][SQUARE / 4],
                                                             const double *known) {
#pragma unroll
    for (int k = 0; k < SQUARE / 4; k++) {
        const double *line = known + (4 * k + quad_lane()) * KNOWN_PITCH;
#pragma unroll
        for (int i = 0; i < 2; i++) {
#ifdef HAS_MMA
            multiply_add(at[0][i], at[1][i], left[0][k], left[1][k], -line[8 * i + quad()]);
#else
            multiply_add(at[i][0], at[i][1], left[i][k], -line[column_for_pairs(8)]);
#endif
        }
    }
}
#endif

template <class T> struct left_operand {
    T at[TILE / SQUARE][2][SQUARE / 4] = {};

    // Starts to load it. Its element (i, k) is corner[i row_step + k depth_step].
    template <class S>
    __device__ __forceinline__ left_operand(const S *corner, int64_t row_step, int64_t depth_step,
                                            int rows, int depth) {
        int upper = block_sums<T>::row(0);
        int counts[2] = {upper < rows ? depth - quad_lane() : 0,
                         upper + QUADS < rows ? depth - quad_lane() : 0};
        const S *own[2];
#pragma unroll
        for (int r = 0; r < 2; r++)
            own[r] =
                opaque_address(corner + (upper + r * QUADS) * row_step + quad_lane() * depth_step);
#pragma unroll
        for (int k = 0; k < TILE; k += 4) {
            if (k % SQUARE == 0 && k && k >= depth) break;
#pragma unroll
            for (int r = 0; r < 2; r++)
                if (k < counts[r]) at[k / SQUARE][r][k % SQUARE / 4] = own[r][k * depth_step];
        }
    }
};
