// Supernodal substitution for a phase, by tiles. With a supernode's pivots J and other rows R:
//
//     forward, from the leaves    y(J) = L(J, J) \ (b(J) + the children's u)
//                                 u(R) = the children's u - L(R, J) y(J)
//     backward, from the roots    x(J) = L(J, J)' \ (y(J) - L(R, J)' x(R))
//
// S is the factor's type, and T the vectors'. Each right-hand side has tasks of its own.
#include "cholesky/gpu/diagonal_tile.cuh"

template <class S, class T> struct rhs_view {
    const S *factor;
    T *x, *work;

    __device__ rhs_view(const solve_memory &memory, int64_t index) {
        int64_t member = memory.count == 1 ? index : index / memory.count;
        factor = (const S *)memory.factor + member * memory.factor_size;
        x = (T *)memory.x + member * memory.stride +
            (index - member * memory.count) * memory.leading;
        work = (T *)memory.work + index * memory.work_size;
    }
};

// Copies b to x, and marks all the work as not there yet.
template <class T>
__global__ void begin_solve(const T *b, int64_t rows, solve_memory memory,
                            unsigned long long *tickets, int64_t ticket_count) {
    using bits = typename bits_of<T>::type;
    int64_t first = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
    int64_t step = gridDim.x * int64_t(blockDim.x);
    for (int64_t i = first; i < ticket_count && blockIdx.y == 0; i += step) tickets[i] = 0;
    for (int64_t index = blockIdx.y; index < memory.members * memory.count; index += gridDim.y) {
        rhs_view<T, T> own(memory, index);
        const T *from = b + (own.x - (T *)memory.x);
        for (int64_t i = first; i < rows && from != own.x; i += step) own.x[i] = from[i];
        for (int64_t i = first; i < memory.given; i += step) ((bits *)own.work)[i] = ~bits(0);
    }
}

// For L S L', x = S x comes before the backward sweep. A thread for each pivot.
template <class S, class T> __global__ void apply_signs(pivot_span pivots, solve_memory memory) {
    int64_t position = pivots.first + blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
    if (position >= pivots.end) return;
    int row = pivots.row_at[position];
    for (int64_t index = blockIdx.y; index < memory.members * memory.count; index += gridDim.y) {
        rhs_view<S, T> own(memory, index);
        if (own.factor[pivots.diagonal_places[row]] < 0) own.x[row] = -own.x[row];
    }
}

// A task is a row of tiles. It leaves the solution for its pivots, and the parent's share for the
// other rows.
template <class S, class T>
__global__ void TASK_BOUNDS(SOLVE_BLOCKS, 2)
    forward_tiles(tree_tables tree, task_list list, solve_memory memory) {
    __shared__ diagonal_tile<T> diagonal;
    __shared__ T known[2][TILE], sums[THREADS];
    task taken;
    for (int64_t index; take_task(list, memory.members * memory.count, &taken, &index);) {
        rhs_view<S, T> vectors(memory, index);
        const linked_supernode &links = tree.supernodes[taken.supernode];
        const supernode own = links.shape;
        int first_row = taken.row * TILE, rows = min(TILE, own.height - first_row);
        int pivots = min(TILE, own.width - first_row);
        int row = threadIdx.x % TILE, half = threadIdx.x / TILE;
        const S *panel = vectors.factor + own.panel + first_row;
        const int32_t *numbers = tree.rows + own.rows + first_row;
        T *work = vectors.work + own.rows;

        T sum = half == 0 && row < pivots ? vectors.x[numbers[row]] : 0;
        if (pivots > 0)
            diagonal.load(panel + int64_t(first_row) * own.leading, own.leading, rows, pivots);
        for (int c = half; c < own.child_count && row < rows; c += 2) {
            int place =
                tree.child_rows[links.child_rows + int64_t(c) * own.height + first_row + row];
            const T *contribution = vectors.work + tree.children[own.first_child + c].work;
            if (place >= 0) sum += await_number(contribution + place);
        }
        for (int first = 0; first < min(first_row, own.width); first += TILE) {
            T cells[HALF] = {}, parts[4] = {}, *found = known[first / TILE % 2];
            load_row(cells, panel + int64_t(first) * own.leading, own.leading, rows,
                     own.width - first, own.width - first);
            if (half == 0)
                found[row] = first + row < own.width ? await_number(work + first + row) : 0;
            __syncthreads();
#pragma unroll
            for (int q = 0; q < HALF; q++) {
                if (2 * q % GROUP == 0 && q && 2 * q >= own.width - first) break;
                parts[q % 4] += cells[q] * found[2 * q + half];
            }
            sum -= (parts[0] + parts[1]) + (parts[2] + parts[3]);
        }
        sums[threadIdx.x] = sum;
        __syncthreads();
        if (threadIdx.x >= AW_WARP_SIZE) continue;

        int lane = threadIdx.x % HALF;
        T pair[2] = {sums[lane] + sums[lane + TILE], sums[lane + HALF] + sums[lane + HALF + TILE]};
        if (pivots > 0) diagonal.template substitute<true>(pair, pivots);
#pragma unroll
        for (int i = 0; i < 2; i++)
            if (threadIdx.x < HALF && lane + i * HALF < rows)
                publish_number(work + first_row + lane + i * HALF, pair[i]);
#pragma unroll
        for (int i = 0; i < 2; i++)
            if (threadIdx.x < HALF && lane + i * HALF < pivots)
                vectors.x[numbers[lane + i * HALF]] = pair[i];
    }
}

