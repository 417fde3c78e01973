/* All that the supervisor knows of a run: facts only, and none that grows with the run's length. */
#ifndef TOOLS_BURN_RECORD_H
#define TOOLS_BURN_RECORD_H

#include <anywarp/anywarp.h>

#include "burn/tally.h"
#include "burn/worker.h"
#include "record/format.h"

enum {
    BURN_SENSOR_COUNT = AW_SENSOR_RECOVERY_ACTION + 1,
    /* From the error counters on, sensors are slow to read and slow to change. */
    BURN_FIRST_SLOW_SENSOR = AW_SENSOR_ECC_CORRECTED,
};

/* One sensor's readings under load. */
typedef struct burn_readings {
    uint64_t count;
    double sum, highest, lowest;
} burn_readings;

/* All are NaN if there were none. */
double burn_readings_mean(const burn_readings *readings);
double burn_readings_highest(const burn_readings *readings);
double burn_readings_lowest(const burn_readings *readings);

typedef enum burn_throttle {
    BURN_POWER_CAP,
    BURN_THERMAL,
    BURN_HARDWARE,
    BURN_THROTTLE_COUNT,
} burn_throttle;

/* How thickly a kind of throttling came. */
typedef struct burn_spell {
    uint64_t recent; /* a bit for each of the last 64 readings */
    int most;        /* that were ever set at once */
} burn_spell;

/* Readings of the PCIe link under load, and the runs of them that were below its best. */
typedef struct burn_narrowness {
    uint64_t readings, in_a_row, longest;
    double lanes, possible_lanes; /* in the longest */
} burn_narrowness;

/* Why a GPU's sensors were not read, or not to the end. */
typedef struct burn_sensor_trouble {
    char reason[512];    /* empty if there was none */
    bool is_uninstalled; /* there is no library to read them with */
} burn_sensor_trouble;

typedef struct burn_test_record {
    json_t *announcement;        /* the worker's "test" message */
    char title[BURN_TITLE_SIZE]; /* "matrix fp32" */
    json_t *parameters;
    burn_tally tally;
    burn_readings readings[BURN_SENSOR_COUNT];
    uint64_t throttled[BURN_THROTTLE_COUNT]; /* readings */
} burn_test_record;

const char *burn_test_skipped(const burn_test_record *test); /* why; empty if it was not */
bool burn_test_is_of(const burn_test_record *test, const char *workload); /* NULL means any */

typedef enum burn_ending {
    BURN_RUNNING,
    BURN_FINISHED,
    BURN_STOPPED,    /* on request, before the time was up */
    BURN_FAILED,     /* something could not be done */
    BURN_UNEQUIPPED, /* the same, for want of a library, a compiler or a process */
    BURN_KILLED,     /* the worker was ended or kept suspended, by no fault of the device */
    BURN_LOST,       /* the driver gave up on the device */
    BURN_CRASHED,
    BURN_HUNG,
} burn_ending;

typedef struct burn_record {
    const struct burn_run *run; /* NULL for a record that is judged on its own */
    json_t *identity;           /* a missing device has only an id */
    burn_fault injected;
    burn_test_record tests[BURN_MAX_TESTS];
    size_t test_count;
    burn_test_record *current; /* NULL unless under load, and kept if the run ends that way */
    double first_load_time;    /* NaN until then. Times are in seconds since the run began */
    double turn_time;
    double turn_seconds;      /* of all the turns that are over */
    double suspended_seconds; /* of the worker, once it is done */
    double unwatched_seconds; /* of load while the supervisor was suspended */
    json_t *evidence;
    json_t *pace; /* NULL at full load */

    double first[BURN_SENSOR_COUNT]; /* that was known */
    double latest[BURN_SENSOR_COUNT];
    double hottest; /* under load or not */
    burn_readings readings[BURN_SENSOR_COUNT];
    uint64_t throttled[BURN_THROTTLE_COUNT];
    burn_spell spells[BURN_THROTTLE_COUNT];
    burn_narrowness narrow;
    burn_sensor_trouble sensor_trouble;

    burn_ending ending;
    buffer cause; /* of the ending */
} burn_record;

typedef struct burn_run {
    burn_settings settings;
    burn_record *devices;
    size_t device_count;
    buffer failure;           /* why some devices may not have been found */
    bool is_failure_external; /* it says nothing of the node */
    double start;             /* by os_seconds */
    double search_seconds;    /* that finding the devices took, leaving out any suspension */
    double seconds;
    const burn_record *stopped_by; /* whose error ended the run, under --stop-on-error */
} burn_run;

/* The record holds its own reference to `identity`. It must not move once it has a message. */
void burn_record_init(burn_record *record, json_t *identity);
void burn_record_free(burn_record *record);
const char *burn_record_id(const burn_record *record);
bool burn_record_is_gpu(const burn_record *record);
const burn_settings *burn_record_settings(const burn_record *record); /* zeroed, without a run */

/* Takes in a message from the device's worker. */
void burn_record_apply(burn_record *record, json_t *message, double time);

/* A slow sensor that is NaN here keeps its latest value. */
void burn_record_sample(burn_record *record, const double values[BURN_SENSOR_COUNT], double time);

/* The first ending stands. */
void burn_record_end(burn_record *record, burn_ending ending, const char *cause);

/* Of all the tests, without the evidence. */
burn_tally burn_record_total(const burn_record *record);

/* Whether every test of a workload that was not skipped has checked some work. NULL means all. */
bool burn_record_has_run_all(const burn_record *record, const char *workload);

void burn_run_free(burn_run *run);

#endif
