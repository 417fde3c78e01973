// The substitution of cholesky_solve.cu for many right-hand sides. A task takes a block of them, so
// it reads a tile of L once for all, and applies it as a matrix product.
//
// In the workspace a block's vectors are side by side. The solve transposes b into `given`, works
// there in place, and transposes that into x.
//
//                  W
//               +-----+
//     work      |     |  a row for each row of each supernode   } these start as "not there yet",
//     solution  |     |  a row for each row of the matrix       } and are awaited
//     given     |     |  the same
//               +-----+
//
// W is RHS_BLOCK, or 1 if the workspace is too narrow. Then all the columns of the products are
// that one, which gives the same bits.
#include "cholesky/gpu/block_task.cuh"

template <class S, class T, int W> struct rhs_block {
    const S *factor;
    T *first;
    int64_t member, first_column, solution_row, given_row;

    __device__ static int64_t count(const solve_memory &memory) {
        return memory.members * ((int(memory.count) + W - 1) / W);
    }

    // `index` counts the blocks of all the members.
    __device__ rhs_block(const solve_memory &memory, int64_t index)
        : solution_row(memory.solution), given_row(memory.given) {
        int blocks = (int(memory.count) + W - 1) / W;
        member = memory.members == 1 ? 0 : index / blocks;
        first_column = (index - member * blocks) * W;
        factor = (const S *)memory.factor + member * memory.factor_size;
        first = (T *)memory.work + index * memory.work_size * W;
    }

    __device__ T *work(int64_t row) const { return first + row * W; }
    __device__ T *solution(int row) const { return work(solution_row + row); }
    __device__ T *given(int row) const { return work(given_row + row); }
};

// Calls move(element of `given`, its place among the caller's vectors or -1). Four threads share a
// row, so that the accesses on both sides fill whole sectors.
template <class T, int W, class Move>
__device__ __forceinline__ void for_elements(const solve_memory &memory, int64_t rows, Move move) {
    constexpr int LANES = W < 4 ? W : 4;
    for (int64_t index = blockIdx.y; index < rhs_block<T, T, W>::count(memory);
         index += gridDim.y) {
        rhs_block<T, T, W> own(memory, index);
        for (int64_t i = blockIdx.x * int64_t(blockDim.x) + threadIdx.x; i < LANES * rows;
             i += gridDim.x * int64_t(blockDim.x)) {
#pragma unroll
            for (int step = 0; step < W; step += LANES) {
                int64_t c = step + i % LANES, column = own.first_column + c;
                int64_t at = own.member * memory.stride + column * memory.leading + i / LANES;
                move(own.given(int(i / LANES)) + c, column < memory.count ? at : -1);
            }
        }
    }
}

template <class T, int W>
__global__ void begin_many(const T *__restrict__ b, int64_t rows, solve_memory memory,
                           unsigned long long *tickets, int64_t ticket_count) {
    using bits = typename bits_of<T>::type;
    int64_t first = blockIdx.x * int64_t(blockDim.x) + threadIdx.x;
    int64_t step = gridDim.x * int64_t(blockDim.x);
    for (int64_t i = first; i < ticket_count && blockIdx.y == 0; i += step) tickets[i] = 0;
    for_elements<T, W>(memory, rows,
                       [&](T *given, int64_t at) { *given = at < 0 ? 0 : awaitable(b[at]); });
    for (int64_t index = blockIdx.y; index < rhs_block<T, T, W>::count(memory);
         index += gridDim.y) {
        bits *work = (bits *)rhs_block<T, T, W>(memory, index).first;
        for (int64_t i = first; i < memory.given * W; i += step) work[i] = ~bits(0);
    }
}

template <class T, int W>
__global__ void end_many(T *__restrict__ x, int64_t rows, solve_memory memory) {
    for_elements<T, W>(memory, rows, [&](const T *given, int64_t at) {
        T number = *given;
        if (at >= 0) x[at] = number;
    });
}

// W threads for each pivot.
template <class S, class T, int W>
__global__ void apply_signs_many(pivot_span pivots, solve_memory memory) {
    int64_t position = pivots.first + (blockIdx.x * int64_t(blockDim.x) + threadIdx.x) / W;
    if (position >= pivots.end) return;
    int row = pivots.row_at[position];
    for (int64_t index = blockIdx.y; index < rhs_block<S, T, W>::count(memory);
         index += gridDim.y) {
        rhs_block<S, T, W> own(memory, index);
        T *given = own.given(row) + threadIdx.x % W;
        if (own.factor[pivots.diagonal_places[row]] < 0) *given = awaitable(-*given);
    }
}

constexpr int CHILDREN = 2; // that are awaited together

