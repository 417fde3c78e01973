/* What every route does, and the two routes between the host and the device. */
#include "burn/links/links.h"

#include "base/common.h"

aw_status burn_links_start(burn_links *links, uint64_t pattern, burn_batch **batch) {
    burn_sweeper *sweeper = &links->sweeper;
    TRY(burn_sweeper_start(sweeper, burn_pattern_at(sweeper->seed, pattern), batch));
    (*batch)->ends_pass = true;
    return AW_OK;
}

aw_status burn_links_copy(burn_links *links, burn_batch *batch, burn_span to, const char *from,
                          burn_plant plant) {
    aw_stream *stream = links->sweeper.stream;
    size_t gap = plant.kind == BURN_FAULT_LOST_WRITE ? plant.offset : to.bytes;
    size_t rest = MIN(gap + BURN_TILE_BYTES, to.bytes);
    TRY(aw_copy_async(stream, to.start, from, gap));
    TRY(aw_copy_async(stream, to.start + rest, from + rest, to.bytes - rest));
    batch->bytes += (double)to.bytes;
    return burn_sweeper_mark(&links->sweeper, batch);
}

aw_status burn_links_retire(burn_links *links, burn_tally *tally) {
    const burn_batch *batch = burn_sweeper_oldest(&links->sweeper);
    TRY(burn_sweeper_retire(&links->sweeper));
    burn_sweeper_tally(&links->sweeper, batch, NULL, tally);
    return AW_OK;
}

static burn_span host_buffer(const burn_links *self, size_t slot) {
    return (burn_span){self->on_host + slot * self->bytes, self->bytes, 0};
}

static aw_status allocate_on_host(burn_links *self) {
    return aw_alloc(self->sweeper.device, AW_MEMORY_PINNED, BURN_BATCHES * self->bytes,
                    &self->on_host);
}

/* The host writes each slot's pattern once, since it could not keep up with the link. */
static aw_status prepare_upload(burn_links *self) {
    TRY(allocate_on_host(self));
    for (size_t slot = 0; slot < BURN_BATCHES; slot++)
        burn_write_on_host(host_buffer(self, slot), burn_pattern_at(self->sweeper.seed, slot));
    return burn_sweeper_write(&self->sweeper, burn_links_buffer(self, 0), burn_poison);
}

static aw_status queue_upload(burn_links *self) {
    burn_sweeper *sweeper = &self->sweeper;
    burn_plant plant = burn_plant_take(&self->plant);
    burn_span to = burn_links_buffer(self, 0);
    burn_batch *batch;
    TRY(burn_links_start(self, sweeper->queued % BURN_BATCHES, &batch));
    TRY(burn_sweeper_mark(sweeper, batch));
    TRY(burn_links_copy(self, batch, to, host_buffer(self, batch->slot).start, plant));
    TRY(burn_plant_damage(sweeper, plant, to));
    TRY(burn_sweeper_replace(sweeper, batch, to, burn_poison));
    return burn_sweeper_submit(sweeper, batch);
}

const burn_route burn_upload_route = {"host-to-device", BURN_BATCHES, prepare_upload, queue_upload,
                                      burn_links_retire};

static aw_status prepare_download(burn_links *self) {
    TRY(allocate_on_host(self));
    for (size_t slot = 0; slot < BURN_BATCHES; slot++)
        burn_write_on_host(host_buffer(self, slot), burn_poison);
    return AW_OK;
}

static aw_status queue_download(burn_links *self) {
    burn_sweeper *sweeper = &self->sweeper;
    burn_plant plant = burn_plant_take(&self->plant);
    burn_span from = burn_links_buffer(self, 0);
    burn_batch *batch;
    TRY(burn_links_start(self, sweeper->queued, &batch));
    batch->words_due = self->bytes / BURN_WORD_BYTES;
    TRY(burn_sweeper_write(sweeper, from, batch->expected));
    TRY(burn_plant_damage(sweeper, plant, from));
    TRY(burn_sweeper_mark(sweeper, batch));
    TRY(burn_links_copy(self, batch, host_buffer(self, batch->slot), from.start, plant));
    return burn_sweeper_submit(sweeper, batch);
}

static aw_status retire_download(burn_links *self, burn_tally *tally) {
    burn_batch *batch = burn_sweeper_oldest(&self->sweeper);
    TRY(burn_sweeper_retire(&self->sweeper));
    burn_check_on_host(host_buffer(self, batch->slot), batch->expected, batch->findings);
    burn_sweeper_tally(&self->sweeper, batch, NULL, tally);
    return AW_OK;
}

const burn_route burn_download_route = {"device-to-host", BURN_BATCHES, prepare_download,
                                        queue_download, retire_download};
