// Selected inversion, as inversion_tables.cuh describes it. Nearly every step is a matrix product
// within a supernode. A step says what its operands are, and by_tiles or by_strips multiplies them.
#include "cholesky/gpu/tile.cuh"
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

    __device__ const T &l(int i, int j) const { return all_l[start + i + j * leading]; }
    __device__ T &w(int i, int j) const { return (all_w + (start + j * leading))[i]; }
    __device__ T &z(int i, int j) const { return (all_z + (start + j * leading))[i]; }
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

// A thread for each row of S W(J).
template <class T>
__global__ void sign_rows(inversion_tables tables, const int32_t *supernode_at, int64_t size) {
    for (int64_t index = first_thread(); index < size * tables.members; index += all_threads()) {
        int position = int(index % size);
        const supernode &of = tables.supernodes[supernode_at[position]];
        panels<T> in(tables, of, index / size);
        int i = position - of.first;
        T sign = in.l(i, i) < 0 ? -1 : 1, *row = (T *)tables.signed_w + in.start + i;
        for (int j = 0; j <= i; j++) row[j * in.leading] = sign * in.w(i, j);
    }
}

// A step stores, for each (i, j) of a piece, the sum of left(i, k) right(k, j) over its range of k.
// Those give addresses. Where W(J) is an operand, its part above the diagonal is not read.
template <class T> struct step : panels<T> {
    int first_k, end_k;

    __device__ step(const inversion_tables &tables, const piece &part, int64_t member)
        : panels<T>(tables, tables.supernodes[part.supernode], member) {}

    __device__ static bool has_left(int, int) { return true; }
    __device__ static bool has_right(int, int) { return true; }
};

// Joining two triangles of order `span` takes W21 = -W22 (L21 W11). Z holds the inner product.
template <class T> struct begin_join : step<T> {
    __device__ begin_join(const inversion_tables &tables, const piece &part, int64_t member,
                          int span)
        : step<T>(tables, part, member) {
        this->first_k = part.column, this->end_k = part.row & -span;
    }
    __device__ const T *left(int i, int k) const { return &this->l(i, k); }
    __device__ const T *right(int k, int j) const { return &this->w(k, j); }
    __device__ static bool has_right(int k, int j) { return k >= j; }
    __device__ void store(int i, int j, T sum) const { this->z(i, j) = sum; }
};

template <class T> struct end_join : step<T> {
    __device__ end_join(const inversion_tables &tables, const piece &part, int64_t member, int span)
        : step<T>(tables, part, member) {
        this->first_k = part.row & -span, this->end_k = part.row + part.height;
    }
    __device__ const T *left(int i, int k) const { return &this->w(i, k); }
    __device__ static bool has_left(int i, int k) { return i >= k; }
    __device__ const T *right(int k, int j) const { return &this->z(k, j); }
    __device__ void store(int i, int j, T sum) const { this->w(i, j) = -sum; }
};

// W(R) = -L(R, J) W(J)
template <class T> struct w_below : step<T> {
    __device__ w_below(const inversion_tables &tables, const piece &part, int64_t member, int)
        : step<T>(tables, part, member) {
        this->first_k = part.column, this->end_k = this->width;
    }
    __device__ const T *left(int i, int k) const { return &this->l(i, k); }
    __device__ const T *right(int k, int j) const { return &this->w(k, j); }
    __device__ static bool has_right(int k, int j) { return k >= j; }
    __device__ void store(int i, int j, T sum) const { this->w(i, j) = -sum; }
};

// Z(R, J) = Z(R, R) W(R)
template <class T> struct z_below : step<T> {
    const T *member_z;
    const ancestor_column *columns;
    const int32_t *ancestor_rows;

    __device__ z_below(const inversion_tables &tables, const piece &part, int64_t member, int)
        : step<T>(tables, part, member), member_z(this->all_z + member * tables.factor_size),
          columns(tables.ancestors.columns + tables.supernodes[part.supernode].rows),
          ancestor_rows(tables.ancestors.rows) {
        this->first_k = this->width, this->end_k = this->height;
    }
    __device__ const T *left(int i, int k) const {
        ancestor_column column = columns[min(i, k)];
        return member_z + column.start + ancestor_rows[column.rows + max(i, k)];
    }
    __device__ const T *right(int k, int j) const { return &this->w(k, j); }
    __device__ void store(int i, int j, T sum) const { this->z(i, j) = sum; }
};

