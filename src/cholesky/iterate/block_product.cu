#include "cholesky/iterate/block_rows.cuh"

// y = alpha A x + beta addend, where y may be the addend. A block for each group.
template <class M, class V>
__global__ void multiply(mapped_matrix a, const listed_row *rows, const row_group *groups,
                         vector_batch batch, double alpha, vector_set xs, double beta,
                         vector_set addends, vector_set ys) {
    for_running_vectors(batch, [&](int64_t v) {
        int64_t member = v / batch.count;
        const V *x = vector_in<V>(xs, batch, v), *addend = vector_in<V>(addends, batch, v);
        const V *added = (const V *)a.added_diagonal;
        V *y = vector_in<V>(ys, batch, v);
        auto every_column = [](int, int) { return true; };
        multiply_rows<M>(a, member, rows, groups[blockIdx.x], x, every_column, [&](int row, V sum) {
            V shift = V(a.damping) + (added ? added[member * a.rows + row] : V(0));
            if (shift != 0) sum += shift * x[row];
            V result = alpha != 0 ? V(alpha) * sum : V(0);
            y[row] = beta != 0 ? result + V(beta) * addend[row] : result;
        });
    });
}

// y = |A| |x| + |b|, which bounds the rounding error of a residual.
template <class M, class V>
__global__ void bound_residual(mapped_matrix a, const listed_row *rows, const row_group *groups,
                               vector_batch batch, vector_set xs, vector_set bs, vector_set ys) {
    for_running_vectors(batch, [&](int64_t v) {
        int64_t member = v / batch.count;
        const V *x = vector_in<V>(xs, batch, v), *b = vector_in<V>(bs, batch, v);
        const V *added = (const V *)a.added_diagonal;
        V *y = vector_in<V>(ys, batch, v);
        auto every_column = [](int, int) { return true; };
        multiply_rows<M, true>(
            a, member, rows, groups[blockIdx.x], x, every_column, [&](int row, V sum) {
                V shift = V(a.damping) + (added ? added[member * a.rows + row] : V(0));
                y[row] = sum + fabs(shift * x[row]) + fabs(b[row]);
            });
    });
}
