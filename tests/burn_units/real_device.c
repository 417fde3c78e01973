/* The shipped kernels, on the CPU or on $ANYWARP_DEVICE. */
#include "passes.h"

#include "base/os/os.h"
#include "burn/protocol.h"
#include "burn/workload.h"

static aw_device *open_chosen_device(void) {
    const char *id = os_environment("ANYWARP_DEVICE");
    return open_device(id ? id : "cpu");
}

static aw_backend backend_of(const aw_device *device) {
    return aw_device_describe(device)->backend;
}

static void with_each_unit(void (*test)(burn_units *units)) {
    aw_device *device = open_chosen_device();
    burn_units *units;
    OK(burn_units_create(device, &burn_units_module, 7, 0.001, &units));
    for (burn_unit unit = 0; unit < BURN_UNIT_COUNT; unit++) {
        if (burn_units_workload.supports(device, unit) == AW_ERROR_UNSUPPORTED) continue;
        OK(burn_units_load(units, unit));
        test(units);
    }
    burn_units_destroy(units);
    aw_device_close(device);
}

static void check_clean_run(burn_units *units) {
    burn_units_history(units)->repeats = 3;
    const burn_tally *tally = run_passes(units, (burn_unit_fault){0}, 6);
    if (tally->errors)
        FAIL("%s: %s", burn_unit_tests[units->model.unit].name,
             burn_text_at(first_evidence(tally), "summary"));
    assert_int_equal(tally->checked, 6 * units->blocks * BURN_THREADS);
    assert_true(tally->busy_seconds > 0 && tally->seconds > 0);

    json_t *details = burn_units_details(units);
    assert_true(json_is_null(json_object_get(details, "shortfall")));
    assert_int_equal(json_array_size(json_object_get(details, "multiprocessors_with_errors")), 0);
    if (backend_of(units->device) == AW_BACKEND_CPU)
        assert_true(json_is_null(json_object_get(details, "multiprocessors_covered")));
    if (backend_of(units->device) == AW_BACKEND_CUDA)
        assert_int_equal(number_at(details, "multiprocessors_covered"),
                         aw_device_describe(units->device)->multiprocessors);
    json_decref(details);
}

TEST(a_healthy_device_raises_no_alarm) { with_each_unit(check_clean_run); }

/* One block must be blamed, with the multiprocessor on which it ran. */
static const json_t *check_blame(burn_units *units, burn_unit_fault fault) {
    const burn_unit_pass *pass = &units->passes[units->queued % COUNT_OF(units->passes)];
    const burn_tally *tally = run_passes(units, fault, 1);
    assert_int_equal(tally->errors, 1);
    const json_t *evidence = first_evidence(tally);
    assert_int_equal(number_at(evidence, "seed"), 7);
    assert_int_equal(number_at(evidence, "block"), fault.block);
    assert_int_not_equal(number_at(evidence, "actual_bits"), number_at(evidence, "expected_bits"));
    if (backend_of(units->device) == AW_BACKEND_CPU)
        assert_true(json_is_null(json_object_get(evidence, "multiprocessor")));
    if (backend_of(units->device) == AW_BACKEND_CUDA)
        assert_int_equal(number_at(evidence, "multiprocessor"),
                         pass->memory->results[fault.block].multiprocessor);
    return evidence;
}

static void check_flips(burn_units *units) {
    uint64_t random = units->model.unit;
    for (uint32_t bit = 0; bit < 64; bit++) {
        uint32_t block = (uint32_t)(next_random(&random) % units->blocks);
        uint32_t thread = (uint32_t)(next_random(&random) % BURN_THREADS);
        check_blame(units, (burn_unit_fault){BURN_FAULT_FLIP, block, thread, bit});
    }
}

TEST(a_flip_of_any_bit_outlasts_the_chain) { with_each_unit(check_flips); }

static void check_bad_writes(burn_units *units) {
    const json_t *evidence = check_blame(units, (burn_unit_fault){BURN_FAULT_NAN, 0, 255, 0});
    assert_int_equal(number_at(evidence, "thread"), 255);
    assert_int_equal(number_at(evidence, "actual_bits"), 0x7ff8000000000000);
    evidence = check_blame(units, (burn_unit_fault){BURN_FAULT_LOST_WRITE, 1, 0, 0});
    assert_int_equal(number_at(evidence, "thread"), 0);
    assert_int_equal(number_at(evidence, "actual_bits"), 0x7ff8dead7ff8dead);
}

TEST(a_nan_and_a_lost_write_are_located) { with_each_unit(check_bad_writes); }

static void check_common_error(burn_units *units) {
    const burn_tally *tally = run_passes(units, (burn_unit_fault){BURN_FAULT_COMMON, 0, 9, 0}, 3);
    assert_int_equal(tally->errors, units->model.unit == BURN_SPECIAL ? 1 : units->blocks);
    assert_int_equal(number_at(first_evidence(tally), "wrong_blocks"), tally->errors);
    assert_int_equal(number_at(first_evidence(tally), "pass"), 1);
}

TEST(an_error_that_all_blocks_share_is_caught) { with_each_unit(check_common_error); }

static void take_turn(void *state, size_t test, burn_fault fault) {
    const burn_workload *workload = &burn_units_workload;
    burn_tally tally = {0};
    json_t *parameters;
    OK(workload->begin(state, test, &parameters));
    assert_int_equal(number_at(parameters, "planted_errors_caught"), 4);
    workload->inject(state, fault);
    OK(workload->step(state, &tally));
    OK(workload->end(state, &tally));
    assert_int_equal(tally.passes, 1);
    assert_int_equal(tally.errors > 0, fault != BURN_FAULT_NONE && fault != BURN_FAULT_HANG);
    assert_true(number_at(tally.details, "multiprocessors") > 0);
    json_decref(parameters);
    json_decref(tally.details);
}

TEST(the_workload_injects_each_fault_of_data_and_no_other) {
    aw_device *device = open_chosen_device();
    burn_settings settings = burn_default_settings();
    void *state;
    OK(burn_units_workload.create(device, &settings, 0.01, &state));
    for (size_t test = 0; burn_units_workload.test_name(test); test++) {
        if (burn_units_workload.supports(device, test) == AW_ERROR_UNSUPPORTED) continue;
        for (burn_fault fault = BURN_FAULT_NONE; fault <= BURN_FAULT_HANG; fault++)
            take_turn(state, test, fault);
    }
    burn_units_workload.destroy(state);
    aw_device_close(device);
}

TEST(only_the_matrix_instructions_are_skipped_on_the_cpu) {
    aw_device *device = open_device("cpu");
    for (burn_unit unit = 0; unit < BURN_MMA; unit++)
        OK(burn_units_workload.supports(device, unit));
    FAILS(AW_ERROR_UNSUPPORTED, "no matrix instructions",
          burn_units_workload.supports(device, BURN_MMA));
    aw_device_close(device);
}
