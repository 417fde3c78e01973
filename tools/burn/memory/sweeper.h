/* Queues sweeps over a device's memory in batches, so that the host reads the findings of one batch
 * while the device works on the next. The tests of memory and of links are both made of these. */
#ifndef TOOLS_BURN_MEMORY_SWEEPER_H
#define TOOLS_BURN_MEMORY_SWEEPER_H

#include <anywarp/anywarp.h>

#include "burn/memory/pattern.h"
#include "burn/tally.h"

enum { BURN_BATCHES = 3, BURN_MAX_LEGS = 2 };

typedef struct burn_batch {
    size_t slot; /* below BURN_BATCHES, and no other queued batch's */

    /* Set by whoever queues it. */
    burn_pattern expected;
    uint64_t words_due; /* to be compared */
    double bytes;       /* moved in its timed legs */
    bool ends_pass;

    /* Known once it is retired. */
    burn_findings *findings;
    double leg_seconds[BURN_MAX_LEGS];

    size_t mark_count;
    aw_event *marks[BURN_MAX_LEGS + 1], *done;
} burn_batch;

typedef struct burn_sweeper {
    aw_device *device;
    uint64_t seed;
    aw_stream *stream;
    aw_module *module;
    aw_kernel *write, *replace, *damage;
    burn_findings *on_device, *on_host;
    burn_batch batches[BURN_BATCHES];
    uint64_t queued, retired;
    double tallied_until;
    burn_tally proof; /* real errors in the checker's proof, for the test's next step to tally */
} burn_sweeper;

/* It must be closed even if this fails. */
aw_status burn_sweeper_open(burn_sweeper *sweeper, aw_device *device, uint64_t seed);
void burn_sweeper_close(burn_sweeper *sweeper);

static inline size_t burn_sweeper_backlog(const burn_sweeper *sweeper) {
    return (size_t)(sweeper->queued - sweeper->retired);
}

static inline burn_batch *burn_sweeper_oldest(burn_sweeper *sweeper) {
    return &sweeper->batches[sweeper->retired % BURN_BATCHES];
}

/* A batch is what is queued on the stream from start to submit. The backlog must not be full. */
aw_status burn_sweeper_start(burn_sweeper *sweeper, burn_pattern expected, burn_batch **batch);
aw_status burn_sweeper_submit(burn_sweeper *sweeper, burn_batch *batch);

/* A timed leg runs from one mark to the next. */
aw_status burn_sweeper_mark(burn_sweeper *sweeper, burn_batch *batch);

aw_status burn_sweeper_write(burn_sweeper *sweeper, burn_span span, burn_pattern pattern);

/* Checks for the batch's pattern, and writes the next. */
aw_status burn_sweeper_replace(burn_sweeper *sweeper, burn_batch *batch, burn_span span,
                               burn_pattern next);

/* Waits for the oldest batch, and reads its times. It stays valid until the next start. */
aw_status burn_sweeper_retire(burn_sweeper *sweeper);

bool burn_batch_is_right(const burn_batch *batch);

/* Counts a retired batch. `peer` is NULL, or the device that its data went through. */
void burn_sweeper_tally(burn_sweeper *sweeper, const burn_batch *batch, const char *peer,
                        burn_tally *tally);

#endif
