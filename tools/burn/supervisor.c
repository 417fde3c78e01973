#include "burn/supervisor.h"

#include "burn/choose.h"
#include "burn/judge.h"
#include "burn/sampler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For a worker to check what is queued, and for one that has ended its run to tidy up. */
static const double STOP_SECONDS = 3, TIDY_SECONDS = 0.1;
/* For the last reading of the sensors, and for that of a run which did not reach its end. */
static const double LAST_READING_SECONDS = 10, HURRIED_READING_SECONDS = 0.6;

typedef struct watch {
    burn_record *record;
    burn_child child;
    burn_sampler *sampler; /* NULL again after the last reading */
    double ended_seconds;
} watch;

static void list_peers(const burn_run *run, const burn_record *record, char *list,
                       size_t capacity) {
    size_t size = 0;
    for (const burn_record *peer = run->devices; peer < run->devices + run->device_count; peer++) {
        const char *id = burn_record_id(peer);
        if (peer == record || !burn_record_is_gpu(peer) || size + strlen(id) + 2 > capacity)
            continue;
        size += (size_t)snprintf(list + size, capacity - size, "%s%s", size ? "," : "", id);
    }
}

static void start_worker(watch *self, const burn_run *run) {
    burn_record *record = self->record;
    burn_settings settings = run->settings;
    if (os_stop_requested()) burn_record_end(record, BURN_STOPPED, "");
    if (record->ending != BURN_RUNNING) return;
    settings.fault = record->injected;
    settings.seconds_left = settings.seconds - run->search_seconds;
    if (burn_record_is_gpu(record)) list_peers(run, record, settings.peers, sizeof settings.peers);
    char *encoded = burn_settings_encode(&settings), cause[128];
    int error = burn_child_start(&self->child, "run", burn_record_id(record), encoded);
    free(encoded);
    if (!error) {
        self->sampler = burn_sampler_start(record->identity);
        if (!self->sampler && burn_record_is_gpu(record))
            record->sensor_trouble = (burn_sensor_trouble){.reason = "cannot start a thread"};
        return;
    }
    snprintf(cause, sizeof cause, "cannot start a worker: %s", os_error_text(error));
    burn_record_end(record, BURN_UNEQUIPPED, cause);
}

static void read_sensors(watch *self, double elapsed, double time) {
    if (!self->sampler) return;
    burn_record *record = self->record;
    bool is_last = false;
    if (record->ending != BURN_RUNNING) {
        bool is_hurried = record->ending != BURN_FINISHED || os_stop_requested();
        is_last =
            burn_sampler_finish(self->sampler) ||
            self->ended_seconds > (is_hurried ? HURRIED_READING_SECONDS : LAST_READING_SECONDS);
        self->ended_seconds += elapsed;
    }
    double values[BURN_SENSOR_COUNT];
    if (burn_sampler_take(self->sampler, values)) burn_record_sample(record, values, time);
    if (!is_last) return;
    record->sensor_trouble = burn_sampler_stop(self->sampler);
    self->sampler = NULL;
}

static void listen_to_worker(watch *self, const burn_watch_clock *clock, double time) {
    burn_record *record = self->record;
    burn_child *child = &self->child;
    double load_seconds = burn_record_total(record).seconds;
    burn_child_update(child, clock->elapsed);
    for (json_t *message; (message = burn_take_message(&child->received)); json_decref(message))
        burn_record_apply(record, message, time);
    if (clock->was_suspended)
        record->unwatched_seconds += burn_record_total(record).seconds - load_seconds;
}

static void check_on_worker(watch *self, const burn_settings *settings) {
    burn_record *record = self->record;
    const burn_child *child = &self->child;
    char exit[128], cause[160];
    double limit = fmax(settings->hang_seconds, record->current ? 0 : BURN_SETUP_PATIENCE_SECONDS);
    if (!child->is_alive) {
        /* The same Ctrl-C ends a worker that has not yet got as far as catching it. */
        bool was_stopped = child->is_dismissed || (os_stop_requested() && !record->current);
        os_describe_exit(child->exit, exit, sizeof exit);
        snprintf(cause, sizeof cause, "the worker ended with %s", exit);
        burn_ending ending = os_exit_is_crash(child->exit) ? BURN_CRASHED : BURN_KILLED;
        burn_record_end(record, was_stopped ? BURN_STOPPED : ending, cause);
    } else if (child->suspended_seconds > settings->hang_seconds) {
        snprintf(cause, sizeof cause, "the worker was suspended for over %g s",
                 settings->hang_seconds);
        burn_record_end(record, BURN_KILLED, cause);
    } else if (child->silent_seconds > limit) {
        snprintf(cause, sizeof cause, "no work finished for %g s", limit);
        burn_record_end(record, BURN_HUNG, cause);
    }
}

static void attend(watch *self, burn_run *run, const burn_watch_clock *clock) {
    burn_record *record = self->record;
    listen_to_worker(self, clock, run->seconds);
    check_on_worker(self, &run->settings);
    read_sensors(self, clock->elapsed, run->seconds);
    if (run->settings.stops_on_error && !run->stopped_by &&
        burn_device_verdict(record) == BURN_FAULTY)
        run->stopped_by = record;
    if (record->ending != BURN_RUNNING)
        burn_child_dismiss(&self->child, TIDY_SECONDS);
    else if (os_stop_requested() || run->stopped_by || burn_is_too_hot(record))
        burn_child_dismiss(&self->child, STOP_SECONDS);
}

static void watch_all(burn_run *run, burn_child *finder, watch *watches, os_worker *alive,
                      burn_observer *observe, void *context) {
    const size_t count = run->device_count;
    for (size_t i = 0; i < count; i++) {
        watches[i].record = &run->devices[i];
        start_worker(&watches[i], run);
    }
    for (burn_watch_clock clock = {.now = os_seconds()};;) {
        size_t alive_count = 0;
        bool is_sampling = false;
        for (size_t i = 0; i < count; i++) {
            if (watches[i].child.is_alive) alive[alive_count++] = watches[i].child.worker;
            is_sampling |= watches[i].sampler != NULL;
        }
        if (finder->is_alive) alive[alive_count++] = finder->worker;
        if (!alive_count && !is_sampling) break;
        burn_await_news(alive, alive_count, &clock);
        run->seconds = clock.now - run->start;
        burn_child_update(finder, clock.elapsed);
        for (size_t i = 0; i < count; i++) attend(&watches[i], run, &clock);
        observe(context, run);
    }
    for (size_t i = 0; i < count; i++) buffer_free(&watches[i].child.received);
}

bool burn_supervise(burn_run *run, burn_observer *observe, void *context) {
    burn_child finder;
    if (!burn_choose_devices(run, &finder)) return false;
    observe(context, run);
    watch *watches = calloc(run->device_count + 1, sizeof *watches);
    os_worker *alive = calloc(run->device_count + 1, sizeof *alive);
    if (watches && alive) watch_all(run, &finder, watches, alive, observe, context);
    for (size_t i = 0; i < run->device_count; i++)
        burn_record_end(&run->devices[i], BURN_FAILED, "out of memory");
    run->seconds = os_seconds() - run->start;
    free(watches);
    free(alive);
    return true;
}
