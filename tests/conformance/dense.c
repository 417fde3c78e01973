/* The dense routines' results. Sizes lie on both sides of each point where a backend changes its
 * method. On a GPU each small product and factor compiles a kernel, so those shapes are reused. */
#include "conformance/dense.h"

#include "support/gemm_trial.h"

#include <math.h>

/* Routine, letters, m, n, k, alpha, beta, padding, count. */
#define RUN(...) run_trial(&(trial){.routine = __VA_ARGS__})

TEST(dense_vectors) {
    static const int64_t lengths[] = {1, 67, 4099};
    static const int64_t increments[][2] = {{1, 1}, {3, 2}, {-1, 1}, {2, -3}, {-2, -1}};
    for (routine_id routine = DOT; routine <= SCAL; routine++)
        for (size_t i = 0; i < COUNT_OF(lengths); i++)
            for (size_t j = 0; j < COUNT_OF(increments); j++)
                RUN(routine, "", lengths[i], .alpha = -1.5, .incx = increments[j][0],
                    .incy = increments[j][1]);
}

TEST(dense_gemv) {
    RUN(GEMV, "N", 1, 1, 0, 1, 0);
    RUN(GEMV, "N", 67, 35, 0, 1.5, -0.5, 3);
    RUN(GEMV, "T", 67, 35, 0, -1, 0, 1, .incx = 2, .incy = 3);
    RUN(GEMV, "n", 19, 131, 0, 2, 0, .incx = -2, .incy = -3);
    RUN(GEMV, "C", 131, 19, 0, 1, 1, 2, .incx = -1, .incy = 2);
    RUN(GEMV, "t", 3, 300, 0, 0.5, 2, .incx = 3, .incy = -1);
}

TEST(dense_geam) {
    static const char *const transposes[] = {"NN", "nT", "Cn", "tc"};
    for (int i = 0; i < 4; i++) {
        RUN(GEAM, transposes[i], 1, 1, 0, 1, 1);
        RUN(GEAM, transposes[i], 67, 35, 0, 1.5, -0.5, i);
        RUN(GEAM, transposes[i], 259, 255, 0, -2, 0.75, 3 - i);
    }
    RUN(GEAM, "TN", 256, 256, 0, 1, -1);
    RUN(GEAM, "NN", 4099, 3, 0, 1, 2, 1);
}

TEST(dense_geam_in_place_and_with_one_operand) {
    for (int64_t m = 21; m <= 301; m += 280) {
        int64_t n = m - 2;
        RUN(GEAM, "NT", m, n, 0, 1.5, -2, 1, .quirks = C_IS_A);
        RUN(GEAM, "TN", m, n, 0, 1.5, -2, 1, .quirks = C_IS_B);
        RUN(GEAM, "NN", m, n, 0, 1.5, -2, .quirks = C_IS_A | C_IS_B);
        RUN(GEAM, "TN", m, n, 0, 2, 0, 1, .quirks = C_IS_B);
        RUN(GEAM, "NT", m, n, 0, 0, 2, 1, .quirks = C_IS_A);
        RUN(GEAM, "NT", m, n, 0, 2, 0, .quirks = C_IS_A | UNREAD_IS_NULL);
        RUN(GEAM, "TN", m, n, 0, 2, 0, .quirks = UNREAD_IS_NULL);
        RUN(GEAM, "NT", m, n, 0, 0, 2, .quirks = UNREAD_IS_NULL);
    }
}

TEST(dense_symm) {
    RUN(SYMM, "LL", 1, 1, 0, 1, 0);
    RUN(SYMM, "LL", 67, 35, 0, 1.5, -0.5, 3);
    RUN(SYMM, "lu", 35, 67, 0, -1, 0);
    RUN(SYMM, "rl", 19, 131, 0, 2, 0, 1);
    RUN(SYMM, "RU", 67, 5, 0, 1, 1, 2);
}

TEST(dense_syrk) {
    RUN(SYRK, "LN", 1, 0, 1, 1, 0);
    RUN(SYRK, "LN", 67, 0, 35, 1.5, -0.5, 3);
    RUN(SYRK, "un", 35, 0, 67, -1, 0);
    RUN(SYRK, "lC", 131, 0, 5, 2, 0, 1);
    RUN(SYRK, "UT", 5, 0, 131, 1, 1, 2);
}

TEST(dense_gemm_batches) {
    RUN(GEMM, "NN", 2, 1, 3, 1, 0, 0, 1);
    RUN(GEMM, "NN", 2, 1, 3, 1.5, -0.5, 1, 600, .quirks = ONE_A);
    RUN(GEMM, "nT", 9, 9, 9, -1, 0, 0, 515);
    RUN(GEMM, "Cn", 5, 7, 23, 2, 1, 3, 37, .quirks = ONE_B);
    RUN(GEMM, "tc", 24, 23, 17, 1.5, -0.5, 1, 5);
    RUN(GEMM, "NN", 25, 3, 5, 1, 0, 0, 1);
    RUN(GEMM, "NT", 7, 25, 48, 1.5, -0.5, 2, 37, .quirks = ONE_A);
    RUN(GEMM, "TN", 49, 35, 19, -1, 0, 1, 3, .quirks = ONE_B);
    RUN(GEMM, "TT", 3, 5, 67, 2, 1, 3, 3);
}

