/* What graphs use and do not own. A graph that has lost any of it is refused, and never runs on
 * freed memory. A thing is known by its address: an allocation's start, or an object. */
#ifndef RUNTIME_USES_H
#define RUNTIME_USES_H

#include "base/buffer.h"
#include "runtime/runtime.h"

/* If the stream is being captured, its graph will need `thing`. check_buffer does this for memory.
 */
aw_status capture_uses(const aw_stream *stream, const void *thing);

/* Ends every graph that needs `thing`, even one that is still being captured. `what` is a static
 * text that completes "the graph uses ...", such as "a CSR matrix that was destroyed". */
void end_graphs_using(const void *thing, const char *what);

/* For an object whose state on the host must follow the work that is queued. */
typedef struct graph_hook {
    struct graph_hook *next;
    void *owner; /* the graph must use it, or memory that goes with it */
    aw_status (*check)(const struct graph_hook *self, const char *caller); /* before a launch */
    void (*apply)(const struct graph_hook *self);                          /* after one */
} graph_hook;

/* Gives the hook that the stream's capture has for fresh->owner. If there is none, it gets a copy
 * of `fresh`, which begins an object of `bytes`. */
aw_status capture_hook(const aw_stream *stream, const graph_hook *fresh, size_t bytes,
                       graph_hook **hook);

/* The rest is for graph.c. */

typedef struct graph_uses {
    struct graph_uses *next, **link; /* among those of all graphs, once it has a thing */
    buffer things;                   /* of pointers */
    const void *lost_thing;
    _Atomic(const char *) lost_what;
} graph_uses;

aw_status graph_uses_add(graph_uses *uses, const void *thing);
aw_status graph_uses_check(const graph_uses *uses, const char *caller);
void graph_uses_free(graph_uses *uses);

#endif
