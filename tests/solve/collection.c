/* Real matrices against another solver's results, on every device. They are not part of the
 * project: they are in shared/data beside the checkout, or in $ANYWARP_TEST_SHARED/data. */
#include "solving.h"

#include "base/os/os.h"

#include <math.h>

static bool exists(const char *path) { return os_file_stat(path, &(os_file_status){0}) == 0; }

static const char *data_path(const char *name) {
    const char *named = os_environment("ANYWARP_TEST_SHARED");
    const char *shared = named ? named : SOURCE_DIR "/../shared";
    if (!named && !exists(shared)) skip_because("there is no %s", shared);
    return text_of("%s/data/%s", shared, name);
}

static const char *unpacked(const char *name) {
    const char *path = data_path(name);
    if (exists(path)) return path;
    process xz = process_run(AW_NAMES("xz", "-dc", text_of("%s.xz", path)), NULL);
    if (xz.exit_status == 127) skip_for_lack_of("xz");
    EXITS(xz, 0);
    return file_of(xz.out);
}

/* The columns of expected.tsv, after the file's name. */
enum { ROWS, ENTRIES, LOGDET = 6, LOGDET_SPREAD, RESIDUAL, COLUMN_COUNT };

static bool meets_tolerances(const char *name, const char *path, const double *expected,
                             const char *device) {
    process run = SOLVE(path, "--device", device, "--json");
    /* Where the other solver's own orderings disagree this much, the matrix is all but singular. */
    bool may_be_refused = expected[LOGDET_SPREAD] > 0.1;
    if (run.exit_status != 0) {
        printf("%-34s %-7s %s", name, device, run.err);
        return run.exit_status == 1 && may_be_refused;
    }
    double error = fabs(reported(&run, "logdet") - expected[LOGDET]);
    double residual = reported(&run, "residual");
    bool is_right = reported(&run, "n") == expected[ROWS] &&
                    reported(&run, "nnz_a") == expected[ENTRIES] &&
                    error <= 100 * expected[LOGDET_SPREAD] +
                                 1e-10 * fmax(expected[ROWS], fabs(expected[LOGDET])) &&
                    residual <= 100 * expected[RESIDUAL] + 1e-14;
    printf("%-34s %-7s logdet off by %.1e, residual %.1e beside %.1e%s\n", name, device, error,
           residual, expected[RESIDUAL], is_right ? "" : ": WRONG");
    return is_right;
}

TEST(collection_matrices_meet_their_tolerances) {
    char *table, *rest;
    size_t size;
    assert_int_equal(os_file_read(data_path("expected.tsv"), SIZE_MAX, &table, &size), 0);
    CONTAINS(strtok_r(table, "\n", &rest), "flops_metis\tlogdet\tlogdet_spread\trel_residual");
    int runs = 0, failures = 0;
    for (char *line; (line = strtok_r(NULL, "\n", &rest));) {
        const char *name = strsep(&line, "\t"), *path = unpacked(name);
        if (!line) FAIL("%s has no figures", name);
        double expected[COLUMN_COUNT];
        for (int i = 0; i < COLUMN_COUNT; i++) expected[i] = strtod(line, &line);
        for (size_t i = 0; aw_device_at(i); i++, runs++)
            failures += !meets_tolerances(name, path, expected, aw_device_at(i)->id);
    }
    free(table);
    assert_int_equal(failures, 0);
    assert_true(runs > 0);
}

TEST(collection_indefinite_matrices_are_solved_with_their_inertia) {
    static const struct {
        const char *name;
        int positive, negative;
    } cases[] = {
        {"kkt/qpcboei1_2x2_iter_10.mtx", 980, 1355},
        {"kkt/qpcstair_2x2_iter_10.mtx", 741, 999},
        {"kkt/cvxqp3_m_2x2_iter_10.mtx", 2750, 3000},
        {"kkt/dualc8_3x3_iter_10.mtx", 1037, 526},
        {"kkt/osqp_CONT-050.mtx", 2597, 4998},
        {"kkt/VESUVIO_0021.mtx", 2057, 1026},
        {"kkt/SWOPF_0000.mtx", 83, 92},
        {"notspd/tumorAntiAngiogenesis_2.mtx", 183, 122},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = unpacked(cases[i].name);
        for (size_t j = 0; aw_device_at(j); j++) {
            printf("%s on %s\n", cases[i].name, aw_device_at(j)->id);
            process run =
                SOLVE(path, "--kind", "symmetric", "--device", aw_device_at(j)->id, "--json");
            EXITS(run, 0);
            NEAR(reported(&run, "backward_error"), 0, 1e-13);
            NEAR(reported(&run, "inertia.positive"), cases[i].positive, 0);
            NEAR(reported(&run, "inertia.negative"), cases[i].negative, 0);
        }
    }
}

TEST(collection_matrix_that_is_all_but_singular_is_refused_or_solved) {
    const char *path = unpacked("kkt/ACOPP30_0005.mtx");
    for (size_t j = 0; aw_device_at(j); j++) {
        process run = SOLVE(path, "--kind", "symmetric", "--device", aw_device_at(j)->id, "--json");
        if (run.exit_status == 0)
            NEAR(reported(&run, "backward_error"), 0, 1e-13);
        else
            CONTAINS(run.err, run.exit_status == 1 ? "singular" : "too ill-conditioned");
    }
}

TEST(collection_matrices_that_are_not_positive_definite_are_refused) {
    static const char *const cases[][2] = {
        {"notspd/tumorAntiAngiogenesis_2.mtx", "not positive definite"},
        {"notspd/west0067.mtx", "not symmetric"},
        {"odd/array_symmetric.mtx", "not positive definite"},
        {"odd/crlf_freeformat.mtx", "not symmetric"},
        {"odd/integer_graph.mtx", "not positive definite"},
    };
    const char *x = unused_path();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t j = 0; aw_device_at(j); j++) {
            process run = SOLVE(unpacked(cases[i][0]), "--device", aw_device_at(j)->id, "-o", x);
            EXITS(run, 1);
            CONTAINS(run.err, cases[i][1]);
            CONTAINS(run.err, "row ");
            assert_false(exists(x));
        }
}
