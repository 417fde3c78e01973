/* The JSON form of a run. Scripts rely on every name here. What is unknown is null. */
#include "burn/output.h"

#include "burn/judge.h"
#include "burn/protocol.h"
#include "cli.h"

#include <math.h>

static void set(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

static void set_number(json_t *object, const char *key, double value) {
    set(object, key, json_from_number(value));
}

static void set_count(json_t *object, const char *key, uint64_t count) {
    set(object, key, json_integer((json_int_t)count));
}

static void set_verdict(json_t *object, burn_verdict verdict, buffer *reason, burn_fault injected) {
    set(object, "verdict", json_string(burn_verdict_name(verdict)));
    set(object, "reason", json_from_text(buffer_text(reason)));
    if (injected != BURN_FAULT_NONE)
        set(object, "injected", json_string(burn_fault_name(injected)));
    buffer_free(reason);
}

static json_t *report_throttling(const burn_readings *readings, const uint64_t *throttled) {
    double count = (double)readings[AW_SENSOR_THROTTLE].count;
    if (count == 0) return json_null();
    return json_pack("{s:f, s:f, s:f}", "power_cap", (double)throttled[BURN_POWER_CAP] / count,
                     "thermal", (double)throttled[BURN_THERMAL] / count, "hardware",
                     (double)throttled[BURN_HARDWARE] / count);
}

static void set_work(json_t *object, const burn_tally *tally, const burn_readings *readings) {
    set_count(object, "checked", tally->checked);
    set_count(object, "errors", tally->errors);
    set_number(object, "load_seconds", tally->seconds);
    set_number(object, "mean_power_w", burn_readings_mean(&readings[AW_SENSOR_POWER]));
    set_number(object, "mean_clock_mhz", burn_readings_mean(&readings[AW_SENSOR_CLOCK]));
    set_number(object, "max_temperature_c",
               burn_readings_highest(&readings[AW_SENSOR_TEMPERATURE]));
}

static json_t *report_test(const burn_test_record *test) {
    const burn_tally *tally = &test->tally;
    json_t *object = json_pack(
        "{s:s, s:s, s:O?, s:O?}", "workload", burn_text_at(test->announcement, "workload"), "name",
        burn_text_at(test->announcement, "name"), "skipped",
        json_object_get(test->announcement, "skipped"), "parameters", test->parameters);
    set_count(object, "passes", tally->passes);
    set_work(object, tally, test->readings);
    set(object, "throttled", report_throttling(test->readings, test->throttled));
    set_number(object, "busy_seconds", tally->busy_seconds);
    set_number(object, "tflops", tally->flops > 0 ? tally->flops / tally->seconds / 1e12 : NAN);
    set_number(object, "gb_per_second",
               tally->bytes > 0 ? burn_gb_per_second(tally, &(burn_tally){0}) : NAN);
    set(object, "details", tally->details ? json_incref(tally->details) : json_null());
    return object;
}

/* The others are flags, counters and codes, whose mean says nothing. */
static bool is_measure(aw_sensor sensor) {
    return sensor < AW_SENSOR_THROTTLE ||
           (sensor >= AW_SENSOR_LINK_WIDTH && sensor <= AW_SENSOR_LINK_MAX_GENERATION);
}

static json_t *report_sensor(const burn_record *record, aw_sensor sensor) {
    if (isnan(record->first[sensor])) return json_null();
    json_t *object = json_object();
    set_number(object, "first", record->first[sensor]);
    set_number(object, "last", record->latest[sensor]);
    if (!is_measure(sensor)) return object;
    set_number(object, "min", burn_readings_lowest(&record->readings[sensor]));
    set_number(object, "mean", burn_readings_mean(&record->readings[sensor]));
    set_number(object, "max", burn_readings_highest(&record->readings[sensor]));
    return object;
}

static void set_sensors(json_t *object, const burn_record *record) {
    json_t *sensors = json_object();
    for (aw_sensor sensor = 0; aw_sensor_name(sensor); sensor++)
        set(sensors, aw_sensor_name(sensor), report_sensor(record, sensor));
    set_number(object, "power_limit_w", record->latest[AW_SENSOR_POWER_LIMIT]);
    set(object, "reached_power_limit", burn_reached_power_limit(record));
    set(object, "throttled", report_throttling(record->readings, record->throttled));
    set(object, "sensors", sensors);
}

static void add_skipped(json_t *skipped, const char *test, const char *reason) {
    json_array_append_new(skipped, json_pack("{s:s, s:s}", "test", test, "reason", reason));
}

static void set_coverage(json_t *object, const burn_record *record) {
    json_t *covered = json_array(), *skipped = json_array();
    for (size_t i = 0; i < record->test_count; i++) {
        const burn_test_record *test = &record->tests[i];
        if (*burn_test_skipped(test))
            add_skipped(skipped, test->title, burn_test_skipped(test));
        else if (!test->tally.checked)
            add_skipped(skipped, test->title, "the run did not get as far as checking it");
        else
            json_array_append_new(covered, json_string(test->title));
    }
    for (burn_kind kind = 0; burn_kind_name(kind); kind++)
        if (!burn_is_chosen(burn_record_settings(record), kind))
            add_skipped(skipped, burn_kind_name(kind), "it was not asked for");
    set(object, "covered", covered);
    set(object, "skipped", skipped);
}

static json_t *report_device(const burn_record *record) {
    json_t *object = json_copy(record->identity), *tests = json_array();
    buffer reason = {0};
    set_verdict(object, burn_judge_device(record, &reason), &reason, record->injected);
    set(object, "findings", burn_findings(record));
    burn_tally total = burn_record_total(record);
    set_work(object, &total, record->readings);
    set_sensors(object, record);
    set_number(object, "startup_seconds", record->first_load_time);
    set(object, "pace", record->pace ? json_incref(record->pace) : json_null());
    set_coverage(object, record);
    for (size_t i = 0; i < record->test_count; i++)
        json_array_append_new(tests, report_test(&record->tests[i]));
    set(object, "tests", tests);
    set(object, "evidence", json_incref(record->evidence));
    return object;
}

json_t *burn_report(const burn_run *run) {
    json_t *object = json_object(), *devices = json_array();
    buffer reason = {0};
    set_verdict(object, burn_judge_run(run, &reason), &reason, run->settings.fault);
    set(object, "is_external", json_boolean(burn_is_external(run)));
    set(object, "anywarp_version", json_string(aw_version()));
    set(object, "seed", json_integer(run->settings.seed));
    set_number(object, "requested_seconds", run->settings.seconds);
    set_number(object, "requested_load", burn_is_paced(&run->settings) ? run->settings.load : 1);
    set_number(object, "pulse_hz", run->settings.pulse_hz > 0 ? run->settings.pulse_hz : NAN);
    set_number(object, "elapsed_seconds", run->seconds);
    for (size_t i = 0; i < run->device_count; i++)
        json_array_append_new(devices, report_device(&run->devices[i]));
    set(object, "devices", devices);
    return object;
}
