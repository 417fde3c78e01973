/* What a test has done so far. Work counts only once its answer has been checked. */
#ifndef TOOLS_BURN_TALLY_H
#define TOOLS_BURN_TALLY_H

#include <jansson.h>
#include <stdint.h>

enum { BURN_MAX_EVIDENCE = 4 }; /* for each test, so that no run grows with its length */

typedef struct burn_tally {
    uint64_t passes;
    uint64_t checked; /* values */
    uint64_t errors;
    double flops;
    double bytes;        /* read and written, in a test of memory or of a link */
    double seconds;      /* under load, with the checking */
    double busy_seconds; /* the part of that which the device spent on the load itself */
    json_t *evidence;    /* an array that gains an object for each of the first errors, or NULL */
    /* NULL, or an object that says what was covered. A text under "shortfall" means that it was
     * less than was asked for, which makes the run incomplete. */
    json_t *details;
} burn_tally;

/* By the device's busy time: a link waits while the host checks, and that is not its speed. */
static inline double burn_gb_per_second(const burn_tally *now, const burn_tally *before) {
    return (now->bytes - before->bytes) / (now->busy_seconds - before->busy_seconds) / 1e9;
}

/* Takes over `more`, whose fields replace those of the same name. */
static inline void burn_tally_add_details(burn_tally *tally, json_t *more) {
    if (!tally->details) tally->details = json_object();
    json_object_update_new(tally->details, more);
}

/* For the errors that were found while a test was set up, before it had a tally. */
static inline void burn_tally_hand_over_errors(burn_tally *from, burn_tally *to) {
    to->errors += from->errors;
    json_array_extend(to->evidence, from->evidence);
    json_decref(from->evidence);
    *from = (burn_tally){0};
}

#endif
