/* Lending scratch state to streams. */
#include "runtime/runtime.h"

static bool is_idle(aw_device *device, const scratch *spare) {
    bool done = !spare->last_use;
    if (!done) BACKEND(device, event_query, spare->last_use, &done);
    return done;
}

static void forget_last_use(aw_device *device, scratch *spare) {
    if (spare->last_use) BACKEND(device, event_destroy, spare->last_use);
    spare->last_use = NULL;
}

static scratch *take_spare(aw_device *device) {
    os_lock(&device->lock);
    scratch **link = &device->spare_scratch;
    while (*link && !is_idle(device, *link)) link = &(*link)->next;
    scratch *taken = *link;
    if (taken) *link = taken->next;
    os_unlock(&device->lock);
    if (taken) forget_last_use(device, taken);
    return taken;
}

aw_status scratch_lock(aw_stream *stream, aw_status (*create)(aw_device *, scratch **),
                       scratch **locked) {
    os_lock(&stream->scratch_lock);
    if (!stream->scratch) stream->scratch = take_spare(stream->device);
    aw_status status = stream->scratch ? AW_OK : create(stream->device, &stream->scratch);
    *locked = stream->scratch;
    if (status != AW_OK) os_unlock(&stream->scratch_lock);
    return status;
}

void scratch_unlock(aw_stream *stream) { os_unlock(&stream->scratch_lock); }

void scratch_retire(aw_device *device, scratch *retired, void *stream) {
    if (retired->retire) retired->retire(retired);
    if (stream != NO_STREAM &&
        (BACKEND(device, event_create, AW_EVENT_NO_TIMING, &retired->last_use) != AW_OK ||
         BACKEND(device, event_record, retired->last_use, stream) != AW_OK)) {
        forget_last_use(device, retired);
        BACKEND(device, stream_wait, stream);
    }
    os_lock(&device->lock);
    retired->next = device->spare_scratch;
    device->spare_scratch = retired;
    os_unlock(&device->lock);
}

void scratch_destroy_spares(aw_device *device) {
    while (device->spare_scratch) {
        scratch *spare = device->spare_scratch;
        device->spare_scratch = spare->next;
        forget_last_use(device, spare);
        spare->destroy(spare);
    }
}
