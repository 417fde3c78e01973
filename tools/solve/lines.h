/* The lines of a text file, which may be gzipped. They may end in LF, CRLF or CR. */
#ifndef TOOLS_SOLVE_LINES_H
#define TOOLS_SOLVE_LINES_H

#include "base/status.h"

typedef struct lines {
    const char *name; /* for messages */
    int64_t number;   /* of the latest line, from 1 */
    bool is_unended;  /* the latest line runs into the end of the file */

    struct gzFile_s *file; /* zlib passes on what is not gzipped as it is */
    char *window, *next, *end;
    bool has_read_all;
} lines;

/* The end of a message about a file that may be of another kind. */
#define ONLY_TEXT "Only UTF-8 text is read, plain or gzipped, so unpack or convert anything else"

/* "-" is standard input. Close it after a failure too. */
aw_status lines_open(const char *path, lines *self);
void lines_close(lines *self);

/* The line comes without its ending and lasts until the next call. It is NULL past the last. */
aw_status lines_next(lines *self, const char **line);

/* Sets the message, with the file's name and a line before it. */
void set_error_at(const char *name, int64_t line, const char *format, ...) PRINTF_LIKE(3);
#define fail_on_line(status, ...) (set_error_at(__VA_ARGS__), (aw_status)(status))
#define bad_line(self, ...) \
    fail_on_line(AW_ERROR_INVALID_ARGUMENT, (self)->name, (self)->number, __VA_ARGS__)

#endif