// A task is a column of tiles, taken from the bottom, whose rows are solved soonest. A thread has 8
// rows and 4 columns of each, so that loads are wide and the sums at the end short.
template <class S, class T>
__global__ void TASK_BOUNDS(SOLVE_BLOCKS, 2)
    backward_tiles(tree_tables tree, task_list list, solve_memory memory) {
    __shared__ diagonal_tile<T> diagonal;
    __shared__ T known[2][TILE], sums[TILE], given[TILE];
    __shared__ int32_t pivot_rows[TILE];
    task taken;
    for (int64_t index; take_task(list, memory.members * memory.count, &taken, &index);) {
        rhs_view<S, T> vectors(memory, index);
        const supernode own = tree.supernodes[taken.supernode].shape;
        int first_column = taken.column * TILE, pivots = min(TILE, own.width - first_column);
        int thread = threadIdx.x, own_row = thread % 8, own_column = thread / 8;
        const S *panel = vectors.factor + own.panel + int64_t(first_column) * own.leading;
        const int32_t *numbers = tree.rows + own.rows;
        T *solution = vectors.work + memory.solution;

        int top = first_column + pivots,
            first = top + ((own.height - top + TILE - 1) / TILE - 1) * TILE;
        int number = first >= top && thread < TILE && first + thread < own.height
                         ? numbers[first + thread]
                         : -1;
        if (thread >= TILE) {
            int row = thread - TILE;
            given[row] =
                row < pivots ? vectors.x[pivot_rows[row] = numbers[first_column + row]] : 0;
        }
        diagonal.load(panel + first_column, own.leading, pivots, pivots);

        T parts[4] = {};
        for (int turn = 0; first >= top; first -= TILE, turn ^= 1) {
            T cells[4][8] = {};
            const S *at = panel + first + own_row + int64_t(own_column) * own.leading;
#pragma unroll
            for (int c = 0; c < 4; c++, at += 16 * int64_t(own.leading)) {
                if (c && 16 * c >= pivots) break;
#pragma unroll
                for (int r = 0; r < 8; r++)
                    cells[c][r] =
                        own_column + 16 * c < pivots && first + own_row + 8 * r < own.height
                            ? load_once(at + 8 * r)
                            : 0;
            }
            if (thread < TILE) {
                int next = first > top ? numbers[first - TILE + thread] : -1;
                known[turn][thread] = number < 0 ? 0
                                      : first + thread < own.inside
                                          ? await_number(solution + number)
                                          : vectors.x[number];
                number = next;
            }
            __syncthreads();
#pragma unroll
            for (int c = 0; c < 4; c++) {
                if (c && 16 * c >= pivots) break;
#pragma unroll
                for (int r = 0; r < 8; r++) parts[c] += cells[c][r] * known[turn][own_row + 8 * r];
            }
        }
#pragma unroll
        for (int c = 0; c < 4; c++) {
#pragma unroll
            for (int flip = 1; flip < 8; flip *= 2)
                parts[c] += __shfl_xor_sync(AW_FULL_MASK, parts[c], flip);
            if (own_row == 0) sums[own_column + 16 * c] = parts[c];
        }
        __syncthreads();
        if (thread >= AW_WARP_SIZE) continue;

        int lane = thread % HALF;
        T pair[2] = {given[lane] - sums[lane], given[lane + HALF] - sums[lane + HALF]};
        diagonal.template substitute<false>(pair, pivots);
#pragma unroll
        for (int i = 0; i < 2; i++) {
            if (thread >= HALF || lane + i * HALF >= pivots) continue;
            publish_number(solution + pivot_rows[lane + i * HALF], pair[i]);
            vectors.x[pivot_rows[lane + i * HALF]] = pair[i];
        }
    }
}

// LEAF_LANES threads for each leaf. It has at most `Width` pivots.
template <class S, class T, int Width> struct leaf {
    supernode shape;
    const int32_t *numbers;
    const S *panel;

    __device__ leaf(const tree_tables &tree, leaf_list list) {
        int64_t index = (blockIdx.x * int64_t(THREADS) + threadIdx.x) / LEAF_LANES;
        shape = leaf_at(tree, list, index);
        numbers = tree.rows + shape.rows;
    }

    __device__ T at(int row, int column) const {
        return column < shape.width ? panel[row + int64_t(column) * shape.leading] : 0;
    }

    __device__ __forceinline__ void load_pivots(const T *x, T (&found)[Width]) const {
#pragma unroll
        for (int j = 0; j < Width; j++) found[j] = j < shape.width ? x[numbers[j]] : 0;
    }

    // After all its lanes have read them.
    __device__ __forceinline__ void store_pivots(T *x, const T (&found)[Width]) const {
        __syncwarp();
#pragma unroll
        for (int j = 0; j < Width; j++)
            if (j < shape.width && j % LEAF_LANES == threadIdx.x % LEAF_LANES)
                x[numbers[j]] = found[j];
    }
};