// Z(J, J) = W(J)' S W(J) + W(R)' Z(R, J)
template <class T> struct z_pivots : step<T> {
    const T *signed_w;

    __device__ z_pivots(const inversion_tables &tables, const piece &part, int64_t member, int)
        : step<T>(tables, part, member), signed_w((const T *)tables.signed_w) {
        this->first_k = part.row, this->end_k = this->height;
    }
    __device__ const T *left(int i, int k) const { return &this->w(k, i); }
    __device__ static bool has_left(int i, int k) { return k >= i; }
    __device__ const T *right(int k, int j) const {
        return (k < this->width ? signed_w : this->all_z) + k + (this->start + j * this->leading);
    }
    __device__ static bool has_right(int k, int j) { return k >= j; }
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
            T left = product.has_left(i, k) ? *product.left(i, k) : 0;
            for (int c = 0; c < STRIP_COLUMNS; c++)
                if (c < strip.width && product.has_right(k, strip.column + c))
                    sums[c] += left * *product.right(k, strip.column + c);
        }
        for (int c = 0; c < STRIP_COLUMNS; c++)
            if (c < strip.width) product.store(i, strip.column + c, sums[c]);
    }
}

// A slab of the left operand and one of the right for each tile, on their way to shared memory an
// element at a time. A quad takes neighbours in depth and a warp neighbouring lines, which fills
// whole sectors whichever way an operand is stored.
template <class Step, int Tiles> struct operands {
    typedef typename Step::real T;
#if defined(HAS_ASYNC_COPY) || defined(AW_CPU)
    static constexpr int DEPTH = Tiles == 1 ? 16 : 12;
#else
    static constexpr int DEPTH = 8; // two blocks fit in 64 KiB
#endif
    static constexpr int SIZE = DEPTH * PITCH;
    static constexpr int SHARE = DEPTH * TILE / THREADS; // a thread's elements of one slab

    const Step &product;
    piece part;
    copies<T, 1, (1 + Tiles) * SHARE> elements;

    __device__ static int line(int n) { return threadIdx.x / 4 + n % 2 * (THREADS / 4); }
    __device__ static int depth(int n) { return threadIdx.x % 4 + n % SHARE / 2 * 4; }
    __device__ static T *place(T *slabs, int n) {
        return slabs + n / SHARE * SIZE + depth(n) * PITCH + line(n);
    }

    __device__ __forceinline__ void fetch(T *slabs, int first) {
        // These may take lookups, which then have no branch to wait behind.
        const T *lefts[SHARE];
#pragma unroll
        for (int n = 0; n < SHARE; n++)
            lefts[n] = product.left(part.row + min(line(n), part.height - 1),
                                    min(first + depth(n), product.end_k - 1));
#pragma unroll
        for (int n = 0; n < (1 + Tiles) * SHARE; n++) {
            int k = first + depth(n), column = (n / SHARE - 1) * TILE + line(n);
            const T *from = n < SHARE ? lefts[n] : product.right(k, part.column + column);
            bool exists = n < SHARE
                              ? (line(n) < part.height) & product.has_left(part.row + line(n), k)
                              : (column < part.width) & product.has_right(k, part.column + column);
            elements.begin(n, place(slabs, n), from, exists & (k < product.end_k));
        }
        close_slabs();
    }

    __device__ __forceinline__ void await(T *slabs) {
#pragma unroll
        for (int n = 0; n < (1 + Tiles) * SHARE; n++) elements.end(n, place(slabs, n));
        await_slabs();
    }
};

// A piece has up to `Tiles` of them side by side.
template <class Step, int Tiles>
__global__ void TASK_BOUNDS(Tiles == 1 ? 3 : 2, Tiles == 1 ? 2 : 1)
    by_tiles(inversion_tables tables, const piece *pieces, int64_t count, int span) {
    typedef typename Step::real T;
    constexpr int DEPTH = operands<Step, Tiles>::DEPTH, SIZE = operands<Step, Tiles>::SIZE;
    __shared__ T slabs[2][(1 + Tiles) * SIZE]; // the next arrive while these are used
    int turn = 0;
    for (int64_t index = blockIdx.x; index < count * tables.members; index += gridDim.x) {
        piece part = pieces[index % count];
        Step product(tables, part, index / count, span);
        tile<T> negated[Tiles] = {};
        operands<Step, Tiles> next = {product, part};
        next.fetch(slabs[turn], product.first_k);
        for (int first = product.first_k; first < product.end_k; first += DEPTH, turn ^= 1) {
            next.await(slabs[turn]);
            next.fetch(slabs[turn ^ 1], first + DEPTH);
#pragma unroll
            for (int k = 0; k < SIZE; k += 4 * PITCH)
#pragma unroll
                for (int t = 0; t < Tiles; t++)
                    negated[t].subtract(slabs[turn] + k, slabs[turn] + (1 + t) * SIZE + k, 0,
                                        part.width - t * TILE);
        }
        next.await(slabs[turn]);
#pragma unroll
        for (int i = 0; i < 32 * Tiles; i++) {
            int r = i % 4, c = i / 4 % 8, t = i / 32;
            int row = tile<T>::row(r), column = t * TILE + tile<T>::column(c);
            if (row < part.height && column < part.width)
                product.store(part.row + row, part.column + column, -negated[t](r, c));
        }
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
