/* What the rest of the front end tells a capture. The front end keeps track of captures itself, so
 * that misuse is the same error on every backend, and never reaches a driver to ruin one. */
#ifndef RUNTIME_CAPTURE_H
#define RUNTIME_CAPTURE_H

#include "runtime/runtime.h"

/* 0 if the stream is not being captured. No two captures have the same number. */
uint64_t capture_number(const aw_stream *stream);
bool capture_is_in_progress(aw_device *device, uint64_t number);

/* For an event that was recorded in a capture that is still in progress. */
aw_status capture_wait_event(aw_stream *stream, aw_event *event);

/* Makes the graph one of the object's `users`, once, until it calls `release` at its own end. */
aw_status capture_keep(aw_graph *graph, void *object, atomic_size_t *users,
                       void (*release)(void *object));
aw_status capture_keep_module(aw_graph *graph, aw_module *module);

/* Keeps the texture, if any, for which aw_texture_object gives this number. On NVIDIA those are
 * small, like any other argument, so a match is no ground for ever refusing the graph. */
aw_status capture_keep_texture(const aw_stream *stream, uint64_t object);

/* True if the capture will finish destroying the stream when it ends. */
bool capture_takes_destroyed_stream(aw_stream *stream);

/* True if it waited. Otherwise it takes over one of the caller's holds on the device, and keeps
 * that and `run`, which may be NULL, until the captures have ended. */
bool device_wait_or_defer(aw_device *device, after_work_function *run, void *context,
                          aw_status *status);

/* HIP takes any event of a stream that is being captured for a part of the capture, and asking
 * about one ruins it. So there a stream is drained before it is captured, and its events are
 * complete. */
bool capture_hides_event(const aw_event *event);

/* Runs what device_after_work had to put off, or puts it off again. */
void device_run_deferred(aw_device *device);

#endif
