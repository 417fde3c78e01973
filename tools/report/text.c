/* A fleet for people: the medians, and then all that did not pass, ending with the verdict. */
#include "report/forms.h"

#include "record/escape.h"
#include "record/style.h"

#include <string.h>

static void append_baselines(const fleet *self, buffer *out) {
    for (size_t i = 0; i < self->baseline_count; i++) {
        const fleet_baseline *each = &self->baselines[i];
        if (!i || strcmp(each[-1].model, each->model) != 0)
            print_plain(out, "\n%s\n  %-22s %8s %9s %9s %9s\n", each->model, "test", "devices",
                        "lowest", "median", "highest");
        print_plain(out, "  %-22s %8zu %9s %9s %9s %s\n", each->test, each->device_count,
                    rate_text(each->lowest).text, rate_text(each->median).text,
                    rate_text(each->highest).text, quantities[each->quantity].unit);
    }
}

void fleet_as_text(const fleet *self, buffer *out) {
    print_plain(out, "%zu record%s, of %zu device%s on %zu host%s\n", self->record_count,
                plural(self->record_count), self->device_count, plural(self->device_count),
                self->host_count, plural(self->host_count));
    if (self->ignored_count)
        print_plain(out, "Passed over %zu name%s not ending in .json\n", self->ignored_count,
                    plural(self->ignored_count));
    append_baselines(self, out);
    if (self->verdict != BURN_PASS) print_plain(out, "\n");
    for (size_t i = 0; i < self->device_count - self->devices_with[BURN_PASS]; i++) {
        const fleet_device *device = self->ranked[i];
        print_plain(out, "%s %s: ", device->record->host, device->id);
        append_verdict(out, device->verdict, device->injected, device->reason);
    }
    for (size_t i = 0; i < self->record_count; i++) {
        const fleet_record *record = &self->records[i];
        if (!record->is_own_fault) continue;
        print_plain(out, "%s%s%s: ", record->host, *record->host ? " " : "", record->path);
        append_verdict(out, record->verdict, record->injected, record->reason);
    }
    char injected[48] = "";
    if (self->injected_count)
        snprintf(injected, sizeof injected, "%zu run%s", self->injected_count,
                 plural(self->injected_count));
    print_plain(out, "\nVerdict: ");
    append_verdict(out, self->verdict, injected, buffer_text(&self->reason));
}
