// Sums in a fixed order: across threads, and along the rows of a block map.
#include "iterate_layout.cuh"

template <class T> __device__ T *vector_in(vector_set set, vector_batch batch, int64_t v) {
    return (T *)set.first + v / batch.count * set.stride + v % batch.count * set.leading;
}

// The grid's second axis goes over the vectors.
template <class Work> __device__ void for_running_vectors(vector_batch batch, Work work) {
    for (int64_t v = blockIdx.y; v < batch.total; v += gridDim.y)
        if (!batch.progress || batch.progress[v].state == RUNNING) work(v);
}

// The whole block calls it. The first of each `lanes` threads gets their sum.
template <class T> __device__ T sum_across(T value, int lanes) {
    __shared__ T parts[MOST_BLOCK_THREADS];
    if (lanes == 1) return value;
    int lane = threadIdx.x & (lanes - 1);
    parts[threadIdx.x] = value;
    for (int half = lanes / 2; half > 0; half /= 2) {
        __syncthreads();
        if (lane < half) parts[threadIdx.x] = value += parts[threadIdx.x + half];
    }
    __syncthreads();
    return value;
}

// One lane's share of a row times x, over the block columns that are wanted.
// With TakesMagnitudes, it is of |A| times |x|.
template <bool TakesMagnitudes, class M, class V, class Filter>
__device__ V share_of_row(const mapped_matrix &a, const M *values, listed_row at, int lane,
                          int lanes, const V *x, Filter is_wanted) {
    const aw_block_map &map = a.map;
    int r = at.row - map.first_rows[at.block];
    auto term = [](V product) { return TakesMagnitudes ? V(fabs(product)) : product; };
    V total = 0, sum = 0;
    int64_t run_end = map.starts[at.block] + a.run * lanes;
    for (int64_t e = map.starts[at.block] + lane; e < map.starts[at.block + 1]; e += lanes) {
        if (e >= run_end) {
            total += sum;
            sum = 0;
            run_end += a.run * lanes;
        }
        int j = map.columns[e];
        if (!is_wanted(at.block, j)) continue;
        aw_block block = map.blocks[e];
        const V *part = x + map.first_rows[j];
        int width = map.first_rows[j + 1] - map.first_rows[j];
        bool is_diagonal = j == at.block;
        for (int c = 0, end = is_diagonal ? r : width; c < end; c++)
            sum += term(values[aw_block_element(block, r, c)] * part[c]);
        if (!is_diagonal) continue;
        sum += term(values[aw_block_element(block, r, r)] * V(a.diagonal_scale) * part[r]);
        for (int c = r + 1; c < width; c++)
            sum += term(values[aw_block_element(block, c, r)] * part[c]);
    }
    return total + sum;
}

// The whole block calls it. Gives `take` each of the group's rows, and that row times x.
template <class M, bool TakesMagnitudes = false, class V, class Filter, class Take>
__device__ void multiply_rows(const mapped_matrix &a, int64_t member, const listed_row *rows,
                              row_group mine, const V *x, Filter is_wanted, Take take) {
    const M *values = (const M *)a.values + member * a.stride;
    int lane = threadIdx.x & (mine.lanes - 1), place = threadIdx.x / mine.lanes;
    for (int done = 0, step = blockDim.x / mine.lanes; done < mine.count; done += step) {
        bool has_row = done + place < mine.count;
        listed_row at = rows[mine.first + (has_row ? done + place : 0)];
        V sum = has_row
                    ? share_of_row<TakesMagnitudes>(a, values, at, lane, mine.lanes, x, is_wanted)
                    : V(0);
        sum = sum_across(sum, mine.lanes);
        if (has_row && lane == 0) take(at.row, sum);
    }
}
