/* A trial's operands: laying them out, filling them, and checking what a call left in them. */
#include "conformance/dense.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

/* Odd, so that no operand is aligned to more than its element. */
enum { GUARD = 33 };

/* Around a result. NaN would not do there, since it stays as it is when something is added. */
static const double MARK = -777.25;
static const int32_t INFO_MARK = -77;

void fail_trial(const fixture *f, const char *format, ...) {
    char problem[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    const trial *t = &f->trial;
    FAIL("%s '%s' of %" PRId64 " x %" PRId64 " x %" PRId64 ", alpha %g, beta %g, count %" PRId64
         ", quirks %d, flaw at (%" PRId64 ", %" PRId64 ") of %g: %s",
         function_name(&f->call), t->letters, t->m, t->n, t->k, t->alpha, t->beta, t->count,
         t->quirks, t->flaw.row, t->flaw.column, t->flaw.value, problem);
}

int64_t place_of(const operand *x, int64_t member, int64_t row, int64_t column) {
    int64_t slot = x->is_listed ? x->count - 1 - member : member;
    int64_t from = x->leading < 0 ? MAX(x->columns - 1, 0) : 0;
    return GUARD + slot * x->stride + (column - from) * x->leading + row;
}

static bool is_in_triangle(const fixture *f, int64_t row, int64_t column) {
    return f->is_upper ? row <= column : row >= column;
}

bool is_written(const fixture *f, int64_t row, int64_t column) {
    bool is_triangle = f->trial.routine == SYRK || f->trial.routine == POTRF;
    return !is_triangle || is_in_triangle(f, row, column);
}

bool is_flawed(const fixture *f, int64_t member) {
    return f->trial.flaw.row && (f->call.count == 1 || member % 5 == 1);
}

static size_t element_bytes(const fixture *f) {
    return f->call.is_double ? sizeof(double) : sizeof(float);
}

static void read_letters(fixture *f) {
    const char *const *names = names_of[f->trial.routine].letters;
    for (size_t i = 0; f->trial.letters[i]; i++) {
        int letter = toupper(f->call.letters[i] = (unsigned char)f->trial.letters[i]);
        if (strcmp(names[i], "side") == 0)
            f->is_right = letter == 'R';
        else if (strcmp(names[i], "triangle") == 0)
            f->is_upper = letter == 'U';
        else if (strcmp(names[i], "diagonal") == 0)
            f->is_unit = letter == 'U';
        else
            *(strcmp(names[i], "trans_b") == 0 ? &f->trans_b : &f->trans_a) = letter != 'N';
    }
}

static operand matrix(const trial *t, bool is_transposed, int64_t rows, int64_t columns) {
    if (is_transposed) return (operand){.rows = columns, rows, columns + t->padding};
    return (operand){.rows = rows, columns, rows + t->padding};
}

static operand vector(int64_t length, int64_t increment) {
    return (operand){.rows = 1, length, increment ? increment : 1};
}

static void find_shapes(fixture *f) {
    const trial *t = &f->trial;
    int64_t m = t->m, n = t->routine == SYRK || t->routine == POTRF ? m : t->n;
    int64_t side = f->is_right ? n : m;
    f->c = matrix(t, false, m, n);
    switch (t->routine) {
    case DOT: f->b = vector(m, t->incy); /* fall through */
    case NRM2: f->a = vector(m, t->incx), f->c = vector(1, 1); break;
    case AXPY: f->a = vector(m, t->incx), f->c = vector(m, t->incy); break;
    case SCAL: f->c = vector(m, t->incx); break;
    case GEMV:
        f->a = f->c;
        f->b = vector(f->trans_a ? m : n, t->incx);
        f->c = vector(f->trans_a ? n : m, t->incy);
        break;
    case GEAM: f->a = matrix(t, f->trans_a, m, n), f->b = matrix(t, f->trans_b, m, n); break;
    case GEMM: f->b = matrix(t, f->trans_b, t->k, n); /* fall through */
    case SYRK: f->a = matrix(t, f->trans_a, m, t->k); break;
    case SYMM: f->b = f->c; /* fall through */
    case TRSM:
    case POTRS: f->a = matrix(t, false, side, side); break;
    case POTRF: break;
    }
}

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory) FAIL("out of memory");
    return memory;
}

