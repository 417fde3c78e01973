/* Arrays on the host. */
#ifndef CHOLESKY_ARRAYS_H
#define CHOLESKY_ARRAYS_H

#include "base/os/os.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/* Never NULL for being empty, and true if there was memory. A new one is zeroed, and a raw one is
 * not. Both go back by free. */
#define NEW_ARRAY(pointer, count) \
    (((pointer) = array_create((size_t)(count), sizeof *(pointer), true)) != NULL)
#define RAW_ARRAY(pointer, count) \
    (((pointer) = array_create((size_t)(count), sizeof *(pointer), false)) != NULL)

static inline void *array_create(size_t count, size_t item_bytes, bool is_zeroed) {
    enum { LARGE = 4 << 20 };
    size_t bytes;
    if (count == SIZE_MAX || __builtin_mul_overflow(count + 1, item_bytes, &bytes)) return NULL;
    void *array = is_zeroed ? calloc(1, bytes) : malloc(bytes);
    /* Most are written just once or twice, so faults on small pages would be most of their cost. */
    if (array && bytes >= LARGE) os_prefer_huge_pages(array, bytes);
    return array;
}

static inline void free_each(void *const *arrays, size_t count) {
    for (size_t i = 0; i < count; i++) free(arrays[i]);
}
#define FREE_ALL(...) free_each((void *[]){__VA_ARGS__}, COUNT_OF(((void *[]){__VA_ARGS__})))

static inline void set_to_none(int32_t *items, int64_t count) {
    memset(items, -1, (size_t)count * sizeof *items);
}

static inline int ascending(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* Most lists are short, and then a call of qsort costs more than the sorting. */
static inline void sort_ascending(int32_t *items, int64_t count) {
    enum { SHORT = 48 };
    if (count > SHORT) {
        qsort(items, (size_t)count, sizeof *items, ascending);
        return;
    }
    for (int64_t i = 1; i < count; i++) {
        int32_t moved = items[i];
        int64_t at = i;
        for (; at > 0 && items[at - 1] > moved; at--) items[at] = items[at - 1];
        items[at] = moved;
    }
}

/* How many of the ascending items are less than `value`. */
static inline int64_t count_less(const int32_t *items, int64_t count, int32_t value) {
    if (!count) return 0;
    int64_t at = 0;
    for (; count > 1; count -= count / 2) at += items[at + count / 2] < value ? count / 2 : 0;
    return at + (items[at] < value);
}

/* For sorting into buckets. Count each bucket's items in ends[bucket + 1], call this, and then
 * place each item at ends[bucket + 1]++. That leaves the buckets' starts, and the total last. */
static inline int64_t open_buckets(int64_t *ends, int64_t buckets) {
    int64_t total = 0;
    for (int64_t i = 1; i <= buckets; i++) {
        int64_t count = ends[i];
        ends[i] = total;
        total += count;
    }
    return total;
}

#endif
