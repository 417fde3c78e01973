#include "burn/memory/plant.h"

#include "base/status.h"
#include "burn/protocol.h"
#include "burn/random.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t damaged_bytes(burn_fault kind) {
    return kind == BURN_FAULT_LOST_WRITE ? BURN_TILE_BYTES : BURN_WORD_BYTES;
}

burn_plant burn_plant_choose(burn_fault kind, uint64_t seed, size_t bytes) {
    uint64_t random = seed + (uint64_t)kind;
    size_t unit = damaged_bytes(kind), offset = burn_random(&random) % (bytes / unit) * unit;
    return (burn_plant){kind, offset, (unsigned)(burn_random(&random) % 64)};
}

burn_plant burn_plant_take(burn_plant *pending) {
    burn_plant plant = *pending;
    if (plant.kind != BURN_FAULT_COMMON) *pending = (burn_plant){0};
    return plant;
}

aw_status burn_plant_damage(burn_sweeper *sweeper, burn_plant plant, burn_span span) {
    bool is_flip = plant.kind == BURN_FAULT_FLIP || plant.kind == BURN_FAULT_COMMON;
    if (!is_flip && plant.kind != BURN_FAULT_NAN) return AW_OK;
    /* All ones is a NaN at every width. */
    uint64_t set = is_flip ? 0 : UINT64_MAX, flipped = (uint64_t)is_flip << plant.bit;
    return aw_launch(sweeper->stream, sweeper->damage, AW_SHAPE(.grid = {1}, .block = {1}),
                     AW_ARGS(span.start + (plant.offset - span.offset), set, flipped));
}

static bool was_caught(burn_plant plant, const burn_tally *tally) {
    size_t bytes = damaged_bytes(plant.kind), words = bytes / BURN_WORD_BYTES;
    if (tally->errors != words) return tally->errors > words;
    const json_t *offset = json_object_get(json_array_get(tally->evidence, 0), "offset");
    return offset && (size_t)json_integer_value(offset) - plant.offset < bytes;
}

static uint64_t bits_at(const json_t *evidence, const char *key) {
    return strtoull(burn_text_at(evidence, key), NULL, 16);
}

/* Whether the one wrong word of a pass holds just what the damage left in it. */
static bool is_as_planted(burn_plant plant, const json_t *evidence) {
    uint64_t flipped = bits_at(evidence, "expected_bits") ^ (uint64_t)1 << plant.bit;
    return bits_at(evidence, "actual_bits") ==
           (plant.kind == BURN_FAULT_NAN ? UINT64_MAX : flipped);
}

/* Whatever was wrong besides the planted error, which was caught, is the device's own doing. */
static void count_real_errors(burn_plant plant, uint64_t seed, const burn_tally *found,
                              burn_tally *real) {
    uint64_t errors = found->errors - damaged_bytes(plant.kind) / BURN_WORD_BYTES;
    if (found->errors == 1) errors = !is_as_planted(plant, json_array_get(found->evidence, 0));
    if (!errors) return;
    real->errors += errors;
    if (!real->evidence) real->evidence = json_array();
    json_t *summary = json_sprintf("a pass with a planted error (%s) had %" PRIu64 " more",
                                   burn_fault_name(plant.kind), errors);
    json_array_append_new(real->evidence, json_pack("{s:o, s:I, s:i, s:I}", "summary", summary,
                                                    "seed", (json_int_t)seed, "pass", 0,
                                                    "wrong_words", (json_int_t)errors));
}

aw_status burn_prove_checker(burn_trial *trial, void *context, burn_sweeper *sweeper, size_t bytes,
                             int *caught) {
    static const burn_fault kinds[] = {BURN_FAULT_FLIP, BURN_FAULT_NAN, BURN_FAULT_LOST_WRITE,
                                       BURN_FAULT_COMMON};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        burn_plant plant = burn_plant_choose(kinds[i], sweeper->seed, bytes);
        burn_tally tally = {.evidence = json_array()};
        aw_status status = trial(context, plant, &tally);
        bool is_proved = was_caught(plant, &tally);
        if (is_proved) count_real_errors(plant, sweeper->seed, &tally, &sweeper->proof);
        json_decref(tally.evidence);
        TRY(status);
        if (!is_proved)
            return fail(AW_ERROR_VENDOR, "the checker of patterns missed a planted error (%s)",
                        burn_fault_name(plant.kind));
        ++*caught;
    }
    return AW_OK;
}
