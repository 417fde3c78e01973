/* Checking a dense problem, and taking out the cases on which vendors differ. */
#include "linalg/dense.h"

#include "runtime/allocations.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

aw_status check_size(const char *caller, const char *name, int64_t size) {
    if (size >= 0) return AW_OK;
    return invalid("%s: %s is %" PRId64 ", but cannot be negative", caller, name, size);
}

aw_status check_transpose(const char *caller, const char *name, aw_transpose letter,
                          bool *is_transposed) {
    int given = (int)letter;
    *is_transposed = given == 'T' || given == 't' || given == 'C' || given == 'c';
    if (*is_transposed || given == 'N' || given == 'n') return AW_OK;
    return invalid("%s: %s is %d, which is not one of the letters N, T and C", caller, name, given);
}

aw_status check_letter(const char *caller, const char *name, int given, const char *letters,
                       bool *is_second) {
    int capital = given >= 'a' ? given - 'a' + 'A' : given;
    *is_second = capital == letters[1];
    if (*is_second || capital == letters[0]) return AW_OK;
    return invalid("%s: %s is %d, which is neither the letter %c nor %c", caller, name, given,
                   letters[0], letters[1]);
}

enum { TRANS_A = 1, TRANS_B = 2, TRIANGLE = 4, SIDE = 8, DIAGONAL = 16 };

/* What the header calls each routine's sizes and operands. The letters x and y are vectors. */
static const struct signature {
    int letters;
    const char *m, *n, *k, *a, *b, *c;
} signatures[] = {
    [DENSE_DOT] = {0, NULL, "n", NULL, "x", "y", NULL},
    [DENSE_NRM2] = {0, NULL, "n", NULL, "x", NULL, NULL},
    [DENSE_AXPY] = {0, NULL, "n", NULL, "x", NULL, "y"},
    [DENSE_SCAL] = {0, NULL, "n", NULL, NULL, NULL, "x"},
    [DENSE_GEMV] = {TRANS_A, "m", "n", NULL, "a", "x", "y"},
    [DENSE_GEAM] = {TRANS_A | TRANS_B, "m", "n", NULL, "a", "b", "c"},
    [DENSE_GEMM] = {TRANS_A | TRANS_B, "m", "n", "k", "a", "b", "c"},
    [DENSE_SYMM] = {TRIANGLE | SIDE, "m", "n", NULL, "a", "b", "c"},
    [DENSE_SYRK] = {TRANS_A | TRIANGLE, "n", "n", "k", "a", NULL, "c"},
    [DENSE_TRSM] = {TRANS_A | TRIANGLE | SIDE | DIAGONAL, "m", "n", NULL, "a", NULL, "b"},
    [DENSE_POTRF] = {TRIANGLE, "n", "n", NULL, NULL, NULL, "a"},
    [DENSE_POTRS] = {TRIANGLE, "n", "nrhs", NULL, "a", NULL, "b"},
};

static aw_status read_letters(const char *caller, dense_letters given, dense_problem *p) {
    int has = signatures[p->routine].letters;
    const char *first = has & TRANS_B ? "trans_a" : "trans";
    if (has & SIDE) TRY(check_letter(caller, "side", given.side, "LR", &p->is_right));
    if (has & TRIANGLE) TRY(check_letter(caller, "triangle", given.triangle, "LU", &p->is_upper));
    if (has & TRANS_A)
        TRY(check_transpose(caller, first, (aw_transpose)given.trans_a, &p->trans_a));
    if (has & TRANS_B)
        TRY(check_transpose(caller, "trans_b", (aw_transpose)given.trans_b, &p->trans_b));
    if (has & DIAGONAL)
        TRY(check_letter(caller, "diagonal", given.diagonal, "NU", &p->has_unit_diagonal));
    if (p->routine == DENSE_SYRK) p->part = p->is_upper ? UPPER_TRIANGLE : LOWER_TRIANGLE;
    return AW_OK;
}

typedef struct extent {
    int64_t rows, columns;
} extent;

static extent stored(bool is_transposed, int64_t rows, int64_t columns) {
    return is_transposed ? (extent){columns, rows} : (extent){rows, columns};
}

