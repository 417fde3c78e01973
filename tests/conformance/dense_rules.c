/* The rules that all the dense routines share. */
#include "conformance/dense.h"

#include <float.h>
#include <math.h>

/* Every routine, at a small size. */
static const trial samples[] = {
    {DOT, "", 67, .incx = 2, .incy = -1},
    {NRM2, "", 67, .incx = -2},
    {AXPY, "", 67, .alpha = 1.5, .incx = -1, .incy = 2},
    {SCAL, "", 67, .alpha = 1.5, .incx = -2},
    {GEMV, "T", 7, 5, 0, 1.5, -0.5, 1, .incx = 2, .incy = -2},
    {GEAM, "TN", 7, 5, 0, 1.5, -0.5, .padding = 1},
    {SYMM, "RU", 7, 5, 0, 1.5, -0.5, .padding = 1},
    {GEMM, "NT", 9, 9, 9, 1.5, -0.5, .padding = 1},
    {SYRK, "UN", 9, 0, 9, 1.5, -0.5, .padding = 1},
    {SYRK, "LN", 9, 0, 9, 1.5, -0.5, .padding = 1},
    {TRSM, "RLTN", 2, 3, 0, 1.5, .padding = 1},
    {POTRF, "U", 10, .padding = 1},
    {POTRS, "L", 3, 2, .padding = 1},
};

/* What a GPU runs by other means than the samples. */
static const trial larger_samples[] = {
    {GEAM, "TN", 259, 255, 0, 1.5, .beta = -0.5},
    {GEMM, "NT", 35, 9, 9, 1.5, .beta = -0.5},
    {SYRK, "UN", 35, 0, 9, 1.5, .beta = -0.5},
    {TRSM, "LLNN", 33, 9, .alpha = 1.5},
    {POTRF, "L", .m = 129},
    {POTRS, "U", 129, .n = 1},
};

static void in_each_form(const trial *trials, size_t number, void (*test)(trial, call_form)) {
    for (size_t i = 0; i < number; i++)
        for (call_form form = 0; form < FORMS; form++) {
            trial sample = trials[i];
            sample.count = form >= STRIDED ? 3 : 0;
            if (has_form(sample.routine, form)) test(sample, form);
        }
}

static void run_with_nan_and_null(trial t, call_form form) {
    for (int i = 0; i < 4; i++) {
        t.quirks = i / 2 ? UNREAD_IS_NULL : 0;
        run_trial_as(&t, form, i % 2);
    }
}

static void multiply_by_zero(trial t, call_form form) {
    if (t.routine <= NRM2 || t.routine >= POTRF) return;
    static const double scalars[][2] = {{0, 0}, {0, 1}, {0, -2}, {2, 0}};
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        t.alpha = scalars[i][0];
        t.beta = scalars[i][1];
        run_with_nan_and_null(t, form);
    }
}

TEST(dense_does_not_read_what_is_multiplied_by_zero) {
    in_each_form(samples, COUNT_OF(samples), multiply_by_zero);
}

static void run_with_no_depth(trial t, call_form form) {
    if (!t.k) return;
    t.k = 0;
    t.alpha = NAN;
    run_with_nan_and_null(t, form);
    t.beta = 0;
    run_with_nan_and_null(t, form);
}

TEST(dense_product_with_no_depth_only_scales) {
    in_each_form(samples, COUNT_OF(samples), run_with_no_depth);
}

static void run_empty(trial t, call_form form) {
    for (int i = 0; i < (t.n ? 2 : 1); i++) {
        trial empty = t;
        *(i ? &empty.n : &empty.m) = 0;
        /* As in BLAS, an empty A leaves y unscaled. */
        if (t.routine == GEMV) empty.beta = 1;
        run_with_nan_and_null(empty, form);
    }
    if (form < STRIDED && t.routine != GEMV) return;
    fixture f = fixture_create(&t, form, true);
    fixture_load(&f, 1);
    *(t.routine == GEMV ? &f.call.sizes[0] : &f.call.count) = 0;
    OK(make_call(stream, &f.call));
    check_nothing_written(&f);
    fixture_destroy(&f);
}

