/* The command as a user runs it, on the default device. */
#include "solving.h"

#include "base/os/os.h"
#include "solve/system.h"

#include <math.h>

#define GIVES_UP(status, words, ...)         \
    do {                                     \
        process failed = SOLVE(__VA_ARGS__); \
        EXITS(failed, status);               \
        CONTAINS(failed.err, words);         \
        assert_string_equal(failed.out, ""); \
    } while (0)

/* A chain of springs with `diagonal` times `scale` on the diagonal. With 2, its determinant is
 * (rows + 1) scale^rows. */
static const char *chain(int rows, double diagonal, double scale) {
    buffer text = {0};
    buffer_print(&text, "%s%d %d %d\n", SYMMETRIC, rows, rows, 2 * rows - 1);
    for (int i = 1; i <= rows; i++) buffer_print(&text, "%d %d %.17g\n", i, i, diagonal * scale);
    for (int i = 1; i < rows; i++) buffer_print(&text, "%d %d %.17g\n", i + 1, i, -scale);
    const char *path = file_of(text.bytes);
    buffer_free(&text);
    return path;
}

static void check_solution(const char *text, int columns, const double *wanted, double tolerance) {
    const char *header = text_of("%s3 %d\n", ARRAY, columns);
    assert_memory_equal(text, header, strlen(header));
    char *place = (char *)text + strlen(header);
    for (int i = 0; i < 3 * columns; i++) NEAR(strtod(place, &place), wanted[i], tolerance);
    assert_string_equal(place, "\n");
}

TEST(command_reports_one_json_object) {
    process run = SOLVE(file_of(CLEAN), "--json", "--device", "cpu", "--repeat", "3", "--ordering",
                        "natural", "--threads", "1");
    EXITS(run, 0);
    CONTAINS(run.out, "\"device\": \"cpu\"");
    CONTAINS(run.out, "\"ordering\": \"natural\"");
    NEAR(reported(&run, "n"), 3, 0);
    NEAR(reported(&run, "nnz_a"), 5, 0);
    NEAR(reported(&run, "nnz_l"), 5, 0);
    NEAR(reported(&run, "flops"), 2 * 2 + 2 * 2 + 1, 0);
    NEAR(reported(&run, "logdet"), log(1178), 1e-13);
    NEAR(reported(&run, "smallest_pivot"), 1178. / 199 / 6, 1e-13);
    NEAR(reported(&run, "residual"), 0, 1e-15);
    static const char *const positive[] = {"batch",        "fronts",    "levels",
                                           "device_bytes", "ms.read",   "ms.startup",
                                           "ms.analysis",  "ms.factor", "ms.solve"};
    for (size_t i = 0; i < COUNT_OF(positive); i++) assert_true(reported(&run, positive[i]) > 0);
    assert_true(reported(&run, "analysis_steps.ordering") > 0);
    assert_true(reported(&run, "analysis_steps.tables") > 0);
}

TEST(command_reports_valid_json_for_any_file_name) {
    const char *path = text_of("%s/caf\xe9 \"1\"\n\\.mtx", temporary_folder());
    write_file(path, CLEAN);
    process run = SOLVE(path, "--json");
    EXITS(run, 0);
    NEAR(reported(&run, "n"), 3, 0);
}

TEST(command_writes_every_column_of_the_solution) {
    const char *b = file_of(GENERAL "3 3 4\n1 1 1\n1 3 2\n2 3 105\n3 3 22\n"), *x = unused_path();
    const double wanted[] = {296. / 1178, 6. / 1178, -2. / 1178, 0, 0, 0, 1, 2, 3};
    process run = SOLVE(file_of(CLEAN), b, "-o", x);
    EXITS(run, 0);
    CONTAINS(run.out, "3 right-hand sides");
    check_solution(contents_of(x), 3, wanted, 2e-15);

    run = SOLVE(file_of(CLEAN), b, "-o", "-", "--precision", "float");
    EXITS(run, 0);
    CONTAINS(run.err, "float precision");
    check_solution(run.out, 3, wanted, 1e-6);
}

