/* Working with programs that were built for another release. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#include "base/status.h"

/* Copies a caller's option struct, which may be of an older or a newer release, into ours.
 * `last` is the last field that the struct had when it was first released. */
#define READ_OPTIONS(to, from, last)                                                             \
    read_options(to, sizeof *(to), from, offsetof(__typeof__(*(to)), last) + sizeof((to)->last), \
                 __func__)
aw_status read_options(void *to, size_t size, const void *from, size_t first_size,
                       const char *caller);

#endif
