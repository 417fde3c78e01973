/* Finding what an #include names, among headers in memory or on the disk. The library reads no file
 * for a kernel, so its callers gather those here. It keeps no state, and sets no last error. */
#ifndef BASE_SOURCES_H
#define BASE_SOURCES_H

#include "base/os/file_id.h"
#include "base/strings.h"
#include "base/token.h"

/* The one of `headers` that `name`, with its brackets, means in the file `includer`, or NULL. */
const char *sources_find_header(const strings *headers, const char *includer, token name);

enum { SOURCES_MAX_FILES = 1024, SOURCES_MAX_BYTES = 64 << 20 };

/* Files from the disk. Zero all but the first two. */
typedef struct sources {
    strings folders; /* of -I */
    strings passed;  /* the names of headers in memory, which hide those on the disk */
    strings paths, names, texts;
    os_file_id ids[SOURCES_MAX_FILES];
    bool has_main; /* then it is the first */
    size_t bytes_read;
    buffer problem; /* why a call returned false */
} sources;

/* Lists the main file, if that is on the disk too. */
bool sources_add_main(sources *self, const char *path);

/* Lists the files that a text includes, and appends it with each of those under its new name. It
 * counts as lying at `path`, and as `name` among the headers in memory. */
bool sources_follow(sources *self, const char *path, const char *name, const char *text,
                    buffer *to);

/* Fills in `texts`, for the files listed and for all that they include. */
bool sources_read(sources *self);

/* Whether the path leads to one of the files. */
bool sources_have(const sources *self, const char *path);

void sources_free(sources *self);

#endif