TEST(command_writes_numbers_that_read_back_to_the_same_bits) {
    const double values[] = {0.1 + 0.2, -0x1.fffffffffffffp1023, 0x1p-1074};
    buffer text = {0};
    market_print(&text, values, 3, 1);
    check_solution(text.bytes, 1, values, 0);
    buffer_free(&text);
}

TEST(command_scales_each_member_of_a_batch_and_writes_the_first) {
    const char *x = unused_path();
    process run = SOLVE(file_of(CLEAN), file_of(ARRAY "3 1\n2\n105\n22\n"), "--batch", "17", "-o",
                        x, "--json");
    EXITS(run, 0);
    NEAR(reported(&run, "batch"), 17, 0);
    NEAR(reported(&run, "logdet"), log(1178), 1e-13);
    NEAR(reported(&run, "residual"), 0, 1e-15);
    check_solution(contents_of(x), 1, (double[]){1, 2, 3}, 2e-15);

    linear_system read;
    buffer warnings = {0};
    double values[5], b[3];
    long double work[6];
    OK(system_read(file_of(CLEAN), NULL, AW_MATRIX_POSITIVE_DEFINITE, &read, &warnings));
    system_member_values(&read, 512, values);
    OK(system_times_ones(&read, values, work, b));
    assert_memory_equal(b, ((double[]){6 - 1, 75 + 1, 9 + 2}), sizeof b);
    solution_errors errors = system_errors(&read, values, (double[]){1, 1, 0}, b, work);
    NEAR(errors.residual, sqrt(85. / 5922), 1e-16);
    NEAR(errors.backward_error, (9. / 9) / (152. / 75), 1e-16); /* by rows 3 and 2, scaled */
    system_free(&read);
}

TEST(command_gives_one_answer_under_every_ordering) {
    const char *a = chain(500, 2, 1);
    for (const char *const *name = AW_NAMES("amd", "nd", "natural"); *name; name++) {
        process run = SOLVE(a, "--ordering", *name, "--batch", "2", "--json");
        EXITS(run, 0);
        CONTAINS(run.out, text_of("\"ordering\": \"%s\"", *name));
        NEAR(reported(&run, "logdet"), log(501), 1e-9);
        NEAR(reported(&run, "residual"), 0, 1e-13);
    }
}

TEST(command_measures_the_residual_at_any_scale) {
    for (int power = -290; power <= 290; power += 580) {
        process run = SOLVE(chain(50, 2, pow(10, power)), "--json");
        EXITS(run, 0);
        NEAR(reported(&run, "logdet"), log(51) + 50 * power * log(10), 1e-9);
        assert_true(reported(&run, "residual") > 0 && reported(&run, "residual") < 1e-14);
    }
    GIVES_UP(2, "out of range for a float", chain(2, 2, 1e50), "--precision", "float");
    GIVES_UP(2, "row 1 of A x ones", file_of(ARRAY "2 2\n1.5e308\n1e308\n1e308\n1.5e308\n"));
    GIVES_UP(3, "not finite", chain(1, 2, 1e-200), file_of(ARRAY "1 1\n1e200\n"), "--json");
}

