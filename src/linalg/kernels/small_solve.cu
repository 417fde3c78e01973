// Triangular solves with small matrices. Every side, triangle and transpose comes here as a forward
// solve, by way of steps that may be exchanged or negative.
#include "linalg/kernels/batch.cuh"

// Element (i, j) is at start + i x down + j x across.
struct walk {
    int64_t start, down, across;
};

// Lanes threads for each right-hand side, each with every Lanes-th row. A block takes neighbouring
// right-hand sides, which share their triangle through the cache. Nothing waits for a load of the
// triangle, since its address does not depend on the solution.
template <class T, int Lanes, int Rows>
__global__ void small_solve(batch<const T> a, batch<T> b, int64_t first, int64_t count, walk in_a,
                            walk in_b, int n, int64_t sides, double alpha, bool has_unit_diagonal) {
    int64_t index = first + (int64_t(blockIdx.x) * blockDim.x + threadIdx.x) / Lanes;
    int lane = threadIdx.x % Lanes, rows = index < count ? n : 0;
    int64_t member = sides == 1 ? index : index / sides, side = index - member * sides;
    const T *l = rows ? a[member] + in_a.start + lane * in_a.down : nullptr;
    T *own = rows ? b[member] + in_b.start + lane * in_b.down + side * in_b.across : nullptr;

    T x[Rows], inverse[Rows];
#pragma unroll
    for (int r = 0; r < Rows; r++) {
        int i = lane + r * Lanes;
        x[r] = i < rows ? T(alpha) * own[r * Lanes * in_b.down] : 0;
        inverse[r] =
            i < rows && !has_unit_diagonal ? 1 / l[r * Lanes * in_a.down + i * in_a.across] : 1;
    }
#pragma unroll
    for (int tile = 0; tile < Rows; tile++) {
#pragma unroll 4
        for (int step = 0; step < Lanes; step++) {
            int j = tile * Lanes + step;
            T factors[Rows];
#pragma unroll
            for (int r = tile; r < Rows; r++) {
                int i = lane + r * Lanes;
                if (i > j && i < rows) factors[r] = l[r * Lanes * in_a.down + j * in_a.across];
            }
            if (lane == step) x[tile] *= inverse[tile];
            T solved = __shfl_sync(AW_FULL_MASK, x[tile], step, Lanes);
#pragma unroll
            for (int r = tile; r < Rows; r++) {
                int i = lane + r * Lanes;
                if (i > j && i < rows) x[r] -= factors[r] * solved;
            }
        }
    }
#pragma unroll
    for (int r = 0; r < Rows; r++)
        if (lane + r * Lanes < rows) own[r * Lanes * in_b.down] = x[r];
}
