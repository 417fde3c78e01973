/* Streams that order against the default one, as CUDA's legacy streams do. An event is needed only
 * where work passes between the main lane and a side lane. */
#include "lanes.h"

static aw_status lane_create(site *owner, lane *self) {
    self->site = owner;
    TRY(aw_stream_create(owner->device, NULL, &self->stream));
    return aw_event_create(owner->device, AW_EVENT_OPTIONS(.flags = AW_EVENT_NO_TIMING),
                           &self->tip);
}

aw_status lanes_create(site *self) {
    for (int i = 0; i < SIDE_LANES; i++) TRY(lane_create(self, &self->side[i]));
    return lane_create(self, &self->main);
}

static lane *deal_lane(site *self) { return &self->side[self->lanes_dealt++ % SIDE_LANES]; }

static aw_status record_tip(lane *self) {
    self->is_ahead = false;
    return aw_event_record(self->tip, self->stream);
}

static aw_status follow_side_lanes(site *self) {
    for (lane *side = self->side; side < self->side + SIDE_LANES; side++) {
        if (!side->is_ahead) continue;
        TRY(record_tip(side));
        TRY(aw_stream_wait_event(self->main.stream, side->tip));
    }
    return AW_OK;
}

static aw_status follow_main_lane(site *self, lane *side) {
    if (self->main.is_ahead) {
        TRY(record_tip(&self->main));
        for (int i = 0; i < SIDE_LANES; i++) self->side[i].is_behind = true;
    }
    if (!side->is_behind) return AW_OK;
    side->is_behind = false;
    return aw_stream_wait_event(side->stream, self->main.tip);
}

/* Every call on the CPU waits, which orders them all. So threads need not queue up on one lane. */
static lane *lane_of_thread(site *cpu) {
    static _Thread_local lane *own;
    if (!own) own = deal_lane(cpu);
    return own;
}

lane *lane_enter(const char *caller, lane *wanted) {
    site *self = wanted->site;
    if (self->is_cpu) return lane_of_thread(self);
    os_lock(&self->lock);
    aw_status status =
        wanted == &self->main ? follow_side_lanes(self) : follow_main_lane(self, wanted);
    if (status != AW_OK) lane_leave(caller, wanted, status, false);
    wanted->is_ahead = true;
    return wanted;
}

void lane_leave(const char *caller, lane *entered, aw_status queued, bool waits) {
    site *self = entered->site;
    if (!self->is_cpu) os_unlock(&self->lock);
    insist(caller, queued);
    if (waits || self->is_cpu || (self->memory == AW_MEMORY_MANAGED && entered == &self->main))
        insist(caller, aw_stream_wait(entered->stream));
}

void gpu_stream_create(void **stream) { *stream = deal_lane(current_site(__func__)); }

void gpu_stream_destroy(void **stream) { *stream = NULL; }

void gpu_stream_synchronize(void *stream) {
    lane *wanted = stream ? stream : &current_site(__func__)->main;
    lane_leave(__func__, lane_enter(__func__, wanted), AW_OK, true);
}