/* What a routine that waits gives back is the host's. */
static void *allocate_for_device(size_t bytes, bool is_hosts) {
    void *memory;
    OK(aw_alloc(device, is_hosts ? AW_MEMORY_PINNED : AW_MEMORY_DEVICE, bytes, &memory));
    return memory;
}

static operand_arguments lay_out(const fixture *f, operand *x, bool is_shared) {
    int64_t span = x->columns * llabs(x->leading), count = f->call.count;
    x->count = is_shared ? 1 : count;
    x->stride = is_shared ? 0 : span + f->trial.padding;
    x->elements = GUARD + (x->count - 1) * x->stride + span + GUARD;
    x->is_listed = f->call.form == LISTED;
    size_t elements = (size_t)x->elements, size = element_bytes(f);
    x->before = allocate(elements * sizeof(double));
    x->after = allocate(elements * sizeof(double));
    x->memory = allocate_for_device(elements * size, x == &f->c && f->trial.routine <= NRM2 &&
                                                         f->call.form == PLAIN);
    char *memory = x->memory;
    if (!x->is_listed) return (operand_arguments){memory + GUARD * size, x->leading, x->stride};

    size_t bytes = (size_t)count * sizeof(void *);
    void **list = allocate(bytes);
    for (int64_t i = 0; i < count; i++) list[i] = memory + (size_t)place_of(x, i, 0, 0) * size;
    x->list = allocate_for_device(bytes, false);
    OK(aw_copy(stream, x->list, list, bytes));
    free(list);
    return (operand_arguments){x->list, x->leading, 0};
}

static bool is_read(const fixture *f, const operand *x) {
    const trial *t = &f->trial;
    if (t->routine <= NRM2) return x != &f->c;
    if (t->routine >= POTRF) return true;
    if (t->routine == GEAM) {
        bool is_a = x == (t->quirks & C_IS_A ? &f->c : &f->a);
        bool is_b = x == (t->quirks & C_IS_B ? &f->c : &f->b);
        return (is_a && t->alpha != 0) || (is_b && t->beta != 0);
    }
    if (x != &f->c || t->routine == SCAL || t->routine == TRSM) return t->alpha != 0;
    return t->routine == AXPY || t->beta != 0;
}

static bool has_info(const fixture *f) {
    if (f->trial.quirks & NO_INFO) return false;
    return f->trial.routine == POTRF || (f->trial.routine >= TRSM && f->call.form >= STRIDED);
}

static size_t info_bytes(const fixture *f) {
    return (size_t)(GUARD + f->call.count + GUARD) * sizeof(int32_t);
}

fixture fixture_create(const trial *t, call_form form, bool is_double) {
    fixture f = {.trial = *t,
                 .call = {t->routine, form, is_double, .sizes = {t->m, t->n, t->k},
                          MAX(t->count, 1), t->alpha, t->beta}};
    read_letters(&f);
    find_shapes(&f);
    operand *const operands[] = {&f.a, &f.b, &f.c};
    const int sharing[] = {ONE_A, ONE_B, 0};
    for (int i = 0; i < 3; i++) {
        f.call.operands[i] = lay_out(&f, operands[i], t->quirks & sharing[i]);
        bool is_needed = operands[i]->rows && operands[i]->columns &&
                         (i == 2 || (is_read(&f, operands[i]) && f.c.rows && f.c.columns));
        if (t->quirks & UNREAD_IS_NULL && !is_needed) f.call.operands[i].start = NULL;
    }
    if (t->quirks & C_IS_A) f.call.operands[0] = f.call.operands[2];
    if (t->quirks & C_IS_B) f.call.operands[1] = f.call.operands[2];
    f.info = allocate_for_device(info_bytes(&f), form == PLAIN);
    if (has_info(&f)) f.call.info = f.info + GUARD;
    return f;
}

