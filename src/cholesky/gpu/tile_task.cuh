// The steps that make one tile of a frontal matrix. cholesky_factor.cu has the equations.
#include "cholesky/gpu/left_product.cuh"

constexpr int HELD = SLABS * SLAB >= TILE ? TILE : TILE / 2; // columns of the tile on the diagonal
constexpr int PUBLISHED = 16;                                // columns at a time
constexpr int CHILDREN_TOGETHER = 16; // whose tables are in shared memory at once

// It has a name because NVRTC before 12.8 loses the members of an unnamed struct in a union.
struct child_tables {
    child children[CHILDREN_TOGETHER];
    int32_t rows[CHILDREN_TOGETHER][2 * TILE]; // for a child's rows, then its columns
    bool is_used[CHILDREN_TOGETHER][4];        // for each 32 of those
};

template <class T> struct alignas(16) tile_shared {
    union {
        T slabs[SLABS * SLAB * PITCH];
        child_tables tables;
    };
    T unsolved[STEP * PITCH], solved[2][STEP * PITCH], inverses[TILE];
    int seen;
};

// What L S L' needs besides.
template <class T> struct signed_shared {
    pivot_bounds<T> bounds[TILE];
    four_signs of_pivots[TILE / 4], of_left[SIGNED_DEPTH / 4];
};

