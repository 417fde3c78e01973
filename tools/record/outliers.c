/* Compares each device with the others of its model, test by test. */
#include "record/fleet.h"

#include "statistics.h"

#include <stdlib.h>
#include <string.h>

/* One device's rate in one test. */
typedef struct entry {
    fleet_device *device;
    fleet_rate *rate;
    size_t gpu; /* the same for all runs of one piece of hardware */
} entry;

static int compare_hardware(const fleet_device *a, const fleet_device *b) {
    if (*a->uuid || *b->uuid) return strcmp(a->uuid, b->uuid);
    int order = strcmp(a->record->host, b->record->host);
    return order ? order : strcmp(a->id, b->id);
}

static int by_hardware_then_latest(const void *left, const void *right) {
    const fleet_device *a = *(fleet_device *const *)left, *b = *(fleet_device *const *)right;
    int order = compare_hardware(a, b);
    if (order) return order;
    if (a->record->start_time != b->record->start_time)
        return a->record->start_time > b->record->start_time ? -1 : 1;
    return (a->record < b->record) - (a->record > b->record);
}

static bool is_outlier(const fleet_rate *rate) {
    return rate->value < (1 - BURN_PEER_TOLERANCE) * rate->median;
}

/* The entries of one GPU come together, latest first, and only one of them has a say. */
static bool compare(const entry *entries, size_t count, fleet_baseline *baseline) {
    double *values = calloc(count + 1, sizeof *values);
    if (!values) return false;
    size_t size = 0, last_gpu = SIZE_MAX;
    for (const entry *each = entries; each < entries + count; each++) {
        if (*each->device->record->injected || each->gpu == last_gpu) continue;
        values[size++] = each->rate->value;
        last_gpu = each->gpu;
    }
    if (size) {
        baseline->device_count = size;
        baseline->median = median(values, size); /* which sorts them */
        baseline->lowest = values[0];
        baseline->highest = values[size - 1];
    }
    free(values);
    for (const entry *each = entries; each < entries + count && baseline->median > 0; each++) {
        if (size == 1 && each->gpu == last_gpu) continue; /* it would be compared with itself */
        fleet_device *device = each->device;
        each->rate->median = baseline->median;
        baseline->outlier_count += is_outlier(each->rate);
        if (!device->slowest || each->rate->value / baseline->median < fleet_standing(device))
            device->slowest = each->rate;
    }
    return true;
}

static void flag_if_slow(fleet_device *device) {
    const fleet_rate *rate = device->slowest;
    if (!rate || !is_outlier(rate)) return;
    buffer reason = {0};
    if (device->verdict > BURN_DEGRADED) buffer_print(&reason, "%s; ", device->reason);
    buffer_print(&reason, "%s ran at %.4g %s, %.1f%% below the fleet's median of %.4g", rate->test,
                 rate->value, quantities[rate->quantity].unit, 100 - 100 * fleet_standing(device),
                 rate->median);
    if (device->verdict == BURN_DEGRADED || device->verdict == BURN_INCOMPLETE)
        buffer_print(&reason, "; %s", device->reason);
    device->verdict = MAX(device->verdict, BURN_DEGRADED);
    device->reason = fleet_record_keep(device->record, buffer_text(&reason));
    buffer_free(&reason);
}

/* The list of entries under this key, which is made if it is new. `index` maps keys to places in
 * `lists`, an array of buffers. */
static buffer *list_for(json_t *index, buffer *lists, const char *key) {
    if (!json_object_get(index, key)) {
        json_int_t place = (json_int_t)(lists->size / sizeof(buffer));
        buffer_append(lists, &(buffer){0}, sizeof(buffer));
        if (lists->failed || json_object_set_new(index, key, json_integer(place))) return NULL;
    }
    return (buffer *)lists->bytes + json_integer_value(json_object_get(index, key));
}

static bool group_rates(const fleet *self, buffer *lists) {
    json_t *models = json_object();
    bool is_whole = true;
    for (size_t i = 0, gpu = 0; i < self->device_count && is_whole; i++) {
        fleet_device *device = self->ranked[i];
        gpu += i && compare_hardware(self->ranked[i - 1], device);
        if (!*device->model || !device->record->is_full_load) continue;
        if (!json_object_get(models, device->model))
            json_object_set_new(models, device->model, json_object());
        json_t *tests = json_object_get(models, device->model);
        for (size_t j = 0; j < device->rate_count && is_whole; j++) {
            fleet_rate *rate = &device->rates[j];
            if (!rate->is_comparable) continue;
            char key[1 + sizeof rate->test] = {(char)('0' + rate->quantity)};
            memcpy(key + 1, rate->test, sizeof rate->test);
            buffer *list = list_for(tests, lists, key);
            if (list) buffer_append(list, &(entry){device, rate, gpu}, sizeof(entry));
            is_whole = list && !list->failed;
        }
    }
    json_decref(models);
    return is_whole;
}

static int by_model_and_test(const void *left, const void *right) {
    const fleet_baseline *a = left, *b = right;
    int order = strcmp(a->model, b->model);
    if (!order) order = (int)a->quantity - (int)b->quantity;
    return order ? order : strcmp(a->test, b->test);
}

bool fleet_find_outliers(fleet *self) {
    qsort(self->ranked, self->device_count, sizeof(fleet_device *), by_hardware_then_latest);
    buffer lists = {0};
    bool is_whole = group_rates(self, &lists);
    size_t list_count = lists.size / sizeof(buffer);
    self->baselines = calloc(list_count + 1, sizeof *self->baselines);
    is_whole = is_whole && self->baselines;
    for (size_t i = 0; i < list_count; i++) {
        buffer *list = (buffer *)lists.bytes + i;
        if (is_whole) {
            const entry *first = (const entry *)list->bytes;
            fleet_baseline baseline = {.model = first->device->model,
                                       .test = first->rate->test,
                                       .quantity = first->rate->quantity};
            is_whole = compare(first, list->size / sizeof *first, &baseline);
            if (baseline.device_count) self->baselines[self->baseline_count++] = baseline;
        }
        buffer_free(list);
    }
    buffer_free(&lists);
    if (!is_whole) return false;
    qsort(self->baselines, self->baseline_count, sizeof *self->baselines, by_model_and_test);
    for (size_t i = 0; i < self->device_count; i++) flag_if_slow(self->ranked[i]);
    return true;
}
