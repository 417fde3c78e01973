#include "record/format.h"

#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

const struct quantity_info quantities[QUANTITY_COUNT] = {
    [QUANTITY_POWER] = {"power_w", "mean_power_w", "Power", "W"},
    [QUANTITY_TEMPERATURE] = {"temperature_c", "max_temperature_c", "Temperature", "°C"},
    [QUANTITY_CLOCK] = {"clock_mhz", "mean_clock_mhz", "Clock", "MHz"},
    [QUANTITY_ARITHMETIC] = {"tflops", "tflops", "Arithmetic rate", "TFLOP/s"},
    [QUANTITY_BANDWIDTH] = {"gb_per_second", "gb_per_second", "Data rate", "GB/s"},
};

void record_checksum(const char *bytes, size_t size, char digits[RECORD_SEAL_DIGITS + 1]) {
    snprintf(digits, RECORD_SEAL_DIGITS + 1, "%016" PRIx64, XXH3_64bits(bytes, size));
}

static const struct {
    const char *name;
    int exit_status;
} verdicts[] = {
    [BURN_PASS] = {"pass", 0},
    [BURN_INCOMPLETE] = {"incomplete", 4},
    [BURN_DEGRADED] = {"degraded", 3},
    [BURN_FAULTY] = {"faulty", 1},
};

const char *burn_verdict_name(burn_verdict verdict) { return verdicts[verdict].name; }
int burn_verdict_exit_status(burn_verdict verdict) { return verdicts[verdict].exit_status; }

bool verdict_from_name(const char *name, burn_verdict *verdict) {
    for (*verdict = BURN_PASS; *verdict <= BURN_FAULTY; ++*verdict)
        if (!strcmp(name, burn_verdict_name(*verdict))) return true;
    *verdict = BURN_INCOMPLETE;
    return false;
}

const char *burn_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
