// Selected inversion, as inversion_tables.cuh describes it. Nearly every step is a matrix product
// within a supernode. A step says what its operands are, and by_tiles or by_strips multiplies them.
#include "cholesky/inverse/inversion_tables.cuh"

__device__ inline int64_t first_thread() { return int64_t(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ inline int64_t all_threads() { return int64_t(gridDim.x) * blockDim.x; }

// One member's L, W and Z in one supernode.
template <class T> struct panels {
    typedef T real;
    const T *all_l;
    T *all_w, *all_z;
    int64_t start, leading;
    int width, height;

    __device__ panels(const inversion_tables &tables, const supernode &of, int64_t member)
        : all_l((const T *)tables.l), all_w((T *)tables.w), all_z((T *)tables.z),
          start(member * tables.factor_size + of.panel), leading(of.leading), width(of.width),
          height(of.height) {}

    __device__ T l(int i, int j) const { return all_l[start + i + j * leading]; }
    __device__ T &w(int i, int j) const { return all_w[start + i + j * leading]; }
    __device__ T &z(int i, int j) const { return all_z[start + i + j * leading]; }
    __device__ T lower_w(int i, int j) const { return i >= j ? w(i, j) : T(0); }
};

// A thread for each column of L inverts its part of a triangle on the diagonal.
template <class T>
__global__ void invert_triangles(inversion_tables tables, const int32_t *supernode_at,
                                 int64_t size) {
    for (int64_t index = first_thread(); index < size * tables.members; index += all_threads()) {
        int position = int(index % size);
        const supernode &of = tables.supernodes[supernode_at[position]];
        panels<T> in(tables, of, index / size);
        int j = position - of.first, end = min(j - j % FIRST_SPAN + FIRST_SPAN, in.width);
        for (int i = j; i < end; i++) {
            T sum = i == j;
            for (int k = j; k < i; k++) sum -= in.l(i, k) * in.w(k, j);
            in.w(i, j) = sum / in.l(i, i);
        }
    }
}

// A step stores, for each (i, j) of a piece, the sum of left(i, k) right(k, j) over its range of k.
template <class T> struct step : panels<T> {
    int first_k, end_k;

    __device__ step(const inversion_tables &tables, const piece &part, int64_t member)
        : panels<T>(tables, tables.supernodes[part.supernode], member) {}

    // Whether neighbours along k are neighbours in memory, around left(i, k).
    __device__ bool left_runs_along_k(int, int) const { return false; }
};

// Joining two triangles of order `span` takes W21 = -W22 (L21 W11). Z holds the inner product.
template <class T> struct begin_join : step<T> {
    __device__ begin_join(const inversion_tables &tables, const piece &part, int64_t member,
                          int span)
        : step<T>(tables, part, member) {
        this->first_k = part.column, this->end_k = part.row & -span;
    }
    __device__ T left(int i, int k) const { return this->l(i, k); }
    __device__ T right(int k, int j) const { return this->lower_w(k, j); }
    __device__ void store(int i, int j, T sum) const { this->z(i, j) = sum; }
};

template <class T> struct end_join : step<T> {
    __device__ end_join(const inversion_tables &tables, const piece &part, int64_t member, int span)
        : step<T>(tables, part, member) {
        this->first_k = part.row & -span, this->end_k = part.row + part.height;
    }
    __device__ T left(int i, int k) const { return this->lower_w(i, k); }
    __device__ T right(int k, int j) const { return this->z(k, j); }
    __device__ void store(int i, int j, T sum) const { this->w(i, j) = -sum; }
};

// W(R) = -L(R, J) W(J)
template <class T> struct w_below : step<T> {
    __device__ w_below(const inversion_tables &tables, const piece &part, int64_t member, int)
        : step<T>(tables, part, member) {
        this->first_k = part.column, this->end_k = this->width;
    }
    __device__ T left(int i, int k) const { return this->l(i, k); }
    __device__ T right(int k, int j) const { return this->lower_w(k, j); }
    __device__ void store(int i, int j, T sum) const { this->w(i, j) = -sum; }
};

// Z(R, J) = Z(R, R) W(R)
template <class T> struct z_below : step<T> {
    const T *member_z;
    const ancestor *ancestors;
    const int32_t *owners, *ancestor_rows;

    __device__ z_below(const inversion_tables &tables, const piece &part, int64_t member, int)
        : step<T>(tables, part, member), member_z(this->all_z + member * tables.factor_size),
          ancestors(tables.ancestors + tables.first_ancestors[part.supernode]),
          owners(tables.owners + tables.supernodes[part.supernode].rows),
          ancestor_rows(tables.ancestor_rows) {
        this->first_k = this->width, this->end_k = this->height;
    }
    __device__ bool left_runs_along_k(int i, int k) const { return k > i; }
    __device__ T left(int i, int k) const {
        int row = max(i, k), column = min(i, k);
        const ancestor &owner = ancestors[owners[column]];
        return member_z[owner.panel + ancestor_rows[owner.rows + row] +
                        ancestor_rows[owner.rows + column] * owner.leading];
    }
    __device__ T right(int k, int j) const { return this->w(k, j); }
    __device__ void store(int i, int j, T sum) const { this->z(i, j) = sum; }
};

// Z(J, J) = W(J)' W(J) + W(R)' Z(R, J)
template <class T> struct z_pivots : step<T> {
    __device__ z_pivots(const inversion_tables &tables, const piece &part, int64_t member, int)
        : step<T>(tables, part, member) {
        this->first_k = part.row, this->end_k = this->height;
    }
    __device__ bool left_runs_along_k(int, int) const { return true; }
    __device__ T left(int i, int k) const { return this->lower_w(k, i); }
    __device__ T right(int k, int j) const {
        return k < this->width ? this->lower_w(k, j) : this->z(k, j);
    }
    __device__ void store(int i, int j, T sum) const { this->z(i, j) = sum; }
};

template <class Step>
__global__ void by_strips(inversion_tables tables, const piece *strips, int64_t count, int span) {
    typedef typename Step::real T;
    for (int64_t index = first_thread() / STRIP_ROWS; index < count * tables.members;
         index += all_threads() / STRIP_ROWS) {
        piece strip = strips[index % count];
        if (int(threadIdx.x % STRIP_ROWS) >= strip.height) continue;
        Step product(tables, strip, index / count, span);
        int i = strip.row + threadIdx.x % STRIP_ROWS;
        T sums[STRIP_COLUMNS] = {};
#pragma unroll 4
        for (int k = product.first_k; k < product.end_k; k++) {
            T left = product.left(i, k);
            for (int c = 0; c < STRIP_COLUMNS; c++)
                if (c < strip.width) sums[c] += left * product.right(k, strip.column + c);
        }
        for (int c = 0; c < STRIP_COLUMNS; c++)
            if (c < strip.width) product.store(i, strip.column + c, sums[c]);
    }
}

constexpr int DEPTH = 16;                               // of k, between barriers
constexpr int SHARE = DEPTH * TILE_SIZE / TILE_THREADS; // a thread's part of a slice
constexpr int APART = 16;                               // between the rows or columns of a thread
constexpr int SUMS = TILE_SIZE / APART;                 // that it has, each way
static_assert(APART * APART == TILE_THREADS, "the threads must cover a tile");

// DEPTH columns of a tile's left operand, or rows of its right one.
template <class T> using slice = T[DEPTH][TILE_SIZE + 1];

// Neighbouring threads read neighbouring elements, whichever way the operand is stored.
// `element` is asked only for lines below `lines` and depths below `depth`.
template <class T, class Element>
__device__ inline void load_slice(slice<T> &to, bool runs_along_k, int lines, int depth,
                                  Element element) {
    for (int n = 0; n < SHARE; n++) {
        int index = threadIdx.x + n * TILE_THREADS;
        int line = runs_along_k ? index / DEPTH : index % TILE_SIZE;
        int k = runs_along_k ? index % DEPTH : index / TILE_SIZE;
        to[k][line] = line < lines && k < depth ? element(line, k) : T(0);
    }
}

template <class Step>
__global__ void __launch_bounds__(TILE_THREADS)
    by_tiles(inversion_tables tables, const piece *tiles, int64_t count, int span) {
    typedef typename Step::real T;
    // Two of each take turns, so that one barrier a turn is enough.
    __shared__ slice<T> lefts[2], rights[2];
    int turn = 0, x = threadIdx.x % APART, y = threadIdx.x / APART;

    for (int64_t index = blockIdx.x; index < count * tables.members; index += gridDim.x) {
        piece tile = tiles[index % count];
        Step product(tables, tile, index / count, span);
        T sums[SUMS][SUMS] = {};
        for (int first = product.first_k; first < product.end_k; first += DEPTH, turn ^= 1) {
            int depth = product.end_k - first;
            load_slice<T>(lefts[turn], product.left_runs_along_k(tile.row, first), tile.height,
                          depth,
                          [&](int r, int k) { return product.left(tile.row + r, first + k); });
            load_slice<T>(rights[turn], true, tile.width, depth,
                          [&](int c, int k) { return product.right(first + k, tile.column + c); });
            __syncthreads();
            for (int k = 0; k < DEPTH; k++)
                for (int c = 0; c < SUMS; c++)
                    for (int r = 0; r < SUMS; r++)
                        sums[c][r] +=
                            lefts[turn][k][x + r * APART] * rights[turn][k][y + c * APART];
        }
        for (int c = 0; c < SUMS; c++)
            for (int r = 0; r < SUMS; r++)
                if (x + r * APART < tile.height && y + c * APART < tile.width)
                    product.store(tile.row + x + r * APART, tile.column + y + c * APART,
                                  sums[c][r]);
    }
}

template <class T, class Value>
__global__ void gather_inverse(inversion_tables tables, const int64_t *places, int64_t count,
                               Value *inverse, int64_t stride) {
    for (int64_t index = first_thread(); index < count * tables.members; index += all_threads()) {
        int64_t member = index / count, value = index % count;
        const T *z = (const T *)tables.z + member * tables.factor_size;
        inverse[member * stride + value] = z[places[value]];
    }
}
