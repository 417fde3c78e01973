/* A fleet as one page. The plots and the table's first rows need no script. The other rows wait as
 * inert text, one a line, until the script pages or searches through them. */
#include "report/forms.h"

#include "record/escape.h"
#include "record/style.h"
#include "report/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const char report_page_css[], report_page_js[];

enum { FIRST_ROWS = 200, MAX_MODELS = 16 };

static void append_badge(buffer *out, burn_verdict verdict, const char *injected) {
    const char *name = burn_verdict_name(verdict);
    print_markup(out, "<b class=\"%s\">%s</b>", name, name);
    if (*injected) print_markup(out, " <mark>injected: %s</mark>", injected);
}

static void append_header(buffer *out, const fleet *self) {
    double first = NAN, last = NAN;
    for (size_t i = 0; i < self->record_count; i++)
        if (!self->records[i].is_damaged) {
            first = fmin(first, self->records[i].start_time);
            last = fmax(last, self->records[i].start_time);
        }
    print_markup(out, "<header><p class=\"brand\">anywarp burn</p><h1>");
    append_badge(out, self->verdict, "");
    print_markup(out, " %s</h1>\n<p>%zu device%s on %zu host%s, from %zu record%s.",
                 buffer_text(&self->reason), self->device_count, plural(self->device_count),
                 self->host_count, plural(self->host_count), self->record_count,
                 plural(self->record_count));
    if (!isnan(first)) print_markup(out, " Started %s", date_from_seconds(first, ' ').text);
    if (last > first) print_markup(out, " to %s", date_from_seconds(last, ' ').text);
    if (!isnan(first)) print_markup(out, " UTC.");
    if (self->injected_count)
        print_markup(out, " <mark>Faults were injected on purpose in %zu run%s.</mark>",
                     self->injected_count, plural(self->injected_count));
    print_markup(out, "</p></header>\n");
}

static void append_cell(buffer *out, const char *text) { print_markup(out, "<td>%s</td>", text); }

static void append_finding(buffer *out, const fleet_device *device) {
    size_t count = json_array_size(device->notes);
    if (device->verdict == BURN_PASS) {
        /* Most of a large page would be the same few notes. */
        if (count) print_markup(out, "<span>%zu skipped</span>", count);
        return;
    }
    print_markup(out, "<details><summary>%s</summary><p>%s %s</p><p>%s</p>", device->reason,
                 device->uuid, device->pci_address, device->record->path);
    for (size_t i = 0; i < count; i++)
        print_markup(out, "<p>%s</p>", json_string_value(json_array_get(device->notes, i)));
    print_markup(out, "</details>");
}

static void append_row(buffer *out, const fleet_device *device, size_t rank) {
    print_markup(out, "<tr data-rank=\"%zu\"><td>%zu</td><td>", rank + 1, rank + 1);
    append_badge(out, device->verdict, device->injected);
    print_markup(out, "</td><td>%s</td><td>%s</td><td>%s</td>", device->record->host, device->id,
                 device->name);
    const fleet_rate *rate = device->slowest;
    if (rate)
        print_markup(out, "<td title=\"%s: %s %s\">%.1f%%</td>", rate->test,
                     rate_text(rate->value).text, quantities[rate->quantity].unit,
                     100 * fleet_standing(device));
    else
        append_cell(out, "-");
    for (quantity each = 0; each < FIRST_RATE; each++)
        append_cell(out, whole_text(device->readings[each]).text);
    print_markup(out, "<td>%lld</td><td>", device->errors);
    append_finding(out, device);
    print_markup(out, "</td></tr>\n");
}

static void append_devices(buffer *out, const fleet *self) {
    print_markup(out,
                 "<section><h2>Devices, worst first</h2>\n<nav hidden><button value=\"\" "
                 "aria-pressed=\"true\">all <span>%zu</span></button>",
                 self->device_count);
    for (int each = BURN_FAULTY; each >= BURN_PASS; each--) {
        const char *name = burn_verdict_name((burn_verdict)each);
        if (self->devices_with[each])
            print_markup(out, "<button value=\"%s\">%s <span>%zu</span></button>", name, name,
                         self->devices_with[each]);
    }
    print_markup(out,
                 "<input type=\"search\" placeholder=\"Find a host, model or reason\" "
                 "aria-label=\"Find\"><output></output><button id=\"back\">previous</button>"
                 "<button id=\"next\">next</button></nav>\n"
                 "<div class=\"scroll\"><table id=\"devices\"><thead><tr><th>#</th><th>Verdict</th>"
                 "<th>Host</th><th>Device</th><th>Model</th>"
                 "<th title=\"Its slowest test, against the median of its model\">Rate</th>"
                 "<th title=\"Mean\">W</th><th title=\"Highest\">°C</th><th title=\"Mean\">MHz</th>"
                 "<th>Errors</th><th>Finding</th></tr></thead><tbody>\n");
    size_t rank = 0;
    for (; rank < MIN(self->device_count, FIRST_ROWS); rank++)
        append_row(out, self->ranked[rank], rank);
    print_markup(out, "</tbody></table></div>\n");
    if (rank < self->device_count)
        print_markup(out, "<noscript><p>The rows after these %zu need JavaScript.</p></noscript>",
                     rank);
    print_markup(out, "<script type=\"text/plain\" id=\"more\">\n");
    for (; rank < self->device_count; rank++) append_row(out, self->ranked[rank], rank);
    print_markup(out, "</script></section>\n");
}

