/* cuSPARSE's handles and products.
 *
 * anywarp multiplies CSR into columns. CSC is CSR transposed; COO's offsets are worked out into the
 * caller's work space; and a result that is stored by rows goes there first, to be transposed. */
#include "descriptors.h"

cusparseStatus_t cusparseCreate(cusparseHandle_t *handle) {
    return sparse_result(handle_create(handle));
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
    return sparse_result(handle_destroy(handle));
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
    return sparse_result(handle_set_stream(handle, stream));
}

cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t *stream) {
    return sparse_result(handle_get_stream(handle, stream));
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
    return sparse_result(handle_set_pointer_mode(handle, mode));
}

cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t *mode) {
    return sparse_result(handle_get_pointer_mode(handle, mode));
}

/* C = alpha op(A) op(B) + beta C */
typedef struct product {
    cusparseHandle_t handle;
    cusparseOperation_t op_a, op_b;
    const void *alpha, *beta;
    cusparseSpMatDescr_t a;
    cusparseConstDnMatDescr_t b, c;
    cudaDataType type;
    bool is_vector;
} product;

static int64_t index_bytes(const product *p) { return p->a->is_wide ? 8 : 4; }
static int64_t value_bytes(const product *p) { return p->type == CUDA_R_64F ? 8 : 4; }

static void *member_of(const void *first, int64_t member, int64_t stride, int64_t bytes) {
    return member && stride ? (char *)first + member * stride * bytes : (void *)first;
}

static cudaError_t check(const product *p) {
    DO(handle_check(p->handle));
    NEED(p->a);
    NEED(p->b);
    NEED(p->c);
    DO(check_reals(p->type, p->a->type));
    DO(check_reals(p->type, p->b->type));
    DO(check_reals(p->type, p->c->type));
    if (MAX(p->op_a, p->op_b) > CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE)
        return refuse(cudaErrorInvalidValue, "there is no such operation");
    const int64_t a[] = {p->a->rows, p->a->columns}, b[] = {p->b->rows, p->b->columns};
    bool flips_a = p->op_a, flips_b = p->op_b;
    if (a[flips_a] != p->c->rows || a[!flips_a] != b[flips_b] || b[!flips_b] != p->c->columns)
        return refuse(cudaErrorInvalidValue, "the sizes of the operands and the result do not fit");
    if ((p->a->count != 1 && p->a->count != p->c->count) ||
        (p->b->count != 1 && p->b->count != p->c->count))
        return refuse(cudaErrorInvalidValue,
                      "an operand's batch must be of 1, or as long as the result's");
    return cudaSuccess;
}

static region dense_region(const product *p, cusparseConstDnMatDescr_t x) {
    return matrices_at(x->values, (size_t)value_bytes(p), x->is_by_rows ? x->columns : x->rows,
                       x->is_by_rows ? x->rows : x->columns, x->leading, x->count, x->stride);
}

static size_t offsets_bytes(const product *p) {
    enum { ALIGNMENT = 256 };
    if (p->a->layout != COO) return 0;
    return round_up((size_t)((p->a->rows + 1) * p->a->count * index_bytes(p)), ALIGNMENT);
}

static size_t work_bytes(const product *p) {
    int64_t cells = p->c->is_by_rows ? p->c->rows * p->c->columns : 0;
    return offsets_bytes(p) + (size_t)(cells * value_bytes(p));
}

static void *offsets_of(const product *p, void *work, int member) {
    const struct cusparseSpMatDescr *a = p->a;
    return a->layout == COO ? member_of(work, member, a->rows + 1, index_bytes(p))
                            : member_of(a->offsets, member, a->offset_stride, index_bytes(p));
}

static region array_region(const product *p, const void *first, int64_t length, int64_t stride,
                           int64_t element_bytes) {
    return matrices_at(first, (size_t)element_bytes, length, 1, length, p->a->count, stride);
}

/* anywarp sees one member at a time, and neither the work space nor COO's rows. */
static cudaError_t check_memory(const product *p, void *work, region dense, region result) {
    const struct cusparseSpMatDescr *a = p->a;
    int64_t offsets =
        a->layout == COO ? a->nonzeros : (a->layout == CSC ? a->columns : a->rows) + 1;
    const struct {
        const char *name;
        region used;
    } inputs[] = {
        {a->layout == COO ? "the matrix's list of rows" : "the matrix's list of offsets",
         array_region(p, a->offsets, offsets, a->offset_stride, index_bytes(p))},
        {"the matrix's list of indices",
         array_region(p, a->indices, a->nonzeros, a->value_stride, index_bytes(p))},
        {"the matrix's list of values",
         array_region(p, a->values, a->nonzeros, a->value_stride, value_bytes(p))},
        {"the dense operand", dense},
    };
    region space = {work, .width = work_bytes(p)};
    DO(check_region("the result", result));
    DO(check_region("the work space", space));
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        DO(check_region(inputs[i].name, inputs[i].used));
        DO(check_apart("the result", result, inputs[i].name, inputs[i].used));
        DO(check_apart("the work space", space, inputs[i].name, inputs[i].used));
    }
    return check_apart("the result", result, "the work space", space);
}

