/* Sparse products, by cuSPARSE or hipSPARSE. */
#include "linalg/sparse.h"

#include "linalg/dense.h"
#include "linalg/gpu/blas.h"
#include "linalg/gpu/sparse_abi.h"
#include "linalg/kernels/kernels.h"

#include <stdlib.h>

/* The libraries spread C's columns along a side of the grid that ends at 65535. */
enum { MOST_COLUMNS = 1 << 15 };

static sparse_api cusparse_api, hipsparse_api;

static math_library cusparse = {
    .search = {.title = "cuSPARSE",
               .roots = CUDA_ROOTS,
               .remedy = CUDA_REMEDY("cuSPARSE", "cusparse")},
    .releases = {AW_NAMES(CUSPARSE_12), AW_NAMES(CUSPARSE_12)},
    .symbols = (const library_symbol[]){CUSPARSE_SYMBOLS(SPARSE_SYMBOL){0}},
    .table = &cusparse_api,
    .lock = OS_MUTEX_INIT,
};

static math_library hipsparse = {
    .search = {.title = "hipSPARSE",
               .in_wheel = HIPSPARSE_IN_WHEEL,
               .roots = ROCM_ROOTS,
               .remedy = "Install the package hipsparse of the same ROCm release as HIP"},
    .releases = {AW_NAMES(HIPSPARSE_4), AW_NAMES(HIPSPARSE_1)},
    .symbols = (const library_symbol[]){HIPSPARSE_SYMBOLS(SPARSE_SYMBOL){0}},
    .table = &hipsparse_api,
    .lock = OS_MUTEX_INIT,
};

static math_library *library_of(const aw_csr *a) {
    return a->device->backend->info.backend == AW_BACKEND_CUDA ? &cusparse : &hipsparse;
}

/* An analysis makes later products with a vector faster. A graph's products do without, since it
 * would not be done until the graph first ran. */
typedef enum plan_use { VECTOR_ANALYSED, VECTOR_UNANALYSED, DENSE_MATRIX } plan_use;

/* The descriptors for one use of a matrix by one session. An analysis belongs to one descriptor,
 * one operation and one buffer, and products may write to it, so sessions share nothing. They last
 * as long as the device, which outlasts the matrix. */
typedef struct sparse_plan {
    struct sparse_plan *next;
    const blas_session *session;
    plan_use use;
    bool is_transposed;

    void *a, *x, *y;
    size_t buffer_bytes;
    void *buffer; /* the analysis's; other uses take the session's spare memory */
    bool is_ready;
} sparse_plan;

/* A product in the library's terms. */
typedef struct sparse_call {
    const sparse_product *product;
    blas_session *session;
    const math_library *library;
    const sparse_api *api;
    int type, operation;
    dense_scalar alpha, beta;
} sparse_call;

