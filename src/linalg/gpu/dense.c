/* Choosing, for each dense problem on a GPU, between our kernels and the vendor's libraries. */
#include "linalg/gpu/dense.h"

#include "compile/compile.h"
#include "linalg/kernels/kernels.h"

enum {
    /* Up to these, measured on an H100, our kernels are the faster. */
    LARGEST_OWN_PRODUCT = 24,
    LARGEST_OWN_SUM = 1 << 16, /* in cells; there the vendor's host code is most of the time */
    /* small_solve reads the triangle again for each right-hand side. */
    LARGEST_OWN_SOLVE = 32,
    FEW_SIDES = 8,
    /* From here, one member fills the device, and a vendor's routine for one matrix is the best. */
    SMALLEST_ALONE = 1024,
    PANEL = 64,
    /* With fewer members, any kernel takes about as long as its launch. */
    FEWEST_FOR_OWN_SHAPE = 512,
};

static blas_quirks quirks_of(const aw_stream *stream) {
    return blas_quirks_of(stream->device->backend);
}

static int64_t largest_size(const dense_problem *p) { return MAX(p->m, MAX(p->n, p->k)); }

/* A kernel that fails for want of a compiler has queued nothing, and the vendor can take over. The
 * device's flag only saves the attempt: another thread may set it while this kernel is queued. */
#define RETURN_IF_IT_CAN_RUN(stream, call)                                               \
    do {                                                                                 \
        aw_status own = (stream)->device->lacks_compiler ? AW_ERROR_NO_LIBRARY : (call); \
        if (!means_no_compiler(own)) return own;                                         \
    } while (0)

static aw_status member_by_member(aw_stream *stream, const dense_problem *p,
                                  aw_status (*run)(aw_stream *, const dense_problem *)) {
    dense_problem one = *p;
    one.count = 1;
    for (int64_t i = 0; i < p->count; i++) {
        one.a.first = member_of(p, &p->a, i);
        one.c.first = member_of(p, &p->c, i);
        one.a.offset = one.c.offset = 0;
        one.result = p->result ? (int32_t *)p->result + i : NULL;
        TRY(run(stream, &one));
    }
    return AW_OK;
}

static bool is_best_alone(const dense_problem *p) {
    return !p->c.members && (p->count == 1 || MIN(p->m, p->n) >= SMALLEST_ALONE);
}

static aw_status add(aw_stream *stream, const dense_problem *p) {
    /* With no alpha it stands for another routine's scaling, and may be of a triangle. */
    if (p->alpha == 0 || !fits_32_bits(p)) return kernel_add(stream, p);
    if (p->m * p->n <= LARGEST_OWN_SUM) RETURN_IF_IT_CAN_RUN(stream, kernel_add(stream, p));
    /* A vendor checks an operand that it does not read. */
    dense_problem whole = *p;
    if (p->beta == 0) whole.b = p->a, whole.trans_b = p->trans_a;
    return vendor_blas(stream, &whole);
}

/* small_product is compiled for each shape, and a sparse solver may bring thousands of shapes. */
static aw_status own_product(aw_stream *stream, const dense_problem *p) {
    bool is_worth_compiling =
        p->count >= FEWEST_FOR_OWN_SHAPE && largest_size(p) <= SMALL_PRODUCT_MAX;
    return is_worth_compiling ? small_product(stream, p) : kernel_product(stream, p);
}

static aw_status multiply(aw_stream *stream, const dense_problem *p) {
    if (!fits_32_bits(p)) return kernel_product(stream, p);
    if (largest_size(p) <= LARGEST_OWN_PRODUCT)
        RETURN_IF_IT_CAN_RUN(stream, own_product(stream, p));
    if (p->c.members && quirks_of(stream).listed_gemm_may_wait) {
        if (may_be_captured(stream)) RETURN_IF_IT_CAN_RUN(stream, kernel_product(stream, p));
        /* A host program makes each call once before its own capture, in which nothing can load. */
        if (stream->is_wrapped && !stream->device->lacks_compiler) kernel_product_prepare(stream);
    }
    return vendor_batch(stream, p);
}

/* cuBLAS has no batched SYRK. */
static aw_status update(aw_stream *stream, const dense_problem *p) {
    if (is_best_alone(p) && fits_32_bits(p)) return member_by_member(stream, p, vendor_blas);
    dense_problem product = *p;
    product.b = p->a;
    product.trans_b = !p->trans_a;
    return own_product(stream, &product);
}

static aw_status solve(aw_stream *stream, const dense_problem *p) {
    if (p->result) TRY(kernel_find_bad_diagonal(stream, p, &p->a, p->result, false));
    int64_t size = triangle_size(p), sides = p->m + p->n - size;
    int64_t largest_own = sides <= FEW_SIDES ? SMALL_TRIANGLE_MAX : LARGEST_OWN_SOLVE;
    if (quirks_of(stream).trsm_may_wait && !is_solve_of_one_vector(p)) {
        aw_status ready = stream->device->lacks_compiler
                              ? AW_ERROR_NO_LIBRARY
                              : blocked_solve_prepare(stream, p, largest_own);
        if (ready == AW_OK) return blocked_solve(stream, p, largest_own);
        if (!means_no_compiler(ready)) return ready;
    }
    if (is_best_alone(p)) return member_by_member(stream, p, vendor_blas);
    if (size <= largest_own) RETURN_IF_IT_CAN_RUN(stream, small_solve(stream, p));
    return vendor_batch(stream, p);
}

