/* A fleet as JUnit XML: a suite for each run, and a case for each device. */
#include "record/forms.h"

#include "record/escape.h"

typedef struct totals {
    size_t tests, failures, errors;
} totals;

/* To JUnit, a failure is a test that found something, and an error is one that could not run. */
static void count_case(totals *sum, burn_verdict verdict) {
    sum->tests++;
    sum->failures += verdict >= BURN_DEGRADED;
    sum->errors += verdict == BURN_INCOMPLETE;
}

static void count_record(totals *sum, const fleet_record *record) {
    for (size_t i = 0; i < record->device_count; i++) count_case(sum, record->devices[i].verdict);
    if (record->is_own_fault) count_case(sum, record->verdict);
}

static void append_totals(buffer *out, totals sum) {
    print_markup(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", sum.tests, sum.failures,
                 sum.errors);
}

static const char *suite_name(const fleet_record *record) {
    return record->is_damaged ? record->path : record->host;
}

static void begin_case(buffer *out, const fleet_record *record, const char *name,
                       burn_verdict verdict, const char *injected, const char *reason) {
    print_markup(out, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">\n",
                 suite_name(record), name, record->elapsed_seconds);
    if (verdict == BURN_PASS) return;
    print_markup(out, "      <%s type=\"%s\" message=\"",
                 verdict == BURN_INCOMPLETE ? "error" : "failure", burn_verdict_name(verdict));
    if (*injected) print_markup(out, "[injected: %s] ", injected);
    print_markup(out, "%s\"/>\n", reason);
}

static void append_device(buffer *out, const fleet_device *device) {
    begin_case(out, device->record, device->id, device->verdict, device->injected, device->reason);
    print_markup(out, "      <system-out>%s %s\n%lld values checked, %lld wrong\n", device->name,
                 device->uuid, device->checked, device->errors);
    for (const fleet_rate *rate = device->rates; rate < device->rates + device->rate_count; rate++)
        print_markup(out, "%s: %.4g %s\n", rate->test, rate->value,
                     quantities[rate->quantity].unit);
    for (size_t i = 0; i < json_array_size(device->notes); i++)
        print_markup(out, "%s\n", json_string_value(json_array_get(device->notes, i)));
    print_markup(out, "</system-out>\n    </testcase>\n");
}

static void append_suite(buffer *out, const fleet_record *record) {
    totals sum = {0};
    count_record(&sum, record);
    print_markup(out, "  <testsuite name=\"%s\"", suite_name(record));
    append_totals(out, sum);
    if (!record->is_damaged)
        print_markup(out, " hostname=\"%s\" timestamp=\"%s\"", record->host,
                     date_from_seconds(record->start_time, 'T').text);
    print_markup(out, " time=\"%.3f\">\n", record->elapsed_seconds);
    if (*record->injected)
        print_markup(out,
                     "    <properties><property name=\"injected\" value=\"%s\"/></properties>\n",
                     record->injected);
    for (size_t i = 0; i < record->device_count; i++) append_device(out, &record->devices[i]);
    if (record->is_own_fault) {
        begin_case(out, record, "run", record->verdict, record->injected, record->reason);
        print_markup(out, "    </testcase>\n");
    }
    print_markup(out, "  </testsuite>\n");
}

void fleet_as_junit(const fleet *self, buffer *out) {
    totals sum = {0};
    for (size_t i = 0; i < self->record_count; i++) count_record(&sum, &self->records[i]);
    print_markup(out,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"anywarp burn\"");
    append_totals(out, sum);
    print_markup(out, ">\n");
    for (size_t i = 0; i < self->record_count; i++) append_suite(out, &self->records[i]);
    print_markup(out, "</testsuites>\n");
}
