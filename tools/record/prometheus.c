/* A fleet in Prometheus's text format, in base units. What is unknown has no sample. */
#include "record/forms.h"

#include "record/escape.h"

#include <math.h>

typedef struct family {
    buffer *out;
    const char *name;
} family;

static family begin_family(buffer *out, const char *name, const char *help) {
    buffer_print(out, "# HELP anywarp_burn_%s %s\n# TYPE anywarp_burn_%s gauge\n", name, help,
                 name);
    return (family){out, name};
}

/* The caller may add labels before it ends the sample. */
static void begin_sample(family self, const fleet_record *record, const fleet_device *device) {
    if (record->is_damaged)
        print_metric(self.out, "anywarp_burn_%s{file=\"%s\"", self.name, record->path);
    else
        print_metric(self.out, "anywarp_burn_%s{host=\"%s\"", self.name, record->host);
    if (record->repeat) print_metric(self.out, ",run=\"%zu\"", record->repeat + 1);
    if (device) print_metric(self.out, ",device=\"%s\"", device->id);
    const char *injected = device ? device->injected : record->injected;
    if (*injected) print_metric(self.out, ",injected=\"%s\"", injected);
}

static void end_sample(family self, double value) { buffer_print(self.out, "} %.15g\n", value); }

static void add_sample(family self, const fleet_record *record, const fleet_device *device,
                       double value) {
    if (isnan(value) || record->is_damaged) return;
    begin_sample(self, record, device);
    end_sample(self, value);
}

static void add_verdict(family self, const fleet_record *record, const fleet_device *device) {
    for (burn_verdict each = BURN_PASS; each <= BURN_FAULTY; each++) {
        begin_sample(self, record, device);
        print_metric(self.out, ",verdict=\"%s\"", burn_verdict_name(each));
        end_sample(self, each == (device ? device->verdict : record->verdict));
    }
}

static void append_runs(const fleet *self, buffer *out) {
    const fleet_record *first = self->records, *end = first + self->record_count, *each;
    family metric = begin_family(out, "verdict", "1 for the run's verdict, and 0 for the others.");
    for (each = first; each < end; each++) add_verdict(metric, each, NULL);
    metric = begin_family(out, "finished", "0 while the run goes on, or if its node died.");
    for (each = first; each < end; each++) add_sample(metric, each, NULL, each->is_finished);
    metric = begin_family(out, "injected", "1 if a fault was injected on purpose.");
    for (each = first; each < end; each++) add_sample(metric, each, NULL, *each->injected != '\0');
    metric = begin_family(out, "start_time_seconds", "When the run began, since 1970.");
    for (each = first; each < end; each++) add_sample(metric, each, NULL, each->start_time);
    metric = begin_family(out, "elapsed_seconds", "How long the run has lasted.");
    for (each = first; each < end; each++) add_sample(metric, each, NULL, each->elapsed_seconds);
}

static void add_identity(family self, const fleet_device *device) {
    begin_sample(self, device->record, device);
    print_metric(self.out, ",name=\"%s\",uuid=\"%s\",pci_address=\"%s\",driver=\"%s\"",
                 device->name, device->uuid, device->pci_address, device->driver);
    end_sample(self, 1);
}

static void add_quantity(family self, const fleet_device *device, quantity which, double scale) {
    if (which < FIRST_RATE)
        add_sample(self, device->record, device, device->readings[which] * scale);
    for (const fleet_rate *rate = device->rates; rate < device->rates + device->rate_count;
         rate++) {
        if (rate->quantity != which) continue;
        begin_sample(self, device->record, device);
        print_metric(self.out, ",test=\"%s\"", rate->test);
        end_sample(self, rate->value * scale);
    }
}

static void append_devices(const fleet *self, buffer *out) {
    static const struct {
        const char *name, *help;
        double scale;
    } measures[QUANTITY_COUNT] = {
        [QUANTITY_POWER] = {"device_power_watts", "Mean power under load.", 1},
        [QUANTITY_TEMPERATURE] = {"device_temperature_celsius", "Highest under load.", 1},
        [QUANTITY_CLOCK] = {"device_clock_hertz", "Mean clock under load.", 1e6},
        [QUANTITY_ARITHMETIC] = {"test_operations_per_second", "Checked arithmetic.", 1e12},
        [QUANTITY_BANDWIDTH] = {"test_bytes_per_second", "Checked reading and writing.", 1e9},
    };
    fleet_device *const *first = self->ranked, *const *end = first + self->device_count,
                        *const * each;
    family metric = begin_family(out, "device_info", "What the device is.");
    for (each = first; each < end; each++) add_identity(metric, *each);
    metric = begin_family(out, "device_verdict", "1 for its verdict, and 0 for the others.");
    for (each = first; each < end; each++) add_verdict(metric, (*each)->record, *each);
    metric = begin_family(out, "device_checked_values", "Values checked in this run.");
    for (each = first; each < end; each++)
        add_sample(metric, (*each)->record, *each, (double)(*each)->checked);
    metric = begin_family(out, "device_errors", "Wrong answers in this run.");
    for (each = first; each < end; each++)
        add_sample(metric, (*each)->record, *each, (double)(*each)->errors);
    for (quantity which = 0; which < QUANTITY_COUNT; which++) {
        metric = begin_family(out, measures[which].name, measures[which].help);
        for (each = first; each < end; each++)
            add_quantity(metric, *each, which, measures[which].scale);
    }
}

void fleet_as_prometheus(const fleet *self, buffer *out) {
    append_runs(self, out);
    append_devices(self, out);
}
