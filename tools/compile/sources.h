/* A .cu file and all that it includes, read from disk for the library, which reads nothing. */
#ifndef TOOLS_COMPILE_SOURCES_H
#define TOOLS_COMPILE_SOURCES_H

#include <anywarp/kernel.h>

#include "base/os/file_id.h"
#include "base/strings.h"

enum { SOURCES_MAX_FILES = 1024, SOURCES_MAX_BYTES = 64 << 20 };

/* The first file is the main one. A zeroed struct is empty. */
typedef struct sources {
    const strings *folders; /* of -I */
    strings paths, names, texts;
    os_file_id ids[SOURCES_MAX_FILES];
    aw_header headers[SOURCES_MAX_FILES];
    size_t bytes_read;
} sources;

/* Fills in the source, name and headers of `options`, which then point into `self`. */
aw_status sources_read(sources *self, const char *path, const strings *folders,
                       aw_compile_options *options);

/* Whether the path leads to one of the files. */
bool sources_have(const sources *self, const char *path);

void sources_free(sources *self);

#endif
