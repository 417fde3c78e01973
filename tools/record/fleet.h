/* The records of many runs, judged together. No text here is NULL, and an unknown number is NaN. */
#ifndef TOOLS_RECORD_FLEET_H
#define TOOLS_RECORD_FLEET_H

#include "record/format.h"

enum { VERDICT_COUNT = BURN_FAULTY + 1 };

typedef struct fleet_record fleet_record;

typedef struct fleet_rate {
    char test[BURN_TITLE_SIZE];
    quantity quantity;
    bool is_comparable;
    double value;
    double median; /* of identical devices, or NaN if it was not compared */
} fleet_rate;

typedef struct fleet_device {
    const fleet_record *record;
    const char *id, *name, *uuid, *pci_address, *driver, *injected;
    const char *model; /* the name and the size, since the parts of a split card share its name */
    burn_verdict verdict;
    const char *reason;
    const json_t *notes; /* an array of lines: findings, evidence, and what was skipped */
    json_int_t checked, errors;
    double readings[FIRST_RATE];
    fleet_rate *rates;
    size_t rate_count;
    const fleet_rate *slowest; /* against its median; NULL if none was compared */
} fleet_device;

struct fleet_record {
    const char *path; /* empty if it came from no file */
    const char *host, *injected;
    double start_time, elapsed_seconds, step_seconds;
    bool is_damaged; /* then it has only a path, a verdict and a reason */
    bool is_finished;
    bool is_full_load;
    burn_verdict verdict;
    const char *reason;
    bool is_own_fault; /* the verdict is worse than any of its devices' */
    size_t repeat;     /* how many records of the same host come before it */
    fleet_device *devices;
    size_t device_count;
    char *series; /* JSON, which is parsed only for the few devices that are plotted */
    json_t *kept; /* owns all the other texts */
};

/* The rates of one test on one model. */
typedef struct fleet_baseline {
    const char *model, *test;
    quantity quantity;
    size_t device_count, outlier_count;
    double lowest, median, highest;
} fleet_baseline;

typedef struct fleet {
    fleet_record *records;
    size_t record_count;  /* at least 1 */
    size_t ignored_count; /* of the folders' entries, for their names */

    /* fleet_judge fills in the rest. */
    fleet_device **ranked; /* worst first */
    size_t device_count;
    fleet_baseline *baselines; /* by model */
    size_t baseline_count;
    size_t devices_with[VERDICT_COUNT];
    size_t host_count, damaged_count, injected_count;
    burn_verdict verdict;
    buffer reason;
} fleet;

/* Whatever is wrong with the input makes the record a damaged one, and its reason says what.
 * Parsing changes the bytes, which must have a NUL after their end. A record moves only in
 * fleet_judge. */
void fleet_record_read(fleet_record *record, const char *path);
void fleet_record_parse(fleet_record *record, const char *path, char *bytes, size_t size);
void fleet_record_free(fleet_record *record);

/* A copy of the text that lasts as long as the record. */
const char *fleet_record_keep(const fleet_record *record, const char *text);

typedef struct fleet_series {
    size_t count;
    double samples[RECORD_MAX_SAMPLES];
} fleet_series;

void fleet_read_series(const fleet_device *device, fleet_series series[QUANTITY_COUNT]);

/* Both give false if there is no memory. The second is a step of the first. */
bool fleet_judge(fleet *self, bool compares_rates);
bool fleet_find_outliers(fleet *self);
void fleet_free(fleet *self);

/* The device's slowest test as a part of that test's median. */
double fleet_standing(const fleet_device *device);

#endif
