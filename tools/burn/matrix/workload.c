/* The matrix workload, which has a test for each format. */
#include "burn/workload.h"

#include "burn/matrix/load.h"
#include "burn/pace.h"
#include "burn/random.h"

/* So that emptying the ring takes a small part of a turn, and fits within a burst. */
enum { PASSES_IN_A_TURN = 4 * BURN_RING_SIZE, PASSES_IN_A_BURST = 2 * BURN_RING_SIZE };

/* Most passes stay exact, since only those are checked against independent truth. */
enum { REPEAT_PERIOD = 4 };

static const char *test_name(size_t test) {
    return test < BURN_FORMAT_COUNT ? aw_format_describe((aw_format)test)->name : NULL;
}

static burn_wish wish(const burn_settings *settings, size_t test) {
    if (!burn_is_chosen(settings, BURN_MATRIX)) return BURN_UNWANTED;
    if (!settings->formats) return BURN_IF_SUPPORTED;
    return settings->formats >> test & 1 ? BURN_REQUIRED : BURN_UNWANTED;
}

static aw_status supports(aw_device *device, size_t test) {
    return aw_gemm_supports(device, (aw_format)test);
}

static aw_status create(aw_device *device, const burn_settings *settings, double turn_seconds,
                        void **state) {
    double pass_seconds =
        MIN(turn_seconds / PASSES_IN_A_TURN, burn_burst_seconds(settings) / PASSES_IN_A_BURST);
    burn_matrix_options options = {.seed = (uint64_t)settings->seed,
                                   .pass_seconds = pass_seconds,
                                   .repeat_period = REPEAT_PERIOD};
    if (settings->spreads_results) TRY(burn_memory_budget(device, settings, &options.spread_bytes));
    burn_matrix *matrix;
    TRY(burn_matrix_create(device, &options, &matrix));
    *state = matrix;
    return AW_OK;
}

static void destroy(void *state) { burn_matrix_destroy(state); }

static aw_status begin(void *state, size_t test, json_t **parameters) {
    TRY(burn_matrix_load(state, (aw_format)test));
    *parameters = burn_matrix_parameters(state);
    return AW_OK;
}

static aw_status step(void *state, burn_tally *tally) { return burn_matrix_step(state, tally); }

static aw_status drain(void *state, burn_tally *tally) { return burn_matrix_drain(state, tally); }

static aw_status end(void *state, burn_tally *tally) {
    TRY(burn_matrix_drain(state, tally));
    burn_tally_add_details(tally, burn_matrix_details(state));
    burn_matrix_unload(state);
    return AW_OK;
}

static void inject(void *state, burn_fault kind) {
    burn_matrix *matrix = state;
    const burn_problem *problem = matrix->problem;
    uint64_t random = matrix->options.seed + (uint64_t)problem->format;
    burn_matrix_fault fault = {.kind = kind};
    fault.row = burn_random(&random) % problem->n;
    fault.column = burn_random(&random) % problem->n;
    /* Not the sign, which a zero may have either way. */
    fault.bit = burn_random(&random) % (8 * aw_format_describe(problem->format)->result_bytes - 1);
    burn_matrix_plant(matrix, fault);
}

const burn_workload burn_matrix_workload = {
    "matrix", test_name, wish, supports, create, destroy, begin, step, drain, end, inject,
};
