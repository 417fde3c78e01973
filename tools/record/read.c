/* From a record's file to what merging needs of it. */
#include "record/fleet.h"

#include "base/os/os.h"
#include "base/token.h"
#include "cli.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct reader {
    fleet_record *record;
    buffer problem; /* the first */
} reader;

static void require(reader *self, bool holds, const char *key, const char *wanted) {
    if (!holds && !self->problem.size)
        buffer_print(&self->problem, "it is damaged: \"%s\" is not %s", key, wanted);
}

static bool is_absent(const json_t *value) { return !value || json_is_null(value); }

static const char *optional_text(reader *self, const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    require(self, is_absent(value) || json_is_string(value), key, "text");
    bool is_kept = json_is_string(value) && json_array_append(self->record->kept, value) == 0;
    return is_kept ? json_string_value(value) : "";
}

static const char *text(reader *self, const json_t *object, const char *key) {
    require(self, !is_absent(json_object_get(object, key)), key, "there");
    return optional_text(self, object, key);
}

static double optional_number(reader *self, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    require(self, is_absent(value) || json_is_number(value), key, "a number");
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double amount(reader *self, const json_t *object, const char *key) {
    double value = optional_number(self, object, key);
    require(self, value >= 0 && value < 0x1p63, key, "a number from 0 to 2^63");
    return self->problem.size ? 0 : value;
}

/* A tool such as jq may have written a large count with an exponent. */
static json_int_t count(reader *self, const json_t *object, const char *key) {
    double value = amount(self, object, key);
    require(self, value == floor(value), key, "a whole number");
    const json_t *exact = json_object_get(object, key);
    return json_is_integer(exact) ? json_integer_value(exact) : (json_int_t)value;
}

static bool flag(reader *self, const json_t *object, const char *key) {
    require(self, json_is_boolean(json_object_get(object, key)), key, "true or false");
    return json_is_true(json_object_get(object, key));
}

static burn_verdict verdict(reader *self, const json_t *object) {
    burn_verdict found;
    require(self, verdict_from_name(burn_text_at(object, "verdict"), &found), "verdict",
            "pass, faulty, degraded or incomplete");
    return found;
}

static json_t *texts(reader *self, const json_t *object, const char *key) {
    json_t *array = json_object_get(object, key);
    require(self, json_is_array(array), key, "an array");
    for (size_t i = 0; i < json_array_size(array); i++)
        require(self, json_is_string(json_array_get(array, i)), key, "all text");
    return self->problem.size ? NULL : array;
}

static bool holds_text(const json_t *array, const char *wanted) {
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!strcmp(json_string_value(json_array_get(array, i)), wanted)) return true;
    return false;
}

static void read_rates(reader *self, const json_t *object, fleet_device *device) {
    const json_t *not_comparable = texts(self, object, "not_comparable");
    size_t total = 0;
    for (quantity each = FIRST_RATE; each < QUANTITY_COUNT; each++)
        total += json_object_size(json_object_get(object, quantities[each].summary_key));
    require(self, MAX(total, json_array_size(not_comparable)) <= RECORD_MAX_TESTS, "tests",
            "within the limit for one device");
    if (self->problem.size) return;
    device->rates = calloc(total + 1, sizeof *device->rates);
    require(self, device->rates, "devices", "small enough for the memory");
    for (quantity each = FIRST_RATE; each < QUANTITY_COUNT && device->rates; each++) {
        const char *key = quantities[each].summary_key, *test;
        json_t *rates = json_object_get(object, key), *value;
        require(self, json_is_object(rates), key, "an object");
        json_object_foreach(rates, test, value) {
            fleet_rate *rate = &device->rates[device->rate_count++];
            *rate = (fleet_rate){.quantity = each,
                                 .value = amount(self, rates, test),
                                 .median = NAN,
                                 .is_comparable = !holds_text(not_comparable, test)};
            require(self, strlen(test) < sizeof rate->test, test, "the name of a test");
            strncpy(rate->test, test, sizeof rate->test - 1);
        }
    }
}

