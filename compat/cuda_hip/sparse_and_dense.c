/* cuSPARSE's routines between sparse and dense operands. A sparse vector is a matrix of one row
 * here, and a dense vector is transposed to match. */
#include "patterns.h"

static cudaError_t check_same_size(sparse_view a, operand x) {
    if (a.rows == x.rows && a.columns == x.columns) return cudaSuccess;
    return refuse(cudaErrorInvalidValue, "the sparse and the dense operand differ in size");
}

/* That the matrix's three arrays are within their allocations, and apart from `x`. */
static cudaError_t check_arrays(sparse_view a, operand x) {
    cudaDataType index_type = a.indices.is_wide ? CUDA_R_64F : CUDA_R_32F; /* as wide as those */
    int64_t offsets = a.layout == COO ? a.nonzeros : (a.layout == CSC ? a.columns : a.rows) + 1;
    if (a.layout == VECTOR) offsets = 0;
    const operand arrays[] = {
        vector_operand("the list of offsets or rows", a.offsets.indices, index_type, offsets, 1),
        vector_operand("the list of indices", a.indices.indices, index_type, a.nonzeros, 1),
        vector_operand("the list of values", a.values.values, (cudaDataType)a.values.type,
                       a.nonzeros, 1)};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) DO(check_operands(arrays[i], x));
    return cudaSuccess;
}

static cudaError_t begin_pair(cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t dense,
                              operand *x) {
    NEED(a);
    DO(check_single(a, a->type));
    DO(single_operand("the dense operand", dense, (cusparseOperation_t)(a->layout == VECTOR),
                      a->type, x));
    return check_same_size(view_of(a, 0), *x);
}

/* to = alpha A + beta to, or with `is_only_at_nonzeros`, only there. */
static cudaError_t add_to_dense(const library_call *call, double alpha, cusparseConstSpMatDescr_t a,
                                double beta, cusparseConstDnMatDescr_t dense,
                                bool is_only_at_nonzeros) {
    operand to;
    DO(begin_pair(a, dense, &to));
    sparse_view from = view_of(a, 0);
    DO(check_arrays(from, to));
    if (!is_only_at_nonzeros) {
        DO(blend(call->stream, 0, to, beta, to));
        beta = beta != 0;
    }
    return launch_helper(call->stream, "scatter", a->nonzeros, AW_ARGS(from, alpha, beta, to.view));
}

cusparseStatus_t cusparseSparseToDense_bufferSize(cusparseHandle_t handle,
                                                  cusparseConstSpMatDescr_t a,
                                                  cusparseDnMatDescr_t b,
                                                  cusparseSparseToDenseAlg_t algorithm,
                                                  size_t *bytes) {
    (void)algorithm;
    cudaError_t error = begin_pair(a, b, &(operand){0});
    return sparse_result(error ? error : give_token_size(handle, bytes));
}

cusparseStatus_t cusparseSparseToDense(cusparseHandle_t handle, cusparseConstSpMatDescr_t a,
                                       cusparseDnMatDescr_t b, cusparseSparseToDenseAlg_t algorithm,
                                       void *space) {
    (void)algorithm, (void)space;
    library_call call;
    cudaError_t error = call_begin(handle, &call);
    return sparse_result(error ? error : add_to_dense(&call, 1, a, 0, b, false));
}

cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x,
                                 cusparseDnVecDescr_t y) {
    library_call call;
    cudaError_t error = call_begin(handle, &call);
    return sparse_result(error ? error
                               : add_to_dense(&call, 1, (cusparseConstSpMatDescr_t)x, 0,
                                              (cusparseConstDnMatDescr_t)y, true));
}

static cudaError_t axpby(cusparseHandle_t handle, const void *alpha, cusparseConstSpMatDescr_t x,
                         const void *beta, cusparseConstDnMatDescr_t y) {
    library_call call;
    NEED(x);
    DO(call_begin_with(handle, x->type, alpha, beta, &call));
    return add_to_dense(&call, call.alpha, x, call.beta, y, false);
}

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void *alpha,
                               cusparseConstSpVecDescr_t x, const void *beta,
                               cusparseDnVecDescr_t y) {
    return sparse_result(
        axpby(handle, alpha, (cusparseConstSpMatDescr_t)x, beta, (cusparseConstDnMatDescr_t)y));
}

