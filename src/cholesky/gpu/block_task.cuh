// One task's steps in a solve for a block of right-hand sides, whose rows are W apart in memory.
#include "cholesky/gpu/block_sums.cuh"

// A tile on the diagonal, as the squares of its lower triangle. The unknowns of a square on the
// diagonal are found by substitution, and the other squares are applied as products.
template <class T> struct diagonal_squares {
    static constexpr int SIDE = TILE / SQUARE;
    T squares[SIDE * (SIDE + 1) / 2][SQUARE * SQUARE];
    T inverses[TILE]; // of the pivots, and 1 past them

    __device__ static int number_of(int row, int column) { return row * (row + 1) / 2 + column; }

    // Of the factor by which unknown k enters unknown i. The twist keeps a quad on different banks.
    __device__ static int place_of(int i, int k) { return k * SQUARE + (i ^ k % 4 * 4); }

    template <bool IsForward, class S>
    __device__ __forceinline__ void load(const S *corner, int64_t leading, int rows, int pivots) {
        constexpr int HALF = SQUARE / 2;
        int own = threadIdx.x % TILE, row = threadIdx.x % SQUARE, column = threadIdx.x / SQUARE;
        S pivot = own < pivots ? corner[own * (leading + 1)] : 1, cells[2 * SIDE][SIDE] = {};
#pragma unroll
        for (int c = 0; c < 2 * SIDE; c++) {
            if (c % 2 == 0 && c * HALF >= pivots) break;
            const S *at = opaque_address(corner + row + (column + c * HALF) * leading);
            int count = column + c * HALF < pivots ? rows - row : 0;
#pragma unroll
            for (int r = c / 2; r < SIDE; r++)
                if (r * SQUARE < count) cells[c][r] = at[r * SQUARE];
        }
#pragma unroll
        for (int c = 0; c < 2 * SIDE; c++) {
            if (c % 2 == 0 && c * HALF >= pivots) break;
            int k = column + c % 2 * HALF, place = IsForward ? place_of(row, k) : place_of(k, row);
#pragma unroll
            for (int r = c / 2; r < SIDE; r++) squares[number_of(r, c / 2)][place] = cells[c][r];
        }
        if (threadIdx.x < TILE) inverses[own] = 1 / T(pivot);
    }

    // Solves for one column of the rows of a square, in place.
    template <bool IsForward>
    __device__ __forceinline__ void solve(int square, int pivots, T *column) const {
        const T *factors = squares[number_of(square, square)];
        int top = square * SQUARE;
        T x[SQUARE];
#pragma unroll
        for (int i = 0; i < SQUARE; i++) x[i] = column[i * KNOWN_PITCH];
        auto eliminate = [&](int first, int end) {
#pragma unroll
            for (int step = first; step < end; step++) {
                int k = IsForward ? step : SQUARE - 1 - step;
                x[k] *= inverses[top + k];
#pragma unroll
                for (int later = step + 1; later < SQUARE; later++) {
                    int i = IsForward ? later : SQUARE - 1 - later;
                    x[i] -= factors[place_of(i, k)] * x[k];
                }
            }
        };
        if (IsForward || top + SQUARE / 2 < pivots) eliminate(0, SQUARE / 2);
        if (!IsForward || top + SQUARE / 2 < pivots) eliminate(SQUARE / 2, SQUARE);
#pragma unroll
        for (int i = 0; i < SQUARE; i++) column[i * KNOWN_PITCH] = x[i];
    }
};

template <class T> struct alignas(16) block_shared {
    diagonal_squares<T> diagonal;
    T known[TILE * KNOWN_PITCH];
    int32_t pivot_rows[TILE];
};

