/* The checked loop, on the CPU or on $ANYWARP_DEVICE. */
#include "support/check.h"

#include "burn/matrix/load.h"

/* Runs `test` in each format that the device has: on the CPU, at the smallest size. */
static void in_each_format_with(burn_matrix_options options, void (*test)(burn_matrix *matrix)) {
    const char *id = os_environment("ANYWARP_DEVICE");
    aw_device *device;
    OK(aw_device_open(id ? id : "cpu", &device));
    if (aw_device_supports(device, AW_FEATURE_COMPILER) != AW_OK ||
        aw_gemm_supports(device, AW_FORMAT_FP32) != AW_OK)
        skip_for_lack_of("%s", aw_last_error());
    bool is_cpu = aw_device_describe(device)->backend == AW_BACKEND_CPU;
    burn_matrix *matrix;
    options.seed = 7;
    options.pass_seconds = is_cpu ? 1e-12 : 0;
    OK(burn_matrix_create(device, &options, &matrix));
    for (aw_format format = 0; aw_format_describe(format); format++) {
        if (aw_gemm_supports(device, format) != AW_OK) continue;
        OK(burn_matrix_load(matrix, format));
        test(matrix);
    }
    burn_matrix_destroy(matrix);
    aw_device_close(device);
}

static void in_each_format(void (*test)(burn_matrix *matrix)) {
    in_each_format_with((burn_matrix_options){0}, test);
}

static burn_tally run_passes(burn_matrix *matrix, burn_matrix_fault fault, int passes) {
    burn_tally tally = {.evidence = json_array()};
    burn_matrix_plant(matrix, fault);
    for (int i = 0; i < passes; i++) OK(burn_matrix_step(matrix, &tally));
    OK(burn_matrix_drain(matrix, &tally));
    assert_int_equal(tally.passes, passes);
    return tally;
}

static uint64_t first_number(const burn_tally *tally, const char *key) {
    const json_t *value = json_object_get(json_array_get(tally->evidence, 0), key);
    if (!value) FAIL("the evidence has no %s", key);
    if (json_is_string(value)) return strtoull(json_string_value(value), NULL, 16);
    return (uint64_t)json_integer_value(value);
}

static void check_clean_run(burn_matrix *matrix) {
    burn_matrix_operands operands = burn_matrix_describe(matrix);
    burn_tally tally = {0};
    OK(burn_matrix_run(matrix, 0.02, &tally));
    assert_int_equal(tally.errors, 0);
    assert_true(tally.passes > 0);
    assert_int_equal(tally.checked, tally.passes * (uint64_t)(operands.n * operands.n));
    assert_true(tally.flops == 2 * (double)tally.checked * (double)operands.k);
    assert_true(tally.busy_seconds > 0 && tally.seconds > 0);
}

TEST(matrix_finds_no_error_on_a_healthy_device) { in_each_format(check_clean_run); }

static void check_flip(burn_matrix *matrix, size_t row, size_t column, size_t bit) {
    const aw_format_info *format = aw_format_describe(matrix->problem->format);
    uint64_t right = burn_problem_bits(matrix->problem, row, column);
    bool is_float = matrix->problem->format != AW_FORMAT_INT8;
    bool is_harmless = is_float && right == 0 && bit == 8 * format->result_bytes - 1;
    burn_tally tally =
        run_passes(matrix, (burn_matrix_fault){BURN_FAULT_FLIP, row, column, bit}, 1);
    if (tally.errors != !is_harmless)
        FAIL("%s: bit %zu of cell (%zu, %zu) gave %d errors", format->name, bit, row, column,
             (int)tally.errors);
    if (!is_harmless) {
        assert_int_equal(first_number(&tally, "row"), row);
        assert_int_equal(first_number(&tally, "column"), column);
        assert_int_equal(first_number(&tally, "expected_bits"), right);
        assert_int_equal(first_number(&tally, "actual_bits"), right ^ (uint64_t)1 << bit);
    }
    json_decref(tally.evidence);
}

static size_t cell_bits(const burn_matrix *matrix) {
    return 8 * aw_format_describe(matrix->problem->format)->result_bytes;
}

static void check_random_flips(burn_matrix *matrix) {
    uint64_t random = (uint64_t)matrix->problem->format;
    for (int i = 0; i < 1000; i++) {
        size_t row = next_random(&random) % matrix->problem->n;
        size_t column = next_random(&random) % matrix->problem->n;
        check_flip(matrix, row, column, next_random(&random) % cell_bits(matrix));
    }
}