// A task is a row of tiles, as in forward_tiles.
template <class S, class T, int W>
__global__ void TASK_BOUNDS(SOLVE_BLOCKS, 2)
    forward_many(tree_tables tree, task_list list, solve_memory memory) {
    __shared__ block_shared<T> shared;
    task taken;
    for (int64_t index; take_task(list, rhs_block<S, T, W>::count(memory), &taken, &index);) {
        const linked_supernode &links = tree.supernodes[taken.supernode];
        const supernode own = links.shape;
        rhs_block<S, T, W> vectors(memory, index);
        block_task<T, W> job = {shared};
        int64_t leading = own.leading;
        int first_row = taken.row * TILE, rows = min(TILE, own.height - first_row);
        int pivots = min(TILE, own.width - first_row);
        int upper = job.sums.row(0), lower = job.sums.row(1);
        const S *panel = vectors.factor + own.panel + first_row;
        T *work = vectors.work(own.rows);

        // The next children's places are read while the numbers of these are awaited.
        const int32_t *numbers = tree.rows + own.rows + first_row;
        int given[2] = {upper < pivots ? numbers[upper] : -1, lower < pivots ? numbers[lower] : -1};
        int places[2 * CHILDREN];
        int64_t starts[CHILDREN];
        auto read_places = [&](int first) {
#pragma unroll
            for (int i = 0; i < 2 * CHILDREN; i++) {
                int c = first + i / 2, row = job.sums.row(i % 2);
                int64_t at = links.child_rows + int64_t(c) * own.height + first_row + row;
                places[i] = c < own.child_count && row < rows ? tree.child_rows[at] : -1;
                starts[i / 2] = c < own.child_count ? tree.children[own.first_child + c].work : 0;
            }
        };
        read_places(0);
        if (pivots > 0) {
            shared.diagonal.template load<true>(panel + first_row * leading, leading, rows, pivots);
            job.start_from(vectors.given(0), given);
        }
        for (int c = 0; c < own.child_count; c += CHILDREN) {
            const T *from[2 * CHILDREN];
#pragma unroll
            for (int i = 0; i < 2 * CHILDREN; i++)
                from[i] = places[i] < 0 ? nullptr : vectors.work(starts[i / 2] + places[i]);
            read_places(c + CHILDREN);
            job.add_rows(from);
        }
        for (int first = 0; first < min(first_row, own.width); first += TILE) {
            int depth = own.width - first;
            left_operand<T> left(panel + first * leading, 1, leading, rows, depth);
            const T *from[2] = {upper < depth ? work + int64_t(first + upper) * W : nullptr,
                                lower < depth ? work + int64_t(first + lower) * W : nullptr};
            job.subtract(left, from, depth);
        }

        work += int64_t(first_row) * W;
        if (pivots > 0)
            job.template substitute<true>(pivots, [&](int row, int column, const T *pair) {
                if (row < rows) job.publish(work + row * W, column, pair);
                if (row < pivots) job.publish(vectors.given(shared.pivot_rows[row]), column, pair);
            });
#pragma unroll
        for (int i = 0; i < 4; i++) {
            int row = job.sums.row(i / 2);
            if (row < rows && row / SQUARE * SQUARE >= pivots)
                job.publish(work + row * W, job.sums.column(i % 2), job.sums.at[i / 2][i % 2]);
        }
    }
}

// A task is a column of tiles, taken from the bottom, as in backward_tiles.
template <class S, class T, int W>
__global__ void TASK_BOUNDS(SOLVE_BLOCKS, 2)
    backward_many(tree_tables tree, task_list list, solve_memory memory) {
    __shared__ block_shared<T> shared;
    task taken;
    for (int64_t index; take_task(list, rhs_block<S, T, W>::count(memory), &taken, &index);) {
        const supernode own = tree.supernodes[taken.supernode].shape;
        rhs_block<S, T, W> vectors(memory, index);
        block_task<T, W> job = {shared};
        int64_t leading = own.leading;
        int top = taken.column * TILE, pivots = min(TILE, own.width - top);
        int upper = job.sums.row(0), lower = job.sums.row(1);
        const S *panel = vectors.factor + own.panel + top * leading;
        const int32_t *numbers = tree.rows + own.rows;

        // The tiles start right below the pivots.
        int below = top + pivots,
            first = below + ((own.height - below + TILE - 1) / TILE - 1) * TILE;
        auto number_at = [&](int row) {
            return row >= below && row < own.height ? numbers[row] : -1;
        };
        auto place_of = [&](int row, int number) -> const T * {
            if (number < 0) return nullptr;
            return row < own.inside ? vectors.solution(number) : vectors.given(number);
        };
        int next[2] = {number_at(first + upper), number_at(first + lower)};
        int given[2] = {upper < pivots ? numbers[top + upper] : -1,
                        lower < pivots ? numbers[top + lower] : -1};
        shared.diagonal.template load<false>(panel + top, leading, pivots, pivots);
        job.start_from(vectors.given(0), given);
        for (; first >= below; first -= TILE) {
            left_operand<T> left(panel + first, leading, 1, pivots, own.height - first);
            const T *from[2] = {place_of(first + upper, next[0]), place_of(first + lower, next[1])};
            next[0] = number_at(first - TILE + upper), next[1] = number_at(first - TILE + lower);
            job.subtract(left, from, own.height - first);
        }
        job.template substitute<false>(pivots, [&](int row, int column, const T *pair) {
            if (row >= pivots) return;
            job.publish(vectors.solution(shared.pivot_rows[row]), column, pair);
            job.publish(vectors.given(shared.pivot_rows[row]), column, pair);
        });
    }
}

