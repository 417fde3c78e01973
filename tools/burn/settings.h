/* What the user asked for. The supervisor hands it to each worker as JSON. */
#ifndef TOOLS_BURN_SETTINGS_H
#define TOOLS_BURN_SETTINGS_H

#include <anywarp/anywarp.h>

#include <jansson.h>
#include <stdbool.h>

typedef enum burn_fault {
    BURN_FAULT_NONE,
    BURN_FAULT_FLIP,
    BURN_FAULT_NAN,
    BURN_FAULT_LOST_WRITE,
    BURN_FAULT_COMMON,
    BURN_FAULT_HANG,
    BURN_FAULT_CRASH,
    BURN_FAULT_SLOW,
} burn_fault;

/* As --inject spells it; NULL past the last. */
const char *burn_fault_name(burn_fault fault);

/* The other faults are done to the worker itself. */
static inline bool burn_damages_data(burn_fault fault) {
    return fault >= BURN_FAULT_FLIP && fault <= BURN_FAULT_COMMON;
}

typedef enum burn_kind { BURN_MATRIX, BURN_MEMORY, BURN_UNITS, BURN_LINKS } burn_kind;

/* As --tests spells it; NULL past the last. */
const char *burn_kind_name(burn_kind kind);

typedef struct burn_settings {
    double seconds;
    json_int_t seed;
    int formats; /* a bit for each aw_format; 0 for all that the device has */
    int kinds;   /* a bit for each burn_kind that --tests named; 0 for all */
    burn_fault fault;

    /* How much memory to use: so many bytes, or else this part of what is free, or else the
     * default. */
    json_int_t memory_bytes;
    double memory_fraction;
    bool spreads_results; /* the matrix test uses that much too, as gpu-burn does */

    double load;     /* the part of the time that a device works; 0 for all of it */
    double pulse_hz; /* 0 unless it works in pulses, in step with the others */

    /* The supervisor fills these in for each worker. */
    double seconds_left; /* of `seconds`, when it starts */
    char peers[2048];    /* the ids of the run's other GPUs, with commas between */

    /* Only the supervisor needs these. */
    const char *devices;      /* as given to --device */
    const char *fault_device; /* NULL for every device */
    double hang_seconds;
    bool stops_on_error;
    /* With 0, each of these is not checked. */
    int expected_gpus;
    double max_temperature;
    double min_tflops; /* of a device's fastest format */
    double min_format_tflops[AW_FORMAT_INT8 + 1];
} burn_settings;

/* Every GPU for a minute, with a new seed. */
burn_settings burn_default_settings(void);

static inline bool burn_is_chosen(const burn_settings *settings, burn_kind kind) {
    return !settings->kinds || settings->kinds >> kind & 1;
}

static inline bool burn_is_paced(const burn_settings *settings) {
    return settings->load > 0 && settings->load < 1;
}

/* The caller frees the text, which is NULL if there is no memory. */
char *burn_settings_encode(const burn_settings *settings);
bool burn_settings_decode(const char *text, burn_settings *settings);

#endif
