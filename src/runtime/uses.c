#include "runtime/uses.h"

/* One list for all devices, since a graph may use another device's memory. */
static os_mutex lock = OS_MUTEX_INIT;
static graph_uses *all;

static bool holds(const graph_uses *uses, const void *thing) {
    const void *const *things = (const void *const *)uses->things.bytes;
    for (size_t i = uses->things.size / sizeof *things; i > 0; i--)
        if (things[i - 1] == thing) return true;
    return false;
}

aw_status graph_uses_add(graph_uses *uses, const void *thing) {
    os_lock(&lock);
    if (!uses->link) {
        uses->next = all;
        uses->link = &all;
        if (all) all->link = &uses->next;
        all = uses;
    }
    if (!holds(uses, thing)) buffer_append(&uses->things, (const void *)&thing, sizeof thing);
    bool failed = uses->things.failed;
    os_unlock(&lock);
    return failed ? out_of_host_memory() : AW_OK;
}

void end_graphs_using(const void *thing, const char *what) {
    os_lock(&lock);
    for (graph_uses *uses = all; uses; uses = uses->next) {
        if (uses->lost_what || !holds(uses, thing)) continue;
        uses->lost_thing = thing;
        uses->lost_what = what;
    }
    os_unlock(&lock);
}

aw_status graph_uses_check(const graph_uses *uses, const char *caller) {
    const char *what = uses->lost_what;
    if (!what) return AW_OK;
    return invalid("%s: the graph uses %s (%p). Capture it again", caller, what, uses->lost_thing);
}

void graph_uses_free(graph_uses *uses) {
    os_lock(&lock);
    if (uses->link) {
        *uses->link = uses->next;
        if (uses->next) uses->next->link = uses->link;
    }
    os_unlock(&lock);
    buffer_free(&uses->things);
}
