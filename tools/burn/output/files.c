#include "burn/output/files.h"

#include "base/os/os.h"
#include "burn/judge.h"
#include "cli.h"
#include "record/forms.h"

#include <math.h>
#include <stdlib.h>

/* Often at first, and then seldom enough for a fleet that shares one file server. */
static const double SHORTEST_PERIOD_SECONDS = 1, LONGEST_PERIOD_SECONDS = 10;
static const double PATIENCE_SECONDS = 30;

int burn_files_open(burn_files *self, const burn_request *request, const char *const *arguments) {
    *self = (burn_files){
        .paths = {request->report_path, request->prometheus_path, request->junit_path},
        .history = {.start_time = os_calendar_seconds(), .arguments = arguments},
    };
    os_host_name(self->history.host, sizeof self->history.host);
    if (check_outputs(self->paths, BURN_FILE_COUNT)) return EXIT_USAGE;
    for (size_t i = 0; i < BURN_FILE_COUNT; i++) {
        if (!self->paths[i]) continue;
        self->is_wanted = true;
        self->writers[i] = burn_writer_start(self->paths[i]);
        if (!self->writers[i])
            return complain(EXIT_USAGE, "cannot start a thread to write \"%s\"", self->paths[i]);
    }
    return 0;
}

/* The other forms are made from the record, so they cannot disagree with it. */
static void convert(const buffer *record, fleet_form *form, buffer *out) {
    buffer copy = {0};
    buffer_append(&copy, record->bytes, record->size);
    fleet alone = {.records = malloc(sizeof *alone.records)};
    out->failed = record->failed || copy.failed || !alone.records;
    if (!out->failed) {
        fleet_record_parse(&alone.records[alone.record_count++], "", copy.bytes, copy.size);
        out->failed = !fleet_judge(&alone, false);
    }
    if (!out->failed) form(&alone, out);
    fleet_free(&alone);
    buffer_free(&copy);
}

static void submit(burn_files *self, const burn_run *run) {
    buffer contents[BURN_FILE_COUNT] = {0}, *record = &contents[BURN_RECORD_FILE];
    burn_write_record(run, &self->history, record);
    if (self->writers[BURN_PROMETHEUS_FILE])
        convert(record, fleet_as_prometheus, &contents[BURN_PROMETHEUS_FILE]);
    if (self->writers[BURN_JUNIT_FILE]) convert(record, fleet_as_junit, &contents[BURN_JUNIT_FILE]);
    for (size_t i = 0; i < BURN_FILE_COUNT; i++) {
        if (self->writers[i]) burn_writer_submit(self->writers[i], &contents[i]);
        buffer_free(&contents[i]);
    }
}

static void remember(const char *path, buffer *contents) {
    char *bytes;
    size_t size;
    if (os_file_is_stream(path) || os_file_read(path, (size_t)RECORD_MAX_MIB << 20, &bytes, &size))
        return;
    buffer_append(contents, bytes, size);
    free(bytes);
}

void burn_files_begin(burn_files *self, const burn_run *run) {
    for (size_t i = 0; i < BURN_FILE_COUNT; i++)
        if (self->writers[i]) remember(self->paths[i], &self->earlier[i]);
    if (self->is_wanted) submit(self, run);
}

void burn_files_restore(burn_files *self) {
    for (size_t i = 0; i < BURN_FILE_COUNT; i++)
        if (self->earlier[i].size) burn_writer_submit(self->writers[i], &self->earlier[i]);
}

void burn_files_update(burn_files *self, const burn_run *run) {
    if (!self->is_wanted) return;
    burn_series_add(&self->history.series, run);
    buffer unused = {0};
    size_t alarm = 0;
    for (size_t i = 0; i < run->device_count; i++) alarm += burn_device_verdict(&run->devices[i]);
    bool passes = burn_judge_run(run, &unused) == BURN_PASS;
    buffer_free(&unused);
    /* Bad news goes out at once, since the node may be about to die. A pass waits for the end. */
    if (passes || (alarm <= self->alarm && run->seconds < self->next_time)) return;
    self->alarm = alarm;
    self->next_time = run->seconds + fmin(fmax(run->seconds / 10, SHORTEST_PERIOD_SECONDS),
                                          LONGEST_PERIOD_SECONDS);
    submit(self, run);
}

void burn_files_conclude(burn_files *self, const burn_run *run) {
    if (!self->is_wanted) return;
    burn_series_add(&self->history.series, run);
    self->history.is_finished = true;
    submit(self, run);
}

bool burn_files_close(burn_files *self) {
    double deadline = os_seconds() + PATIENCE_SECONDS;
    bool are_all_written = true;
    for (size_t i = 0; i < BURN_FILE_COUNT; i++) {
        int error = self->writers[i] ? burn_writer_finish(self->writers[i], deadline) : 0;
        bool can_complain = !os_stop_requested() || !os_is_stalled(stderr);
        if (error && can_complain)
            complain(0, "cannot write \"%s\": %s", self->paths[i], os_error_text(error));
        are_all_written &= !error;
        buffer_free(&self->earlier[i]);
    }
    burn_series_free(&self->history.series);
    return are_all_written;
}
