/* Hands out aligned pieces of one allocation. With a NULL base it only adds up their sizes. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/common.h"

enum { ARENA_ALIGNMENT = 256 };

typedef struct arena {
    char *base;
    size_t used;
} arena;

static inline void *arena_take(arena *self, int64_t count, size_t item_bytes) {
    void *taken = self->base ? self->base + self->used : NULL;
    size_t bytes;
    /* A size that overflows becomes one that no allocation grants. */
    if (__builtin_mul_overflow((size_t)count, item_bytes, &bytes) || bytes > SIZE_MAX / 4 ||
        self->used > SIZE_MAX / 4)
        self->used = SIZE_MAX / 2;
    else
        self->used += round_up(bytes, ARENA_ALIGNMENT);
    return taken;
}

#endif
