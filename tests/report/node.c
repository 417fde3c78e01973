#include "report/node.h"

#include "base/os/os.h"

#include <math.h>
#include <unistd.h>

const char anywarp[] = BUILD_DIR "/bin/anywarp";

enum { TICKS = 480 };

static const struct {
    const char *workload, *name;
    double tflops, gb_per_second;
} tests[] = {
    {"matrix", "fp64", 55, 0},    {"matrix", "fp32", 50, 0},  {"matrix", "tf32", 350, 0},
    {"memory", "march", 0, 2800}, {"matrix", "fp16", 680, 0}, {"matrix", "bf16", 700, 0},
    {"matrix", "fp8", 1300, 0},   {"links", "in", 0, 52},     {"matrix", "int8", 1400, 0},
    {"units", "integer", 30, 0},  {"units", "fp32", 60, 0},   {"links", "out", 0, 51},
    {"units", "fp64", 32, 0},     {"units", "special", 4, 0}, {"units", "matrix", 600, 0},
    {"links", "peers", 0, 370},
};

static void send(burn_record *record, json_t *message, double time) {
    burn_record_apply(record, message, time);
    json_decref(message);
}

/* About 1, give or take `spread`. */
static double wander(node *self, double spread) {
    if (!self->noise) return 1;
    double first = (double)next_random(&self->noise), second = (double)next_random(&self->noise);
    return 1 + spread * (first - second) * 0x1p-64;
}

static void add_gpu(const node *self, burn_run *run) {
    size_t index = run->device_count++;
    burn_record *record = &run->devices[index];
    json_t *identity =
        json_pack("{s:o, s:s, s:s, s:o, s:o, s:s, s:i}", "id", json_sprintf("cuda:%zu", index),
                  "backend", "cuda", "name", self->model, "uuid",
                  json_sprintf("GPU-%s-0000-0000-0000-%012zu", self->uuid, index), "pci_address",
                  json_sprintf("0000:%02zx:00.0", index), "driver", "1.0", "multiprocessors",
                  self->multiprocessors);
    burn_record_init(record, identity);
    json_decref(identity);
    record->run = run;
    record->injected = self->fault;
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        send(record,
             json_pack("{s:s, s:s, s:s}", "type", "test", "workload", tests[i].workload, "name",
                       tests[i].name),
             0);
    record->first_load_time = 0;
}

static void work(node *self, burn_run *run, size_t gpu, size_t test, double quality) {
    burn_record *record = &run->devices[gpu];
    record->current = &record->tests[test];
    bool is_slowed = gpu + 1 == self->gpus &&
                     (!self->slow_test || !strcmp(self->slow_test, record->current->title));
    double speed = quality * (is_slowed ? self->speed : 1), seconds = self->seconds / TICKS;
    burn_tally *tally = &record->current->tally;
    tally->passes++;
    tally->checked += 1 << 26;
    tally->seconds += seconds;
    record->turn_seconds += seconds;
    record->turn_time = run->seconds;
    tally->flops += tests[test].tflops * 1e12 * seconds * speed * wander(self, 0.01);
    tally->busy_seconds += seconds;
    tally->bytes += tests[test].gb_per_second * 1e9 * seconds * speed * wander(self, 0.01);

    double values[BURN_SENSOR_COUNT], effort = tests[test].tflops > 0 ? 1 : 0.55;
    for (size_t i = 0; i < BURN_SENSOR_COUNT; i++) values[i] = NAN;
    values[AW_SENSOR_POWER] = 690 * effort * speed * wander(self, 0.015);
    values[AW_SENSOR_TEMPERATURE] = 35 + (1 - exp(-run->seconds / 15)) * 35 / (speed * speed);
    values[AW_SENSOR_CLOCK] = (2200 - 450 * effort) * speed * wander(self, 0.01);
    burn_record_sample(record, values, run->seconds);
}

