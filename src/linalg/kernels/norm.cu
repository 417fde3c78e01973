// The Euclidean norm, by Blue's method: elements whose squares would overflow or underflow are
// scaled by a power of two, and summed apart. The order of the sums depends only on the grid.
#include "linalg/kernels/norm_block.cuh"

struct sums_of_squares {
    double small, medium, large;
};

constexpr double SMALL_BELOW = 0x1p-511, SMALL_SCALE = 0x1p537;
constexpr double LARGE_ABOVE = 0x1p486, LARGE_SCALE = 0x1p-538;

__device__ inline double square(double x) { return x * x; }

// A NaN is in the medium sum, and reaches the result whatever the others are.
__device__ inline double root_of(sums_of_squares sums) {
    if (sums.large > 0)
        return sqrt(sums.large + sums.medium * LARGE_SCALE * LARGE_SCALE) * (1 / LARGE_SCALE);
    if (sums.medium == 0) return sqrt(sums.small) * (1 / SMALL_SCALE);
    return sqrt(sums.medium + sums.small * (1 / SMALL_SCALE) * (1 / SMALL_SCALE));
}

// Each block writes the norm of its share of x. The norm of those is the norm of x.
template <class Element, class Result>
__global__ void __launch_bounds__(NORM_THREADS)
    block_norms(const Element *x, int64_t n, int64_t increment, Result *norms) {
    __shared__ sums_of_squares of_thread[NORM_THREADS];
    sums_of_squares own = {};
    int64_t step = int64_t(gridDim.x) * NORM_THREADS;
    for (int64_t i = int64_t(blockIdx.x) * NORM_THREADS + threadIdx.x; i < n; i += step) {
        double size = fabs(double(x[i * increment]));
        if (size > LARGE_ABOVE)
            own.large += square(size * LARGE_SCALE);
        else if (size < SMALL_BELOW)
            own.small += square(size * SMALL_SCALE);
        else
            own.medium += square(size);
    }
    for (unsigned half = NORM_THREADS / 2; half; half /= 2) {
        if (threadIdx.x >= half && threadIdx.x < 2 * half) of_thread[threadIdx.x] = own;
        __syncthreads();
        if (threadIdx.x < half) {
            sums_of_squares other = of_thread[threadIdx.x + half];
            own = {own.small + other.small, own.medium + other.medium, own.large + other.large};
        }
    }
    if (threadIdx.x == 0) norms[blockIdx.x] = Result(root_of(own));
}
