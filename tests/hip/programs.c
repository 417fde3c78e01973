/* The conformance suite and `anywarp burn`, through the HIP path. */
#include "hip/harness.h"

#include "burn/protocol.h"

static void check_skips(const char *output, const char *const *excuses) {
    for (const char *at = output; (at = strstr(at, "skipped: unsupported")); at++) {
        const char *line = text_of("%.*s", (int)strcspn(at, "\n"), at);
        const char *const *excuse = excuses;
        while (*excuse && !strstr(line, *excuse)) excuse++;
        if (!*excuse) FAIL("no test should be %s", line);
    }
}

/* Most dense tests compile kernels for their sizes, which is too slow to do for every device. */
static const char most_dense_tests[] = "dense_!(vectors|gemv|symm|syrk|trsm)";

/* On the second device, which is never the thread's current one. */
static void conform(int major, const char *devices, const char *lacking, const char *left_out) {
    const char *suite = BUILD_DIR "/bin/anywarp-conformance";
    /* The mocks' kernels are plain C++ for the CPU, so their registers and memory are unknown, and
     * they lack what a GPU does where C++ promises nothing. The interpreter runs those tests. */
    const char *chosen = text_of(
        "!(module_kernels_tell_what_they_take_of_a_gpu|kernel_@(may_divide|casts|lanes_part_in_two|"
        "lanes_meet_in_a_helper|fence_lets|may_count_on|shared_memory_is_never|reads_a|may_bring)_*"
        "|%s)",
        left_out);
    process run = run_over_mocks(
        major, AW_NAMES(suite, "--device", "hip:1", "--exclusive", chosen),
        AW_NAMES(text_of("HIP_MOCK_DEVICES=%s", devices), "ANYWARP_TEST_REQUIRE_ALL=1"));
    EXITS(run, 0);
    CONTAINS(run.out, text_of("HIP mock of %s", strchr(devices, ',') + 1));
    CONTAINS(run.out, text_of("64 lanes HIP %d.", major));
    check_skips(run.out, AW_NAMES("no FP8 product", "no external semaphores", "for virtual memory",
                                  lacking));
}

TEST(conformance_on_6_as_gfx90a) { conform(6, "gfx942,gfx90a", "tf32", most_dense_tests); }
TEST(conformance_on_6_as_gfx942) {
    conform(6, "gfx90a,gfx942", "no texture units", most_dense_tests);
}
TEST(conformance_on_7_as_gfx90a) { conform(7, "gfx942,gfx90a", "tf32", most_dense_tests); }
TEST(conformance_on_7_as_gfx942) { conform(7, "gfx90a,gfx942", "no texture units", ""); }

static json_t *burn(int major, const char *const *options, const char *setting, int exit_status) {
    const char *command = BUILD_DIR "/bin/anywarp";
    const char *arguments[16] = {command, "burn", "0.5", "--json", "--memory=16M"};
    for (size_t i = 0; options && options[i]; i++) arguments[5 + i] = options[i];
    process run = run_over_mocks(major, arguments, AW_NAMES(setting));
    EXITS(run, exit_status);
    json_t *report = json_loads(run.out, 0, NULL);
    if (!report) FAIL("not one JSON object: %s", run.out);
    return report;
}

static const json_t *device_with(const json_t *report, size_t index, const char *verdict) {
    const json_t *device = json_array_get(json_object_get(report, "devices"), index);
    assert_string_equal(burn_text_at(device, "id"), text_of("hip:%zu", index));
    assert_string_equal(burn_text_at(device, "verdict"), verdict);
    return device;
}

static const char *formats_checked(const json_t *device) {
    const char *list = "";
    const json_t *test;
    for (size_t i = 0; (test = json_array_get(json_object_get(device, "tests"), i)); i++)
        if (json_number_value(json_object_get(test, "checked")) > 0)
            list = text_of("%s %s", list, burn_text_at(test, "name"));
    return list;
}

TEST(burn_passes_every_gpu_in_each_format_that_it_has) {
    for (int major = 6; major <= 7; major++) {
        json_t *report = burn(major, NULL, NULL, 0);
        CONTAINS(formats_checked(device_with(report, 0, "pass")), "fp64 fp32 tf32 fp16 bf16 int8");
        CONTAINS(formats_checked(device_with(report, 1, "pass")), "fp64 fp32 fp16 bf16 int8");
        json_decref(report);
    }
}

TEST(burn_blames_only_the_gpu_that_gave_a_wrong_answer) {
    json_t *report = burn(7, AW_NAMES("--formats", "fp16", "--inject", "flip@hip:1"), NULL, 1);
    device_with(report, 0, "pass");
    CONTAINS(burn_text_at(device_with(report, 1, "faulty"), "reason"), "wrong answer");
    json_decref(report);
}

TEST(burn_reports_a_blas_that_aborts_and_goes_on_with_the_other_gpu) {
    json_t *report = burn(6, AW_NAMES("--formats", "fp32"), "HIP_MOCK_BLAS_ABORTS=0", 4);
    CONTAINS(burn_text_at(device_with(report, 0, "incomplete"), "reason"), "signal 6");
    CONTAINS(formats_checked(device_with(report, 1, "pass")), "fp32");
    json_decref(report);
}
