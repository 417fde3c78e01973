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
#include "cholesky/gpu/handover.cuh"
#include "cholesky/gpu/pivots.cuh"

#if defined(AW_CUDA) && __CUDA_ARCH__ >= 800
#define HAS_ASYNC_COPY
#endif

// Shared memory holds columns of a tile, in slabs. The pitch keeps lanes on different banks.
constexpr int SLAB = 16, PITCH = TILE + 4;

template <class T> struct tile {
    T at[4][4][2]; // a thread has 4 rows, and 4 pairs of columns

    __device__ T &operator()(int r, int c) { return at[r][c / 2][c % 2]; }
    __device__ static int row(int r) { return 16 * r + threadIdx.x / 32 % 2 * 8 + quad(); }
    __device__ static int column(int c) { return first_column(c / 2) + 2 * quad_lane() + c % 2; }
    __device__ static int first_column(int pair) { return 16 * pair + threadIdx.x / 64 * 8; }
    __device__ static int quad() { return threadIdx.x % 32 / 4; }
    __device__ static int quad_lane() { return threadIdx.x % 4; }

    // Subtracts left x right', of four columns each, from the columns from 16 x first on. It may
    // leave out those past `columns`.
    __device__ __forceinline__ void subtract(const T *left, const T *right, int first,
                                             int columns) {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            T l[4];
#pragma unroll
            for (int r = 0; r < 4; r++) l[r] = update_operand(left[k * PITCH + row(r)]);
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

// Only these have FP64 matrix units that beat their other ones.
#if defined(AW_CUDA) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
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

template <>
__device__ __forceinline__ void tile<double>::subtract(const double *left, const double *right,
                                                       int first, int columns) {
    // A branch would cost more than the instructions that it saves.
    double l[4];
#pragma unroll
    for (int r = 0; r < 4; r++) l[r] = update_operand(left[quad_lane() * PITCH + row(r)]);
#pragma unroll
    for (int c = first; c < 4; c++) {
        double factor = right[quad_lane() * PITCH + first_column(c) + quad()];
        multiply_add(at[0][c], at[1][c], l[0], l[1], factor);
        multiply_add(at[2][c], at[3][c], l[2], l[3], factor);
    }
}
#endif

// Starts copying a slab whose columns are aligned to 16 bytes. It has zeros past `columns`.
template <class T>
__device__ __forceinline__ void fetch_slab(T *to, const T *from, int64_t leading, int rows,
                                           int columns) {
    constexpr int together = 16 / sizeof(T), pieces = TILE / together, step = THREADS / pieces;
    int row = threadIdx.x % pieces * together, column = threadIdx.x / pieces;
    to += column * PITCH + row;
    const T *own = from + column * leading + row;
#pragma unroll
    for (int c = 0; c < SLAB; c += step, own += step * leading) {
        bool exists = row < rows && column + c < columns;
#ifdef HAS_ASYNC_COPY
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                         unsigned(__cvta_generic_to_shared(to + c * PITCH))),
                     "l"(exists ? own : from), "r"(exists ? 16 : 0)
                     : "memory");
#else
#pragma unroll
        for (int e = 0; e < together; e++) to[c * PITCH + e] = exists ? load_once(own + e) : 0;
#endif
    }
}

__device__ __forceinline__ void await_slabs() {
#ifdef HAS_ASYNC_COPY
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncthreads();
}

// Keeps the compiler from working a column's address out anew, in 64 bits, for each of its rows.
template <class T> __device__ __forceinline__ T *opaque_address(T *pointer) {
#ifdef AW_CUDA
    asm("" : "+l"(pointer));
    __builtin_assume(__isGlobal(pointer));
#endif
    return pointer;
}
