/* `anywarp burn` as an operator runs it. */
#include "reports.h"

#include "base/os/os.h"
#include "burn/settings.h"

#include <signal.h>

static const char anywarp[] = ANYWARP, two_devices[] = WITH_TEST_DEVICES;

#define START(program, ...) process_start(AW_NAMES(program, "burn", __VA_ARGS__), AW_NAMES(NO_GPU))
#define BURN(...) process_run(AW_NAMES(anywarp, "burn", __VA_ARGS__), AW_NAMES(NO_GPU))

/* Over the tests of a workload that were not skipped. */
static double sum_of(const json_t *device, burn_kind kind, const char *key) {
    double sum = 0;
    const json_t *test;
    for (size_t i = 0; (test = json_array_get(at(device, "tests"), i)); i++)
        if (!strcmp(burn_text_at(test, "workload"), burn_kind_name(kind)) &&
            json_is_null(at(test, "skipped")))
            sum += number(test, key);
    return sum;
}

TEST(command_passes_the_cpu_with_work_in_every_format_and_workload) {
    process burn = BURN("2", "--device", "cpu", "--json", "--seed", "12");
    finish(&burn, 0, "pass");
    assert_true(number(report, "seed") == 12 && number(report, "elapsed_seconds") >= 2);
    assert_null(json_object_get(report, "injected"));
    const json_t *device = expect_device(0, "pass", "right");
    assert_string_equal(burn_text_at(device, "id"), "cpu");
    double checked = 0;
    for (aw_format format = 0; aw_format_describe(format); format++) {
        const json_t *test = item(device, "tests", format);
        assert_string_equal(burn_text_at(test, "name"), aw_format_describe(format)->name);
        assert_true(number(test, "checked") > 0 && number(test, "tflops") > 0);
    }
    for (burn_kind kind = 0; burn_kind_name(kind); kind++) {
        assert_true(sum_of(device, kind, "checked") > 0);
        checked += sum_of(device, kind, "checked");
    }
    assert_true(number(device, "checked") == checked && number(device, "errors") == 0);
}

TEST(command_prints_text_for_the_chosen_formats) {
    process burn = BURN("--formats", "int8,BF16", "0.2s", "--device", "best,cpu", "--tests=matrix");
    EXITS(burn, 0);
    CONTAINS(burn.out, "bf16");
    CONTAINS(burn.out, "int8");
    CONTAINS(burn.out, "Verdict: pass (every answer was right on 1 device)");
    assert_null(strstr(burn.out, "fp32"));
}

TEST(command_tests_the_cpu_only_when_asked) {
    process burn = BURN("1", "--json");
    finish(&burn, 4, "incomplete");
    CONTAINS(burn.err, "no GPU");
    assert_int_equal(json_array_size(json_object_get(report, "devices")), 0);
    burn = process_run(AW_NAMES(anywarp, "burn", "0.1", ONE_TEST, "--json"),
                       AW_NAMES("ANYWARP_DEVICE=cpu"));
    finish(&burn, 0, "pass");
}

TEST(command_names_a_missing_device_and_tests_the_rest) {
    process burn = BURN("0.1", "--device", "cuda:99,cpu", ONE_TEST, "--json");
    finish(&burn, 4, "incomplete");
    assert_true(number(expect_device(0, "incomplete", "cuda:99"), "checked") == 0);
    expect_device(1, "pass", "right");
}

TEST(command_catches_each_injected_wrong_answer_in_every_test) {
    for (const char *const *kind = AW_NAMES("flip", "nan", "lost-write", "common"); *kind; kind++) {
        process burn = BURN("0.3", "--device", "cpu", "--inject", *kind, "--json");
        finish(&burn, 1, "faulty");
        assert_string_equal(burn_text_at(report, "injected"), *kind);
        const json_t *device = expect_device(0, "faulty", "wrong answers");
        assert_string_equal(rules_of(device), "faulty:wrong_answer"); /* and none that missed it */
        for (burn_kind workload = 0; burn_kind_name(workload); workload++)
            assert_true(sum_of(device, workload, "errors") > 0);
        CONTAINS(burn_text_at(item(device, "evidence", 0), "actual_bits"), "0x");
    }
}

TEST(command_carries_on_after_one_device_crashes) {
    process burn = START(two_devices, "1", ONE_TEST, "--inject", "crash@cpu", "--json");
    finish(&burn, 1, "faulty");
    expect_device(0, "faulty", "crashed under load: the worker ended with signal 6");
    assert_null(json_object_get(expect_device(1, "pass", "right"), "injected"));
}

