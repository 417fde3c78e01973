/* One run of the compiler: its tools, its intermediate files, and the programs that it starts.
 * A function that returns false has said why. */
#ifndef TOOLS_CC_BUILD_H
#define TOOLS_CC_BUILD_H

#include "base/os/os.h"
#include "cc/request.h"

typedef struct build {
    const request *asked;
    char toolkit[OS_PATH_MAX], scratch[OS_PATH_MAX];
    const char *clang, *lower;
    const char *openmp_headers; /* their folder, or NULL */
    strings targets;
    strings header_flags;  /* every -I and -isystem, in the right order */
    strings users_folders; /* those of -I that hold no vendor's SDK */
    strings texts;         /* owns what build_text gives */
    size_t file_count;
} build;

/* A text that lasts as long as the build. */
const char *build_text(build *self, const char *format, ...) PRINTF_LIKE(2);

/* A path for an intermediate file, named after `source`. */
const char *build_file(build *self, const char *source, const char *suffix);

/* Until build_end, a signal to stop waits for the scratch folder to be removed. */
bool build_begin(build *self);
void build_end(build *self);

/* Runs the commands side by side, and frees them. What several of them print appears once. */
bool build_run(build *self, strings *commands, size_t count);

/* The same, but it keeps the commands, and their messages go to `log` unless that is NULL. */
bool build_try(build *self, const strings *commands, size_t count, buffer *log);

/* The caller frees `bytes`. */
bool build_read(const char *path, char **bytes, size_t *size);

/* Every output is made as an intermediate file, and reaches its place whole or not at all. */
bool build_write(const build *self, const char *output, const buffer *bytes);
bool build_deliver(const build *self, const char *file, const char *output);

#endif
