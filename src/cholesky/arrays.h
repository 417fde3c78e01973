/* Arrays on the host. */
#ifndef CHOLESKY_ARRAYS_H
#define CHOLESKY_ARRAYS_H

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/* Zeroed, and never NULL for being empty. True if there was memory. */
#define NEW_ARRAY(pointer, count) \
    (((pointer) = calloc((size_t)(count) + 1, sizeof *(pointer))) != NULL)

static inline void set_to_none(int32_t *items, int64_t count) {
    memset(items, -1, (size_t)count * sizeof *items);
}

static inline int ascending(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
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
