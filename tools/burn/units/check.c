/* Judging a pass, naming the multiprocessor that went wrong, and counting those reached. */
#include "burn/units/units.h"

#include "base/common.h"

#include <inttypes.h>
#include <string.h>

typedef struct mistake {
    uint32_t block, thread;
    uint64_t expected, actual;
    const char *relation;
    const burn_outlier *outlier; /* or NULL, if it is the thread's answer that is wrong */
} mistake;

typedef struct answer_key {
    uint64_t of_host[BURN_THREADS], of_most_blocks[BURN_THREADS];
} answer_key;

/* Boyer and Moore's vote, for each thread. */
static void find_majority(const burn_block_result *results, size_t blocks, uint64_t *answers) {
    size_t leads[BURN_THREADS] = {0};
    for (const burn_block_result *result = results; result < results + blocks; result++)
        for (size_t i = 0; i < BURN_THREADS; i++) {
            if (!leads[i]) answers[i] = result->answers[i];
            leads[i] = answers[i] == result->answers[i] ? leads[i] + 1 : leads[i] - 1;
        }
}

static bool differs(const uint64_t *answers, const uint64_t *expected, const char *relation,
                    mistake *found) {
    for (uint32_t i = 0; i < BURN_THREADS; i++) {
        if (answers[i] == expected[i]) continue;
        *found = (mistake){found->block, i, expected[i], answers[i], relation, NULL};
        return true;
    }
    return false;
}

/* With the special functions the blocks must agree with each other, and the one that was traced
 * with the host as well. */
static bool is_wrong(const burn_units *self, const burn_unit_pass *pass, const answer_key *key,
                     mistake *found) {
    const uint64_t *answers = pass->memory->results[found->block].answers;
    if (self->model.unit == BURN_SPECIAL) {
        if (differs(answers, key->of_most_blocks, "where most blocks gave", found)) return true;
        if (found->block != pass->tracing_block) return false;
    }
    const burn_outlier *outlier = &self->model.outlier;
    if (!outlier->function) return differs(answers, key->of_host, "instead of", found);
    *found = (mistake){found->block,         outlier->thread, outlier->expected_bits,
                       outlier->actual_bits, "too far from",  outlier};
    return true;
}

static json_t *summarize(const burn_units *self, const mistake *found, uint64_t multiprocessor,
                         const char *expected, const char *actual) {
    char place[32] = "", subject[48] = "";
    bool is_amd = aw_device_describe(self->device)->backend == AW_BACKEND_HIP;
    if (multiprocessor < BURN_NOWHERE)
        snprintf(place, sizeof place, "on %s %" PRIu64 ", ", is_amd ? "CU" : "SM", multiprocessor);
    if (found->outlier)
        snprintf(subject, sizeof subject, " for %s(%.9g),", found->outlier->function,
                 (double)found->outlier->argument);
    return json_sprintf("%sthread %" PRIu32 " of block %" PRIu32 " gave %s%s %s %s", place,
                        found->thread, found->block, actual, subject, found->relation, expected);
}

static void add_evidence(const burn_units *self, const mistake *found, uint64_t multiprocessor,
                         uint64_t wrong_blocks, burn_tally *tally) {
    if (!tally->evidence || json_array_size(tally->evidence) >= BURN_MAX_EVIDENCE) return;
    int digits = found->outlier ? 8 : 16;
    char expected[20], actual[20];
    snprintf(expected, sizeof expected, "0x%0*" PRIx64, digits, found->expected);
    snprintf(actual, sizeof actual, "0x%0*" PRIx64, digits, found->actual);
    json_array_append_new(
        tally->evidence,
        json_pack("{s:o, s:I, s:I, s:I, s:I, s:I, s:o?, s:s, s:s}", "summary",
                  summarize(self, found, multiprocessor, expected, actual), "seed",
                  (json_int_t)self->seed, "pass", (json_int_t)tally->passes, "wrong_blocks",
                  (json_int_t)wrong_blocks, "block", (json_int_t)found->block, "thread",
                  (json_int_t)found->thread, "multiprocessor",
                  multiprocessor < BURN_NOWHERE ? json_integer((json_int_t)multiprocessor) : NULL,
                  "expected_bits", expected, "actual_bits", actual));
}

void burn_units_check(burn_units *units, const burn_unit_pass *pass, burn_tally *tally) {
    const burn_block_result *results = pass->memory->results;
    answer_key key = {0};
    memcpy(key.of_host, pass->memory->starts, sizeof key.of_host);
    units->model.trace = burn_units_trace(units, pass->memory);
    burn_model_run(&units->model, key.of_host);
    for (size_t i = 0; i < BURN_THREADS; i++) key.of_host[i] *= pass->repeats;
    if (units->model.unit == BURN_SPECIAL)
        find_majority(results, units->blocks, key.of_most_blocks);

    burn_unit_history *history = burn_units_history(units);
    mistake first = {0};
    uint64_t wrong_blocks = 0;
    for (uint32_t block = 0; block < units->blocks; block++) {
        mistake found = {.block = block};
        bool has_mistake = is_wrong(units, pass, &key, &found);
        if (has_mistake && !wrong_blocks++) first = found;
        uint64_t multiprocessor = results[block].multiprocessor;
        if (multiprocessor >= BURN_NOWHERE) continue;
        history->was_reached[multiprocessor] = true;
        history->was_wrong[multiprocessor] |= has_mistake;
    }
    tally->passes++;
    tally->checked += (uint64_t)units->blocks * BURN_THREADS;
    tally->errors += wrong_blocks;
    if (wrong_blocks)
        add_evidence(units, &first, results[first.block].multiprocessor, wrong_blocks, tally);
}

/* Either run may be the wrong one, so no multiprocessor is named. */
void burn_units_compare(const burn_units *units, burn_tally *tally) {
    const burn_block_result *one = units->passes[0].memory->results;
    const burn_block_result *other = units->passes[1].memory->results;
    mistake first = {0};
    uint64_t wrong_blocks = 0;
    for (uint32_t block = 0; block < units->blocks; block++) {
        mistake found = {.block = block};
        if (differs(one[block].answers, other[block].answers, "where another run gave", &found) &&
            !wrong_blocks++)
            first = found;
    }
    tally->errors += wrong_blocks;
    if (wrong_blocks) add_evidence(units, &first, BURN_NOWHERE, wrong_blocks, tally);
}

json_t *burn_units_details(burn_units *units) {
    const burn_unit_history *history = burn_units_history(units);
    int all = aw_device_describe(units->device)->multiprocessors, reached = 0;
    json_t *wrong = json_array();
    for (int i = 0; i < BURN_NOWHERE; i++) {
        reached += history->was_reached[i];
        if (history->was_wrong[i]) json_array_append_new(wrong, json_integer(i));
    }
    bool falls_short = units->model.hardware.has_proven_numbers && reached < all;
    return json_pack(
        "{s:i, s:o?, s:o, s:o?}", "multiprocessors", all, "multiprocessors_covered",
        reached ? json_integer(reached) : NULL, "multiprocessors_with_errors", wrong, "shortfall",
        falls_short ? json_sprintf("it reached only %d of %d multiprocessors", reached, all)
                    : NULL);
}
