#include "compile/temp_folder.h"

#include "compile/bundle.h"

#include <stdlib.h>
#include <string.h>

enum { PATH_CAPACITY = 2 * OS_PATH_MAX };

static aw_status check(int error, const char *action, const char *path) {
    if (!error) return AW_OK;
    return fail(AW_ERROR_SYSTEM, "to compile, anywarp must %s %s, but cannot: %s", action, path,
                os_error_text(error));
}

aw_status temp_folder_open(temp_folder *self) {
    return check(os_directory_create_temporary(self->path),
                 "make, in " OS_CHOOSE("TMPDIR", "TEMP") ",", self->path);
}

void temp_folder_close(const temp_folder *self) { os_directory_remove(self->path); }

aw_status temp_folder_write(const temp_folder *self, const char *name, const void *bytes,
                            size_t size) {
    char path[PATH_CAPACITY];
    const char *slash = strrchr(name, '/');
    if (slash) {
        snprintf(path, sizeof path, "%s/%.*s", self->path, (int)(slash - name), name);
        TRY(check(os_directory_create(path), "make", path));
    }
    snprintf(path, sizeof path, "%s/%s", self->path, name);
    return check(os_file_replace(path, bytes, size, true), "write", path);
}

aw_status temp_folder_read(const temp_folder *self, const char *name, buffer *to) {
    char path[PATH_CAPACITY], *bytes;
    size_t size;
    snprintf(path, sizeof path, "%s/%s", self->path, name);
    TRY(check(os_file_read(path, BUNDLE_MAX_BYTES, &bytes, &size), "read", path));
    buffer_append(to, bytes, size);
    free(bytes);
    return to->failed ? out_of_host_memory() : AW_OK;
}

aw_status temp_folder_run(const temp_folder *self, const void *program, size_t size,
                          const char *const *arguments, buffer *log, os_exit *exit) {
    char path[PATH_CAPACITY];
    snprintf(path, sizeof path, "%s/log", self->path);
    TRY(check(os_run(program, size, arguments, path, exit), "start", arguments[0]));
    return temp_folder_read(self, "log", log);
}
