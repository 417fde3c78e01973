// The dense routines that anywarp lacks. helpers.cu includes this.

__device__ inline double load(dense_view x, int64_t row, int64_t column = 0) {
    int64_t at = row * x.row_step + column * x.column_step;
    if (x.type == OF_FLOATS) return ((const float *)x.values)[at];
    if (x.type == OF_DOUBLES) return ((const double *)x.values)[at];
    if (x.type == OF_HALVES) return __half2float(((const __half *)x.values)[at]);
    return __bfloat162float(((const __nv_bfloat16 *)x.values)[at]);
}

__device__ inline void store(double value, dense_view x, int64_t row, int64_t column = 0) {
    int64_t at = row * x.row_step + column * x.column_step;
    if (x.type == OF_FLOATS)
        ((float *)x.values)[at] = (float)value;
    else if (x.type == OF_DOUBLES)
        ((double *)x.values)[at] = value;
    else if (x.type == OF_HALVES)
        ((__half *)x.values)[at] = __float2half((float)value);
    else
        ((__nv_bfloat16 *)x.values)[at] = __float2bfloat16((float)value);
}

// As in BLAS, what is multiplied by 0 is not read.
__device__ inline double times(double factor, dense_view x, int64_t row, int64_t column = 0) {
    return factor == 0 ? 0 : factor * load(x, row, column);
}

// to = alpha x y + beta to, element by element. A y with no values is all ones.
__global__ void combine(int64_t rows, int64_t columns, double alpha, dense_view x, dense_view y,
                        double beta, dense_view to) {
    EACH(i, rows * columns) {
        int64_t column = columns > 1 ? i / rows : 0, row = i - column * rows;
        double term = times(alpha, x, row, column);
        if (y.values && alpha != 0) term *= load(y, row, column);
        store(beta == 0 ? term : term + beta * load(to, row, column), to, row, column);
    }
}

__global__ void exchange(int n, dense_view x, dense_view y) {
    EACH(i, n) {
        double held = load(x, i);
        store(load(y, i), x, i);
        store(held, y, i);
    }
}

__global__ void rotate(int n, dense_view x, dense_view y, double cosine, double sine) {
    EACH(i, n) {
        double a = load(x, i), b = load(y, i);
        store(cosine * a + sine * b, x, i);
        store(cosine * b - sine * a, y, i);
    }
}

// Makes `width` partial results out of `count`, which are x's own elements if `from` is null. Among
// equals the first place wins, and places count from 1.
__global__ void reduce(int kind, int64_t count, dense_view x, const partial_result *from,
                       int64_t width, partial_result *to) {
    EACH(lane, width) {
        partial_result best = {0, 0};
        for (int64_t i = lane; i < count; i += width) {
            partial_result next = from ? from[i] : partial_result{fabs(load(x, i)), i + 1};
            bool wins =
                kind == PLACE_OF_LARGEST ? next.value > best.value : next.value < best.value;
            if (kind == SUM_OF_SIZES)
                best.value += next.value;
            else if (i == lane || wins || best.value != best.value ||
                     (next.value == best.value && next.place < best.place))
                best = next;
        }
        to[lane] = best;
    }
}

template <class T> __device__ inline T *member_of(batch_view batch, int64_t member) {
    return batch.stride == BY_POINTERS ? ((T *const *)batch.first.values)[member]
                                       : (T *)batch.first.values + member * batch.stride;
}

// For batches of small matrices of halves or bfloat16s. Each thread makes one element, in floats.
template <class T>
__global__ void narrow_gemm(int64_t count, int m, int n, int k, float alpha, batch_view a,
                            batch_view b, float beta, batch_view c) {
    EACH(i, count * m * n) {
        int64_t row = i % m, column = i / m % n, member = i / m / n;
        float sum = 0;
        if (alpha != 0 && k) {
            const T *left = member_of<T>(a, member) + row * a.first.row_step;
            const T *right = member_of<T>(b, member) + column * b.first.column_step;
            for (int j = 0; j < k; j++)
                sum += (float)left[j * a.first.column_step] * (float)right[j * b.first.row_step];
        }
        dense_view to = c.first;
        to.values = to.type == OF_FLOATS ? (void *)member_of<float>(c, member)
                                         : (void *)member_of<T>(c, member);
        store(alpha * sum + times(beta, to, row, column), to, row, column);
    }
}

template <class T> __device__ inline void trade(T &a, T &b) {
    T held = a;
    a = b;
    b = held;
}

// LAPACK's getf2, with a thread for each matrix. With no `pivots`, no rows are exchanged.
template <class T>
__global__ void getrf(int count, int n, T *const *members, int64_t lda, int *pivots, int *infos) {
    EACH(member, count) {
        T *a = members[member];
        int info = 0;
        for (int j = 0; j < n; j++) {
            T *column = a + j * lda;
            if (pivots) {
                int pivot = j;
                for (int i = j + 1; i < n; i++)
                    if (fabs(column[i]) > fabs(column[pivot])) pivot = i;
                pivots[member * n + j] = pivot + 1;
                for (int c = 0; c < n && pivot != j; c++) trade(a[j + c * lda], a[pivot + c * lda]);
            }
            if (column[j] == 0) {
                if (!info) info = j + 1;
                continue;
            }
            for (int i = j + 1; i < n; i++) column[i] /= column[j];
            for (int c = j + 1; c < n; c++)
                for (int i = j + 1; i < n; i++) a[i + c * lda] -= column[i] * a[j + c * lda];
        }
        if (infos) infos[member] = info;
    }
}

// With P A = L U, it solves L U x = P b, or U' L' P x = b. A thread has one right-hand side.
template <class T>
__global__ void getrs(int count, int is_transposed, int n, int sides, const T *const *factors,
                      int64_t lda, const int *pivots, T *const *members, int64_t ldb) {
    int64_t down = is_transposed ? lda : 1, across = is_transposed ? 1 : lda;
    EACH(each, (int64_t)count * sides) {
        int64_t member = each / sides;
        const T *a = factors[member];
        T *x = members[member] + each % sides * ldb;
        if (pivots && !is_transposed)
            for (int i = 0; i < n; i++) trade(x[i], x[pivots[member * n + i] - 1]);
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < i; j++) x[i] -= a[i * down + j * across] * x[j];
            if (is_transposed) x[i] /= a[i + i * lda];
        }
        for (int i = n - 1; i >= 0; i--) {
            for (int j = i + 1; j < n; j++) x[i] -= a[i * down + j * across] * x[j];
            if (!is_transposed) x[i] /= a[i + i * lda];
        }
        if (pivots && is_transposed)
            for (int i = n - 1; i >= 0; i--) trade(x[i], x[pivots[member * n + i] - 1]);
    }
}
