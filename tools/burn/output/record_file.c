#include "burn/output/record_file.h"

#include "burn/judge.h"
#include "burn/output.h"
#include "burn/protocol.h"
#include "cli.h"
#include "record/forms.h"

#include <string.h>

static void copy(json_t *to, const json_t *from, const char *const *keys) {
    for (; *keys; keys++) json_object_set(to, *keys, json_object_get(from, *keys));
}

static json_t *rates_by_test(const json_t *device, const char *key) {
    json_t *rates = json_object(), *tests = json_object_get(device, "tests"), *test;
    for (size_t i = 0; (test = json_array_get(tests, i)); i++)
        if (json_is_number(json_object_get(test, key)))
            json_object_set(rates, burn_test_title(test).text, json_object_get(test, key));
    return rates;
}

/* As within one run: a burst is no sustained rate, and a link's depends on its slot. */
static json_t *tests_not_to_compare(const json_t *device) {
    json_t *titles = json_array(), *tests = json_object_get(device, "tests"), *test;
    for (size_t i = 0; (test = json_array_get(tests, i)); i++) {
        double seconds = json_number_value(json_object_get(test, "load_seconds"));
        bool is_link = !strcmp(burn_text_at(test, "workload"), burn_kind_name(BURN_LINKS));
        if (seconds > 0 && (is_link || seconds < BURN_SUSTAINED_SECONDS))
            json_array_append_new(titles, json_from_text(burn_test_title(test).text));
    }
    return titles;
}

static json_t *summarize_device(const json_t *device) {
    json_t *summary = json_object();
    copy(summary, device,
         AW_NAMES("id", "name", "multiprocessors", "uuid", "pci_address", "driver", "verdict",
                  "reason", "injected", "checked", "errors"));
    for (quantity each = 0; each < QUANTITY_COUNT; each++) {
        const char *key = quantities[each].summary_key;
        json_object_set_new(summary, key,
                            each < FIRST_RATE ? json_incref(json_object_get(device, key))
                                              : rates_by_test(device, key));
    }
    json_object_set_new(summary, "not_comparable", tests_not_to_compare(device));
    json_object_set_new(summary, "notes", burn_notes(device));
    return summary;
}

static json_t *describe_settings(const burn_settings *settings, const char *const *arguments) {
    json_t *words = json_array();
    for (; *arguments; arguments++) json_array_append_new(words, json_from_text(*arguments));
    return json_pack("{s:o, s:o, s:f, s:I}", "arguments", words, "devices",
                     json_from_text(settings->devices), "seconds", settings->seconds, "seed",
                     settings->seed);
}

static json_t *summarize(const burn_run *run, const burn_history *history, const json_t *report) {
    json_t *summary = json_pack(
        "{s:s, s:i, s:o, s:I, s:b, s:b}", "format", RECORD_FORMAT, "version", RECORD_VERSION,
        "host", json_from_text(history->host), "start_time", (json_int_t)history->start_time,
        "is_finished", history->is_finished, "is_full_load", !burn_is_paced(&run->settings));
    copy(summary, report, AW_NAMES("verdict", "reason", "injected", "elapsed_seconds"));
    json_object_set_new(summary, "settings", describe_settings(&run->settings, history->arguments));
    json_object_set_new(summary, "step_seconds", json_real(history->series.step_seconds));
    json_t *devices = json_array(), *device;
    for (size_t i = 0; (device = json_array_get(json_object_get(report, "devices"), i)); i++)
        json_array_append_new(devices, summarize_device(device));
    json_object_set_new(summary, "devices", devices);
    return summary;
}

void burn_write_record(const burn_run *run, const burn_history *history, buffer *out) {
    json_t *report = burn_report(run);
    append_json(out, summarize(run, history, report));
    json_t *series = json_array();
    for (size_t i = 0; i < run->device_count; i++)
        json_array_append_new(series, burn_series_encode(&history->series, i));
    buffer rest = {0};
    buffer_print(&rest, RECORD_SERIES);
    append_json(&rest, series);
    buffer_print(&rest, ",\n\"report\":");
    append_json(&rest, report);
    buffer_print(&rest, "}\n");
    out->failed |= rest.failed;
    if (!out->failed) {
        char digits[RECORD_SEAL_DIGITS + 1];
        record_checksum(rest.bytes, rest.size, digits);
        out->size--; /* the summary's closing brace */
        buffer_print(out, RECORD_SEAL "%s%s", digits, rest.bytes);
    }
    buffer_free(&rest);
}
