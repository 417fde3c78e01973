/* Running `anywarp burn`, and looking into its report. */
#ifndef TESTS_BURN_REPORTS_H
#define TESTS_BURN_REPORTS_H

#include "support/process.h"

#include "burn/protocol.h"

#define ANYWARP BUILD_DIR "/bin/anywarp"
#define WITH_TEST_DEVICES "/proc/self/exe" /* see main.c */
#define NO_GPU "ANYWARP_DEVICE", "CUDA_VISIBLE_DEVICES=-1", "HIP_VISIBLE_DEVICES=-1"
#define ONE_TEST "--tests=matrix", "--formats=fp32"

extern json_t *report; /* the latest */

/* Takes over the object as the latest report. */
void keep_report(json_t *object);

/* Waits for a run with --json, if need be, and keeps its report. */
void finish(process *burn, int exit_status, const char *verdict);

/* Runs the program with the options and --json, for longer each time until every device has had so
 * many seconds of load, since a busy machine can spend a whole run on setting up. */
process burn_with_load(double seconds, const char *program, const char *const *options,
                       const char *const *environment);

/* Waits for a run to start a device's worker, and gives its process id. */
long find_worker(const process *burn);
bool is_running_a_device(long id);

const json_t *item(const json_t *object, const char *key, size_t index);
const json_t *at(const json_t *object, const char *path); /* "sensors.power_w.mean" */
double number(const json_t *object, const char *path);

/* Of the latest report. */
const json_t *expect_device(size_t index, const char *verdict, const char *words);

/* A device's findings, as "faulty:xid pass:ecc_earlier". */
const char *rules_of(const json_t *device);

#endif