void fixture_destroy(fixture *f) {
    operand *const operands[] = {&f->a, &f->b, &f->c};
    for (int i = 0; i < 3; i++) {
        free(operands[i]->before);
        free(operands[i]->after);
        aw_free(device, operands[i]->memory);
        aw_free(device, operands[i]->list);
    }
    aw_free(device, f->info);
}

/* Of either sign and from 1/2 to 1 in size, so that no term is too small to be missed. */
static double random_value(uint64_t *seed) {
    uint64_t bits = next_random(seed);
    return (0.5 + (double)(bits >> 12) * 0x1p-53) * (bits & 1 ? -1 : 1);
}

/* A triangle to solve with or to factor has a dominant diagonal, so it is well conditioned. */
static void fill_member(const fixture *f, operand *x, int64_t member, uint64_t *seed) {
    routine_id routine = f->trial.routine;
    bool is_result = x == &f->c, is_unread = !is_read(f, x);
    bool is_dominant = routine == POTRF || (routine >= TRSM && !is_result);
    bool is_triangle = is_dominant || (routine == SYMM && x == &f->a);
    for (int64_t j = 0; j < x->columns; j++)
        for (int64_t i = 0; i < x->rows; i++) {
            if (is_result ? !is_written(f, i, j) : is_triangle && !is_in_triangle(f, i, j))
                continue;
            double value = random_value(seed);
            if (is_dominant && i != j) value /= (double)x->rows;
            if (is_dominant && i == j) value = 2 * (routine == POTRF ? fabs(value) : value);
            if (is_unread || (is_dominant && i == j && f->is_unit)) value = NAN;
            x->before[place_of(x, member, i, j)] = f->call.is_double ? value : (float)value;
        }
}

static void set_in_lower(const fixture *f, operand *x, int64_t member, int64_t row, int64_t column,
                         double value) {
    x->before[f->is_upper ? place_of(x, member, column, row) : place_of(x, member, row, column)] =
        value;
}

static void spoil_member(const fixture *f, operand *x, int64_t member) {
    flaw bad = f->trial.flaw;
    /* A later one, which must not be the one reported. */
    set_in_lower(f, x, member, x->rows - 1, x->rows - 1, bad.row < x->rows ? 0 : 2);
    /* With nothing to subtract, a pivot of 0 stays exactly 0. */
    for (int64_t j = 0; bad.value == 0 && j < bad.row; j++)
        set_in_lower(f, x, member, bad.row - 1, j, 0);
    set_in_lower(f, x, member, bad.row - 1, bad.column - 1, bad.value);
}

static void load_operand(const fixture *f, operand *x, uint64_t *seed) {
    for (int64_t i = 0; i < x->elements; i++) x->before[i] = x == &f->c ? MARK : NAN;
    for (int64_t member = 0; member < x->count; member++) {
        fill_member(f, x, member, seed);
        if (is_flawed(f, member) && x == (f->trial.routine == POTRF ? &f->c : &f->a))
            spoil_member(f, x, member);
    }
    const void *from = x->before;
    float *narrow = NULL;
    if (!f->call.is_double) {
        from = narrow = allocate((size_t)x->elements * sizeof *narrow);
        for (int64_t i = 0; i < x->elements; i++) narrow[i] = (float)x->before[i];
    }
    OK(aw_copy(stream, x->memory, from, (size_t)x->elements * element_bytes(f)));
    free(narrow);
}

void fixture_load(fixture *f, uint64_t seed) {
    load_operand(f, &f->a, &seed);
    load_operand(f, &f->b, &seed);
    load_operand(f, &f->c, &seed);
    OK(aw_fill(stream, f->info, &INFO_MARK, sizeof INFO_MARK, info_bytes(f) / sizeof INFO_MARK));
}

