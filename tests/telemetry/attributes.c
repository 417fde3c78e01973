/* Version 1.9 of amdgpu's gpu_metrics, which is a list of attributes. */
#include "support/check.h"

#include "telemetry/amdgpu_metrics.h"

#include <math.h>

enum { U16 = 2, U32 = 4, U64 = 6, TYPES = 8, PROCHOT = 10, RESIDENCIES = 5, MOST_IDS = 1024 };

static const int reasons[RESIDENCIES] = {AW_THROTTLE_HARDWARE, AW_THROTTLE_POWER_CAP,
                                         AW_THROTTLE_THERMAL, AW_THROTTLE_THERMAL,
                                         AW_THROTTLE_THERMAL};

typedef struct metrics {
    char bytes[4096];
    size_t size;
} metrics;

static metrics no_attributes(void) { return (metrics){{0, 0, 1, 9}, 8}; }

static void add(metrics *file, uint64_t id, uint64_t type, uint64_t length, uint64_t value) {
    static const size_t sizes[TYPES] = {1, 1, 2, 2, 4, 4, 8, 8};
    uint64_t unit = 10, key = unit << 24 | type << 20 | id << 10 | length;
    memcpy(file->bytes + file->size, &key, sizeof key);
    file->size += sizeof key;
    for (uint64_t i = 0; i < length; i++, file->size += sizes[type])
        memcpy(file->bytes + file->size, &value, sizes[type]);
    file->bytes[4]++;
}

/* From a copy of just the right size, so that a sanitizer sees a read past the end. */
static double parse(const metrics *file, throttle_history *history) {
    char *copy = malloc(MAX(file->size, 1));
    if (!copy) abort();
    memcpy(copy, file->bytes, file->size);
    double sum = amdgpu_throttle(copy, file->size, false, history);
    free(copy);
    return sum;
}

/* The residencies, among other attributes that the seed chooses. */
static metrics among_others(const uint64_t *residencies, uint64_t type, uint64_t *seed) {
    metrics file = no_attributes();
    for (uint64_t i = 0; i < RESIDENCIES; i++) {
        for (uint64_t others = next_random(seed) % 4; others; others--) {
            uint64_t id = PROCHOT + RESIDENCIES + next_random(seed) % (MOST_IDS - RESIDENCIES);
            uint64_t other_type = next_random(seed) % TYPES, length = next_random(seed) % 20;
            add(&file, id % MOST_IDS, other_type, length, next_random(seed));
        }
        add(&file, PROCHOT + i, type, 1, residencies[i]);
    }
    return file;
}

TEST(attributes_give_the_reasons_whose_residencies_grew) {
    uint64_t seed = 1;
    for (uint64_t type = U32; type <= U64; type += U64 - U32) {
        uint64_t residencies[RESIDENCIES] = {0}, step = type == U64 ? UINT64_C(1) << 32 : 1;
        throttle_history history = {0};
        for (int round = 0; round < 500; round++) {
            int wanted = 0;
            for (size_t i = 0; i < RESIDENCIES; i++) {
                if (next_random(&seed) % 4) continue;
                residencies[i] += step;
                wanted |= reasons[i];
            }
            metrics file = among_others(residencies, type, &seed);
            assert_true(parse(&file, &history) == wanted);
        }
    }
}

TEST(attributes_that_are_unreported_uncounted_or_cut_short_are_unknown) {
    throttle_history history = {0};
    metrics file = no_attributes();
    add(&file, 0, U16, 1, 80);
    add(&file, PROCHOT, U32, 1, UINT32_MAX);
    add(&file, PROCHOT + 1, U64, 1, UINT64_MAX);
    add(&file, PROCHOT + 2, U32, 0, 0);
    add(&file, PROCHOT + 3, U32, 1, 5);
    metrics uncounted = file, untyped = file;
    uncounted.bytes[4]--;
    assert_true(isnan(parse(&uncounted, &history)));
    untyped.bytes[10] = (char)0xf0; /* nothing tells where the next one starts */
    assert_true(isnan(parse(&untyped, &history)));
    for (metrics cut = file; cut.size--;) assert_true(isnan(parse(&cut, &history)));
    assert_true(parse(&file, &history) == AW_THROTTLE_THERMAL);
}

TEST(attributes_of_a_damaged_file_give_reasons_only_once) {
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        metrics file = among_others((uint64_t[]){1, 2, 3, 4, 5}, U32, &seed);
        for (uint64_t damage = next_random(&seed) % 8; damage; damage--) {
            size_t place = 4 + next_random(&seed) % (file.size - 4);
            file.bytes[place] = (char)next_random(&seed);
        }
        if (round % 2) file.size = next_random(&seed) % file.size;
        throttle_history history = {0};
        double first = parse(&file, &history), second = parse(&file, &history);
        assert_true(isnan(first) ? isnan(second) : first >= 0 && first <= 7 && second == 0);
    }
}
