/* One large Cholesky factor, by cuSOLVER. */
#include "linalg/gpu/dense.h"

#include "linalg/gpu/solver_abi.h"
#include "linalg/kernels/kernels.h"

#define SYMBOL(field, symbol, need) {#symbol, offsetof(solver_api, field), need},

static solver_api cusolver_api;

static math_library cusolver = {
    .search = {.title = "cuSOLVER",
               .roots = CUDA_ROOTS,
               .remedy = CUDA_REMEDY("cuSOLVER", "cusolver")},
    .releases = {AW_NAMES(CUSOLVER_12), AW_NAMES(CUSOLVER_11)},
    .symbols = (const library_symbol[]){CUSOLVER_SYMBOLS(SYMBOL){0}},
    .table = &cusolver_api,
    .lock = OS_MUTEX_INIT,
};

static aw_status factor(blas_session *session, const math_library *solver, const dense_problem *p,
                        int32_t *info) {
    const solver_api *api = solver->table;
    const solver_routines *typed = p->is_double ? &api->d : &api->s;
    math_library_handle *handle = &session->solver;
    TRY(math_library_prepare(
        session, solver, (math_library_calls){api->create, api->destroy, api->set_stream}, handle));
    const blas_constants *is = &session->vendor->constants;
    int triangle = p->is_upper ? is->upper : is->lower, n = (int)p->n, lda = (int)p->c.leading,
        elements = 0;
    void *a = member_of(p, &p->c, 0), *workspace;
    TRY(math_library_status(solver,
                            typed->potrf_workspace(handle->handle, triangle, n, a, lda, &elements),
                            "sizing potrf"));
    if (elements < 0)
        return fail(AW_ERROR_UNSUPPORTED, "unsupported: n is too large for %s",
                    solver->search.title);
    TRY(blas_spare_memory(session, (size_t)elements * element_size(p), &workspace));
    return math_library_status(
        solver, typed->potrf(handle->handle, triangle, n, a, lda, workspace, elements, info),
        "potrf");
}

aw_status vendor_potrf(aw_stream *stream, const dense_problem *p) {
    const backend_device *device = stream->device->backend;
    if (!fits_32_bits(p)) return refuse_64_bits(cusolver.search.title);
    blas_session *session;
    TRY(blas_begin(stream, &session));
    int32_t *info = p->result ? p->result : session->spare_info;
    aw_status status = math_library_load(&cusolver, device);
    if (status == AW_OK) status = factor(session, &cusolver, p, info);
    TRY(blas_finish(stream, session, status));
    /* Not every release stops at a NaN or an infinity. */
    return p->result ? kernel_find_bad_diagonal(stream, p, &p->c, info, true) : AW_OK;
}
