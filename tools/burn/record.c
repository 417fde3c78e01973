#include "burn/record.h"

#include "burn/protocol.h"
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *burn_test_skipped(const burn_test_record *test) {
    return burn_text_at(test->announcement, "skipped");
}

bool burn_test_is_of(const burn_test_record *test, const char *workload) {
    return !workload || !strcmp(burn_text_at(test->announcement, "workload"), workload);
}

void burn_record_init(burn_record *record, json_t *identity) {
    *record = (burn_record){.identity = json_incref(identity),
                            .first_load_time = NAN,
                            .hottest = NAN,
                            .evidence = json_array()};
    for (size_t i = 0; i < BURN_SENSOR_COUNT; i++) record->first[i] = record->latest[i] = NAN;
}

void burn_record_free(burn_record *record) {
    for (size_t i = 0; i < record->test_count; i++) {
        json_decref(record->tests[i].announcement);
        json_decref(record->tests[i].parameters);
        json_decref(record->tests[i].tally.details);
    }
    json_decref(record->identity);
    json_decref(record->evidence);
    json_decref(record->pace);
    buffer_free(&record->cause);
}

const char *burn_record_id(const burn_record *record) {
    return burn_text_at(record->identity, "id");
}

bool burn_record_is_gpu(const burn_record *record) {
    const char *backend = burn_text_at(record->identity, "backend");
    return *backend && strcmp(backend, aw_backend_name(AW_BACKEND_CPU)) != 0;
}

const burn_settings *burn_record_settings(const burn_record *record) {
    static const burn_settings none;
    return record->run ? &record->run->settings : &none;
}

void burn_record_end(burn_record *record, burn_ending ending, const char *cause) {
    if (record->ending != BURN_RUNNING) return;
    record->ending = ending;
    buffer_print(&record->cause, "%s", cause);
}

static bool on_test(burn_record *self, json_t *message, double time UNUSED) {
    if (self->test_count == BURN_MAX_TESTS) return false;
    burn_test_record *test = &self->tests[self->test_count++];
    test->announcement = json_incref(message);
    snprintf(test->title, sizeof test->title, "%s %s", burn_text_at(message, "workload"),
             burn_text_at(message, "name"));
    return true;
}

static burn_test_record *test_in(burn_record *self, const json_t *message) {
    size_t number = (size_t)json_integer_value(json_object_get(message, "test"));
    return number < self->test_count ? &self->tests[number] : NULL;
}

static bool on_drop(burn_record *self, json_t *message, double time UNUSED) {
    burn_test_record *test = test_in(self, message);
    if (test)
        json_object_set(test->announcement, "is_external", json_object_get(message, "is_external"));
    return test &&
           !json_object_set(test->announcement, "skipped", json_object_get(message, "reason"));
}

static bool on_load(burn_record *self, json_t *message, double time) {
    burn_test_record *test = test_in(self, message);
    if (!test) return false;
    self->current = test;
    json_decref(self->current->parameters);
    self->current->parameters = json_incref(json_object_get(message, "parameters"));
    self->first_load_time = fmin(self->first_load_time, time);
    self->turn_time = time;
    return true;
}

static bool on_progress(burn_record *self, json_t *message, double time UNUSED) {
    if (!self->current) return false;
    burn_tally *tally = &self->current->tally;
    json_decref(tally->details);
    tally->details = json_incref(json_object_get(message, "details"));
    json_decref(self->pace);
    self->pace = json_incref(json_object_get(message, "pace"));
    return burn_tally_decode(json_object_get(message, "tally"), tally);
}

static bool on_evidence(burn_record *self, json_t *message, double time) {
    if (!self->current) return false;
    const json_t *test = self->current->announcement;
    json_t *evidence =
        json_pack("{s:s, s:s, s:f, s:o, s:o}", "workload", burn_text_at(test, "workload"), "test",
                  burn_text_at(test, "name"), "elapsed_seconds", time, "temperature_c",
                  json_from_number(self->latest[AW_SENSOR_TEMPERATURE]), "clock_mhz",
                  json_from_number(self->latest[AW_SENSOR_CLOCK]));
    json_object_update(evidence, json_object_get(message, "evidence"));
    return json_array_append_new(self->evidence, evidence) == 0;
}

static bool on_rest(burn_record *self, json_t *message UNUSED, double time) {
    self->turn_seconds += time - self->turn_time;
    self->current = NULL;
    return true;
}

static bool on_failure(burn_record *self, json_t *message, double time UNUSED) {
    burn_ending ending = BURN_FAILED;
    if (json_is_true(json_object_get(message, "is_external"))) ending = BURN_UNEQUIPPED;
    if (json_is_true(json_object_get(message, "is_lost"))) ending = BURN_LOST;
    burn_record_end(self, ending, burn_text_at(message, "reason"));
    return true;
}

static bool on_done(burn_record *self, json_t *message, double time UNUSED) {
    bool was_stopped = json_is_true(json_object_get(message, "was_stopped"));
    self->suspended_seconds = json_number_value(json_object_get(message, "suspended_seconds"));
    burn_record_end(self, was_stopped ? BURN_STOPPED : BURN_FINISHED, "");
    return true;
}

void burn_record_apply(burn_record *record, json_t *message, double time) {
    static const struct {
        const char *type;
        bool (*apply)(burn_record *self, json_t *message, double time);
    } handlers[] = {
        {"test", on_test}, {"load", on_load},       {"progress", on_progress},
        {"rest", on_rest}, {"failure", on_failure}, {"evidence", on_evidence},
        {"drop", on_drop}, {"done", on_done},
    };
    for (size_t i = 0; i < COUNT_OF(handlers); i++)
        if (burn_message_is(message, handlers[i].type) && handlers[i].apply(record, message, time))
            return;
    burn_record_end(record, BURN_FAILED, "the worker sent a message that makes no sense");
}

burn_tally burn_record_total(const burn_record *record) {
    burn_tally total = {0};
    for (size_t i = 0; i < record->test_count; i++) {
        const burn_tally *tally = &record->tests[i].tally;
        total.passes += tally->passes;
        total.checked += tally->checked;
        total.errors += tally->errors;
        total.flops += tally->flops;
        total.bytes += tally->bytes;
        total.seconds += tally->seconds;
        total.busy_seconds += tally->busy_seconds;
    }
    return total;
}

bool burn_record_has_run_all(const burn_record *record, const char *workload) {
    bool has_run_any = false;
    for (size_t i = 0; i < record->test_count; i++) {
        const burn_test_record *test = &record->tests[i];
        if (!burn_test_is_of(test, workload) || *burn_test_skipped(test)) continue;
        if (!test->tally.checked) return false;
        has_run_any = true;
    }
    return has_run_any;
}

void burn_run_free(burn_run *run) {
    for (size_t i = 0; i < run->device_count; i++) burn_record_free(&run->devices[i]);
    free(run->devices);
    buffer_free(&run->failure);
}