template <class T, bool IsSigned> struct tile_task {
    tile_shared<T> &shared;
    signed_shared<T> *signs; // these two are null for Cholesky
    pivot_rule *rules;       // for the tile's columns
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

    // Most fronts are much smaller than a tile, so the whole block skips the columns past them.
    __device__ __forceinline__ void load() {
        const T *own = in_panel(first_row + cells.row(0), first_column);
        cells = {};
#pragma unroll
        for (int c = 0; c < 8; c++) {
            if (c % 2 == 0 && 8 * c >= pivots()) break;
            const T *column = opaque_address(own + int64_t(cells.column(c)) * leading);
            int count = cells.column(c) < pivots() ? rows() - cells.row(0) : 0;
#pragma unroll
            for (int r = 0; r < 4; r++)
                if (16 * r < count) cells(r, c) = load_once(column + 16 * r);
        }
        if (!IsSigned || threadIdx.x >= TILE) return;
        ((unsigned char *)signs->of_pivots)[threadIdx.x] = 0;
        if (is_diagonal()) signs->bounds[threadIdx.x] = bounds_of<T>(rules, threadIdx.x, pivots());
    }

    __device__ __forceinline__ void extend_add(int index) {
        const bool *is_used = shared.tables.is_used[index];
        if (!((is_used[0] | is_used[1]) & (is_used[2] | is_used[3]))) return;
        const T *contribution = contributions + shared.tables.children[index].contribution;
        const int32_t *places = shared.tables.rows[index];
        int order = shared.tables.children[index].order;
#pragma unroll
        for (int c = 0; c < 8; c++) {
            int j = places[TILE + cells.column(c)], first = j < 0 ? order : j;
            const T *column = opaque_address(contribution + PACKED_COLUMN(j, order));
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
            for (int c = 0; c < count; c++) {
                bool is_used = __any_sync(AW_FULL_MASK, shared.tables.rows[c][threadIdx.x] >= 0);
                if (threadIdx.x % 32 == 0) shared.tables.is_used[c][threadIdx.x / 32] = is_used;
            }
            if (threadIdx.x == 0) await_counter(children_done, own.awaited);
            __syncthreads();
            for (int c = 0; c < count; c++) extend_add(c);
            __syncthreads();
        }
    }

    // Gives how many columns are finished in the rows of `Tiles` tiles on the diagonal, and in
    // `row`, once that is more than `known`.
    template <int Tiles> __device__ __forceinline__ int await_columns(int row, int known) {
        if (threadIdx.x == 0) {
            int seen = await_counter(progress + row / TILE, known + 1);
            for (int t = 0; t < Tiles && row != first_column; t++)
                seen = min(seen, await_counter(progress + first_column / TILE + t, known + 1));
            shared.seen = seen;
        }
        __syncthreads();
        return shared.seen;
    }

    // This tile, and for a pair the next, lose their products over the columns from `done` up to
    // `depth`, as those are finished.
    template <int Tiles>
    __device__ __forceinline__ void subtract_left(tile<T> *sums, int done, int depth) {
        if (done >= depth) return;
        left_product<T, Tiles> product = {shared.slabs, leading, columns(),
                                          Tiles == 1 && is_diagonal()};
#pragma unroll
        for (int s = 0; s <= Tiles; s++) {
            int row = s ? first_column + (s - 1) * TILE : first_row;
            product.operands[s].start_at(in_panel(row, done), leading,
                                         Tiles > 1 ? TILE : height - row);
        }
        for (int end; done < depth; done = end) {
            end = min(depth, await_columns<Tiles>(first_row, done));
            column_signs<T, IsSigned> of_columns = {};
            if (IsSigned) {
                end = min(end, done + SIGNED_DEPTH);
                of_columns = {signs->of_left, in_panel(done, done)};
            }
            product.subtract_from(sums, end - done, of_columns);
        }
    }

    __device__ T *diagonal_column(int column) const {
        return shared.slabs + (HELD < TILE ? column % HELD : column) * PITCH;
    }

    // Brings in more finished columns of the tile on the diagonal, and gives their count so far.
    __device__ __forceinline__ int fetch_diagonal(int known) {
        int end = await_columns<0>(first_column, first_column + known) - first_column;
        end = min(end, known / HELD * HELD + HELD);
        slab_copy<T> copy;
        copy.start_at(in_panel(first_column, first_column + known), leading, columns());
#pragma unroll 1
        for (int column = known; column < end; column += SLAB) {
            copy.begin(diagonal_column(column), leading, end - column);
            copy.end(diagonal_column(column));
        }
        close_slabs();
        await_slabs();
        int own = threadIdx.x;
        if (own >= known && own < end) {
            T root = diagonal_column(own)[own];
            shared.inverses[own] = 1 / (IsSigned ? T(fabs(root)) : root);
            if (IsSigned) ((unsigned char *)signs->of_pivots)[own] = sign_byte(root);
        }
        return end;
    }

    __device__ four_signs signs_from(int first) const {
        return IsSigned ? signs->of_pivots[first / STEP] : 0;
    }

    // A thread for each row. On the diagonal each works out the pivots for itself, which is faster
    // than passing them round.
    __device__ __forceinline__ void solve_row(int first) {
        int row = threadIdx.x;
        int count = row >= rows() ? 0 : min(pivots(), is_diagonal() ? row + 1 : TILE) - first;
        T x[STEP];
        corner<T, STEP> square;
        const T *from = (is_diagonal() ? shared.unsolved : diagonal_column(first)) + first;
#pragma unroll
        for (int j = 0; j < STEP; j++) {
            x[j] = shared.unsolved[j * PITCH + row];
#pragma unroll
            for (int i = j; i < STEP; i++) square.l[i][j] = from[j * PITCH + i];
        }
        if (is_diagonal() && IsSigned) {
            square.factor_signed(signs->bounds + first, pivots() - first);
            if (row == 0) signs->of_pivots[first / STEP] = square.signs;
        } else if (is_diagonal()) {
            square.factor();
        } else {
            square.signs = signs_from(first);
#pragma unroll
            for (int j = 0; j < STEP; j++) square.inverses[j] = shared.inverses[first + j];
        }
        square.divide(x);
        if (IsSigned && is_diagonal()) square.settle_pivot(x, row - first, rules + first);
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
    // So in step s, the stores up to s - 2 are behind a barrier. When those complete 16 columns, in
    // the second step of the next, they are published, and the tiles that wait for it keep pace.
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
                else if (first > STEP && first % PUBLISHED == STEP && height > TILE)
                    publish_columns(first - STEP);
                if (threadIdx.x >= TILE && first) store_solved(first - STEP);
                if (first % PUBLISHED == 0) finish_stores();
                __syncthreads();
                const T *right = is_diagonal() ? solved(first) : diagonal_column(first);
                cells.subtract(solved(first), right, c, columns(), signs_from(first));
            }
        }
        if (threadIdx.x >= TILE) store_solved((pivots() - 1) / STEP * STEP);
        if (height <= TILE) return;
        finish_stores();
        __syncthreads();
        publish_columns(pivots());
    }

    __device__ __forceinline__ void store_contribution(int64_t offset, bool is_packed) {
        int order = height - width;
        T *own = contributions + offset + (first_row + cells.row(0) - width);
#pragma unroll
        for (int c = 0; c < 8; c++) {
            int group = first_column + c / 2 * 16;
            if (group >= height || group + 16 <= width) continue;
            int j = first_column + cells.column(c), i = first_row + cells.row(0);
            T *column = opaque_address(
                own + (is_packed ? PACKED_COLUMN(j - width, order) : int64_t(j - width) * order));
            unsigned count = j >= width && j < height ? height - j : 0;
#pragma unroll
            for (int r = 0; r < 4; r++)
                if (unsigned(i + 16 * r - j) < count) column[16 * r] = cells(r, c);
        }
    }
};
