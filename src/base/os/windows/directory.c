/* Directories on Windows. */
#include "base/buffer.h"
#include "base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

typedef struct entry {
    char name[3 * MAX_PATH];
    DWORD attributes;
} entry;

static int compare_entries(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

/* All but . and .., in order. The caller frees them, whatever the outcome. */
static int read_entries(const char *path, entry **entries, size_t *count) {
    *entries = NULL;
    *count = 0;
    char all[OS_PATH_MAX + 2];
    wchar_t wide[OS_PATH_MAX];
    snprintf(all, sizeof all, "%s/*", path);
    int error = *path ? path_to_utf16(all, wide) : ENOENT;
    if (error) return error;
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(wide, &found);
    if (search == INVALID_HANDLE_VALUE) return last_system_error();
    buffer list = {0};
    do {
        entry one = {.attributes = found.dwFileAttributes};
        WideCharToMultiByte(CP_UTF8, 0, found.cFileName, -1, one.name, sizeof one.name, NULL, NULL);
        if (strcmp(one.name, ".") != 0 && strcmp(one.name, "..") != 0)
            buffer_append(&list, &one, sizeof one);
    } while (FindNextFileW(search, &found));
    FindClose(search);
    *entries = (entry *)list.bytes;
    if (list.failed) return ENOMEM;
    *count = list.size / sizeof(entry);
    if (*count) qsort(*entries, *count, sizeof(entry), compare_entries);
    return 0;
}

int os_directory_list(const char *path, void (*visit)(void *context, const char *name),
                      void *context) {
    entry *entries;
    size_t count;
    int error = read_entries(path, &entries, &count);
    for (size_t i = 0; i < count; i++)
        if (entries[i].name[0] != '.' && !(entries[i].attributes & FILE_ATTRIBUTE_HIDDEN))
            visit(context, entries[i].name);
    free(entries);
    return error;
}

static int create_private(const char *path) {
    wchar_t wide[OS_PATH_MAX];
    int error = private_access() ? path_to_utf16(path, wide) : EACCES;
    return error || CreateDirectoryW(wide, private_access()) ? error : last_system_error();
}

// NOLINTNEXTLINE(misc-no-recursion): once for each part of the path
int os_directory_create(const char *path) {
    int error = create_private(path);
    const char *name = os_path_name(path);
    if (error == ENOENT && name > path + 1) {
        char *parent = strndup(path, (size_t)(name - path - 1));
        error = parent ? os_directory_create(parent) : ENOMEM;
        free(parent);
        if (!error) error = create_private(path);
    }
    return error == EEXIST ? 0 : error;
}

int temporary_directory_create(const char *prefix, char path[OS_PATH_MAX]) {
    static atomic_uint serial;
    wchar_t wide[MAX_PATH + 2] = L"";
    GetTempPathW(ARRAYSIZE(wide), wide);
    path_to_utf8(wide, path);
    size_t length = strlen(path);
    snprintf(path + length, OS_PATH_MAX - length, "%s-%lx-%x-%llx", prefix, GetCurrentProcessId(),
             serial++, (unsigned long long)(os_seconds() * 1e7));
    return length ? create_private(path) : ENOENT;
}

int os_directory_create_temporary(char path[OS_PATH_MAX]) {
    return temporary_directory_create("anywarp", path);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each part of the path
void os_directory_remove(const char *path) {
    wchar_t wide[OS_PATH_MAX];
    if (path_to_utf16(path, wide) != 0 || DeleteFileW(wide)) return;
    /* Of a link, only the link. */
    bool is_link = GetFileAttributesW(wide) & FILE_ATTRIBUTE_REPARSE_POINT;
    entry *entries = NULL;
    size_t count = 0;
    if (!is_link) read_entries(path, &entries, &count);
    for (size_t i = 0; i < count; i++) {
        char inner[OS_PATH_MAX];
        if (snprintf(inner, sizeof inner, "%s/%s", path, entries[i].name) < OS_PATH_MAX)
            os_directory_remove(inner);
    }
    free(entries);
    RemoveDirectoryW(wide);
}

bool os_cache_directory(char path[OS_PATH_MAX]) {
    const char *local = os_environment("LOCALAPPDATA");
    return local && snprintf(path, OS_PATH_MAX, "%s/anywarp", local) < OS_PATH_MAX;
}

/* Expands the first part of the pattern from `done` on that has a wildcard. False means stop. */
// NOLINTNEXTLINE(misc-no-recursion): once for each part of the path
static bool visit_matches(const char *pattern, size_t done,
                          bool (*visit)(void *context, const char *path), void *context) {
    const char *wildcard = strpbrk(pattern + done, "*?");
    if (!wildcard) return os_file_stat(pattern, &(os_file_status){0}) || visit(context, pattern);
    const char *rest = wildcard + strcspn(wildcard, OS_FOLDER_SEPARATORS);
    char head[OS_PATH_MAX], path[OS_PATH_MAX];
    snprintf(head, sizeof head, "%.*s", (int)(rest - pattern), pattern);
    const char *wanted = os_path_name(head);
    int folder_length = (int)(wanted - head);
    snprintf(path, sizeof path, "%.*s.", folder_length, head);

    entry *entries;
    size_t count;
    read_entries(path, &entries, &count);
    bool goes_on = true;
    for (size_t i = 0; i < count && goes_on; i++) {
        const char *name = entries[i].name;
        if (name_matches(wanted, name) &&
            snprintf(path, sizeof path, "%.*s%s%s", folder_length, head, name, rest) < OS_PATH_MAX)
            goes_on = visit_matches(path, (size_t)folder_length + strlen(name), visit, context);
    }
    free(entries);
    return goes_on;
}

void os_each_match(const char *pattern, bool (*visit)(void *context, const char *path),
                   void *context) {
    visit_matches(pattern, 0, visit, context);
}

bool try_folders_on_path(bool (*try_folder)(void *context, const char *folder), void *context) {
    for (const char *at = os_environment("PATH"); at && *at; at += strspn(at, "\";")) {
        char folder[OS_PATH_MAX];
        size_t length = strcspn(at, "\";");
        snprintf(folder, sizeof folder, "%.*s", (int)length, at);
        if (os_path_is_absolute(folder) && try_folder(context, folder)) return true;
        at += length;
    }
    return false;
}
