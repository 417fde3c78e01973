/* The BLAS routines of either vendor. */
#include "linalg/gpu/dense.h"

#include "linalg/kernels/kernels.h"

#include <stdlib.h>

/* A problem as the vendor's functions take it. */
typedef struct call {
    const blas_routines *typed;
    void *handle;
    int trans_a, trans_b, triangle, side, diagonal;
    int m, n, k, lda, ldb, ldc;
    dense_scalar alpha, beta;
    void *a, *b, *c;
} call;

static call call_for(const blas_session *session, const dense_problem *p) {
    const blas_constants *is = &session->vendor->constants;
    return (call){.typed = p->is_double ? &session->vendor->api.d : &session->vendor->api.s,
                  .handle = session->handle,
                  .trans_a = p->trans_a ? is->transpose : is->no_transpose,
                  .trans_b = p->trans_b ? is->transpose : is->no_transpose,
                  .triangle = p->is_upper ? is->upper : is->lower,
                  .side = p->is_right ? is->right : is->left,
                  .diagonal = p->has_unit_diagonal ? is->unit : is->non_unit,
                  .m = (int)p->m,
                  .n = (int)p->n,
                  .k = (int)p->k,
                  .lda = (int)p->a.leading,
                  .ldb = (int)p->b.leading,
                  .ldc = (int)p->c.leading,
                  .alpha = scalar_of(p, p->alpha),
                  .beta = scalar_of(p, p->beta),
                  .a = p->a.members ? NULL : member_of(p, &p->a, 0),
                  .b = p->b.members ? NULL : member_of(p, &p->b, 0),
                  .c = p->c.members ? NULL : member_of(p, &p->c, 0)};
}

/* No vendor's status. */
static const blas_result LACKING = ~0U;
#define CALL(routine, ...) (x.typed->routine ? x.typed->routine(x.handle, __VA_ARGS__) : LACKING)

static blas_result call_wide(call x, const dense_problem *p) {
    int64_t incx = p->a.leading, incy = p->c.leading;
    switch (p->routine) {
    case DENSE_DOT: return CALL(wide_dot, p->n, x.a, incx, x.b, p->b.leading, p->result);
    case DENSE_NRM2: return CALL(wide_nrm2, p->n, x.a, incx, p->result);
    case DENSE_AXPY: return CALL(wide_axpy, p->n, &x.alpha, x.a, incx, x.c, incy);
    default: return CALL(wide_scal, p->n, &x.alpha, x.c, incy);
    }
}

static blas_result call_narrow(call x, const dense_problem *p) {
    switch (p->routine) {
    case DENSE_DOT: return CALL(dot, x.n, x.a, x.lda, x.b, x.ldb, p->result);
    case DENSE_NRM2: return CALL(nrm2, x.n, x.a, x.lda, p->result);
    case DENSE_AXPY: return CALL(axpy, x.n, &x.alpha, x.a, x.lda, x.c, x.ldc);
    case DENSE_SCAL: return CALL(scal, x.n, &x.alpha, x.c, x.ldc);
    case DENSE_GEMV:
        return CALL(gemv, x.trans_a, x.m, x.n, &x.alpha, x.a, x.lda, x.b, x.ldb, &x.beta, x.c,
                    x.ldc);
    case DENSE_GEAM:
        return CALL(geam, x.trans_a, x.trans_b, x.m, x.n, &x.alpha, x.a, x.lda, &x.beta, x.b, x.ldb,
                    x.c, x.ldc);
    case DENSE_SYMM:
        return CALL(symm, x.side, x.triangle, x.m, x.n, &x.alpha, x.a, x.lda, x.b, x.ldb, &x.beta,
                    x.c, x.ldc);
    case DENSE_SYRK:
        return CALL(syrk, x.triangle, x.trans_a, x.n, x.k, &x.alpha, x.a, x.lda, &x.beta, x.c,
                    x.ldc);
    default: break;
    }
    if (is_solve_of_one_vector(p) && x.typed->trsv)
        return CALL(trsv, x.triangle, x.trans_a, x.diagonal, x.m, x.a, x.lda, x.c, 1);
    return CALL(trsm, x.side, x.triangle, x.trans_a, x.diagonal, x.m, x.n, &x.alpha, x.a, x.lda,
                x.c, x.ldc);
}

/* A 32-bit routine may also work out an element's place in 32 bits. */
static bool needs_wide_call(const dense_problem *p) {
    int64_t step = MAX(llabs(p->a.leading), MAX(llabs(p->b.leading), llabs(p->c.leading)));
    return p->routine <= DENSE_SCAL && (!fits_32_bits(p) || (p->n - 1) * step > INT32_MAX);
}

