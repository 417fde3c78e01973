/* Data-parallel primitives, by which an operation reads its first source from another lane. A row
 * here is 16 lanes, and a bank is 4 lanes of each row. */
#include "interpreter/vector.h"

enum { NO_LANE = -1 };

/* The columns are the modifier, and the lane that `lane` reads when the modifier's value is n. */
#define PATTERNS(X)                                                      \
    X(row_shl, lane % 16 + n < 16 ? lane + n : NO_LANE)                  \
    X(row_shr, lane % 16 >= n ? lane - n : NO_LANE)                      \
    X(row_ror, (lane & ~15) | ((lane - n) & 15))                         \
    X(row_mirror, lane ^ 15)                                             \
    X(row_half_mirror, lane ^ 7)                                         \
    X(row_bcast, n == 15 ? (lane & ~15) - 1 : lane >= 32 ? 31 : NO_LANE) \
    X(row_newbcast, (lane & ~15) | (n & 15))                             \
    X(row_share, (lane & ~15) | (n & 15))                                \
    X(row_xmask, lane ^ (n & 15))                                        \
    X(wave_shl, lane < 63 ? lane + 1 : NO_LANE)                          \
    X(wave_shr, lane - 1)                                                \
    X(wave_rol, (lane + 1) & 63)                                         \
    X(wave_ror, (lane - 1) & 63)

#define DEFINE(name, source) \
    static int name(int lane, int n UNUSED) { return source; }
PATTERNS(DEFINE)

static bool take_pattern(statement *text, dpp *self) {
#define ENTRY(name, source) {#name, name},
    static const struct {
        const char *name;
        int (*source)(int lane, int n);
    } patterns[] = {PATTERNS(ENTRY)};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (!take_modifier(text, patterns[i].name)) continue;
        int n = (int)(take_number(text, patterns[i].name, 0) & 31);
        for (int lane = 0; lane < MAX_LANES; lane++)
            self->source_lanes[lane] = (int8_t)patterns[i].source(lane, n);
        return true;
    }
    return false;
}

/* A list such as [1,0,3,2], which holds for each group of `count` lanes. */
static bool take_permutation(statement *text, const char *name, unsigned count, dpp *self) {
    const char *list = take_modifier(text, name);
    if (!list || strlen(list) != 2 * count + 1) return false;
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        unsigned chosen = (unsigned)(list[1 + 2 * (lane % count)] - '0');
        if (chosen >= count) return false;
        self->source_lanes[lane] = (int8_t)(lane - lane % count + chosen);
    }
    return true;
}

bool decode_dpp(decoding *from, dpp *pattern) {
    statement *text = &from->text;
    int64_t rows = take_number(text, "row_mask", 15), banks = take_number(text, "bank_mask", 15);
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        pattern->enabled_lanes |= (uint64_t)(rows >> lane / 16 & banks >> lane / 4 % 4 & 1) << lane;
    pattern->reads_inactive = take_number(text, "fi", 0);
    pattern->writes_without_source =
        take_modifier(text, "bound_ctrl") || take_modifier(text, "dpp8");
    return take_permutation(text, "quad_perm", 4, pattern) ||
           take_permutation(text, "dpp8", 8, pattern) || take_pattern(text, pattern);
}

uint64_t apply_dpp(const wave *self, const dpp *pattern, const row given, row moved) {
    uint64_t active = active_lanes(self), writers = active & pattern->enabled_lanes;
    for (unsigned lane = 0; lane < self->size; lane++) {
        int8_t source = pattern->source_lanes[lane];
        bool has_source = source >= 0 && (pattern->reads_inactive || active >> source & 1);
        moved[lane] = has_source ? given[source] : 0;
        if (!has_source && !pattern->writes_without_source) writers &= ~(UINT64_C(1) << lane);
    }
    return writers;
}
