/* A cuBLAS handle is a cuBLASLt handle too, so the session's serves here. */
#include "linalg/gpu/blas.h"

#include "linalg/gpu/cublas_abi.h"

#include <stdlib.h>
#include <string.h>

#define OWN_SYMBOL(field, symbol, need) {#symbol, offsetof(lt_api, field), need},
#define OWN_CONSTANT(ours, name, value) ours = (value),

enum { CUBLASLT_CONSTANTS(OWN_CONSTANT) };

static const blas_constants is = {CUBLAS_CONSTANTS(BLAS_CONSTANT)};
static lt_api lt;

aw_status cublaslt_bind(const library *cublas) {
    static const library_symbol symbols[] = {CUBLASLT_SYMBOLS(OWN_SYMBOL){0}};
    return library_bind(cublas, symbols, &lt);
}

/* All that the choice of a kernel depends on. */
typedef struct fp8_shape {
    int64_t m, n, k, lda, ldb, ldc, alignment;
} fp8_shape;

/* Choosing takes longer than a small product, so the latest choice is kept. A plan is host memory
 * that a queued product no longer needs. */
struct fp8_plan {
    fp8_shape shape;
    void *operation, *a, *b, *c;
    lt_choice choice;
};

static fp8_shape shape_of(const gemm_problem *p) {
    enum { BEST_ALIGNMENT = 256 };
    uintptr_t bits = (uintptr_t)p->a | (uintptr_t)p->b | (uintptr_t)p->c | BEST_ALIGNMENT;
    return (fp8_shape){p->m, p->n, p->k, p->lda, p->ldb, p->ldc, (int64_t)(bits & -bits)};
}

/* An empty plan matches no shape. */
static void plan_clear(fp8_plan *plan) {
    if (plan->operation) lt.operation_destroy(plan->operation);
    if (plan->a) lt.layout_destroy(plan->a);
    if (plan->b) lt.layout_destroy(plan->b);
    if (plan->c) lt.layout_destroy(plan->c);
    *plan = (fp8_plan){0};
}

void cublaslt_plan_destroy(fp8_plan *plan) {
    plan_clear(plan);
    free(plan);
}

/* The defaults do the rest: B is not transposed, every scale is 1, and fast accumulation, which
 * keeps too few bits, is off. */
static blas_result describe(fp8_plan *plan) {
    const fp8_shape *shape = &plan->shape;
    uint64_t m = (uint64_t)shape->m, n = (uint64_t)shape->n, k = (uint64_t)shape->k;
    int32_t transpose = is.transpose;
    blas_result result = lt.operation_create(&plan->operation, is.compute.fp32, is.type.fp32);
    if (!result)
        result = lt.operation_set(plan->operation, LT_TRANSPOSE_A, &transpose, sizeof transpose);
    if (!result) result = lt.layout_create(&plan->a, LT_TYPE_E4M3, k, m, shape->lda);
    if (!result) result = lt.layout_create(&plan->b, LT_TYPE_E4M3, k, n, shape->ldb);
    if (!result) result = lt.layout_create(&plan->c, is.type.fp32, m, n, shape->ldc);
    return result;
}

static blas_result choose(fp8_plan *plan, const blas_session *session) {
    static const int alignments[] = {LT_ALIGNMENT_A, LT_ALIGNMENT_B, LT_ALIGNMENT_C,
                                     LT_ALIGNMENT_D};
    uint64_t workspace = BLAS_WORKSPACE_BYTES;
    uint32_t alignment = (uint32_t)plan->shape.alignment;
    void *preference;
    blas_result result = lt.preference_create(&preference);
    if (result) return result;
    result = lt.preference_set(preference, LT_WORKSPACE_BYTES, &workspace, sizeof workspace);
    for (size_t i = 0; i < COUNT_OF(alignments) && !result; i++)
        result = lt.preference_set(preference, alignments[i], &alignment, sizeof alignment);
    int found = 0;
    if (!result)
        result = lt.choose(session->handle, plan->operation, plan->a, plan->b, plan->c, plan->c,
                           preference, 1, &plan->choice, &found);
    lt.preference_destroy(preference);
    if (result) return result;
    return found ? plan->choice.state : is.result.not_supported;
}

static blas_result plan_update(fp8_plan *plan, fp8_shape shape, const blas_session *session) {
    if (memcmp(&plan->shape, &shape, sizeof shape) == 0) return BLAS_SUCCESS;
    plan_clear(plan);
    plan->shape = shape;
    blas_result result = describe(plan);
    if (!result) result = choose(plan, session);
    if (result) plan_clear(plan);
    return result;
}

blas_result cublaslt_fp8_gemm(blas_session *session, const gemm_problem *p) {
    if (!session->fp8) session->fp8 = calloc(1, sizeof *session->fp8);
    fp8_plan *plan = session->fp8;
    if (!plan) return is.result.out_of_memory;
    blas_result result = plan_update(plan, shape_of(p), session);
    if (result) return result;
    float alpha = (float)p->alpha, beta = (float)p->beta;
    return lt.multiply(session->handle, plan->operation, &alpha, p->a, plan->a, p->b, plan->b,
                       &beta, p->c, plan->c, p->c, plan->c, plan->choice.algorithm,
                       session->workspace->start, BLAS_WORKSPACE_BYTES, session->stream);
}