/* Of a, b and c. A vector is one row. */
static void find_extents(const dense_problem *p, extent of[3]) {
    of[0] = of[1] = of[2] = (extent){p->m, p->n};
    switch (p->routine) {
    case DENSE_GEMV:
        of[1] = (extent){1, p->trans_a ? p->m : p->n};
        of[2] = (extent){1, p->trans_a ? p->n : p->m};
        break;
    case DENSE_GEAM:
        of[0] = stored(p->trans_a, p->m, p->n);
        of[1] = stored(p->trans_b, p->m, p->n);
        break;
    case DENSE_GEMM:
    case DENSE_SYRK:
        of[0] = stored(p->trans_a, p->m, p->k);
        of[1] = stored(p->trans_b, p->k, p->n);
        break;
    case DENSE_SYMM:
    case DENSE_TRSM:
    case DENSE_POTRS: of[0] = (extent){triangle_size(p), triangle_size(p)}; break;
    default: break;
    }
}

static bool is_empty(const dense_problem *p) { return !p->m || !p->n || !p->count; }

static bool has_product(const dense_problem *p) {
    return p->alpha != 0 && (p->k || !signatures[p->routine].k);
}

static bool is_solving(const dense_problem *p) {
    return p->routine == DENSE_TRSM || p->routine == DENSE_POTRS;
}

enum { A, B, C, OPERAND_COUNT };

static void describe_operands(const dense_problem *p, matrix_argument operands[OPERAND_COUNT]) {
    const struct signature *called = &signatures[p->routine];
    const char *const names[] = {called->a, called->b, called->c};
    const batch *const given[] = {&p->a, &p->b, &p->c};
    const bool is_used[] = {has_product(p),
                            p->routine == DENSE_GEAM ? p->beta != 0 : has_product(p), true};
    extent extents[OPERAND_COUNT];
    find_extents(p, extents);
    for (int i = 0; i < OPERAND_COUNT; i++) {
        const void *list = (const void *)given[i]->members;
        operands[i] = (matrix_argument){.name = names[i],
                                        .start = list ? list : given[i]->first,
                                        .rows = extents[i].rows,
                                        .columns = extents[i].columns,
                                        .leading = given[i]->leading,
                                        .element_bytes = element_size(p),
                                        .is_unused = !names[i] || is_empty(p) || !is_used[i],
                                        .count = p->count,
                                        .stride = given[i]->stride,
                                        .is_listed = list != NULL};
    }
    if (!(called->letters & TRIANGLE)) return;
    matrix_argument *triangle = &operands[is_solving(p) || p->routine == DENSE_SYMM ? A : C];
    triangle->part = p->is_upper ? UPPER_TRIANGLE : LOWER_TRIANGLE;
    triangle->skips_diagonal = p->has_unit_diagonal;
}

/* A sum may replace a term, if each element is written only where it was read. */
static aw_status check_input(const char *caller, const dense_problem *p,
                             const matrix_argument operands[OPERAND_COUNT], int which) {
    const matrix_argument *input = &operands[which];
    const batch *given = which == A ? &p->a : &p->b;
    bool is_transposed = which == A ? p->trans_a : p->trans_b;
    bool is_sum = p->routine == DENSE_GEAM || p->routine == DENSE_AXPY;
    if (is_sum && !input->is_unused && given->first == p->c.first) {
        if (!is_transposed && given->leading == p->c.leading) return AW_OK;
        if (p->routine == DENSE_GEAM)
            return invalid("%s: c may be %s only if %s is not transposed and ld%s is ldc", caller,
                           input->name, input->name, input->name);
    }
    return check_apart(caller, &operands[C], input);
}

static aw_status check_host_result(const char *caller, const dense_problem *p, const char *name) {
    allocation holder;
    if (!allocations_find(p->result, &holder) || !is_in_a_gpu(&holder)) return AW_OK;
    return invalid("%s: %s must be the host's, but is in the memory of %s", caller, name,
                   device_id(holder.device));
}

static aw_status check_result(const char *caller, const aw_stream *stream, const dense_problem *p,
                              const matrix_argument operands[OPERAND_COUNT]) {
    bool is_scalar = p->routine == DENSE_DOT || p->routine == DENSE_NRM2;
    const char *name = is_scalar ? "result" : "info";
    if (!p->result && (is_scalar || (p->routine == DENSE_POTRF && !p->is_batch)))
        return invalid("%s: %s is NULL", caller, name);
    if (!p->result) return AW_OK;
    if (p->waits) return check_host_result(caller, p, name);
    matrix_argument result =
        array_argument(name, p->result, p->count, is_scalar ? element_size(p) : sizeof(int32_t));
    TRY(check_matrix(caller, stream, &result));
    for (int i = 0; i < OPERAND_COUNT; i++) TRY(check_apart(caller, &result, &operands[i]));
    return AW_OK;
}