static node with_defaults(node self) {
    if (!self.host) self.host = "node";
    if (!self.model) self.model = "Simulated GPU";
    if (!self.uuid) self.uuid = self.host;
    if (!self.gpus) self.gpus = 1;
    if (!self.multiprocessors) self.multiprocessors = 100;
    if (self.start_time == 0) self.start_time = 1.79e9;
    if (self.seconds == 0) self.seconds = 120;
    if (!self.rounds) self.rounds = 1;
    if (self.speed == 0) self.speed = 1;
    return self;
}

void simulate(node self, burn_run *run, burn_history *history) {
    static const char *const no_arguments[] = {NULL};
    self = with_defaults(self);
    *history = (burn_history){
        .start_time = self.start_time, .arguments = no_arguments, .is_finished = !self.dies};
    snprintf(history->host, sizeof history->host, "%s", self.host);
    *run = (burn_run){.settings = {.seconds = self.seconds,
                                   .devices = "all",
                                   .load = self.load,
                                   .fault = self.fault},
                      .devices = calloc(self.gpus, sizeof *run->devices)};
    double qualities[64] = {0};
    assert_true(run->devices && self.gpus <= COUNT_OF(qualities));
    for (size_t i = 0; i < self.gpus; i++) add_gpu(&self, run), qualities[i] = wander(&self, 0.03);

    for (size_t tick = 0; tick < (self.dies ? TICKS / 2 : TICKS); tick++) {
        run->seconds = self.seconds * (double)(tick + 1) / TICKS;
        size_t test = tick * self.rounds * COUNT_OF(tests) / TICKS % COUNT_OF(tests);
        for (size_t i = 0; i < self.gpus; i++) work(&self, run, i, test, qualities[i]);
        burn_series_add(&history->series, run);
    }
    burn_record *last = &run->devices[self.gpus - 1];
    if (self.error) {
        last->current->tally.errors++;
        send(last,
             json_pack("{s:s, s:{s:s}}", "type", "evidence", "evidence", "summary", self.error),
             run->seconds);
    }
    for (size_t i = 0; i < self.gpus && !self.dies; i++)
        burn_record_end(&run->devices[i], BURN_FINISHED, "");
}

const char *write_node(const char *path, node self) {
    burn_run run;
    burn_history history;
    buffer record = {0};
    simulate(self, &run, &history);
    burn_write_record(&run, &history, &record);
    write_file(path, buffer_text(&record));
    buffer_free(&record);
    burn_series_free(&history.series);
    burn_run_free(&run);
    return path;
}

const char *read_text(const char *path) {
    char *bytes;
    size_t size;
    int error = os_file_read(path, SIZE_MAX, &bytes, &size);
    if (error) FAIL("cannot read %s: %s", path, os_error_text(error));
    const char *text = text_of("%s", bytes);
    free(bytes);
    return text;
}

json_t *parse(const char *text) {
    static json_t *kept;
    if (!kept) kept = json_array();
    json_error_t error;
    json_t *value = json_loads(text, 0, &error);
    if (!value) FAIL("%s, in: %.500s", error.text, text);
    json_array_append_new(kept, value);
    return value;
}

json_t *expect_json(process finished, int exit_status) {
    EXITS(finished, exit_status);
    return parse(finished.out);
}

json_t *item(const json_t *object, const char *key, size_t index) {
    json_t *found = json_array_get(json_object_get(object, key), index);
    if (!found) FAIL("there is no %s[%zu]", key, index);
    return found;
}

double number(const json_t *object, const char *key) {
    if (!json_is_number(json_object_get(object, key))) FAIL("%s is no number", key);
    return json_number_value(json_object_get(object, key));
}

size_t length(const json_t *object, const char *key) {
    return json_array_size(json_object_get(object, key));
}

void need_program(const char *name, const char *package) {
    char path[OS_PATH_MAX];
    if (!os_find_program(name, path)) skip_for_lack_of("%s, from the package %s", name, package);
}

const char *failing_output(void) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    close(ends[0]);
    return text_of("/proc/self/fd/%d", ends[1]);
}
