#include "burn/clock.h"

#include "base/os/os.h"
#include "base/status.h"

/* The gap is longer than a busy scheduler or a container's CPU quota keeps a thread waiting. */
static const double LOOK_SECONDS = 0.02, LONGEST_GAP_SECONDS = 0.2;

static os_mutex lock = OS_MUTEX_INIT;
static bool is_started;
static double last_look, suspended;

static void look(void) {
    double now = os_seconds();
    if (is_started && now - last_look > LONGEST_GAP_SECONDS) suspended += now - last_look;
    last_look = now;
}

void burn_clock_hold(void) {
    os_lock(&lock);
    look();
}

void burn_clock_release(void) {
    look();
    os_unlock(&lock);
}

double burn_suspended_seconds(void) {
    burn_clock_hold();
    double seconds = suspended;
    os_unlock(&lock);
    return seconds;
}

double burn_awake_seconds(void) {
    burn_clock_hold();
    double seconds = last_look - suspended;
    os_unlock(&lock);
    return seconds;
}

static void *keep_looking(void *unused) {
    for (;; os_sleep(LOOK_SECONDS)) burn_awake_seconds();
    return unused;
}

aw_status burn_clock_start(void) {
    burn_clock_hold();
    int error = is_started ? 0 : os_thread_start(keep_looking, NULL, NULL);
    is_started = !error;
    burn_clock_release();
    if (!error) return AW_OK;
    return fail(AW_ERROR_SYSTEM, "cannot start a thread: %s", os_error_text(error));
}
