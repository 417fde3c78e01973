/* The inputs on which AMD's maths libraries fail, and the mocks with them. */
#include "hip/harness.h"

#include "runtime/runtime.h"

#include <float.h>
#include <math.h>

static double *filled(aw_stream *stream, size_t count, double value) {
    double *numbers;
    OK(aw_alloc(aw_stream_device(stream), AW_MEMORY_MANAGED, count * sizeof value, &numbers));
    for (size_t i = 0; i < count; i++) numbers[i] = value;
    return numbers;
}

static void expect_near(double found, double expected) {
    if (found != expected && !(fabs(found / expected - 1) <= 64 * DBL_EPSILON))
        FAIL("%.17g is not %.17g", found, expected);
}

static void end_and_run_capture(aw_stream *stream) {
    aw_graph *graph;
    OK(aw_capture_end(stream, &graph));
    OK(aw_graph_launch(stream, graph));
    OK(aw_stream_wait(stream));
    aw_graph_destroy(graph);
}

static double norm_of(aw_stream *stream, int64_t n, const double *x, int64_t increment) {
    double norm;
    OK(aw_dnrm2(stream, n, x, increment, &norm));
    return norm;
}

HIP_TEST(maths_nrm2_is_right_at_every_magnitude) {
    aw_stream *stream = stream_on("hip:1");
    double *x = filled(stream, 2, 0);
    /* These straddle each limit at which the kernel scales. */
    static const int exponents[] = {-1074, -1000, -600, -513, -512, 0, 484, 485, 600, 1021};
    for (size_t i = 0; i < COUNT_OF(exponents); i++) {
        x[0] = ldexp(3, exponents[i]);
        x[1] = ldexp(-4, exponents[i]);
        expect_near(norm_of(stream, 2, x, 1), ldexp(5, exponents[i]));
        x[1] = ldexp(3.75, exponents[i]) * 1.6;
        if (exponents[i] > -1074) expect_near(norm_of(stream, 2, x, 1), hypot(x[0], x[1]));
        x[1] = NAN;
        assert_true(isnan(norm_of(stream, 2, x, 1)));
        x[1] = -INFINITY;
        expect_near(norm_of(stream, 2, x, 1), INFINITY);
    }
    float *narrow = (float *)x, narrow_norm;
    for (int exponent = -149; exponent <= 125; exponent += 137) {
        narrow[0] = ldexpf(3, exponent);
        narrow[1] = ldexpf(-4, exponent);
        OK(aw_snrm2(stream, 2, narrow, 1, &narrow_norm));
        expect_near(narrow_norm, ldexp(5, exponent));
    }
    aw_stream_destroy(stream);
}

HIP_TEST(maths_nrm2_of_many_blocks_is_captured) {
    enum { ROOT = 101, N = ROOT * ROOT };
    aw_stream *stream = stream_on("hip:1");
    double *x = filled(stream, 2 * N, 0x1p700), *norm = filled(stream, 1, 0);
    for (int i = 1; i < 2 * N; i += 2) x[i] = NAN;
    OK(aw_capture_begin(stream));
    OK(aw_dnrm2_async(stream, N, x, -2, norm));
    end_and_run_capture(stream);
    expect_near(*norm, ROOT * 0x1p700);
    assert_true(norm_of(stream, N, x, 2) == *norm);
    aw_stream_destroy(stream);
}

/* With 2 on the diagonal and 1 beside it, in one triangle. The other must not be read. */
static double *triangle_of(aw_stream *stream, int n, bool is_upper) {
    double *a = filled(stream, (size_t)n * (size_t)n, NAN);
    for (int j = 0; j < n; j++)
        for (int i = j; i < n; i++) a[is_upper ? i * n + j : j * n + i] = i == j ? 2 : 1;
    return a;
}

