#include "solve/byte_source.h"

#include <stdio.h>
#include <unistd.h>

#ifdef HAVE_ZLIB
#include <zlib.h>

const bool can_unpack_gzip = true;

/* zlib passes on what is not gzipped as it is. */
byte_source *byte_source_open(int descriptor) {
    gzFile file = gzdopen(descriptor, "rb");
    if (!file) return close(descriptor), NULL;
    gzbuffer(file, 1 << 17);
    return (byte_source *)file;
}

void byte_source_close(byte_source *self) { gzclose((gzFile)self); }

source_state byte_source_read(byte_source *self, char *to, unsigned capacity, size_t *count) {
    int result = gzread((gzFile)self, to, capacity), error = Z_OK;
    *count = result > 0 ? (size_t)result : 0;
    if (result <= 0) gzerror((gzFile)self, &error);
    switch (error) {
    case Z_OK: return SOURCE_OK;
    case Z_ERRNO: return SOURCE_UNREADABLE;
    case Z_MEM_ERROR: return SOURCE_OUT_OF_MEMORY;
    case Z_BUF_ERROR: return SOURCE_CUT_OFF;
    default: return SOURCE_DAMAGED;
    }
}
#else
const bool can_unpack_gzip = false;

byte_source *byte_source_open(int descriptor) {
    FILE *file = fdopen(descriptor, "rb");
    if (!file) close(descriptor);
    return (byte_source *)file;
}

void byte_source_close(byte_source *self) { fclose((FILE *)self); }

source_state byte_source_read(byte_source *self, char *to, unsigned capacity, size_t *count) {
    *count = fread(to, 1, capacity, (FILE *)self);
    return ferror((FILE *)self) ? SOURCE_UNREADABLE : SOURCE_OK;
}
#endif
