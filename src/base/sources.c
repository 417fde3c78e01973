/* The library knows a header by one name, but on disk "config.h" may mean several files, and
 * "../a.h" and "a.h" the same one. So each file gets a name of its own, and each #include that
 * leads to it is rewritten to that name. One that leads nowhere stays for the compiler to judge:
 * it may be under #if 0, or a header that the prelude stands in for. */
#include "base/sources.h"

#include "base/os/os.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef bool file_test(void *context, const char *path);

static bool try_folder(const char *folder, size_t length, token name, file_test *exists,
                       void *context) {
    char path[OS_PATH_MAX];
    const char *separator = length && folder[length - 1] != '/' ? "/" : "";
    return snprintf(path, OS_PATH_MAX, "%.*s%s%.*s", (int)length, folder, separator,
                    (int)(name.end - name.start - 2), name.start + 1) < OS_PATH_MAX &&
           exists(context, path);
}

/* As C compilers do: beside the includer if the name is in quotes, and then in each folder. */
static bool search(const char *includer, token name, const char *const *folders, file_test *exists,
                   void *context) {
    if (os_path_is_absolute(name.start + 1)) return try_folder("", 0, name, exists, context);
    size_t length = (size_t)(os_path_name(includer) - includer);
    if (*name.start == '"' && try_folder(includer, length, name, exists, context)) return true;
    for (; folders && *folders; folders++)
        if (try_folder(*folders, strlen(*folders), name, exists, context)) return true;
    return false;
}

typedef struct header_search {
    const strings *headers;
    const char *found;
} header_search;

/* Headers in memory have no links, so dots are resolved by the spelling alone. */
static bool is_header(void *context, const char *path) {
    header_search *self = context;
    char plain[OS_PATH_MAX];
    size_t size = 0;
    if (*path == '/') return false;
    for (token part = {path, path}; *part.end; part.start = part.end + 1) {
        part.end = part.start + strcspn(part.start, "/");
        if (token_is(part, "..")) {
            if (size == 0) return false;
            do size--;
            while (size > 0 && plain[size - 1] != '/');
        } else if (!token_is(part, ".") && part.end > part.start) {
            memcpy(plain + size, part.start, (size_t)(part.end - part.start));
            size += (size_t)(part.end - part.start);
            plain[size++] = '/';
        }
    }
    for (size_t i = 0; size && i < self->headers->count && !self->found; i++)
        if (token_is((token){plain, plain + size - 1}, self->headers->items[i]))
            self->found = self->headers->items[i];
    return self->found != NULL;
}

/* A header's own name means it everywhere, as in NVRTC. */
const char *sources_find_header(const strings *headers, const char *includer, token name) {
    for (size_t i = 0; i < headers->count; i++)
        if (token_is((token){name.start + 1, name.end - 1}, headers->items[i]))
            return headers->items[i];
    header_search result = {headers, NULL};
    search(includer, name, (const char *const[]){"", NULL}, is_header, &result);
    return result.found;
}

typedef struct disk_file {
    char path[OS_PATH_MAX];
    os_file_id id;
} disk_file;

static bool is_on_disk(void *context, const char *path) {
    disk_file *found = context;
    snprintf(found->path, OS_PATH_MAX, "%s", path);
    return os_file_identify(path, &found->id);
}

#define REFUSE(self, ...) (buffer_print(&(self)->problem, __VA_ARGS__), false)

static bool has_memory(sources *self) {
    bool failed = self->folders.failed || self->passed.failed || self->paths.failed ||
                  self->names.failed || self->texts.failed;
    return !failed || REFUSE(self, "out of host memory");
}

/* The number of files if there is none. */
static size_t index_of(const sources *self, size_t first, os_file_id id) {
    while (first < self->paths.count && !os_is_same_file(self->ids[first], id)) first++;
    return first;
}

static bool add_file(sources *self, const char *path, os_file_id id) {
    size_t index = self->paths.count;
    if (index == SOURCES_MAX_FILES)
        return REFUSE(self, "%s includes too many files: the limit is %d in all",
                      self->has_main ? self->paths.items[0] : "the source", SOURCES_MAX_FILES);
    self->ids[index] = id;
    strings_add(&self->paths, "%s", path);
    strings_add(&self->names, "aw_include_%zu.h", index);
    return has_memory(self);
}

bool sources_add_main(sources *self, const char *path) {
    os_file_id id = {0};
    os_file_identify(path, &id); /* reading says why if there is none */
    self->has_main = true;
    return add_file(self, path, id);
}

bool sources_follow(sources *self, const char *path, const char *name, const char *text,
                    buffer *to) {
    const char *copied = text;
    for (token at = token_from(text), included; at.start != at.end; at = token_from(at.end)) {
        if (!find_included_name(at, &included)) continue;
        at = included;
        disk_file file;
        if (sources_find_header(&self->passed, name, included) ||
            !search(path, included, strings_list(&self->folders), is_on_disk, &file))
            continue;
        /* The main file is no header, so one that is included too is read twice. */
        size_t index = index_of(self, self->has_main, file.id);
        if (index == self->paths.count && !add_file(self, file.path, file.id)) return false;
        buffer_append(to, copied, (size_t)(included.start - copied));
        buffer_print(to, "\"%s\"", self->names.items[index]);
        copied = included.end;
    }
    buffer_append(to, copied, strlen(copied));
    return true;
}

static bool read_text(sources *self, const char *path, char **text) {
    size_t size;
    int error = os_file_read(path, SOURCES_MAX_BYTES - self->bytes_read, text, &size);
    if (error == EFBIG)
        return REFUSE(self,
                      "%s is too large: the limit is %d MiB for a source with all that it "
                      "includes",
                      path, SOURCES_MAX_BYTES >> 20);
    if (error) return REFUSE(self, "cannot read %s: %s", path, os_error_text(error));
    self->bytes_read += size;
    /* NVRTC alone does not take a bare CR for the end of a line. */
    for (char *at = *text; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n') *at = '\n';
    if (strlen(*text) == size) return true;
    return REFUSE(self,
                  "%s has a NUL byte at offset %zu, so it is binary or UTF-16. Save it as UTF-8",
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

bool sources_read(sources *self) {
    while (self->texts.count < self->paths.count) {
        const char *path = self->paths.items[self->texts.count];
        char *text;
        buffer rewritten = {0};
        bool is_read =
            read_text(self, path, &text) &&
            sources_follow(self, path, "", begin_source(&rewritten, path, text), &rewritten);
        free(text);
        strings_take(&self->texts, &rewritten);
        if (!is_read || !has_memory(self)) return false;
    }
    return has_memory(self);
}

bool sources_have(const sources *self, const char *path) {
    os_file_id id;
    return os_file_identify(path, &id) && index_of(self, 0, id) < self->paths.count;
}

void sources_free(sources *self) {
    buffer_free(&self->problem);
    strings_free(&self->folders);
    strings_free(&self->passed);
    strings_free(&self->paths);
    strings_free(&self->names);
    strings_free(&self->texts);
}
