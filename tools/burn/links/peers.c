/* Round trips to the run's other GPUs. Each peer has its own load from another process, so it only
 * lends a buffer: the copies and the checks are this device's. */
#include "burn/links/links.h"

#include "base/os/os.h"
#include "base/status.h"
#include "burn/clock.h"
#include "cli.h"

#include <stdlib.h>
#include <string.h>

/* Less than the supervisor's default patience, since it would blame this device for the stall. */
static const double PATIENCE_SECONDS = 5;
static const double POLL_SECONDS = 100e-6, IDLE_SECONDS = 0.01;

enum { SOURCE, DESTINATION, LOOP };

aw_status burn_peers_list(burn_links *links) {
    for (const char *id = links->settings->peers; *id; id += strspn(id, ",")) {
        burn_peer *peers = realloc(links->peers, (links->peer_count + 1) * sizeof *peers);
        if (!peers) return out_of_host_memory();
        links->peers = peers;
        burn_peer *added = &peers[links->peer_count++];
        size_t length = strcspn(id, ",");
        *added = (burn_peer){0};
        snprintf(added->id, sizeof added->id, "%.*s", (int)length, id);
        id += length;
    }
    return AW_OK;
}

void burn_peers_close(burn_links *links) {
    for (size_t i = 0; i < links->peer_count; i++) {
        burn_peer *peer = &links->peers[i];
        aw_free(peer->device, peer->buffer.start);
        aw_device_close(peer->device);
        json_decref(peer->trouble);
    }
    free(links->peers);
}

static aw_status borrow_buffer(burn_links *self, burn_peer *peer) {
    if (!peer->device) TRY(aw_device_open(peer->id, &peer->device));
    /* Without a direct link, the driver copies by way of the host. */
    peer->is_direct = aw_device_connect(self->sweeper.device, peer->device) == AW_OK;
    return burn_span_allocate(peer->device, self->bytes, &peer->buffer);
}

static aw_status poison_destination(burn_links *self) {
    return burn_sweeper_write(&self->sweeper, burn_links_buffer(self, DESTINATION), burn_poison);
}

/* A peer that had no memory to lend may have some by the next turn. */
static aw_status prepare_peers(burn_links *self) {
    self->visits = 0;
    for (size_t i = 0; i < self->peer_count; i++) {
        burn_peer *peer = &self->peers[i];
        if (peer->buffer.start || peer->has_failed) continue;
        json_decref(peer->trouble);
        peer->trouble = borrow_buffer(self, peer) == AW_OK ? NULL : json_from_text(aw_last_error());
    }
    return poison_destination(self);
}

static aw_status queue_round_trip(burn_links *self, burn_span far) {
    burn_sweeper *sweeper = &self->sweeper;
    burn_plant plant = burn_plant_take(&self->plant);
    burn_span from = burn_links_buffer(self, SOURCE), to = burn_links_buffer(self, DESTINATION);
    from.bytes = to.bytes = far.bytes = MIN(far.bytes, self->bytes);
    plant.offset %= far.bytes;
    burn_batch *batch;
    TRY(burn_links_start(self, sweeper->queued, &batch));
    TRY(aw_copy_async(sweeper->stream, far.start, to.start, far.bytes)); /* poisons it */
    TRY(burn_sweeper_write(sweeper, from, batch->expected));
    TRY(burn_plant_damage(sweeper, plant, from));
    TRY(burn_sweeper_mark(sweeper, batch));
    TRY(burn_links_copy(self, batch, far, from.start, plant));
    TRY(burn_links_copy(self, batch, to, far.start, (burn_plant){0}));
    TRY(burn_sweeper_replace(sweeper, batch, to, burn_poison));
    return burn_sweeper_submit(sweeper, batch);
}

static aw_status queue_loop(burn_links *self) {
    return queue_round_trip(self, burn_links_buffer(self, LOOP));
}

const burn_route burn_loop_route = {"loop", 1, poison_destination, queue_loop, burn_links_retire};

/* Whether the peer's buffer keeps a pattern that goes there and back without this device. */
static aw_status examine(const burn_peer *peer, burn_pattern pattern) {
    burn_span host = {malloc(peer->buffer.bytes), peer->buffer.bytes, 0};
    if (!host.start) return AW_OK;
    burn_findings findings = {0};
    aw_stream *stream = NULL;
    burn_write_on_host(host, pattern);
    aw_status status = aw_stream_create(peer->device, NULL, &stream);
    if (!status) status = aw_copy(stream, peer->buffer.start, host.start, host.bytes);
    burn_write_on_host(host, burn_poison);
    if (!status) status = aw_copy(stream, host.start, peer->buffer.start, host.bytes);
    if (!status) burn_check_on_host(host, pattern, &findings);
    aw_stream_destroy(stream);
    free(host.start);
    if (!findings.wrong_words) return status;
    return fail(AW_ERROR_VENDOR, "its memory does not keep what the host writes");
}

