/* The bytes of a file or of standard input, unpacked if they are gzipped and the build has zlib. */
#ifndef TOOLS_SOLVE_BYTE_SOURCE_H
#define TOOLS_SOLVE_BYTE_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct byte_source byte_source;

typedef enum source_state {
    SOURCE_OK,
    SOURCE_UNREADABLE, /* errno says why */
    SOURCE_OUT_OF_MEMORY,
    SOURCE_CUT_OFF,
    SOURCE_DAMAGED,
} source_state;

extern const bool can_unpack_gzip;

/* It takes over the descriptor. NULL if there is no memory. */
byte_source *byte_source_open(int descriptor);
void byte_source_close(byte_source *self);

/* `count` is 0 at the end. A stream that is cut off first gives what it has. */
source_state byte_source_read(byte_source *self, char *to, unsigned capacity, size_t *count);

#endif
