#include "burn/matrix/arithmetic.h"

#include "base/common.h"

#include <string.h>

enum {
    TF32 = 1 << AW_FORMAT_TF32,
    FP16 = 1 << AW_FORMAT_FP16,
    BF16 = 1 << AW_FORMAT_BF16,
    FP8 = 1 << AW_FORMAT_FP8,
};

/* A format is listed once a card, or a published bit-exact model of one, has given exact answers.
 * In RDNA 3's WMMA and DOT2, a term whose sign opposes the sum's is off by one in the last place
 * that the adder keeps, so even small whole numbers of mixed signs do not add exactly. */
static const struct chip {
    const char *arch; /* or the start of a family's names */
    int formats;
    burn_arithmetic arithmetic;
} chips[] = {
    {"sm_70", FP16, BURN_EXACT},
    {"sm_75", FP16, BURN_EXACT},
    {"sm_8", FP16, BURN_EXACT},
    {"sm_90", TF32 | FP16 | BF16 | FP8, BURN_EXACT},
    {"sm_100", FP8, BURN_EXACT},
    {"sm_120", FP8, BURN_EXACT},
    {"gfx942", TF32 | FP16 | BF16, BURN_EXACT},
    {"gfx110", FP16 | BF16, BURN_EXACT_IF_POSITIVE},
    {"gfx115", FP16 | BF16, BURN_EXACT_IF_POSITIVE},
    {"gfx120", FP16 | BF16, BURN_EXACT},
};

burn_arithmetic burn_arithmetic_of(const aw_device_info *device, aw_format format) {
    int bit = 1 << format;
    if (device->backend == AW_BACKEND_CPU || !(bit & (TF32 | FP16 | BF16 | FP8))) return BURN_EXACT;
    for (const struct chip *chip = chips; chip < chips + COUNT_OF(chips); chip++)
        if (chip->formats & bit && !strncmp(device->arch, chip->arch, strlen(chip->arch)))
            return chip->arithmetic;
    return BURN_ARITHMETIC_UNKNOWN;
}
