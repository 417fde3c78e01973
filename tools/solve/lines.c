#include "solve/lines.h"

#include "base/os/os.h"
#include "solve/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { WINDOW_BYTES = 1 << 20 };

void set_error_at(const char *name, int64_t line, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    set_error("%s, line %" PRId64 ": %s", name, line, cause);
}

/* Moves what is unread to the front of the window, and fills the rest. */
static aw_status refill(lines *self) {
    progress_set("reading line %" PRId64 " of %s", self->number, self->name);
    size_t kept = (size_t)(self->end - self->next);
    if (kept == WINDOW_BYTES) return bad_line(self, "the line is longer than 1 MiB");
    self->next = memmove(self->window, self->next, kept);
    int count = gzread(self->file, self->window + kept, (unsigned)(WINDOW_BYTES - kept));
    self->end = self->window + kept + MAX(count, 0);
    *self->end = '\0';
    self->has_read_all = count == 0;
    int error = Z_OK;
    if (count <= 0)
        gzerror(self->file, &error); /* a stream that is cut off first gives what it has */
    switch (error) {
    case Z_OK: return AW_OK;
    case Z_ERRNO: return invalid("cannot read %s: %s", self->name, os_error_text(errno));
    case Z_MEM_ERROR: return out_of_host_memory();
    case Z_BUF_ERROR: return bad_line(self, "the file is truncated: its gzip stream is cut off");
    default: return bad_line(self, "the gzip stream is damaged, here or further on");
    }
}

aw_status lines_open(const char *path, lines *self) {
    bool is_standard_input = !strcmp(path, "-");
    *self = (lines){.name = is_standard_input ? "standard input" : path, .number = 1};
    self->next = self->end = self->window = malloc(WINDOW_BYTES + 1);
    if (!self->window) return out_of_host_memory();
    int descriptor = fileno(stdin);
    int error = is_standard_input ? 0 : os_file_open(path, &descriptor);
    if (error) return invalid("cannot read %s: %s", self->name, os_error_text(error));
    self->file = gzdopen(descriptor, "rb");
    if (!self->file) {
        close(descriptor);
        return out_of_host_memory();
    }
    gzbuffer(self->file, 1 << 17);
    TRY(refill(self));
    self->number = 0;
    if (!strncmp(self->window, "\xef\xbb\xbf", 3)) self->next += 3; /* UTF-8's byte order mark */
    return AW_OK;
}

void lines_close(lines *self) {
    if (self->file) gzclose(self->file);
    free(self->window);
}

aw_status lines_next(lines *self, const char **line) {
    self->number++;
    char *ending = self->next + strcspn(self->next, "\r\n");
    /* The byte after the ending is needed too, to tell CR from CRLF. */
    while (ending + (*ending == '\r') == self->end && !self->has_read_all) {
        TRY(refill(self));
        ending = self->next + strcspn(self->next, "\r\n");
    }
    if (self->next == self->end) {
        self->number--;
        *line = NULL;
        return AW_OK;
    }
    self->is_unended = ending == self->end;
    if (!*ending && !self->is_unended)
        return bad_line(
            self, "there is a zero byte, so the file is damaged, binary or UTF-16. " ONLY_TEXT);
    *line = self->next;
    self->next = ending + !self->is_unended + (ending[0] == '\r' && ending[1] == '\n');
    *ending = '\0';
    return AW_OK;
}
