/* What the sensors say. An unknown reading is NaN, for which every comparison here is false. */
#include "burn/rules/rules.h"

#include <limits.h>
#include <math.h>

/* In the last 64 readings, which come ten a second. */
enum { SUSTAINED_THROTTLE_READINGS = 16 };
/* In a row. They come every two seconds. */
enum { SUSTAINED_NARROW_READINGS = 5 };
static const double NEAR_POWER_LIMIT = 0.9;

static double rise(const burn_record *record, aw_sensor counter) {
    return record->latest[counter] - record->first[counter];
}

/* An early end is reason enough for a reading that did not come. */
static void judge_sensors(const burn_record *record, json_t *findings) {
    const burn_sensor_trouble *trouble = &record->sensor_trouble;
    if (!*trouble->reason || record->ending != BURN_FINISHED) return;
    burn_find(findings, "no_sensors", trouble->is_uninstalled ? BURN_PASS : BURN_INCOMPLETE,
              "heat, ECC errors and Xids were not judged: %s", trouble->reason);
}

static void judge_errors(const burn_record *record, json_t *findings) {
    double xid = record->latest[AW_SENSOR_HARDWARE_XID];
    double uncorrected = rise(record, AW_SENSOR_ECC_UNCORRECTED);
    double corrected = rise(record, AW_SENSOR_ECC_CORRECTED);
    double older = record->first[AW_SENSOR_ECC_UNCORRECTED];
    if (uncorrected > 0)
        burn_find(findings, "ecc_uncorrected", BURN_FAULTY,
                  "%.0f uncorrected ECC error%s during the run", uncorrected,
                  uncorrected == 1 ? "" : "s");
    if (xid > 0)
        burn_find(findings, "xid", BURN_FAULTY, "the driver reported Xid %.0f: %s", xid,
                  aw_xid_meaning((int)xid));
    if (older > 0)
        burn_find(findings, "ecc_earlier", BURN_PASS,
                  "the driver had counted %.0f uncorrected ECC error%s before this run", older,
                  older == 1 ? "" : "s");
    if (corrected > 0)
        burn_find(findings, "ecc_corrected", BURN_PASS, "ECC corrected %.0f error%s during the run",
                  corrected, corrected == 1 ? "" : "s");
}

static void judge_remapping(const burn_record *record, json_t *findings) {
    if (record->latest[AW_SENSOR_REMAP_FAILED] > 0)
        burn_find(findings, "remap_failed", BURN_DEGRADED,
                  "a row remap failed, so bad memory could not be replaced");
    if (record->latest[AW_SENSOR_REMAP_PENDING] > 0)
        burn_find(findings, "remap_pending", BURN_DEGRADED,
                  "a row remap is pending, so bad memory stays in use until the GPU is reset");
}

/* The codes are those of NVML's nvmlDeviceGpuRecoveryAction_t. */
static const char *recovery_words(double action) {
    switch ((int)fmin(action, INT_MAX)) {
    case 1: return "a reset of the GPU";
    case 2:
    case 7: return "a reboot";
    case 3: return "an end to the traffic between GPUs";
    case 4: return "a reset of the GPU once its work has ended";
    case 5: return "a recovery of the IMEX domain";
    case 6: return "a reset of the GPU's PCIe bus";
    default: return "a recovery";
    }
}

static void judge_recovery(const burn_record *record, json_t *findings) {
    double action = record->latest[AW_SENSOR_RECOVERY_ACTION];
    if (action > 0)
        burn_find(findings, "recovery_action", BURN_DEGRADED,
                  "the driver asks for %s (recovery action %.0f)", recovery_words(action), action);
}

static void judge_temperature(const burn_record *record, json_t *findings) {
    double limit = burn_record_settings(record)->max_temperature;
    if (burn_is_too_hot(record))
        burn_find(findings, "max_temp", BURN_DEGRADED,
                  "it reached %g C, and --max-temp stops the load at %g C", record->hottest, limit);
    else if (limit > 0 && isnan(record->hottest))
        burn_find(findings, "max_temp", BURN_PASS,
                  "its temperature is unknown, so --max-temp did not guard it");
}

static void judge_throttle(const burn_record *record, burn_throttle kind, const char *rule,
                           const char *words, json_t *findings) {
    if (record->spells[kind].most < SUSTAINED_THROTTLE_READINGS) return;
    const burn_test_record *worst = record->tests;
    for (const burn_test_record *test = worst; test < record->tests + record->test_count; test++)
        if (test->throttled[kind] > worst->throttled[kind]) worst = test;
    double part =
        (double)record->throttled[kind] / (double)record->readings[AW_SENSOR_THROTTLE].count;
    bool is_placed = worst->throttled[kind] > 0;
    burn_find(findings, rule, BURN_DEGRADED, "%s for %.3g%% of the load%s%s", words, 100 * part,
              is_placed ? ", most of all in " : "", is_placed ? worst->title : "");
}

static void judge_link(const burn_record *record, json_t *findings) {
    const burn_narrowness *narrow = &record->narrow;
    bool was_always = narrow->longest && narrow->longest == narrow->readings;
    if (was_always || narrow->longest >= SUSTAINED_NARROW_READINGS)
        burn_find(findings, "narrow_link", BURN_DEGRADED,
                  "its PCIe link was narrow under load: x%g where it can be x%g", narrow->lanes,
                  narrow->possible_lanes);
}

/* Of the test with the highest mean, among one workload's or, with NULL, among all. */
static double highest_power(const burn_record *record, const char *workload) {
    double watts = NAN;
    for (size_t i = 0; i < record->test_count; i++)
        if (burn_test_is_of(&record->tests[i], workload))
            watts = fmax(watts, burn_readings_mean(&record->tests[i].readings[AW_SENSOR_POWER]));
    return watts;
}

json_t *burn_reached_power_limit(const burn_record *record) {
    double near = NEAR_POWER_LIMIT * record->latest[AW_SENSOR_POWER_LIMIT];
    if (highest_power(record, NULL) >= near) return json_true();
    /* Only the matrix test at full load can be expected to reach it. */
    bool has_missed = highest_power(record, burn_kind_name(BURN_MATRIX)) < near;
    return has_missed && !burn_is_paced(burn_record_settings(record)) ? json_false() : json_null();
}

static void judge_power(const burn_record *record, json_t *findings) {
    if (json_is_false(burn_reached_power_limit(record)))
        burn_find(findings, "power_limit", BURN_PASS,
                  "the power limit was not reached: the heaviest test drew %.0f W of %.0f W",
                  highest_power(record, NULL), record->latest[AW_SENSOR_POWER_LIMIT]);
}

void burn_judge_health(const burn_record *record, json_t *findings) {
    judge_sensors(record, findings);
    judge_errors(record, findings);
    judge_temperature(record, findings);
    judge_throttle(record, BURN_THERMAL, "thermal_throttle", "it was throttled by heat", findings);
    judge_throttle(record, BURN_HARDWARE, "hardware_throttle",
                   "it was throttled by its board, as by a power brake,", findings);
    judge_remapping(record, findings);
    judge_recovery(record, findings);
    judge_link(record, findings);
    judge_power(record, findings);
}

bool burn_is_too_hot(const burn_record *record) {
    double limit = burn_record_settings(record)->max_temperature;
    return limit > 0 && record->hottest >= limit;
}
