/* The matrix test on mocks that all add 16-bit products as RDNA 3 does. For the first that is
 * expected, of the second nothing is known, and the third is known to be exact. */
#include "support/check.h"
#include "support/gemm_trial.h"

#include "burn/matrix/load.h"
#include "burn/protocol.h"

#define RDNA3 "hip:0"
#define UNKNOWN "hip:1"
#define KNOWN "hip:2"

static const aw_format halves[] = {AW_FORMAT_FP16, AW_FORMAT_BF16};
static const burn_matrix_fault no_fault;

static aw_device *open_mock(const char *id) {
    if (!os_environment("HIP_MOCK_ADDS_AS_RDNA3")) skip_because("it needs the mocks of HIP");
    aw_device *device;
    OK(aw_device_open(id, &device));
    if (aw_device_supports(device, AW_FEATURE_COMPILER) != AW_OK ||
        aw_gemm_supports(device, AW_FORMAT_FP16) != AW_OK)
        skip_for_lack_of("%s", aw_last_error());
    return device;
}

/* With so little memory, the problems are the smallest. */
static void in_both_halves(const char *id, void (*test)(burn_matrix *matrix)) {
    aw_device *device = open_mock(id);
    burn_matrix *matrix;
    burn_matrix_options options = {.seed = 7, .repeat_period = 4, .spread_bytes = 1};
    OK(burn_matrix_create(device, &options, &matrix));
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        OK(burn_matrix_load(matrix, halves[i]));
        burn_problem_checksums(matrix->problem);
        test(matrix);
    }
    burn_matrix_destroy(matrix);
    aw_device_close(device);
}

static uint64_t errors_in(burn_matrix *matrix, burn_matrix_fault fault, int passes) {
    burn_tally tally = {.evidence = json_array()};
    burn_matrix_plant(matrix, fault);
    for (int i = 0; i < passes; i++) OK(burn_matrix_step(matrix, &tally));
    OK(burn_matrix_drain(matrix, &tally));
    assert_int_equal(!tally.errors, !json_array_size(tally.evidence));
    json_decref(tally.evidence);
    return tally.errors;
}

static bool falls_short(const burn_matrix *matrix) {
    json_t *details = burn_matrix_details(matrix);
    bool has_shortfall = strstr(burn_text_at(details, "shortfall"), "the same way on every repeat");
    json_decref(details);
    return has_shortfall;
}

static void check_pass(burn_matrix *matrix) {
    assert_int_equal(errors_in(matrix, no_fault, 17), 0);
    assert_false(falls_short(matrix));
    assert_int_equal(errors_in(matrix, (burn_matrix_fault){BURN_FAULT_FLIP, 3, 4, 0}, 1), 1);
}

TEST(arithmetic_of_rdna3_passes) { in_both_halves(RDNA3, check_pass); }

static void check_faulty(burn_matrix *matrix) {
    assert_true(errors_in(matrix, no_fault, 4) > 0);
    assert_false(falls_short(matrix));
}

TEST(arithmetic_that_is_known_excuses_nothing) { in_both_halves(KNOWN, check_faulty); }

static void check_shortfall(burn_matrix *matrix) {
    for (int turn = 0; turn < 2; turn++) {
        OK(burn_matrix_load(matrix, matrix->problem->format));
        assert_int_equal(errors_in(matrix, no_fault, 9), 0);
        assert_true(falls_short(matrix));
    }
}

TEST(arithmetic_that_is_unknown_falls_short) { in_both_halves(UNKNOWN, check_shortfall); }

static void check_flips_of_rounded_cells(burn_matrix *matrix) {
    const burn_problem *problem = matrix->problem;
    matrix->options.repeat_period = 1000;
    assert_int_equal(errors_in(matrix, no_fault, 1), 0);
    float cells[64 * 64];
    assert_int_equal(problem->n * problem->n, COUNT_OF(cells));
    OK(aw_copy(matrix->stream, cells, matrix->ring[0].result, sizeof cells));
    int flips = 0;
    for (size_t i = 0; i < COUNT_OF(cells) && flips < 8; i++) {
        burn_matrix_fault flip = {BURN_FAULT_FLIP, i % problem->n, i / problem->n, 1};
        uint32_t bits;
        memcpy(&bits, &cells[i], sizeof bits);
        if (bits == burn_problem_bits(problem, flip.row, flip.column)) continue;
        assert_int_equal(errors_in(matrix, flip, 1), 1);
        flips++;
    }
    assert_true(flips > 0);
}

TEST(arithmetic_that_is_unknown_hides_no_later_flip) {
    in_both_halves(UNKNOWN, check_flips_of_rounded_cells);
}

static void check_first_flip(burn_matrix *matrix) {
    assert_true(errors_in(matrix, (burn_matrix_fault){BURN_FAULT_FLIP, 3, 4, 0}, 1) > 0);
    assert_int_equal(errors_in(matrix, no_fault, 4), 0);
}

static void check_common_error(burn_matrix *matrix) {
    assert_true(errors_in(matrix, (burn_matrix_fault){.kind = BURN_FAULT_COMMON}, 1) > 0);
    assert_true(errors_in(matrix, no_fault, 1) > 0);
}

TEST(arithmetic_that_is_unknown_excuses_no_small_error_that_comes_once) {
    in_both_halves(UNKNOWN, check_first_flip);
}

TEST(arithmetic_that_is_unknown_excuses_no_large_error_that_repeats) {
    in_both_halves(UNKNOWN, check_common_error);
}

TEST(arithmetic_of_rdna3_is_within_the_tolerance_of_the_gemm_trials) {
    static const gemm_trial trials[] = {{"NN", 32, 32, 1, 1, 0, 0, 0},
                                        {"NT", 32, 32, 2, 2, -3, 3, 0},
                                        {"TN", 19, 35, 67, -1, 1, 5, 1},
                                        {"TT", 3, 2, 2100, 2, 0, 1, 0}};
    aw_device *device = open_mock(RDNA3);
    aw_stream *stream;
    OK(aw_stream_create(device, NULL, &stream));
    for (size_t i = 0; i < COUNT_OF(halves); i++)
        for (size_t j = 0; j < COUNT_OF(trials); j++)
            gemm_trial_check(aw_gemm, stream, halves[i], &trials[j]);
    aw_stream_destroy(stream);
    aw_device_close(device);
}

static burn_arithmetic arithmetic_of(const char *arch, aw_format format) {
    aw_backend backend = *arch == 's' ? AW_BACKEND_CUDA : AW_BACKEND_HIP;
    return burn_arithmetic_of(&(aw_device_info){.backend = backend, .arch = arch}, format);
}

TEST(arithmetic_goes_by_the_chip_and_the_format) {
    for (aw_format format = 0; aw_format_describe(format); format++)
        assert_int_equal(arithmetic_of("sm_90", format), BURN_EXACT);
    for (const char *const *arch = AW_NAMES("gfx1100", "gfx1103", "gfx1151"); *arch; arch++) {
        assert_int_equal(arithmetic_of(*arch, AW_FORMAT_BF16), BURN_EXACT_IF_POSITIVE);
        assert_int_equal(arithmetic_of(*arch, AW_FORMAT_FP32), BURN_EXACT);
    }
    assert_int_equal(arithmetic_of("gfx950", AW_FORMAT_FP16), BURN_ARITHMETIC_UNKNOWN);
    assert_int_equal(arithmetic_of("gfx950", AW_FORMAT_INT8), BURN_EXACT);
    assert_int_equal(arithmetic_of("sm_89", AW_FORMAT_FP8), BURN_ARITHMETIC_UNKNOWN);
}
