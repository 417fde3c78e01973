/* A worker's own time, which stands still while it is suspended, so that a pause never counts as
 * load. No signal tells of a frozen container or a paused virtual machine. So a thread looks at the
 * time many times a second, and a gap between two looks is a suspension. */
#ifndef TOOLS_BURN_CLOCK_H
#define TOOLS_BURN_CLOCK_H

#include <anywarp/anywarp.h>

/* Starts that thread. Until then, no suspension is seen. */
aw_status burn_clock_start(void);

double burn_suspended_seconds(void); /* so far */
double burn_awake_seconds(void);     /* os_seconds(), less that */

/* Around a wait for another process. If it is long, it counts as a suspension. */
void burn_clock_hold(void);
void burn_clock_release(void);

#endif
