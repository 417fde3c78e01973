#include "burn/settings.h"

#include "base/common.h"
#include "base/os/os.h"
#include "burn/random.h"

const char *burn_fault_name(burn_fault fault) {
    static const char *const names[] = {
        [BURN_FAULT_NONE] = "none",     [BURN_FAULT_FLIP] = "flip",
        [BURN_FAULT_NAN] = "nan",       [BURN_FAULT_LOST_WRITE] = "lost-write",
        [BURN_FAULT_COMMON] = "common", [BURN_FAULT_HANG] = "hang",
        [BURN_FAULT_CRASH] = "crash",   [BURN_FAULT_SLOW] = "slow",
    };
    return (size_t)fault < COUNT_OF(names) ? names[fault] : NULL;
}

const char *burn_kind_name(burn_kind kind) {
    static const char *const names[] = {
        [BURN_MATRIX] = "matrix",
        [BURN_MEMORY] = "memory",
        [BURN_UNITS] = "units",
        [BURN_LINKS] = "links",
    };
    return (size_t)kind < COUNT_OF(names) ? names[kind] : NULL;
}

burn_settings burn_default_settings(void) {
    uint64_t entropy = (uint64_t)(os_seconds() * 1e9);
    return (burn_settings){.seconds = 60,
                           .seed = (uint32_t)burn_random(&entropy),
                           .devices = "all",
                           .hang_seconds = 15};
}

#define LAYOUT "{s:f, s:I, s:i, s:i, s:i, s:I, s:f, s:b, s:s, s:f, s:f, s:f}"

char *burn_settings_encode(const burn_settings *settings) {
    json_t *object = json_pack(
        LAYOUT, "seconds", settings->seconds, "seed", settings->seed, "formats", settings->formats,
        "fault", (int)settings->fault, "kinds", settings->kinds, "memory_bytes",
        settings->memory_bytes, "memory_fraction", settings->memory_fraction, "spreads_results",
        settings->spreads_results, "peers", settings->peers, "load", settings->load, "pulse_hz",
        settings->pulse_hz, "seconds_left", settings->seconds_left);
    char *text = json_dumps(object, JSON_COMPACT);
    json_decref(object);
    return text;
}

bool burn_settings_decode(const char *text, burn_settings *settings) {
    *settings = (burn_settings){0};
    int fault = BURN_FAULT_NONE, spreads_results = 0;
    const char *peers = "";
    json_t *object = json_loads(text, 0, NULL);
    int error = json_unpack(object, LAYOUT, "seconds", &settings->seconds, "seed", &settings->seed,
                            "formats", &settings->formats, "fault", &fault, "kinds",
                            &settings->kinds, "memory_bytes", &settings->memory_bytes,
                            "memory_fraction", &settings->memory_fraction, "spreads_results",
                            &spreads_results, "peers", &peers, "load", &settings->load, "pulse_hz",
                            &settings->pulse_hz, "seconds_left", &settings->seconds_left);
    snprintf(settings->peers, sizeof settings->peers, "%s", peers);
    json_decref(object);
    settings->fault = (burn_fault)fault;
    settings->spreads_results = spreads_results;
    return !error;
}