static const char *name_model(reader *self, const char *name, double multiprocessors) {
    if (!*name || isnan(multiprocessors)) return name;
    buffer model = {0};
    buffer_print(&model, "%s, %g multiprocessors", name, multiprocessors);
    const char *kept = fleet_record_keep(self->record, buffer_text(&model));
    buffer_free(&model);
    return kept;
}

static void read_device(reader *self, const json_t *object, fleet_device *device) {
    device->record = self->record;
    device->id = text(self, object, "id");
    device->name = optional_text(self, object, "name");
    device->model =
        name_model(self, device->name, optional_number(self, object, "multiprocessors"));
    device->uuid = optional_text(self, object, "uuid");
    device->pci_address = optional_text(self, object, "pci_address");
    device->driver = optional_text(self, object, "driver");
    device->injected = optional_text(self, object, "injected");
    device->verdict = verdict(self, object);
    device->reason = text(self, object, "reason");
    device->checked = count(self, object, "checked");
    device->errors = count(self, object, "errors");
    require(self, !device->errors || device->verdict == BURN_FAULTY, "verdict",
            "faulty, though there were errors");
    json_t *notes = texts(self, object, "notes");
    if (json_array_size(notes) && !json_array_append(self->record->kept, notes))
        device->notes = notes;
    for (quantity each = 0; each < FIRST_RATE; each++)
        device->readings[each] = optional_number(self, object, quantities[each].summary_key);
    read_rates(self, object, device);
}

/* For a record whose seal is broken, as after a tool has laid it out anew. */
static void check_and_keep_series(reader *self, const json_t *object) {
    const json_t *all = json_object_get(object, "series");
    require(self, json_is_array(all) && json_array_size(all) == self->record->device_count,
            "series", "an array with an item for each device");
    for (size_t i = 0; i < json_array_size(all); i++)
        for (quantity each = 0; each < QUANTITY_COUNT; each++) {
            const char *key = quantities[each].series_key,
                       *samples = json_string_value(json_object_get(json_array_get(all, i), key));
            require(self, samples && !samples[strspn(samples, "0123456789.e+- ")], key,
                    "a series of numbers");
        }
    self->record->series = json_dumps(all, JSON_COMPACT);
}

static void read_run(reader *self, const json_t *object) {
    fleet_record *record = self->record;
    record->host = text(self, object, "host");
    record->injected = optional_text(self, object, "injected");
    record->start_time = amount(self, object, "start_time");
    record->elapsed_seconds = amount(self, object, "elapsed_seconds");
    record->step_seconds = amount(self, object, "step_seconds");
    record->is_finished = flag(self, object, "is_finished");
    record->is_full_load = flag(self, object, "is_full_load");
    record->verdict = verdict(self, object);
    record->reason = text(self, object, "reason");
    const json_t *devices = json_object_get(object, "devices");
    size_t size = json_array_size(devices);
    require(self, json_is_array(devices), "devices", "an array");
    require(self, record->verdict != BURN_PASS || (size && record->is_finished), "verdict",
            "possible for a run that is unfinished or has no device");
    record->devices = calloc(size + 1, sizeof *record->devices);
    require(self, record->devices, "devices", "small enough for the memory");
    for (size_t i = 0; i < size && record->devices && !self->problem.size; i++)
        read_device(self, json_array_get(devices, i), &record->devices[record->device_count++]);
    if (!record->series) check_and_keep_series(self, object);
}

static void read_object(reader *self, const json_t *object) {
    if (strcmp(burn_text_at(object, "format"), RECORD_FORMAT) != 0) {
        buffer_print(&self->problem, "it is not a record from `anywarp burn --report FILE`");
        return;
    }
    json_int_t version = count(self, object, "version");
    require(self, version >= 1, "version", "1 or more");
    if (!self->problem.size && version > RECORD_VERSION)
        buffer_print(&self->problem,
                     "it is a record of version %lld, and anywarp %s reads up to version %d. Use "
                     "a newer anywarp",
                     version, aw_version(), RECORD_VERSION);
    if (!self->problem.size) read_run(self, object);
}

