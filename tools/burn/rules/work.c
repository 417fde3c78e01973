/* Whether the answers were right, and whether all that was asked for was done. */
#include "burn/rules/rules.h"

#include "burn/protocol.h"

#include <inttypes.h>
#include <math.h>

/* A short run may go almost wholly on compiling kernels, and still be all that its user wanted. */
static const double EXCUSABLE_SETUP_SECONDS = 30;

/* Load that ran while the supervisor was suspended had no eye on its sensors. */
static const double EXCUSABLE_UNWATCHED_SECONDS = 1.5, EXCUSABLE_UNWATCHED_PART = 0.01;
static const double NOTABLE_SUSPENSION_SECONDS = 2;

static void judge_answers(const burn_record *record, json_t *findings) {
    uint64_t errors = burn_record_total(record).errors;
    if (!errors) return;
    buffer where = {0};
    const json_t *first = json_array_get(record->evidence, 0);
    if (first)
        buffer_print(&where, ", first in %s %s: %s", burn_text_at(first, "workload"),
                     burn_text_at(first, "test"), burn_text_at(first, "summary"));
    burn_find(findings, "wrong_answer", BURN_FAULTY, "%" PRIu64 " wrong answer%s%s", errors,
              errors == 1 ? "" : "s", buffer_text(&where));
    buffer_free(&where);
}

/* While a test is first set up it may be the software: rocBLAS aborts on a GPU it does not know. */
static void judge_collapse(const burn_record *record, json_t *findings) {
    bool has_hung = record->ending == BURN_HUNG;
    bool is_to_blame = record->current || burn_record_has_run_all(record, NULL);
    const char *when = is_to_blame ? "between turns" : "while setting up";
    burn_find(findings, has_hung ? "hang" : "crash", is_to_blame ? BURN_FAULTY : BURN_INCOMPLETE,
              "it %s %s: %s", has_hung ? "hung" : "crashed", record->current ? "under load" : when,
              buffer_text(&record->cause));
}

static void judge_ending(const burn_record *record, json_t *findings) {
    const char *cause = buffer_text(&record->cause);
    const burn_record *culprit = record->run ? record->run->stopped_by : NULL;
    switch (record->ending) {
    case BURN_FINISHED: break;
    case BURN_RUNNING:
        burn_find(findings, "running", BURN_INCOMPLETE, "the run has not ended");
        break;
    case BURN_STOPPED:
        burn_find_gap(findings, "stopped", true, "the run was stopped early%s%s",
                      culprit ? ", at an error on " : "", culprit ? burn_record_id(culprit) : "");
        break;
    case BURN_FAILED: burn_find(findings, "failure", BURN_INCOMPLETE, "%s", cause); break;
    case BURN_UNEQUIPPED: burn_find_gap(findings, "failure", true, "%s", cause); break;
    case BURN_KILLED:
        burn_find_gap(findings, "killed", true, "the run was cut short: %s", cause);
        break;
    case BURN_LOST: burn_find(findings, "lost", BURN_FAULTY, "the device failed: %s", cause); break;
    case BURN_CRASHED:
    case BURN_HUNG: judge_collapse(record, findings); break;
    }
}

/* An early end is reason enough for what was left undone. */
static void judge_test(const burn_record *record, const burn_test_record *test, json_t *findings) {
    const char *title = test->title, *skipped = burn_test_skipped(test);
    const char *shortfall = burn_text_at(test->tally.details, "shortfall");
    bool is_required = !json_is_false(json_object_get(test->announcement, "is_required"));
    bool is_external = json_is_true(json_object_get(test->announcement, "is_external"));
    if (*skipped && is_required)
        burn_find_gap(findings, "not_tested", is_external, "%s was not tested%s: %s", title,
                      test->tally.checked ? " to the end" : "", skipped);
    if (*shortfall)
        burn_find(findings, "shortfall", BURN_INCOMPLETE, "%s fell short: %s", title, shortfall);
    if (*skipped || record->ending != BURN_FINISHED) return;
    if (!test->tally.checked)
        burn_find(findings, "not_tested", BURN_INCOMPLETE, "%s was not tested", title);
    else if (burn_damages_data(record->injected) && !test->tally.errors)
        burn_find(findings, "missed_injection", BURN_INCOMPLETE,
                  "%s did not catch the injected fault", title);
}

static void judge_amount(const burn_record *record, json_t *findings) {
    if (record->ending != BURN_FINISHED) return;
    double asked = burn_record_settings(record)->seconds;
    if (!burn_record_total(record).checked)
        burn_find_gap(findings, "no_work", isnan(record->first_load_time), "no work was checked");
    else if (asked - record->turn_seconds > fmax(EXCUSABLE_SETUP_SECONDS, asked / 2))
        burn_find(findings, "short_load", BURN_INCOMPLETE,
                  "setting up left only %.0f s of the %.0f s for the load", record->turn_seconds,
                  asked);
}

static void judge_suspension(const burn_record *record, json_t *findings) {
    double asked = burn_record_settings(record)->seconds;
    if (record->unwatched_seconds >
        fmax(EXCUSABLE_UNWATCHED_SECONDS, EXCUSABLE_UNWATCHED_PART * asked))
        burn_find_gap(findings, "unwatched", true,
                      "%.0f s of the load went unwatched, while the command was suspended and its "
                      "worker was not",
                      record->unwatched_seconds);
    if (record->suspended_seconds > NOTABLE_SUSPENSION_SECONDS)
        burn_find(findings, "suspended", BURN_PASS,
                  "it was suspended for %.0f s, which did not count", record->suspended_seconds);
}

void burn_judge_work(const burn_record *record, json_t *findings) {
    judge_answers(record, findings);
    judge_ending(record, findings);
    for (size_t i = 0; i < record->test_count; i++) judge_test(record, &record->tests[i], findings);
    judge_amount(record, findings);
    judge_suspension(record, findings);
}