static blas_result call_one(const blas_session *session, const dense_problem *p) {
    call x = call_for(session, p);
    const blas_vendor *vendor = session->vendor;
    /* A handle is left with its scalars on the host, which every other routine counts on. */
    bool stays_on_device = p->routine <= DENSE_NRM2 && !p->waits;
    if (stays_on_device && !vendor->api.set_pointer_mode) return LACKING;
    blas_result result = stays_on_device
                             ? vendor->api.set_pointer_mode(x.handle, vendor->constants.on_device)
                             : BLAS_SUCCESS;
    if (result) return result;
    result = needs_wide_call(p) ? call_wide(x, p) : call_narrow(x, p);
    if (stays_on_device) vendor->api.set_pointer_mode(x.handle, vendor->constants.on_host);
    return result;
}

static aw_status status_of(const blas_session *session, blas_result result) {
    if (result != LACKING) return blas_status(session, result, "the routine");
    return fail(AW_ERROR_UNSUPPORTED, "unsupported: this build of %s lacks the function for this",
                session->vendor->search.title);
}

static aw_status begin(aw_stream *stream, blas_session **session) {
    TRY(blas_begin(stream, session));
    blas_result result = blas_allow_tf32(*session, false);
    return result ? blas_end(stream, *session, result, "setting the math mode") : AW_OK;
}

static aw_status check_width(const dense_problem *p) {
    return p->routine <= DENSE_SCAL || fits_32_bits(p) ? AW_OK
                                                       : refuse_64_bits("the vendor's BLAS");
}

/* rocBLAS may copy the output, and keep a strip of inverted blocks beside it. */
static size_t ample_workspace(const dense_problem *p, int count) {
    enum { STRIP = 256 };
    return (size_t)(p->m + STRIP) * (size_t)(p->n + STRIP) * (size_t)count * element_size(p);
}

aw_status vendor_blas(aw_stream *stream, const dense_problem *p) {
    TRY(check_width(p));
    blas_session *session;
    TRY(begin(stream, &session));
    blas_result result;
    do {
        result = call_one(session, p);
    } while (blas_enlarge_workspace(session, result, ample_workspace(p, 1)));
    return blas_finish(stream, session, status_of(session, result));
}

/* Some releases put the member in a grid's y or z. */
enum { MOST_MEMBERS_IN_A_CALL = 65535 };

static aw_status list_of(aw_stream *stream, const dense_problem *p, const batch *operand,
                         int64_t first, int count, void **room, void **list) {
    bool is_ready = operand->members && !operand->offset;
    *list = is_ready ? (void *)(operand->members + first) : room;
    return is_ready ? AW_OK : kernel_list_members(stream, p, operand, first, count, room);
}

static aw_status call_some(aw_stream *stream, blas_session *session, const dense_problem *p,
                           int64_t first, int count) {
    call x = call_for(session, p);
    if (p->routine == DENSE_GEMM && !p->c.members)
        return status_of(session, CALL(gemm_strided, x.trans_a, x.trans_b, x.m, x.n, x.k, &x.alpha,
                                       member_of(p, &p->a, first), x.lda, p->a.stride,
                                       member_of(p, &p->b, first), x.ldb, p->b.stride, &x.beta,
                                       member_of(p, &p->c, first), x.ldc, p->c.stride, count));
    void *spare;
    TRY(blas_spare_memory(session, 3 * sizeof(void *[MOST_MEMBERS_IN_A_CALL]), &spare));
    void *(*rooms)[MOST_MEMBERS_IN_A_CALL] = spare;
    TRY(list_of(stream, p, &p->a, first, count, rooms[0], &x.a));
    TRY(list_of(stream, p, &p->c, first, count, rooms[2], &x.c));
    if (p->routine == DENSE_TRSM) {
        blas_result result;
        do {
            result = CALL(trsm_batched, x.side, x.triangle, x.trans_a, x.diagonal, x.m, x.n,
                          &x.alpha, x.a, x.lda, x.c, x.ldc, count);
        } while (blas_enlarge_workspace(session, result, ample_workspace(p, count)));
        return status_of(session, result);
    }
    TRY(list_of(stream, p, &p->b, first, count, rooms[1], &x.b));
    return status_of(session, CALL(gemm_batched, x.trans_a, x.trans_b, x.m, x.n, x.k, &x.alpha, x.a,
                                   x.lda, x.b, x.ldb, &x.beta, x.c, x.ldc, count));
}

aw_status vendor_batch(aw_stream *stream, const dense_problem *p) {
    TRY(check_width(p));
    blas_session *session;
    TRY(begin(stream, &session));
    aw_status status = AW_OK;
    for (int64_t first = 0; status == AW_OK && first < p->count; first += MOST_MEMBERS_IN_A_CALL)
        status = call_some(stream, session, p, first,
                           (int)MIN(p->count - first, MOST_MEMBERS_IN_A_CALL));
    return blas_finish(stream, session, status);
}