TEST(matrix_locates_a_thousand_flips_in_each_format) { in_each_format(check_random_flips); }

/* A flip makes a zero into the tiniest of numbers, which unscaling can turn back into zero. */
static void check_flips_of_a_zero(burn_matrix *matrix) {
    burn_problem *problem = matrix->problem;
    burn_matrix_operands operands = burn_matrix_describe(matrix);
    size_t line_bytes = problem->k * aw_format_describe(operands.format)->operand_bytes;
    burn_problem_checksums(problem);
    /* Moves row 0 to a stretch of zeros past the pool's end, and zeroes it on the device. */
    problem->tables.a.offsets[0] = (uint32_t)(BURN_WIDTH_PERIOD * problem->n + problem->k);
    if (problem->tables.a.offsets[0] + problem->k > COUNT_OF(problem->tables.a.pool)) return;
    memset(problem->tables.a.pool + problem->tables.a.offsets[0], 0, problem->k * sizeof(int32_t));
    problem->checksums[0] = 0;
    OK(aw_fill(matrix->stream, matrix->a, &(uint8_t){0}, 1, line_bytes));
    for (size_t column = 0; column < 8; column++)
        for (size_t bit = 0; bit < cell_bits(matrix); bit++) check_flip(matrix, 0, column, bit);
}

TEST(matrix_locates_flips_of_a_zero) { in_each_format(check_flips_of_a_zero); }

static void check_lost_write(burn_matrix *matrix) {
    /* Every buffer first holds the right answer, which only poison can keep from passing. */
    burn_tally tally = run_passes(matrix, (burn_matrix_fault){0}, BURN_RING_SIZE);
    json_decref(tally.evidence);
    tally = run_passes(matrix, (burn_matrix_fault){.kind = BURN_FAULT_LOST_WRITE}, 3);
    assert_int_equal(tally.errors, matrix->problem->n);
    assert_int_equal(first_number(&tally, "column"), matrix->problem->n - 16);
    assert_int_equal((uint32_t)first_number(&tally, "actual_bits"), 0x7ff8dead);
    json_decref(tally.evidence);
}

TEST(matrix_sees_a_lost_write) { in_each_format(check_lost_write); }

/* The passes start while the host is, or seems to be, still at work on its checksums. */
static burn_tally run_ahead_of_the_host(burn_matrix *matrix, burn_matrix_fault fault, int passes) {
    burn_problem_checksums(matrix->problem);
    matrix->problem->has_checksums = false;
    return run_passes(matrix, fault, passes);
}

static void check_early_nan(burn_matrix *matrix) {
    burn_tally tally =
        run_ahead_of_the_host(matrix, (burn_matrix_fault){BURN_FAULT_NAN, 5, 9, 0}, 9);
    assert_int_equal(tally.errors, 1);
    assert_int_equal(first_number(&tally, "pass"), 1);
    assert_int_equal(first_number(&tally, "row"), 5);
    assert_int_equal(first_number(&tally, "column"), 9);
    json_decref(tally.evidence);
}

TEST(matrix_sees_a_nan_before_the_checksums_are_ready) { in_each_format(check_early_nan); }

static void check_common_error(burn_matrix *matrix) {
    burn_tally tally =
        run_ahead_of_the_host(matrix, (burn_matrix_fault){.kind = BURN_FAULT_COMMON}, 9);
    assert_int_equal(tally.errors, 9);
    assert_int_equal(first_number(&tally, "row"), 0);
    assert_int_not_equal(first_number(&tally, "actual_bits"),
                         first_number(&tally, "expected_bits"));
    json_decref(tally.evidence);
}

TEST(matrix_sees_the_same_error_in_every_pass) { in_each_format(check_common_error); }

static uint64_t errors_in_passes(burn_matrix *matrix, burn_matrix_fault fault, int passes) {
    burn_tally tally = run_passes(matrix, fault, passes);
    json_decref(tally.evidence);
    return tally.errors;
}

