/* Queuing passes, so that the device always has the next one while the host judges the last. */
#include "burn/units/units.h"

#include "base/common.h"
#include "base/os/os.h"
#include "burn/random.h"

#include <math.h>

static const uint32_t POISON = 0x7ff8dead; /* a NaN, and no multiprocessor's number */
static const uint64_t NAN_BITS = 0x7ff8000000000000;

/* One odd timing must not make the next pass endless. */
enum { MOST_GROWTH = 16, MOST_REPEATS = 1 << 16 };

static burn_job job_for(const burn_units *self, const burn_unit_pass *pass, burn_unit_fault fault) {
    return (burn_job){
        .starts = self->memory->starts,
        .results = self->memory->results,
        .cells = self->cells,
        .trace = burn_units_trace(self, self->memory),
        .rounds = self->model.rounds,
        .repeats = pass->repeats,
        .shared_rows = self->model.shared_rows,
        .tracing_block = pass->tracing_block,
        .victim = fault.block * BURN_THREADS + fault.thread,
        .loses_write = fault.kind == BURN_FAULT_LOST_WRITE,
        .flipped_bits = (uint64_t)(fault.kind == BURN_FAULT_FLIP) << fault.bit,
    };
}

static aw_status overwrite(burn_units *self, uint64_t *on_device, uint64_t value) {
    return aw_fill_async(self->stream, on_device, &value, sizeof value, 1);
}

static aw_status queue_pass(burn_units *self) {
    burn_unit_history *history = burn_units_history(self);
    burn_unit_pass *pass = &self->passes[self->queued % COUNT_OF(self->passes)];
    burn_unit_memory *host = pass->memory, *device = self->memory;
    burn_unit_fault fault = self->fault;
    self->fault = (burn_unit_fault){0};
    for (size_t i = 0; i < BURN_THREADS; i++) host->starts[i] = burn_random(&history->random);
    pass->tracing_block = (uint32_t)(burn_random(&history->random) % self->blocks);
    pass->repeats = history->repeats;

    size_t bytes = burn_units_output_bytes(self);
    TRY(aw_copy_async(self->stream, device->starts, host->starts, sizeof host->starts));
    TRY(aw_fill_async(self->stream, device->results, &POISON, sizeof POISON,
                      bytes / sizeof POISON));
    if (fault.kind == BURN_FAULT_COMMON)
        TRY(overwrite(self, &device->starts[fault.thread], ~host->starts[fault.thread]));
    TRY(aw_event_record(pass->started, self->stream));
    TRY(aw_launch(self->stream, self->kernel,
                  AW_SHAPE(.grid = {self->blocks}, .block = {BURN_THREADS},
                           .shared_bytes = burn_units_shared_bytes(self)),
                  AW_ARGS(job_for(self, pass, fault))));
    TRY(aw_event_record(pass->finished, self->stream));
    if (fault.kind == BURN_FAULT_NAN)
        TRY(overwrite(self, &device->results[fault.block].answers[fault.thread], NAN_BITS));
    TRY(aw_copy_async(self->stream, host->results, device->results, bytes));
    TRY(aw_event_record(pass->fetched, self->stream));
    self->queued++;
    return AW_OK;
}

/* Always odd, so that the same error in every repeat cannot add up to nothing. */
static uint32_t repeats_to_suit(const burn_units *self, uint32_t repeats, double seconds) {
    double growth = seconds > 0 ? fmin(self->pass_seconds / seconds, MOST_GROWTH) : 1;
    return (uint32_t)fmin(repeats * growth, MOST_REPEATS) | 1;
}

static aw_status judge_oldest(burn_units *self, burn_tally *tally) {
    const burn_unit_pass *pass = &self->passes[self->judged % COUNT_OF(self->passes)];
    double milliseconds;
    TRY(aw_event_wait(pass->fetched));
    TRY(aw_event_elapsed(pass->started, pass->finished, &milliseconds));
    burn_units_history(self)->repeats = repeats_to_suit(self, pass->repeats, milliseconds / 1000);
    burn_units_check(self, pass, tally);
    self->judged++;

    double now = os_seconds();
    tally->busy_seconds += milliseconds / 1000;
    tally->seconds += now - self->tallied_until;
    self->tallied_until = now;
    return AW_OK;
}

aw_status burn_units_step(burn_units *units, burn_tally *tally) {
    burn_tally_hand_over_errors(&units->proof, tally);
    if (units->queued == units->judged) units->tallied_until = os_seconds();
    TRY(queue_pass(units));
    bool is_full = units->queued - units->judged == COUNT_OF(units->passes);
    return is_full ? judge_oldest(units, tally) : AW_OK;
}

aw_status burn_units_drain(burn_units *units, burn_tally *tally) {
    while (units->judged < units->queued) TRY(judge_oldest(units, tally));
    return AW_OK;
}
