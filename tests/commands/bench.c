/* The bench's rows and failures. How fast anything is, is not a test's business. */
#include "command.h"

#include "bench/samples.h"

#include <math.h>

#define BENCH_WITH(environment, ...) \
    ANYWARP_WITH(environment, "bench", "--device", "cpu", "--seconds", "0.02", __VA_ARGS__)

static json_t *find_row(json_t *report, const char *group, const char *start_of_case) {
    json_t *rows = json_object_get(report, "rows");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *its_group, *its_case;
        UNPACK(json_array_get(rows, i), "{ss ss}", "group", &its_group, "case", &its_case);
        if (!strcmp(its_group, group) && !strncmp(its_case, start_of_case, strlen(start_of_case)))
            return json_array_get(rows, i);
    }
    FAIL("no row of %s starts with \"%s\"", group, start_of_case);
}

static void check_side(json_t *row, const char *side, const char *wanted_name) {
    const char *name;
    double value, seconds, spread;
    UNPACK(row, "{s{ss sf sf sf}}", side, "name", &name, "value", &value, "seconds", &seconds,
           "spread", &spread);
    assert_string_equal(name, wanted_name);
    assert_true(value > 0 && seconds > 0 && spread >= 0);
}

static void check_row(json_t *row, const char *peer_name) {
    check_side(row, "ours", "anywarp");
    assert_true(json_integer_value(json_object_get(row, "rounds")) >= 3);
    if (!peer_name) {
        UNPACK(row, "{sn sn}", "peer", "ratio");
        return;
    }
    check_side(row, "peer", peer_name);
    assert_true(json_real_value(json_object_get(row, "ratio")) > 0);
}

TEST(bench_gives_a_row_for_every_case) {
    process run = BENCH_WITH(NULL, "--json");
    EXITS(run, 0);
    json_t *report = output_json(&run);
    UNPACK(report, "{s[!]}", "failures");
    check_row(find_row(report, "launch", "empty kernel"), NULL);
    check_row(find_row(report, "gemm", "fp64"), "dgemm");
    check_row(find_row(report, "gemm", "tf32"), "sgemm");
    check_row(find_row(report, "gemm", "int8"), NULL);
    check_row(find_row(report, "burn", "tf32"), "sgemm");
    check_row(find_row(report, "burn", "bf16"), NULL);
    check_row(find_row(report, "saxpy", "16M"), "a plain C loop");
    check_row(find_row(report, "blocks", "axpy"), "loops split by hand");
    check_row(find_row(report, "module", ""), "dlopen");
    assert_true(json_is_false(json_object_get(find_row(report, "module", ""), "compiler_loaded")));
    json_decref(report);
}

TEST(bench_notices_a_compiler_when_the_cache_is_unusable) {
    const char *file = text_of("%s/file", temporary_folder());
    write_file(file, "no folder");
    process run = BENCH_WITH(AW_NAMES(text_of("ANYWARP_CACHE_DIR=%s/cache", file)), "module");
    EXITS(run, 0);
    CONTAINS(run.out, "from a warm cache");
    CONTAINS(run.out, "a compiler was loaded");
    assert_null(strstr(run.out, "saxpy"));
}

TEST(bench_goes_on_after_a_group_crashes) {
    process run = BENCH_WITH(AW_NAMES("ANYWARP_CPU_BLAS=" ABORTING_BLAS), "--json");
    EXITS(run, 1);
    CONTAINS(run.err, "bench gemm: its worker ended with signal");
    json_t *report = output_json(&run);
    json_t *failures = json_object_get(report, "failures");
    const char *first, *last;
    UNPACK(json_array_get(failures, 0), "{ss}", "group", &first);
    UNPACK(json_array_get(failures, json_array_size(failures) - 1), "{ss}", "group", &last);
    assert_string_equal(first, "gemm");
    assert_string_equal(last, "burn");
    check_row(find_row(report, "saxpy", "16M"), "a plain C loop");
    json_decref(report);
}

TEST(bench_says_why_a_group_cannot_run) {
    const char *absent = text_of("%s/blas.so", temporary_folder());
    process run = BENCH_WITH(AW_NAMES(text_of("ANYWARP_CPU_BLAS=%s", absent)), "gemm");
    EXITS(run, 1);
    CONTAINS(run.err, absent);
}

TEST(bench_refuses_bad_arguments) {
    REFUSES("no group \"gem\"", "bench", "gem");
    REFUSES("no group", "bench", "module-load-ours");
    REFUSES("\"launch\" too", "bench", "gemm", "launch");
    REFUSES("--device needs a value", "bench", "--device");
    REFUSES("colon", "bench", "--device", "cuda:x");
    for (const char *const *bad = AW_NAMES("0", "-1", "nan", "1s", "", "600"); *bad; bad++)
        REFUSES("--seconds", "bench", "--seconds", *bad);
    REFUSES("`anywarp bench`", "bench-worker");
    process absent = ANYWARP("bench", "--device", "cpu:7");
    EXITS(absent, 4);
    CONTAINS(absent.err, "cpu:7");
}

TEST(bench_medians_and_spreads) {
    samples set = {0};
    assert_true(isnan(samples_median(&set)) && isnan(samples_spread(&set)));
    const double values[] = {1000, 4, NAN, 1, 5, 3};
    for (size_t i = 0; i < COUNT_OF(values); i++) samples_add(&set, values[i]);
    assert_true(samples_median(&set) == 4 && samples_spread(&set) == 0.5);
    samples_add(&set, 2);
    assert_true(samples_median(&set) == 3.5);
    for (int i = 0; i < 2 * MAX_SAMPLES; i++) samples_add(&set, 7);
    assert_int_equal(set.count, MAX_SAMPLES);
}