static void check_repeats(burn_matrix *matrix) {
    assert_int_equal(!matrix->repeats.a, matrix->problem->format == AW_FORMAT_INT8);
    if (!matrix->repeats.a) return;
    burn_problem_checksums(matrix->problem);
    assert_int_equal(errors_in_passes(matrix, (burn_matrix_fault){0}, 12), 0);
    assert_int_equal(matrix->repeats.judged, 12);
    assert_int_not_equal(matrix->repeats.order, BURN_ORDER_UNKNOWN);
    uint64_t random = 1;
    for (size_t bit = 0; bit < cell_bits(matrix); bit++) {
        size_t row = next_random(&random) % matrix->problem->n;
        size_t column = next_random(&random) % matrix->problem->n;
        burn_tally tally =
            run_passes(matrix, (burn_matrix_fault){BURN_FAULT_FLIP, row, column, bit}, 1);
        assert_int_equal(tally.errors, 1);
        assert_int_equal(first_number(&tally, "row"), row);
        assert_int_equal(first_number(&tally, "column"), column);
        assert_int_equal(first_number(&tally, "actual_bits") ^
                             first_number(&tally, "expected_bits"),
                         (uint64_t)1 << bit);
        json_decref(tally.evidence);
    }
}

TEST(matrix_repeats_agree_and_locate_a_flip_of_each_bit) {
    in_each_format_with((burn_matrix_options){.repeat_period = 1}, check_repeats);
}

/* The same change in each moved pass stands in for a BLAS whose bits depend on the place. */
static void check_first_repeats(burn_matrix *matrix) {
    if (!matrix->repeats.a) return;
    const burn_matrix_fault none = {0}, flip = {BURN_FAULT_FLIP, 3, 4, 0};
    for (int flips = 1; flips < 16; flips++) {
        OK(burn_matrix_load(matrix, matrix->problem->format));
        burn_problem_checksums(matrix->problem);
        uint64_t errors = 0;
        for (int pass = 0; pass < 4; pass++)
            errors += errors_in_passes(matrix, flips >> pass & 1 ? flip : none, 1);
        errors += errors_in_passes(matrix, none, 2);
        if (flips == (1 << 1 | 1 << 3)) {
            assert_int_equal(errors, 0);
            assert_int_equal(matrix->repeats.order, BURN_ORDER_MATTERS);
        } else {
            assert_true(errors > 0);
        }
    }
}

TEST(matrix_repeats_tell_an_early_error_from_a_blas_that_minds_the_order) {
    in_each_format_with((burn_matrix_options){.repeat_period = 1}, check_first_repeats);
}

static void check_spread(burn_matrix *matrix) {
    if (aw_device_describe(matrix->device)->backend != AW_BACKEND_CPU) return;
    assert_in_range(matrix->spares_wanted, 5, 100);
    assert_int_equal(errors_in_passes(matrix, (burn_matrix_fault){0}, 250), 0);
    assert_int_equal(matrix->spare_count, matrix->spares_wanted);
    assert_int_equal(
        errors_in_passes(matrix, (burn_matrix_fault){.kind = BURN_FAULT_LOST_WRITE}, 1),
        matrix->problem->n);
}

TEST(matrix_results_move_through_the_memory_that_was_asked_for) {
    in_each_format_with((burn_matrix_options){.repeat_period = 4, .spread_bytes = 1 << 20},
                        check_spread);
}

TEST(matrix_sums_are_exact_in_any_order_at_every_depth) {
    static burn_problem problem;
    for (aw_format format = 0; aw_format_describe(format); format++)
        for (size_t k = 64; k <= burn_formats[format].k; k *= 2) {
            burn_problem_generate(&problem, format, 64, k, k, false);
            int64_t largest[2][BURN_WIDTH_PERIOD] = {{0}};
            for (size_t i = 0; i < BURN_WIDTH_PERIOD * problem.n + k; i++) {
                size_t p = i % BURN_WIDTH_PERIOD;
                largest[0][p] = MAX(largest[0][p], llabs(problem.tables.a.pool[i]));
                largest[1][p] = MAX(largest[1][p], llabs(problem.tables.b.pool[i]));
            }
            int64_t worst = 0;
            for (size_t p = 0; p < k; p++)
                worst += largest[0][p % BURN_WIDTH_PERIOD] * largest[1][p % BURN_WIDTH_PERIOD];
            int exact_bits = format == AW_FORMAT_FP64 ? 53 : format == AW_FORMAT_INT8 ? 31 : 24;
            assert_true(worst < (int64_t)1 << exact_bits);
            if (format == AW_FORMAT_FP8) assert_true(worst / (int64_t)k * 128 < 1 << 14);
        }
    burn_problem_checksums(&problem);
}
