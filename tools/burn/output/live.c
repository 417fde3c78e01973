#include "burn/output/live.h"

#include "base/os/os.h"
#include "burn/judge.h"
#include "burn/protocol.h"
#include "record/escape.h"
#include "record/style.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double REDRAW_SECONDS = 0.25, RATE_WINDOW_SECONDS = 1;

typedef enum column {
    DEVICE,
    TEST,
    RATE,
    POWER,
    TEMPERATURE,
    CLOCK,
    ERRORS,
    STATE,
    COLUMNS
} column;
enum { GAP = 2, SHORTEST_TEST = 11 };

static const struct {
    const char *title;
    int width;      /* at least; it is negative for text, which goes on the left */
    int importance; /* on a narrow screen, the least go first */
} columns[COLUMNS] = {
    [DEVICE] = {"device", -6, 7}, [TEST] = {"test", -20, 1},      [RATE] = {"rate", 14, 3},
    [POWER] = {"power", 5, 2},    [TEMPERATURE] = {"temp", 4, 4}, [CLOCK] = {"clock", 8, 0},
    [ERRORS] = {"errors", 6, 6},  [STATE] = {"state", -8, 5},
};

typedef struct burn_row {
    char cells[COLUMNS][BURN_TITLE_SIZE];
    burn_verdict verdict; /* a pass, while nothing has gone wrong */
    const burn_test_record *test;
    burn_tally mark, earlier_mark; /* the rate is measured from the earlier */
} burn_row;

#define SET(row, column, ...) snprintf((row)->cells[column], sizeof(row)->cells[0], __VA_ARGS__)

static void set_rate(burn_row *row, const burn_test_record *test) {
    SET(row, RATE, "-");
    if (test && test != row->test) row->mark = row->earlier_mark = test->tally;
    row->test = test;
    if (!test) return;
    const burn_tally *now = &test->tally, *since = &row->earlier_mark;
    if (now->seconds >= row->mark.seconds + RATE_WINDOW_SECONDS)
        row->earlier_mark = row->mark, row->mark = *now;
    static const burn_tally nothing;
    if (now->checked == since->checked) since = &nothing;
    double seconds = now->seconds - since->seconds;
    if (now->flops > 0)
        SET(row, RATE, "%s TFLOP/s", rate_text((now->flops - since->flops) / seconds / 1e12).text);
    else if (now->bytes > 0)
        SET(row, RATE, "%s GB/s", rate_text(burn_gb_per_second(now, since)).text);
}

static void set_reading(burn_row *row, column which, double value, const char *unit) {
    SET(row, which, "%s%s", whole_text(value).text, isnan(value) ? "" : unit);
}

static void fill_row(burn_row *row, const burn_record *record) {
    bool is_running = record->ending == BURN_RUNNING;
    const burn_test_record *test = is_running ? record->current : NULL;
    SET(row, DEVICE, "%s", burn_record_id(record));
    SET(row, TEST, "%s", test ? test->title : "-");
    set_rate(row, test);
    set_reading(row, POWER, is_running ? record->latest[AW_SENSOR_POWER] : NAN, " W");
    set_reading(row, TEMPERATURE, is_running ? record->latest[AW_SENSOR_TEMPERATURE] : NAN, " C");
    set_reading(row, CLOCK, is_running ? record->latest[AW_SENSOR_CLOCK] : NAN, " MHz");
    SET(row, ERRORS, "%llu", (unsigned long long)burn_record_total(record).errors);
    row->verdict = burn_device_verdict(record);
    SET(row, STATE, "%s", burn_verdict_name(row->verdict));
    if (!is_running || row->verdict != BURN_INCOMPLETE) return;
    row->verdict = BURN_PASS;
    SET(row, STATE, "%s", isnan(record->first_load_time) ? "starting" : "running");
}

static double seconds_done(const burn_run *run) {
    return fmin(run->seconds, run->settings.seconds);
}

static void append_lines(const burn_live *self, const burn_run *run, buffer *out) {
    for (const burn_row *row = self->rows; row < self->rows + run->device_count; row++) {
        print_plain(out, "[%s %3.0f%%] %s: %s", duration_text(run->seconds).text,
                    floor(100 * seconds_done(run) / run->settings.seconds), row->cells[DEVICE],
                    row->cells[STATE]);
        for (column each = TEST; each < ERRORS; each++)
            if (strcmp(row->cells[each], "-") != 0) print_plain(out, ", %s", row->cells[each]);
        print_plain(out, ", errors: %s\n", row->cells[ERRORS]);
    }
}

/* The test's name is cut short first. Then a column that does not fit gets a width of 0. */
static void fit_columns(const burn_row *rows, size_t count, int room, int widths[COLUMNS]) {
    int total = -GAP;
    for (column each = 0; each < COLUMNS; each++) {
        widths[each] = abs(columns[each].width);
        for (size_t i = 0; i < count; i++)
            widths[each] = MAX(widths[each], (int)strlen(rows[i].cells[each]));
        total += widths[each] + GAP;
    }
    int cut = MIN(MAX(total - room, 0), widths[TEST] - SHORTEST_TEST);
    total -= cut, widths[TEST] -= cut;
    for (int importance = 0; importance < COLUMNS && total > room; importance++)
        for (column each = 0; each < COLUMNS; each++)
            if (columns[each].importance == importance)
                total -= widths[each] + GAP, widths[each] = 0;
}