/* COO's offsets are found by bisection, which would put a nonzero that is out of order in the wrong
 * row. The answer passes through the work space, before the offsets go there. */
static cudaError_t check_order(const product *p, aw_stream *stream, void *work) {
    const struct cusparseSpMatDescr *a = p->a;
    int64_t *found = aw_stream_is_captured(stream) ? NULL : work, number = 0;
    if (found) DO(error_of(aw_fill_async(stream, found, &number, sizeof number, 1)));
    for (int i = 0; i < a->count; i++)
        DO(launch_helper(stream, a->is_wide ? "find_disorder<int64_t>" : "find_disorder<int32_t>",
                         a->nonzeros,
                         AW_ARGS(member_of(a->offsets, i, a->offset_stride, index_bytes(p)),
                                 a->nonzeros, a->rows, (int64_t)a->is_one_based, found)));
    if (found) DO(error_of(aw_copy(stream, &number, found, sizeof number)));
    if (!number) return cudaSuccess;
    return refuse(cudaErrorInvalidValue,
                  "a COO matrix must be sorted by row, but the row at place %lld is less than the "
                  "one before it, or out of range",
                  (long long)number - 1);
}

static cudaError_t work_out_offsets(const product *p, aw_stream *stream, void *work) {
    const struct cusparseSpMatDescr *a = p->a;
    for (int i = 0; a->layout == COO && i < a->count; i++)
        DO(launch_helper(stream, a->is_wide ? "offsets<int64_t>" : "offsets<int32_t>", a->rows + 1,
                         AW_ARGS(member_of(a->offsets, i, a->offset_stride, index_bytes(p)),
                                 a->nonzeros, a->rows, (int64_t)a->is_one_based,
                                 offsets_of(p, work, i))));
    return cudaSuccess;
}

static void end_matrices(resource *ended) {
    const made_matrices *self = (made_matrices *)ended;
    for (int i = 0; i < self->count; i++) aw_csr_destroy(self->members[i]);
}

static cudaError_t make_matrices(const product *p, aw_stream *stream, void *work, bool analyses) {
    cusparseSpMatDescr_t a = p->a;
    made_matrices *made = calloc(1, sizeof *made + (size_t)a->count * sizeof(aw_csr *));
    if (!made) return no_host_memory();
    made->offsets = offsets_of(p, work, 0);
    made->is_analysed = analyses;
    resource_add(site_of(aw_stream_device(stream)), &made->resource, end_matrices);
    uint64_t flags = (a->is_wide ? AW_CSR_WIDE_INDICES : 0) |
                     (a->is_one_based ? AW_CSR_ONE_BASED : 0) | (analyses ? 0 : AW_CSR_CHANGING);
    cudaError_t error = cudaSuccess;
    for (int i = 0; i < a->count && !error; made->count = ++i)
        error = error_of(aw_csr_create(
            stream,
            AW_CSR_OPTIONS(.rows = a->layout == CSC ? a->columns : a->rows,
                           .columns = a->layout == CSC ? a->rows : a->columns,
                           .nonzeros = a->nonzeros, .row_offsets = offsets_of(p, work, i),
                           .column_indices =
                               member_of(a->indices, i, a->value_stride, index_bytes(p)),
                           .values = member_of(a->values, i, a->value_stride, value_bytes(p)),
                           .format = p->type == CUDA_R_64F ? AW_FORMAT_FP64 : AW_FORMAT_FP32,
                           .flags = flags),
            &made->members[i]));
    a->made = made;
    if (error) drop_made_matrices(a);
    return error;
}

static bool has_fitting_matrices(const product *p, const aw_stream *stream, void *work) {
    const made_matrices *made = p->a->made;
    return made && !made->resource.is_ended && made->offsets == offsets_of(p, work, 0) &&
           made->resource.site->device == aw_stream_device(stream);
}

/* Until it has been preprocessed, a program may change a matrix's pattern in place. */
static cudaError_t get_ready(const product *p, aw_stream *stream, void *work, bool analyses) {
    bool is_captured = aw_stream_is_captured(stream), fits = has_fitting_matrices(p, stream, work);
    bool is_checked = fits && p->a->made->is_analysed && !analyses;
    if (p->a->layout == COO && p->a->nonzeros && !is_checked) DO(check_order(p, stream, work));
    DO(work_out_offsets(p, stream, work));
    if (analyses || !fits) {
        drop_made_matrices(p->a);
        DO(make_matrices(p, stream, work, analyses && !is_captured));
    }
    p->a->made->is_in_a_graph |= is_captured;
    return cudaSuccess;
}