/* In a capture, which a wait would break. Unknown i is i + 1, and all the arithmetic is exact. */
static void check_solve(aw_stream *stream, int form, bool is_listed) {
    enum { SIZE = 70, SIDES = 9, CELLS = SIZE * SIDES, MEMBERS = 2 };
    bool is_right = form & 1, is_upper = form & 2, is_transposed = form & 4;
    bool is_forward = (is_upper == is_transposed) != is_right;
    double *a = triangle_of(stream, SIZE, is_upper), *b = filled(stream, MEMBERS * CELLS, 0),
           **lists;
    for (int cell = 0; cell < MEMBERS * CELLS; cell++) {
        int i = is_right ? cell / SIDES % SIZE : cell % SIZE;
        for (int j = 0; j < SIZE; j++)
            b[cell] += (j + 1) * (j == i ? 2 : (j < i) == is_forward) / 4.0;
    }
    OK(aw_alloc(aw_stream_device(stream), AW_MEMORY_MANAGED, sizeof(double *[4]), &lists));
    memcpy(lists, (double *[]){a, a, b, b + CELLS}, sizeof(double *[4]));
    aw_side side = is_right ? AW_RIGHT : AW_LEFT;
    aw_triangle triangle = is_upper ? AW_UPPER : AW_LOWER;
    aw_transpose trans = is_transposed ? AW_TRANS : AW_NO_TRANS;
    int m = is_right ? SIDES : SIZE, n = CELLS / m;
    OK(aw_capture_begin(stream));
    OK(is_listed ? aw_dtrsm_batched(stream, side, triangle, trans, AW_NON_UNIT, m, n, 4,
                                    (const double *const *)lists, SIZE, lists + 2, m, MEMBERS, NULL)
                 : aw_dtrsm_strided(stream, side, triangle, trans, AW_NON_UNIT, m, n, 4, a, SIZE, 0,
                                    b, m, CELLS, MEMBERS, NULL));
    end_and_run_capture(stream);
    for (int cell = 0; cell < MEMBERS * CELLS; cell++)
        expect_near(b[cell], 1 + (is_right ? cell / SIDES % SIZE : cell % SIZE));
}

HIP_TEST(maths_batched_trsm_of_every_form_is_captured) {
    aw_stream *stream = stream_on("hip:1");
    for (int form = 0; form < 8; form++) {
        check_solve(stream, form, false);
        check_solve(stream, form, true);
    }
    aw_stream_destroy(stream);
}

HIP_TEST(maths_gemm_of_listed_members_is_captured) {
    enum { DEPTH = 25 };
    aw_stream *stream = stream_on("hip:1");
    double *c = filled(stream, 1, NAN), **list;
    OK(aw_alloc(aw_stream_device(stream), AW_MEMORY_MANAGED, sizeof(double *[2]), &list));
    list[0] = filled(stream, DEPTH, 2);
    list[1] = c;
    const double *const *twos = (const double *const *)list;
    OK(aw_capture_begin(stream));
    OK(aw_dgemm_batched(stream, AW_NO_TRANS, AW_NO_TRANS, 1, 1, DEPTH, 1, twos, 1, twos, DEPTH, 0,
                        list + 1, 1, 1));
    end_and_run_capture(stream);
    expect_near(*c, 4 * DEPTH);
    aw_stream_destroy(stream);
}

/* There is no mock of hipSOLVER, so a call of it would fail. The factor of min(i, j) is all ones.
 */
HIP_TEST(maths_potrf_and_potrs_are_captured_alone_and_in_a_batch) {
    enum { N = 140, CELLS = N * N };
    aw_stream *stream = stream_on("hip:1");
    for (int count = 1; count <= 2; count++) {
        double *a = filled(stream, 2 * CELLS, 0), *b = filled(stream, 2 * N, 1);
        for (int cell = 0; cell < count * CELLS; cell++) a[cell] = 1 + MIN(cell % N, cell / N % N);
        OK(aw_capture_begin(stream));
        OK(aw_dpotrf_strided(stream, AW_LOWER, N, a, N, CELLS, count, NULL));
        OK(aw_dpotrs_strided(stream, AW_LOWER, N, 1, a, N, CELLS, b, N, N, count, NULL));
        end_and_run_capture(stream);
        for (int cell = 0; cell < count * CELLS; cell++)
            expect_near(a[cell], cell % N >= cell / N % N ? 1 : 1 + cell % N);
        for (int i = 0; i < count * N; i++) expect_near(b[i], i % N == 0);
    }
    aw_stream_destroy(stream);
}

