/* From the facts in a record to a verdict, with its reason in plain words. */
#ifndef TOOLS_BURN_JUDGE_H
#define TOOLS_BURN_JUDGE_H

#include "burn/record.h"

/* A test that had less load than this has no sustained rate to compare. */
#define BURN_SUSTAINED_SECONDS 1.0

/* A JSON array of all that the rules find, the worst first: `rule`, `verdict` and `reason`. */
json_t *burn_findings(const burn_record *record);

/* Both append to `reason`. */
burn_verdict burn_judge_device(const burn_record *record, buffer *reason);
burn_verdict burn_judge_run(const burn_run *run, buffer *reason);

/* Whether the run is incomplete, and only for causes that say nothing of the node. */
bool burn_is_external(const burn_run *run);

burn_verdict burn_device_verdict(const burn_record *record);
bool burn_is_too_hot(const burn_record *record); /* for --max-temp */

/* JSON's true or false, or its null where the run cannot tell. */
json_t *burn_reached_power_limit(const burn_record *record);

#endif
