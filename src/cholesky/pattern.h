/* The caller's pattern, checked and copied. */
#ifndef CHOLESKY_PATTERN_H
#define CHOLESKY_PATTERN_H

#include "base/status.h"
#include "cholesky/safeguards.cuh"

#include <anywarp/cholesky.h>

enum { MOST_ROWS = 2000000000 }; /* so that a row and a tile past it fit in 32 bits */

/* A line is a block row, or if is_by_columns a block column. */
typedef struct pattern {
    int32_t size;
    int32_t *first_rows; /* size + 1 */
    bool is_by_columns, reads_one_triangle;

    int64_t *starts;       /* size + 1 */
    int32_t *indices;      /* for each entry */
    bool *is_ignored;      /* for each entry: it is above the diagonal, and its mirror is listed */
    int64_t *value_starts; /* size + 1: where each line's values begin */

    int64_t mirror_count; /* pairs of values to compare */

    int32_t *sorted; /* the indices with each line's ascending; perhaps the same array */
    /* Which entries are read, and so whether one half of the lines has every edge of the graph. */
    bool reads_lower_indices, reads_higher_indices; /* than their line's */
    bool ignores_any;
} pattern;

/* `self` is to be freed whatever the outcome. */
aw_status pattern_read(const aw_pattern *given, size_t threads, pattern *self);
void pattern_free(pattern *self);

/* Where `index` is among the line's sorted indices, or -1. */
int64_t pattern_find(const pattern *self, int32_t line, int32_t index);

/* elements.c. Each list has the order of the values. */
void pattern_list_elements(const pattern *self, value_element *elements);
int64_t pattern_count_mirrors(const pattern *self);
aw_status pattern_list_mirrors(const pattern *self, size_t threads, mirror_pair *pairs);

static inline int64_t pattern_value_count(const pattern *self) {
    return self->value_starts[self->size];
}

static inline int32_t block_size(const pattern *self, int32_t block) {
    return self->first_rows[block + 1] - self->first_rows[block];
}

/* An entry of the pattern: a block of values. */
typedef struct entry_block {
    int32_t first_row, first_column, height, width;
} entry_block;

static inline entry_block block_of_entry(const pattern *self, int32_t line, int64_t entry) {
    int32_t index = self->indices[entry];
    int32_t i = self->is_by_columns ? index : line, j = self->is_by_columns ? line : index;
    return (entry_block){self->first_rows[i], self->first_rows[j], block_size(self, i),
                         block_size(self, j)};
}

#endif
