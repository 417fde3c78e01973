/* A turn's pace, first on a clock of the test's own, and then with a workload that sleeps. */
#include "support/check.h"

#include "base/os/os.h"
#include "burn/turn.h"

#include <math.h>

typedef struct simulated {
    burn_pace pace;
    double now, busy_seconds;
    double step_seconds, queued_seconds; /* the device goes on for the second after the last step */
} simulated;

/* Gives the time at which the burst began. */
static double simulate_burst(simulated *self) {
    double start = burn_pace_start(&self->pace, self->now) + 1e-5;
    burn_pace_rested(&self->pace, self->now, start - 1e-5, start);
    double steps = ceil((burn_pace_stop(&self->pace, start) - start) / self->step_seconds);
    double stop = start + fmax(steps, 1) * self->step_seconds;
    self->now = stop + self->queued_seconds;
    self->busy_seconds += self->now - start;
    burn_pace_worked(&self->pace, start, stop, self->now);
    return start;
}

TEST(turn_holds_each_load_level_whatever_the_length_of_a_step) {
    static const double loads[] = {0.01, 0.25, 0.6, 0.95}, steps[] = {0.0005, 0.03, 0.4};
    for (size_t i = 0; i < COUNT_OF(loads) * COUNT_OF(steps); i++) {
        burn_settings settings = {.load = loads[i / COUNT_OF(steps)]};
        double step = steps[i % COUNT_OF(steps)];
        simulated gpu = {{.settings = &settings}, .step_seconds = step, .queued_seconds = 3 * step};
        while (gpu.now < 60) simulate_burst(&gpu);
        assert_true(fabs(gpu.busy_seconds / gpu.now - settings.load) < 0.03);
    }
}

TEST(turn_pulses_rise_and_fall_together_on_unlike_gpus) {
    burn_settings settings = {.load = 0.3, .pulse_hz = 2};
    simulated one = {{.settings = &settings}, .now = 5000.02, .step_seconds = 0.001};
    simulated other = {
        {.settings = &settings}, .now = 4999.77, .step_seconds = 0.004, .queued_seconds = 0.05};
    simulate_burst(&one); /* it joins a pulse that has begun */
    simulate_burst(&other);
    for (int pulse = 1; pulse <= 1000; pulse++) {
        double edge = 5000 + pulse * 0.5;
        assert_true(fabs(simulate_burst(&one) - edge) < 1e-4);
        assert_true(fabs(simulate_burst(&other) - edge) < 1e-4);
        assert_true(fabs(one.now - (edge + 0.15)) < 0.005 && fabs(other.now - one.now) < 0.005);
    }
    assert_int_equal(one.pace.pulses, 1000);
}

/* Its first `blind_steps` check nothing. */
typedef struct sleeper {
    int steps, blind_steps, queued, injections;
    double burst_start, busy_seconds;
} sleeper;

static aw_status step(void *state, burn_tally *tally) {
    (void)tally;
    sleeper *self = state;
    if (!self->queued++) self->burst_start = os_seconds();
    self->steps++;
    os_sleep(0.002);
    return AW_OK;
}

static aw_status drain(void *state, burn_tally *tally) {
    sleeper *self = state;
    if (self->queued) self->busy_seconds += os_seconds() - self->burst_start;
    tally->seconds = self->busy_seconds;
    if (self->steps > self->blind_steps) tally->checked += (uint64_t)self->queued;
    self->queued = 0;
    return AW_OK;
}

static void inject(void *state, burn_fault fault) {
    (void)fault;
    ((sleeper *)state)->injections++;
}

static burn_test run_turns(sleeper *device, burn_pace *pace, int turns, double seconds) {
    static const burn_workload workload = {
        .step = step, .drain = drain, .end = drain, .inject = inject};
    void *state = device;
    burn_test test = {.workload = &workload, .state = &state};
    FILE *channel = tmpfile();
    assert_non_null(channel);
    while (turns--) OK(burn_run_turn(channel, pace, &test, os_seconds() + seconds));
    fclose(channel);
    test.state = NULL;
    return test;
}

TEST(turn_leaves_the_device_idle_for_the_rest_of_the_time) {
    /* A machine that stalls us can spoil a trial, but cannot make a wrong pace look right. */
    for (int trial = 0; trial < 10; trial++) {
        sleeper device = {0};
        burn_pace pace = {.settings = &(burn_settings){.load = 0.6}};
        double start = os_seconds();
        run_turns(&device, &pace, 3, 0.6);
        if (fabs(device.busy_seconds / (os_seconds() - start) - 0.6) < 0.05) return;
    }
    FAIL("the load was never within 5%% of 60%%");
}

TEST(turn_goes_past_its_end_until_something_is_checked) {
    burn_pace pace = {.settings = &(burn_settings){0}};
    sleeper late = {.blind_steps = 3}, blind = {.blind_steps = INT32_MAX};
    assert_int_equal(run_turns(&late, &pace, 1, 0).tally.checked, 1);
    assert_int_equal(late.steps, 4);
    assert_int_equal(run_turns(&blind, &pace, 1, 0).tally.checked, 0); /* but not for ever */
}

TEST(turn_damages_data_once_and_stalls_throughout) {
    sleeper damaged = {0}, slowed = {0};
    run_turns(&damaged, &(burn_pace){.settings = &(burn_settings){.fault = BURN_FAULT_NAN}}, 2, 0);
    assert_int_equal(damaged.injections, 1);
    burn_pace pace = {.settings = &(burn_settings){.fault = BURN_FAULT_SLOW}};
    burn_test test = run_turns(&slowed, &pace, 2, 0.05);
    assert_int_equal(slowed.injections, 0);
    assert_true(test.stalled_seconds >= 2 * slowed.busy_seconds && slowed.busy_seconds > 0);
}
