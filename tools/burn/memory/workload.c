/* The memory workload: how much it takes, and what it says that it covered. */
#include "burn/workload.h"

#include "base/os/os.h"
#include "base/status.h"
#include "burn/memory/march.h"
#include "cli.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MIB = 1 << 20, PROOF_BYTES = 8 * BURN_TILE_BYTES };

/* A turn runs over to check every byte once, though not for so long that it seems to have hung. A
 * second pass, which reads every bit the other way up, is worth only a short delay. */
static const double FIRST_PASS_OVERTIME_SECONDS = 8, SECOND_PASS_OVERTIME_SECONDS = 0.25;

/* Drivers keep back a little of what they call free. */
static const double ENOUGH_OF_WANTED = 0.99;

/* By default a CPU takes no more than it can surely get through in its turn. */
static const double CPU_BYTES_PER_SECOND = 128 * MIB;

typedef struct memory_test {
    const burn_settings *settings;
    double turn_seconds;
    burn_march march;
    int planted_errors_caught;

    /* Of this turn. */
    size_t wanted_bytes, free_bytes;
    double allocate_seconds;
} memory_test;

static const char *test_name(size_t test) { return test == 0 ? "patterns" : NULL; }

static burn_wish wish(const burn_settings *settings, size_t test UNUSED) {
    return burn_is_chosen(settings, BURN_MEMORY) ? BURN_REQUIRED : BURN_UNWANTED;
}

static aw_status supports(aw_device *device UNUSED, size_t test UNUSED) { return AW_OK; }

static aw_status create(aw_device *device, const burn_settings *settings, double turn_seconds,
                        void **state) {
    memory_test *self = *state = calloc(1, sizeof *self);
    if (!self) return out_of_host_memory();
    self->settings = settings;
    self->turn_seconds = turn_seconds;
    return burn_sweeper_open(&self->march.sweeper, device, (uint64_t)settings->seed);
}

static void destroy(void *state) {
    memory_test *self = state;
    burn_pieces_free(&self->march.pieces, self->march.sweeper.device);
    burn_sweeper_close(&self->march.sweeper);
    free(self);
}

static aw_status try_planted_error(void *context, burn_plant plant, burn_tally *tally) {
    burn_march *march = context;
    burn_march_restart(march);
    march->plant = plant;
    while (march->sweep < 2) TRY(burn_march_step(march, tally));
    return burn_march_drain(march, tally);
}

static aw_status prove_checker(memory_test *self) {
    burn_march *march = &self->march;
    TRY(burn_pieces_allocate(&march->pieces, march->sweeper.device, PROOF_BYTES));
    TRY(burn_prove_checker(try_planted_error, march, &march->sweeper, march->pieces.bytes,
                           &self->planted_errors_caught));
    burn_pieces_free(&march->pieces, march->sweeper.device);
    march->pass_bytes = march->pass_seconds = 0;
    return AW_OK;
}

static bool has_default_size(const burn_settings *settings) {
    return !settings->memory_bytes && settings->memory_fraction <= 0;
}

static aw_status allocate(memory_test *self) {
    aw_device *device = self->march.sweeper.device;
    double start = os_seconds();
    size_t budget;
    TRY(aw_device_memory(device, &self->free_bytes, NULL));
    TRY(burn_memory_budget(device, self->settings, &budget));
    if (aw_device_describe(device)->backend == AW_BACKEND_CPU && has_default_size(self->settings))
        budget =
            MIN(budget, round_up((size_t)(self->turn_seconds * CPU_BYTES_PER_SECOND) + 1, MIB));
    self->wanted_bytes = MAX(budget, (size_t)self->settings->memory_bytes);
    TRY(burn_pieces_allocate(&self->march.pieces, device, budget));
    self->allocate_seconds = os_seconds() - start;
    return AW_OK;
}

