/* The bytes of a vector, a matrix, a batch or a pitched copy, without the gaps between them. */
#ifndef BASE_REGION_H
#define BASE_REGION_H

#include "base/common.h"

typedef struct repeat {
    size_t count, pitch; /* how many times, where 0 means once, and how many bytes apart */
} repeat;

/* A run of `width` bytes, repeated to make a slice, which is repeated in turn. */
typedef struct region {
    const void *start;
    size_t width;
    repeat runs, slices;
} region;

/* From the first byte to the last; SIZE_MAX if that is too many to count. */
size_t region_extent(const region *self);

/* Whether they share a byte. Blocks of one matrix that only interleave do not. */
bool regions_overlap(const region *a, const region *b);

/* Whether two of its slices share a byte. */
bool region_slices_overlap(const region *self);

#endif
