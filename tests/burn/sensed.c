/* Whole runs on the CPU, judged by the sensors of the cards in the mock of NVML. */
#include "reports.h"

static const char nvml[] = "ANYWARP_LIBRARY_PATH=" BUILD_DIR "/tests/telemetry/new";

#define OVER_NVML AW_NAMES(NO_GPU, nvml)
#define BURN(cards, ...)                                                                         \
    process_run(                                                                                 \
        AW_NAMES(WITH_TEST_DEVICES, "burn", "--json", ONE_TEST, "--device", cards, __VA_ARGS__), \
        OVER_NVML)

/* NVML lists these two the other way round. */
TEST(sensed_throttling_degrades_only_the_card_that_has_it) {
    process burn = burn_with_load(5, WITH_TEST_DEVICES,
                                  AW_NAMES(ONE_TEST, "--device=GPU-well,GPU-hot"), OVER_NVML);
    finish(&burn, 3, "degraded");
    const json_t *well = expect_device(0, "pass", "right");
    assert_string_equal(rules_of(well), "");
    assert_true(number(well, "sensors.temperature_c.max") == 62);
    assert_true(number(well, "throttled.power_cap") == 1);
    assert_true(json_is_true(at(well, "reached_power_limit")));

    const json_t *hot = expect_device(1, "degraded", "throttled by heat for 100% of the load");
    assert_string_equal(rules_of(hot), "degraded:thermal_throttle degraded:remap_pending "
                                       "degraded:narrow_link pass:ecc_earlier");
    assert_true(number(hot, "max_temperature_c") == 91);
}

/* So short a run has only its first and its last reading of these. */
TEST(sensed_ecc_errors_and_xids_are_faults_even_at_the_very_end) {
    process burn = BURN("GPU-decaying,GPU-falling", "0.3");
    finish(&burn, 1, "faulty");
    assert_true(number(expect_device(0, "faulty", "uncorrected ECC error"), "errors") == 0);
    expect_device(1, "faulty", "Xid 79: the GPU fell off the bus");
}

TEST(sensed_call_for_a_reset_degrades_the_card) {
    process burn = BURN("GPU-unlinked,GPU-well", "0.2");
    finish(&burn, 3, "degraded");
    const json_t *unlinked = expect_device(0, "degraded", "the driver asks for a reset of the GPU");
    CONTAINS(rules_of(unlinked), "degraded:recovery_action");
    expect_device(1, "pass", "right");
}

TEST(sensed_fault_stops_the_run_on_request) {
    process burn = BURN("GPU-well,GPU-falling", "2h", "--stop-on-error");
    finish(&burn, 1, "faulty");
    expect_device(0, "incomplete", "at an error on cpu:0");
}

TEST(sensed_heat_stops_the_load_of_that_card_alone) {
    process burn = BURN("GPU-hot,GPU-well", "1", "--max-temp=85");
    finish(&burn, 3, "degraded");
    const json_t *hot =
        expect_device(0, "degraded", "reached 91 C, and --max-temp stops the load at 85");
    CONTAINS(rules_of(hot), "incomplete:stopped");
    expect_device(1, "pass", "right");
}

TEST(sensed_nothing_is_null_and_no_fault) {
    process burn = BURN("GPU-mute,GPU-well", "0.2", "--max-temp=90");
    finish(&burn, 0, "pass");
    const json_t *device = expect_device(0, "pass", "--max-temp did not guard it");
    for (aw_sensor sensor = 0; aw_sensor_name(sensor); sensor++)
        assert_true(json_is_null(at(at(device, "sensors"), aw_sensor_name(sensor))));
}

TEST(sensed_card_that_nvml_does_not_know_is_incomplete) {
    process burn = BURN("GPU-unlisted,GPU-well", "0.2");
    finish(&burn, 4, "incomplete");
    expect_device(0, "incomplete", "were not judged: NVML finds no device");
    expect_device(1, "pass", "right");
}

TEST(sensed_card_that_falls_silent_is_incomplete) {
    process burn = burn_with_load(5, WITH_TEST_DEVICES,
                                  AW_NAMES(ONE_TEST, "--device=GPU-fading,GPU-well"), OVER_NVML);
    finish(&burn, 4, "incomplete");
    expect_device(0, "incomplete", "NVML stopped giving readings");
}

static process burn_over(const char *const *environment) {
    return process_run(
        AW_NAMES(WITH_TEST_DEVICES, "burn", "0.2", "--json", ONE_TEST, "--device=GPU-well,GPU-hot"),
        environment);
}

TEST(sensed_nvml_that_does_not_start_is_incomplete) {
    process burn = burn_over(AW_NAMES(nvml, "NVML_MOCK_MISMATCH=1"));
    finish(&burn, 4, "incomplete");
    const json_t *device = expect_device(0, "incomplete", "Driver/library version mismatch");
    assert_string_equal(rules_of(device), "incomplete:no_sensors");
    assert_true(json_is_false(at(report, "is_external")));
}

TEST(sensed_nvml_is_excused_if_absent_but_not_if_broken) {
    aw_sensors *sensors;
    aw_status status = aw_sensors_open(AW_BACKEND_CUDA, "GPU-well", NULL, &sensors);
    aw_sensors_close(sensors);
    if (status != AW_ERROR_NO_LIBRARY) skip_because("this machine has an NVML of its own");
    const char *folder = temporary_folder(), *path = text_of("ANYWARP_LIBRARY_PATH=%s", folder);
    process burn = burn_over(AW_NAMES(path));
    finish(&burn, 0, "pass");
    expect_device(0, "pass", "were not judged: NVML is not installed");
    write_file(text_of("%s/libnvidia-ml.so.1", folder), "");
    burn = burn_over(AW_NAMES(path));
    finish(&burn, 4, "incomplete");
    expect_device(0, "incomplete", "does not load");
}
