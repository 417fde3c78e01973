/* One device's run: the tests take turns until the time is up. */
#include "burn/worker.h"

#include "base/os/os.h"
#include "burn/clock.h"
#include "burn/protocol.h"
#include "burn/turn.h"
#include "cli.h"

#include <math.h>

static const burn_workload *const workloads[] = {&burn_matrix_workload, &burn_memory_workload,
                                                 &burn_units_workload, &burn_links_workload};

/* Short enough that every test meets a hot device, and long enough that changes cost nothing. */
static const double MEAN_TURN_SECONDS = 10;

/* When setting up has taken a turn's time, it still gets half of what was planned, up to this. */
static const double LONGEST_OVERTIME_SECONDS = 0.25;

typedef struct worker {
    FILE *channel;
    const burn_settings *settings;
    aw_device *device;
    void *states[COUNT_OF(workloads)];
    burn_test tests[BURN_MAX_TESTS]; /* those that will run */
    size_t test_count, announced, dropped;
    double shares;
    double deadline; /* by burn_awake_seconds, so that a suspension is made up for */
    burn_pace pace;
} worker;

/* What is missing or amiss in the installation says nothing of the device. */
static bool is_external(aw_status status) {
    return status == AW_ERROR_NO_LIBRARY || status == AW_ERROR_VERSION ||
           status == AW_ERROR_MISSING_SYMBOL || status == AW_ERROR_COMPILE ||
           status == AW_ERROR_UNSUPPORTED || status == AW_ERROR_SYSTEM;
}

static aw_status plan_workload(worker *self, const burn_workload *workload, void **state) {
    size_t first = self->test_count;
    const char *name;
    for (size_t i = 0; (name = workload->test_name(i)) && self->announced < BURN_MAX_TESTS; i++) {
        burn_wish wish = workload->wish(self->settings, i);
        if (wish == BURN_UNWANTED) continue;
        aw_status status = workload->supports(self->device, i);
        if (status == AW_ERROR_DEVICE_LOST) return status;
        /* A missing library is no excuse: the device could have done it. */
        bool is_required = wish == BURN_REQUIRED || status != AW_ERROR_UNSUPPORTED;
        burn_send(self->channel, "test", "{s:s, s:s, s:b, s:o*, s:b}", "workload", workload->name,
                  "name", name, "is_required", is_required, "skipped",
                  status == AW_OK ? NULL : json_from_text(aw_last_error()), "is_external",
                  is_external(status));
        size_t number = self->announced++;
        if (status != AW_OK) continue;
        self->tests[self->test_count++] =
            (burn_test){workload, state, i, number, .tally.evidence = json_array()};
    }
    for (size_t i = first; i < self->test_count; i++)
        self->tests[i].share = 1 / (double)(self->test_count - first);
    self->shares += self->test_count > first;
    return AW_OK;
}

static size_t count_rounds(const worker *self) {
    if (self->test_count < 2) return 1;
    return (size_t)ceil(self->settings->seconds / (MEAN_TURN_SECONDS * (double)self->test_count));
}

static aw_status set_up(worker *self, burn_test *test, double turn_seconds, json_t **parameters) {
    if (!*test->state)
        TRY(test->workload->create(self->device, self->settings, turn_seconds, test->state));
    return test->workload->begin(*test->state, test->index, parameters);
}

/* A test that cannot be set up need not keep the others from running, if there are any. */
static aw_status drop(worker *self, burn_test *test, aw_status why) {
    if (why == AW_ERROR_DEVICE_LOST || ++self->dropped == self->test_count) return why;
    burn_send(self->channel, "drop", "{s:I, s:o, s:b}", "test", (json_int_t)test->number, "reason",
              json_from_text(aw_last_error()), "is_external", is_external(why));
    test->is_dropped = true;
    if (*test->state) test->workload->destroy(*test->state);
    *test->state = NULL;
    return AW_OK;
}

static aw_status take_turn(worker *self, burn_test *test, double planned_seconds, double end) {
    json_t *parameters = NULL;
    aw_status status = set_up(self, test, planned_seconds, &parameters);
    if (status != AW_OK) {
        json_decref(parameters);
        return drop(self, test, status);
    }
    burn_send(self->channel, "load", "{s:I, s:o?}", "test", (json_int_t)test->number, "parameters",
              parameters);
    end = fmax(end, burn_awake_seconds() + fmin(planned_seconds / 2, LONGEST_OVERTIME_SECONDS));
    TRY(burn_run_turn(self->channel, &self->pace, test, end));
    burn_send(self->channel, "rest", "{}");
    return AW_OK;
}

/* Each turn gets its share of the time that is left, so that delays do not add up. */
static aw_status run_rounds(worker *self, size_t rounds) {
    const burn_settings *settings = self->settings;
    double all_shares = self->shares * (double)rounds, shares_left = all_shares;
    for (size_t turn = 0; turn < rounds * self->test_count && !os_stop_requested(); turn++) {
        burn_test *test = &self->tests[turn % self->test_count];
        double now = burn_awake_seconds(),
               end = now + (self->deadline - now) * test->share / shares_left;
        if (!test->is_dropped)
            TRY(take_turn(self, test, settings->seconds * test->share / all_shares, end));
        shares_left -= test->share;
    }
    return AW_OK;
}

static aw_status run(worker *self, const char *id) {
    TRY(burn_clock_start());
    self->deadline = burn_awake_seconds() + self->settings->seconds_left;
    TRY(aw_device_open(id, &self->device));
    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        TRY(plan_workload(self, workloads[i], &self->states[i]));
    return run_rounds(self, count_rounds(self));
}

void burn_run_device(FILE *channel, const char *id, const burn_settings *settings) {
    worker self = {.channel = channel, .settings = settings, .pace.settings = settings};
    aw_status status = run(&self, id);
    bool was_stopped = os_stop_requested();
    if (status != AW_OK)
        burn_send(channel, "failure", "{s:o, s:b, s:b}", "reason", json_from_text(aw_last_error()),
                  "is_lost", status == AW_ERROR_DEVICE_LOST, "is_external", is_external(status));
    /* First, because tidying up after a failed device may never end. */
    burn_send(channel, "done", "{s:b, s:f}", "was_stopped", was_stopped, "suspended_seconds",
              burn_suspended_seconds());
    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        if (self.states[i]) workloads[i]->destroy(self.states[i]);
    for (size_t i = 0; i < self.test_count; i++) {
        json_decref(self.tests[i].tally.evidence);
        json_decref(self.tests[i].tally.details);
    }
    aw_device_close(self.device);
}
