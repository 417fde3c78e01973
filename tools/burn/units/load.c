/* Setting a test up to fill the device, and proving its checker. */
#include "burn/units/units.h"

#include "base/status.h"

#include <stdlib.h>

#define KERNEL(unit) "run_chains<BURN_" #unit ">"

const burn_unit_test burn_unit_tests[BURN_UNIT_COUNT] = {
    [BURN_INTEGER] = {"integer", KERNEL(INTEGER), 64},
    [BURN_FP32] = {"fp32", KERNEL(FP32), 128},
    [BURN_FP64] = {"fp64", KERNEL(FP64), 128},
    [BURN_SPECIAL] = {"special", KERNEL(SPECIAL), 32},
    [BURN_SHUFFLE] = {"shuffle", KERNEL(SHUFFLE), 64},
    [BURN_SHARED] = {"shared", KERNEL(SHARED), 8},
    [BURN_ATOMIC] = {"atomic", KERNEL(ATOMIC), 16},
    [BURN_MMA] = {"mma", KERNEL(MMA), 32},
};

enum { FEWEST_BLOCKS = 3 }; /* so that one can be outvoted */

static aw_status create_parts(burn_units *self, const aw_compile_options *module) {
    TRY(aw_module_compile(self->device, module, &self->module));
    TRY(aw_stream_create(self->device, NULL, &self->stream));
    for (burn_unit_pass *pass = self->passes; pass < self->passes + COUNT_OF(self->passes);
         pass++) {
        TRY(aw_event_create(self->device, NULL, &pass->started));
        TRY(aw_event_create(self->device, NULL, &pass->finished));
        TRY(aw_event_create(self->device,
                            AW_EVENT_OPTIONS(.flags = AW_EVENT_NO_TIMING | AW_EVENT_SLEEP),
                            &pass->fetched));
    }
    const burn_hardware *hardware;
    TRY(aw_module_global(self->module, "hardware", &hardware, NULL));
    return aw_copy(self->stream, &self->model.hardware, hardware, sizeof *hardware);
}

aw_status burn_units_create(aw_device *device, const aw_compile_options *module, uint64_t seed,
                            double pass_seconds, burn_units **units) {
    burn_units *self = calloc(1, sizeof *self);
    *units = NULL;
    if (!self) return out_of_host_memory();
    self->device = device;
    self->seed = seed;
    self->pass_seconds = pass_seconds;
    self->model.warp_size = (uint32_t)aw_device_describe(device)->warp_size;
    TRY_OR_UNDO(create_parts(self, module), burn_units_destroy(self));
    *units = self;
    return AW_OK;
}

void burn_units_destroy(burn_units *units) {
    if (!units) return;
    burn_units_unload(units);
    for (size_t i = 0; i < COUNT_OF(units->passes); i++) {
        aw_event_destroy(units->passes[i].started);
        aw_event_destroy(units->passes[i].finished);
        aw_event_destroy(units->passes[i].fetched);
    }
    aw_stream_destroy(units->stream);
    aw_module_destroy(units->module);
    free(units);
}

void burn_units_unload(burn_units *units) {
    for (size_t i = 0; i < COUNT_OF(units->passes); i++) {
        aw_free(units->device, units->passes[i].memory);
        units->passes[i].memory = NULL;
    }
    aw_free(units->device, units->memory);
    aw_free(units->device, units->cells);
    json_decref(units->proof.evidence);
    units->proof = (burn_tally){0};
    units->memory = NULL;
    units->cells = NULL;
    units->queued = units->judged = 0;
}

/* As many blocks as can run at once, which leaves the scheduler no multiprocessor to pass over. */
static aw_status choose_shape(burn_units *self) {
    size_t most_shared = aw_kernel_describe(self->kernel)->max_dynamic_shared_bytes, each = 1;
    self->model.shared_rows = self->model.unit == BURN_SHARED
                                  ? (uint32_t)(most_shared / sizeof(uint32_t[BURN_THREADS]))
                                  : 0;
    if (aw_device_supports(self->device, AW_FEATURE_OCCUPANCY) == AW_OK)
        TRY(aw_kernel_occupancy(self->kernel, BURN_THREADS, burn_units_shared_bytes(self), &each));
    size_t blocks = MAX(each, 1) * (size_t)aw_device_describe(self->device)->multiprocessors;
    self->blocks = (uint32_t)MAX(blocks, FEWEST_BLOCKS);
    return AW_OK;
}

static aw_status allocate(burn_units *self) {
    size_t bytes = sizeof(burn_unit_memory) + burn_units_output_bytes(self);
    for (size_t i = 0; i < COUNT_OF(self->passes); i++)
        TRY(aw_alloc(self->device, AW_MEMORY_PINNED, bytes, &self->passes[i].memory));
    TRY(aw_alloc(self->device, AW_MEMORY_DEVICE, bytes, &self->memory));
    return aw_alloc(self->device, AW_MEMORY_DEVICE, self->blocks * sizeof(uint32_t[BURN_THREADS]),
                    &self->cells);
}

static aw_status catch_planted(burn_units *self, burn_fault kind, uint64_t random) {
    burn_unit_history *history = burn_units_history(self);
    history->random = random;
    history->repeats = 1;
    self->fault = (burn_unit_fault){kind, self->blocks - 1, BURN_THREADS / 3, 0};
    burn_tally tally = {0};
    TRY(burn_units_step(self, &tally));
    TRY(burn_units_drain(self, &tally));
    if (tally.errors) return AW_OK;
    return fail(AW_ERROR_VENDOR, "the checker for %s missed a planted error (%s)",
                burn_unit_tests[self->model.unit].name, burn_fault_name(kind));
}

/* The same kernel and the same judging as in the load itself. These passes are the trial too.
 * A planted error would hide a real one, so each is run twice and must give the same answers. */
static aw_status prove_checker(burn_units *self, burn_tally *real) {
    static const burn_fault kinds[] = {BURN_FAULT_FLIP, BURN_FAULT_NAN, BURN_FAULT_LOST_WRITE,
                                       BURN_FAULT_COMMON};
    burn_unit_history *history = burn_units_history(self);
    history->random = self->seed + ((uint64_t)self->model.unit << 56);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        uint64_t random = history->random;
        TRY(catch_planted(self, kinds[i], random));
        TRY(catch_planted(self, kinds[i], random));
        burn_units_compare(self, real);
    }
    /* Neither what they reached nor where the errors were planted counts. */
    *history = (burn_unit_history){.random = history->random,
                                   .repeats = history->repeats,
                                   .planted_errors_caught = COUNT_OF(kinds)};
    return AW_OK;
}

aw_status burn_units_load(burn_units *units, burn_unit unit) {
    burn_units_unload(units);
    units->model.unit = unit;
    units->model.rounds = burn_unit_tests[unit].rounds;
    TRY(aw_module_kernel(units->module, burn_unit_tests[unit].kernel, &units->kernel));
    TRY(choose_shape(units));
    TRY(allocate(units));
    if (burn_units_history(units)->planted_errors_caught) return AW_OK;
    burn_tally real = {.evidence = json_array()};
    aw_status status = prove_checker(units, &real);
    units->proof = real;
    return status;
}

json_t *burn_units_parameters(burn_units *units) {
    return json_pack("{s:I, s:i, s:I, s:I, s:i}", "blocks", (json_int_t)units->blocks, "threads",
                     BURN_THREADS, "rounds", (json_int_t)units->model.rounds, "shared_bytes",
                     (json_int_t)burn_units_shared_bytes(units), "planted_errors_caught",
                     burn_units_history(units)->planted_errors_caught);
}