/* Ends the object before its seal, if the rest is just as it was written. Gives the new size. */
static size_t cut_at_seal(fleet_record *record, char *bytes, size_t size) {
    char *seal = strstr(bytes, RECORD_SEAL), digits[RECORD_SEAL_DIGITS + 1];
    if (!seal) return size;
    size_t head = (size_t)(seal - bytes), rest = head + strlen(RECORD_SEAL) + RECORD_SEAL_DIGITS;
    if (rest > size) return size;
    record_checksum(bytes + rest, size - rest, digits);
    if (memcmp(bytes + rest - RECORD_SEAL_DIGITS, digits, RECORD_SEAL_DIGITS) != 0) return size;
    if (strncmp(bytes + rest, RECORD_SERIES, strlen(RECORD_SERIES)) != 0) return size;
    const char *series = bytes + rest + strlen(RECORD_SERIES);
    record->series = strndup(series, strcspn(series, "\n"));
    *seal = '}';
    return head + 1;
}

static void begin(fleet_record *record, const char *path) {
    *record = (fleet_record){.host = "", .injected = "", .kept = json_array()};
    record->path = fleet_record_keep(record, path);
}

static void mark_damaged(fleet_record *record, const char *path, buffer *problem) {
    begin(record, path);
    record->is_damaged = true;
    record->verdict = BURN_INCOMPLETE;
    record->reason = fleet_record_keep(record, buffer_text(problem));
    buffer_free(problem);
}

void fleet_record_parse(fleet_record *record, const char *path, char *bytes, size_t size) {
    reader self = {.record = record};
    begin(record, path);
    size_t mark = byte_order_mark_size(bytes, size);
    bytes += mark;
    size -= mark;
    json_error_t error;
    json_t *object =
        json_loadb(bytes, cut_at_seal(record, bytes, size), JSON_REJECT_DUPLICATES, &error);
    if (object)
        read_object(&self, object);
    else if (!size)
        buffer_print(&self.problem, "it is empty");
    else
        buffer_print(&self.problem, "it is damaged, or not JSON in UTF-8: line %d: %s", error.line,
                     error.text);
    json_decref(object);
    if (!self.problem.size && !self.problem.failed) return;
    fleet_record_free(record);
    mark_damaged(record, path, &self.problem);
}

void fleet_record_read(fleet_record *record, const char *path) {
    char *bytes;
    size_t size;
    int error = os_file_read(path, (size_t)RECORD_MAX_MIB << 20, &bytes, &size);
    if (!error) {
        fleet_record_parse(record, path, bytes, size);
        free(bytes);
        return;
    }
    buffer problem = {0};
    if (error == EFBIG)
        buffer_print(&problem, "it is larger than a record may be, %d MiB", RECORD_MAX_MIB);
    else if (error == EISDIR)
        buffer_print(&problem, "it is a folder with no file named *.json");
    else
        buffer_print(&problem, "it cannot be read: %s", os_error_text(error));
    mark_damaged(record, path, &problem);
}

void fleet_record_free(fleet_record *record) {
    for (size_t i = 0; i < record->device_count; i++) free(record->devices[i].rates);
    free(record->devices);
    free(record->series);
    json_decref(record->kept);
}

const char *fleet_record_keep(const fleet_record *record, const char *text) {
    json_t *copy = json_from_text(text);
    return json_array_append_new(record->kept, copy) == 0 ? json_string_value(copy) : "";
}

static void decode(const char *text, fleet_series *series) {
    for (series->count = 0; *text && series->count < RECORD_MAX_SAMPLES;
         text += strspn(text, " ")) {
        char *end;
        double value = strtod(text, &end);
        series->samples[series->count++] = end > text && isfinite(value) ? value : NAN;
        text += strcspn(text, " ");
    }
}

void fleet_read_series(const fleet_device *device, fleet_series series[QUANTITY_COUNT]) {
    json_t *all = json_loads(device->record->series, JSON_DISABLE_EOF_CHECK, NULL);
    const json_t *own = json_array_get(all, (size_t)(device - device->record->devices));
    for (quantity each = 0; each < QUANTITY_COUNT; each++)
        decode(burn_text_at(own, quantities[each].series_key), &series[each]);
    json_decref(all);
}