/* After a round trip that went wrong, with this status or with AW_OK and wrong data. If the peer is
 * unwell by itself, it takes the blame and is dropped. Otherwise the status stands. */
static aw_status apportion_blame(burn_links *self, burn_peer *peer, burn_pattern pattern,
                                 aw_status status) {
    char message[512];
    snprintf(message, sizeof message, "%s", aw_last_error());
    if (examine(peer, pattern) == AW_OK)
        return status == AW_OK ? AW_OK : fail(status, "copying to %s: %s", peer->id, message);
    peer->has_failed = true;
    peer->trouble = json_from_text(aw_last_error());
    if (poison_destination(self) == AW_OK && aw_stream_wait(self->sweeper.stream) == AW_OK)
        return AW_OK;
    return fail(AW_ERROR_VENDOR, "%s failed during a copy, which ended this device's run: %s",
                peer->id, aw_last_error());
}

static burn_peer *visited_peer(const burn_links *self) {
    return &self->peers[(self->visits - 1) % self->peer_count];
}

static aw_status queue_visit(burn_links *self) {
    for (size_t tried = 0; tried < self->peer_count; tried++) {
        self->visits++;
        burn_peer *peer = visited_peer(self);
        if (peer->trouble) continue;
        aw_status status = queue_round_trip(self, peer->buffer);
        if (status == AW_OK) return AW_OK;
        return apportion_blame(self, peer, burn_pattern_at(self->sweeper.seed, 0), status);
    }
    os_sleep(IDLE_SECONDS);
    return AW_OK;
}

static bool stalls(const burn_batch *batch) {
    bool is_done = false;
    double end = burn_awake_seconds() + PATIENCE_SECONDS;
    while (aw_event_query(batch->done, &is_done) == AW_OK && !is_done) {
        if (burn_awake_seconds() > end) return true;
        os_sleep(POLL_SECONDS);
    }
    return false;
}

static aw_status retire_visit(burn_links *self, burn_tally *tally) {
    burn_peer *peer = visited_peer(self);
    const burn_batch *batch = burn_sweeper_oldest(&self->sweeper);
    if (stalls(batch))
        return fail(AW_ERROR_VENDOR, "a copy to or from %s stalled, and either may be the cause",
                    peer->id);
    aw_status status = burn_sweeper_retire(&self->sweeper);
    if (status != AW_OK || !burn_batch_is_right(batch))
        TRY(apportion_blame(self, peer, batch->expected, status));
    if (peer->has_failed) return AW_OK;
    burn_sweeper_tally(&self->sweeper, batch, peer->id, tally);
    peer->passes++;
    peer->bytes += batch->bytes / 2;
    peer->seconds_out += batch->leg_seconds[0];
    peer->seconds_back += batch->leg_seconds[1];
    return AW_OK;
}

/* One pass at a time, so that a failure belongs to one peer. */
const burn_route burn_peer_route = {"device-to-device", 1, prepare_peers, queue_visit,
                                    retire_visit};

json_t *burn_peers_describe(const burn_links *links) {
    json_t *list = json_array(), *shortfall = NULL;
    for (size_t i = 0; i < links->peer_count; i++) {
        const burn_peer *peer = &links->peers[i];
        json_array_append_new(
            list,
            json_pack("{s:s, s:b, s:I, s:o, s:o, s:O?}", "id", peer->id, "direct", peer->is_direct,
                      "passes", (json_int_t)peer->passes, "out_gb_per_second",
                      json_from_number(peer->bytes / peer->seconds_out / 1e9), "back_gb_per_second",
                      json_from_number(peer->bytes / peer->seconds_back / 1e9), "skipped",
                      peer->trouble));
        /* Many fleets let only one process open a GPU, and that is no fault of the node. */
        if (!shortfall && peer->trouble && (peer->device || links->settings->kinds))
            shortfall = json_sprintf("the link to %s could not be tested: %s", peer->id,
                                     json_string_value(peer->trouble));
    }
    return json_pack("{s:o, s:o?}", "peers", list, "shortfall", shortfall);
}
