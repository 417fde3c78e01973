/* A call of any dense routine in float or double, once it has been checked. A single matrix is a
 * batch of one, and a vector is a matrix whose leading dimension is its increment. */
#ifndef LINALG_DENSE_H
#define LINALG_DENSE_H

#include "runtime/matrix_argument.h"

/* Member i is `offset` elements after `members[i]` or, if that is NULL, after first + i x stride.
 */
typedef struct batch {
    const void *first;
    const void *const *members; /* in memory that the device can reach */
    int64_t stride, leading, offset;
} batch;

/* Whatever is written is c. Where there is a triangle or a symmetric matrix, it is a or c. */
typedef enum dense_routine {
    DENSE_DOT,  /* result = a . b, of length n */
    DENSE_NRM2, /* result = |a| */
    DENSE_AXPY, /* c += alpha a */
    DENSE_SCAL, /* c *= alpha */
    DENSE_GEMV, /* c = alpha op(a) b + beta c, where a is m x n */
    DENSE_GEAM, /* c = alpha op(a) + beta op(b), on its part */
    DENSE_GEMM, /* on its part */
    DENSE_SYMM,
    DENSE_SYRK,  /* m is n, and the part is a triangle */
    DENSE_TRSM,  /* result is the info */
    DENSE_POTRF, /* the same; m is n */
    DENSE_POTRS, /* the same; a is m x m, and n counts the right-hand sides */
} dense_routine;

typedef struct dense_problem {
    dense_routine routine;
    bool is_double, trans_a, trans_b, is_right, is_upper, has_unit_diagonal;
    bool is_batch; /* as the caller made it, even of one member */
    bool waits;    /* and then `result` is the host's */
    matrix_part part;
    int64_t m, n, k, count;
    double alpha, beta;
    batch a, b, c;
    void *result;
} dense_problem;

static inline size_t element_size(const dense_problem *p) {
    return p->is_double ? sizeof(double) : sizeof(float);
}

/* A GPU's array of members cannot be read by the host. */
static inline char *member_of(const dense_problem *p, const batch *operand, int64_t index) {
    int64_t skipped = operand->offset + (operand->members ? 0 : index * operand->stride);
    char *start = (char *)(operand->members ? operand->members[index] : operand->first);
    return start ? start + skipped * (int64_t)element_size(p) : NULL;
}

static inline int64_t triangle_size(const dense_problem *p) { return p->is_right ? p->n : p->m; }

bool fits_32_bits(const dense_problem *problem);
aw_status refuse_64_bits(const char *library_name);

/* The two solves that POTRS is: `step` is 0, and then 1. */
dense_problem solve_of_potrs(const dense_problem *problem, int step);

typedef union dense_scalar {
    double fp64;
    float fp32;
} dense_scalar;

static inline dense_scalar scalar_of(const dense_problem *p, double value) {
    return p->is_double ? (dense_scalar){.fp64 = value} : (dense_scalar){.fp32 = (float)value};
}

/* The names are for the message. */
aw_status check_size(const char *caller, const char *name, int64_t size);
aw_status check_transpose(const char *caller, const char *name, aw_transpose letter,
                          bool *is_transposed);

/* `letters` is the two that it may be, and `is_second` tells which. */
aw_status check_letter(const char *caller, const char *name, int given, const char *letters,
                       bool *is_second);

/* The letters as the caller gave them; 0 where the routine has none. */
typedef struct dense_letters {
    int trans_a, trans_b, triangle, side, diagonal;
} dense_letters;

/* Checks the problem, deals with what is empty or multiplied by 0, and queues the rest. */
aw_status dense_submit(const char *caller, aw_stream *stream, dense_letters letters,
                       dense_problem *problem);

/* These get no empty problem, and an alpha of 0 only in GEAM. */
aw_status cpu_dense(aw_stream *stream, const dense_problem *problem);
aw_status gpu_dense(aw_stream *stream, const dense_problem *problem);

/* For cpu_dense: computes one member, whose operands these are, on up to so many threads. */
void cpu_geam(const dense_problem *problem, const void *a, const void *b, void *c, size_t threads);

#endif
