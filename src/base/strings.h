/* A list of strings that owns them. Like a buffer, it remembers running out of memory. */
#ifndef BASE_STRINGS_H
#define BASE_STRINGS_H

#include "base/buffer.h"

typedef struct strings {
    char **items; /* with a NULL after the end, unless there are none */
    size_t count;
    bool failed;
} strings;

void strings_add(strings *self, const char *format, ...) PRINTF_LIKE(2);
void strings_take(strings *self, buffer *text); /* leaves the buffer empty */
void strings_free(strings *self);

static inline const char *const *strings_list(const strings *self) {
    return (const char *const *)self->items;
}

#endif