/* A line that wrapped would spoil the count of those to go back over, so it is cut to fit. */
static void end_line(burn_live *self, buffer *line, int room, burn_verdict verdict, buffer *out) {
    if (line->size > (size_t)room) line->bytes[room] = '\0';
    if (verdict == BURN_PASS)
        buffer_print(out, "%s", buffer_text(line));
    else
        append_coloured(out, self->stream, verdict, buffer_text(line));
    buffer_print(out, "\033[K\n");
    buffer_free(line);
    self->height++;
}

static void append_row(const burn_row *row, const int widths[COLUMNS], buffer *line) {
    for (column each = 0; each < COLUMNS; each++) {
        if (!widths[each]) continue;
        char cell[sizeof row->cells[0]];
        snprintf(cell, sizeof cell, "%*.*s", columns[each].width < 0 ? -widths[each] : widths[each],
                 widths[each], row ? row->cells[each] : columns[each].title);
        print_plain(line, "%s%s", line->size ? "  " : "", cell);
    }
}

static void append_bar(const burn_run *run, int room, buffer *line) {
    double done = seconds_done(run), part = done / run->settings.seconds;
    char words[80];
    int length = snprintf(words, sizeof words, "%3.0f%%  %s of %s%s", floor(100 * part),
                          duration_text(done).text, duration_text(ceil(run->settings.seconds)).text,
                          os_stop_requested() ? ", stopping" : "");
    int width = room - length - (int)strlen("[] ");
    for (int i = 0; i < width; i++)
        buffer_print(line, "%s%c%s", i ? "" : "[", i < (int)(part * width) ? '#' : '.',
                     i + 1 < width ? "" : "] ");
    buffer_print(line, "%s", words);
}

static void go_to_top(burn_live *self, buffer *out) {
    if (self->height) buffer_print(out, "\r\033[%dA", self->height);
    self->height = 0;
}

static void append_table(burn_live *self, const burn_run *run, buffer *out) {
    int room, height, widths[COLUMNS];
    os_terminal_size(self->stream, &room, &height);
    room--; /* terminals differ in what the last column does */
    fit_columns(self->rows, run->device_count, room, widths);
    go_to_top(self, out);
    buffer line = {0};
    /* The titles, the bar and the cursor each take a line. */
    size_t lines = (size_t)MAX(height - 3, 0), count = run->device_count, shown = 0;
    if (lines) {
        append_row(NULL, widths, &line);
        room = MIN(room, MAX((int)line.size, 40));
        end_line(self, &line, room, BURN_PASS, out);
        /* If they do not all fit, the worst come first and a line counts the rest. */
        size_t limit = count <= lines ? count : lines - 1;
        for (int verdict = BURN_FAULTY; verdict >= BURN_PASS; verdict--)
            for (const burn_row *row = self->rows; row < self->rows + count && shown < limit;
                 row++) {
                if (limit < count && (int)row->verdict != verdict) continue;
                append_row(row, widths, &line);
                end_line(self, &line, room, row->verdict, out);
                shown++;
            }
        if (shown < count) {
            buffer_print(&line, "and %zu more%s", count - shown, shown ? ", none worse" : "");
            end_line(self, &line, room, BURN_PASS, out);
        }
    }
    append_bar(run, room, &line);
    end_line(self, &line, room, BURN_PASS, out);
    buffer_print(out, "\033[J");
}

static void append_start(const burn_run *run, buffer *out) {
    for (const burn_record *each = run->devices; each < run->devices + run->device_count; each++)
        if (each->ending == BURN_RUNNING)
            print_plain(out, "Burning %s (%s) for %g s\n", burn_record_id(each),
                        burn_text_at(each->identity, "name"), run->settings.seconds);
}

static void show(const burn_live *self, buffer *out) {
    fputs(buffer_text(out), self->stream);
    fflush(self->stream);
    buffer_free(out);
}

void burn_live_update(burn_live *self, const burn_run *run) {
    /* Waiting for a reader would leave the devices unwatched. */
    if (!self->stream || !run->device_count || run->seconds < self->next_time ||
        os_is_stalled(self->stream))
        return;
    buffer out = {0};
    bool is_first = !self->rows, is_table = is_screen(self->stream);
    if (is_first) self->rows = calloc(run->device_count, sizeof *self->rows);
    if (!self->rows) return;
    if (is_first) append_start(run, &out);
    for (size_t i = 0; i < run->device_count; i++) fill_row(&self->rows[i], &run->devices[i]);
    if (is_table)
        append_table(self, run, &out);
    else if (!is_first)
        append_lines(self, run, &out);
    show(self, &out);
    double line_seconds = fmin(fmax(run->settings.seconds / 10, 1), 60);
    self->next_time = run->seconds + (is_table ? REDRAW_SECONDS : line_seconds);
}

void burn_live_close(burn_live *self) {
    free(self->rows);
    if (!self->height) return;
    buffer out = {0};
    go_to_top(self, &out);
    buffer_print(&out, "\033[J");
    show(self, &out);
}