static cudaError_t gather(cusparseHandle_t handle, cusparseConstDnMatDescr_t y,
                          cusparseConstSpMatDescr_t x) {
    library_call call;
    operand from;
    DO(call_begin(handle, &call));
    DO(begin_pair(x, y, &from));
    sparse_view to = view_of(x, 0);
    if (to.values.values != from.view.values) {
        DO(check_arrays(to, from));
        return launch_helper(call.stream, "gather", to.nonzeros, AW_ARGS(to, from.view));
    }
    /* After a sort, programs permute the values in place. */
    operand kept = from;
    DO(check_arrays(to, (operand){0}));
    DO(check_operand(from));
    DO(scratch_alloc(&call, (size_t)from.columns * element_bytes_of(x->type), &kept.view.values));
    cudaError_t error = blend(call.stream, 1, from, 0, kept);
    if (!error) error = launch_helper(call.stream, "gather", to.nonzeros, AW_ARGS(to, kept.view));
    return scratch_free(&call, kept.view.values, error);
}

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y,
                                cusparseSpVecDescr_t x) {
    return sparse_result(
        gather(handle, (cusparseConstDnMatDescr_t)y, (cusparseConstSpMatDescr_t)x));
}

/* The dense matrix, with the lines that the sparse one is compressed by as its rows. */
static cudaError_t begin_compressing(cusparseConstDnMatDescr_t a, cusparseConstSpMatDescr_t b,
                                     operand *lines) {
    DO(begin_pair(b, a, lines));
    if (b->layout == CSC) *lines = transposed(*lines);
    return check_operand(*lines);
}

/* The offsets stay in the work space from the analysis to the conversion. */
static region offsets_in(void *space, operand lines) {
    return (region){space, .width = ((size_t)lines.rows + 1) * sizeof(int64_t)};
}

cusparseStatus_t cusparseDenseToSparse_bufferSize(AW_COMPRESS_PARAMETERS_, size_t *bytes) {
    (void)algorithm;
    operand lines;
    cudaError_t error = begin_compressing(a, b, &lines);
    if (!error) error = give_token_size(handle, bytes);
    if (!error) *bytes = offsets_in(NULL, lines).width;
    return sparse_result(error);
}

/* Leaves each row's count in `counts`, and gives their running sums. */
static cudaError_t count_rows(host_work *work, operand a, index_view counts, int64_t **offsets) {
    int64_t *read;
    DO(check_operands(vector_operand("the list of counts", counts.indices,
                                     counts.is_wide ? CUDA_R_64F : CUDA_R_32F, a.rows, 1),
                      a));
    DO(launch_helper(work->call.stream, "count_nonzeros", a.rows,
                     AW_ARGS(a.rows, a.columns, a.view, counts)));
    DO(read_indices(work, counts, a.rows, &read));
    DO(host_alloc(work, a.rows + 1, offsets));
    for (int64_t row = 0; row < a.rows; row++) (*offsets)[row + 1] = (*offsets)[row] + read[row];
    return cudaSuccess;
}

static cudaError_t find_offsets(host_work *work, cusparseConstDnMatDescr_t a,
                                cusparseSpMatDescr_t b, void *space) {
    operand lines;
    int64_t *offsets;
    index_view starts = {space, true, 0};
    DO(begin_compressing(a, b, &lines));
    DO(count_rows(work, lines, starts, &offsets));
    DO(write_indices(work, starts, offsets, lines.rows + 1));
    if (b->layout != COO && b->offsets)
        DO(write_indices(work, view_of(b, 0).offsets, offsets, lines.rows + 1));
    drop_made_matrices(b);
    b->nonzeros = offsets[lines.rows];
    return cudaSuccess;
}

cusparseStatus_t cusparseDenseToSparse_analysis(AW_COMPRESS_PARAMETERS_, void *space) {
    (void)algorithm;
    ON_THE_HOST(handle, find_offsets(&work, a, b, space));
}

static cudaError_t compress(cusparseHandle_t handle, cusparseConstDnMatDescr_t a,
                            cusparseSpMatDescr_t b, void *space) {
    library_call call;
    operand lines;
    DO(call_begin(handle, &call));
    DO(begin_compressing(a, b, &lines));
    sparse_view to = view_of(b, 0);
    DO(check_arrays(to, lines));
    DO(check_region("the work space", offsets_in(space, lines)));
    drop_made_matrices(b);
    return launch_helper(call.stream, "compress", lines.rows + 1,
                         AW_ARGS(lines.rows, lines.columns, lines.view, space, to));
}