TEST(dense_syrk_batches) {
    RUN(SYRK, "LN", 9, 0, 9, 1.5, -0.5, 1, 515);
    RUN(SYRK, "un", 9, 0, 9, -1, 0, 0, 37, .quirks = ONE_A);
    RUN(SYRK, "LN", 9, 0, 9, 1, 1, 2, 1);
    RUN(SYRK, "lC", 32, 0, 31, 2, 0, 3, 3);
    RUN(SYRK, "UT", 32, 0, 31, 1, 1, 0, 3);
    RUN(SYRK, "LT", 33, 0, 5, 1.5, -0.5, 1, 3);
    RUN(SYRK, "UN", 67, 0, 35, -1, 0, 2, 3);
}

/* With a triangle of that size, and that many right-hand sides. */
static void solve_every_way(int64_t size, int64_t sides, int64_t count) {
    for (int way = 0; way < 16; way++) {
        bool is_right = way & 1;
        const char letters[] = {"LRlr"[way % 2 + way / 8 * 2], "LUlu"[way / 2 % 4], "NTnC"[way / 4],
                                "NnUu"[way / 8 * 2 + way % 2], 0};
        trial solve = {TRSM,
                       letters,
                       is_right ? sides : size,
                       is_right ? size : sides,
                       .alpha = way % 3 ? 1 : -1.5,
                       .padding = way % 3,
                       .count = count,
                       .quirks = count && way % 5 == 4 ? ONE_A | NO_INFO : 0};
        run_trial(&solve);
    }
}

TEST(dense_trsm) {
    solve_every_way(1, 1, 0);
    solve_every_way(67, 1, 0);
    solve_every_way(35, 19, 0);
    RUN(TRSM, "LLNN", 259, 5, 0, 2, 0, 1);
}

TEST(dense_trsm_batches) {
    solve_every_way(3, 2, 37);
    solve_every_way(32, 9, 2);
    solve_every_way(33, 9, 2);
    RUN(TRSM, "LUNN", 13, 5, 0, 2, 0, 1, 1);
    RUN(TRSM, "RLNN", 5, 13, 0, 2, 0, 1, 7);
    RUN(TRSM, "LUTN", 33, 8, 0, 2, 0, 1, 3);
    RUN(TRSM, "RUNU", 1, 128, 0, -1, 0, 1, 3);
    RUN(TRSM, "LLNN", 129, 1, 0, 1, 0, 1, 3);
}

TEST(dense_potrf) {
    static const int64_t sizes[] = {1, 10, 33, 128, 129};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        RUN(POTRF, "L", sizes[i]);
        RUN(POTRF, "u", sizes[i], .padding = 3);
    }
    RUN(POTRF, "l", 300, .padding = 1);
    run_trial_as(&(trial){POTRF, "U", .m = 10, .quirks = NO_INFO}, PLAIN, true);
}

TEST(dense_potrf_batches) {
    static const int64_t sizes[] = {2, 10, 11, 32, 33, 65, 128, 129, 200};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int64_t count = sizes[i] <= 11 ? 67 : sizes[i] <= 33 ? 9 : 2;
        RUN(POTRF, "l", sizes[i], .padding = (int64_t)i % 2, .count = count);
        RUN(POTRF, "U", sizes[i], .padding = (int64_t)(i + 1) % 2, .count = count);
    }
    RUN(POTRF, "L", 10, .count = 3, .quirks = NO_INFO);
    RUN(POTRF, "U", 129, .count = 1, .quirks = NO_INFO);
}

