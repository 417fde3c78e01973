/* Every routine but the product of single matrices. */
#include "hip_mock/blas/blas.h"

#include "linalg/dense.h"

#include <math.h>
#include <string.h>

enum { A, B, C, OPERANDS };

typedef struct routine_call {
    dense_problem problem; /* but for its scalars and operands */
    dense_letters letters;
    const void *alpha, *beta;
    matrix operands[OPERANDS];
    bool has_lists; /* and then each operand starts with an array of pointers */
    int device;
} routine_call;

/* BLAS's letter for one of a run of enums. */
static int letter(unsigned value, unsigned first, const char *letters) {
    return value - first < strlen(letters) ? letters[value - first] : '?';
}

#define OPERATION(value) letter(value, HIPBLAS_OP_N, "NTC")
#define FILL(value) letter(value, HIPBLAS_FILL_MODE_UPPER, "UL")
#define DIAGONAL(value) letter(value, HIPBLAS_DIAG_NON_UNIT, "NU")
#define SIDE(value) letter(value, HIPBLAS_SIDE_LEFT, "LR")

static bool has_bad_enum(dense_letters given) {
    return given.trans_a == '?' || given.trans_b == '?' || given.triangle == '?' ||
           given.side == '?' || given.diagonal == '?';
}

static matrix plain(const void *start, int rows, int columns, int leading) {
    return matrix_for(HIPBLAS_OP_N, start, rows, columns, leading, 0);
}

static matrix square(const void *start, int size, int leading) {
    return plain(start, size, size, leading);
}

/* A single element has no use for an increment, and the engine takes none beyond 32 bits. */
static matrix vector(const void *start, int64_t length, int64_t increment) {
    return (matrix){start, 1, length, length == 1 && increment > 0 ? 1 : increment, 0, true};
}

static bool is_used(const routine_call *call, int operand) {
    const dense_problem *p = &call->problem;
    if (!span_of(&call->operands[operand]) || !p->count) return false;
    if (operand == B && p->routine == DENSE_GEAM) return p->beta != 0;
    return operand == C || p->alpha != 0;
}

/* A list can be read only once the work before it has run. */
static void check_listed_members(const routine_call *call) {
    FORBID(hipSetDevice(call->device), "device %d is gone", call->device);
    for (int i = 0; i < OPERANDS; i++) {
        const matrix *operand = &call->operands[i];
        for (int64_t member = 0; is_used(call, i) && member < call->problem.count; member++)
            hipMockCheckMemory(((const void *const *)operand->start)[member],
                               span_of(operand) * element_size(&call->problem));
    }
}

/* rocBLAS sums plain squares, which overflow and underflow. */
static void spoil_norm(const dense_problem *p) {
    double *wide = p->result;
    float *narrow = p->result;
    if (p->is_double)
        *wide = sqrt(*wide * *wide);
    else
        *narrow = sqrtf(*narrow * *narrow);
}

static void run_routine(const void *payload) {
    const routine_call *call = payload;
    if (call->has_lists) check_listed_members(call);
    dense_problem problem = call->problem;
    batch *const batches[] = {&problem.a, &problem.b, &problem.c};
    for (int i = 0; i < OPERANDS; i++) {
        const matrix *operand = &call->operands[i];
        *batches[i] = (batch){.first = call->has_lists ? NULL : operand->start,
                              .members = call->has_lists ? operand->start : NULL,
                              .stride = operand->stride,
                              .leading = operand->leading};
    }
    aw_stream *engine = engine_begin();
    engine_end(engine, dense_submit("hipBLAS", engine, call->letters, &problem));
    if (problem.routine == DENSE_NRM2) spoil_norm(&call->problem);
}

static hipblasStatus_t check_operands(const routine_call *call) {
    const dense_problem *p = &call->problem;
    for (int i = 0; i < OPERANDS; i++) {
        matrix member = call->operands[i];
        PROPAGATE(check_operand(&member, element_size(p), is_used(call, i) && !call->has_lists));
        if (!is_used(call, i)) continue;
        if (call->has_lists)
            hipMockCheckMemory(member.start, (size_t)p->count * sizeof(void *));
        else
            hipMockCheckMemory((const char *)member.start +
                                   (p->count - 1) * member.stride * (int64_t)element_size(p),
                               span_of(&member) * element_size(p));
    }
    return HIPBLAS_STATUS_SUCCESS;
}

/* It is the host that stores such a result, once it has waited. */
static hipblasStatus_t run_for_the_host(const blas_handle *handle, routine_call call) {
    dense_scalar found;
    void *result = call.problem.result;
    call.problem.result = &found;
    PROPAGATE(blas_queue(handle, run_routine, &call, sizeof call));
    if (hipStreamSynchronize(handle->stream)) return HIPBLAS_STATUS_INTERNAL_ERROR;
    memcpy(result, &found, element_size(&call.problem));
    return HIPBLAS_STATUS_SUCCESS;
}

/* TRSM copies the right-hand sides, and a deep SYRK saves the triangle that it must not write. */
static size_t workspace_for(const dense_problem *p) {
    enum { DEEP = 500 };
    size_t bytes = (size_t)(p->m * p->n * p->count) * element_size(p);
    if (p->routine == DENSE_TRSM) return bytes;
    return p->routine == DENSE_SYRK && p->k >= DEEP ? bytes / 2 : 0;
}

static hipblasStatus_t submit(hipblasHandle_t handle, routine_call call) {
    PROPAGATE(blas_check(handle));
    const blas_handle *settings = handle;
    dense_problem *p = &call.problem;
    if (has_bad_enum(call.letters)) return HIPBLAS_STATUS_INVALID_ENUM;
    if (!p->is_batch) p->count = 1;
    if (p->count < 0) return HIPBLAS_STATUS_INVALID_VALUE;
    FORBID(hip_major == 6 && p->count > UINT16_MAX, "the batch may not fit a grid's y or z");
    aw_format format = p->is_double ? AW_FORMAT_FP64 : AW_FORMAT_FP32;
    p->alpha = call.alpha ? blas_scalar(settings, format, call.alpha) : 1;
    p->beta = call.beta ? blas_scalar(settings, format, call.beta) : 0;
    FORBID(format == AW_FORMAT_FP32 && settings->math == HIPBLAS_XF32_XDL_MATH,
           "this routine's floats might be cut to XF32");
    PROPAGATE(check_operands(&call));
    if (settings->workspace_bytes && workspace_for(p) > settings->workspace_bytes)
        return HIPBLAS_STATUS_ALLOC_FAILED;
    /* TRSM copies the lists to the host, and so does GEMM where hipBLASLt runs it. */
    bool waits = hip_major == 7 && call.has_lists;
    if (waits && hipStreamSynchronize(settings->stream)) return HIPBLAS_STATUS_INTERNAL_ERROR;
    call.device = settings->device;
    if (p->result && settings->pointers == HIPBLAS_POINTER_MODE_HOST)
        return run_for_the_host(settings, call);
    if (p->result) hipMockCheckMemory(p->result, element_size(p));
    return blas_queue(settings, run_routine, &call, sizeof call);
}

/* GEAM checks this of an operand that it does not read, too. */
static bool is_bad_alias(const void *start, hipblasOperation_t operation, int leading,
                         const void *c, int ldc) {
    return start == c && (operation != HIPBLAS_OP_N || leading != ldc);
}

#define REAL double
#define NAME(routine) hipblasD##routine
#include "hip_mock/blas/dense_template.h"

#define REAL float
#define NAME(routine) hipblasS##routine
#include "hip_mock/blas/dense_template.h" // NOLINT(readability-duplicate-include)
