#include "cholesky/iterate/block_rows.cuh"

// Sweeps on each pivot in turn, which keeps the matrix symmetric and ends with its negated inverse.
// A pivot that is not positive leaves NaNs. Several lanes must be a whole block.
template <class M>
__device__ void invert(const M *lower, diagonal_tile tile, double *a, int lane, int lanes) {
    int64_t n = tile.size;
    auto meet = [&] {
        if (lanes > 1) __syncthreads();
    };
    auto for_my_cells = [&](auto work) {
        int64_t down = lanes % n, across = lanes / n;
        for (int64_t i = lane % n, j = lane / n; j < n; j += across) {
            work(i, j, a[i + j * n]);
            if ((i += down) >= n) i -= n, j++;
        }
    };
    for_my_cells([&](int64_t i, int64_t j, double &cell) {
        cell = lower[i > j ? i + j * tile.leading : j + i * tile.leading];
    });
    for (int64_t k = 0; k < n; k++) {
        meet();
        double *column = a + k * n, root = 1 / sqrt(column[k]), reciprocal = root * root;
        for_my_cells([&](int64_t i, int64_t j, double &cell) {
            if (i != k && j != k) cell -= (column[i] * root) * (column[j] * root);
        });
        meet();
        for (int64_t i = lane; i < n; i += lanes)
            a[k + i * n] = column[i] = i == k ? -reciprocal : column[i] * reciprocal;
    }
    meet();
    for_my_cells([](int64_t, int64_t, double &cell) { cell = -cell; });
}

// The first `large_count` tiles get a block each, and the others a thread.
template <class M>
__global__ void invert_tiles(const M *factors, int64_t stride, int64_t members,
                             tile_inverses inverses, int large_count, int count) {
    bool is_large = blockIdx.x < large_count;
    int64_t t = is_large
                    ? blockIdx.x
                    : large_count + int64_t(blockIdx.x - large_count) * blockDim.x + threadIdx.x;
    if (t >= count) return;
    diagonal_tile tile = inverses.tiles[t];
    for (int64_t member = blockIdx.y; member < members; member += gridDim.y)
        invert(factors + member * stride + tile.offset, tile,
               inverses.values + member * inverses.stride + tile.inverse,
               is_large ? threadIdx.x : 0, is_large ? blockDim.x : 1);
}

// z = r, divided by the tiles, on a group's rows.
template <class V>
__device__ void divide_rows(const tile_inverses &inverses, int64_t member, const listed_row *rows,
                            row_group mine, const V *r, V *z) {
    for (int i = threadIdx.x; i < mine.count; i += blockDim.x) {
        listed_row at = rows[mine.first + i];
        diagonal_tile tile = inverses.tiles[inverses.tile_of_block[at.block]];
        const double *inverse =
            inverses.values + member * inverses.stride + tile.inverse + (at.row - tile.first_row);
        double sum = 0;
        for (int64_t c = 0; c < tile.size; c++)
            sum += inverse[c * tile.size] * r[tile.first_row + c];
        z[at.row] = V(sum);
    }
}

template <class V>
__global__ void jacobi(tile_inverses inverses, const listed_row *rows, const row_group *groups,
                       vector_batch batch, vector_set rs, vector_set zs) {
    for_running_vectors(batch, [&](int64_t v) {
        divide_rows(inverses, v / batch.count, rows, groups[blockIdx.x], vector_in<V>(rs, batch, v),
                    vector_in<V>(zs, batch, v));
    });
}

// Each block takes `turns` groups in order, which have whole tiles. Tiles that touch have different
// colours, and going forward, z is not yet there for the higher ones.
template <class M, class V>
__global__ void __launch_bounds__(MOST_BLOCK_THREADS)
    gauss_seidel(mapped_matrix a, tile_inverses inverses, const int32_t *colours,
                 const listed_row *rows, const row_group *groups, int turns, bool is_backward,
                 vector_batch batch, vector_set rs, vector_set zs, vector_set spares) {
    for_running_vectors(batch, [&](int64_t v) {
        const V *r = vector_in<V>(rs, batch, v);
        V *z = vector_in<V>(zs, batch, v), *rest = vector_in<V>(spares, batch, v);
        int64_t member = v / batch.count;
        auto is_known = [&](int i, int j) {
            return is_backward ? colours[j] != colours[i] : colours[j] < colours[i];
        };
        for (int turn = 0; turn < turns; turn++) {
            row_group mine = groups[blockIdx.x * turns + (is_backward ? turns - 1 - turn : turn)];
            multiply_rows<M>(a, member, rows, mine, z, is_known,
                             [&](int row, V sum) { rest[row] = r[row] - sum; });
            __syncthreads();
            divide_rows(inverses, member, rows, mine, rest, z);
            __syncthreads();
        }
    });
}

// Copies each member's elements from `first` up to `end`.
template <class M>
__global__ void copy_to_float(const M *from, float *to, int64_t first, int64_t end, int64_t stride,
                              int64_t members) {
    int64_t i = first + int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    for (; i < end; i += int64_t(gridDim.x) * blockDim.x)
        for (int64_t member = blockIdx.y; member < members; member += gridDim.y)
            to[member * stride + i] = float(from[member * stride + i]);
}
