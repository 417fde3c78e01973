/* Checking a sparse product, and taking out the cases on which vendors differ. */
#include "linalg/sparse.h"

static aw_status check_csr(const char *caller, const aw_stream *stream, const aw_csr *a,
                           bool is_double) {
    if (!a) return invalid("%s: a is NULL", caller);
    if (a->device != stream->device)
        return invalid("%s: a is of %s, but the stream is of %s", caller, device_id(a->device),
                       device_id(stream->device));
    if (a->is_double != is_double)
        return invalid("%s: a holds %s", caller, a->is_double ? "doubles" : "floats");
    return AW_OK;
}

static bool is_empty(const sparse_product *p) { return !p->m || !p->n; }
static bool has_product(const sparse_product *p) { return p->alpha != 0 && p->a->nonzeros; }

static aw_status check_operands(const char *caller, const aw_stream *stream,
                                const sparse_product *p) {
    bool multiplies = !is_empty(p) && has_product(p);
    const matrix_argument b = {p->is_vector ? "x" : "b", p->b,   p->trans_b ? p->n : p->k,
                               p->trans_b ? p->k : p->n, p->ldb, value_size(p->a),
                               .is_unused = !multiplies};
    const matrix_argument c = {p->is_vector ? "y" : "c",         p->c, p->m, p->n, p->ldc,
                               .element_bytes = value_size(p->a)};
    TRY(check_matrix(caller, stream, &b));
    TRY(check_matrix(caller, stream, &c));
    if (!multiplies) return AW_OK;
    TRY(check_apart(caller, &c, &b));
    return csr_check_use(caller, stream, p->a, &c);
}

/* What is left when the product is nothing: C = beta C. */
static aw_status scale(const char *caller, aw_stream *stream, const sparse_product *p) {
    batch c = {.first = p->c, .leading = p->ldc};
    return dense_submit(caller, stream,
                        (dense_letters){.trans_a = AW_NO_TRANS, .trans_b = AW_NO_TRANS},
                        &(dense_problem){.routine = DENSE_GEAM,
                                         .is_double = p->a->is_double,
                                         .m = p->m,
                                         .n = p->n,
                                         .beta = p->beta,
                                         .a = c,
                                         .b = c,
                                         .c = c});
}

static aw_status submit(const char *caller, aw_stream *stream, bool is_double, aw_transpose trans_a,
                        aw_transpose trans_b, sparse_product *p) {
    TRY(stream_ready(stream, caller));
    TRY(check_transpose(caller, p->is_vector ? "trans" : "trans_a", trans_a, &p->trans_a));
    TRY(check_transpose(caller, "trans_b", trans_b, &p->trans_b));
    TRY(check_size(caller, "n", p->n));
    TRY(check_csr(caller, stream, p->a, is_double));
    p->m = p->trans_a ? p->a->columns : p->a->rows;
    p->k = p->trans_a ? p->a->rows : p->a->columns;
    if (p->is_vector) p->ldb = p->k, p->ldc = p->m;
    TRY(check_operands(caller, stream, p));

    if (is_empty(p)) return AW_OK;
    if (!has_product(p)) return p->beta == 1 ? AW_OK : scale(caller, stream, p);
    aw_status status =
        device_is_host(stream->device) ? cpu_sparse(stream, p) : gpu_sparse(stream, p);
    return status == AW_OK ? AW_OK : fail(status, "%s: %s", caller, aw_last_error());
}

#define VECTOR_PRODUCT                                                                  \
    &(sparse_product) {                                                                 \
        .a = a, .is_vector = true, .n = 1, .alpha = alpha, .beta = beta, .b = x, .c = y \
    }
#define MATRIX_PRODUCT                                                                       \
    &(sparse_product) {                                                                      \
        .a = a, .n = n, .alpha = alpha, .beta = beta, .b = b, .c = c, .ldb = ldb, .ldc = ldc \
    }

aw_status aw_dcsrmv(aw_stream *stream, aw_transpose trans, double alpha, aw_csr *a, const double *x,
                    double beta, double *y) {
    return submit(__func__, stream, true, trans, AW_NO_TRANS, VECTOR_PRODUCT);
}

aw_status aw_scsrmv(aw_stream *stream, aw_transpose trans, float alpha, aw_csr *a, const float *x,
                    float beta, float *y) {
    return submit(__func__, stream, false, trans, AW_NO_TRANS, VECTOR_PRODUCT);
}

aw_status aw_dcsrmm(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t n,
                    double alpha, aw_csr *a, const double *b, int64_t ldb, double beta, double *c,
                    int64_t ldc) {
    return submit(__func__, stream, true, trans_a, trans_b, MATRIX_PRODUCT);
}

aw_status aw_scsrmm(aw_stream *stream, aw_transpose trans_a, aw_transpose trans_b, int64_t n,
                    float alpha, aw_csr *a, const float *b, int64_t ldb, float beta, float *c,
                    int64_t ldc) {
    return submit(__func__, stream, false, trans_a, trans_b, MATRIX_PRODUCT);
}
