/* Telling whether a file has changed, without reading it. */
#ifndef BASE_OS_FILE_STAMP_H
#define BASE_OS_FILE_STAMP_H

#include <stdbool.h>
#include <stdint.h>

typedef struct os_stamp {
    uint64_t size;
    uint64_t modified; /* as finely as the system keeps it; later is greater */
} os_stamp;

/* False unless the path leads to a regular file. */
bool os_file_stamp(const char *path, os_stamp *stamp);

/* Makes it look modified now, if it can. */
void os_file_touch(const char *path);

/* Visits each path at which os_library_open(name) might find a library, and loads none. */
void os_library_each_place(const char *name, void (*visit)(void *context, const char *path),
                           void *context);

#endif
