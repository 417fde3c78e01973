/* cuSPARSE's routines that make a new pattern. The host does their work. */
#include "patterns.h"

/* Writes from[order[i]] at each place i. */
static cudaError_t permute_indices(host_work *work, index_view to, const int64_t *from,
                                   const int64_t *order, int64_t count) {
    int64_t *moved;
    DO(host_alloc(work, count, &moved));
    for (int64_t i = 0; i < count; i++) moved[i] = from[order[i]];
    return write_indices(work, to, moved, count);
}

static cudaError_t set_base(cusparseIndexBase_t base, sparse_view *a) {
    return take_base(&(struct cusparseMatDescr){.base = base}, a);
}

static cudaError_t transpose(host_work *work, sparse_view a, sparse_view to,
                             cusparseAction_t action, cusparseIndexBase_t base) {
    pattern p;
    sorted_rows columns;
    double *values, *moved;
    DO(set_base(base, &a));
    DO(set_base(base, &to));
    if (action) DO(check_reals((cudaDataType)a.values.type, (cudaDataType)a.values.type));
    DO(read_pattern(work, a, &p));
    DO(sort_rows(work, flipped(p), &columns));
    DO(write_indices(work, to.offsets, columns.offsets, p.columns + 1));
    DO(permute_indices(work, to.indices, p.row_of, columns.order, p.count));
    if (action == CUSPARSE_ACTION_SYMBOLIC) return cudaSuccess;
    DO(read_values(work, a.values, p.count, &values));
    DO(host_alloc(work, p.count, &moved));
    for (int64_t i = 0; i < p.count; i++) moved[i] = values[columns.order[i]];
    return write_values(work, to.values, moved, p.count);
}

cusparseStatus_t cusparseCsr2cscEx2_bufferSize(AW_CSR2CSC_PARAMETERS_, size_t *bytes) {
    (void)m, (void)n, (void)nonzeros, (void)values, (void)offsets, (void)indices, (void)new_values;
    (void)new_offsets, (void)new_indices, (void)type, (void)action, (void)base, (void)algorithm;
    return sparse_result(give_token_size(handle, bytes));
}

cusparseStatus_t cusparseCsr2cscEx2(AW_CSR2CSC_PARAMETERS_, void *space) {
    (void)algorithm, (void)space;
    sparse_view from = csr_view(m, n, nonzeros, offsets, indices, values, type);
    sparse_view to = csr_view(n, m, nonzeros, new_offsets, new_indices, new_values, type);
    ON_THE_HOST(handle, transpose(&work, from, to, action, base));
}

static cudaError_t sort(host_work *work, sparse_view a, cusparseMatDescr_t kind, int *permutation) {
    pattern p;
    sorted_rows rows;
    int64_t *before;
    index_view moved = {permutation, false, 0};
    DO(take_base(kind, &a));
    DO(read_pattern(work, a, &p));
    DO(sort_rows(work, p, &rows));
    if (permutation) {
        DO(read_indices(work, moved, p.count, &before));
        DO(permute_indices(work, moved, before, rows.order, p.count));
    }
    return permute_indices(work, a.indices, p.column_of, rows.order, p.count);
}

cusparseStatus_t cusparseXcsrsort_bufferSizeExt(cusparseHandle_t handle, int m, int n, int nonzeros,
                                                const int *offsets, const int *indices,
                                                size_t *bytes) {
    (void)m, (void)n, (void)nonzeros, (void)offsets, (void)indices;
    return sparse_result(give_token_size(handle, bytes));
}

cusparseStatus_t cusparseXcsrsort(cusparseHandle_t handle, int m, int n, int nonzeros,
                                  cusparseMatDescr_t kind, const int *offsets, int *indices,
                                  int *permutation, void *space) {
    (void)space;
    sparse_view a = csr_view(m, n, nonzeros, offsets, indices, NULL, CUDA_R_32F);
    ON_THE_HOST(handle, sort(&work, a, kind, permutation));
}

static cudaError_t count_up(host_work *work, int n, int *permutation) {
    int64_t *numbers;
    if (n < 0) return refuse(cudaErrorInvalidValue, "n is negative");
    DO(host_alloc(work, n, &numbers));
    for (int i = 0; i < n; i++) numbers[i] = i;
    return write_indices(work, (index_view){permutation, false, 0}, numbers, n);
}

cusparseStatus_t cusparseCreateIdentityPermutation(cusparseHandle_t handle, int n,
                                                   int *permutation) {
    ON_THE_HOST(handle, count_up(&work, n, permutation));
}

/* A product is kept in its descriptor, by rows, until it is copied to the result's arrays. */
struct cusparseSpGEMMDescr {
    host_work kept;
    int64_t rows, *offsets, *columns;
    double *values;
};

typedef struct factor {
    pattern pattern;
    sorted_rows rows;
    double *values;
} factor;

static cudaError_t read_factor(host_work *work, cusparseConstSpMatDescr_t matrix, factor *read) {
    DO(read_pattern(work, view_of(matrix, 0), &read->pattern));
    DO(sort_rows(work, read->pattern, &read->rows));
    return read_values(work, view_of(matrix, 0).values, matrix->nonzeros, &read->values);
}