TEST(command_refines_a_float_factor_or_says_that_it_could_not) {
    const char *a = chain(100, 2.1, 1), *x = unused_path();
    process plain = SOLVE(a, "--precision", "float", "--json");
    process refined = SOLVE(a, "--precision", "mixed", "--json");
    EXITS(refined, 0);
    assert_true(reported(&plain, "residual") > 1e-9 && reported(&plain, "residual") < 1e-4);
    assert_true(reported(&refined, "residual") <= 1e-12 && reported(&refined, "refinements") > 0);

    assert_true(reported(&refined, "backward_error") < 1e-15);
    assert_true(reported(&plain, "backward_error") > 1e-9);

    /* x is near 5e4 while b is near 1, so even the nearest doubles leave a residual of 1e-11. */
    const char *b = file_of(ARRAY "2 4\n.7\n-.3\n.9\n.1\n-.6\n.55\n.123\n.987\n");
    process run =
        SOLVE(file_of(ARRAY "2 2\n1\n0.99999\n0.99999\n1\n"), b, "--precision", "mixed", "--json");
    EXITS(run, 0);
    assert_true(reported(&run, "residual") > 1e-12 && reported(&run, "backward_error") < 1e-15);

    /* A float cannot tell this one from a singular matrix. */
    run = SOLVE(file_of(ARRAY "2 2\n1.00000005\n1\n1\n0.99999999\n"), b, "--precision", "mixed",
                "-o", x);
    assert_int_not_equal(run.exit_status, 0);
    CONTAINS(run.err, "--precision double");
    assert_int_not_equal(os_file_stat(x, &(os_file_status){0}), 0);

    for (int power = -200; power <= 200; power += 80) {
        run = SOLVE(chain(50, 2, pow(10, power)), "--precision", "mixed", "--json");
        EXITS(run, 0);
        NEAR(reported(&run, "error"), 0, 1e-12);
    }
}

TEST(command_gives_no_answer_that_has_no_right_digits) {
    const char *x = unused_path(), *ones = file_of(ARRAY "4 1\n1\n1\n1\n1\n");
    const char *springs = file_of(SYMMETRIC "4 4 7\n1 1 3\n2 1 -3\n2 2 4\n3 2 -1\n3 3 900001\n"
                                            "4 3 -900000\n4 4 900000\n");
    for (const char *const *precision = AW_NAMES("double", "float", "mixed"); *precision;
         precision++)
        GIVES_UP(1, "zero to rounding", springs, ones, "--precision", *precision, "-o", x);

    static const char *const underflows[][3] = {{"3", "1e-60", "float"},
                                                {"1e30", "1e-30", "float"},
                                                {"1e250", "1e-250", "double"},
                                                {"1e250", "1e-250", "mixed"},
                                                {"1", "2e-45", "float"}};
    for (size_t i = 0; i < COUNT_OF(underflows); i++) {
        process run = SOLVE(file_of(text_of("%s1 1\n%s\n", ARRAY, underflows[i][0])),
                            file_of(text_of("%s1 1\n%s\n", ARRAY, underflows[i][1])), "--precision",
                            underflows[i][2], "-o", x, "--json");
        EXITS(run, 3);
        CONTAINS(run.out, "\"converged\": false");
    }
    assert_int_not_equal(os_file_stat(x, &(os_file_status){0}), 0);
}

/* 0 1 2 / 1 4 0 / 2 0 1, whose determinant is -17. */
#define SADDLE SYMMETRIC "3 3 4\n2 1 1\n3 1 2\n2 2 4\n3 3 1\n"

TEST(command_solves_an_indefinite_system_in_each_precision) {
    const char *a = file_of(SADDLE), *b = file_of(ARRAY "3 2\n8\n9\n5\n0\n0\n0\n");
    for (const char *const *precision = AW_NAMES("double", "float", "mixed"); *precision;
         precision++) {
        process run = SOLVE(a, b, "--kind", "symmetric", "--precision", *precision, "-o", "-");
        EXITS(run, 0);
        check_solution(run.out, 2, (double[]){1, 2, 3, 0, 0, 0}, **precision == 'f' ? 1e-5 : 1e-14);
        CONTAINS(run.err, "inertia   2 positive, 1 negative; 0 pivots replaced");
    }
    process run = SOLVE(a, "--kind", "symmetric", "--batch", "3", "--json");
    EXITS(run, 0);
    CONTAINS(run.out, "\"inertia_is_certain\": true");
    NEAR(reported(&run, "nnz_a"), 4, 0);
    NEAR(reported(&run, "inertia.positive"), 2, 0);
    NEAR(reported(&run, "inertia.negative"), 1, 0);
    NEAR(reported(&run, "inertia.zero"), 0, 0);
    NEAR(reported(&run, "determinant_sign"), -1, 0);
    NEAR(reported(&run, "logdet"), log(17), 1e-13);
    NEAR(reported(&run, "backward_error"), 0, 1e-15);
}

