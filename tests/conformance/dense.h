/* One call of any dense routine on random operands, checked in long double. */
#ifndef TESTS_CONFORMANCE_DENSE_H
#define TESTS_CONFORMANCE_DENSE_H

#include "conformance/conformance.h"

typedef enum routine_id {
    DOT,
    NRM2,
    AXPY,
    SCAL,
    GEMV,
    GEAM,
    SYMM,
    GEMM,
    SYRK,
    TRSM,
    POTRF,
    POTRS,
} routine_id;

/* The suffix of a function's name: none, _async, _strided or _batched. */
typedef enum call_form { PLAIN, ASYNC, STRIDED, LISTED, FORMS } call_form;

/* What the headers call a routine's arguments. Operands x and y are vectors, and a routine writes
 * its third operand. A letter is a transpose, a triangle, a side or a diagonal. */
typedef struct routine_names {
    const char *routine, *sizes[3], *operands[3], *letters[4];
} routine_names;

extern const routine_names names_of[];

enum quirk {
    ONE_A = 1, /* every member has the same a */
    ONE_B = 2,
    C_IS_A = 4,
    C_IS_B = 8,
    UNREAD_IS_NULL = 16, /* and not NaN */
    NO_INFO = 32,
};

/* Spoils some members' triangles, so that `info` must be `row`. Both count from 1, in a lower
 * triangle, and an upper one gets the mirror image. */
typedef struct flaw {
    int64_t row, column;
    double value;
} flaw;

/* A vector routine's length is m. A routine with no n or k ignores them. */
typedef struct trial {
    routine_id routine;
    const char *letters; /* in the order of the arguments */
    int64_t m, n, k;
    double alpha, beta;
    int64_t padding; /* added to each leading dimension and stride */
    int64_t count;   /* 0 for a single matrix, and not a batch */
    int64_t incx, incy;
    int quirks;
    flaw flaw;
} trial;

typedef struct operand_arguments {
    void *start;
    int64_t leading, stride; /* a vector's increment is its leading dimension */
} operand_arguments;

typedef struct call {
    routine_id routine;
    call_form form;
    bool is_double;
    int letters[4];
    int64_t sizes[3], count;
    double alpha, beta;
    operand_arguments operands[3];
    int32_t *info;
} call;

bool has_form(routine_id routine, call_form form);
bool waits(routine_id routine, call_form form);
const char *function_name(const call *x);
aw_status make_call(aw_stream *on, const call *x);

/* An operand with its guards, as the host last saw it. A vector is one row. */
typedef struct operand {
    int64_t rows, columns, leading, stride, count, elements;
    bool is_listed; /* and then the members lie in reverse order */
    double *before, *after;
    void *memory, *list;
} operand;

typedef struct fixture {
    trial trial;
    call call;
    bool trans_a, trans_b, is_upper, is_right, is_unit;
    operand a, b, c;
    int32_t *info;
} fixture;

/* Where that cell is among the operand's elements. */
int64_t place_of(const operand *x, int64_t member, int64_t row, int64_t column);
bool is_written(const fixture *f, int64_t row, int64_t column);
bool is_flawed(const fixture *f, int64_t member);

fixture fixture_create(const trial *t, call_form form, bool is_double);
void fixture_load(fixture *f, uint64_t seed);
void fixture_destroy(fixture *f);

/* Each waits for the stream. Both check the inputs and the guards as well. */
void check_outcome(fixture *f);
void check_nothing_written(fixture *f);

/* Compares a member of c.after with the reference. */
void check_member(const fixture *f, int64_t member);
_Noreturn void fail_trial(const fixture *f, const char *format, ...) PRINTF_LIKE(2);

void run_trial_as(const trial *t, call_form form, bool is_double);

/* In both types, and in each form that suits the count. The interpreter gives each form one type.
 */
void run_trial(const trial *t);
bool suits(const trial *t, call_form form);

/* Skips the test if the device has no BLAS. */
void needs_blas(void);

#endif
