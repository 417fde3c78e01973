#include "solve/lines.h"

#include "base/os/os.h"
#include "solve/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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
    size_t count;
    source_state state =
        byte_source_read(self->file, self->window + kept, (unsigned)(WINDOW_BYTES - kept), &count);
    self->end = self->window + kept + count;
    *self->end = '\0';
    switch (state) {
    case SOURCE_OK: return self->has_read_all = count == 0, AW_OK;
    case SOURCE_UNREADABLE: return invalid("cannot read %s: %s", self->name, os_error_text(errno));
    case SOURCE_OUT_OF_MEMORY: return out_of_host_memory();
    case SOURCE_CUT_OFF: return bad_line(self, "the file is truncated: its gzip stream is cut off");
    default: return bad_line(self, "the gzip stream is damaged, here or further on");
    }
}

static bool has_at(const lines *self, size_t offset, const char *bytes) {
    size_t length = strlen(bytes);
    return offset + length <= (size_t)(self->end - self->window) &&
           !memcmp(self->window + offset, bytes, length);
}

/* What people have at hand in place of a text file. */
static aw_status refuse_other_formats(const lines *self) {
    static const struct {
        size_t offset;
        const char *mark, *format, *remedy;
    } others[] = {
        {0, "\xfd\x37zXZ", "compressed with xz", "Pipe `xz -dc FILE` into `anywarp solve -`"},
        {0, "BZh", "compressed with bzip2", "Pipe `bzip2 -dc FILE` into `anywarp solve -`"},
        {0, "\x28\xb5\x2f\xfd", "compressed with zstd",
         "Pipe `zstd -dc FILE` into `anywarp solve -`"},
        {0, "\x1f\x8b", "gzipped twice", "Unpack it once"},
        {0, "PK\3\4", "a zip archive", "Unpack it, and name the .mtx file inside"},
        {257, "ustar", "a tar archive", "Unpack it, and name the .mtx file inside"},
        {0, "MATLAB ", "a MAT-file", "Save the matrix as Matrix Market text"},
        {0, "\xff\xfe", "UTF-16 or UTF-32 text", "Save it as UTF-8 or ASCII"},
        {0, "\xfe\xff", "UTF-16 text", "Save it as UTF-8 or ASCII"},
    };
    if (!can_unpack_gzip && has_at(self, 0, "\x1f\x8b"))
        return invalid("%s is gzipped, and this build has no zlib. Unpack it first", self->name);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (has_at(self, others[i].offset, others[i].mark) && !has_at(self, 0, "%"))
            return invalid("%s is %s. %s", self->name, others[i].format, others[i].remedy);
    return AW_OK;
}

aw_status lines_open(const char *path, lines *self) {
    bool is_standard_input = !strcmp(path, "-");
    *self = (lines){.name = is_standard_input ? "standard input" : path, .number = 1};
    self->next = self->end = self->window = malloc(WINDOW_BYTES + 1);
    if (!self->window) return out_of_host_memory();
    int descriptor = fileno(stdin);
    int error = is_standard_input ? 0 : os_file_open(path, &descriptor);
    if (error) return invalid("cannot read %s: %s", self->name, os_error_text(error));
    self->file = byte_source_open(descriptor);
    if (!self->file) return out_of_host_memory();
    TRY(refill(self));
    self->number = 0;
    if (has_at(self, 0, "\xef\xbb\xbf")) self->next += 3;
    return refuse_other_formats(self);
}

void lines_close(lines *self) {
    if (self->file) byte_source_close(self->file);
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
    if (self->next == self->end) return self->number--, *line = NULL, AW_OK;
    self->is_unended = ending == self->end;
    if (!*ending && !self->is_unended)
        return bad_line(self, "there is a zero byte, so the file is damaged, binary or UTF-16");
    *line = self->next;
    self->next = ending + !self->is_unended + (ending[0] == '\r' && ending[1] == '\n');
    *ending = '\0';
    return AW_OK;
}
