/* The dense routines on the CPU: a task that calls the BLAS for each member. */
#include "linalg/cpu/blas.h"

#include "base/parallel.h"
#include "linalg/dense.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Members up to this size are shared among our threads; larger ones among the BLAS's own. */
    LARGEST_FOR_ONE_THREAD = 48,
    MEMBERS_FOR_A_THREAD = 16,
};

typedef struct dense_task {
    dense_problem problem;
    const cpu_routines *blas;
    size_t threads;
} dense_task;

typedef struct operands {
    char *a, *b, *c;
} operands;

static double value_at(const dense_problem *p, const void *values, int64_t index) {
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only an unused operand is NULL
    return p->is_double ? ((const double *)values)[index] : ((const float *)values)[index];
}

/* Where a stretch of a vector starts in memory: at its last element, if it runs backwards. */
static char *stretch_of(const dense_problem *p, char *vector, int64_t increment, int64_t first,
                        int64_t length) {
    int64_t skipped = increment >= 0 ? first * increment : (p->n - first - length) * -increment;
    return vector ? vector + skipped * (int64_t)element_size(p) : NULL;
}

/* On some ARM processors OpenBLAS gives 0 for a norm under 1e-300, so a 0 is checked. */
static double double_norm(const cpu_routines *blas, blas_int n, const double *x, blas_int step) {
    double norm = blas->nrm2.fp64(&n, x, &step);
    if (norm != 0) return norm;
    for (int64_t i = 0; i < n; i++)
        if (x[i * step] != 0) norm = hypot(norm, x[i * step]);
    return norm;
}

/* In stretches, since a BLAS may index a vector with 32 bits. */
static void run_on_vectors(const dense_task *task, operands whole) {
    const dense_problem *p = &task->problem;
    const blas_int *incx = &p->a.leading, *incb = &p->b.leading, *incy = &p->c.leading;
    int64_t longest = INT32_MAX / MAX(llabs(*incx), MAX(llabs(*incb), llabs(*incy)));
    dense_scalar alpha = scalar_of(p, p->alpha);
    double total = 0;
    for (int64_t first = 0; first < p->n; first += longest) {
        blas_int n = MIN(longest, p->n - first);
        char *x = stretch_of(p, whole.a, *incx, first, n),
             *y = stretch_of(p, whole.c, *incy, first, n);
        if (p->routine == DENSE_AXPY) task->blas->axpy(&n, &alpha, x, incx, y, incy);
        if (p->routine == DENSE_SCAL) task->blas->scal(&n, &alpha, y, incy);
        if (p->routine == DENSE_NRM2)
            total = hypot(total, p->is_double ? double_norm(task->blas, n, (const double *)x, *incx)
                                              : task->blas->nrm2.fp32(&n, x, incx));
        if (p->routine != DENSE_DOT) continue;
        char *b = stretch_of(p, whole.b, *incb, first, n);
        total += p->is_double ? task->blas->dot.fp64(&n, x, incx, b, incb)
                              : task->blas->dot.fp32(&n, x, incx, b, incb);
    }
    if (p->result && p->is_double) *(double *)p->result = total;
    if (p->result && !p->is_double) *(float *)p->result = (float)total;
}

static const char *transpose_letter(bool is_transposed) { return is_transposed ? "T" : "N"; }
static const char *triangle_letter(const dense_problem *p) { return p->is_upper ? "U" : "L"; }
static const char *side_letter(const dense_problem *p) { return p->is_right ? "R" : "L"; }

static void solve(const cpu_routines *blas, const dense_problem *p, operands at) {
    const char *trans = transpose_letter(p->trans_a), *diagonal = p->has_unit_diagonal ? "U" : "N";
    dense_scalar alpha = scalar_of(p, p->alpha);
    if (p->n == 1 && !p->is_right && p->alpha == 1 && blas->trsv)
        blas->trsv(triangle_letter(p), trans, diagonal, &p->m, at.a, &p->a.leading, at.c, &p->n, 1,
                   1, 1);
    else
        blas->trsm(side_letter(p), triangle_letter(p), trans, diagonal, &p->m, &p->n, &alpha, at.a,
                   &p->a.leading, at.c, &p->c.leading, 1, 1, 1, 1);
}

/* The number from 1 of the first 0, infinity or NaN in `size` of the diagonal, or else 0. */
static int32_t first_bad_diagonal(const dense_problem *p, const char *matrix, int64_t leading,
                                  int64_t size) {
    for (int64_t i = 0; i < size; i++) {
        double value = value_at(p, matrix, i * (leading + 1));
        if (value == 0 || !isfinite(value)) return (int32_t)i + 1;
    }
    return 0;
}

/* Not every LAPACK stops at a NaN, and none at an infinity. */
static int32_t factor(const cpu_routines *blas, const dense_problem *p, char *matrix) {
    blas_int stopped_at = 0;
    blas->potrf(triangle_letter(p), &p->n, matrix, &p->c.leading, &stopped_at, 1);
    int32_t earlier =
        first_bad_diagonal(p, matrix, p->c.leading, stopped_at ? stopped_at - 1 : p->n);
    return earlier ? earlier : (int32_t)stopped_at;
}

