/* Telling whether two paths lead to one file, through whatever links and mounts. */
#ifndef BASE_OS_FILE_ID_H
#define BASE_OS_FILE_ID_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct os_file_id {
    uint64_t volume, number;
} os_file_id;

/* False if there is no file there, or a folder. */
bool os_file_identify(const char *path, os_file_id *id);

/* False unless there is a folder there. */
bool os_folder_identify(const char *path, os_file_id *id);

/* False unless the stream is open on a regular file. */
bool os_stream_identify(FILE *stream, os_file_id *id);

/* Whether writing to either path would write the same file, which need not exist yet. */
bool os_is_same_destination(const char *a, const char *b);

static inline bool os_is_same_file(os_file_id a, os_file_id b) {
    return a.volume == b.volume && a.number == b.number;
}

#endif
