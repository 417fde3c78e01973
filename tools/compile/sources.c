/* The library knows a header by one name, but on disk "config.h" may mean several files, and
 * "../a.h" and "a.h" the same one. So each file gets a name of its own, and each #include that
 * leads to it is rewritten to that name. One that leads nowhere stays for the compiler to judge:
 * it may be under #if 0, or a header that the prelude stands in for. */
#include "sources.h"

#include "base/os/os.h"
#include "base/status.h"
#include "base/token.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The number of files if there is none. */
static size_t index_of(const sources *self, size_t first, os_file_id id) {
    while (first < self->paths.count && !os_is_same_file(self->ids[first], id)) first++;
    return first;
}

static aw_status add_file(sources *self, const char *path, os_file_id id) {
    size_t index = self->paths.count;
    if (index == SOURCES_MAX_FILES)
        return invalid("%s includes too many files: the limit is %d in all", self->paths.items[0],
                       SOURCES_MAX_FILES);
    self->ids[index] = id;
    strings_add(&self->paths, "%s", path);
    strings_add(&self->names, "aw_include_%zu.h", index);
    return self->paths.failed || self->names.failed ? out_of_host_memory() : AW_OK;
}

static bool try_folder(const char *folder, size_t length, token name, char path[OS_PATH_MAX],
                       os_file_id *id) {
    const char *separator = length && folder[length - 1] != '/' ? "/" : "";
    return snprintf(path, OS_PATH_MAX, "%.*s%s%.*s", (int)length, folder, separator,
                    (int)(name.end - name.start - 2), name.start + 1) < OS_PATH_MAX &&
           os_file_identify(path, id);
}

/* As C compilers do: beside the includer if the name is in quotes, and then in each -I. */
static bool search(const sources *self, const char *includer, token name, char path[OS_PATH_MAX],
                   os_file_id *id) {
    if (os_path_is_absolute(name.start + 1)) return try_folder("", 0, name, path, id);
    size_t length = (size_t)(os_path_name(includer) - includer);
    if (*name.start == '"' && try_folder(includer, length, name, path, id)) return true;
    for (size_t i = 0; i < self->folders->count; i++) {
        const char *folder = self->folders->items[i];
        if (try_folder(folder, strlen(folder), name, path, id)) return true;
    }
    return false;
}

static aw_status rewrite_includes(sources *self, const char *includer, const char *text,
                                  buffer *to) {
    const char *copied = text;
    for (token at = token_from(text), name; at.start != at.end; at = token_from(at.end)) {
        if (!find_included_name(at, &name)) continue;
        at = name;
        char path[OS_PATH_MAX];
        os_file_id id;
        if (!search(self, includer, name, path, &id)) continue;
        /* The main file is no header, so one that is included too is read twice. */
        size_t index = index_of(self, 1, id);
        if (index == self->paths.count) TRY(add_file(self, path, id));
        buffer_append(to, copied, (size_t)(name.start - copied));
        buffer_print(to, "\"%s\"", self->names.items[index]);
        copied = name.end;
    }
    buffer_append(to, copied, strlen(copied));
    return AW_OK;
}

static aw_status read_text(sources *self, const char *path, char **text) {
    size_t size;
    int error = os_file_read(path, SOURCES_MAX_BYTES - self->bytes_read, text, &size);
    if (error == EFBIG)
        return invalid("%s is too large: the limit is %d MiB for a source with all that it "
                       "includes",
                       path, SOURCES_MAX_BYTES >> 20);
    if (error) return invalid("cannot read %s: %s", path, os_error_text(error));
    self->bytes_read += size;
    /* NVRTC alone does not take a bare CR for the end of a line. */
    for (char *at = *text; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n') *at = '\n';
    if (strlen(*text) == size) return AW_OK;
    return invalid("%s has a NUL byte at offset %zu, so it is binary or UTF-16. Save it as UTF-8",
                   path, strlen(*text));
}

/* Makes the compiler's messages name the file on disk. A byte order mark can no longer come first
 * then, so this gives the text without it. */
static const char *begin_source(buffer *to, const char *path, const char *text) {
    buffer_print(to, "#line 1 \"");
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        buffer_print(to, *c < ' ' || *c == '"' || *c == '\\' ? "\\%03o" : "%c", *c);
    buffer_print(to, "\"\n");
    return text + byte_order_mark_size(text, strlen(text));
}

static aw_status load(sources *self, const char *path) {
    char *text;
    buffer rewritten = {0};
    aw_status status = read_text(self, path, &text);
    if (status == AW_OK)
        status = rewrite_includes(self, path, begin_source(&rewritten, path, text), &rewritten);
    free(text);
    strings_take(&self->texts, &rewritten);
    return self->texts.failed ? out_of_host_memory() : status;
}

aw_status sources_read(sources *self, const char *path, const strings *folders,
                       aw_compile_options *options) {
    self->folders = folders;
    os_file_id id = {0};
    os_file_identify(path, &id); /* reading says why if there is none */
    TRY(add_file(self, path, id));
    for (size_t i = 0; i < self->paths.count; i++) {
        TRY(load(self, self->paths.items[i]));
        if (i > 0) self->headers[i - 1] = (aw_header){self->names.items[i], self->texts.items[i]};
    }
    options->name = self->paths.items[0];
    options->source = self->texts.items[0];
    options->headers = self->headers;
    return AW_OK;
}

bool sources_have(const sources *self, const char *path) {
    os_file_id id;
    return os_file_identify(path, &id) && index_of(self, 0, id) < self->paths.count;
}

void sources_free(sources *self) {
    strings_free(&self->paths);
    strings_free(&self->names);
    strings_free(&self->texts);
}