template <class T, int W> struct block_task {
    block_shared<T> &shared;
    block_sums<T> sums;

    using row_part = number_pair<T>[2]; // a thread's

    __device__ T *known_row(int row) const { return shared.known + row * KNOWN_PITCH; }

    // Null stands for zeros.
    __device__ __forceinline__ static void load_row(row_part &to, const T *row) {
#pragma unroll
        for (int pair = 0; pair < 2; pair++)
            if (row) to[pair].template load<(W > 1)>(row + block_sums<T>::column(pair) % W);
    }

    template <int N>
    __device__ __forceinline__ static void await_rows(row_part (&found)[N],
                                                      const T *const (&rows)[N]) {
        for (unsigned polls = 0;; keep_waiting(polls)) {
            bool is_missing = false;
#pragma unroll
            for (int i = 0; i < N; i++) load_row(found[i], rows[i]);
#pragma unroll
            for (int i = 0; i < 4 * N; i++)
                is_missing |= found[i / 4][i / 2 % 2].at[i % 2].is_missing();
            if (!is_missing) return;
        }
    }

    __device__ __forceinline__ static void publish(T *row, int column, const T *pair) {
        if (column < W) number_pair<T>::template publish<(W > 1)>(row + column, pair[0], pair[1]);
    }

    // The thread's rows are these of `given`, or zeros for -1.
    __device__ __forceinline__ void start_from(const T *given, const int (&numbers)[2]) {
#pragma unroll
        for (int r = 0; r < 2; r++) {
            row_part found = {};
            load_row(found, numbers[r] < 0 ? nullptr : given + int64_t(numbers[r]) * W);
#pragma unroll
            for (int i = 0; i < 4; i++) sums.at[r][i / 2][i % 2] = found[i / 2].at[i % 2].number;
            if (quad_lane() == 0) shared.pivot_rows[sums.row(r)] = numbers[r];
        }
    }

    // They are for the thread's two rows in turn.
    template <int N> __device__ __forceinline__ void add_rows(const T *const (&rows)[N]) {
        row_part found[N] = {};
        await_rows(found, rows);
#pragma unroll
        for (int i = 0; i < 4 * N; i++)
            sums.at[i / 4 % 2][i / 2 % 2][i % 2] += found[i / 4][i / 2 % 2].at[i % 2].number;
    }

    // The sums lose `left` times a tile's rows, of which these are the thread's.
    __device__ __forceinline__ void subtract(const left_operand<T> &left, const T *const (&rows)[2],
                                             int depth) {
        row_part found[2] = {};
        await_rows(found, rows);
#pragma unroll
        for (int i = 0; i < 8; i++)
            known_row(sums.row(i / 4))[sums.column(i / 2 % 2) + i % 2] =
                found[i / 4][i / 2 % 2].at[i % 2].number;
        __syncthreads();
#pragma unroll
        for (int square = 0; square < TILE / SQUARE; square++)
            if (square * SQUARE < depth) sums.subtract(left.at[square], known_row(square * SQUARE));
        __syncthreads();
    }

    // Solves with the tile on the diagonal. It calls finish(row, column, pair) for the rows of each
    // square that has pivots, and leaves the others in the sums.
    template <bool IsForward, class Finish>
    __device__ __forceinline__ void substitute(int pivots, Finish finish) {
        const diagonal_squares<T> &diagonal = shared.diagonal;
        int count = (pivots + SQUARE - 1) / SQUARE;
#pragma unroll 1
        for (int done = 0; done < count; done++) {
            int square = IsForward ? done : count - 1 - done;
            T *solved = known_row(square * SQUARE), left[2][SQUARE / 4];
#pragma unroll
            for (int i = 0; i < 8; i++)
                if (sums.row(i / 4) / SQUARE == square)
                    known_row(sums.row(i / 4))[sums.column(i / 2 % 2) + i % 2] =
                        sums.at[i / 4][i / 2 % 2][i % 2];
            __syncthreads();
            if (int(threadIdx.x) / RHS_BLOCK == 2 * square)
                diagonal.template solve<IsForward>(square, pivots,
                                                   solved + threadIdx.x % RHS_BLOCK);
#pragma unroll
            for (int i = 0; i < 2 * SQUARE / 4; i++) {
                // Rows that are solved already may take any factors.
                int row = sums.row(i % 2), own = row / SQUARE, k = i / 2 * 4 + quad_lane();
                int number = diagonal.number_of(max(own, square), min(own, square));
                left[i % 2][i / 2] = diagonal.squares[number][diagonal.place_of(row % SQUARE, k)];
            }
            __syncthreads();
            int row = square * SQUARE + threadIdx.x / (RHS_BLOCK / 2);
            int column = 2 * threadIdx.x % RHS_BLOCK;
            sums.subtract(left, solved);
            finish(row, column, known_row(row) + column);
        }
    }
};
