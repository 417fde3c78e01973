#include "burn/choose.h"

#include <stdlib.h>
#include <strings.h>

static void note_failure(burn_run *run, const char *reason, const char *detail) {
    if (!run->failure.size) buffer_print(&run->failure, "%s%s", reason, detail);
}

static void note_external_failure(burn_run *run, const char *reason, const char *detail) {
    if (!run->failure.size) run->is_failure_external = true;
    note_failure(run, reason, detail);
}

/* NULL if the device was named before, or there is no memory. */
static burn_record *add_device(burn_run *run, json_t *identity) {
    for (size_t i = 0; i < run->device_count; i++)
        if (json_equal(run->devices[i].identity, identity)) return NULL;
    burn_record *grown = realloc(run->devices, (run->device_count + 1) * sizeof *grown);
    if (!grown) {
        note_failure(run, "out of memory", "");
        return NULL;
    }
    run->devices = grown;
    burn_record_init(&grown[run->device_count], identity);
    grown[run->device_count].run = run;
    return &grown[run->device_count++];
}

/* False if the user misspelt a name. */
static bool take_finding(burn_run *run, json_t *message) {
    const char *reason = burn_text_at(message, "reason");
    bool is_misspelt = json_is_true(json_object_get(message, "is_misspelt"));
    if (burn_message_is(message, "device")) {
        add_device(run, json_object_get(message, "identity"));
    } else if (burn_message_is(message, "missing") && !is_misspelt) {
        json_t *identity = json_pack("{s:s}", "id", burn_text_at(message, "name"));
        burn_record *record = add_device(run, identity);
        if (record) burn_record_end(record, BURN_FAILED, reason);
        json_decref(identity);
    } else if (json_is_true(json_object_get(message, "is_external"))) {
        note_external_failure(run, reason, "");
    } else if (!burn_message_is(message, "done")) {
        note_failure(run, *reason ? reason : "the search for devices sent a broken message", "");
    }
    return !is_misspelt;
}

static bool find_devices(burn_run *run, burn_child *finder) {
    int error = burn_child_start(finder, "find", run->settings.devices, NULL);
    if (error) note_external_failure(run, "cannot start a worker: ", os_error_text(error));
    bool is_well_spelt = true, is_done = false;
    for (burn_watch_clock clock = {.now = os_seconds()}; finder->is_alive && !is_done;) {
        burn_await_news(&finder->worker, 1, &clock);
        burn_child_update(finder, clock.elapsed);
        if (finder->suspended_seconds == 0) run->search_seconds += clock.elapsed;
        for (json_t *message; (message = burn_take_message(&finder->received));
             json_decref(message)) {
            is_well_spelt &= take_finding(run, message);
            is_done |= burn_message_is(message, "done");
        }
        if (os_stop_requested())
            note_external_failure(run, "the run was stopped early", "");
        else if (finder->suspended_seconds > run->settings.hang_seconds)
            note_external_failure(run, "the search for devices was suspended", "");
        else if (finder->silent_seconds > BURN_SETUP_PATIENCE_SECONDS)
            note_failure(run, "the search for devices hung", "");
        else
            continue;
        burn_child_dismiss(finder, 0);
    }
    char exit[128];
    os_describe_exit(finder->exit, exit, sizeof exit);
    const char *ended = "the search for devices ended with ";
    if (!is_done && os_exit_is_crash(finder->exit))
        note_failure(run, ended, exit);
    else if (!is_done)
        note_external_failure(run, ended, exit);
    buffer_free(&finder->received);
    burn_child_dismiss(finder, 0);
    return is_well_spelt;
}

static bool aim_fault(burn_run *run) {
    const char *target = run->settings.fault_device;
    bool is_aimed = !target || !run->device_count;
    for (burn_record *record = run->devices; record < run->devices + run->device_count; record++) {
        if (target && strcasecmp(target, burn_record_id(record)) != 0) continue;
        record->injected = run->settings.fault;
        is_aimed = true;
    }
    if (!is_aimed) note_failure(run, "--inject names no device of this run: ", target);
    return is_aimed;
}

/* The GPUs that are there are still tested. */
static void count_gpus(burn_run *run) {
    int expected = run->settings.expected_gpus, found = 0;
    for (size_t i = 0; i < run->device_count; i++) found += burn_record_is_gpu(&run->devices[i]);
    if (!expected || found == expected || run->is_failure_external) return;
    buffer_print(&run->failure, "%sexpected %d GPU%s, but found %d", run->failure.size ? "\n" : "",
                 expected, expected == 1 ? "" : "s", found);
}

bool burn_choose_devices(burn_run *run, burn_child *finder) {
    if (!find_devices(run, finder) || !aim_fault(run)) return false;
    count_gpus(run);
    return true;
}
