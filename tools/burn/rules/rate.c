/* Whether a device is slower than its twins, or than the user's floor. */
#include "burn/rules/rules.h"

#include "burn/protocol.h"
#include "statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double LOAD_TOLERANCE = 0.05;

static bool counts_flops(const burn_test_record *test) { return test->tally.flops > 0; }

/* In TFLOP/s or GB/s, over all of the test's turns. */
static double rate_of(const burn_test_record *test) {
    const burn_tally *tally = &test->tally;
    return (counts_flops(test) ? tally->flops / 1e12 : tally->bytes / 1e9) / tally->seconds;
}

static bool is_sustained(const burn_test_record *test) {
    return test && test->tally.seconds >= BURN_SUSTAINED_SECONDS && rate_of(test) > 0;
}

static const burn_test_record *test_titled(const burn_record *record, const char *title) {
    for (size_t i = 0; i < record->test_count; i++)
        if (!strcmp(record->tests[i].title, title)) return &record->tests[i];
    return NULL;
}

/* The parts of one card, split by MIG or into partitions, may differ in size alone. */
static bool are_twins(const burn_record *one, const burn_record *other) {
    for (const char *const *key = AW_NAMES("name", "arch", "multiprocessors"); *key; key++)
        if (!json_equal(json_object_get(one->identity, *key),
                        json_object_get(other->identity, *key)))
            return false;
    return one != other;
}

/* The median of the others, so that neither a fast twin nor a slow one moves it. NaN if none. A
 * twin that dropped out early is left out, since it may have run only while it was cool. */
static double rate_of_twins(const burn_record *record, const burn_test_record *own) {
    const burn_run *run = record->run;
    double *rates = run ? malloc(run->device_count * sizeof *rates) : NULL;
    if (!rates) return NAN;
    size_t count = 0;
    for (const burn_record *twin = run->devices; twin < run->devices + run->device_count; twin++) {
        const burn_test_record *test = test_titled(twin, own->title);
        if (are_twins(record, twin) && is_sustained(test) &&
            test->tally.seconds >= own->tally.seconds / 2)
            rates[count++] = rate_of(test);
    }
    double usual = median(rates, count);
    free(rates);
    return usual;
}

/* False if there was nothing to compare with. A link's speed depends on its slot and on the GPUs
 * that share it, so links are left out. */
static bool compare_with_twins(const burn_record *record, const burn_test_record *test,
                               json_t *findings) {
    if (!is_sustained(test) || burn_test_is_of(test, burn_kind_name(BURN_LINKS))) return false;
    double rate = rate_of(test), usual = rate_of_twins(record, test);
    if (rate < (1 - BURN_PEER_TOLERANCE) * usual)
        burn_find(findings, "slower_than_peers", BURN_DEGRADED,
                  "%s ran at %.4g %s, %.0f%% below the %.4g of identical GPUs", test->title, rate,
                  counts_flops(test) ? "TFLOP/s" : "GB/s", 100 * (1 - rate / usual), usual);
    return !isnan(usual);
}

static void compare_with_floor(const burn_record *record, const burn_test_record *test,
                               double least, const char *role, json_t *findings) {
    if (record->ending != BURN_FINISHED && !is_sustained(test)) return;
    if (rate_of(test) < least)
        burn_find(findings, "below_min_tflops", BURN_DEGRADED,
                  "%s%s ran at %.4g TFLOP/s, below the %g of --min-tflops", test->title, role,
                  rate_of(test), least);
}

/* False if no floor was set. */
static bool judge_floors(const burn_record *record, json_t *findings) {
    const burn_settings *settings = burn_record_settings(record);
    const burn_test_record *fastest = NULL;
    bool has_floor = settings->min_tflops > 0;
    for (size_t format = 0; format < COUNT_OF(settings->min_format_tflops); format++) {
        char title[BURN_TITLE_SIZE];
        snprintf(title, sizeof title, "%s %s", burn_kind_name(BURN_MATRIX),
                 aw_format_describe((aw_format)format)->name);
        const burn_test_record *test = test_titled(record, title);
        double least = settings->min_format_tflops[format];
        has_floor |= least > 0;
        if (!test) continue;
        if (least > 0 && *burn_test_skipped(test))
            burn_find(findings, "not_tested", BURN_INCOMPLETE,
                      "--min-tflops names %s, which was not tested: %s", title,
                      burn_test_skipped(test));
        if (!counts_flops(test)) continue;
        compare_with_floor(record, test, least, "", findings);
        if (!fastest || rate_of(test) > rate_of(fastest)) fastest = test;
    }
    if (fastest && burn_record_has_run_all(record, burn_kind_name(BURN_MATRIX)))
        compare_with_floor(record, fastest, settings->min_tflops, ", its fastest format,",
                           findings);
    return has_floor;
}

static void judge_pace(const burn_record *record, json_t *findings) {
    const json_t *held = json_object_get(record->pace, "load");
    double asked = burn_record_settings(record)->load;
    if (json_is_number(held) && fabs(json_number_value(held) - asked) > LOAD_TOLERANCE)
        burn_find(findings, "load_level", BURN_PASS,
                  "the load was %.0f%%, not the %.0f%% asked for", 100 * json_number_value(held),
                  100 * asked);
}

void burn_judge_rate(const burn_record *record, json_t *findings) {
    /* Short bursts on a device that keeps cooling say nothing of its sustained rate. */
    if (burn_is_paced(burn_record_settings(record))) {
        judge_pace(record, findings);
        return;
    }
    bool is_judged = judge_floors(record, findings);
    for (size_t i = 0; i < record->test_count; i++)
        is_judged |= compare_with_twins(record, &record->tests[i], findings);
    if (!is_judged && record->injected == BURN_FAULT_SLOW)
        burn_find(findings, "missed_injection", BURN_PASS,
                  "slowness shows only against --min-tflops, or beside an identical GPU in a test "
                  "of %g s or more",
                  BURN_SUSTAINED_SECONDS);
}
