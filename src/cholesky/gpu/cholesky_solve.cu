// Supernodal substitution for a phase, by tiles. With a supernode's pivots J and other rows R:
//
//     forward, from the leaves    y(J) = L(J, J) \ (b(J) + the children's u)
//                                 u(R) = the children's u - L(R, J) y(J)
//     backward, from the roots    x(J) = L(J, J)' \ (y(J) - L(R, J)' x(R))
//
// S is the factor's type, and T the vectors'. Tiles on the diagonal are solved by substitution:
// their inverses would cost digits on ill-conditioned matrices.
#include "cholesky/gpu/handover.cuh"

constexpr int HALF = TILE / 2, PITCH = TILE + 1;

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
        for (int64_t i = first; i < memory.work_size; i += step) ((bits *)own.work)[i] = ~bits(0);
    }
}

// A thread has one row of a tile, and every other column.
template <class S, class T>
__device__ __forceinline__ void load_row(T (&cells)[HALF], const S *corner, int64_t leading,
                                         int rows, int columns) {
    int row = threadIdx.x % TILE, half = threadIdx.x / TILE;
    const S *at = corner + row + half * leading;
    if (row >= rows) columns = 0;
#pragma unroll
    for (int q = 0; q < HALF; q++, at += 2 * leading)
        cells[q] = 2 * q + half < columns ? load_once(at) : 0;
}

// Each row is divided by its pivot beforehand, so that only a shuffle and a multiply-add lie
// between one unknown and the next. The first warp solves. Each of its 32 lanes has two rows, and
// the rest of a wider warp repeats them.
template <class T> struct diagonal_tile {
    T below[TILE * PITCH]; // by columns, with zeros on and above the diagonal
    T inverses[TILE];      // 1 past the pivots

    template <class S>
    __device__ __forceinline__ void load(const S *corner, int64_t leading, int rows, int pivots) {
        int row = threadIdx.x % TILE, half = threadIdx.x / TILE;
        T cells[HALF], own = row < pivots ? corner[row * (leading + 1)] : 1;
        load_row(cells, corner, leading, rows, min(pivots, row));
        T inverse = 1 / own;
#pragma unroll
        for (int q = 0; q < HALF; q++) below[(2 * q + half) * PITCH + row] = cells[q] * inverse;
        if (half == 0) inverses[row] = inverse;
    }

    template <bool IsForward>
    __device__ __forceinline__ void substitute(T (&pair)[2], int pivots) const {
        constexpr int run = 8;
        int lane = threadIdx.x % HALF;
        T scales[2] = {inverses[lane], inverses[lane + HALF]};
        for (int i = 0; i < 2 && IsForward; i++) pair[i] *= scales[i];
#pragma unroll
        for (int done = 0; done < TILE; done += run) {
            int first = IsForward ? done : TILE - run - done, half = first / HALF;
            if (first >= pivots) continue;
            T factors[run][2];
#pragma unroll
            for (int i = 0; i < 2 * run; i++) {
                int unknown = first + i / 2, own = lane + i % 2 * HALF;
                factors[i / 2][i % 2] =
                    below[IsForward ? unknown * PITCH + own : own * PITCH + unknown];
            }
#pragma unroll
            for (int step = 0; step < run; step++) {
                int i = IsForward ? step : run - 1 - step;
                T known = __shfl_sync(AW_FULL_MASK, pair[half], (first + i) % HALF, HALF);
                pair[half] -= factors[i][half] * known;
                if (done < HALF) pair[1 - half] -= factors[i][1 - half] * known;
            }
        }
        for (int i = 0; i < 2 && !IsForward; i++) pair[i] *= scales[i];
    }
};

// A task is a row of tiles. It leaves the solution for its pivots, and the parent's share for the
// other rows.
template <class S, class T>
__global__ void __launch_bounds__(THREADS, 4)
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
            T cells[HALF], parts[4] = {}, *found = known[first / TILE % 2];
            load_row(cells, panel + int64_t(first) * own.leading, own.leading, rows,
                     own.width - first);
            if (half == 0)
                found[row] = first + row < own.width ? await_number(work + first + row) : 0;
            __syncthreads();
#pragma unroll
            for (int q = 0; q < HALF; q++) parts[q % 4] += cells[q] * found[2 * q + half];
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
__global__ void __launch_bounds__(THREADS, 4)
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
            T cells[4][8];
            const S *at = panel + first + own_row + int64_t(own_column) * own.leading;
#pragma unroll
            for (int c = 0; c < 4; c++, at += 16 * int64_t(own.leading))
