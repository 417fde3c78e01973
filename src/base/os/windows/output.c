/* Writing whole files on Windows. */
#include "base/os/file_id.h"
#include "base/os/windows/win32.h"

#include <aclapi.h>
#include <string.h>

enum { PARTIAL_PATH_MAX = OS_PATH_MAX + 64 };

static int write_all(HANDLE file, const char *bytes, size_t size) {
    for (DWORD count = 0; size > 0; bytes += count, size -= count)
        if (!WriteFile(file, bytes, (DWORD)min(size, MOST_AT_ONCE), &count, NULL))
            return last_system_error();
    return 0;
}

static int write_stream(const char *path, const void *bytes, size_t size) {
    HANDLE device;
    int error = open_existing(path, GENERIC_WRITE, &device);
    if (error) return error;
    error = write_all(device, bytes, size);
    CloseHandle(device);
    return error;
}

static bool resize(HANDLE file, size_t size) {
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(file, FileEndOfFileInfo, &end, sizeof end);
}

/* The size is set first, so that a full disk leaves the old contents. */
static int write_in_place(const wchar_t *path, const void *bytes, size_t size) {
    HANDLE file = CreateFileW(path, GENERIC_WRITE, FILE_SHARE_READ, NULL, OPEN_ALWAYS, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return last_system_error();
    int error = resize(file, size) ? write_all(file, bytes, size) : last_system_error();
    if (!error && !FlushFileBuffers(file)) error = last_system_error();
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

/* It is one of several hard links, or a symbolic link whose target is still to be made. */
static bool would_lose_link(const char *path, const wchar_t *wide) {
    BY_HANDLE_FILE_INFORMATION found;
    int error = describe_file(path, &found);
    if (!error) return found.nNumberOfLinks > 1;
    return error == ENOENT && GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES;
}

static int write_partial(const char *path, const void *bytes, size_t size,
                         SECURITY_ATTRIBUTES *access, bool must_last,
                         wchar_t partial[OS_PATH_MAX]) {
    static atomic_uint serial;
    char name[PARTIAL_PATH_MAX];
    snprintf(name, sizeof name, "%s.%lu.%u.%.0f.partial", path, GetCurrentProcessId(), serial++,
             os_seconds() * 1e7);
    int error = path_to_utf16(name, partial);
    if (error) return error;
    HANDLE file = CreateFileW(partial, GENERIC_WRITE, 0, access, CREATE_NEW, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) return last_system_error();
    error = write_all(file, bytes, size);
    if (!error && must_last && !FlushFileBuffers(file)) error = last_system_error();
    CloseHandle(file);
    if (error) DeleteFileW(partial);
    return error;
}

/* With the access list of the file that is there, if any. It must survive the loss of power. */
static int write_partial_like(const char *path, const wchar_t *wide, const void *bytes, size_t size,
                              wchar_t partial[OS_PATH_MAX]) {
    SECURITY_ATTRIBUTES access = {.nLength = sizeof access};
    if (GetNamedSecurityInfoW(wide, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL,
                              NULL, &access.lpSecurityDescriptor) != ERROR_SUCCESS)
        access.lpSecurityDescriptor = NULL;
    int error = write_partial(path, bytes, size, &access, true, partial);
    LocalFree(access.lpSecurityDescriptor);
    return error;
}

/* Windows refuses while the old file is open, as it is for a moment to readers and scanners. */
static int rename_over(const wchar_t *from, const wchar_t *to) {
    for (int tries_left = 50; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); Sleep(10)) {
        DWORD code = GetLastError();
        bool is_busy = code == ERROR_ACCESS_DENIED || code == ERROR_SHARING_VIOLATION;
        if (is_directory_path(to)) return EISDIR;
        if (!is_busy || --tries_left == 0) return error_from(code);
    }
    return 0;
}

int os_file_replace(const char *path, const void *bytes, size_t size, bool is_private) {
    if (os_file_is_stream(path)) return write_stream(path, bytes, size);
    char target[OS_PATH_MAX];
    wchar_t wide[OS_PATH_MAX], partial[OS_PATH_MAX];
    if (!is_private) path = follow_links(path, target);
    int error = path_to_utf16(path, wide);
    if (error) return error;
    if (!is_private && would_lose_link(path, wide)) return write_in_place(wide, bytes, size);
    error = is_private ? write_partial(path, bytes, size, private_access(), false, partial)
                       : write_partial_like(path, wide, bytes, size, partial);
    if (error) return error;
    error = rename_over(partial, wide);
    if (error) DeleteFileW(partial);
    return error;
}

int os_file_check_writable(const char *path) {
    if (!*path) return ENOENT;
    if (os_file_is_stream(path)) return 0;
    HANDLE file;
    int error = open_existing(path, GENERIC_WRITE, &file);
    if (error && error != ENOENT) return error;
    if (!error) CloseHandle(file);
    char target[OS_PATH_MAX];
    wchar_t partial[OS_PATH_MAX];
    /* A full disk may still take an empty file. */
    error = write_partial(follow_links(path, target), "", 1, private_access(), false, partial);
    if (!error) DeleteFileW(partial);
    return error;
}

/* The name in full, with the links among its folders followed. */
static bool spell_out(const char *path, wchar_t wide[OS_PATH_MAX]) {
    const char *name = os_path_name(path);
    char folder[OS_PATH_MAX], target[OS_PATH_MAX], whole[2 * OS_PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    snprintf(whole, sizeof whole, "%s/%s", follow_links(folder, target), name);
    return path_to_utf16(whole, wide) == 0;
}

bool os_is_same_destination(const char *a, const char *b) {
    if (os_file_is_stream(a) || os_file_is_stream(b)) return !strcmp(a, b);
    os_file_id first, second;
    if (os_file_identify(a, &first) && os_file_identify(b, &second))
        return os_is_same_file(first, second);
    wchar_t wide_a[OS_PATH_MAX], wide_b[OS_PATH_MAX];
    return spell_out(a, wide_a) && spell_out(b, wide_b) &&
           CompareStringOrdinal(wide_a, -1, wide_b, -1, TRUE) == CSTR_EQUAL;
}