static aw_status check_operands(const char *caller, const aw_stream *stream,
                                const dense_problem *p) {
    matrix_argument operands[OPERAND_COUNT];
    describe_operands(p, operands);
    for (int i = 0; i < OPERAND_COUNT; i++) {
        if (!operands[i].name) continue;
        TRY(*operands[i].name >= 'x' ? check_vector(caller, stream, &operands[i])
                                     : check_matrix(caller, stream, &operands[i]));
    }
    TRY(check_members_apart(caller, &operands[C]));
    TRY(check_input(caller, p, operands, A));
    TRY(check_input(caller, p, operands, B));
    return check_result(caller, stream, p, operands);
}

static aw_status check(const char *caller, const aw_stream *stream, dense_letters letters,
                       dense_problem *p) {
    const struct signature *called = &signatures[p->routine];
    TRY(read_letters(caller, letters, p));
    if (called->m) TRY(check_size(caller, called->m, p->m));
    TRY(check_size(caller, called->n, p->n));
    if (called->k) TRY(check_size(caller, called->k, p->k));
    TRY(check_size(caller, "count", p->count));
    return check_operands(caller, stream, p);
}

static aw_status clear_result(aw_stream *stream, const dense_problem *p) {
    size_t bytes = p->routine <= DENSE_NRM2 ? element_size(p) : sizeof(int32_t);
    if (!p->waits) return aw_fill_async(stream, p->result, &(uint64_t){0}, bytes, (size_t)p->count);
    memset(p->result, 0, bytes);
    return aw_stream_wait(stream);
}

/* What is left of a routine whose product is nothing: c = factor x c. */
static dense_problem scaling_of(const dense_problem *p) {
    extent extents[3];
    find_extents(p, extents);
    batch c = p->c;
    c.leading = llabs(c.leading);
    return (dense_problem){.routine = DENSE_GEAM,
                           .is_double = p->is_double,
                           .is_batch = p->is_batch,
                           .part = p->part,
                           .m = extents[2].rows,
                           .n = extents[2].columns,
                           .count = p->count,
                           .beta = p->routine == DENSE_AXPY ? 1 : p->beta,
                           .a = c,
                           .b = c,
                           .c = c};
}

aw_status dense_submit(const char *caller, aw_stream *stream, dense_letters letters,
                       dense_problem *p) {
    TRY(stream_ready(stream, caller));
    if (p->waits) TRY(refuse_capture(stream, caller));
    if (!p->is_batch) p->count = 1;
    if (p->routine <= DENSE_SCAL) p->m = 1;
    if (p->routine <= DENSE_NRM2) p->alpha = 1;
    TRY(check(caller, stream, letters, p));

    bool has_no_diagonal = is_solving(p) && (p->has_unit_diagonal || !has_product(p));
    if (p->result && (is_empty(p) || has_no_diagonal)) {
        TRY(clear_result(stream, p));
        p->result = NULL;
    }
    if (is_empty(p)) return AW_OK;
    if (!has_product(p) && p->routine != DENSE_GEAM) {
        *p = scaling_of(p);
        if (p->beta == 1) return AW_OK;
    }
    /* The order does not matter to these, and BLAS would skip a vector that runs backwards. */
    if (p->routine == DENSE_NRM2) p->a.leading = llabs(p->a.leading);
    if (p->routine == DENSE_SCAL) p->c.leading = llabs(p->c.leading);
    aw_status status = device_is_host(stream->device) ? cpu_dense(stream, p) : gpu_dense(stream, p);
    return status == AW_OK ? AW_OK : fail(status, "%s: %s", caller, aw_last_error());
}

bool fits_32_bits(const dense_problem *p) {
    return (p->m | p->n | p->k | llabs(p->a.leading) | llabs(p->b.leading) | llabs(p->c.leading)) <=
           INT32_MAX;
}

aw_status refuse_64_bits(const char *library_name) {
    return fail(
        AW_ERROR_UNSUPPORTED,
        "unsupported: %s takes no size, leading dimension or increment of 2^31 or more here",
        library_name);
}

dense_problem solve_of_potrs(const dense_problem *problem, int step) {
    dense_problem solve = *problem;
    solve.routine = DENSE_TRSM;
    solve.trans_a = problem->is_upper == (step == 0);
    if (step) solve.result = NULL;
    return solve;
}
