// Multifrontal factorization of a phase, left-looking by tiles within each frontal matrix F:
//
//     F = A + the children's contribution blocks, each extended to F's rows      (extend-add)
//     C(i, j) = F(i, j) - sum over k < j of L(i, k) L(j, k)'                     (subtract_left)
//     L(j, j) L(j, j)' = C(j, j)   and   L(i, j) = C(i, j) / L(j, j)'            (eliminate)
//
//              pivots | contribution block
//            +---+                             A task makes one tile and writes it once, so every
//            |   |                             sum has a fixed order, and needs no atomic.
//            +---+---+
//     row j  | b | d |                         Task X reads a and b, and then d. It follows their
//            +---+---+---+                     tasks 16 columns behind, by the rows' counters of
//     row i  | a | X |   |                     finished columns. Right of the pivots, C is the
//            +---+---+---+                     contribution block.
#include "cholesky/gpu/tile.cuh"

constexpr int BLOCKS_TOGETHER = 3;    // on a multiprocessor
constexpr int STEP = 4;               // pivots that are eliminated together
constexpr int CHILDREN_TOGETHER = 16; // whose tables are in shared memory at once

// It has a name because NVRTC before 12.8 loses the members of an unnamed struct in a union.
struct child_tables {
    child children[CHILDREN_TOGETHER];
    int32_t rows[CHILDREN_TOGETHER][2 * TILE]; // for a child's rows, then its columns
};

template <class T> struct alignas(16) tile_shared {
    union {
        T slabs[TILE * PITCH];
        child_tables tables;
    };
    T unsolved[STEP * PITCH], solved[2][STEP * PITCH], inverses[TILE];
    int seen;
};