TEST(dense_empty_sizes_do_nothing) { in_each_form(samples, COUNT_OF(samples), run_empty); }

TEST(dense_nrm2_neither_overflows_nor_underflows) {
    needs_blas();
    for (int sign = -1; sign <= 1; sign += 2) {
        double wide = ldexp(1, sign * 1000), wide_norm;
        float narrow = ldexpf(1, sign * 100), narrow_norm;
        OK(aw_dnrm2(stream, 2, upload((double[]){3 * wide, -4 * wide}, 16), 1, &wide_norm));
        OK(aw_snrm2(stream, 2, upload((float[]){3 * narrow, -4 * narrow}, 8), 1, &narrow_norm));
        assert_true(fabs(wide_norm / wide - 5) <= 20 * DBL_EPSILON);
        assert_true(fabsf(narrow_norm / narrow - 5) <= 20 * FLT_EPSILON);
    }
}

/* Each update of the last pivot is under half of its last place, but their sum is 30 places. */
TEST(dense_potrf_keeps_small_updates_of_a_large_diagonal) {
    needs_blas();
    enum { N = 128, COUNT = 2 };
    const float on = 1024, off = 0.125F;
    static float a[COUNT * N * N];
    for (int i = 0; i < COUNT * N * N; i++) a[i] = i % N == i / N % N ? on : off;
    float *factors = upload(a, sizeof a);
    OK(aw_spotrf_strided(stream, AW_LOWER, N, factors, N, N * N, COUNT, NULL));
    const float *last = download(&factors[N * N - 1], sizeof *last);
    double pivot = (double)(on - off) * (on + (N - 1) * off) / (on + (N - 2) * off);
    assert_true(fabs(*last / sqrt(pivot) - 1) <= 2 * FLT_EPSILON);
}

TEST(dense_members_may_be_interleaved) {
    needs_blas();
    double *both = upload((double[]){4, 2, 9, 3, -1, 10, -1, 5}, sizeof(double[8]));
    OK(aw_dpotrf_strided(stream, AW_LOWER, 2, both, 4, 2, 2, NULL));
    static const double wanted[] = {2, 1, 3, 1, -1, 3, -1, 2};
    const double *got = download(both, sizeof wanted);
    for (int i = 0; i < 8; i++) assert_true(fabs(got[i] - wanted[i]) <= 16 * DBL_EPSILON);
}

/* The message must start with the function's name, and then these words about that argument. */
static void check_refused(const call *bad, const char *prefix, const char *name,
                          const char *words) {
    char wanted[128];
    snprintf(wanted, sizeof wanted, "%s: %s%s %s", function_name(bad), prefix, name, words);
    FAILS(AW_ERROR_INVALID_ARGUMENT, wanted, make_call(stream, bad));
}

#define REFUSED(field, value, ...)        \
    do {                                  \
        call bad = f->call;               \
        bad.field = value;                \
        check_refused(&bad, __VA_ARGS__); \
    } while (0)

static void refuse_operand(const fixture *f, int i) {
    const char *name = names_of[f->call.routine].operands[i];
    const operand *x = (const operand *[]){&f->a, &f->b, &f->c}[i];
    REFUSED(operands[i].start, NULL, "", name, "is NULL");
    if (strcmp(name, "result") == 0) return;
    REFUSED(operands[i].start, (char *)f->call.operands[i].start + 2, "", name, "is not aligned");
    if (*name >= 'x')
        REFUSED(operands[i].leading, 0, "inc", name, "cannot be 0");
    else
        REFUSED(operands[i].leading, x->rows - 1, "ld", name, "is");
    if (f->call.form == LISTED) {
        REFUSED(operands[i].start, (void **)x->list + 1, "", name, "needs");
        return;
    }
    REFUSED(operands[i].leading, 1000, "", name, "needs");
    REFUSED(operands[i].leading, INT64_MAX, "", name, "is too large");
    if (f->call.form != STRIDED) return;
    REFUSED(operands[i].stride, -1, "stride_", name, "is -1");
    REFUSED(operands[i].stride, 1000, "", name, "needs");
    REFUSED(operands[i].stride, INT64_MAX, "count x stride_", name, "is larger");
    if (x != &f->c) return;
    REFUSED(operands[i].stride, 0, "stride_", name, "is 0, so the members overlap");
    REFUSED(operands[i].stride, x->rows, "stride_", name, "is");
    REFUSED(operands[i].stride, (x->columns - 1) * x->leading + x->rows - 1, "stride_", name, "is");
}

