// The matrix product for what a vendor's BLAS does not take. It uses no matrix units.
#include "linalg/kernels/batch.cuh"
#include "linalg/kernels/gemm_tile.cuh"

constexpr int THREADS = SIDE * SIDE;
constexpr int SPAN = TILE / SIDE; // a thread has SPAN x SPAN sums, SIDE apart
constexpr int DEPTH = 16;         // of k, between barriers

struct e4m3 {
    uint8_t bits;
};

// What each format is summed in. Unsigned integers wrap where signed ones would overflow.
__device__ inline double widen(double x) { return x; }
__device__ inline float widen(float x) { return x; }
__device__ inline float widen(__half x) { return __half2float(x); }
__device__ inline float widen(__nv_bfloat16 x) { return __bfloat162float(x); }
__device__ inline uint32_t widen(int8_t x) { return uint32_t(int32_t(x)); }

__device__ inline float widen(e4m3 x) {
    uint32_t size = x.bits & 0x7f;
    float value = size == 0x7f ? __uint_as_float(0x7fc00000)
                  : size < 8   ? float(size) / 512
                               : __uint_as_float((size << 20) + ((127 - 7) << 23));
    return x.bits & 0x80 ? -value : value;
}

template <class Sum> __device__ inline Sum scalar(double x) { return Sum(x); }
template <> __device__ inline uint32_t scalar<uint32_t>(double x) { return uint32_t(int32_t(x)); }

// Loads TILE rows of op(A), or columns of op(B), from `first`, with zeros past the edges.
// Neighbouring threads read neighbouring elements, whichever way the operand is stored.
template <class Operand, class Sum>
__device__ inline void load_panel(Sum (&panel)[DEPTH][TILE + 1], const Operand *operand,
                                  int64_t leading, bool runs_along_k, int64_t first, int64_t count,
                                  int64_t first_k, int64_t k) {
    for (int i = threadIdx.x; i < DEPTH * TILE; i += THREADS) {
        int across = runs_along_k ? i / DEPTH : i % TILE;
        int along = runs_along_k ? i % DEPTH : i / TILE;
        int64_t line = first + across, p = first_k + along;
        Sum value = 0;
        if (line < count && p < k)
            value = widen(operand[runs_along_k ? line * leading + p : p * leading + line]);
        panel[along][across] = value;
    }
}

template <class Operand>
__global__ void __launch_bounds__(THREADS)
    gemm(bool trans_a, bool trans_b, int64_t m, int64_t n, int64_t k, double alpha,
         batch<const Operand> all_a, batch<const Operand> all_b, double beta,
         batch<decltype(widen(Operand()))> all_c, int64_t count, int part) {
    using Sum = decltype(widen(Operand()));
    __shared__ Sum a_panel[DEPTH][TILE + 1];
    __shared__ Sum b_panel[DEPTH][TILE + 1];
    int x = threadIdx.x % SIDE, y = threadIdx.x / SIDE;
    int64_t tiles_down = (m + TILE - 1) / TILE, tiles = tiles_down * ((n + TILE - 1) / TILE);

    for (int64_t index = blockIdx.x; index < tiles * count; index += gridDim.x) {
        int64_t member = index / tiles, tile = index % tiles;
        int64_t first_row = tile % tiles_down * TILE, first_column = tile / tiles_down * TILE;
        if (!is_in_part(part, first_row, first_column)) continue;
        Sum sums[SPAN][SPAN] = {};
        for (int64_t first_k = 0; first_k < k; first_k += DEPTH) {
            load_panel(a_panel, all_a[member], all_a.leading, trans_a, first_row, m, first_k, k);
            load_panel(b_panel, all_b[member], all_b.leading, !trans_b, first_column, n, first_k,
                       k);
            __syncthreads();
            for (int p = 0; p < DEPTH; p++)
                for (int j = 0; j < SPAN; j++)
                    for (int i = 0; i < SPAN; i++)
                        sums[j][i] += a_panel[p][x + i * SIDE] * b_panel[p][y + j * SIDE];
            __syncthreads();
        }
        for (int j = 0; j < SPAN; j++)
            for (int i = 0; i < SPAN; i++) {
                int64_t row = first_row + x + i * SIDE, column = first_column + y + j * SIDE;
                if (row >= m || column >= n || !is_in_part(part, row, column)) continue;
                Sum &result = all_c[member][column * all_c.leading + row];
                Sum product = scalar<Sum>(alpha) * sums[j][i];
                result = beta == 0 ? product : product + scalar<Sum>(beta) * result;
            }
    }
}