TEST(command_solves_with_no_diagonal_at_all) {
    process run =
        SOLVE(file_of(SYMMETRIC "4 4 2\n3 1 2\n4 2 -5\n"), "--kind", "symmetric", "--json");
    EXITS(run, 0);
    NEAR(reported(&run, "inertia.negative"), 2, 0);
    NEAR(reported(&run, "residual"), 0, 1e-15);
}

TEST(command_names_the_kind_that_takes_an_indefinite_matrix) {
    GIVES_UP(1, "use --kind symmetric", file_of(SADDLE));
    GIVES_UP(1, "use --kind symmetric", file_of(SYMMETRIC "2 2 1\n2 1 1\n"));
    GIVES_UP(1, "use --kind symmetric", chain(9, -2, 1));
    GIVES_UP(1, "use --kind symmetric", chain(9, 1.5, 1));
    GIVES_UP(2, "--kind takes positive or symmetric", file_of(SADDLE), "--kind", "general");
}

TEST(command_refuses_a_singular_or_unsymmetric_indefinite_matrix) {
    static const char *const cases[][2] = {
        {"is singular: row 2 has nothing but zeros", SYMMETRIC "3 3 2\n3 1 1\n2 2 0\n"},
        {"rows but only 1 entries", SYMMETRIC "2000000000 2000000000 1\n2 1 1\n"},
        {"is singular", SYMMETRIC "3 3 3\n1 1 1\n2 1 1\n3 1 2\n"},
        {"is singular", SYMMETRIC "2 2 3\n1 1 -1\n2 1 3\n2 2 -9\n"},
        {"not symmetric", GENERAL "2 2 2\n2 1 1\n1 2 1.001\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        GIVES_UP(1, cases[i][0], file_of(cases[i][1]), "--kind", "symmetric");
}

TEST(command_names_the_row_of_a_bad_pivot) {
    GIVES_UP(1, "not positive definite: the pivot of row 3 ",
             file_of(SYMMETRIC "4 4 5\n1 1 1\n2 2 1\n3 2 2\n3 3 1\n4 4 1\n"), "--ordering",
             "natural");
    GIVES_UP(1, "zero to rounding", file_of(ARRAY "2 2\n0.1\n0.3\n0.3\n0.9\n"), "--json");

    process run = SOLVE(file_of(ARRAY "2 2\n0.1\n0.3\n0.3\n0.9000000000001\n"));
    EXITS(run, 0);
    CONTAINS(run.err, "close to singular");
}

static void count_entry(void *count, const char *name) { (void)name, ++*(int *)count; }

TEST(command_leaves_the_output_alone_when_it_fails) {
    const char *folder = temporary_folder(), *a = file_of(CLEAN);
    const char *old = text_of("%s/old.mtx", folder), *new = text_of("%s/new.mtx", folder);
    write_file(old, "kept");
    for (const char *const *x = AW_NAMES(old, new); *x; x++) {
        GIVES_UP(1, "not positive definite", chain(9, 1.5, 1), "-o", *x);
        GIVES_UP(1, "not symmetric", file_of(ARRAY "2 2\n2\n1\n0\n2\n"), "-o", *x);
        GIVES_UP(2, "line 4", a, file_of(ARRAY "3 1\n1\n2,5\n3\n"), "-o", *x);
    }
    int count = 0;
    assert_int_equal(os_directory_list(folder, count_entry, &count), 0);
    assert_int_equal(count, 1);
    assert_string_equal(contents_of(old), "kept");

    GIVES_UP(2, "cannot write", a, "-o", text_of("%s/absent/x.mtx", folder));
    GIVES_UP(2, "is an input", a, "-o", a);
}

/* The output is a link to a pipe that has lost its reader, so it fails only when it is written. */
TEST(command_fails_when_its_solution_cannot_be_written) {
    const char *script = "mkfifo \"$2/pipe\" && ln -s /proc/self/fd/4 \"$2/x\" && "
                         "exec \"$0\" solve \"$1\" -o \"$2/x\" 3<>\"$2/pipe\" 4>\"$2/pipe\" 3<&-";
    process run = process_run(
        AW_NAMES("sh", "-c", script, command_path(), file_of(CLEAN), temporary_folder()), NULL);
    EXITS(run, 2);
    CONTAINS(run.err, "Broken pipe");
    assert_string_equal(run.out, "");
}

TEST(command_never_runs_on_another_device_than_was_asked_for) {
    const char *a = file_of(CLEAN);
    GIVES_UP(4, "cuda", a, "--device", "cuda:99", "--json");
    GIVES_UP(4, "abacus", a, "--device", "abacus");
    process run = SOLVE_WITH(AW_NAMES("ANYWARP_DEVICE=hip:99"), a);
    EXITS(run, 4);
    assert_string_equal(run.out, "");
}

TEST(command_keeps_to_a_memory_limit) {
    const char *a = chain(2000, 2, 1);
    GIVES_UP(4, "limit", a, "--memory-limit", "1K");
    process run = SOLVE(a, "--json");
    double bytes = reported(&run, "device_bytes");
    GIVES_UP(4, "limit", a, "--memory-limit", text_of("%.0f", bytes - 1));
    run = SOLVE(a, "--memory-limit", text_of("%.0fk", ceil(bytes / 1024)));
    EXITS(run, 0);
    GIVES_UP(4, "out of memory", a, file_of(GENERAL "2000 1000 0\n"), "--batch", "1000000");
}

TEST(command_takes_no_memory_for_what_a_header_only_claims) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip_because("a sanitizer needs more address space than the limit");
#endif
    const char *script = "ulimit -v 1000000; exec \"$0\" solve --device cpu \"$1\"";
    const char *rows = file_of(SYMMETRIC "2000000000 2000000000 3\n1 1 1\n2 2 1\n3 3 1\n");
    const char *entries = file_of(SYMMETRIC "3 3 2000000000\n1 1 1\n2 2 1\n3 3 1\n");
    process run = process_run(AW_NAMES("sh", "-c", script, command_path(), rows), NULL);
    EXITS(run, 1);
    CONTAINS(run.err, "only 3 entries");
    run = process_run(AW_NAMES("sh", "-c", script, command_path(), entries), NULL);
    EXITS(run, 2);
    CONTAINS(run.err, "after 3 of the 2000000000 entries");
}

TEST(command_reads_a_slow_pipe_and_shows_progress_meanwhile) {
    /* The matrix is held back until the first line of progress. */
    const char *script = "(for i in $(seq 300); do [ -s \"$2\" ] || sleep 0.1; done; cat \"$1\") | "
                         "\"$0\" solve - --json --device cpu 2>\"$2\"";
    const char *errors = unused_path();
    process run = process_run(
        AW_NAMES("sh", "-c", script, command_path(), gzipped_file_of(CLEAN), errors), NULL);
    EXITS(run, 0);
    NEAR(reported(&run, "logdet"), log(1178), 1e-13);
    CONTAINS(contents_of(errors), " s] reading line 1 of standard input");
}

TEST(command_refuses_bad_arguments) {
    const char *a = file_of(CLEAN);
    GIVES_UP(2, "needs a matrix file", "--json");
    GIVES_UP(2, "takes A and B", a, a, a);
    GIVES_UP(2, "only one of A and B", "-", "-");
    GIVES_UP(2, "cannot share standard output", a, "--json", "-o", "-");
    GIVES_UP(2, "-o needs a value", a, "-o");
    GIVES_UP(2, "--repeat takes", a, "--repeat", "0");
    GIVES_UP(2, "--batch takes", a, "--batch", "2x");
    GIVES_UP(2, "--threads takes", a, "--threads", "-1");
    GIVES_UP(2, "--ordering takes", a, "--ordering", "best");
    GIVES_UP(2, "--precision takes", a, "--precision", "half");
    GIVES_UP(2, "--memory-limit takes", a, "--memory-limit", "2X");
}
