#include "report/plot.h"

#include "record/escape.h"
#include "record/style.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 400, HEIGHT = 200, LEFT = 42, RIGHT = 386, TOP = 8, BOTTOM = 178 };

typedef struct axis {
    double low, high, step;
} axis;

static double x_of(axis x, double value) {
    return LEFT + (RIGHT - LEFT) * (value - x.low) / (x.high - x.low);
}

static double y_of(axis y, double value) {
    return BOTTOM - (BOTTOM - TOP) * (value - y.low) / (y.high - y.low);
}

static int tick_count(axis self) { return (int)((self.high - self.low) / self.step + 1.001); }

/* From zero, so that a ripple does not look like a cliff, in steps of 1, 2 or 5 times 10^n. */
static axis value_axis(double highest) {
    highest = fmin(fmax(highest, 1e-9), 1e15);
    double power = pow(10, floor(log10(highest / 5))), rough = highest / 5 / power;
    double step = power * (rough <= 1 ? 1 : rough <= 2 ? 2 : rough <= 5 ? 5 : 10);
    return (axis){0, step * ceil(highest / step), step};
}

static axis time_axis(double seconds) {
    static const double steps[] = {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600};
    seconds = fmax(seconds, 1);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        if (seconds <= 6 * steps[i]) return (axis){0, seconds, steps[i]};
    return (axis){0, seconds, 3600 * ceil(seconds / 3600 / 6)};
}

static void begin_figure(buffer *out, const char *title, const char *unit, axis y) {
    print_markup(out,
                 "<figure><figcaption>%s <span>%s</span></figcaption>"
                 "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">",
                 title, unit, WIDTH, HEIGHT, title);
    for (int i = 0; i < tick_count(y); i++)
        print_markup(out,
                     "<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
                     "<text class=\"y\" x=\"%d\" y=\"%.1f\">%g</text>",
                     LEFT, y_of(y, i * y.step), RIGHT, LEFT - 6, y_of(y, i * y.step), i * y.step);
}

static void add_x_label(buffer *out, double x, const char *label, const char *unit) {
    print_markup(out, "<text class=\"x\" x=\"%.1f\" y=\"%d\">%s%s</text>", x, BOTTOM + 16, label,
                 unit);
}

typedef struct curves {
    size_t rank;
    const fleet_device *device;
    fleet_series series[QUANTITY_COUNT];
} curves;

static size_t rank_of_line(plot_group group, size_t line) {
    if (group.count <= PLOT_MAX_LINES || line < PLOT_WORST_LINES) return group.ranks[line];
    return group.ranks[PLOT_WORST_LINES + (line - PLOT_WORST_LINES + 1) *
                                              (group.count - PLOT_WORST_LINES - 1) /
                                              (PLOT_MAX_LINES - PLOT_WORST_LINES)];
}

static void add_line(buffer *out, const curves *line, quantity which, axis x, axis y) {
    const fleet_device *device = line->device;
    const double *samples = line->series[which].samples;
    size_t count = line->series[which].count;
    if (!count) return;
    print_markup(out, "<path class=\"line %s\" data-rank=\"%zu\" d=\"",
                 burn_verdict_name(device->verdict), line->rank + 1);
    for (size_t i = 0; i < count; i++) {
        if (isnan(samples[i])) continue;
        bool is_start = !i || isnan(samples[i - 1]); /* "h0" lets a lone sample show as a dot */
        buffer_print(out, "%c%.1f %.1f%s", is_start ? 'M' : 'L',
                     x_of(x, ((double)i + 0.5) * device->record->step_seconds),
                     y_of(y, fmin(fmax(samples[i], y.low), y.high)), is_start ? "h0" : "");
    }
    print_markup(out, "\"><title>%s %s</title></path>\n", device->record->host, device->id);
}

static bool plot_quantity(buffer *out, const curves *lines, size_t count, quantity which) {
    double highest = NAN, seconds = 0;
    for (const curves *line = lines; line < lines + count; line++) {
        const fleet_series *series = &line->series[which];
        const fleet_record *record = line->device->record;
        for (size_t i = 0; i < series->count; i++) highest = fmax(highest, series->samples[i]);
        seconds = fmax(seconds,
                       fmax(record->elapsed_seconds, (double)series->count * record->step_seconds));
    }
    if (isnan(highest)) return false;
    axis x = time_axis(seconds), y = value_axis(highest);
    begin_figure(out, quantities[which].title, quantities[which].unit, y);
    for (int i = 0; i < tick_count(x); i++)
        add_x_label(out, x_of(x, i * x.step), duration_text(i * x.step).text, "");
    /* The worst last, so that they lie on top. */
    while (count--) add_line(out, &lines[count], which, x, y);
    print_markup(out, "</svg></figure>\n");
    return true;
}

bool plot_series(buffer *out, plot_group group) {
    size_t count = MIN(group.count, PLOT_MAX_LINES);
    curves *lines = calloc(count, sizeof *lines);
    out->failed |= !lines;
    if (!lines) return false;
    for (size_t i = 0; i < count; i++) {
        lines[i].rank = rank_of_line(group, i);
        lines[i].device = group.fleet->ranked[lines[i].rank];
        fleet_read_series(lines[i].device, lines[i].series);
    }
    bool has_reading = false;
    for (quantity each = 0; each < QUANTITY_COUNT; each++)
        has_reading |= plot_quantity(out, lines, count, each) && each < FIRST_RATE;
    free(lines);
    return has_reading;
}

void plot_standings(buffer *out, plot_group group) {
    enum { LOWEST = 70, BARS = 40 }; /* a bar for each percent; those at the ends take the rest */
    size_t counts[BARS] = {0}, tallest = 0;
    for (size_t i = 0; i < group.count; i++) {
        double percent = 100 * fleet_standing(group.fleet->ranked[group.ranks[i]]);
        if (isnan(percent)) continue;
        size_t count = ++counts[(size_t)fmin(fmax(percent - LOWEST, 0), BARS - 1)];
        tallest = MAX(tallest, count);
    }
    if (!tallest) return;
    axis x = {LOWEST, LOWEST + BARS, 10}, y = value_axis(fmax((double)tallest, 4));
    begin_figure(out, "Slowest test against the median", "devices", y);
    for (int i = 0; i < tick_count(x); i++)
        add_x_label(out, x_of(x, x.low + i * x.step), whole_text(x.low + i * x.step).text,
                    i ? "%" : "% or less");
    const int limit = 100 - (int)(100 * BURN_PEER_TOLERANCE);
    print_markup(out, "<path class=\"limit\" d=\"M%.1f %dV%d\"/>", x_of(x, limit), TOP, BOTTOM);
    for (int i = 0; i < BARS; i++) {
        if (!counts[i]) continue;
        /* One slow device among thousands must still show. */
        double height = fmax(BOTTOM - y_of(y, (double)counts[i]), 4);
        print_markup(out,
                     "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\">"
                     "<title>%zu at %d%%</title></rect>",
                     LOWEST + i < limit ? "degraded" : "pass", x_of(x, LOWEST + i) + 0.5,
                     BOTTOM - height, (double)(RIGHT - LEFT) / BARS - 1, height, counts[i],
                     LOWEST + i);
    }
    print_markup(out, "</svg></figure>\n");
}