TEST(command_carries_on_after_one_device_hangs) {
    process burn = START(two_devices, "0.5", ONE_TEST, "--inject", "hang@cpu:0", "--hang-timeout",
                         "4", "--json");
    finish(&burn, 1, "faulty");
    expect_device(0, "pass", "right");
    expect_device(1, "faulty", "hung under load");
}

TEST(command_says_what_it_covered_and_what_it_left_out) {
    process burn = BURN("0.1", "--device=cpu", "--tests=memory,MATRIX", "--formats=int8",
                        "--memory=4MiB", "--json");
    finish(&burn, 0, "pass");
    const json_t *device = item(report, "devices", 0);
    assert_int_equal(json_array_size(at(device, "covered")), 2);
    assert_string_equal(json_string_value(item(device, "covered", 0)), "matrix int8");
    assert_true(number(item(device, "tests", 1), "details.covered_bytes") == 4 << 20);
    assert_string_equal(burn_text_at(item(device, "skipped", 0), "test"), "units");
    CONTAINS(burn_text_at(item(device, "skipped", 1), "reason"), "not asked for");
}

/* Without the option, this would outlast the test's time limit. */
TEST(command_stops_every_device_at_the_first_error) {
    process burn =
        START(two_devices, "2h", ONE_TEST, "--inject=flip@cpu:0", "--stop-on-error", "--json");
    finish(&burn, 1, "faulty");
    expect_device(0, "incomplete", "stopped early, at an error on cpu:0");
    expect_device(1, "faulty", "wrong answer");
}

TEST(command_holds_a_slowed_device_to_its_floor) {
    process burn =
        BURN("0.3", "--device=cpu", ONE_TEST, "--inject=slow", "--min-tflops=900", "--json");
    finish(&burn, 3, "degraded");
    const json_t *device = expect_device(0, "degraded", "below the 900 of --min-tflops");
    const json_t *test = item(device, "tests", 0);
    assert_true(number(test, "load_seconds") > 2 * number(test, "busy_seconds"));
    burn = BURN("0.1", "--device=cpu", ONE_TEST, "--min-tflops=fp32=0.0000001", "--json");
    finish(&burn, 0, "pass");
}

TEST(command_rests_every_workload_under_a_load_level) {
    process burn = BURN("1", "--device=cpu", "--formats=fp32", "--load=40%", "--json");
    finish(&burn, 0, "pass");
    assert_true(number(report, "requested_load") == 0.4 && json_is_null(at(report, "pulse_hz")));
    assert_true(number(item(report, "devices", 0), "pace.load") < 1);
}

TEST(command_does_not_take_a_rest_for_a_hang) {
    process burn = BURN("4", "--device=cpu", ONE_TEST, "--pulse=0.1Hz", "--load=1",
                        "--hang-timeout=1.8", "--json");
    finish(&burn, 0, "pass");
    assert_true(number(report, "pulse_hz") == 0.1);
}

TEST(command_runs_the_other_tests_when_one_cannot_be_set_up) {
    const char *cache = text_of("ANYWARP_CACHE_DIR=%s", temporary_folder());
    process burn = process_run(AW_NAMES(anywarp, "burn", "0.1", "--device=cpu", "--tests=memory"),
                               AW_NAMES(cache));
    EXITS(burn, 0);
    /* Now no other kernel can be compiled. */
    const char *file = text_of("%s/file", temporary_folder());
    write_file(file, "no folder");
    burn = process_run(AW_NAMES(anywarp, "burn", "0.1", "--device=cpu", "--tests=matrix,memory",
                                "--formats=fp32", "--json"),
                       AW_NAMES(cache, text_of("TMPDIR=%s", file)));
    finish(&burn, 4, "incomplete");
    const json_t *device = expect_device(0, "incomplete", "matrix fp32 was not tested: ");
    CONTAINS(json_string_value(item(device, "covered", 0)), "memory");
}

/* Three products time the format, and eight prove its checker. */
TEST(command_catches_a_wrong_answer_in_any_product_of_the_trial) {
    for (int call = 0; call <= 11; call++) {
        process burn = process_run(
            AW_NAMES(anywarp, "burn", "0.01", "--device=cpu", ONE_TEST, "--json"),
            AW_NAMES("ANYWARP_CPU_BLAS=" FICKLE_BLAS, text_of("FICKLE_BLAS_CALL=%d", call)));
        finish(&burn, call ? 1 : 0, call ? "faulty" : "pass");
        if (call) expect_device(0, "faulty", "1 wrong answer, first in matrix fp32: row 0");
    }
}

