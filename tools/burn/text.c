/* A run for people. It is written from the JSON, so the two cannot disagree. */
#include "burn/output.h"

#include "burn/protocol.h"
#include "cli.h"
#include "record/escape.h"
#include "record/style.h"

#include <math.h>
#include <string.h>

static const json_t *item(const json_t *object, const char *key, size_t index) {
    return json_array_get(json_object_get(object, key), index);
}

static double number_at(const json_t *object, const char *key) {
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

static json_int_t count_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

burn_title burn_test_title(const json_t *test) {
    burn_title title;
    snprintf(title.text, sizeof title.text, "%s %s", burn_text_at(test, "workload"),
             burn_text_at(test, "name"));
    return title;
}

static void add_note(json_t *notes, buffer *line) {
    json_array_append_new(notes, json_from_text(buffer_text(line)));
    buffer_free(line);
}

static void describe_evidence(const json_t *evidence, buffer *line) {
    buffer_print(line, "%s %s: %s (at %.1f s", burn_text_at(evidence, "workload"),
                 burn_text_at(evidence, "test"), burn_text_at(evidence, "summary"),
                 number_at(evidence, "elapsed_seconds"));
    double temperature = number_at(evidence, "temperature_c"),
           clock = number_at(evidence, "clock_mhz");
    if (!isnan(temperature)) buffer_print(line, ", %.0f C", temperature);
    if (!isnan(clock)) buffer_print(line, ", %.0f MHz", clock);
    buffer_print(line, ")");
}

json_t *burn_notes(const json_t *device) {
    json_t *notes = json_array();
    buffer line = {0};
    const json_t *each;
    for (size_t i = 0; (each = item(device, "findings", i)); i++) {
        const char *reason = burn_text_at(each, "reason");
        if (!strcmp(reason, burn_text_at(device, "reason"))) continue;
        buffer_print(&line, "also %s: %s", burn_text_at(each, "verdict"), reason);
        add_note(notes, &line);
    }
    for (size_t i = 0; (each = item(device, "evidence", i)); i++) {
        describe_evidence(each, &line);
        add_note(notes, &line);
    }
    for (size_t i = 0; (each = item(device, "skipped", i)); i++) {
        /* Those in a row with the same reason share a line. */
        const char *why = burn_text_at(each, "reason");
        buffer_print(&line, "%s%s", line.size ? ", " : "skipped ", burn_text_at(each, "test"));
        if (!strcmp(why, burn_text_at(item(device, "skipped", i + 1), "reason"))) continue;
        buffer_print(&line, ": %s", why);
        add_note(notes, &line);
    }
    return notes;
}

static void append_test(buffer *out, const json_t *test, int title_width) {
    char title[sizeof(burn_title)];
    snprintf(title, sizeof title, "%-*s", title_width, burn_test_title(test).text);
    double tflops = number_at(test, "tflops"), bandwidth = number_at(test, "gb_per_second");
    const char *unit = !isnan(tflops) ? "TFLOP/s" : !isnan(bandwidth) ? "GB/s" : "";
    print_plain(out, "  %s %7s %-7s %4s %5s %3s %16lld %7lld\n", title,
                rate_text(isnan(tflops) ? bandwidth : tflops).text, unit,
                whole_text(number_at(test, "mean_power_w")).text,
                whole_text(number_at(test, "mean_clock_mhz")).text,
                whole_text(number_at(test, "max_temperature_c")).text, count_at(test, "checked"),
                count_at(test, "errors"));
}

static void append_tests(buffer *out, const json_t *device) {
    int width = 0;
    const json_t *test;
    for (size_t i = 0; (test = item(device, "tests", i)); i++)
        if (count_at(test, "checked")) width = MAX(width, (int)strlen(burn_test_title(test).text));
    if (width)
        buffer_print(out, "  %-*s %7s %-7s %4s %5s %3s %16s %7s\n", width, "test", "rate", "", "W",
                     "MHz", "C", "values checked", "errors");
    for (size_t i = 0; (test = item(device, "tests", i)); i++)
        if (count_at(test, "checked")) append_test(out, test, width);
}

static bool is_known_workload(const char *name) {
    for (burn_kind kind = 0; burn_kind_name(kind); kind++)
        if (!strcmp(name, burn_kind_name(kind))) return true;
    return false;
}

static void list_details(json_t *details, buffer *line) {
    const char *key;
    json_t *value;
    json_object_foreach(details, key, value) {
        if (json_is_string(value)) buffer_print(line, ", %s %s", key, json_string_value(value));
        if (json_is_number(value)) buffer_print(line, ", %s %.6g", key, json_number_value(value));
    }
}

/* Each clause begins with a comma and a space. */
static void describe_coverage(const json_t *test, buffer *line) {
    json_t *details = json_object_get(test, "details");
    if (!is_known_workload(burn_text_at(test, "workload"))) list_details(details, line);
    if (!isnan(number_at(details, "covered_bytes")))
        buffer_print(line, ", covered %s of the device's %s GiB",
                     rate_text(number_at(details, "covered_bytes") / 0x1p30).text,
                     rate_text(number_at(details, "device_bytes") / 0x1p30).text);
    if (count_at(details, "multiprocessors_covered"))
        buffer_print(line, ", covered %lld of %lld multiprocessors",
                     count_at(details, "multiprocessors_covered"),
                     count_at(details, "multiprocessors"));
    if (!isnan(number_at(details, "link_width") + number_at(details, "link_generation")))
        buffer_print(line, ", PCIe generation %.0f, %.0f lanes",
                     number_at(details, "link_generation"), number_at(details, "link_width"));
    const json_t *peer;
    for (size_t i = 0; (peer = item(details, "peers", i)); i++)
        if (count_at(peer, "passes"))
            buffer_print(line, ", %s GB/s to %s",
                         rate_text(number_at(peer, "out_gb_per_second")).text,
                         burn_text_at(peer, "id"));
}

/* A workload whose tests all covered the same gets one line. */
static void append_coverage(buffer *out, const json_t *device) {
    const json_t *test, *other;
    for (size_t i = 0; (test = item(device, "tests", i)); i++) {
        const char *workload = burn_text_at(test, "workload");
        buffer line = {0};
        describe_coverage(test, &line);
        bool is_shared = true, is_first = true;
        for (size_t j = 0; (other = item(device, "tests", j)); j++) {
            if (!count_at(other, "checked") ||
                strcmp(workload, burn_text_at(other, "workload")) != 0)
                continue;
            buffer other_line = {0};
            describe_coverage(other, &other_line);
            is_shared &= !strcmp(buffer_text(&line), buffer_text(&other_line));
            is_first &= j >= i;
            buffer_free(&other_line);
        }
        if (line.size && count_at(test, "checked") && (is_first || !is_shared))
            print_plain(out, "  %s:%s\n", is_shared ? workload : burn_test_title(test).text,
                        line.bytes + 1);
        buffer_free(&line);
    }
}

static void append_sensors(buffer *out, const json_t *device) {
    double power = number_at(device, "mean_power_w"), limit = number_at(device, "power_limit_w"),
           capped = number_at(json_object_get(device, "throttled"), "power_cap");
    if (!isnan(power)) {
        print_plain(out, "  mean power %.0f W", power);
        if (!isnan(limit)) print_plain(out, ", of a limit of %.0f W", limit);
        if (json_is_false(json_object_get(device, "reached_power_limit")))
            print_plain(out, ", which it did not reach");
        if (capped > 0) print_plain(out, "; capped %.0f%% of the time", 100 * capped);
        print_plain(out, "\n");
    }
    const json_t *ecc = json_object_get(json_object_get(device, "sensors"), "ecc_corrected");
    double corrected = number_at(ecc, "last") - number_at(ecc, "first");
    if (corrected > 0) print_plain(out, "  ECC errors corrected during the run: %.0f\n", corrected);
}

static void append_judgement(buffer *out, const char *subject, const json_t *judged) {
    burn_verdict verdict;
    verdict_from_name(burn_text_at(judged, "verdict"), &verdict);
    print_plain(out, "%s: ", subject);
    append_verdict(out, verdict, burn_text_at(judged, "injected"), burn_text_at(judged, "reason"));
}

static void append_device(buffer *out, const json_t *device) {
    append_judgement(out, burn_text_at(device, "id"), device);
    append_tests(out, device);
    append_coverage(out, device);
    append_sensors(out, device);
    const json_t *each;
    json_t *notes = burn_notes(device);
    for (size_t i = 0; (each = json_array_get(notes, i)); i++)
        print_plain(out, "  %s\n", json_string_value(each));
    json_decref(notes);
}

void burn_print_report(const json_t *report) {
    buffer out = {0};
    const json_t *device;
    for (size_t i = 0; (device = item(report, "devices", i)); i++) {
        print_plain(&out, "\n");
        append_device(&out, device);
    }
    print_plain(&out, "\nSeed: %lld\n", count_at(report, "seed"));
    append_judgement(&out, "Verdict", report);
    fputs(buffer_text(&out), stdout);
    buffer_free(&out);
}
