// What the vendors' libraries lack, or do slowly on small matrices.
#include "linalg/kernels/batch.cuh"

// C = alpha op(A) + beta op(B), a cell for each thread.
// C may be either operand, so nothing here is restricted.
template <class T, class Index>
__global__ void add(batch<const T> a, batch<const T> b, batch<T> c, int64_t m, int64_t n,
                    int64_t cells, double alpha, double beta, bool trans_a, bool trans_b,
                    int part) {
    Index step = Index(gridDim.x) * blockDim.x;
    for (Index cell = Index(blockIdx.x) * blockDim.x + threadIdx.x; cell < Index(cells);
         cell += step) {
        int64_t i = cell % Index(m), j = cell / Index(m) % Index(n), member = cell / Index(m * n);
        if (!is_in_part(part, i, j)) continue;
        T value = 0;
        if (alpha != 0)
            value = T(alpha) * a[member][trans_a ? i * a.leading + j : j * a.leading + i];
        if (beta != 0)
            value += T(beta) * b[member][trans_b ? i * b.leading + j : j * b.leading + i];
        c[member][j * c.leading + i] = value;
    }
}

// Gives each member the number from 1 of the first 0, infinity or NaN on its diagonal, or else 0.
// With `has_earlier`, that is only if it comes before the number that is there already.
template <class T>
__global__ void find_bad_diagonal(batch<const T> a, int64_t count, int n, int32_t *info,
                                  bool has_earlier) {
    __shared__ int first;
    for (int64_t member = blockIdx.x; member < count; member += gridDim.x) {
        if (threadIdx.x == 0) first = has_earlier && info[member] ? info[member] : INT_MAX;
        __syncthreads();
        const T *matrix = a[member];
        for (int64_t i = threadIdx.x; i < n; i += blockDim.x)
            if (!is_good_pivot(fabs(matrix[i * (a.leading + 1)]))) atomicMin(&first, int(i) + 1);
        __syncthreads();
        if (threadIdx.x == 0) info[member] = first == INT_MAX ? 0 : first;
    }
}

// For a vendor's routine that takes only arrays of pointers.
template <class T> __global__ void list_members(batch<T> a, int64_t first, int count, T **list) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) list[i] = a[first + i];
}
