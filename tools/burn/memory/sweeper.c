#include "burn/memory/sweeper.h"

#include "base/common.h"
#include "base/os/os.h"

#include <string.h>

extern const aw_compile_options burn_sweep_module;

static aw_status create_events(aw_device *device, burn_batch *batch) {
    for (size_t i = 0; i < COUNT_OF(batch->marks); i++)
        TRY(aw_event_create(device, NULL, &batch->marks[i]));
    return aw_event_create(device, AW_EVENT_OPTIONS(.flags = AW_EVENT_NO_TIMING | AW_EVENT_SLEEP),
                           &batch->done);
}

aw_status burn_sweeper_open(burn_sweeper *sweeper, aw_device *device, uint64_t seed) {
    *sweeper = (burn_sweeper){.device = device, .seed = seed};
    TRY(aw_stream_create(device, NULL, &sweeper->stream));
    TRY(aw_module_compile(device, &burn_sweep_module, &sweeper->module));
    TRY(aw_module_kernel(sweeper->module, "write_pattern", &sweeper->write));
    TRY(aw_module_kernel(sweeper->module, "replace_pattern", &sweeper->replace));
    TRY(aw_module_kernel(sweeper->module, "damage", &sweeper->damage));
    TRY(aw_alloc(device, AW_MEMORY_DEVICE, sizeof(burn_findings), &sweeper->on_device));
    TRY(aw_alloc(device, AW_MEMORY_PINNED, BURN_BATCHES * sizeof(burn_findings),
                 &sweeper->on_host));
    for (size_t i = 0; i < BURN_BATCHES; i++) {
        sweeper->batches[i] = (burn_batch){.slot = i, .findings = &sweeper->on_host[i]};
        TRY(create_events(device, &sweeper->batches[i]));
    }
    return AW_OK;
}

void burn_sweeper_close(burn_sweeper *sweeper) {
    json_decref(sweeper->proof.evidence);
    aw_free(sweeper->device, sweeper->on_device);
    aw_free(sweeper->device, sweeper->on_host);
    for (burn_batch *batch = sweeper->batches; batch < sweeper->batches + BURN_BATCHES; batch++) {
        for (size_t i = 0; i < COUNT_OF(batch->marks); i++) aw_event_destroy(batch->marks[i]);
        aw_event_destroy(batch->done);
    }
    aw_module_destroy(sweeper->module);
    aw_stream_destroy(sweeper->stream);
}

aw_status burn_sweeper_start(burn_sweeper *sweeper, burn_pattern expected, burn_batch **batch) {
    if (!burn_sweeper_backlog(sweeper)) sweeper->tallied_until = os_seconds();
    burn_batch *next = *batch = &sweeper->batches[sweeper->queued % BURN_BATCHES];
    next->expected = expected;
    next->words_due = next->mark_count = 0;
    next->bytes = 0;
    next->ends_pass = false;
    /* Or else a lost copy would leave an earlier batch's clean findings here. */
    memset(next->findings, 0, sizeof *next->findings);
    return aw_fill_async(sweeper->stream, sweeper->on_device, &(uint32_t){0}, sizeof(uint32_t),
                         sizeof(burn_findings) / sizeof(uint32_t));
}

aw_status burn_sweeper_submit(burn_sweeper *sweeper, burn_batch *batch) {
    TRY(aw_copy_async(sweeper->stream, batch->findings, sweeper->on_device, sizeof(burn_findings)));
    TRY(aw_event_record(batch->done, sweeper->stream));
    sweeper->queued++;
    return AW_OK;
}

aw_status burn_sweeper_mark(burn_sweeper *sweeper, burn_batch *batch) {
    return aw_event_record(batch->marks[batch->mark_count++], sweeper->stream);
}

static aw_status launch_over(burn_sweeper *self, burn_span span, aw_kernel *kernel,
                             const aw_arg *args) {
    return aw_launch(self->stream, kernel,
                     AW_SHAPE(.grid = {span.bytes / BURN_TILE_BYTES}, .block = {BURN_TILE_THREADS}),
                     args);
}

aw_status burn_sweeper_write(burn_sweeper *sweeper, burn_span span, burn_pattern pattern) {
    uint64_t first = span.offset / BURN_WORD_BYTES;
    return launch_over(sweeper, span, sweeper->write, AW_ARGS(span.start, first, pattern));
}

aw_status burn_sweeper_replace(burn_sweeper *sweeper, burn_batch *batch, burn_span span,
                               burn_pattern next) {
    uint64_t first = span.offset / BURN_WORD_BYTES;
    batch->words_due += span.bytes / BURN_WORD_BYTES;
    return launch_over(sweeper, span, sweeper->replace,
                       AW_ARGS(span.start, first, batch->expected, next, sweeper->on_device));
}

aw_status burn_sweeper_retire(burn_sweeper *sweeper) {
    burn_batch *batch = burn_sweeper_oldest(sweeper);
    sweeper->retired++;
    TRY(aw_event_wait(batch->done));
    for (size_t leg = 0; leg < BURN_MAX_LEGS; leg++) {
        double milliseconds = 0;
        if (leg + 1 < batch->mark_count)
            TRY(aw_event_elapsed(batch->marks[leg], batch->marks[leg + 1], &milliseconds));
        batch->leg_seconds[leg] = milliseconds / 1000;
    }
    return AW_OK;
}