static int by_value(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Gustavson's method. `seen` has 1 + the last row that met each column, and `sums` that row's
 * values. If the product has no arrays yet, only its offsets are found. */
static void multiply_rows(const factor *a, const factor *b, double alpha, int64_t *seen,
                          double *sums, cusparseSpGEMMDescr_t c) {
    for (int64_t row = 0, count = 0; row < c->rows; c->offsets[++row] = count) {
        for (int64_t i = a->rows.offsets[row]; i < a->rows.offsets[row + 1]; i++) {
            int64_t left = a->rows.order[i], inner = a->pattern.column_of[left];
            for (int64_t j = b->rows.offsets[inner]; j < b->rows.offsets[inner + 1]; j++) {
                int64_t right = b->rows.order[j], column = b->pattern.column_of[right];
                if (seen[column] != row + 1) {
                    seen[column] = row + 1;
                    sums[column] = 0;
                    if (c->columns) c->columns[count] = column;
                    count++;
                }
                sums[column] += a->values[left] * b->values[right];
            }
        }
        if (!c->columns) continue;
        qsort(c->columns + c->offsets[row], (size_t)(count - c->offsets[row]), sizeof(int64_t),
              by_value);
        for (int64_t k = c->offsets[row]; k < count; k++)
            c->values[k] = alpha * sums[c->columns[k]];
    }
}

static void forget_product(cusparseSpGEMMDescr_t product) {
    host_end(&product->kept, cudaSuccess);
    *product = (struct cusparseSpGEMMDescr){0};
}

static cudaError_t check_product(cusparseOperation_t op_a, cusparseOperation_t op_b,
                                 cusparseConstSpMatDescr_t a, cusparseConstSpMatDescr_t b,
                                 cusparseConstSpMatDescr_t c, cudaDataType type) {
    DO(check_single(a, type));
    DO(check_single(b, type));
    DO(check_single(c, type));
    if (op_a || op_b || c->layout != CSR)
        return refuse(cudaErrorNotSupported, "SpGEMM transposes nothing, and its result is CSR");
    if (a->rows == c->rows && a->columns == b->rows && b->columns == c->columns) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "the sizes of the operands and the result do not fit");
}

static cudaError_t multiply(host_work *work, const void *alpha, cusparseConstSpMatDescr_t a,
                            cusparseConstSpMatDescr_t b, const void *beta, cusparseSpMatDescr_t c,
                            cusparseSpGEMMDescr_t product) {
    factor left, right;
    int64_t *seen;
    double *sums;
    NEED(product);
    DO(call_begin_with(work->call.handle, c->type, alpha, beta, &work->call));
    if (work->call.beta != 0) return refuse(cudaErrorNotSupported, "SpGEMM needs a beta of 0");
    DO(read_factor(work, a, &left));
    DO(read_factor(work, b, &right));
    DO(host_alloc(work, 2 * c->columns, &seen));
    DO(host_alloc(work, c->columns, &sums));
    forget_product(product);
    product->rows = c->rows;
    DO(host_alloc(&product->kept, c->rows + 1, &product->offsets));
    multiply_rows(&left, &right, work->call.alpha, seen, sums, product);
    DO(host_alloc(&product->kept, product->offsets[c->rows], &product->columns));
    DO(host_alloc(&product->kept, product->offsets[c->rows], &product->values));
    multiply_rows(&left, &right, work->call.alpha, seen + c->columns, sums, product);
    drop_made_matrices(c);
    c->nonzeros = product->offsets[c->rows];
    return cudaSuccess;
}

static cudaError_t copy_product(host_work *work, cusparseSpGEMMDescr_t product,
                                cusparseSpMatDescr_t c) {
    NEED(product);
    DO(check_single(c, c ? c->type : CUDA_R_32F));
    if (!product->values || product->rows != c->rows || product->offsets[c->rows] != c->nonzeros)
        return refuse(cudaErrorInvalidValue, "no product has been computed for this matrix");
    sparse_view to = view_of(c, 0);
    drop_made_matrices(c);
    DO(write_indices(work, to.offsets, product->offsets, c->rows + 1));
    DO(write_indices(work, to.indices, product->columns, c->nonzeros));
    return write_values(work, to.values, product->values, c->nonzeros);
}

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t *product) {
    return sparse_result(give_copy(&(struct cusparseSpGEMMDescr){0}, sizeof **product, product));
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t product) {
    if (product) forget_product(product);
    free(product);
    return CUSPARSE_STATUS_SUCCESS;
}

cusparseStatus_t cusparseSpGEMM_workEstimation(AW_SPGEMM_PARAMETERS_, size_t *bytes, void *space) {
    (void)alpha, (void)beta, (void)algorithm, (void)product, (void)space;
    cudaError_t error = check_product(op_a, op_b, a, b, c, compute);
    return sparse_result(error ? error : give_token_size(handle, bytes));
}

/* With no work space, it is only asked for the size of one. */
cusparseStatus_t cusparseSpGEMM_compute(AW_SPGEMM_PARAMETERS_, size_t *bytes, void *space) {
    cusparseStatus_t status = cusparseSpGEMM_workEstimation(
        handle, op_a, op_b, alpha, a, b, beta, c, compute, algorithm, product, bytes, space);
    if (status || !space) return status;
    ON_THE_HOST(handle, multiply(&work, alpha, a, b, beta, c, product));
}

cusparseStatus_t cusparseSpGEMM_copy(AW_SPGEMM_PARAMETERS_) {
    (void)op_a, (void)op_b, (void)alpha, (void)a, (void)b, (void)beta, (void)compute;
    (void)algorithm;
    ON_THE_HOST(handle, copy_product(&work, product, c));
}
