/* The units workload, which has a test for each kind of unit in a multiprocessor. */
#include "burn/workload.h"

#include "base/status.h"
#include "burn/random.h"
#include "burn/units/units.h"

#include <math.h>

/* Long enough to hide the host's own work on a pass, and short enough for a prompt stop. */
static const double LONGEST_PASS_SECONDS = 0.025;
enum { PASSES_IN_A_TURN = 8 };

static const char *test_name(size_t test) {
    return test < BURN_UNIT_COUNT ? burn_unit_tests[test].name : NULL;
}

static burn_wish wish(const burn_settings *settings, size_t test UNUSED) {
    return burn_is_chosen(settings, BURN_UNITS) ? BURN_IF_SUPPORTED : BURN_UNWANTED;
}

/* Only the compiled kernels know whether their target has matrix instructions. */
static aw_status supports(aw_device *device, size_t test) {
    if (test != BURN_MMA) return AW_OK;
    burn_units *units;
    TRY(burn_units_create(device, &burn_units_module, 0, 0, &units));
    bool has_mma = units->model.hardware.mma != BURN_MMA_NONE;
    burn_units_destroy(units);
    if (has_mma) return AW_OK;
    return fail(AW_ERROR_UNSUPPORTED, "%s has no matrix instructions that this test knows",
                aw_device_describe(device)->arch);
}

static aw_status create(aw_device *device, const burn_settings *settings, double turn_seconds,
                        void **state) {
    burn_units *units;
    TRY(burn_units_create(device, &burn_units_module, (uint64_t)settings->seed,
                          fmin(turn_seconds / PASSES_IN_A_TURN, LONGEST_PASS_SECONDS), &units));
    *state = units;
    return AW_OK;
}

static void destroy(void *state) { burn_units_destroy(state); }

static aw_status begin(void *state, size_t test, json_t **parameters) {
    TRY(burn_units_load(state, (burn_unit)test));
    *parameters = burn_units_parameters(state);
    return AW_OK;
}

static aw_status step(void *state, burn_tally *tally) { return burn_units_step(state, tally); }

static aw_status drain(void *state, burn_tally *tally) { return burn_units_drain(state, tally); }

static aw_status end(void *state, burn_tally *tally) {
    TRY(drain(state, tally));
    burn_tally_add_details(tally, burn_units_details(state));
    burn_units_unload(state);
    return AW_OK;
}

static void inject(void *state, burn_fault kind) {
    burn_units *units = state;
    uint64_t random = units->seed + (uint64_t)units->model.unit;
    units->fault.kind = kind;
    units->fault.block = (uint32_t)(burn_random(&random) % units->blocks);
    units->fault.thread = (uint32_t)(burn_random(&random) % BURN_THREADS);
    units->fault.bit = (uint32_t)(burn_random(&random) % 64);
}

const burn_workload burn_units_workload = {
    "units", test_name, wish, supports, create, destroy, begin, step, drain, end, inject,
};