static void append_troubled_records(buffer *out, const fleet *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->record_count; i++) {
        const fleet_record *record = &self->records[i];
        if (!record->is_own_fault) continue;
        if (!count++)
            print_markup(out, "<section><h2>Unreadable records and failed runs</h2><div class=\""
                              "scroll\"><table id=\"records\"><thead><tr><th>Verdict</th><th>Host"
                              "</th><th>File</th><th>Finding</th></tr></thead><tbody>\n");
        print_markup(out, "<tr><td>");
        append_badge(out, record->verdict, record->injected);
        print_markup(out, "</td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
                     *record->host ? record->host : "-", record->path, record->reason);
    }
    if (count) print_markup(out, "</tbody></table></div></section>\n");
}

static void append_baselines(buffer *out, const fleet *self, const char *model) {
    size_t count = 0;
    for (size_t i = 0; i < self->baseline_count; i++) {
        const fleet_baseline *each = &self->baselines[i];
        if (strcmp(each->model, model) != 0) continue;
        if (!count++)
            print_markup(out,
                         "<div class=\"scroll\"><table class=\"rates\"><thead><tr><th>Test</th>"
                         "<th>Devices</th><th>Lowest</th><th>Median</th><th>Highest</th><th>"
                         "Unit</th><th>Outliers</th></tr></thead><tbody>\n");
        print_markup(out, "<tr><td>%s</td><td>%zu</td>", each->test, each->device_count);
        append_cell(out, rate_text(each->lowest).text);
        append_cell(out, rate_text(each->median).text);
        append_cell(out, rate_text(each->highest).text);
        print_markup(out, "<td>%s</td><td class=\"%s\">%zu</td></tr>\n",
                     quantities[each->quantity].unit, each->outlier_count ? "degraded" : "",
                     each->outlier_count);
    }
    if (count) print_markup(out, "</tbody></table></div>\n");
}

static void append_key(buffer *out, plot_group group) {
    print_markup(out, "<p class=\"key\">");
    const char *previous = NULL;
    for (size_t i = 0; i < group.count; i++) {
        const char *name = burn_verdict_name(group.fleet->ranked[group.ranks[i]]->verdict);
        if (name != previous) print_markup(out, "<span class=\"%s\">%s</span> ", name, name);
        previous = name;
    }
    if (group.count > PLOT_MAX_LINES)
        print_markup(out, "The lines are the worst %d devices and an even sample of %d others. ",
                     PLOT_WORST_LINES, PLOT_MAX_LINES - PLOT_WORST_LINES);
    print_markup(out, "Point at a line for its name.</p>\n");
}

static void append_model(buffer *out, plot_group group, const char *model) {
    print_markup(out, "<section><h2>%s <span>%zu device%s</span></h2>\n", model, group.count,
                 plural(group.count));
    append_key(out, group);
    print_markup(out, "<div class=\"plots%s\">\n",
                 group.count > PLOT_WORST_LINES ? " crowded" : "");
    bool has_reading = plot_series(out, group);
    plot_standings(out, group);
    print_markup(out, "</div>\n");
    if (!has_reading) print_markup(out, "<p>No sensor gave power, temperature or clock.</p>\n");
    append_baselines(out, group.fleet, model);
    print_markup(out, "</section>\n");
}

/* In the order of their worst devices. */
static void append_models(buffer *out, const fleet *self) {
    size_t *ranks = calloc(self->device_count + 1, sizeof *ranks), shown = 0;
    const char *models[MAX_MODELS];
    out->failed |= !ranks;
    for (size_t first = 0; first < self->device_count && ranks; first++) {
        const char *model = self->ranked[first]->model;
        bool is_new = *model;
        for (size_t i = 0; i < shown; i++) is_new &= strcmp(models[i], model) != 0;
        if (!is_new) continue;
        if (shown == MAX_MODELS) {
            print_markup(out, "<p>Only the %d models with the worst devices are plotted.</p>\n",
                         MAX_MODELS);
            break;
        }
        models[shown++] = model;
        plot_group group = {self, ranks, 0};
        for (size_t rank = first; rank < self->device_count; rank++)
            if (!strcmp(self->ranked[rank]->model, model)) ranks[group.count++] = rank;
        append_model(out, group, model);
    }
    free(ranks);
}

void fleet_as_html(const fleet *self, buffer *out) {
    buffer_print(out,
                 "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                 "<title>anywarp burn: %s</title>\n<style>\n%s</style></head><body>\n",
                 burn_verdict_name(self->verdict), report_page_css);
    append_header(out, self);
    append_devices(out, self);
    append_troubled_records(out, self);
    append_models(out, self);
    buffer_print(out, "<footer>anywarp %s</footer>\n<script>\n%s</script></body></html>\n",
                 aw_version(), report_page_js);
}