HIP_TEST(maths_vendors_routines_get_the_workspace_that_they_need) {
    enum { SIDES = 2200000, N = 2900, K = 500 }; /* each needs just over 32 MiB */
    aw_stream *stream = stream_on("hip:1");
    aw_stream_device(stream)->lacks_compiler = true; /* or our own kernels would take the solve */
    double *b = filled(stream, 2 * SIDES, 6);
    OK(aw_dtrsm(stream, AW_LEFT, AW_LOWER, AW_NO_TRANS, AW_NON_UNIT, 2, SIDES, 1,
                triangle_of(stream, 2, false), 2, b, 2));
    OK(aw_stream_wait(stream));
    expect_near(b[2 * SIDES - 1], 1.5);
    aw_stream_destroy(stream);

    stream = stream_on("hip:0");
    double *c = filled(stream, N * N, 0);
    OK(aw_dsyrk(stream, AW_LOWER, AW_NO_TRANS, N, K, 1, filled(stream, N * K, 1), N, 0, c, N));
    OK(aw_stream_wait(stream));
    expect_near(c[N - 1], K);
    aw_stream_destroy(stream);
}

/* The rows (1 2) and (0 3). */
static aw_csr *small_matrix(aw_stream *stream) {
    struct {
        double values[3];
        int32_t offsets[3], indices[3];
    } * arrays, given = {{1, 2, 3}, {0, 2, 3}, {0, 1, 1}};
    OK(aw_alloc(aw_stream_device(stream), AW_MEMORY_MANAGED, sizeof given, &arrays));
    *arrays = given;
    aw_csr *a;
    OK(aw_csr_create(stream,
                     AW_CSR_OPTIONS(.rows = 2, .columns = 2, .nonzeros = 3,
                                    .values = arrays->values, .row_offsets = arrays->offsets,
                                    .column_indices = arrays->indices),
                     &a));
    return a;
}

HIP_TEST(maths_sparse_products_never_read_an_output_that_beta_clears) {
    aw_stream *stream = stream_on("hip:1");
    aw_csr *a = small_matrix(stream);
    double *ones = filled(stream, 4, 1);
    for (int is_transposed = 0; is_transposed <= 1; is_transposed++) {
        aw_transpose trans = is_transposed ? AW_TRANS : AW_NO_TRANS;
        double *y = filled(stream, 2, NAN), *c = filled(stream, 5, NAN);
        OK(aw_dcsrmv(stream, trans, 1, a, ones, 0, y));
        OK(aw_dcsrmm(stream, trans, AW_NO_TRANS, 2, 1, a, ones, 2, 0, c, 3));
        OK(aw_stream_wait(stream));
        const double sums[] = {is_transposed ? 1 : 3, is_transposed ? 5 : 3};
        assert_memory_equal(y, sums, sizeof sums);
        assert_memory_equal(c, sums, sizeof sums);
        assert_true(isnan(c[2]));
        assert_memory_equal(c + 3, sums, sizeof sums);
    }
    aw_csr_destroy(a);
    aw_stream_destroy(stream);
}

HIP_TEST(maths_handles_forget_a_stream_before_it_is_destroyed) {
    aw_stream *lasting = stream_on("hip:1");
    double *x = filled(lasting, 1, 1);
    for (int turn = 0; turn < 4; turn++) {
        aw_stream *stream = stream_on("hip:1");
        aw_graph *graph = NULL;
        bool is_captured = turn % 2;
        if (is_captured) OK(aw_capture_begin(stream));
        OK(aw_dscal(stream, 1, 2, x, 1));
        if (is_captured) OK(aw_capture_end(stream, &graph));
        OK(aw_stream_wait(stream));
        aw_stream_destroy(stream);
        aw_graph_destroy(graph); /* which has outlived its stream */
    }
    OK(aw_dscal(lasting, 1, 2, x, 1));
    OK(aw_stream_wait(lasting));
    expect_near(*x, 8);
    aw_stream_destroy(lasting);
}