TEST(dense_potrs) {
    static const int64_t shapes[][2] = {{1, 1}, {3, 5}, {32, 9}, {33, 9}, {128, 1}, {129, 1}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (int64_t count = 0; count <= 3; count += 3) {
            RUN(POTRS, "L", shapes[i][0], shapes[i][1], .count = count);
            RUN(POTRS, "u", shapes[i][0], shapes[i][1], .padding = 2, .count = count,
                .quirks = i % 2 ? ONE_A : NO_INFO);
        }
}

TEST(dense_members_that_fill_a_device) {
    needs_speed("it takes matrices of 1024 x 1024");
    run_trial_as(&(trial){SYRK, "UN", 1024, 0, 3, 2, 1, .count = 2}, STRIDED, false);
    run_trial_as(&(trial){TRSM, "RLTN", 1024, 1024, .alpha = 2, .count = 2}, STRIDED, false);
    run_trial_as(&(trial){POTRF, "L", 1024, .padding = 1, .count = 2, .flaw = {700, 700, -1}},
                 STRIDED, true);
}

TEST(dense_potrf_reports_the_first_bad_pivot) {
    static const int64_t sizes[] = {2, 10, 11, 33, 65, 129, 200};
    unsigned turn = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int64_t n = sizes[i], middle = n / 2 + 1;
        const flaw flaws[] = {{1, 1, -1},
                              {middle, middle, 0},
                              {middle, middle, NAN},
                              {n, n, -1},
                              {middle, 1, NAN},
                              {n, n - 1, NAN},
                              {n, 1, 1000},
                              {1, 1, 0},
                              {middle, middle, -1},
                              {1, 1, INFINITY},
                              {middle, middle, INFINITY},
                              {n, n, INFINITY},
                              {n, 1, INFINITY}};
        for (size_t j = 0; j < COUNT_OF(flaws); j++, turn++)
            for (call_form form = 0; form < FORMS; form++) {
                bool is_sampled = n <= 33 || form == turn % (2 * FORMS + 1);
                if (is_interpreted() && !is_sampled) continue;
                run_trial_as(&(trial){POTRF, (turn / 2 + form / 2) % 2 ? "U" : "L", n, .padding = 1,
                                      .count = form < STRIDED ? 0
                                               : n < 64       ? 8
                                                              : 2,
                                      .flaw = flaws[j]},
                             form, (turn + form) % 2);
            }
    }
}

TEST(dense_solves_report_the_first_bad_diagonal) {
    for (int64_t n = 3; n <= 129; n += 126) {
        RUN(TRSM, "LLNN", n, 2, 0, 1, 0, 1, 8, .flaw = {2, 2, 0});
        RUN(TRSM, "RUTN", 2, n, 0, 2, 0, 0, 3, .flaw = {n, n, NAN});
        RUN(TRSM, "LUNN", n, 2, 0, 1, 0, 0, 1, .flaw = {1, 1, -0.0});
        RUN(POTRS, "L", n, 1, .count = 8, .flaw = {n - 1, n - 1, NAN});
        RUN(POTRS, "L", n, 2, .count = 3, .flaw = {2, 2, -INFINITY});
        RUN(POTRS, "U", n, 2, .count = 3, .flaw = {n, n, 0});
    }
}

static void run_with_every_count(const trial *trials, size_t number) {
    static const int64_t counts[] = {1, 65535, 65536, 70000};
    for (size_t i = 0; i < number; i++)
        for (size_t j = 0; j < COUNT_OF(counts); j++) {
            trial many = trials[i];
            many.count = counts[j];
            run_trial_as(&many, STRIDED, j % 2);
            run_trial_as(&many, LISTED, !(j % 2));
        }
}

TEST(dense_batches_of_any_count) {
    needs_speed("it takes batches of 70,000");
    static const trial tiny[] = {
        {GEMM, "NN", 2, 1, 3, 1.5, .beta = -0.5},
        {SYRK, "LN", 2, 0, 1, 1.5, .beta = -0.5},
        {TRSM, "LLNN", 2, 1, .alpha = 2, .flaw = {2, 2, 0}},
        {POTRF, "L", 2, .flaw = {2, 2, -1}},
        {POTRS, "U", 2, .n = 1},
    };
    run_with_every_count(tiny, COUNT_OF(tiny));

    /* The rest reaches a vendor's batched calls, and is too much work for a stand-in. */
    if (info->backend == AW_BACKEND_CPU || strstr(info->name, "mock")) return;
    static const trial past_our_kernels[] = {
        {GEMM, "NN", 2, 1, 25, 1.5, .beta = -0.5},
        {SYRK, "LN", 2, 0, 33, 1.5, .beta = -0.5},
    };
    run_with_every_count(past_our_kernels, COUNT_OF(past_our_kernels));
    for (call_form form = STRIDED; form <= LISTED; form++)
        run_trial_as(&(trial){TRSM, "LLNN", 33, 9, .alpha = 2, .count = 70000, .quirks = ONE_A},
                     form, form == LISTED);
}

/* With a short k, the tolerance is far below TF32's error. */
TEST(dense_fp32_keeps_its_precision_after_tf32) {
    needs_blas();
    NEEDS(aw_gemm_supports(device, AW_FORMAT_TF32));
    static const trial trials[] = {
        {GEMM, "TN", 128, 128, 32, 1, .count = 2}, {SYRK, "LT", 256, 0, 32, .alpha = 1},
        {SYMM, "LL", 32, 256, .alpha = 1},         {TRSM, "LLNN", 128, 128, .alpha = 1},
        {GEMV, "N", 256, 32, .alpha = 1},          {POTRF, "L", .m = 256},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        gemm_trial_check(aw_gemm, stream, AW_FORMAT_TF32,
                         &(gemm_trial){"TN", 64, 64, 32, .alpha = 1});
        run_trial_as(&trials[i], trials[i].count ? STRIDED : PLAIN, false);
    }
}
