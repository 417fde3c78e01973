#include "burn/child.h"

#include <math.h>

/* A process that is stuck in a driver can outlast SIGKILL, and the report must not wait for it. */
static const double ABANDON_AFTER_SECONDS = 3;
static const double LONGEST_SLEEP_SECONDS = 0.1, LONGEST_GAP_SECONDS = 0.5;

int burn_child_start(burn_child *child, const char *job, const char *first, const char *second) {
    *child = (burn_child){0};
    const char *arguments[] = {"anywarp", "burn-worker", job, first, second, NULL};
    int error = os_worker_start(arguments, &child->worker);
    child->is_alive = !error;
    return error;
}

void burn_child_update(burn_child *child, double seconds) {
    if (!child->is_alive) return;
    /* Before reading, so that its last words are not missed. */
    child->is_alive = !os_worker_has_ended(&child->worker, &child->exit);
    bool is_suspended = child->is_alive && os_worker_is_suspended(&child->worker);
    child->suspended_seconds = is_suspended ? child->suspended_seconds + seconds : 0;
    child->silent_seconds = is_suspended ? 0 : child->silent_seconds + seconds;
    char bytes[4096];
    size_t size;
    while (os_worker_read(&child->worker, bytes, sizeof bytes, &size) && size) {
        buffer_append(&child->received, bytes, size);
        child->silent_seconds = 0;
    }
    if (!child->is_alive || !child->is_dismissed) return;
    child->seconds_to_live -= seconds;
    if (child->seconds_to_live < 0) os_worker_kill(&child->worker);
    if (child->seconds_to_live < -ABANDON_AFTER_SECONDS) child->is_alive = false;
}

void burn_child_dismiss(burn_child *child, double seconds) {
    if (child->is_alive && !child->is_dismissed) os_worker_ask_to_stop(&child->worker);
    child->seconds_to_live = child->is_dismissed ? fmin(child->seconds_to_live, seconds) : seconds;
    child->is_dismissed = true;
}

void burn_await_news(const os_worker *workers, size_t count, burn_watch_clock *clock) {
    bool is_ending = !count; /* no poll tells when a worker with a closed channel is gone */
    for (size_t i = 0; i < count; i++) is_ending |= workers[i].channel < 0;
    os_worker_poll(workers, count, is_ending ? LONGEST_SLEEP_SECONDS / 20 : LONGEST_SLEEP_SECONDS);
    double now = os_seconds(), gap = now - clock->now;
    bool was_suspended = gap > LONGEST_GAP_SECONDS;
    *clock = (burn_watch_clock){now, was_suspended ? LONGEST_SLEEP_SECONDS : gap, was_suspended};
}
