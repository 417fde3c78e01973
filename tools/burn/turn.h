/* One test's turn on a device: stepping it at the pace asked for, and telling the supervisor. */
#ifndef TOOLS_BURN_TURN_H
#define TOOLS_BURN_TURN_H

#include "burn/pace.h"
#include "burn/workload.h"

#include <stdio.h>

typedef struct burn_test {
    const burn_workload *workload;
    void **state;  /* which the workload's tests share */
    size_t index;  /* in the workload */
    size_t number; /* in the order announced */
    double share;  /* of the time; each workload's tests add up to 1 */
    bool has_run, is_dropped;
    burn_tally tally;
    size_t evidence_sent;
    double stalled_seconds; /* by --inject slow */
} burn_test;

/* Takes a test that has begun to its end, at about the time `end` by burn_awake_seconds. It goes on
 * past that only until the test has checked something. */
aw_status burn_run_turn(FILE *channel, burn_pace *pace, burn_test *test, double end);

#endif