#define CALL(call, function, ...) \
    math_library_status((call)->library, (call)->api->function(__VA_ARGS__), #function)

/* A failed call may leave anything in its output. */
#define MAKE(call, function, output, ...)              \
    do {                                               \
        void *made = NULL;                             \
        TRY(CALL(call, function, &made, __VA_ARGS__)); \
        *(output) = made;                              \
    } while (0)

static sparse_plan *find_or_add_plan(const sparse_call *call, plan_use use) {
    aw_csr *a = call->product->a;
    bool is_transposed = call->product->trans_a;
    os_lock(&a->lock);
    sparse_plan *plan = a->plans;
    while (plan && (plan->session != call->session || plan->use != use ||
                    plan->is_transposed != is_transposed))
        plan = plan->next;
    if (!plan) {
        plan = malloc(sizeof *plan);
        if (plan) {
            *plan = (sparse_plan){a->plans, call->session, use, .is_transposed = is_transposed};
            a->plans = plan;
        }
    }
    os_unlock(&a->lock);
    return plan;
}

static aw_status plan_for(const sparse_call *call, plan_use use, sparse_plan **found) {
    sparse_plan *plan = *found = find_or_add_plan(call, use);
    if (!plan) return out_of_host_memory();
    const aw_csr *a = call->product->a;
    int indices = a->is_wide ? SPARSE_INT64 : SPARSE_INT32;
    if (!plan->a)
        MAKE(call, csr_create, &plan->a, a->rows, a->columns, a->nonzeros, (void *)a->row_offsets,
             (void *)a->column_indices, (void *)a->values, indices, indices,
             a->base ? SPARSE_FROM_1 : SPARSE_FROM_0, call->type);
    return AW_OK;
}

void gpu_sparse_forget(aw_csr *matrix) {
    const sparse_api *api = library_of(matrix)->table;
    gpu_device *gpu = gpu_of(matrix->device->backend);
    uintptr_t previous = 0;
    bool is_current = gpu->vendor->enter(gpu, &previous) == GPU_SUCCESS;
    while (matrix->plans) {
        sparse_plan *plan = matrix->plans;
        matrix->plans = plan->next;
        if (plan->x) api->vector_destroy(plan->x);
        if (plan->y) api->vector_destroy(plan->y);
        if (is_current && plan->a) api->csr_destroy(plan->a);
        if (is_current && plan->buffer) gpu->api->device_free(plan->buffer);
        free(plan);
    }
    gpu_leave(gpu, previous);
}

static int algorithm_of(const sparse_call *call) {
    return call->session->vendor->quirks.needs_second_spmv ? SPARSE_MV_SECOND : SPARSE_MV_DEFAULT;
}

#define CALL_MV(call, function, plan, last)                                                 \
    CALL(call, function, (call)->session->sparse.handle, (call)->operation, &(call)->alpha, \
         (plan)->a, (plan)->x, &(call)->beta, (plan)->y, (call)->type, algorithm_of(call), last)

/* After a failure, the next product takes up where this left off. */
static aw_status get_ready(const sparse_call *call, sparse_plan *plan) {
    TRY(CALL_MV(call, mv_buffer_size, plan, &plan->buffer_bytes));
    if (plan->use == VECTOR_ANALYSED) {
        gpu_device *gpu = call->session->gpu;
        void *buffer = plan->buffer;
        if (!buffer)
            TRY(gpu_status(gpu, gpu->api->device_alloc(&buffer, MAX(plan->buffer_bytes, 1)),
                           "allocating for a sparse matrix"));
        plan->buffer = buffer;
        TRY(CALL_MV(call, mv_preprocess, plan, buffer));
    }
    plan->is_ready = true;
    return AW_OK;
}

static aw_status multiply_vector(const sparse_call *call, plan_use use) {
    const sparse_product *p = call->product;
    sparse_plan *plan;
    TRY(plan_for(call, use, &plan));
    if (!plan->x) MAKE(call, vector_create, &plan->x, p->k, (void *)p->b, call->type);
    if (!plan->y) MAKE(call, vector_create, &plan->y, p->m, p->c, call->type);
    TRY(CALL(call, vector_point, plan->x, (void *)p->b));
    TRY(CALL(call, vector_point, plan->y, p->c));
    if (!plan->is_ready) TRY(get_ready(call, plan));
    void *buffer = plan->buffer;
    if (!buffer) TRY(blas_spare_memory(call->session, plan->buffer_bytes, &buffer));
    return CALL_MV(call, mv, plan, buffer);
}

/* The caller ends the descriptors that it leaves in `b` and `c`. */
static aw_status multiply_columns(const sparse_call *call, const sparse_plan *plan,
                                  sparse_product p, void **b, void **c) {
    MAKE(call, matrix_create, b, p.trans_b ? p.n : p.k, p.trans_b ? p.k : p.n, p.ldb, (void *)p.b,
         call->type, SPARSE_COLUMN_MAJOR);
    MAKE(call, matrix_create, c, p.m, p.n, p.ldc, p.c, call->type, SPARSE_COLUMN_MAJOR);
    void *handle = call->session->sparse.handle, *buffer;
    int operation_b = p.trans_b ? SPARSE_TRANSPOSED : SPARSE_PLAIN;
    size_t bytes = 0;
    TRY(CALL(call, mm_buffer_size, handle, call->operation, operation_b, &call->alpha, plan->a, *b,
             &call->beta, *c, call->type, SPARSE_MM_DEFAULT, &bytes));
    TRY(blas_spare_memory(call->session, bytes, &buffer));
    return CALL(call, mm, handle, call->operation, operation_b, &call->alpha, plan->a, *b,
                &call->beta, *c, call->type, SPARSE_MM_DEFAULT, buffer);
}

static aw_status multiply_matrix(const sparse_call *call) {
    sparse_plan *plan;
    aw_status status = plan_for(call, DENSE_MATRIX, &plan);
    for (int64_t first = 0; status == AW_OK && first < call->product->n; first += MOST_COLUMNS) {
        void *b = NULL, *c = NULL;
        status =
            multiply_columns(call, plan, columns_of(call->product, first, MOST_COLUMNS), &b, &c);
        if (b) call->api->matrix_destroy(b);
        if (c) call->api->matrix_destroy(c);
    }
    return status;
}

static aw_status clear_output(aw_stream *stream, const sparse_product *p) {
    if (p->n == 1 || p->ldc == p->m)
        return aw_fill_async(stream, p->c, &(uint64_t){0}, value_size(p->a), (size_t)(p->m * p->n));
    return kernel_add(stream, &(dense_problem){.routine = DENSE_GEAM,
                                               .is_double = p->a->is_double,
                                               .m = p->m,
                                               .n = p->n,
                                               .count = 1,
                                               .c = {.first = p->c, .leading = p->ldc}});
}

static aw_status multiply(aw_stream *stream, blas_session *session, const sparse_product *p) {
    math_library *sparse = library_of(p->a);
    TRY(math_library_load(sparse, stream->device->backend));
    const sparse_api *api = sparse->table;
    TRY(math_library_prepare(session, sparse,
                             (math_library_calls){api->create, api->destroy, api->set_stream},
                             &session->sparse));
    const dense_problem typed = {.is_double = p->a->is_double};
    const sparse_call call = {.product = p,
                              .session = session,
                              .library = sparse,
                              .api = api,
                              .type = typed.is_double ? SPARSE_DOUBLE : SPARSE_FLOAT,
                              .operation = p->trans_a ? SPARSE_TRANSPOSED : SPARSE_PLAIN,
                              .alpha = scalar_of(&typed, p->alpha),
                              .beta = scalar_of(&typed, p->beta)};
    const blas_quirks *quirks = &session->vendor->quirks;
    if (quirks->transposed_sparse_reads_output && p->trans_a && p->beta == 0)
        TRY(clear_output(stream, p));
    /* In some releases of CUDA 12, SpMV faults unless y is aligned to 16 bytes. */
    bool may_fault =
        sparse == &cusparse && !session->vendor->is_newer_release && (uintptr_t)p->c % 16;
    if (!p->is_vector || may_fault) return multiply_matrix(&call);
    if (quirks->needs_second_spmv) return multiply_vector(&call, VECTOR_UNANALYSED);
    bool can_analyse = api->mv_preprocess && !may_be_captured(stream) && !p->a->is_changing;
    return multiply_vector(&call, can_analyse ? VECTOR_ANALYSED : VECTOR_UNANALYSED);
}

aw_status gpu_sparse(aw_stream *stream, const sparse_product *p) {
    blas_session *session;
    TRY(blas_begin(stream, &session));
    return blas_finish(stream, session, multiply(stream, session, p));
}
