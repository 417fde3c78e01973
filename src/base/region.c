#include "base/region.h"

size_t region_extent(const region *self) {
    if (self->width == 0) return 0;
    const repeat levels[] = {self->runs, self->slices};
    size_t extent = self->width, more;
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (__builtin_mul_overflow(MAX(levels[i].count, 1) - 1, levels[i].pitch, &more) ||
            __builtin_add_overflow(extent, more, &extent))
            return SIZE_MAX;
    return extent;
}

/* Sums of pitch x index, with each index from 0 to its last. The longest pitch comes first. */
typedef struct terms {
    struct term {
        int64_t pitch, last;
    } items[4];
    size_t count;
} terms;

/* Terms with one pitch become one, which is why blocks of one matrix take no search. */
static void add_term(terms *sum, repeat added) {
    if (added.count <= 1 || added.pitch == 0) return;
    struct term term = {(int64_t)added.pitch, (int64_t)added.count - 1};
    for (size_t i = 0; i < sum->count; i++) {
        if (sum->items[i].pitch != term.pitch) continue;
        sum->items[i].last += term.last;
        return;
    }
    size_t at = sum->count++;
    for (; at > 0 && sum->items[at - 1].pitch < term.pitch; at--)
        sum->items[at] = sum->items[at - 1];
    sum->items[at] = term;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Whether the terms from `first` on can add up to something from `low` to `high`. */
// NOLINTNEXTLINE(misc-no-recursion): once for each of four terms
static bool can_sum_to(const terms *sum, size_t first, int64_t low, int64_t high) {
    if (high < 0) return false;
    if (low <= 0) return true;
    if (first == sum->count) return false;
    struct term term = sum->items[first];
    int64_t most_of_rest = 0, divisor = term.pitch;
    for (size_t i = first + 1; i < sum->count; i++) {
        most_of_rest += sum->items[i].pitch * sum->items[i].last;
        divisor = common_divisor(divisor, sum->items[i].pitch);
    }
    if (high / divisor * divisor < low) return false;
    int64_t lowest = low > most_of_rest ? (low - most_of_rest - 1) / term.pitch + 1 : 0;
    for (int64_t i = MIN(term.last, high / term.pitch); i >= lowest; i--)
        if (can_sum_to(sum, first + 1, low - i * term.pitch, high - i * term.pitch)) return true;
    return false;
}

bool regions_overlap(const region *a, const region *b) {
    size_t a_extent = region_extent(a), b_extent = region_extent(b);
    uintptr_t b_after_a = (uintptr_t)b->start - (uintptr_t)a->start;
    if (!a_extent || !b_extent || (b_after_a >= a_extent && 0 - b_after_a >= b_extent))
        return false;
    if ((a_extent | b_extent) >> 60) return true; /* no memory is that large */

    /* Counting b's runs back from its last makes every term positive. Two runs then share a byte
     * if a's offset and b's add up to nearly the distance from a's start to b's last run. */
    terms sum = {0};
    add_term(&sum, a->runs);
    add_term(&sum, a->slices);
    add_term(&sum, b->runs);
    add_term(&sum, b->slices);
    int64_t distance = (int64_t)(b_after_a + b_extent - b->width);
    return can_sum_to(&sum, 0, distance - (int64_t)a->width + 1, distance + (int64_t)b->width - 1);
}

bool region_slices_overlap(const region *self) {
    if (self->slices.count <= 1) return false;
    region first = *self, others = *self;
    /* Only the distance between them matters, and `start` may be NULL. */
    first.start = NULL;
    first.slices.count = 1;
    others.start = (const void *)(uintptr_t)self->slices.pitch;
    others.slices.count--;
    return regions_overlap(&first, &others);
}
