/* Files on Windows. */
#include "base/os/file_id.h"
#include "base/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AT_ONCE = 1 << 30, PARTIAL_PATH_MAX = OS_PATH_MAX + 64 };

static bool is_directory(const wchar_t *path) {
    DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

/* Others stay free to use, replace and remove the file. With no access, it may be a folder. */
static int open_existing(const char *path, DWORD access, HANDLE *file) {
    wchar_t wide[OS_PATH_MAX];
    int error = path_to_utf16(path, wide);
    if (error) return error;
    *file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                        OPEN_EXISTING, access ? 0 : FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (*file != INVALID_HANDLE_VALUE) return 0;
    error = last_system_error();
    return access && is_directory(wide) ? EISDIR : error;
}

/* NUL, the console and pipes. They are told by name, since opening a pipe would use it up. */
static bool is_device(const char *path) {
    wchar_t wide[OS_PATH_MAX];
    return !path_to_utf16(path, wide) && !wcsncmp(wide, L"\\\\.\\", 4);
}

static int describe(const char *path, BY_HANDLE_FILE_INFORMATION *found) {
    HANDLE file;
    int error = open_existing(path, 0, &file);
    if (error) return error;
    if (!GetFileInformationByHandle(file, found)) error = last_system_error();
    CloseHandle(file);
    return error;
}

int os_file_stat(const char *path, os_file_status *status) {
    if (is_device(path)) return *status = (os_file_status){0}, 0;
    BY_HANDLE_FILE_INFORMATION found;
    wchar_t wide[OS_PATH_MAX];
    int error = describe(path, &found);
    if (error || (error = path_to_utf16(path, wide))) return error;
    bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    *status = (os_file_status){
        .size = (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
        .modified = (int64_t)seconds_since_1970(found.ftLastWriteTime),
        .is_directory = is_folder,
        .is_regular = !is_folder,
        .is_private = is_private_file(wide),
    };
    return 0;
}

bool os_file_identify(const char *path, os_file_id *id) {
    BY_HANDLE_FILE_INFORMATION found;
    if (is_device(path) || describe(path, &found) != 0 ||
        found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return false;
    *id = (os_file_id){found.dwVolumeSerialNumber,
                       (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow};
    return true;
}

int os_file_open(const char *path, int *descriptor) {
    HANDLE file;
    int error = open_existing(path, GENERIC_READ, &file);
    if (error) return error;
    *descriptor = _open_osfhandle((intptr_t)file, O_RDONLY | O_BINARY);
    return *descriptor < 0 ? CloseHandle(file), EMFILE : 0;
}

static int read_all(HANDLE file, size_t limit, char **bytes, size_t *size) {
    LARGE_INTEGER known;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileSizeEx(file, &known)) known.QuadPart = 0;
    if ((uint64_t)known.QuadPart > limit) return EFBIG;
    for (size_t capacity = (size_t)known.QuadPart + 4096;; capacity *= 2) {
        char *grown = realloc(*bytes, capacity + 1);
        if (!grown) return ENOMEM;
        *bytes = grown;
        while (*size < capacity) {
            DWORD count = 0, wanted = (DWORD)min(capacity - *size, MOST_AT_ONCE);
            if (!ReadFile(file, grown + *size, wanted, &count, NULL) &&
                GetLastError() != ERROR_BROKEN_PIPE && GetLastError() != ERROR_HANDLE_EOF)
                return last_system_error();
            *size += count;
            grown[*size] = '\0';
            if (*size > limit) return EFBIG;
            if (count == 0) return 0;
        }
    }
}

int os_file_read(const char *path, size_t limit, char **bytes, size_t *size) {
    *bytes = NULL;
    *size = 0;
    HANDLE file;
    int error = open_existing(path, GENERIC_READ, &file);
    if (error) return error;
    error = read_all(file, limit, bytes, size);
    CloseHandle(file);
    if (error) {
        free(*bytes);
        *bytes = NULL;
    }
    return error;
}

static int write_and_close(HANDLE file, const char *bytes, size_t size, bool must_last) {
    int error = 0;
    for (DWORD count = 0; size > 0 && !error; bytes += count, size -= count)
        if (!WriteFile(file, bytes, (DWORD)min(size, MOST_AT_ONCE), &count, NULL))
            error = last_system_error();
    if (!error && must_last && !FlushFileBuffers(file)) error = last_system_error();
    CloseHandle(file);
    return error;
}

/* A rename would destroy a link that the user made. */
static const char *follow_links(const char *path, char target[OS_PATH_MAX]) {
    HANDLE file;
    wchar_t wide[OS_PATH_MAX];
    if (open_existing(path, 0, &file)) return path;
    DWORD length = GetFinalPathNameByHandleW(file, wide, OS_PATH_MAX, 0);
    CloseHandle(file);
    return length > 0 && length < OS_PATH_MAX && path_to_utf8(wide, target) ? target : path;
}

/* Private files are caches and scratch. A user's must survive the loss of power. */
static int write_partial(const char *path, const void *bytes, size_t size, bool is_private,
                         wchar_t partial[OS_PATH_MAX]) {
    static atomic_uint serial;
    char name[PARTIAL_PATH_MAX];
    snprintf(name, sizeof name, "%s.%lu.%u.%.0f.partial", path, GetCurrentProcessId(), serial++,
             os_seconds() * 1e7);
    int error = path_to_utf16(name, partial);
    if (error) return error;
    HANDLE file = CreateFileW(partial, GENERIC_WRITE, 0, is_private ? private_access() : NULL,
                              CREATE_NEW, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return last_system_error();
    error = write_and_close(file, bytes, size, !is_private);
    if (error) DeleteFileW(partial);
    return error;
}

/* Windows refuses while the old file is open, as it is for a moment to readers and scanners. */
static int rename_over(const wchar_t *from, const wchar_t *to) {
    for (int tries_left = 50; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); Sleep(10)) {
        DWORD code = GetLastError();
        bool is_busy = code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION;
        if (is_directory(to)) return EISDIR;
        if (!is_busy || --tries_left == 0) return error_from(code);
    }
    return 0;
}

int os_file_replace(const char *path, const void *bytes, size_t size, bool is_private) {
    if (is_device(path)) {
        HANDLE device;
        int error = open_existing(path, GENERIC_WRITE, &device);
        return error ? error : write_and_close(device, bytes, size, false);
    }
    char target[OS_PATH_MAX];
    wchar_t wide[OS_PATH_MAX], partial[OS_PATH_MAX];
    if (!is_private) path = follow_links(path, target);
    int error = path_to_utf16(path, wide);
    if (error || (error = write_partial(path, bytes, size, is_private, partial))) return error;
    error = rename_over(partial, wide);
    if (error) DeleteFileW(partial);
    return error;
}

int os_file_check_writable(const char *path) {
    if (!*path) return ENOENT;
    if (is_device(path)) return 0;
    HANDLE file;
    int error = open_existing(path, GENERIC_WRITE, &file);
    if (error && error != ENOENT) return error;
    if (!error) CloseHandle(file);
    char target[OS_PATH_MAX];
    wchar_t partial[OS_PATH_MAX];
    /* A full disk may still take an empty file. */
    error = write_partial(follow_links(path, target), "", 1, true, partial);
    if (!error) DeleteFileW(partial);
    return error;
}