#pragma unroll
                for (int r = 0; r < 8; r++)
                    cells[c][r] =
                        own_column + 16 * c < pivots && first + own_row + 8 * r < own.height
                            ? load_once(at + 8 * r)
                            : 0;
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
            for (int r = 0; r < 8; r++)
#pragma unroll
                for (int c = 0; c < 4; c++) parts[c] += cells[c][r] * known[turn][own_row + 8 * r];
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

// LEAF_LANES threads for each leaf. Those past the last leaf get an empty one.
template <class S, class T> struct leaf {
    supernode shape;
    const int32_t *numbers;
    const S *panel;

    __device__ leaf(const tree_tables &tree, int64_t first, int64_t count) {
        int64_t index = (blockIdx.x * int64_t(THREADS) + threadIdx.x) / LEAF_LANES;
        shape = tree.supernodes[first + (index < count ? index : 0)].shape;
        if (index >= count) shape.width = shape.height = 0;
        numbers = tree.rows + shape.rows;
    }

    __device__ T at(int row, int column) const {
        return column < shape.width ? panel[row + int64_t(column) * shape.leading] : 0;
    }

    // After all its lanes have read them.
    __device__ __forceinline__ void store_pivots(T *x, const T (&found)[LEAF_WIDTH]) const {
        __syncwarp();
#pragma unroll
        for (int j = 0; j < LEAF_WIDTH; j++)
            if (j < shape.width && j == threadIdx.x % LEAF_LANES) x[numbers[j]] = found[j];
    }
};

template <class S, class T>
__global__ void __launch_bounds__(THREADS)
    forward_leaves(tree_tables tree, int64_t first, int64_t count, solve_memory memory) {
    leaf<S, T> own(tree, first, count);
    int width = own.shape.width;
    for (int64_t index = blockIdx.y; index < memory.members * memory.count; index += gridDim.y) {
        rhs_view<S, T> vectors(memory, index);
        own.panel = vectors.factor + own.shape.panel;
        T found[LEAF_WIDTH] = {};
#pragma unroll
        for (int j = 0; j < LEAF_WIDTH; j++) {
            if (j >= width) break;
            found[j] = vectors.x[own.numbers[j]];
#pragma unroll
            for (int k = 0; k < j; k++) found[j] -= own.at(j, k) * found[k];
            found[j] /= own.at(j, j);
        }
        own.store_pivots(vectors.x, found);
        for (int row = width + threadIdx.x % LEAF_LANES; row < own.shape.height;
             row += LEAF_LANES) {
            T sum = 0;
#pragma unroll
            for (int j = 0; j < LEAF_WIDTH; j++) sum -= own.at(row, j) * found[j];
            vectors.work[own.shape.rows + row] = sum;
        }
    }
}

template <class S, class T>
__global__ void __launch_bounds__(THREADS)
    backward_leaves(tree_tables tree, int64_t first, int64_t count, solve_memory memory) {
    leaf<S, T> own(tree, first, count);
    int width = own.shape.width;
    for (int64_t index = blockIdx.y; index < memory.members * memory.count; index += gridDim.y) {
        rhs_view<S, T> vectors(memory, index);
        own.panel = vectors.factor + own.shape.panel;
        T found[LEAF_WIDTH] = {};
        for (int row = width + threadIdx.x % LEAF_LANES; row < own.shape.height;
             row += LEAF_LANES) {
            T known = vectors.x[own.numbers[row]];
#pragma unroll
            for (int j = 0; j < LEAF_WIDTH; j++) found[j] -= own.at(row, j) * known;
        }
#pragma unroll
        for (int j = LEAF_WIDTH - 1; j >= 0; j--) {
#pragma unroll
            for (int flip = 1; flip < LEAF_LANES; flip *= 2)
                found[j] += __shfl_xor_sync(AW_FULL_MASK, found[j], flip);
            if (j >= width) continue;
            found[j] += vectors.x[own.numbers[j]];
#pragma unroll
            for (int k = j + 1; k < LEAF_WIDTH; k++)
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
    int64_t number = (blockIdx.x * int64_t(THREADS) + threadIdx.x) / TEAM;
    assembly_row target = number < count ? targets[number] : assembly_row{};
    for (int64_t index = blockIdx.y; index < memory.members * memory.count; index += gridDim.y) {
        rhs_view<T, T> vectors(memory, index);
        T sum = 0;
#pragma unroll 4
        for (int s = threadIdx.x % TEAM; s < target.source_count; s += TEAM)
            sum += vectors.work[sources[target.first_source + s] + target.shift];
#pragma unroll
        for (int flip = 1; flip < TEAM; flip *= 2) sum += __shfl_xor_sync(AW_FULL_MASK, sum, flip);
        if (number < count && threadIdx.x % TEAM == 0) vectors.x[target.row] += sum;
    }
}
