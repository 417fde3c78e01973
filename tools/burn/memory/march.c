#include "burn/memory/march.h"

#include "base/common.h"
#include "base/os/os.h"
#include "burn/clock.h"

/* Long beside the gap between batches and the host's delays, and short beside a pause in the load.
 */
static const double BATCH_SECONDS = 0.008;

static size_t smallest_batch(const burn_march *self) {
    return aw_device_describe(self->sweeper.device)->backend == AW_BACKEND_CPU ? 4 << 20
                                                                               : 256 << 20;
}

void burn_march_restart(burn_march *march) {
    march->first_pattern = round_up(march->first_pattern + march->sweep + (march->offset != 0),
                                    BURN_PATTERNS_IN_A_ROUND);
    march->sweep = march->offset = 0;
    march->plant = (burn_plant){0};
    march->batch_bytes = MAX(march->batch_bytes, smallest_batch(march));
}

static burn_pattern written_by(const burn_march *self, uint64_t sweep) {
    return burn_pattern_at(self->sweeper.seed, self->first_pattern + sweep);
}

/* A write is lost by putting back the pattern that came before it. */
static aw_status plant_error(burn_march *self) {
    burn_plant plant = burn_plant_take(&self->plant);
    burn_span span = burn_pieces_from(&self->pieces, plant.offset);
    if (plant.kind != BURN_FAULT_LOST_WRITE) return burn_plant_damage(&self->sweeper, plant, span);
    return burn_sweeper_write(&self->sweeper, burn_span_part(span, 0, BURN_TILE_BYTES),
                              written_by(self, self->sweep - 2));
}

static aw_status queue_batch(burn_march *self) {
    burn_sweeper *sweeper = &self->sweeper;
    bool is_pass = self->sweep > 0;
    burn_pattern next = written_by(self, self->sweep);
    size_t end = MIN(self->offset + self->batch_bytes, self->pieces.bytes);
    if (is_pass && self->offset == 0) TRY(plant_error(self));

    burn_batch *batch;
    TRY(burn_sweeper_start(sweeper, written_by(self, self->sweep - 1), &batch));
    batch->bytes = (is_pass ? 2 : 1) * (double)(end - self->offset);
    batch->ends_pass = is_pass && end == self->pieces.bytes;
    TRY(burn_sweeper_mark(sweeper, batch));
    while (self->offset < end) {
        burn_span span = burn_pieces_from(&self->pieces, self->offset);
        span.bytes = MIN(span.bytes, end - self->offset);
        TRY(is_pass ? burn_sweeper_replace(sweeper, batch, span, next)
                    : burn_sweeper_write(sweeper, span, next));
        self->offset += span.bytes;
    }
    if (end == self->pieces.bytes) self->sweep++, self->offset = 0;
    TRY(burn_sweeper_mark(sweeper, batch));
    return burn_sweeper_submit(sweeper, batch);
}

/* Powers of two keep the launches whole pieces, and one odd timing moves the size only a step. */
static void resize_batches(burn_march *self, double bytes_per_second) {
    double seconds = 2 * (double)self->batch_bytes / bytes_per_second;
    if (seconds < BATCH_SECONDS / 2 && self->batch_bytes < self->pieces.bytes)
        self->batch_bytes *= 2;
    else if (seconds > 2 * BATCH_SECONDS && self->batch_bytes > smallest_batch(self))
        self->batch_bytes /= 2;
}

static aw_status retire_batch(burn_march *self, burn_tally *tally) {
    const burn_batch *batch = burn_sweeper_oldest(&self->sweeper);
    TRY(burn_sweeper_retire(&self->sweeper));
    burn_sweeper_tally(&self->sweeper, batch, NULL, tally);
    double seconds = batch->leg_seconds[0];
    if (batch->words_due) self->pass_bytes += batch->bytes, self->pass_seconds += seconds;
    if (seconds > 0) resize_batches(self, batch->bytes / seconds);
    return AW_OK;
}

aw_status burn_march_step(burn_march *march, burn_tally *tally) {
    if (burn_sweeper_backlog(&march->sweeper) == BURN_BATCHES) TRY(retire_batch(march, tally));
    return queue_batch(march);
}

aw_status burn_march_drain(burn_march *march, burn_tally *tally) {
    while (burn_sweeper_backlog(&march->sweeper)) TRY(retire_batch(march, tally));
    return AW_OK;
}

aw_status burn_march_finish(burn_march *march, uint64_t passes, double seconds, burn_tally *tally) {
    double end = burn_awake_seconds() + seconds;
    while (march->sweep <= passes && burn_awake_seconds() < end && !os_stop_requested())
        TRY(burn_march_step(march, tally));
    return burn_march_drain(march, tally);
}
