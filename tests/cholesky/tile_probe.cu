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
    slab_copy<T> left, right;
    left.start_at(a, TILE, rows);
    right.start_at(b, TILE, rows);
    for (int first = 0; first < depth; first += SLAB) {
        left.begin(slabs.left, TILE, depth - first);
        right.begin(slabs.right, TILE, depth - first);
        close_slabs();
        left.end(slabs.left);
        right.end(slabs.right);
        await_slabs();
        for (int k = 0; k < SLAB; k += 4)
            cells.subtract(slabs.left + k * PITCH, slabs.right + k * PITCH, 0, TILE);
        __syncthreads();
    }
    for (int i = 0; i < 32; i++)
        if (cells.row(i % 4) < rows && cells.column(i / 4) < rows)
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