TEST(command_tells_a_missing_compiler_from_a_missing_gpu) {
    const char *cache = text_of("ANYWARP_CACHE_DIR=%s", temporary_folder());
    for (int lacks_gpu = 0; lacks_gpu < 2; lacks_gpu++) {
        process burn = process_run(AW_NAMES(anywarp, "burn", "0.1", "--json",
                                            lacks_gpu ? "--device=cpu,cuda:99" : "--device=cpu"),
                                   AW_NAMES(cache, "ANYWARP_CXX=no-such-compiler"));
        finish(&burn, 4, "incomplete");
        assert_int_equal(json_is_true(at(report, "is_external")), !lacks_gpu);
    }
}

TEST(command_needs_no_file_beside_it) {
    process burn = process_run(
        AW_NAMES("env", "-C", temporary_folder(), anywarp, "burn", "0.1", "--device=cpu", ONE_TEST),
        NULL);
    EXITS(burn, 0);
}

static long await_worker(const process *burn) {
    long worker = find_worker(burn);
    os_sleep(1);
    return worker;
}

TEST(command_reports_when_it_is_stopped) {
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        process burn = START(anywarp, "2m", "--device", "cpu", "--json");
        long worker = await_worker(&burn);
        kill(burn.id, signals[i]);
        finish(&burn, 4, "incomplete");
        expect_device(0, "incomplete", "stopped early");
        assert_true(number(report, "requested_seconds") == 120);
        assert_false(is_running_a_device(worker));
    }
}

TEST(command_takes_a_hung_worker_with_it_when_killed) {
    process burn = START(anywarp, "2m", "--device", "cpu", "--inject", "hang");
    long worker = await_worker(&burn);
    kill(burn.id, SIGKILL);
    process_finish(&burn);
    for (double end = os_seconds() + 30; is_running_a_device(worker) && os_seconds() < end;)
        os_sleep(0.05);
    assert_false(is_running_a_device(worker));
}

TEST(command_names_what_is_wrong_with_its_arguments) {
    static const char *const cases[][3] = {
        {"--tests", "matrix,disk", "no test \"disk\""},
        {"--tests=memory", "--formats=fp32", "--formats is for the matrix test"},
        {"--tests=links", "--min-tflops=5", "--min-tflops is for the matrix test"},
        {"--memory", "8", "not \"8\""},
        {"--memory", "101%", "like 90%"},
        {"--memory", "0G", "1M or more"},
        {"--memory", "-1G", "1M or more"},
        {"--load", "0.6", "from 1% to 100%"},
        {"--load", "60W", "not \"60W\""},
        {"--pulse", "0", "from 0.1Hz to 100Hz"},
        {"--pulse=2", "--load=100%", "below 100%"},
        {"--pulse=2", "--min-tflops=5", "needs the full load"},
        {"--min-tflops", "fp32=", "rates above 0"},
        {"--min-tflops", "5,", "rates above 0"},
        {"--min-tflops", "fp4=5", "no format \"fp4\""},
        {"--min-tflops=fp8=5", "--formats=fp32", "names fp8, which --formats leaves out"},
        {"--max-temp", "hot", "from 1C to 150C"},
        {"--expect-gpus", "0", "from 1 to 9999"},
        {"--expect-gpus", "1.5", "whole number"},
        {"0", NULL, "no duration"},
        {"5x", NULL, "\"5x\" is no duration"},
        {"nan", NULL, "no duration"},
        {"0x10", NULL, "no duration"},
        {"99999h", NULL, "at most"},
        {"1", "2", "one duration"},
        {"--loud", NULL, "no option --loud"},
        {"-q", NULL, "no option -q"},
        {"--seed", NULL, "--seed needs a value"},
        {"--seed", "-1", "whole number"},
        {"--formats", "fp32,fp4", "no format \"fp4\""},
        {"--formats", "fp32,", "no format \"\""},
        {"--device", "", "empty name"},
        {"--device", "cuda:x", "a number must follow"},
        {"--inject", "none", "no fault \"none\""},
        {"--inject=flip@cuda:3", "--device=cpu", "no device of this run: cuda:3"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        process burn = BURN(cases[i][0], cases[i][1]);
        EXITS(burn, 2);
        CONTAINS(burn.err, cases[i][2]);
        assert_string_equal(burn.out, "");
    }
    process burn = BURN("--help");
    EXITS(burn, 0);
    CONTAINS(burn.out, "--inject");
}