template <class S, class T, int Width>
__global__ void __launch_bounds__(THREADS)
    forward_leaves(tree_tables tree, leaf_list list, solve_memory memory) {
    for (int64_t index = blockIdx.y; index < memory.members * memory.count; index += gridDim.y) {
        rhs_view<S, T> vectors(memory, index);
        leaf<S, T, Width> own(tree, list);
        int width = own.shape.width;
        own.panel = vectors.factor + own.shape.panel;
        if (Width > LEAF_WIDTH) prefetch_panel<LEAF_LANES>(own.panel, width * own.shape.leading);
        T found[Width];
        own.load_pivots(vectors.x, found);
#pragma unroll
        for (int j = 0; j < Width; j++) {
            if (j >= width) break;
#pragma unroll
            for (int k = 0; k < j; k++) found[j] -= own.at(j, k) * found[k];
            found[j] /= own.at(j, j);
        }
        own.store_pivots(vectors.x, found);
        for (int row = width + threadIdx.x % LEAF_LANES; row < own.shape.height;
             row += LEAF_LANES) {
            T sum = 0;
#pragma unroll
            for (int j = 0; j < Width; j++) sum -= own.at(row, j) * found[j];
            vectors.work[own.shape.rows + row] = awaitable(sum);
        }
    }
}

template <class S, class T, int Width>
__global__ void __launch_bounds__(THREADS)
    backward_leaves(tree_tables tree, leaf_list list, solve_memory memory) {
    for (int64_t index = blockIdx.y; index < memory.members * memory.count; index += gridDim.y) {
        rhs_view<S, T> vectors(memory, index);
        leaf<S, T, Width> own(tree, list);
        int width = own.shape.width;
        own.panel = vectors.factor + own.shape.panel;
        if (Width > LEAF_WIDTH) prefetch_panel<LEAF_LANES>(own.panel, width * own.shape.leading);
        T found[Width] = {}, given[Width];
        own.load_pivots(vectors.x, given);
        for (int row = width + threadIdx.x % LEAF_LANES; row < own.shape.height;
             row += LEAF_LANES) {
            T known = vectors.x[own.numbers[row]];
#pragma unroll
            for (int j = 0; j < Width; j++) found[j] -= own.at(row, j) * known;
        }
#pragma unroll
        for (int j = Width - 1; j >= 0; j--) {
#pragma unroll
            for (int flip = 1; flip < LEAF_LANES; flip *= 2)
                found[j] += __shfl_xor_sync(AW_FULL_MASK, found[j], flip);
            if (j >= width) continue;
            found[j] += given[j];
#pragma unroll
            for (int k = j + 1; k < Width; k++)
                if (k < width) found[j] -= own.at(k, j) * found[k];
            found[j] /= own.at(j, j);
        }
        own.store_pivots(vectors.x, found);
    }
}

// A team for each row.
template <class T>
__global__ void __launch_bounds__(THREADS)
    assemble_rows(const assembly_row *targets, int64_t count, const int64_t *sources,
                  solve_memory memory) {
    constexpr int TOGETHER = 24; // of a long list, so many are on their way from memory at once
    int64_t number = (blockIdx.x * int64_t(THREADS) + threadIdx.x) / TEAM;
    assembly_row target = number < count ? targets[number] : assembly_row{};
    for (int64_t index = blockIdx.y; index < memory.members * memory.count; index += gridDim.y) {
        rhs_view<T, T> vectors(memory, index);
        T sum = 0;
        int s = threadIdx.x % TEAM;
        for (; s + (TOGETHER - 1) * TEAM < target.source_count; s += TOGETHER * TEAM) {
            T terms[TOGETHER];
#pragma unroll
            for (int i = 0; i < TOGETHER; i++)
                terms[i] = vectors.work[sources[target.first_source + s + i * TEAM] + target.shift];
#pragma unroll
            for (int i = 0; i < TOGETHER; i++) sum += terms[i];
        }
#pragma unroll 4
        for (; s < target.source_count; s += TEAM)
            sum += vectors.work[sources[target.first_source + s] + target.shift];
#pragma unroll
        for (int flip = 1; flip < TEAM; flip *= 2) sum += __shfl_xor_sync(AW_FULL_MASK, sum, flip);
        if (number < count && threadIdx.x % TEAM == 0) vectors.x[target.row] += sum;
    }
}
