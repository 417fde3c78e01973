/* What a worker tells the supervisor: one JSON object a line, whose "type" is one of these.
 *
 * From the worker that finds the devices:
 *
 *     device    its `identity`, as in the report
 *     missing   `name` was asked for but is not there, for `reason`; `is_misspelt`
 *
 * From a device's worker:
 *
 *     test      announces the next test: `workload`, `name`, `is_required`, perhaps `skipped`
 *     drop      test number `test` cannot be set up, for `reason`
 *     load      test number `test` starts a turn, with `parameters`
 *     progress  that test's whole `tally` and `details`, and the `pace`. It is a sign of life too
 *     evidence  `evidence` of one of that test's errors
 *     rest      the turn is over
 *
 * From both:
 *
 *     failure   it cannot go on, for `reason`; `is_lost` if the device itself failed
 *     done      last of all; `was_stopped` if that came before the time was up; `suspended_seconds`
 *
 * With any reason comes `is_external`, if the cause is the software around the device.
 */
#ifndef TOOLS_BURN_PROTOCOL_H
#define TOOLS_BURN_PROTOCOL_H

#include "burn/tally.h"
#include "record/format.h"

#include <stdio.h>

/* `format` and what follows are json_pack's, for an object of the message's fields. */
void burn_send(FILE *channel, const char *type, const char *format, ...);

/* Takes the first whole line out of `received`. NULL if there is none. A line that is no message
 * gives JSON's null. */
json_t *burn_take_message(buffer *received);

bool burn_message_is(const json_t *message, const char *type);

/* Both leave out the evidence and the details. */
json_t *burn_tally_encode(const burn_tally *tally);
bool burn_tally_decode(json_t *object, burn_tally *tally);

#endif
