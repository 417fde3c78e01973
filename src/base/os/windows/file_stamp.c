#include "base/os/file_stamp.h"

#include "base/os/windows/win32.h"

#include <string.h>

bool os_file_stamp(const char *path, os_stamp *stamp) {
    BY_HANDLE_FILE_INFORMATION found;
    if (os_file_is_stream(path) || describe_file(path, &found) != 0 ||
        found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return false;
    FILETIME time = found.ftLastWriteTime;
    *stamp = (os_stamp){(uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                        (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime};
    return true;
}

void os_file_touch(const char *path) {
    HANDLE file;
    if (open_existing(path, FILE_WRITE_ATTRIBUTES, &file) != 0) return;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    SetFileTime(file, NULL, NULL, &now);
    CloseHandle(file);
}

typedef struct search {
    const char *name;
    void (*visit)(void *context, const char *path);
    void *context;
} search;

static bool visit_match(void *context, const char *path) {
    const search *self = context;
    self->visit(self->context, path);
    return true;
}

static bool visit_folder(void *context, const char *folder) {
    char pattern[OS_PATH_MAX];
    if (snprintf(pattern, sizeof pattern, "%s/%s", folder, ((search *)context)->name) < OS_PATH_MAX)
        os_each_match(pattern, visit_match, context);
    return false;
}

void os_library_each_place(const char *name, void (*visit)(void *context, const char *path),
                           void *context) {
    search wanted = {name, visit, context};
    if (os_path_name(name) != name) {
        os_each_match(name, visit_match, &wanted);
        return;
    }
    char folder[OS_PATH_MAX];
    if (module_path(NULL, folder)) {
        *strrchr(folder, '/') = '\0';
        visit_folder(&wanted, folder);
    }
    try_folders_on_path(visit_folder, &wanted);
}