static aw_status multiply_member(const product *p, const library_call *call, int member,
                                 void *work) {
    aw_stream *stream = call->stream;
    aw_csr *a = p->a->made->members[p->a->count > 1 ? member : 0];
    const void *b =
        member_of(p->b->values, p->b->count > 1 ? member : 0, p->b->stride, value_bytes(p));
    void *c = member_of(p->c->values, member, p->c->stride, value_bytes(p));
    aw_transpose trans_a = (bool)p->op_a != (p->a->layout == CSC) ? AW_TRANS : AW_NO_TRANS;
    aw_transpose trans_b = (bool)p->op_b != p->b->is_by_rows ? AW_TRANS : AW_NO_TRANS;
    bool is_double = p->type == CUDA_R_64F, is_by_rows = p->c->is_by_rows;
    double alpha = call->alpha, beta = is_by_rows ? 0 : call->beta;
    if (p->is_vector)
        return is_double ? aw_dcsrmv(stream, trans_a, alpha, a, b, beta, c)
                         : aw_scsrmv(stream, trans_a, (float)alpha, a, b, (float)beta, c);

    int64_t m = p->c->rows, n = p->c->columns, ldb = p->b->leading, ldc = p->c->leading;
    if (!m || !n) return AW_OK;
    void *to = is_by_rows ? (char *)work + offsets_bytes(p) : c;
    int64_t leading = is_by_rows ? m : ldc;
    TRY(is_double ? aw_dcsrmm(stream, trans_a, trans_b, n, alpha, a, b, ldb, beta, to, leading)
                  : aw_scsrmm(stream, trans_a, trans_b, n, (float)alpha, a, b, ldb, (float)beta, to,
                              leading));
    if (!is_by_rows) return AW_OK;
    return is_double
               ? aw_dgeam(stream, AW_TRANS, AW_NO_TRANS, n, m, 1, to, m, call->beta, c, ldc, c, ldc)
               : aw_sgeam(stream, AW_TRANS, AW_NO_TRANS, n, m, 1, to, m, (float)call->beta, c, ldc,
                          c, ldc);
}

static cudaError_t size_work(const product *p, size_t *bytes) {
    DO(check(p));
    NEED(bytes);
    *bytes = work_bytes(p);
    return cudaSuccess;
}

static cudaError_t preprocess(const product *p, void *work) {
    library_call call;
    DO(check(p));
    DO(call_begin(p->handle, &call));
    DO(check_memory(p, work, (region){0}, (region){0}));
    os_lock(&p->a->lock);
    cudaError_t error = get_ready(p, call.stream, work, true);
    os_unlock(&p->a->lock);
    return error;
}

static cudaError_t multiply(const product *p, void *work) {
    library_call call;
    DO(check(p));
    DO(call_begin_with(p->handle, p->type, p->alpha, p->beta, &call));
    bool reads_b = call.alpha != 0 && p->a->nonzeros && p->c->rows;
    DO(check_memory(p, work, reads_b ? dense_region(p, p->b) : (region){0}, dense_region(p, p->c)));
    os_lock(&p->a->lock);
    cudaError_t error = get_ready(p, call.stream, work, false);
    for (int i = 0; i < p->c->count && !error; i++)
        error = error_of(multiply_member(p, &call, i, work));
    os_unlock(&p->a->lock);
    return error;
}

/* The algorithm is left to anywarp. */
#define VECTOR_PRODUCT                                                                      \
    ((void)algorithm, &(product){handle, op, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, beta, \
                                 (cusparseSpMatDescr_t)a, (cusparseConstDnMatDescr_t)x,     \
                                 (cusparseConstDnMatDescr_t)y, compute, true})
#define MATRIX_PRODUCT \
    ((void)algorithm,  \
     &(product){handle, op_a, op_b, alpha, beta, (cusparseSpMatDescr_t)a, b, c, compute, false})

cusparseStatus_t cusparseSpMV_bufferSize(AW_SPMV_PARAMETERS_, size_t *bytes) {
    return sparse_result(size_work(VECTOR_PRODUCT, bytes));
}

cusparseStatus_t cusparseSpMV_preprocess(AW_SPMV_PARAMETERS_, void *work) {
    return sparse_result(preprocess(VECTOR_PRODUCT, work));
}

cusparseStatus_t cusparseSpMV(AW_SPMV_PARAMETERS_, void *work) {
    return sparse_result(multiply(VECTOR_PRODUCT, work));
}

cusparseStatus_t cusparseSpMM_bufferSize(AW_SPMM_PARAMETERS_, size_t *bytes) {
    return sparse_result(size_work(MATRIX_PRODUCT, bytes));
}

cusparseStatus_t cusparseSpMM_preprocess(AW_SPMM_PARAMETERS_, void *work) {
    return sparse_result(preprocess(MATRIX_PRODUCT, work));
}

cusparseStatus_t cusparseSpMM(AW_SPMM_PARAMETERS_, void *work) {
    return sparse_result(multiply(MATRIX_PRODUCT, work));
}