// A thread for each column of each leaf. Calls solve(shape, numbers, its column, L(row, column)).
template <class S, class T, int W, int Width, class Solve>
__device__ __forceinline__ void for_leaf(const tree_tables &tree, leaf_list list,
                                         const solve_memory &memory, Solve solve) {
    int64_t leaf = (blockIdx.x * int64_t(THREADS) + threadIdx.x) / W;
    if (leaf >= list.count) return;
    for (int64_t index = blockIdx.y; index < rhs_block<S, T, W>::count(memory);
         index += gridDim.y) {
        rhs_block<S, T, W> vectors(memory, index);
        vectors.first += threadIdx.x % W;
        // Outside the loop, it would have each element's offset kept in a register.
        const supernode own = leaf_at(tree, list, leaf);
        const S *panel = opaque_address(vectors.factor + own.panel);
        if (Width > LEAF_WIDTH) prefetch_panel<W>(panel, own.width * own.leading);
        solve(own, tree.rows + own.rows, vectors, [&](int row, int column) -> T {
            // A tip is small, and its offsets are cheaper in 32 bits.
            const S *at = Width > LEAF_WIDTH ? panel + (row + column * own.leading)
                                             : panel + row + int64_t(column) * own.leading;
            return column < own.width ? __ldg(at) : 0;
        });
    }
}

template <class S, class T, int W, int Width>
__global__ void __launch_bounds__(THREADS)
    forward_many_leaves(tree_tables tree, leaf_list list, solve_memory memory) {
    for_leaf<S, T, W, Width>(tree, list, memory,
                             [](auto &own, auto numbers, auto &vectors, auto l) {
                                 T found[Width];
#pragma unroll
                                 for (int j = 0; j < Width; j++)
                                     found[j] = j < own.width ? *vectors.given(numbers[j]) : 0;
#pragma unroll
                                 for (int j = 0; j < Width; j++) {
                                     if (j >= own.width) break;
#pragma unroll
                                     for (int k = 0; k < j; k++) found[j] -= l(j, k) * found[k];
                                     found[j] /= l(j, j);
                                 }
#pragma unroll
                                 for (int j = 0; j < Width; j++)
                                     if (j < own.width)
                                         *vectors.given(numbers[j]) = awaitable(found[j]);
#pragma unroll 4
                                 for (int row = own.width; row < own.height; row++) {
                                     T sum = 0;
#pragma unroll
                                     for (int j = 0; j < Width; j++) sum -= l(row, j) * found[j];
                                     *vectors.work(own.rows + row) = awaitable(sum);
                                 }
                             });
}

template <class S, class T, int W, int Width>
__global__ void __launch_bounds__(THREADS)
    backward_many_leaves(tree_tables tree, leaf_list list, solve_memory memory) {
    for_leaf<S, T, W, Width>(tree, list, memory,
                             [](auto &own, auto numbers, auto &vectors, auto l) {
                                 T found[Width];
#pragma unroll
                                 for (int j = 0; j < Width; j++)
                                     found[j] = j < own.width ? *vectors.given(numbers[j]) : 0;
#pragma unroll 4
                                 for (int row = own.width; row < own.height; row++) {
                                     T known = *vectors.given(numbers[row]);
#pragma unroll
                                     for (int j = 0; j < Width; j++) found[j] -= l(row, j) * known;
                                 }
#pragma unroll
                                 for (int j = Width - 1; j >= 0; j--) {
                                     if (j >= own.width) continue;
#pragma unroll
                                     for (int k = j + 1; k < Width; k++)
                                         if (k < own.width) found[j] -= l(k, j) * found[k];
                                     found[j] /= l(j, j);
                                 }
#pragma unroll
                                 for (int j = 0; j < Width; j++)
                                     if (j < own.width)
                                         *vectors.given(numbers[j]) = awaitable(found[j]);
                             });
}

// ROW_PARTS x W threads for each row, which share out its sources.
template <class T, int W>
__global__ void __launch_bounds__(THREADS)
    assemble_many_rows(const assembly_row *targets, int64_t count, const int64_t *sources,
                       solve_memory memory) {
    __shared__ T parts[THREADS];
    int64_t number = (blockIdx.x * int64_t(THREADS) + threadIdx.x) / (ROW_PARTS * W);
    assembly_row target = number < count ? targets[number] : assembly_row{};
    int column = threadIdx.x % W, part = threadIdx.x / W % ROW_PARTS;
    for (int64_t index = blockIdx.y; index < rhs_block<T, T, W>::count(memory);
         index += gridDim.y) {
        rhs_block<T, T, W> vectors(memory, index);
        T sum = 0;
#pragma unroll 8
        for (int s = part; s < target.source_count; s += ROW_PARTS)
            sum += vectors.work(sources[target.first_source + s] + target.shift)[column];
        __syncthreads();
        parts[threadIdx.x] = sum;
        __syncthreads();
        if (part || number >= count) continue;
        for (int other = 1; other < ROW_PARTS; other++) sum += parts[threadIdx.x + other * W];
        T *given = vectors.given(target.row) + column;
        *given = awaitable(*given + sum);
    }
}
