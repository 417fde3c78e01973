/* Whole runs on a node of several GPUs, which are the mocks of HIP. */
#include "reports.h"

#define MOCKS BUILD_DIR "/tests/hip_mock/7"
#define NODE(...)                                                                                  \
    AW_NAMES("ANYWARP_LIBRARY_PATH=" MOCKS, "ANYWARP_CACHE_DIR=" MOCKS "/cache", "ANYWARP_DEVICE", \
             "CUDA_VISIBLE_DEVICES=-1", "OPENBLAS_NUM_THREADS=1", __VA_ARGS__)
#define TWINS "HIP_MOCK_DEVICES=gfx942,gfx942"
#define FOUR_GPUS "HIP_MOCK_DEVICES=gfx942,gfx90a,gfx942,gfx90a"
#define BURN(node, ...) process_run(AW_NAMES(anywarp, "burn", "--json", __VA_ARGS__), node)

/* It is the quickest to set up on a mock. */
#define SMALL_TEST "--tests=memory", "--memory=8M"

static const char anywarp[] = ANYWARP;

TEST(node_tests_the_gpus_that_are_left_and_misses_the_rest) {
    process burn = BURN(NODE(FOUR_GPUS), "0.2", SMALL_TEST, "--expect-gpus=8");
    finish(&burn, 4, "incomplete");
    CONTAINS(burn_text_at(report, "reason"), "expected 8 GPUs, but found 4");
    for (size_t i = 0; i < 4; i++) expect_device(i, "pass", "right");
}

TEST(node_tests_only_the_listed_gpus) {
    process burn =
        BURN(NODE(FOUR_GPUS), "0.2", SMALL_TEST, "--device=hip:3,dddd:c0:00.0", "--expect-gpus=2");
    finish(&burn, 0, "pass");
    assert_int_equal(json_array_size(at(report, "devices")), 2);
    assert_string_equal(burn_text_at(item(report, "devices", 0), "id"), "hip:3");
    assert_string_equal(burn_text_at(item(report, "devices", 1), "id"), "hip:0");
}

TEST(node_names_a_slowed_gpu_beside_its_twin) {
    process burn =
        burn_with_load(1.5, anywarp, AW_NAMES(SMALL_TEST, "--inject=slow@hip:1"), NODE(TWINS));
    finish(&burn, 3, "degraded");
    expect_device(0, "pass", "right");
    expect_device(1, "degraded", "of identical GPUs");
}

TEST(node_pulses_every_gpu_and_compares_no_rates) {
    process burn =
        burn_with_load(1.2, anywarp, AW_NAMES(SMALL_TEST, "--pulse=5", "--load=70%"), NODE(TWINS));
    finish(&burn, 0, "pass");
    for (size_t i = 0; i < 2; i++)
        assert_true(number(item(report, "devices", i), "pace.pulses") > 0);
}

TEST(node_outlives_a_gpu_that_crashes) {
    process burn = BURN(NODE(FOUR_GPUS), "0.2", SMALL_TEST, "--inject=crash@hip:2");
    finish(&burn, 1, "faulty");
    for (size_t i = 0; i < 4; i++)
        expect_device(i, i == 2 ? "faulty" : "pass", i == 2 ? "crashed" : "right");
}

TEST(node_blames_a_gpu_that_the_driver_loses) {
    process burn = process_run(AW_NAMES(WITH_TEST_DEVICES, "burn", "2h", "--json", SMALL_TEST,
                                        "--device=hip", "--stop-on-error"),
                               NODE("HIP_MOCK_DEVICES=gfx942,gfx90a"));
    finish(&burn, 1, "faulty");
    expect_device(0, "incomplete", "at an error on hip:1");
    expect_device(1, "faulty", "the device failed");
}

TEST(node_does_not_pass_when_every_gpu_stalls) {
    process burn = BURN(NODE(TWINS), "0.2", SMALL_TEST, "--inject=hang", "--hang-timeout=0.5");
    finish(&burn, 1, "faulty");
    for (size_t i = 0; i < 2; i++) expect_device(i, "faulty", "hung under load");
}

TEST(node_explains_a_format_that_a_gpu_lacks_and_runs_the_rest) {
    process burn = BURN(NODE("HIP_MOCK_DEVICES=gfx90a"), "0.2", "--tests=matrix,memory",
                        "--memory=8M", "--formats=tf32");
    finish(&burn, 4, "incomplete");
    const json_t *device = expect_device(0, "incomplete", "matrix tf32 was not tested: ");
    assert_string_equal(burn_text_at(item(device, "skipped", 0), "test"), "matrix tf32");
    CONTAINS(json_string_value(item(device, "covered", 0)), "memory");
}