static aw_status begin(void *state, size_t test UNUSED, json_t **parameters) {
    memory_test *self = state;
    if (!self->planted_errors_caught) TRY(prove_checker(self));
    TRY(allocate(self));
    burn_march_restart(&self->march);
    const aw_kernel_info *kernel = aw_kernel_describe(self->march.sweeper.replace);
    *parameters = json_pack("{s:i, s:I, s:I}", "planted_errors_caught", self->planted_errors_caught,
                            "kernel_registers", (json_int_t)kernel->registers, "kernel_local_bytes",
                            (json_int_t)kernel->local_bytes);
    return AW_OK;
}

static aw_status step(void *state, burn_tally *tally) {
    burn_march *march = &((memory_test *)state)->march;
    burn_tally_hand_over_errors(&march->sweeper.proof, tally);
    return burn_march_step(march, tally);
}

static aw_status drain(void *state, burn_tally *tally) {
    return burn_march_drain(&((memory_test *)state)->march, tally);
}

static size_t covered_bytes(const burn_march *march) {
    return march->sweep > 1 ? march->pieces.bytes : march->sweep ? march->offset : 0;
}

/* NULL if there is none. */
static json_t *find_shortfall(const memory_test *self) {
    const aw_device_info *info = aw_device_describe(self->march.sweeper.device);
    size_t held = self->march.pieces.bytes, covered = covered_bytes(&self->march);
    if (covered < held && !os_stop_requested())
        return json_sprintf("there was time to check only %" PRIu64 " of %" PRIu64 " MiB",
                            covered / MIB, held / MIB);
    if ((double)(held + BURN_TILE_BYTES) < ENOUGH_OF_WANTED * (double)self->wanted_bytes)
        return json_sprintf("only %" PRIu64 " of the %" PRIu64 " MiB asked for could be allocated",
                            held / MIB, self->wanted_bytes / MIB);
    if (!info->integrated && has_default_size(self->settings) &&
        self->free_bytes < info->memory_bytes / 2)
        return json_sprintf("only %" PRIu64 " of the device's %" PRIu64 " MiB were free",
                            self->free_bytes / MIB, info->memory_bytes / MIB);
    if (info->backend != AW_BACKEND_CPU && held < 2 * info->l2_cache_bytes)
        return json_sprintf("%" PRIu64 " MiB is too little to get past a cache of %" PRIu64 " MiB",
                            held / MIB, info->l2_cache_bytes / MIB);
    return NULL;
}

static json_t *describe_coverage(const memory_test *self) {
    const burn_march *march = &self->march;
    size_t covered = covered_bytes(march);
    return json_pack(
        "{s:I, s:I, s:I, s:I, s:I, s:o, s:f, s:o*}", "covered_bytes", (json_int_t)covered,
        "wanted_bytes", (json_int_t)self->wanted_bytes, "device_bytes",
        (json_int_t)aw_device_describe(march->sweeper.device)->memory_bytes, "pieces",
        (json_int_t)march->pieces.count, "batch_bytes", (json_int_t)march->batch_bytes,
        "sweep_gb_per_second", json_from_number(march->pass_bytes / march->pass_seconds / 1e9),
        "allocate_seconds", self->allocate_seconds, "shortfall", find_shortfall(self));
}

static aw_status end(void *state, burn_tally *tally) {
    memory_test *self = state;
    TRY(burn_march_finish(&self->march, 2, SECOND_PASS_OVERTIME_SECONDS, tally));
    TRY(burn_march_finish(&self->march, 1, FIRST_PASS_OVERTIME_SECONDS, tally));
    burn_tally_add_details(tally, describe_coverage(self));
    double start = os_seconds();
    burn_pieces_free(&self->march.pieces, self->march.sweeper.device);
    burn_tally_add_details(tally, json_pack("{s:f}", "free_seconds", os_seconds() - start));
    return AW_OK;
}

static void inject(void *state, burn_fault kind) {
    burn_march *march = &((memory_test *)state)->march;
    march->plant = burn_plant_choose(kind, march->sweeper.seed, march->pieces.bytes);
}

const burn_workload burn_memory_workload = {
    .name = "memory",
    .test_name = test_name,
    .wish = wish,
    .supports = supports,
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .step = step,
    .drain = drain,
    .end = end,
    .inject = inject,
};
