#include "burn/turn.h"

#include "base/common.h"
#include "base/os/os.h"
#include "burn/clock.h"
#include "burn/protocol.h"

#include <math.h>
#include <stdlib.h>

static const double PROGRESS_SECONDS = 0.1;
static const double STALL_FOR_EACH_SECOND = 2; /* leaves a third of the speed */
enum { MOST_EXTRA_STEPS = 32 };

typedef struct turn {
    FILE *channel;
    burn_pace *pace;
    burn_test *test;
    burn_fault fault;
    double end;               /* by burn_awake_seconds */
    double next_progress;     /* by os_seconds */
    double suspended_seconds; /* that the tally has been corrected for */
    burn_tally unspoilt;      /* as it was when work was last checked, with no suspension in it */
} turn;

static void send_progress(turn *self) {
    burn_test *test = self->test;
    burn_tally tally = test->tally;
    tally.seconds += test->stalled_seconds;
    burn_send(self->channel, "progress", "{s:o, s:O*, s:o*}", "tally", burn_tally_encode(&tally),
              "details", tally.details, "pace", burn_pace_describe(self->pace));
    for (json_t *evidence; (evidence = json_array_get(tally.evidence, test->evidence_sent));
         test->evidence_sent++)
        burn_send(self->channel, "evidence", "{s:O}", "evidence", evidence);
    self->next_progress = os_seconds() + PROGRESS_SECONDS;
}

static bool is_before(const turn *self, double time) {
    return os_seconds() < time && burn_awake_seconds() < self->end && !os_stop_requested();
}

/* The supervisor takes silence for a hang. */
static void sleep_until(turn *self, double time) {
    while (os_seconds() < time && !os_stop_requested()) {
        if (os_seconds() >= self->next_progress) send_progress(self);
        os_sleep(fmax(fmin(time, self->next_progress) - os_seconds(), 0));
    }
}

/* Calls the workload. Work that was queued across a suspension has no true duration, so it counts
 * toward neither the load nor the rate. Its answers still count. */
static aw_status advance(turn *self, aw_status (*work)(void *state, burn_tally *tally)) {
    burn_test *test = self->test;
    burn_tally *tally = &test->tally;
    aw_status status = work(*test->state, tally);
    if (burn_suspended_seconds() > self->suspended_seconds) {
        if (status == AW_OK && work == test->workload->step)
            status = test->workload->drain(*test->state, tally);
        self->suspended_seconds = burn_suspended_seconds();
        tally->flops = self->unspoilt.flops;
        tally->bytes = self->unspoilt.bytes;
        tally->seconds = self->unspoilt.seconds;
        tally->busy_seconds = self->unspoilt.busy_seconds;
    }
    if (tally->checked > self->unspoilt.checked) self->unspoilt = *tally;
    return status;
}

static aw_status drain(turn *self) { return advance(self, self->test->workload->drain); }

/* The device is left with nothing to do, in time that counts as load. */
static aw_status stall(turn *self, double step_start) {
    TRY(drain(self));
    double start = burn_awake_seconds();
    sleep_until(self, os_seconds() + STALL_FOR_EACH_SECOND * (start - step_start));
    self->test->stalled_seconds += burn_awake_seconds() - start;
    return AW_OK;
}

static aw_status step(turn *self) {
    double start = burn_awake_seconds();
    TRY(advance(self, self->test->workload->step));
    if (self->fault == BURN_FAULT_CRASH) abort();
    if (self->fault == BURN_FAULT_HANG)
        for (;;) os_sleep(1);
    if (self->fault == BURN_FAULT_SLOW) TRY(stall(self, start));
    if (os_seconds() >= self->next_progress) send_progress(self);
    return AW_OK;
}

/* The pace is told of no rest or burst that had a suspension in it, or it would make up for that.
 */
static void rest(turn *self) {
    double suspended = burn_suspended_seconds();
    double now = os_seconds(), due = burn_pace_start(self->pace, now);
    sleep_until(self, fmin(due, self->end + suspended));
    double until = os_seconds();
    if (burn_suspended_seconds() == suspended) burn_pace_rested(self->pace, now, due, until);
}

static aw_status run_burst(turn *self) {
    double suspended = burn_suspended_seconds();
    double start = os_seconds(), stop = burn_pace_stop(self->pace, start);
    do TRY(step(self));
    while (is_before(self, stop));
    if (!burn_is_paced(self->pace->settings)) return AW_OK;
    stop = os_seconds();
    TRY(drain(self));
    double drained = os_seconds();
    if (burn_suspended_seconds() == suspended) burn_pace_worked(self->pace, start, stop, drained);
    return AW_OK;
}

/* A step's work, and the damage done to it, may be checked only by a later step. */
static bool is_conclusive(const turn *self) {
    const burn_tally *tally = &self->test->tally;
    if (os_stop_requested()) return true;
    return tally->seconds > 0 && (burn_damages_data(self->fault) ? tally->errors : tally->checked);
}

static aw_status run_steps(turn *self) {
    burn_test *test = self->test;
    if (!test->has_run && burn_damages_data(self->fault))
        test->workload->inject(*test->state, self->fault);
    test->has_run = true;
    rest(self);
    do {
        TRY(run_burst(self));
        rest(self);
    } while (is_before(self, INFINITY));
    for (int extra = 0; extra < MOST_EXTRA_STEPS && !is_conclusive(self); extra++) {
        TRY(drain(self));
        if (!is_conclusive(self)) TRY(step(self));
    }
    return advance(self, test->workload->end);
}

aw_status burn_run_turn(FILE *channel, burn_pace *pace, burn_test *test, double end) {
    turn self = {channel,
                 pace,
                 test,
                 pace->settings->fault,
                 .end = end,
                 .suspended_seconds = burn_suspended_seconds(),
                 .unspoilt = test->tally};
    aw_status status = run_steps(&self);
    send_progress(&self);
    return status;
}
