/* The linker sends the workloads' calls of the library through mishaps.c, so that any device can
 * misbehave in ways that the workloads know nothing of. */
#ifndef TESTS_BURN_MEMORY_MISHAPS_H
#define TESTS_BURN_MEMORY_MISHAPS_H

#include <anywarp/anywarp.h>

typedef struct mishaps {
    size_t largest_allocation; /* of device memory; 0 for any */
    int aliased_allocation;    /* the nth from now is the memory of the one before it */
    int lost_launch;           /* the nth from now does nothing */
    int lost_transfer;         /* likewise, of copies of a tile or more */
    int spoilt_launch;         /* after the nth from now, the word at its first argument is wrong */

    /* Before each such copy. It may refuse it. */
    aw_status (*on_transfer)(aw_stream *stream, void *to, const void *from);
} mishaps;

extern mishaps mishap;

#endif