static void fetch(const fixture *f, operand *x) {
    size_t bytes = (size_t)x->elements * element_bytes(f);
    float *narrow = f->call.is_double ? NULL : allocate(bytes);
    OK(aw_copy(stream, narrow ? (void *)narrow : x->after, x->memory, bytes));
    for (int64_t i = 0; narrow && i < x->elements; i++) x->after[i] = narrow[i];
    free(narrow);
}

static void check_unchanged(const fixture *f, const operand *x, const char *name) {
    for (int64_t i = 0; i < x->elements; i++)
        if (x->after[i] != x->before[i] && !(isnan(x->after[i]) && isnan(x->before[i])))
            fail_trial(f, "element %" PRId64 " of %s went from %g to %g", i - GUARD, name,
                       x->before[i], x->after[i]);
}

static void check_the_rest(fixture *f, bool is_info_written) {
    fetch(f, &f->a);
    fetch(f, &f->b);
    check_unchanged(f, &f->a, "the first input");
    check_unchanged(f, &f->b, "the second input");
    check_unchanged(f, &f->c, "the output");
    int32_t *got = allocate(info_bytes(f));
    OK(aw_copy(stream, got, f->info, info_bytes(f)));
    for (int64_t i = -GUARD; i < f->call.count + GUARD; i++) {
        int64_t wanted = is_flawed(f, i) ? f->trial.flaw.row : 0;
        if (!is_info_written || i < 0 || i >= f->call.count) wanted = INFO_MARK;
        if (got[GUARD + i] != wanted)
            fail_trial(f, "info[%" PRId64 "] is %d, not %" PRId64, i, got[GUARD + i], wanted);
    }
    free(got);
}

void check_nothing_written(fixture *f) {
    fetch(f, &f->c);
    check_the_rest(f, false);
}

void check_outcome(fixture *f) {
    operand *c = &f->c;
    fetch(f, c);
    for (int64_t member = 0; member < c->count; member++) {
        if (!is_flawed(f, member)) check_member(f, member);
        /* With the result undone, nothing may differ. */
        for (int64_t j = 0; j < c->columns; j++)
            for (int64_t i = 0, top = place_of(c, member, 0, j); i < c->rows; i++)
                if (is_written(f, i, j)) c->after[top + i] = c->before[top + i];
    }
    check_the_rest(f, has_info(f));
}

void run_trial_as(const trial *t, call_form form, bool is_double) {
    fixture f = fixture_create(t, form, is_double);
    fixture_load(&f, (uint64_t)(t->m + 1000 * t->n));
    aw_status status = make_call(stream, &f.call);
    if (status == AW_ERROR_NO_LIBRARY) {
        fixture_destroy(&f);
        skip_for_lack_of("%s", aw_last_error());
    }
    bool must_fail = t->flaw.row && waits(t->routine, form);
    if (status != (must_fail ? AW_ERROR_NOT_POSITIVE_DEFINITE : AW_OK))
        fail_trial(&f, "%s", status == AW_OK ? "it did not fail" : aw_last_error());
    check_outcome(&f);
    fixture_destroy(&f);
}

bool suits(const trial *t, call_form form) {
    return has_form(t->routine, form) && (form >= STRIDED) == (t->count > 0);
}

void run_trial(const trial *t) {
    int forms = 0;
    for (call_form form = 0; form < FORMS; form++) forms += suits(t, form);
    bool shares_out_types = is_interpreted() && forms > 1;
    for (call_form form = 0; form < FORMS; form++)
        for (int is_double = 1; is_double >= 0 && suits(t, form); is_double--)
            if (!shares_out_types || is_double == (form + t->padding) % 2)
                run_trial_as(t, form, is_double);
}

void needs_blas(void) {
    aw_status status = aw_gemm_supports(device, AW_FORMAT_FP64);
    if (status == AW_ERROR_NO_LIBRARY) skip_for_lack_of("%s", aw_last_error());
    OK(status);
}
