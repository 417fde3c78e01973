#include "telemetry/amdgpu_metrics.h"

#include <anywarp/sensors.h>

#include <math.h>
#include <stdatomic.h>
#include <string.h>

typedef struct throttlers {
    size_t count;
    int reasons[MAX_RESIDENCIES];
} throttlers;

/* PROCHOT, package power, and the temperatures of the socket, the regulators and the HBM. */
static const throttlers instinct = {5,
                                    {AW_THROTTLE_HARDWARE, AW_THROTTLE_POWER_CAP,
                                     AW_THROTTLE_THERMAL, AW_THROTTLE_THERMAL,
                                     AW_THROTTLE_THERMAL}};

/* PROCHOT, three limits on power, and the temperatures of the cores, the GPU and the SoC. */
static const throttlers apu = {7,
                               {AW_THROTTLE_HARDWARE, AW_THROTTLE_POWER_CAP, AW_THROTTLE_POWER_CAP,
                                AW_THROTTLE_POWER_CAP, AW_THROTTLE_THERMAL, AW_THROTTLE_THERMAL,
                                AW_THROTTLE_THERMAL}};

/* From Linux's kgd_pp_interface.h. Version 1.9 has no fixed layout, and the others that are missing
 * have only bits that differ from chip to chip. */
static const struct layout {
    int format, first_revision, last_revision;
    size_t offset;
    const throttlers *residencies; /* of 32 bits each; NULL for a chip-independent mask */
} layouts[] = {
    {1, 3, 3, 112, NULL}, {1, 6, 6, 36, &instinct}, {1, 7, 8, 44, &instinct},
    {2, 2, 4, 120, NULL}, {3, 0, 0, 228, &apu},
};

/* The header is a 16-bit size, the format and the revision. */
enum { HEADER_BYTES = 4 };

/* The driver fills what a chip does not report with ones. */
#define UNREPORTED UINT64_MAX

#define BITS(first, last) ((UINT64_C(2) << (last)) - (UINT64_C(1) << (first)))

/* The bits are SMU_THROTTLER_* in Linux's amdgpu_smu.h. */
static double reasons_in_mask(const char *field, bool is_hotspot_hot) {
    const uint64_t power_and_current = BITS(0, 31), temperatures = BITS(32, 43),
                   hotspot = BITS(36, 36), board_signals = BITS(44, 47);
    uint64_t mask;
    memcpy(&mask, field, sizeof mask);
    if (mask == UNREPORTED) return NAN;
    if (!is_hotspot_hot) mask &= ~hotspot;
    int sum = 0;
    if (mask & power_and_current) sum |= AW_THROTTLE_POWER_CAP;
    if (mask & temperatures) sum |= AW_THROTTLE_THERMAL;
    if (mask & board_signals) sum |= AW_THROTTLE_HARDWARE;
    return sum;
}

static uint64_t read_counter(const char *field, size_t bytes) {
    uint64_t value = 0;
    memcpy(&value, field, bytes);
    return value == BITS(0, 8 * bytes - 1) ? UNREPORTED : value;
}

static double reasons_that_grew(const throttlers *chip, const uint64_t *now,
                                throttle_history *history) {
    int sum = 0;
    bool is_known = false;
    for (size_t i = 0; i < chip->count; i++) {
        if (now[i] == UNREPORTED) continue;
        is_known = true;
        if (atomic_exchange(&history->residencies[i], now[i]) < now[i]) sum |= chip->reasons[i];
    }
    return is_known ? (double)sum : NAN;
}

static double reasons_in_residencies(const throttlers *chip, const char *field,
                                     throttle_history *history) {
    uint64_t now[MAX_RESIDENCIES];
    for (size_t i = 0; i < chip->count; i++)
        now[i] = read_counter(field + i * sizeof(uint32_t), sizeof(uint32_t));
    return reasons_that_grew(chip, now, history);
}

/* After the header, version 1.9 has a 32-bit count of attributes, and then the attributes with no
 * padding. Each is a 64-bit key and an array of values. The key has the array's length in bits 0-9,
 * the id in 10-19 and the type in 20-23. The types are u8, s8, u16 and so on up to s64: a residency
 * has 32 bits in some kernels and 64 in others. */
static double reasons_in_attributes(const char *metrics, size_t size, throttle_history *history) {
    enum { PROCHOT_ID = 10, TYPE_COUNT = 8 }; /* the other residencies' ids follow in order */
    uint32_t count;
    size_t at = HEADER_BYTES + sizeof count;
    if (size < at) return NAN;
    memcpy(&count, metrics + HEADER_BYTES, sizeof count);
    uint64_t now[MAX_RESIDENCIES];
    for (size_t i = 0; i < COUNT_OF(now); i++) now[i] = UNREPORTED;
    for (uint64_t key; count && size - at >= sizeof key; count--) {
        memcpy(&key, metrics + at, sizeof key);
        at += sizeof key;
        size_t length = key & 0x3ff, id = key >> 10 & 0x3ff, type = key >> 20 & 0xf;
        size_t bytes = (size_t)1 << type / 2;
        if (type >= TYPE_COUNT || size - at < length * bytes) break;
        if (length && id >= PROCHOT_ID && id < PROCHOT_ID + instinct.count)
            now[id - PROCHOT_ID] = read_counter(metrics + at, bytes);
        at += length * bytes;
    }
    return reasons_that_grew(&instinct, now, history);
}

double amdgpu_throttle(const char *metrics, size_t size, bool is_hotspot_hot,
                       throttle_history *history) {
    if (!metrics || size < HEADER_BYTES) return NAN;
    int format = (unsigned char)metrics[2], revision = (unsigned char)metrics[3];
    if (format == 1 && revision == 9) return reasons_in_attributes(metrics, size, history);
    for (const struct layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        const throttlers *chip = layout->residencies;
        size_t field_size = chip ? chip->count * sizeof(uint32_t) : sizeof(uint64_t);
        if (format != layout->format || revision < layout->first_revision ||
            revision > layout->last_revision || size < layout->offset + field_size)
            continue;
        const char *field = metrics + layout->offset;
        return chip ? reasons_in_residencies(chip, field, history)
                    : reasons_in_mask(field, is_hotspot_hot);
    }
    return NAN;
}
