/* The supervisor's hold on one worker. Nothing here depends on the worker's help. */
#ifndef TOOLS_BURN_CHILD_H
#define TOOLS_BURN_CHILD_H

#include "base/os/os.h"
#include "burn/protocol.h"

/* A cold start may compile kernels and read a vendor's libraries from a slow disk. */
enum { BURN_SETUP_PATIENCE_SECONDS = 120 };

typedef struct burn_child {
    os_worker worker;
    bool is_alive; /* false in a zeroed child */
    os_exit exit;  /* once it has ended */
    buffer received;
    double silent_seconds;    /* while it could have run */
    double suspended_seconds; /* since it last could, if we were not suspended with it */
    bool is_dismissed;
    double seconds_to_live; /* once dismissed; below zero, it has been killed */
} burn_child;

/* `job` is "find" or "run", and `second` may be NULL. Gives 0 or an errno value. */
int burn_child_start(burn_child *child, const char *job, const char *first, const char *second);

/* Collects what the worker has written and notices its end. `seconds` have gone by since the last
 * call. The messages are then to be taken from `received`. */
void burn_child_update(burn_child *child, double seconds);

/* Asks the worker to stop within so many seconds, unless it already has fewer. If it does not it is
 * killed and, if even that fails, abandoned. */
void burn_child_dismiss(burn_child *child, double seconds);

typedef struct burn_watch_clock {
    double now;         /* by os_seconds */
    double elapsed;     /* since the last call, leaving out a suspension: for burn_child_update */
    bool was_suspended; /* this process, since the last call */
} burn_watch_clock;

/* Sleeps a little, or until a worker has news, and moves the clock on. */
void burn_await_news(const os_worker *workers, size_t count, burn_watch_clock *clock);

#endif