cusparseStatus_t cusparseDenseToSparse_convert(AW_COMPRESS_PARAMETERS_, void *space) {
    (void)algorithm;
    return sparse_result(compress(handle, a, b, space));
}

static cudaError_t count(host_work *work, cusparseDirection_t direction, cusparseMatDescr_t kind,
                         operand a, int *counts, int *total) {
    int64_t *offsets;
    DO(take_base(kind, &(sparse_view){0}));
    if (direction > CUSPARSE_DIRECTION_COLUMN || a.view.column_step < a.rows)
        return refuse(cudaErrorInvalidValue, "the direction or the leading dimension is not valid");
    if (direction == CUSPARSE_DIRECTION_COLUMN) a = transposed(a);
    DO(count_rows(work, a, (index_view){counts, false, 0}, &offsets));
    if (offsets[a.rows] <= INT_MAX) return give_int(&work->call, total, (int)offsets[a.rows]);
    return refuse(cudaErrorInvalidValue, "there are too many nonzeros for an int");
}

cusparseStatus_t cusparseSnnz(cusparseHandle_t handle, cusparseDirection_t direction, int m, int n,
                              cusparseMatDescr_t kind, const float *a, int lda, int *counts,
                              int *total) {
    ON_THE_HOST(handle, count(&work, direction, kind, matrix_operand("a", a, CUDA_R_32F, m, n, lda),
                              counts, total));
}

cusparseStatus_t cusparseDnnz(cusparseHandle_t handle, cusparseDirection_t direction, int m, int n,
                              cusparseMatDescr_t kind, const double *a, int lda, int *counts,
                              int *total) {
    ON_THE_HOST(handle, count(&work, direction, kind, matrix_operand("a", a, CUDA_R_64F, m, n, lda),
                              counts, total));
}

/* With no `call`, it only checks the sizes. */
static cudaError_t sample_product(const library_call *call, cusparseOperation_t op_a,
                                  cusparseOperation_t op_b, cusparseConstDnMatDescr_t a,
                                  cusparseConstDnMatDescr_t b, cusparseConstSpMatDescr_t c,
                                  cudaDataType type) {
    NEED(a);
    NEED(b);
    NEED(c);
    DO(check_reals(type, c->type));
    if ((a->count != 1 && a->count != c->count) || (b->count != 1 && b->count != c->count) ||
        (c->count > 1 && c->value_stride < c->nonzeros))
        return refuse(cudaErrorInvalidValue, "the batches do not fit, or the results overlap");
    for (int i = 0; i < c->count; i++) {
        operand left, right;
        sparse_view result = view_of(c, i);
        DO(member_operand("A", a, i, op_a, type, &left));
        DO(member_operand("B", b, i, op_b, type, &right));
        if (left.rows != c->rows || left.columns != right.rows || right.columns != c->columns)
            return refuse(cudaErrorInvalidValue,
                          "the sizes of the operands and the result do not fit");
        if (!call) break;
        DO(check_arrays(result, left));
        DO(check_arrays(result, right));
        DO(launch_helper(
            call->stream, "sample_product", c->nonzeros,
            AW_ARGS(result, left.columns, call->alpha, left.view, right.view, call->beta)));
    }
    return cudaSuccess;
}

cusparseStatus_t cusparseSDDMM_bufferSize(AW_SDDMM_PARAMETERS_, size_t *bytes) {
    (void)alpha, (void)beta, (void)algorithm;
    cudaError_t error = sample_product(NULL, op_a, op_b, a, b, c, compute);
    return sparse_result(error ? error : give_token_size(handle, bytes));
}

/* The product needs nothing worked out beforehand. */
cusparseStatus_t cusparseSDDMM_preprocess(AW_SDDMM_PARAMETERS_, void *space) {
    (void)space;
    return cusparseSDDMM_bufferSize(handle, op_a, op_b, alpha, a, b, beta, c, compute, algorithm,
                                    &(size_t){0});
}

cusparseStatus_t cusparseSDDMM(AW_SDDMM_PARAMETERS_, void *space) {
    (void)algorithm, (void)space;
    library_call call;
    cudaError_t error = check_reals(compute, compute);
    if (!error) error = call_begin_with(handle, compute, alpha, beta, &call);
    return sparse_result(error ? error : sample_product(&call, op_a, op_b, a, b, c, compute));
}
