/* Images in a file. docs/internals/formats.md gives the format, which cannot change. */
#ifndef COMPILE_BUNDLE_H
#define COMPILE_BUNDLE_H

#include "base/buffer.h"
#include "compile/image.h"

enum { BUNDLE_MAX_BYTES = 1 << 30, BUNDLE_MAX_IMAGES = 256 };

typedef struct bundle {
    image *images;
    size_t count;
} bundle;

aw_status bundle_write(const image *images, size_t count, buffer *bytes);

/* Whether it starts like one. */
bool is_bundle(const void *bytes, size_t size);

/* What the header of one says that it has, the header included. */
size_t bundle_size(const char *bytes);

/* `opened` is empty after a failure. */
aw_status bundle_read(const void *bytes, size_t size, bundle *opened);
void bundle_free(bundle *opened);

#endif
