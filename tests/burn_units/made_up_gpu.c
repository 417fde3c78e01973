/* What needs numbered multiprocessors, matrix instructions or a defect: see made_up_gpu.cuh. */
#include "passes.h"

#include "burn/protocol.h"

extern const char tools_burn_units_burn_chain_cuh[], made_up_gpu_cuh[];

static const burn_unit_fault NO_FAULT = {0};

static void set(burn_units *units, const char *name, uint32_t value) {
    uint32_t *variable;
    OK(aw_module_global(units->module, name, &variable, NULL));
    OK(aw_copy(units->stream, variable, &value, sizeof value));
}

/* At first it is healthy, and each block has a multiprocessor to itself. */
static burn_units *start(burn_unit unit) {
    aw_compile_options recipe = burn_units_module;
    recipe.headers = AW_HEADERS({"burn/units/burn_chain.cuh", tools_burn_units_burn_chain_cuh},
                                {"burn/units/burn_hardware.cuh", made_up_gpu_cuh});
    recipe.globals = AW_NAMES("hardware", "multiprocessor_count", "defective_blocks", "wrong_bits",
                              "strikes_until_defect");
    burn_units *units;
    OK(burn_units_create(open_device("cpu"), &recipe, 7, 0, &units));
    OK(burn_units_load(units, unit));
    set(units, "multiprocessor_count", units->blocks);
    return units;
}

static void finish(burn_units *units) {
    aw_device *device = units->device;
    burn_units_destroy(units);
    aw_device_close(device);
}

/* Enough passes that the defective block is sometimes the one that is traced. */
static void check_one_defective_multiprocessor(burn_unit unit) {
    burn_units *units = start(unit);
    assert_int_equal(run_passes(units, NO_FAULT, 4)->errors, 0);
    set(units, "defective_blocks", 1 << 1);
    set(units, "wrong_bits", 1);
    const burn_tally *tally = run_passes(units, NO_FAULT, 12);
    assert_int_equal(tally->errors, 12);
    assert_int_equal(json_array_size(tally->evidence), BURN_MAX_EVIDENCE);
    assert_int_equal(number_at(first_evidence(tally), "multiprocessor"), 101);
    CONTAINS(burn_text_at(first_evidence(tally), "summary"), "on SM 101, ");

    json_t *details = burn_units_details(units);
    const json_t *wrong = json_object_get(details, "multiprocessors_with_errors");
    assert_int_equal(json_array_size(wrong), 1);
    assert_int_equal(json_integer_value(json_array_get(wrong, 0)), 101);
    json_decref(details);
    finish(units);
}

TEST(a_defective_matrix_unit_is_named) { check_one_defective_multiprocessor(BURN_MMA); }

TEST(a_special_function_that_is_off_by_its_last_bit_is_outvoted) {
    check_one_defective_multiprocessor(BURN_SPECIAL);
}

TEST(a_special_function_that_is_off_everywhere_is_caught_by_the_host) {
    burn_units *units = start(BURN_SPECIAL);
    set(units, "defective_blocks", ~0u);
    set(units, "wrong_bits", 1); /* as another vendor's might be */
    assert_int_equal(run_passes(units, NO_FAULT, 2)->errors, 0);
    set(units, "wrong_bits", 1 << 5);
    const burn_tally *tally = run_passes(units, NO_FAULT, 2);
    assert_int_equal(tally->errors, 2);
    const json_t *evidence = first_evidence(tally);
    assert_int_equal(number_at(evidence, "thread"), 77);
    assert_int_equal(number_at(evidence, "actual_bits") ^ number_at(evidence, "expected_bits"),
                     1 << 5);
    CONTAINS(burn_text_at(evidence, "summary"), "for rcp(");
    finish(units);
}

/* The defect can strike once a round. */
TEST(a_real_error_counts_in_any_pass_that_proves_the_checker) {
    burn_units *units = start(BURN_MMA);
    for (uint32_t pass = 0; pass < 8; pass++) {
        set(units, "defective_blocks", 1 << 1);
        set(units, "wrong_bits", 1);
        set(units, "strikes_until_defect", pass * units->model.rounds + 1);
        burn_units_history(units)->planted_errors_caught = 0;
        OK(burn_units_load(units, BURN_MMA));
        const burn_tally *tally = run_passes(units, NO_FAULT, 1);
        assert_int_equal(tally->errors, 1);
        CONTAINS(burn_text_at(first_evidence(tally), "summary"), " of block 1 gave");
        assert_int_equal(number_at(first_evidence(tally), "pass"), 0);
    }
    finish(units);
}

static void check_coverage(burn_units *units, int count, const char *shortfall) {
    set(units, "multiprocessor_count", (uint32_t)count);
    run_passes(units, NO_FAULT, 1);
    json_t *details = burn_units_details(units);
    assert_int_equal(number_at(details, "multiprocessors_covered"), count);
    if (shortfall)
        CONTAINS(burn_text_at(details, "shortfall"), shortfall);
    else
        assert_true(json_is_null(json_object_get(details, "shortfall")));
    json_decref(details);
}

TEST(a_multiprocessor_is_a_shortfall_until_it_is_reached) {
    burn_units *units = start(BURN_INTEGER);
    int all = aw_device_describe(units->device)->multiprocessors;
    if (all > 1) check_coverage(units, all - 1, "reached only");
    check_coverage(units, all, NULL);
    finish(units);
}