static batch from_cell(const dense_problem *p, int64_t row, int64_t column) {
    batch part = p->c;
    part.offset += p->is_upper ? row * part.leading + column : column * part.leading + row;
    return part;
}

/* cuSOLVER's batched routine writes over the other triangle, and is slower than this. A pivot that
 * is not above zero leaves a 0 or a NaN on the diagonal, where it is found afterwards. */
static aw_status factor_by_panels(aw_stream *stream, const dense_problem *p) {
    for (int64_t at = 0;; at += PANEL) {
        dense_problem step = *p;
        step.result = NULL;
        step.m = step.n = p->n - at <= SMALL_TRIANGLE_MAX ? p->n - at : PANEL;
        step.c = from_cell(p, at, at);
        TRY(small_factor(stream, &step));
        int64_t rest = p->n - at - step.n;
        if (!rest) break;

        step.routine = DENSE_TRSM;
        step.a = step.c;
        step.c = from_cell(p, at + PANEL, at);
        step.trans_a = true;
        step.is_right = !p->is_upper;
        *(step.is_right ? &step.m : &step.n) = rest;
        TRY(solve(stream, &step));

        TRY(update(stream, &(dense_problem){.routine = DENSE_SYRK,
                                            .is_double = p->is_double,
                                            .trans_a = p->is_upper,
                                            .is_upper = p->is_upper,
                                            .part = p->is_upper ? UPPER_TRIANGLE : LOWER_TRIANGLE,
                                            .m = rest,
                                            .n = rest,
                                            .k = PANEL,
                                            .count = p->count,
                                            .alpha = -1,
                                            .beta = 1,
                                            .a = step.c,
                                            .c = from_cell(p, at + PANEL, at + PANEL)}));
    }
    return p->result ? kernel_find_bad_diagonal(stream, p, &p->c, p->result, false) : AW_OK;
}

static aw_status factor(aw_stream *stream, const dense_problem *p) {
    if (p->n <= SMALL_TRIANGLE_MAX) return small_factor(stream, p);
    /* Whatever is missing must show while the matrix is still whole. */
    if (p->result) TRY(kernel_helpers_prepare(stream));
    const blas_vendor *vendor;
    TRY(blas_vendor_of(stream->device->backend, &vendor));
    bool suits_vendor = is_best_alone(p) && !vendor->quirks.potrf_has_a_race;
    return suits_vendor ? member_by_member(stream, p, vendor_potrf) : factor_by_panels(stream, p);
}

static aw_status factor_and_wait(aw_stream *stream, const dense_problem *p) {
    blas_session *session;
    TRY(blas_begin(stream, &session));
    dense_problem queued = *p;
    queued.result = session->spare_info;
    TRY(blas_finish(stream, session, AW_OK));
    os_lock(&session->spare_info_lock); /* against another thread on this stream */
    aw_status status = factor(stream, &queued);
    if (status == AW_OK) status = aw_copy(stream, p->result, queued.result, sizeof(int32_t));
    os_unlock(&session->spare_info_lock);
    return status;
}

static aw_status norm_in_session(aw_stream *stream, blas_session *session, const dense_problem *p) {
    void *spare;
    TRY(blas_spare_memory(session, sizeof(double[NORM_MOST_PARTS + 1]), &spare));
    double *parts = spare, *total = parts + NORM_MOST_PARTS;
    TRY(kernel_norm(stream, p, parts, p->waits ? total : p->result));
    return p->waits ? aw_copy(stream, p->result, total, element_size(p)) : AW_OK;
}

static aw_status norm(aw_stream *stream, const dense_problem *p) {
    if (!quirks_of(stream).nrm2_is_unscaled) return vendor_blas(stream, p);
    blas_session *session;
    TRY(blas_begin(stream, &session));
    return blas_finish(stream, session, norm_in_session(stream, session, p));
}

aw_status gpu_dense(aw_stream *stream, const dense_problem *p) {
    switch (p->routine) {
    case DENSE_NRM2: return norm(stream, p);
    case DENSE_GEAM: return add(stream, p);
    case DENSE_GEMM: return multiply(stream, p);
    case DENSE_SYRK: return update(stream, p);
    case DENSE_TRSM: return solve(stream, p);
    case DENSE_POTRF: return p->waits ? factor_and_wait(stream, p) : factor(stream, p);
    case DENSE_POTRS:
        for (int step = 0; step < 2; step++) {
            dense_problem half = solve_of_potrs(p, step);
            TRY(solve(stream, &half));
        }
        return AW_OK;
    default: return vendor_blas(stream, p);
    }
}
