/* One verdict from many records, and their devices in order. */
#include "record/fleet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double fleet_standing(const fleet_device *device) {
    return device->slowest ? device->slowest->value / device->slowest->median : NAN;
}

static int by_host_and_time(const void *left, const void *right) {
    const fleet_record *a = left, *b = right;
    int order = strcmp(a->host, b->host);
    if (order) return order;
    if (a->start_time != b->start_time) return a->start_time < b->start_time ? -1 : 1;
    return strcmp(a->path, b->path);
}

static int worst_first(const void *left, const void *right) {
    const fleet_device *a = *(fleet_device *const *)left, *b = *(fleet_device *const *)right;
    if (a->verdict != b->verdict) return a->verdict > b->verdict ? -1 : 1;
    if (a->errors != b->errors) return a->errors > b->errors ? -1 : 1;
    double a_standing = fmin(fleet_standing(a), INFINITY),
           b_standing = fmin(fleet_standing(b), INFINITY);
    if (a_standing != b_standing) return a_standing < b_standing ? -1 : 1;
    if (a->record != b->record) return a->record < b->record ? -1 : 1;
    return (a > b) - (a < b);
}

static bool list_devices(fleet *self) {
    qsort(self->records, self->record_count, sizeof *self->records, by_host_and_time);
    size_t total = 0;
    for (size_t i = 0; i < self->record_count; i++) total += self->records[i].device_count;
    self->ranked = calloc(total + 1, sizeof(fleet_device *));
    if (!self->ranked) return false;
    const fleet_record *previous = NULL;
    for (fleet_record *each = self->records; each < self->records + self->record_count; each++) {
        self->damaged_count += each->is_damaged;
        if (each->is_damaged) continue;
        if (previous && !strcmp(previous->host, each->host)) each->repeat = previous->repeat + 1;
        previous = each;
        self->host_count += !each->repeat;
        self->injected_count += *each->injected != '\0';
        for (size_t i = 0; i < each->device_count; i++) {
            each->devices[i].record = each;
            self->ranked[self->device_count++] = &each->devices[i];
        }
    }
    return true;
}

static void judge_record(fleet_record *record) {
    const fleet_device *worst = NULL;
    for (size_t i = 0; i < record->device_count; i++)
        if (!worst || record->devices[i].verdict > worst->verdict) worst = &record->devices[i];
    record->is_own_fault = !worst || record->verdict > worst->verdict;
    if (!worst || worst->verdict <= record->verdict) return;
    buffer reason = {0};
    buffer_print(&reason, "%s: %s", worst->id, worst->reason);
    record->verdict = worst->verdict;
    record->reason = fleet_record_keep(record, buffer_text(&reason));
    buffer_free(&reason);
}

static void add_clause(buffer *reason, size_t count, const char *noun, const char *state) {
    if (count)
        buffer_print(reason, "%s%zu %s%s %s", reason->size ? ", " : "", count, noun,
                     count == 1 ? " is" : "s are", state);
}

static void explain(fleet *self) {
    size_t runs_with[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < self->record_count; i++)
        if (self->records[i].is_own_fault && !self->records[i].is_damaged)
            runs_with[self->records[i].verdict]++;
    for (burn_verdict each = BURN_FAULTY; each > BURN_PASS; each--) {
        add_clause(&self->reason, self->devices_with[each], "device", burn_verdict_name(each));
        add_clause(&self->reason, runs_with[each], "run", burn_verdict_name(each));
    }
    add_clause(&self->reason, self->damaged_count, "file", "unreadable");
    if (self->verdict == BURN_PASS) buffer_print(&self->reason, "every device passed");
}

bool fleet_judge(fleet *self, bool compares_rates) {
    if (!list_devices(self) || (compares_rates && !fleet_find_outliers(self))) return false;
    qsort(self->ranked, self->device_count, sizeof(fleet_device *), worst_first);
    for (size_t i = 0; i < self->device_count; i++) self->devices_with[self->ranked[i]->verdict]++;
    for (size_t i = 0; i < self->record_count; i++) {
        judge_record(&self->records[i]);
        self->verdict = MAX(self->verdict, self->records[i].verdict);
    }
    explain(self);
    return !self->reason.failed;
}

void fleet_free(fleet *self) {
    for (size_t i = 0; i < self->record_count; i++) fleet_record_free(&self->records[i]);
    free(self->records);
    free(self->ranked);
    free(self->baselines);
    buffer_free(&self->reason);
}
