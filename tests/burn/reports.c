#include "reports.h"

#include "base/os/os.h"

json_t *report;

void keep_report(json_t *object) {
    json_decref(report);
    report = object;
}

static void read_report(const process *burn) {
    keep_report(json_loads(burn->out, 0, NULL));
    if (!report) FAIL("not one JSON object: %s%s", burn->out, burn->err);
}

void finish(process *burn, int exit_status, const char *verdict) {
    if (!burn->out) process_finish(burn);
    EXITS(*burn, exit_status);
    read_report(burn);
    assert_string_equal(burn_text_at(report, "verdict"), verdict);
}

static bool has_had_load(double seconds) {
    const json_t *device;
    for (size_t i = 0; (device = json_array_get(at(report, "devices"), i)); i++)
        if (number(device, "load_seconds") < seconds) return false;
    return true;
}

process burn_with_load(double seconds, const char *program, const char *const *options,
                       const char *const *environment) {
    const char *arguments[16] = {program, "burn", "--json"};
    for (size_t i = 0; options[i]; i++) arguments[4 + i] = options[i];
    for (int slack = 1; slack <= 64; slack *= 4) {
        arguments[3] = text_of("%g", seconds + slack);
        process burn = process_run(arguments, environment);
        read_report(&burn);
        if (has_had_load(seconds)) return burn;
    }
    FAIL("a device never had %g s of load: %s", seconds, burn_text_at(report, "reason"));
}

const json_t *item(const json_t *object, const char *key, size_t index) {
    const json_t *found = json_array_get(json_object_get(object, key), index);
    if (!found) FAIL("there is no %s[%zu]", key, index);
    return found;
}

const json_t *at(const json_t *object, const char *path) {
    for (const char *key = path; *key; key += strspn(key, ".")) {
        size_t length = strcspn(key, ".");
        object = json_object_getn(object, key, length);
        if (!object) FAIL("there is no %s", path);
        key += length;
    }
    return object;
}

double number(const json_t *object, const char *path) {
    if (!json_is_number(at(object, path))) FAIL("%s is no number", path);
    return json_number_value(at(object, path));
}

const json_t *expect_device(size_t index, const char *verdict, const char *words) {
    const json_t *device = item(report, "devices", index);
    CONTAINS(burn_text_at(device, "reason"), words);
    assert_string_equal(burn_text_at(device, "verdict"), verdict);
    return device;
}

const char *rules_of(const json_t *device) {
    const char *list = "";
    const json_t *finding;
    for (size_t i = 0; (finding = json_array_get(at(device, "findings"), i)); i++)
        list = text_of("%s%s%s:%s", list, i ? " " : "", burn_text_at(finding, "verdict"),
                       burn_text_at(finding, "rule"));
    return list;
}

static bool read_proc(const char *path, char *text, int capacity) {
    FILE *file = fopen(path, "r");
    bool is_read = file && fgets(text, capacity, file);
    if (file) fclose(file);
    return is_read;
}

/* An ended process has no command line, even while it waits to be collected. An emulator's name
 * may come first. */
bool is_running_a_device(long id) {
    char line[256] = "";
    return read_proc(text_of("/proc/%ld/cmdline", id), line, sizeof line) &&
           memmem(line, sizeof line, "\0burn-worker\0run", sizeof "\0burn-worker\0run");
}

typedef struct search {
    long parent, worker;
} search;

static bool visit_process(void *context, const char *path) {
    search *self = context;
    char line[512];
    if (!read_proc(path, line, sizeof line) || !strrchr(line, ')')) return true;
    long id = strtol(line, NULL, 10), parent = strtol(strrchr(line, ')') + sizeof ") S", NULL, 10);
    if (parent == self->parent && is_running_a_device(id)) self->worker = id;
    return !self->worker;
}

long find_worker(const process *burn) {
    search found = {.parent = burn->id};
    for (double end = os_seconds() + 60; !found.worker && os_seconds() < end; os_sleep(0.05))
        os_each_match("/proc/*/stat", visit_process, &found);
    if (!found.worker) FAIL("no worker started");
    return found.worker;
}
