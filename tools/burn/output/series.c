#include "burn/output/series.h"

#include <math.h>
#include <stdlib.h>

static const double FIRST_STEP_SECONDS = 0.25;

/* A mean over time, except for temperature, where a peak must not be averaged away. */
typedef struct sample {
    double value, seconds;
} sample;

typedef struct burn_trace {
    sample samples[QUANTITY_COUNT][RECORD_MAX_SAMPLES];
    burn_tally before; /* the total at the last news of work */
} burn_trace;

static sample merge(quantity which, sample a, sample b) {
    if (a.seconds <= 0 || b.seconds <= 0) return a.seconds > 0 ? a : b;
    double seconds = a.seconds + b.seconds;
    if (which == QUANTITY_TEMPERATURE) return (sample){fmax(a.value, b.value), seconds};
    return (sample){(a.value * a.seconds + b.value * b.seconds) / seconds, seconds};
}

static void halve(burn_trace *trace) {
    for (quantity which = 0; which < QUANTITY_COUNT; which++) {
        sample *samples = trace->samples[which];
        for (size_t i = 0; i < RECORD_MAX_SAMPLES; i++)
            samples[i] = i < RECORD_MAX_SAMPLES / 2
                             ? merge(which, samples[2 * i], samples[2 * i + 1])
                             : (sample){0};
    }
}

/* The value held for the `seconds` up to now, which may reach back over several samples. */
static void add(const burn_series *self, burn_trace *trace, quantity which, double value,
                double seconds) {
    if (!isfinite(value)) return;
    const double step = self->step_seconds, end = self->time, start = fmax(end - seconds, 0);
    for (size_t i = (size_t)(start / step); i < RECORD_MAX_SAMPLES && (double)i * step < end; i++) {
        double overlap = fmin(end, (double)(i + 1) * step) - fmax(start, (double)i * step);
        trace->samples[which][i] = merge(which, trace->samples[which][i], (sample){value, overlap});
    }
}

static void add_device(const burn_series *self, burn_trace *trace, const burn_record *record,
                       double interval) {
    if (record->ending == BURN_RUNNING) {
        add(self, trace, QUANTITY_POWER, record->latest[AW_SENSOR_POWER], interval);
        add(self, trace, QUANTITY_TEMPERATURE, record->latest[AW_SENSOR_TEMPERATURE], interval);
        add(self, trace, QUANTITY_CLOCK, record->latest[AW_SENSOR_CLOCK], interval);
    }
    burn_tally total = burn_record_total(record);
    double seconds = total.seconds - trace->before.seconds,
           flops = total.flops - trace->before.flops, bytes = total.bytes - trace->before.bytes;
    if (seconds <= 0 || total.checked == trace->before.checked) return;
    if (flops > 0) add(self, trace, QUANTITY_ARITHMETIC, flops / seconds / 1e12, seconds);
    if (bytes > 0)
        add(self, trace, QUANTITY_BANDWIDTH, burn_gb_per_second(&total, &trace->before), seconds);
    trace->before = total;
}

void burn_series_add(burn_series *self, const burn_run *run) {
    if (!self->traces) {
        self->traces = calloc(run->device_count + 1, sizeof *self->traces);
        self->step_seconds = FIRST_STEP_SECONDS;
    }
    if (!self->traces) return;
    while (run->seconds > self->step_seconds * RECORD_MAX_SAMPLES) {
        for (size_t i = 0; i < run->device_count; i++) halve(&self->traces[i]);
        self->step_seconds *= 2;
    }
    double interval = run->seconds - self->time;
    self->time = run->seconds;
    for (size_t i = 0; i < run->device_count; i++)
        add_device(self, &self->traces[i], &run->devices[i], interval);
}

static json_t *encode(quantity which, const sample *samples) {
    size_t count = samples ? RECORD_MAX_SAMPLES : 0;
    while (count && samples[count - 1].seconds <= 0) count--;
    buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        if (i) buffer_print(&text, " ");
        if (samples[i].seconds <= 0)
            buffer_print(&text, "-");
        else if (which < FIRST_RATE || samples[i].value >= 100)
            buffer_print(&text, "%.0f", samples[i].value);
        else
            buffer_print(&text, "%.3g", samples[i].value);
    }
    json_t *string = json_string(buffer_text(&text));
    buffer_free(&text);
    return string;
}

json_t *burn_series_encode(const burn_series *self, size_t device) {
    json_t *object = json_object();
    for (quantity which = 0; which < QUANTITY_COUNT; which++)
        json_object_set_new(
            object, quantities[which].series_key,
            encode(which, self->traces ? self->traces[device].samples[which] : NULL));
    return object;
}

void burn_series_free(burn_series *self) { free(self->traces); }
