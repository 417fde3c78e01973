// Cholesky factors of small matrices, held in registers. Both kernels think in terms of the lower
// triangle; the upper is the same with rows and columns exchanged. The other is never touched.
#include "linalg/kernels/batch.cuh"

__device__ constexpr int packed(int i, int j) { return i * (i + 1) / 2 + j; }

// A triangle fills only parts of the cache's sectors, and a store to one that has been evicted
// since the load must read it again. So what is finished is marked to be evicted first.
template <class T> __device__ void store_for_good(T *at, T value) {
#ifdef AW_CUDA
    __stcs(at, value);
#else
    *at = value;
#endif
}

// A thread for each member. The block moves its members through shared memory, a few at a time with
// a thread for each element, so that memory sees long runs. It has more threads than members, to be
// done with them while the cache still holds them.
template <class T, int N, int Threads, int Members>
__global__ void __launch_bounds__(Threads)
    factor_by_thread(batch<T> a, int64_t first, int64_t count, bool is_upper, int32_t *info) {
    constexpr int elements = packed(N, 0), together = Threads / elements;
    constexpr int steps = (Members + together - 1) / together;
    __shared__ T staged[Members][elements | 1];
    __shared__ T *starts[Members];
    first += int64_t(blockIdx.x) * Members;
    int present = members_from(first, count, Members), own = threadIdx.x;
    if (own < present) starts[own] = a[first + own];

    // The element that this thread moves, counted in the order of memory.
    int row = own % elements, column = 0;
    while (row >= (is_upper ? column + 1 : N - column)) row -= is_upper ? ++column : N - column++;
    if (!is_upper) row += column;
    int slot = is_upper ? packed(column, row) : packed(row, column);
    int64_t offset = row + column * a.leading;
    int first_moved = own < together * elements ? own / elements : present;
    __syncthreads();

    T values[steps];
#pragma unroll
    for (int k = 0, member = first_moved; k < steps; k++, member += together)
        if (member < present) values[k] = starts[member][offset];
#pragma unroll
    for (int k = 0, member = first_moved; k < steps; k++, member += together)
        if (member < present) staged[member][slot] = values[k];
    __syncthreads();

    if (own < present) {
        T l[elements];
        int bad = 0;
#pragma unroll
        for (int e = 0; e < elements; e++) l[e] = staged[own][e];
#pragma unroll
        for (int j = 0; j < N; j++) {
            if (!is_good_pivot(l[packed(j, j)]) && !bad) bad = j + 1;
            T inverse = rsqrt(l[packed(j, j)]);
            l[packed(j, j)] = sqrt(l[packed(j, j)]);
#pragma unroll
            for (int i = j + 1; i < N; i++) {
                l[packed(i, j)] *= inverse;
#pragma unroll
                for (int k = j + 1; k <= i; k++)
                    l[packed(i, k)] -= l[packed(i, j)] * l[packed(k, j)];
            }
        }
#pragma unroll
        for (int e = 0; e < elements; e++) staged[own][e] = l[e];
        if (info) info[first + own] = bad;
    }
    __syncthreads();

#pragma unroll 8
    for (int member = first_moved; member < present; member += together)
        store_for_good(&starts[member][offset], staged[member][slot]);
}

// Side x Side threads for each member. A thread holds every Side-th row and column, so all have
// work until the last few columns. A step shares one column and subtracts its outer product over
// the pivot; square roots come at the end, outside the chain of steps. The size may be less than
// Side x Tiles.
template <class T, int Side, int Tiles, int Members>
__global__ void __launch_bounds__(Side *Side *Members, 2)
    factor_by_tiles(batch<T> a, int64_t first, int64_t count, bool is_upper, int32_t *info, int n) {
    constexpr int size = Side * Tiles;
    // Steps use the two columns in turn, so that each needs only one barrier.
    __shared__ T all_columns[Members][2][size + 2], all_roots[Members][size];
    auto meet = [] { Side *Side <= AW_WARP_SIZE ? __syncwarp() : __syncthreads(); };
    int member = threadIdx.x / (Side * Side), fast = threadIdx.x % Side,
        slow = threadIdx.x / Side % Side;
    int64_t index = first + int64_t(blockIdx.x) * Members + member;
    int own_row = is_upper ? slow : fast, own_column = is_upper ? fast : slow;
    int rows = index < count ? n : 0; // a member that is not there goes through the motions
    int64_t down = is_upper ? a.leading : 1, across = is_upper ? 1 : a.leading;
    T *corner = rows ? a[index] + own_row * down + own_column * across : nullptr;
    T *roots = all_roots[member];

    auto exists = [&](int r, int c) {
        return own_row + r * Side < rows && (r > c || own_row >= own_column);
    };
    T cells[packed(Tiles, 0)];
#pragma unroll
    for (int c = 0; c < Tiles; c++)
#pragma unroll
        for (int r = c; r < Tiles; r++)
            cells[packed(r, c)] = exists(r, c) ? corner[(r * down + c * across) * Side] : 0;
    // A large diagonal would round away each small update, so it joins only their sum.
    const bool has_diagonal = own_row == own_column;
    if (has_diagonal) {
#pragma unroll
        for (int c = 0; c < Tiles; c++) {
            roots[own_column + c * Side] = cells[packed(c, c)];
            cells[packed(c, c)] = 0;
        }
    }

    int bad = 0;
#pragma unroll
    for (int tile = 0; tile < Tiles; tile++) {
#pragma unroll 1
        for (int step = 0; step < Side && tile * Side + step < n; step++) {
            int j = tile * Side + step;
            T *column = all_columns[member][step % 2];
            if (own_column == step) {
                if (has_diagonal) cells[packed(tile, tile)] += roots[j];
#pragma unroll
                for (int r = tile; r < Tiles; r++)
                    column[own_row + r * Side] = cells[packed(r, tile)];
            }
            meet();
            T pivot = rows ? column[j] : 1, inverse = 1 / pivot;
            if (!is_good_pivot(pivot) && !bad) bad = j + 1;
            if (own_row == 0 && own_column == 0) roots[j] = pivot;
            T left[Tiles];
#pragma unroll
            for (int r = tile; r < Tiles; r++) left[r] = column[own_row + r * Side];
#pragma unroll
            for (int c = tile; c < Tiles; c++) {
                if (c == tile && own_column <= step) continue;
                T right = column[own_column + c * Side] * inverse;
#pragma unroll
                for (int r = c; r < Tiles; r++) cells[packed(r, c)] -= left[r] * right;
            }
        }
    }
    meet();
    for (int j = fast + slow * Side; j < n; j += Side * Side) roots[j] = sqrt(roots[j]);
    meet();

#pragma unroll
    for (int c = 0; c < Tiles; c++) {
        if (own_column + c * Side >= rows) break;
        T root = roots[own_column + c * Side], inverse = 1 / root;
#pragma unroll
        for (int r = c; r < Tiles; r++) {
            bool is_diagonal = r == c && own_row == own_column;
            if (exists(r, c))
                store_for_good(&corner[(r * down + c * across) * Side],
                               is_diagonal ? root : cells[packed(r, c)] * inverse);
        }
    }
    if (info && rows && fast == 0 && slow == 0) info[index] = bad;
}
