/* Reading a program's headers from disk, as NVRTC does and anywarp does not. */
#include "stored_program.h"

#include "base/token.h"

#include <string.h>

enum { MAX_FILE_BYTES = 1 << 30, MAX_FILES = 1024 };

bool read_file(const char *path, buffer *bytes) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    char piece[1 << 14];
    for (size_t size;
         bytes->size <= MAX_FILE_BYTES && (size = fread(piece, 1, sizeof piece, file));)
        buffer_append(bytes, piece, size);
    bool is_whole = feof(file) && !bytes->failed;
    fclose(file);
    if (!is_whole) buffer_free(bytes);
    return is_whole;
}

static bool read_in(const char *folder, size_t length, const char *name, char path[OS_PATH_MAX],
                    buffer *text) {
    const char *separator = length && folder[length - 1] != '/' ? "/" : "";
    return snprintf(path, OS_PATH_MAX, "%.*s%s%s", (int)length, folder, separator, name) <
               OS_PATH_MAX &&
           read_file(path, text);
}

/* The language has what kernels want from there, and those headers suit only their own vendor. */
static bool is_a_vendors_folder(const char *folder) {
    char path[OS_PATH_MAX];
    buffer text = {0};
    bool is_found = read_in(folder, strlen(folder), "cuda_runtime.h", path, &text) ||
                    read_in(folder, strlen(folder), "hip/hip_runtime.h", path, &text);
    buffer_free(&text);
    return is_found;
}

typedef struct gathering {
    stored_program *program;
    size_t given; /* its items from before */
    strings folders;
    strings paths; /* of each item that has been added, and of the same index from `given` */
} gathering;

/* The file that an item came from. Those that were given count as beside the source. */
static const char *path_of(const gathering *self, size_t item) {
    return item >= self->given && self->paths.items
               ? self->paths.items[item - self->given]
               : stored_program_first(self->program, SOURCE_NAME);
}

static bool search(const gathering *self, const char *includer, bool is_quoted, const char *name,
                   char path[OS_PATH_MAX], buffer *text) {
    const char *slash = strrchr(includer, '/');
    if (is_quoted &&
        read_in(includer, slash ? (size_t)(slash + 1 - includer) : 0, name, path, text))
        return true;
    for (size_t i = 0; i < self->folders.count; i++)
        if (read_in(self->folders.items[i], strlen(self->folders.items[i]), name, path, text))
            return true;
    return false;
}

/* A name that leads nowhere is left for the compiler to judge, since it may be under #if 0. */
static cudaError_t add_include(gathering *self, const char *includer, token included) {
    char name[OS_PATH_MAX], path[OS_PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(included.end - included.start - 2),
             included.start + 1);
    const char *known;
    size_t at = 0;
    while ((known = stored_program_next(self->program, HEADER_NAME, &at)) &&
           strcmp(known, name) != 0) {
    }
    buffer text = {0};
    if ((known && at <= self->given) ||
        !search(self, includer, *included.start == '"', name, path, &text))
        return cudaSuccess;

    cudaError_t error = cudaSuccess;
    if (strlen(buffer_text(&text)) != text.size)
        error = refuse(cudaErrorInvalidValue, "%s has a NUL byte. Save it as UTF-8", path);
    else if (known &&
             strcmp(stored_program_next(self->program, HEADER_TEXT, &at), buffer_text(&text)) != 0)
        error = refuse(cudaErrorInvalidValue, "\"%s\" means two files: %s and %s", name, path,
                       path_of(self, at - 1));
    else if (self->paths.count == 2 * MAX_FILES)
        error = refuse(cudaErrorInvalidValue, "a program can include %d files", MAX_FILES);
    for (int item = 0; item < 2 && !known && !error; item++) {
        stored_program_add(self->program, item ? HEADER_TEXT : HEADER_NAME,
                           item ? buffer_text(&text) : name);
        strings_add(&self->paths, "%s", path);
    }
    buffer_free(&text);
    return error || !(self->program->failed || self->paths.failed) ? error : no_host_memory();
}

static cudaError_t gather(gathering *self) {
    for (size_t i = 0; i < self->program->count; i++) {
        const char *item = self->program->items[i];
        if (*item != SOURCE && *item != HEADER_TEXT) continue;
        const char *includer = path_of(self, i);
        for (token at = token_from(item + 1), name; at.start != at.end; at = token_from(at.end))
            if (find_included_name(at, &name)) DO(add_include(self, includer, at = name));
    }
    return cudaSuccess;
}

cudaError_t stored_program_add_includes(stored_program *self, const strings *folders) {
    gathering work = {.program = self, .given = self->count};
    for (size_t i = 0; i < folders->count; i++)
        if (!is_a_vendors_folder(folders->items[i]))
            strings_add(&work.folders, "%s", folders->items[i]);
    cudaError_t error = self->failed || work.folders.failed ? no_host_memory() : gather(&work);
    strings_free(&work.folders);
    strings_free(&work.paths);
    return error;
}
