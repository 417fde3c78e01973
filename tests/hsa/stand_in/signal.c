/* Signals, and the thread that calls their handlers. */
#include "hsa/stand_in/stand_in.h"

#include <hsa/amd_hsa_signal.h>

#include <time.h>

enum { MILLISECOND = 1000000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

void lock(void) { pthread_mutex_lock(&mutex); }
void unlock(void) { pthread_mutex_unlock(&mutex); }
void unlock_changed(void) { unlock(), pthread_cond_broadcast(&changed); }
void wait_for_change(void) { pthread_cond_wait(&changed, &mutex); } // NOLINT: callers loop

/* HIP reads the times in a signal directly, so it has AMD's layout. */
static amd_signal_t *state_of(hsa_signal_t signal) { return OBJECT(amd_signal_t, signal); }

static bool holds(hsa_signal_value_t left, hsa_signal_condition_t condition,
                  hsa_signal_value_t right) {
    switch (condition) {
    case HSA_SIGNAL_CONDITION_EQ: return left == right;
    case HSA_SIGNAL_CONDITION_NE: return left != right;
    case HSA_SIGNAL_CONDITION_LT: return left < right;
    case HSA_SIGNAL_CONDITION_GTE: return left >= right;
    }
    unknown("condition", condition);
}

/* A signal is never freed, since a thread here may still be about to look at it. */
hsa_status_t hsa_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                               const hsa_agent_t *consumers, hsa_signal_t *signal) {
    amd_signal_t *state = aligned_alloc(_Alignof(amd_signal_t), sizeof *state);
    if (!state) return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    *state = (amd_signal_t){.kind = AMD_SIGNAL_KIND_USER, .value = initial_value};
    *signal = HANDLE(hsa_signal_t, state);
    interpreter_add_memory(state, sizeof *state);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_signal_create(hsa_signal_value_t initial_value, uint32_t num_consumers,
                                   const hsa_agent_t *consumers, uint64_t attributes,
                                   hsa_signal_t *signal) {
    return hsa_signal_create(initial_value, num_consumers, consumers, signal);
}

hsa_signal_value_t hsa_signal_load_relaxed(hsa_signal_t signal) {
    lock();
    hsa_signal_value_t value = state_of(signal)->value;
    unlock();
    return value;
}

void hsa_signal_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
    lock();
    state_of(signal)->value = value;
    unlock_changed();
}

void hsa_signal_store_screlease(hsa_signal_t signal, hsa_signal_value_t value) {
    hsa_signal_store_relaxed(signal, value);
}

void hsa_signal_silent_store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
    hsa_signal_store_relaxed(signal, value);
}

void hsa_signal_add_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
    lock();
    state_of(signal)->value += value;
    unlock_changed();
}

void hsa_signal_subtract_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
    hsa_signal_add_relaxed(signal, -value);
}

void signal_await(hsa_signal_t signal, hsa_signal_condition_t condition, hsa_signal_value_t value,
                  hsa_signal_value_t mask) {
    lock();
    while (signal.handle && !holds(state_of(signal)->value & mask, condition, value))
        wait_for_change();
    unlock();
}

void signals_await_zero(const hsa_signal_t *signals, size_t count) {
    for (size_t i = 0; i < count; i++) signal_await(signals[i], HSA_SIGNAL_CONDITION_EQ, 0, -1);
}

/* A timeout is only a hint, so one that is not endless gets a single look. A kernel's printf
 * changes a signal and wakes nobody, and HIP's thread that waits for it must not spin. */
hsa_signal_value_t hsa_signal_wait_scacquire(hsa_signal_t signal, hsa_signal_condition_t condition,
                                             hsa_signal_value_t compare_value,
                                             uint64_t timeout_hint,
                                             hsa_wait_state_t wait_state_hint) {
    if (timeout_hint == UINT64_MAX)
        signal_await(signal, condition, compare_value, -1);
    else if (timeout_hint > MILLISECOND &&
             !holds(hsa_signal_load_relaxed(signal), condition, compare_value))
        nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
    return hsa_signal_load_relaxed(signal);
}

void signal_complete(hsa_signal_t signal, uint64_t start) {
    if (!signal.handle) return;
    state_of(signal)->start_ts = start;
    state_of(signal)->end_ts = nanoseconds();
    hsa_signal_subtract_relaxed(signal, 1);
}

hsa_status_t hsa_amd_profiling_get_dispatch_time(hsa_agent_t owner, hsa_signal_t signal,
                                                 hsa_amd_profiling_dispatch_time_t *time) {
    time->start = state_of(signal)->start_ts;
    time->end = state_of(signal)->end_ts;
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_profiling_get_async_copy_time(hsa_signal_t signal,
                                                   hsa_amd_profiling_async_copy_time_t *time) {
    time->start = state_of(signal)->start_ts;
    time->end = state_of(signal)->end_ts;
    return HSA_STATUS_SUCCESS;
}

typedef struct watch {
    struct watch *next;
    hsa_signal_t signal;
    hsa_signal_condition_t condition;
    hsa_signal_value_t value;
    hsa_amd_signal_handler handler;
    void *context;
} watch;

static watch *watches; /* oldest first */

static void add_watch(watch *added) {
    lock();
    watch **link = &watches;
    while (*link) link = &(*link)->next;
    added->next = NULL;
    *link = added;
    unlock_changed();
}

static watch *take_due_watch(void) {
    for (watch **link = &watches; *link; link = &(*link)->next) {
        watch *due = *link;
        if (!holds(state_of(due->signal)->value, due->condition, due->value)) continue;
        *link = due->next;
        return due;
    }
    return NULL;
}

/* As in AMD's runtime, one thread calls every handler, so one that blocks holds up the rest. */
static void *call_handlers(void *unused) {
    for (;;) {
        watch *due;
        lock();
        while (!(due = take_due_watch())) wait_for_change();
        unlock();
        if (due->handler(hsa_signal_load_relaxed(due->signal), due->context))
            add_watch(due);
        else
            free(due);
    }
    return NULL;
}

static void start_calling_handlers(void) { start_thread(call_handlers, NULL); }

hsa_status_t hsa_amd_signal_async_handler(hsa_signal_t signal, hsa_signal_condition_t cond,
                                          hsa_signal_value_t value, hsa_amd_signal_handler handler,
                                          void *arg) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_calling_handlers);
    watch *added = allocate(sizeof *added);
    *added = (watch){NULL, signal, cond, value, handler, arg};
    add_watch(added);
    return HSA_STATUS_SUCCESS;
}
