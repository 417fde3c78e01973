/* Graphs that would find the solver elsewhere or gone, and buffers that cannot be right. */
#include "cholesky/small_matrix.h"

#define CAPTURE(graph, call)                  \
    do {                                      \
        OK(aw_capture_begin(stream));         \
        OK(call);                             \
        OK(aw_capture_end(stream, &(graph))); \
    } while (0)

TEST(graph_moves_the_solver_when_it_is_launched_and_not_before) {
    factored made = factor_small(tied_chain(4), 0, NULL);
    aw_cholesky *solver = made.solver;
    aw_cholesky_report report = {0}, *on_device = fixture_upload(stream, &report, sizeof report);
    void *x = upload_reals(stream, false, (double[]){1, 0, 0, 1}, 4);
    OK(aw_cholesky_load(stream, solver, made.values, NULL));
    aw_graph *factor, *solve, *check, *load;
    CAPTURE(factor, aw_cholesky_factor(stream, solver, made.values, NULL));
    CAPTURE(solve, aw_cholesky_solve(stream, solver, NULL, x, x));
    CAPTURE(check, aw_cholesky_check_async(stream, solver, 0, on_device));
    CAPTURE(load, aw_cholesky_load(stream, solver, made.values, NULL));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "not factored", aw_cholesky_solve(stream, solver, NULL, x, x));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "not factored", aw_graph_launch(stream, solve));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "not factored", aw_graph_launch(stream, check));

    OK(aw_graph_launch(stream, factor));
    OK(aw_graph_launch(stream, solve));
    OK(aw_graph_launch(stream, check));
    OK(aw_cholesky_check(stream, solver, 0, &report));
    assert_true(fabs(report.log_determinant - log(5)) < 1e-14);
    assert_memory_equal(fixture_download(stream, on_device, sizeof report), &report, sizeof report);
    assert_true(relative_difference(download_reals(stream, false, x, 4), (double[]){1, 1, 1, 1},
                                    4) < 1e-14);

    OK(aw_graph_launch(stream, load));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "not factored", aw_cholesky_solve(stream, solver, NULL, x, x));
    write_reals(stream, false, made.values, (double[]){-2}, 1);
    OK(aw_graph_launch(stream, factor));
    FAILS(AW_ERROR_NOT_POSITIVE_DEFINITE, "row 0", aw_cholesky_check(stream, solver, 0, NULL));
    aw_graph *all[] = {factor, solve, check, load};
    for (size_t i = 0; i < COUNT_OF(all); i++) aw_graph_destroy(all[i]);
}

TEST(graph_ends_with_its_solver_or_a_new_count_of_members) {
    void *values = upload_reals(stream, false, (double[]){4, 9}, 2);
    aw_cholesky *solver;
    OK(aw_cholesky_analyze(
        device, AW_PATTERN(.size = 1, .starts = (int32_t[]){0, 1}, .indices = (int32_t[]){0}),
        AW_CHOLESKY_OPTIONS(.flags = engine_flags), &solver));
    OK(aw_cholesky_reserve(solver, 1));
    aw_graph *for_one, *for_two;
    CAPTURE(for_one, aw_cholesky_factor(stream, solver, values, NULL));
    OK(aw_cholesky_reserve(solver, 1));
    OK(aw_graph_launch(stream, for_one));
    OK(aw_cholesky_reserve(solver, 2));
    FAILS(AW_ERROR_INVALID_ARGUMENT, "reserved again", aw_graph_launch(stream, for_one));
    CAPTURE(for_two, aw_cholesky_factor(stream, solver, values, NULL));
    OK(aw_graph_launch(stream, for_two));
    aw_cholesky_destroy(solver);
    FAILS(AW_ERROR_INVALID_ARGUMENT, "destroyed", aw_graph_launch(stream, for_two));
    aw_graph_destroy(for_one);
    aw_graph_destroy(for_two);
}

#define REFUSED(words, call) FAILS(AW_ERROR_INVALID_ARGUMENT, words, call)

TEST(buffers_that_are_short_or_overlap_are_refused) {
    enum { N = 8 };
    factored made = factor_small(tied_chain(N), 0, NULL);
    aw_cholesky *solver = made.solver;
    double *a = made.values, *b, *little;
    OK(aw_alloc(device, AW_MEMORY_DEVICE, 4 * N * sizeof *b, &b));
    OK(aw_alloc(device, AW_MEMORY_DEVICE, sizeof *little, &little));
    write_reals(stream, false, b, random_reals(4 * N, 1), 4 * N);
    const aw_vectors *two = AW_VECTORS(.count = 2);

    REFUSED("its allocation has only", aw_cholesky_factor(stream, solver, little, NULL));
    REFUSED("added_diagonal",
            aw_cholesky_load(stream, solver, a, AW_VALUES_OPTIONS(.added_diagonal = little)));
    REFUSED("its allocation has only", aw_cholesky_solve(stream, solver, NULL, b, little));
    REFUSED("its allocation has only", aw_cholesky_forward(stream, solver, 0, 1, NULL, little, b));
    REFUSED("its allocation has only",
            aw_cholesky_solve(stream, solver, AW_VECTORS(.count = 5), b, b));
    REFUSED("its allocation has only", aw_cholesky_invert(stream, solver, 0, little));
    REFUSED("its allocation has only", aw_cholesky_check_async(stream, solver, 0, (void *)little));
    REFUSED("overlap", aw_cholesky_solve(stream, solver, two, b, b + 2));
    REFUSED("overlap", aw_cholesky_solve(stream, solver, two, b + N, b));
    REFUSED("overlap", aw_cholesky_multiply(stream, solver, a, NULL, NULL, 1, b, 0, b + 1));
    REFUSED("overlap values", aw_cholesky_multiply(stream, solver, a, NULL, NULL, 1, b, 0, a));
    REFUSED("overlap values", aw_cholesky_refine(stream, solver, a, NULL, NULL, NULL, b, a, NULL));
    /* These share no element. */
    OK(aw_cholesky_solve(stream, solver, AW_VECTORS(.count = 2, .leading = 2 * N), b, b + N));
    OK(aw_free(device, b));
    OK(aw_free(device, little));
}
