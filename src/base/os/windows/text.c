/* UTF-16, errors and names on Windows. */
#include "base/os/windows/win32.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Added to the codes that have no errno value. */
enum { SYSTEM_ERROR_BASE = 1 << 16 };

int error_from(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return ENOENT;
    case ERROR_ACCESS_DENIED: return EACCES;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_DISK_FULL: return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY: return ENOMEM;
    case ERROR_INSUFFICIENT_BUFFER:
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    default: return SYSTEM_ERROR_BASE + (int)(code & 0xffff);
    }
}

const char *os_error_text(int error) {
    if (error < SYSTEM_ERROR_BASE) return strerror(error);
    static _Thread_local char text[1024];
    wchar_t wide[256];
    DWORD code = (DWORD)(error - SYSTEM_ERROR_BASE);
    DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    int length = (int)FormatMessageW(flags, NULL, code, 0, wide, ARRAYSIZE(wide), NULL);
    while (length > 0 && wcschr(L" .\r\n", wide[length - 1])) length--;
    length = WideCharToMultiByte(CP_UTF8, 0, wide, length, text, sizeof text, NULL, NULL);
    snprintf(text + length, sizeof text - (size_t)length, "%s(error %lu)", length ? " " : "", code);
    return text;
}

wchar_t *to_utf16(const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)count + 1, sizeof *wide);
    if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *to_utf8(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = calloc((size_t)size + 1, 1);
    if (bytes) WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

int path_to_utf16(const char *path, wchar_t wide[OS_PATH_MAX]) {
    enum { LONGEST_PLAIN_FOLDER = MAX_PATH - 13, LONGEST_PREFIX = 8 };
    wchar_t given[OS_PATH_MAX];
    if (!*path) return ENOENT;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, OS_PATH_MAX))
        return last_system_error();
    DWORD length = GetFullPathNameW(given, OS_PATH_MAX - LONGEST_PREFIX, wide, NULL);
    if (length == 0) return last_system_error();
    if (length >= OS_PATH_MAX - LONGEST_PREFIX) return ENAMETOOLONG;
    if (length <= LONGEST_PLAIN_FOLDER || wide[2] == L'?') return 0;
    bool is_remote = wide[0] == L'\\';
    wcscpy(given, wide + is_remote);
    wcscat(wcscpy(wide, is_remote ? L"\\\\?\\UNC" : L"\\\\?\\"), given);
    return 0;
}

bool path_to_utf8(const wchar_t *wide, char path[OS_PATH_MAX]) {
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, OS_PATH_MAX, NULL, NULL)) return false;
    for (char *at = path; (at = strchr(at, '\\'));) *at = '/';
    if (!strncmp(path, "//?/UNC/", 8)) memmove(path + 2, path + 8, strlen(path + 8) + 1);
    if (!strncmp(path, "//?/", 4)) memmove(path, path + 4, strlen(path + 4) + 1);
    return true;
}

bool name_matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *tried = NULL;
    while (*name) {
        if (*pattern == '*')
            after_star = ++pattern, tried = name;
        else if (*pattern == '?' ||
                 tolower((unsigned char)*pattern) == tolower((unsigned char)*name))
            pattern++, name++;
        else if (after_star) /* the latest star takes one more character */
            pattern = after_star, name = ++tried;
        else
            return false;
    }
    return !pattern[strspn(pattern, "*")];
}

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    for (const char *at = bytes; size >= part_size; at++, size--)
        if (!memcmp(at, part, part_size)) return (void *)at;
    return NULL;
}

char *strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}
