/* Streams, which run work in order, and events, which mark places in them. */
#ifndef ANYWARP_STREAM_H
#define ANYWARP_STREAM_H

#include <anywarp/device.h>

typedef struct aw_stream aw_stream;
typedef struct aw_event aw_event;

typedef struct aw_stream_options {
    size_t struct_size;
    /* Waiting work of a higher priority starts first. The default, 0, is the lowest, and a value
     * past the device's highest means the highest. It is a hint: HIP 7.17 ignores it. */
    int64_t priority;
} aw_stream_options;
#define AW_STREAM_OPTIONS(...) AW_OPTIONS_(aw_stream_options, __VA_ARGS__)

/* A stream is not ordered against any other. A call that queues work returns at once, and a
 * failure of that work is reported by a later wait. */
AW_API aw_status aw_stream_create(aw_device *device, const aw_stream_options *options,
                                  aw_stream **stream);

/* Work that is already queued still runs. Only HIP waits for it. */
AW_API void aw_stream_destroy(aw_stream *stream);

/* Makes a stream of the host program's cudaStream_t, CUstream or hipStream_t, which must be of this
 * device and outlive it. NULL is the vendor's default stream. aw_stream_destroy leaves the native
 * stream alone. Needs AW_FEATURE_NATIVE_STREAMS. */
AW_API aw_status aw_stream_wrap(aw_device *device, void *native, aw_stream **stream);

/* The other way round. The stream still owns it. NULL on the CPU. */
AW_API void *aw_stream_native(const aw_stream *stream);

AW_API aw_device *aw_stream_device(const aw_stream *stream);

/* Waits for the work queued so far. */
AW_API aw_status aw_stream_wait(aw_stream *stream);

/* Tells, without waiting, whether that work is done. */
AW_API aw_status aw_stream_query(aw_stream *stream, bool *done);

/* Whether the stream began or joined a capture that has not ended: see graph.h. */
AW_API bool aw_stream_is_captured(const aw_stream *stream);

typedef void aw_host_function(void *context);

/* Queues a call on the host, from a thread that is not the caller's. The stream's later work waits
 * until it returns. It must not call anywarp, nor wait for other queued work. Once the device is
 * lost it may never be called. Needs AW_FEATURE_HOST_FUNCTIONS. */
AW_API aw_status aw_stream_call(aw_stream *stream, aw_host_function *function, void *context);

enum {
    AW_EVENT_NO_TIMING = 1, /* cheaper, but of no use to aw_event_elapsed */
    AW_EVENT_SLEEP = 2,     /* aw_event_wait sleeps, where a GPU's driver would spin */
};

typedef struct aw_event_options {
    size_t struct_size;
    uint64_t flags;
} aw_event_options;
#define AW_EVENT_OPTIONS(...) AW_OPTIONS_(aw_event_options, __VA_ARGS__)

/* An event that has never been recorded is complete. */
AW_API aw_status aw_event_create(aw_device *device, const aw_event_options *options,
                                 aw_event **event);
AW_API void aw_event_destroy(aw_event *event);

/* The event becomes complete when the stream, which must be of its device, gets to this place.
 * Recording it again replaces the place. */
AW_API aw_status aw_event_record(aw_event *event, aw_stream *stream);

/* Makes the stream's later work wait for the event's present place. The host does not wait. */
AW_API aw_status aw_stream_wait_event(aw_stream *stream, aw_event *event);

AW_API aw_status aw_event_wait(aw_event *event);
AW_API aw_status aw_event_query(aw_event *event, bool *done);

/* Waits for both events, which must have been recorded, and gives the time between them. */
AW_API aw_status aw_event_elapsed(aw_event *start, aw_event *end, double *milliseconds);

#endif
