// Runs one of the GPU engine's tile operations by itself. Matrices are column-major.
#include "cholesky/gpu/tile.cuh"

// c, of TILE x TILE, loses a b'. Those have `rows` rows, TILE apart, and `depth` columns.
template <class T>
__global__ void __launch_bounds__(THREADS)
    subtract_slabs(T *c, const T *a, const T *b, int rows, int depth) {
    __shared__ struct alignas(16) { T left[SLAB * PITCH], right[SLAB * PITCH]; } slabs;
    tile<T> cells;
    for (int i = 0; i < 32; i++)
        cells(i % 4, i / 4) = c[cells.row(i % 4) + cells.column(i / 4) * TILE];
    fetch_slab(slabs.left, a, TILE, rows, depth);
    fetch_slab(slabs.right, b, TILE, rows, depth);
    await_slabs();
    for (int k = 0; k < SLAB; k += 4)
        cells.subtract(slabs.left + k * PITCH, slabs.right + k * PITCH, 0, TILE);
    for (int i = 0; i < 32; i++)
        c[cells.row(i % 4) + cells.column(i / 4) * TILE] = cells(i % 4, i / 4);
}

// Factors a panel of four columns, with a thread for each row.
template <class T> __global__ void factor_panel(const T *a, T *l) {
    corner<T, 4> square;
    T x[4];
    for (int j = 0; j < 4; j++) {
        x[j] = a[threadIdx.x + j * blockDim.x];
        for (int i = j; i < 4; i++) square.l[i][j] = a[i + j * blockDim.x];
    }
    square.factor();
    square.divide(x);
    for (int j = 0; j < 4; j++) l[threadIdx.x + j * blockDim.x] = threadIdx.x >= j ? x[j] : 0;
}