template <class T> struct tile_task {
    tile_shared<T> &shared;
    T *panel, *contributions;
    int32_t *progress;      // for each row of tiles, its finished columns
    int32_t *children_done; // counts their tasks
    int leading, width, height;
    int first_row, first_column;
    tile<T> cells;

    __device__ int rows() const { return min(TILE, height - first_row); }
    __device__ int columns() const { return min(TILE, height - first_column); }
    __device__ int pivots() const { return min(TILE, width - first_column); }
    __device__ bool is_diagonal() const { return first_row == first_column; }
    __device__ T *in_panel(int row, int column) const {
        return panel + row + int64_t(column) * leading;
    }

    __device__ __forceinline__ void load() {
        const T *own = in_panel(first_row + cells.row(0), first_column);
#pragma unroll
        for (int c = 0; c < 8; c++) {
            const T *column = opaque_address(own + int64_t(cells.column(c)) * leading);
            int count = cells.column(c) < pivots() ? rows() - cells.row(0) : 0;
#pragma unroll
            for (int r = 0; r < 4; r++)
                cells(r, c) = 16 * r < count ? load_once(column + 16 * r) : 0;
        }
    }

    __device__ __forceinline__ void extend_add(int index) {
        const T *contribution = contributions + shared.tables.children[index].contribution;
        const int32_t *places = shared.tables.rows[index];
        int order = shared.tables.children[index].order;
#pragma unroll
        for (int c = 0; c < 8; c++) {
            int j = places[TILE + cells.column(c)], first = j < 0 ? order : j;
            const T *column = opaque_address(contribution + int64_t(j) * order);
#pragma unroll
            for (int r = 0; r < 4; r++) {
                int i = places[cells.row(r)];
                cells(r, c) += i >= first ? load_once(column + i) : 0;
            }
        }
    }

    // The tables are read before the wait, when there is time to spare.
    __device__ __forceinline__ void extend_add_children(const tree_tables &tree,
                                                        const linked_supernode &own) {
        int row = threadIdx.x < TILE ? first_row + threadIdx.x : first_column + threadIdx.x - TILE;
        for (int first = 0; first < own.shape.child_count; first += CHILDREN_TOGETHER) {
            int count = min(CHILDREN_TOGETHER, own.shape.child_count - first);
            const int32_t *places = tree.child_rows + own.child_rows + int64_t(first) * height;
            if (threadIdx.x < count)
                shared.tables.children[threadIdx.x] =
                    tree.children[own.shape.first_child + first + threadIdx.x];
#pragma unroll 4
            for (int c = 0; c < count; c++)
                shared.tables.rows[c][threadIdx.x] =
                    row < height ? places[int64_t(c) * height + row] : -1;
            if (threadIdx.x == 0) await_counter(children_done, own.awaited);
            __syncthreads();
            for (int c = 0; c < count; c++) extend_add(c);
            __syncthreads();
        }
    }

    // Gives how many columns are finished in both rows of tiles, once that is more than `known`.
    __device__ __forceinline__ int await_columns(int row, int other_row, int known) {
        if (threadIdx.x == 0) {
            int seen = await_counter(progress + row / TILE, known + 1);
            if (other_row != row)
                seen = min(seen, await_counter(progress + other_row / TILE, known + 1));
            shared.seen = seen;
        }
        __syncthreads();
        return shared.seen;
    }

    // Two pairs of slabs take turns, so that one is on its way while the other is used.
    __device__ T *pair_for(int column) const {
        return shared.slabs + column / SLAB % 2 * 2 * SLAB * PITCH;
    }

    __device__ __forceinline__ void fetch_pair(int column, int end) {
        T *to = pair_for(column);
        fetch_slab(to, in_panel(first_row, column), leading, rows(), end - column);
        if (!is_diagonal())
            fetch_slab(to + SLAB * PITCH, in_panel(first_column, column), leading, columns(),
                       end - column);
    }

    __device__ __forceinline__ void subtract_left() {
        for (int done = 0, depth = min(first_column, width); done < depth;) {
            int end = min(depth, await_columns(first_row, first_column, done));
            fetch_pair(done, end);
            for (; done < end; done += SLAB) {
                await_slabs();
                if (done + SLAB < end) fetch_pair(done + SLAB, end);
                const T *left = pair_for(done);
                const T *right = is_diagonal() ? left : left + SLAB * PITCH;
#pragma unroll
                for (int k = 0; k < SLAB; k += STEP)
                    cells.subtract(left + k * PITCH, right + k * PITCH, 0, columns());
            }
        }
    }

    // Brings in the columns of the tile on the diagonal that are finished, and gives their count.
    __device__ __forceinline__ int fetch_diagonal(int known) {
        int end = await_columns(first_column, first_column, first_column + known) - first_column;
        for (int column = known; column < end; column += SLAB)
            fetch_slab(shared.slabs + column * PITCH, in_panel(first_column, first_column + column),
                       leading, columns(), end - column);
        await_slabs();
        int own = threadIdx.x;
        if (own >= known && own < end) shared.inverses[own] = 1 / shared.slabs[own * (PITCH + 1)];
        return end;
    }

    // A thread for each row. On the diagonal each works out the pivots for itself, which is faster
    // than passing them round.
    __device__ __forceinline__ void solve_row(int first) {
        int row = threadIdx.x;
        int count = row >= rows() ? 0 : min(pivots(), is_diagonal() ? row + 1 : TILE) - first;
        T x[STEP];
        corner<T, STEP> square;
        const T *from = (is_diagonal() ? shared.unsolved : shared.slabs + first * PITCH) + first;
#pragma unroll
        for (int j = 0; j < STEP; j++) {
            x[j] = shared.unsolved[j * PITCH + row];
#pragma unroll
            for (int i = j; i < STEP; i++) square.l[i][j] = from[j * PITCH + i];
        }
        if (is_diagonal()) {
            square.factor();
        } else {
#pragma unroll
            for (int j = 0; j < STEP; j++) square.inverses[j] = shared.inverses[first + j];
        }
        square.divide(x);
#pragma unroll
        for (int j = 0; j < STEP; j++) solved(first)[j * PITCH + row] = j < count ? x[j] : 0;
    }

    // Steps use two buffers in turn. The threads with no row to solve store the one before.
    __device__ T *solved(int first) const { return shared.solved[first / STEP % 2]; }

    __device__ __forceinline__ void store_solved(int first) {
        int row = threadIdx.x - TILE, count = row < rows() ? pivots() - first : 0;
        T *column = opaque_address(in_panel(first_row + row, first_column + first));
#pragma unroll
        for (int j = 0; j < STEP; j++, column += leading) {
            T cell = solved(first)[j * PITCH + row];
            if (j < count) *column = cell;
        }
    }

    // The thread that does this has no row to solve, so that its fence delays the others least.
    __device__ __forceinline__ void publish_columns(int count) {
        if (threadIdx.x != THREADS - 1) return;
        publish_writes();
        *(volatile int32_t *)(progress + first_row / TILE) = first_column + count;
    }

    // A pipeline of steps of four columns, with a barrier at each |:
    //
    //     threads 0 to 63     hand over s | solve s     | update by s   hand over s + 1 | ...
    //     threads 64 to 127   hand over s | store s - 1 | update by s   hand over s + 1 | ...
    //
    // So in step s, the stores up to s - 2 are behind a barrier. When those complete a slab, in the
    // second step of the next, it is published, and the tiles that wait for it keep pace.
    __device__ __forceinline__ void eliminate() {
        int known = is_diagonal() ? TILE : 0;
#pragma unroll
        for (int c = 0; c < 4; c++) {
            if (16 * c >= pivots()) break;
            if (known == 16 * c) known = fetch_diagonal(known);
#pragma unroll 1
            for (int first = 16 * c; first < min(16 * c + 16, pivots()); first += STEP) {
                int own = cells.column(2 * c) - first;
                if (own >= 0 && own < STEP) {
#pragma unroll
                    for (int e = 0; e < 2; e++)
#pragma unroll
                        for (int r = 0; r < 4; r++)
                            shared.unsolved[(own + e) * PITCH + cells.row(r)] = cells(r, 2 * c + e);
                }
                __syncthreads();
                if (threadIdx.x < TILE)
                    solve_row(first);
                else if (first > STEP && first % SLAB == STEP && height > TILE)
                    publish_columns(first - STEP);
                if (threadIdx.x >= TILE && first) store_solved(first - STEP);
                if (first % SLAB == 0) finish_stores();
                __syncthreads();
                const T *right = is_diagonal() ? solved(first) : shared.slabs + first * PITCH;
                cells.subtract(solved(first), right, c, columns());
            }
        }
        if (threadIdx.x >= TILE) store_solved((pivots() - 1) / STEP * STEP);
        if (height <= TILE) return;
        finish_stores();
        __syncthreads();
        publish_columns(pivots());
    }

    __device__ __forceinline__ void store_contribution(int64_t offset) {
        int order = height - width;
        T *own = contributions + offset + (first_row + cells.row(0) - width);
#pragma unroll
        for (int c = 0; c < 8; c++) {
            int j = first_column + cells.column(c), i = first_row + cells.row(0);
            T *column = opaque_address(own + int64_t(j - width) * order);
            unsigned count = j >= width && j < height ? height - j : 0;
#pragma unroll
            for (int r = 0; r < 4; r++)
                if (unsigned(i + 16 * r - j) < count) column[16 * r] = cells(r, c);
        }
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS, BLOCKS_TOGETHER)
    factor_tiles(tree_tables tree, task_list list, factor_memory memory) {
    __shared__ tile_shared<T> shared;
    task taken;
    for (int64_t member; take_task(list, memory.members, &taken, &member);) {
        const linked_supernode &own = tree.supernodes[taken.supernode];
        int32_t *counters = memory.counters + member * memory.counter_count;
        tile_task<T> job = {shared,
                            (T *)memory.factor + member * memory.factor_size + own.shape.panel,
                            (T *)memory.contributions + member * memory.contributions_size,
                            counters + own.counters + 1,
                            counters + own.counters,
                            own.shape.leading,
                            own.shape.width,
                            own.shape.height,
                            taken.row * TILE,
                            taken.column * TILE};
        int64_t contribution = own.shape.contribution;
        int parent_counter = own.parent_counter;
        job.load();
        job.extend_add_children(tree, own);
        job.subtract_left();
        if (job.pivots() > 0) job.eliminate();
        if (contribution < 0 || job.pivots() >= job.columns()) continue;
        job.store_contribution(contribution);
        if (parent_counter < 0) continue;
        finish_stores();
        __syncthreads();
        if (threadIdx.x == 0) {
            publish_writes();
            atomicAdd(counters + parent_counter, 1);
        }
    }
}

// LEAF_LANES threads for each leaf, which all factor its pivots and share its rows.
template <class T>
__global__ void __launch_bounds__(THREADS)
    factor_leaves(const linked_supernode *leaves, int64_t count, factor_memory memory) {
    int64_t index = (blockIdx.x * int64_t(THREADS) + threadIdx.x) / LEAF_LANES;
    supernode own = leaves[index < count ? index : 0].shape;
    if (index >= count) own.width = own.height = 0;
    for (int64_t member = blockIdx.y; member < memory.members; member += gridDim.y) {
        T *panel = (T *)memory.factor + member * memory.factor_size + own.panel;
        corner<T, LEAF_WIDTH> square;
#pragma unroll
        for (int j = 0; j < LEAF_WIDTH; j++)
#pragma unroll
            for (int i = j; i < LEAF_WIDTH; i++)
                square.l[i][j] = i < own.width ? panel[i + int64_t(j) * own.leading] : i == j;
        square.factor();
        __syncwarp();
        for (int row = threadIdx.x % LEAF_LANES; row < own.height; row += LEAF_LANES) {
            T x[LEAF_WIDTH];
#pragma unroll
            for (int j = 0; j < LEAF_WIDTH; j++)
                x[j] = j < own.width ? panel[row + int64_t(j) * own.leading] : 0;
            square.divide(x);
#pragma unroll
            for (int j = 0; j < LEAF_WIDTH; j++)
                if (j < own.width && row >= j) panel[row + int64_t(j) * own.leading] = x[j];
        }
    }
}

constexpr int PATCH = 3; // a thread sums this many rows and columns of a target

template <class T>
__device__ __forceinline__ void add_source(T (&sums)[PATCH][PATCH], assembly_source source,
                                           const int (&rows)[PATCH], const int (&columns)[PATCH],
                                           const T *factor, const T *contributions) {
    if (!source.width) {
#pragma unroll
        for (int c = 0; c < PATCH; c++)
#pragma unroll
            for (int r = 0; r < PATCH; r++)
                sums[r][c] +=
                    contributions[source.offset + rows[r] + int64_t(columns[c]) * source.leading];
    }
    for (int first = 0; first < source.width; first += PATCH) {
        T left[PATCH][PATCH], right[PATCH][PATCH];
#pragma unroll
        for (int w = 0; w < PATCH; w++) {
            const T *column = factor + source.offset + int64_t(first + w) * source.leading;
#pragma unroll
            for (int i = 0; i < PATCH; i++) {
                left[w][i] = first + w < source.width ? column[rows[i]] : 0;
                right[w][i] = first + w < source.width ? column[columns[i] - source.back] : 0;
            }
        }
#pragma unroll
        for (int w = 0; w < PATCH; w++)
#pragma unroll
            for (int c = 0; c < PATCH; c++)
#pragma unroll
                for (int r = 0; r < PATCH; r++)
                    sums[r][c] += update_operand(left[w][r]) * right[w][c];
    }
}

// Extend-add from the roots of a phase into later ones: target += the sum of its sources. The first
// `busy` targets have a block of threads each, and the rest a team.
//
// A target is covered by `down` x `across` threads, a group. Thread (p, q) of a group sums the
// elements (p + i down, q + j across), for i and j below PATCH. Group g takes the sources g,
// g + groups and so on. Last, each element adds up the groups' sums, in order, from shared memory.
template <class T>
__global__ void __launch_bounds__(SUM_THREADS)
    assemble_blocks(const assembly_target *targets, int64_t busy, int64_t count,
                    const assembly_source *sources, factor_memory memory) {
    __shared__ T all_sums[PATCH * PATCH][SUM_THREADS + 1];
    int threads = blockIdx.x < busy ? SUM_THREADS : TEAM, own = threadIdx.x % threads;
    int64_t index = blockIdx.x < busy
                        ? blockIdx.x
                        : busy + (blockIdx.x - busy) * (SUM_THREADS / TEAM) + threadIdx.x / TEAM;
    assembly_target target = targets[index < count ? index : 0];
    int down = (target.height + PATCH - 1) / PATCH, across = (target.width + PATCH - 1) / PATCH;
    int patches = down * across, groups = threads / patches, patch = own % patches;
    int rows[PATCH], columns[PATCH];
#pragma unroll
    for (int i = 0; i < PATCH; i++) {
        rows[i] = min(patch % down + i * down, target.height - 1);
        columns[i] = min(patch / down + i * across, target.width - 1);
    }
    int end = index < count && own < groups * patches ? target.source_count : 0;
    sources += target.first_source;

    for (int64_t member = blockIdx.y; member < memory.members; member += gridDim.y) {
        T *factor = (T *)memory.factor + member * memory.factor_size;
        const T *contributions =
            (const T *)memory.contributions + member * memory.contributions_size;
        T sums[PATCH][PATCH] = {};
        assembly_source next = sources[min(own / patches, target.source_count - 1)];
        for (int s = own / patches; s < end; s += groups) {
            assembly_source source = next;
            if (s + groups < end) next = sources[s + groups];
            add_source(sums, source, rows, columns, factor, contributions);
        }
        __syncthreads();
#pragma unroll
        for (int e = 0; e < PATCH * PATCH; e++)
            all_sums[e][threadIdx.x] = sums[e % PATCH][e / PATCH];
        __syncthreads();
        for (int e = own; e < target.height * target.width && index < count; e += threads) {
            int r = e % target.height, c = e / target.height;
            if (target.is_diagonal && r < c) continue;
            const T *parts = &all_sums[r / down + c / across * PATCH]
                                      [threadIdx.x - own + r % down + c % across * down];
            T sum = 0;
            for (int group = 0; group < groups; group++) sum += parts[group * patches];
            factor[target.offset + r + int64_t(c) * target.leading] += sum;
        }
    }
}