static void run_member(const dense_task *task, int64_t index, size_t threads) {
    const dense_problem *p = &task->problem;
    const cpu_routines *blas = task->blas;
    operands at = {member_of(p, &p->a, index), member_of(p, &p->b, index),
                   member_of(p, &p->c, index)};
    const blas_int *lda = &p->a.leading, *ldb = &p->b.leading, *ldc = &p->c.leading;
    dense_scalar alpha = scalar_of(p, p->alpha), beta = scalar_of(p, p->beta);
    const char *trans = transpose_letter(p->trans_a);
    int32_t info = 0;
    switch (p->routine) {
    case DENSE_GEAM: cpu_geam(p, at.a, at.b, at.c, threads); return;
    case DENSE_GEMV:
        blas->gemv(trans, &p->m, &p->n, &alpha, at.a, lda, at.b, ldb, &beta, at.c, ldc, 1);
        return;
    case DENSE_GEMM:
        blas->gemm(trans, transpose_letter(p->trans_b), &p->m, &p->n, &p->k, &alpha, at.a, lda,
                   at.b, ldb, &beta, at.c, ldc, 1, 1);
        return;
    case DENSE_SYMM:
        blas->symm(side_letter(p), triangle_letter(p), &p->m, &p->n, &alpha, at.a, lda, at.b, ldb,
                   &beta, at.c, ldc, 1, 1);
        return;
    case DENSE_SYRK:
        blas->syrk(triangle_letter(p), trans, &p->n, &p->k, &alpha, at.a, lda, &beta, at.c, ldc, 1,
                   1);
        return;
    case DENSE_TRSM: solve(blas, p, at); break;
    case DENSE_POTRS:
        for (int step = 0; step < 2; step++) {
            dense_problem half = solve_of_potrs(p, step);
            solve(blas, &half, at);
        }
        break;
    case DENSE_POTRF: info = factor(blas, p, at.c); break;
    default: run_on_vectors(task, at); return;
    }
    if (!p->result) return;
    if (p->routine != DENSE_POTRF) info = first_bad_diagonal(p, at.a, *lda, triangle_size(p));
    ((int32_t *)p->result)[index] = info;
}

static void run_small_members(void *task, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) run_member(task, (int64_t)i, 1);
}

static aw_status run_task(const void *payload) {
    const dense_task *task = payload;
    const dense_problem *p = &task->problem;
    size_t count = (size_t)p->count, threads = MIN(task->threads, MOST_THREADS_IN_A_BLAS);
    if (MAX(p->m, MAX(p->n, p->k)) <= LARGEST_FOR_ONE_THREAD)
        parallel_for(count, MIN(threads, count / MEMBERS_FOR_A_THREAD), run_small_members,
                     (void *)task);
    else
        for (int64_t i = 0; i < p->count; i++) run_member(task, i, task->threads);
    return AW_OK;
}

static bool has_routine(const cpu_routines *blas, dense_routine routine) {
    const bool has[] = {
        [DENSE_DOT] = blas->dot.fp64, [DENSE_NRM2] = blas->nrm2.fp64, [DENSE_AXPY] = blas->axpy,
        [DENSE_SCAL] = blas->scal,    [DENSE_GEMV] = blas->gemv,      [DENSE_GEMM] = blas->gemm,
        [DENSE_SYMM] = blas->symm,    [DENSE_SYRK] = blas->syrk,      [DENSE_TRSM] = blas->trsm,
        [DENSE_POTRF] = blas->potrf,  [DENSE_POTRS] = blas->trsm};
    return has[routine];
}

static aw_status find_routines(const dense_problem *p, const cpu_routines **routines) {
    const cpu_blas *blas;
    TRY(cpu_blas_get(&blas));
    *routines = p->is_double ? &blas->d : &blas->s;
    if (!has_routine(*routines, p->routine))
        return fail(AW_ERROR_MISSING_SYMBOL, "the CPU's BLAS lacks this routine%s",
                    p->routine == DENSE_POTRF ? ", which is LAPACK's. Install OpenBLAS" : "");
    dense_problem in_one_call = *p;
    if (p->routine <= DENSE_SCAL) in_one_call.n = 1;
    return fits_32_bits(&in_one_call) ? AW_OK : refuse_64_bits("the CPU's BLAS");
}

aw_status cpu_dense(aw_stream *stream, const dense_problem *p) {
    dense_task task = {*p, NULL, (size_t)stream->device->backend->info.multiprocessors};
    if (p->routine != DENSE_GEAM) TRY(find_routines(p, &task.blas));
    TRY(stream_queue_host_work(stream, run_task, &task, sizeof task));
    return p->waits ? aw_stream_wait(stream) : AW_OK;
}
