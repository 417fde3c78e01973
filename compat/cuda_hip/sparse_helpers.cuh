// The sparse routines that anywarp lacks. helpers.cu includes this.

__device__ inline int64_t index_at(index_view list, int64_t i) {
    return (list.is_wide ? ((const int64_t *)list.indices)[i] : ((const int *)list.indices)[i]) -
           list.base;
}

__device__ inline void set_index(index_view list, int64_t i, int64_t value) {
    if (list.is_wide)
        ((int64_t *)list.indices)[i] = value + list.base;
    else
        ((int *)list.indices)[i] = (int)(value + list.base);
}

// An index out of range ends the device's work, before it can lead to another's memory.
__device__ inline int64_t checked(int64_t index, int64_t size) {
    if (index < 0 || index >= size) __trap();
    return index;
}

__device__ inline void find_nonzero(sparse_view a, int64_t k, int64_t *row, int64_t *column) {
    int64_t line = 0, other = index_at(a.indices, k);
    if (a.layout == COO) line = index_at(a.offsets, k);
    for (int64_t end = a.layout == CSC ? a.columns : a.rows; a.layout != COO && end - line > 1;) {
        int64_t middle = line + (end - line) / 2;
        (index_at(a.offsets, middle) <= k ? line : end) = middle;
    }
    *row = checked(a.layout == CSC ? other : line, a.rows);
    *column = checked(a.layout == CSC ? line : other, a.columns);
}

// to = alpha A + beta to, at A's nonzeros.
__global__ void scatter(sparse_view a, double alpha, double beta, dense_view to) {
    EACH(k, a.nonzeros) {
        int64_t row, column;
        find_nonzero(a, k, &row, &column);
        store(times(alpha, a.values, k) + times(beta, to, row, column), to, row, column);
    }
}

__global__ void gather(sparse_view a, dense_view from) {
    EACH(k, a.nonzeros) {
        int64_t row, column;
        find_nonzero(a, k, &row, &column);
        store(load(from, row, column), a.values, k);
    }
}

// C = alpha A B + beta C, at C's nonzeros.
__global__ void sample_product(sparse_view c, int64_t inner, double alpha, dense_view a,
                               dense_view b, double beta) {
    EACH(k, c.nonzeros) {
        int64_t row, column;
        find_nonzero(c, k, &row, &column);
        double sum = 0;
        for (int64_t j = 0; j < inner && alpha != 0; j++)
            sum += load(a, row, j) * load(b, j, column);
        store(alpha * sum + times(beta, c.values, k), c.values, k);
    }
}

__global__ void count_nonzeros(int64_t rows, int64_t columns, dense_view a, index_view counts) {
    EACH(row, rows) {
        int64_t count = 0;
        for (int64_t column = 0; column < columns; column++) count += load(a, row, column) != 0;
        set_index(counts, row, count);
    }
}

// `starts` has the offsets that the analysis found. For CSC, `a` has been transposed.
__global__ void compress(int64_t rows, int64_t columns, dense_view a, const int64_t *starts,
                         sparse_view to) {
    EACH(row, rows + 1) {
        if (to.layout != COO) set_index(to.offsets, row, starts[row]);
        for (int64_t column = 0, k = starts[row]; row < rows && column < columns; column++) {
            double value = load(a, row, column);
            if (value == 0) continue;
            checked(k, min(starts[row + 1], to.nonzeros));
            if (to.layout == COO) set_index(to.offsets, k, row);
            set_index(to.indices, k, column);
            store(value, to.values, k++);
        }
    }
}

// Solves for the rows at `count` places of the order. A thread takes `run` of them in turn, for one
// right-hand side, so rows of different runs must not depend on each other.
__global__ void substitute(triangle_view t, int64_t first, int64_t count, int64_t run,
                           int64_t sides, dense_view values, int is_unit, double alpha,
                           dense_view b, dense_view x) {
    EACH(i, count / run * sides) {
        int64_t side = i % sides, start = first + i / sides * run;
        for (int64_t place = start; place < start + run; place++) {
            int64_t row = t.order[place];
            double sum = times(alpha, b, row, side), diagonal = 0;
            for (int64_t k = t.offsets[row]; k < t.offsets[row + 1]; k++) {
                double value = load(values, t.places[k]);
                if (t.columns[k] == row)
                    diagonal += value;
                else
                    sum -= value * load(x, t.columns[k], side);
            }
            store(is_unit ? sum : sum / diagonal, x, row, side);
        }
    }
}