static void refuse_each_argument(trial t, call_form form) {
    const routine_names *names = &names_of[t.routine];
    if (t.routine == GEMM && form == PLAIN) return; /* gemm.c has it */
    for (int is_double = 0; is_double < 2; is_double++) {
        fixture made = fixture_create(&t, form, is_double), *f = &made;
        fixture_load(f, 1);
        FAILS(AW_ERROR_INVALID_ARGUMENT, "stream is NULL", make_call(NULL, &f->call));
        for (int i = 0; i < 4 && names->letters[i]; i++)
            REFUSED(letters[i], 'X', "", names->letters[i], "is 88");
        for (int i = 0; i < 3; i++) {
            if (names->sizes[i]) REFUSED(sizes[i], -1, "", names->sizes[i], "is -1");
            if (names->operands[i]) refuse_operand(f, i);
        }
        if (form >= STRIDED) REFUSED(count, -1, "", "count", "is -1");
        if (form == ASYNC && t.routine == POTRF) REFUSED(info, NULL, "", "info", "is NULL");
        if (form >= STRIDED && f->call.info)
            REFUSED(info, f->call.info + (f->call.info - f->info) + 1, "", "info", "needs");
        if (t.routine == GEAM) {
            REFUSED(operands[0], f->call.operands[2], "c may be ", "a", "only if");
            operand_arguments tighter = {f->call.operands[2].start, t.m, 0};
            REFUSED(operands[1], tighter, "c may be ", "b", "only if");
        }
        check_nothing_written(f);
        fixture_destroy(f);
    }
}

TEST(dense_names_a_bad_argument_and_writes_nothing) {
    in_each_form(samples, COUNT_OF(samples), refuse_each_argument);
}

/* A destroyed stream hands its BLAS handle on, so these are kept until the test ends. */
static aw_stream *used_streams[FORMS * (COUNT_OF(samples) + COUNT_OF(larger_samples))];
static size_t streams_used;

static void capture_and_replay(trial t, call_form form) {
    fixture f = fixture_create(&t, form, streams_used % 2);
    fixture_load(&f, 1);
    aw_stream **fresh = &used_streams[streams_used++];
    OK(aw_stream_create(device, NULL, fresh));
    OK(aw_capture_begin(*fresh));
    aw_status status = make_call(*fresh, &f.call);
    char message[512];
    snprintf(message, sizeof message, "%s", status == AW_OK ? "it did not fail" : aw_last_error());
    aw_graph *graph;
    aw_status ending = aw_capture_end(*fresh, &graph);
    if (waits(t.routine, form) ? !strstr(message, "captur") : status != AW_OK)
        fail_trial(&f, "%s", message);
    if (ending != AW_OK) fail_trial(&f, "%s", aw_last_error());
    check_nothing_written(&f);
    for (uint64_t seed = 2; seed <= 3 && status == AW_OK; seed++) {
        fixture_load(&f, seed);
        OK(aw_graph_launch(stream, graph));
        check_outcome(&f);
    }
    aw_graph_destroy(graph);
    fixture_destroy(&f);
}

TEST(dense_is_captured_as_a_streams_first_call_unless_it_waits) {
    needs_blas();
    NEEDS(aw_device_supports(device, AW_FEATURE_GRAPHS));
    streams_used = 0;
    in_each_form(samples, COUNT_OF(samples), capture_and_replay);
    in_each_form(larger_samples, COUNT_OF(larger_samples), capture_and_replay);
    while (streams_used) aw_stream_destroy(used_streams[--streams_used]);
}
