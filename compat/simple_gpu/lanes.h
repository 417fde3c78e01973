/* What the files of the gpu_* library share. Of anywarp it calls only the public functions. */
#ifndef COMPAT_SIMPLE_GPU_LANES_H
#define COMPAT_SIMPLE_GPU_LANES_H

#include <anywarp/anywarp.h>

#pragma GCC visibility push(default)
#include <simple_gpu.h>
#pragma GCC visibility pop

#include "base/common.h"
#include "base/os/os.h"

enum { SIDE_LANES = 4 };

/* A real stream, which lives for good. The caller's streams are dealt out over the side lanes, so
 * that making and destroying one costs nothing. */
typedef struct lane {
    struct site *site;
    aw_stream *stream;
    aw_event *tip;
    bool is_ahead;  /* it has work that came after `tip` was recorded */
    bool is_behind; /* a side lane that has yet to wait for the main lane's `tip` */
} lane;

/* An open device. */
typedef struct site {
    aw_device *device;
    int number;
    bool is_cpu;
    aw_memory_kind memory;
    os_mutex lock; /* held from lane_enter to lane_leave, on a GPU */
    lane main, side[SIDE_LANES];
    atomic_uint lanes_dealt;
} site;

/* `caller` is the gpu_* function that a failure's message names. */
_Noreturn void give_up(const char *caller, const char *format, ...) PRINTF_LIKE(2);

static inline void insist(const char *caller, aw_status status) {
    if (status != AW_OK) give_up(caller, "%s", aw_last_error());
}

/* This thread's device, which is opened if need be. */
site *current_site(const char *caller);

aw_status lanes_create(site *self);

/* Orders the lane against the device's others, and gives the lane to queue one call on. That call's
 * status then goes to lane_leave, which waits if asked or if the host can see the memory. */
lane *lane_enter(const char *caller, lane *wanted);
void lane_leave(const char *caller, lane *entered, aw_status queued, bool waits);

#endif
