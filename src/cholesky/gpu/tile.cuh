// A tile of 64 x 64 in the registers of a block of four warps, laid out for NVIDIA's FP64 matrix
// instructions. It is 4 x 4 copies of the square on the left, so that every warp has work in any
// corner or triangle of it. A thread has at[r][c][0] and at[r][c][1] in the copy (r, c).
//
//         0        8        16           column  0 1   2 3   4 5   6 7
//       0 +--------+--------+             row 0  [ 0]  [ 1]  [ 2]  [ 3]   a quad of lanes
//         | warp 0 | warp 2 |             row 1  [ 4]  [ 5]  [ 6]  [ 7]
//       8 +--------+--------+               ...
//         | warp 1 | warp 3 |             row 7  [28]  [29]  [30]  [31]
//      16 +--------+--------+                    the lanes of one warp
//
// On AMD's matrix units a wave has the rows of warps 0 and 1, or of 2 and 3.
#include "cholesky/gpu/matrix_units.cuh"
#include "cholesky/gpu/pivots.cuh"
#include "cholesky/gpu/slabs.cuh"

template <class T> struct tile {
    T at[4][4][2]; // a thread has 4 rows, and 4 pairs of columns

    __device__ T &operator()(int r, int c) { return at[r][c / 2][c % 2]; }
    __device__ static int row(int r) {
        return 16 * r + threadIdx.x / (4 * QUADS) % (16 / QUADS) * QUADS + quad();
    }
    __device__ static int column(int c) { return first_column(c / 2) + 2 * quad_lane() + c % 2; }
    __device__ static int first_column(int pair) { return 16 * pair + threadIdx.x / 64 * 8; }

    __device__ __forceinline__ void operator+=(const tile &other) {
#pragma unroll
        for (int i = 0; i < 32; i++) (*this)(i / 8, i % 8) += other.at[i / 8][i % 8 / 2][i % 2];
    }

    // Subtracts left S right', of four columns each, from the columns from 16 x first on. It may
    // leave out those past `columns`.
    __device__ __forceinline__ void subtract(const T *left, const T *right, int first, int columns,
                                             four_signs signs = 0) {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            T l[4];
#pragma unroll
            for (int r = 0; r < 4; r++) l[r] = update_operand(left[k * PITCH + row(r)], signs, k);
#pragma unroll
            for (int c = 0; c < 4; c++) {
                if (c < first || 16 * c >= columns) continue;
#pragma unroll
                for (int e = 0; e < 2; e++) {
                    T factor = right[k * PITCH + column(2 * c + e)];
#pragma unroll
                    for (int r = 0; r < 4; r++) at[r][c][e] += l[r] * factor;
                }
            }
        }
    }
};

#ifdef HAS_MMA
// What a thread gives to a product of four columns, so that it can be read well before it is
// needed.
struct tile_operands {
    double left[4], right[4];

    __device__ __forceinline__ tile_operands(const double *of_left, const double *of_right) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            left[i] = of_left[quad_lane() * PITCH + tile<double>::row(i)];
            right[i] = of_right[quad_lane() * PITCH + tile<double>::first_column(i) + quad()];
        }
    }

    __device__ __forceinline__ void subtract_from(tile<double> &sums, int first,
                                                  four_signs signs) const {
#pragma unroll
        for (int i = 2 * first; i < 8; i++) {
            int r = i % 2 * 2, c = i / 2;
            multiply_add(sums.at[r][c], sums.at[r + 1][c],
                         update_operand(left[r], signs, quad_lane()),
                         update_operand(left[r + 1], signs, quad_lane()), right[c]);
        }
    }
};

// A branch on `columns` would cost more than the instructions that it saves.
template <>
__device__ __forceinline__ void tile<double>::subtract(const double *left, const double *right,
                                                       int first, int columns, four_signs signs) {
    tile_operands(left, right).subtract_from(*this, first, signs);
}
#elif defined(HAS_MFMA)
template <>
__device__ __forceinline__ void tile<double>::subtract(const double *left, const double *right,
                                                       int first, int columns, four_signs signs) {
    int own = first_column(0) + column_for_pairs(16);
    double l[4];
#pragma unroll
    for (int r = 0; r < 4; r++)
        l[r] = update_operand(left[quad_lane() * PITCH + row(r)], signs, quad_lane());
#pragma unroll
    for (int c = first / 2 * 2; c < 4; c += 2) {
        double factor = right[quad_lane() * PITCH + 16 * c + own];
#pragma unroll
        for (int r = 0; r < 4; r++) multiply_add(at[r][c], at[r][c + 1], l[r], factor);
    }
}
#endif
