/* Files on Windows. */
#include "base/os/file_id.h"
#include "base/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

bool is_directory_path(const wchar_t *path) {
    DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY;
}

int open_existing(const char *path, DWORD access, HANDLE *file) {
    wchar_t wide[OS_PATH_MAX];
    int error = path_to_utf16(path, wide);
    if (error) return error;
    *file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                        OPEN_EXISTING, access ? 0 : FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (*file != INVALID_HANDLE_VALUE) return 0;
    error = last_system_error();
    return access && is_directory_path(wide) ? EISDIR : error;
}

/* They are told by name, since opening a pipe would use it up. */
bool os_file_is_stream(const char *path) {
    wchar_t wide[OS_PATH_MAX];
    return !path_to_utf16(path, wide) && !wcsncmp(wide, L"\\\\.\\", 4);
}

int describe_file(const char *path, BY_HANDLE_FILE_INFORMATION *found) {
    HANDLE file;
    int error = open_existing(path, 0, &file);
    if (error) return error;
    if (!GetFileInformationByHandle(file, found)) error = last_system_error();
    CloseHandle(file);
    return error;
}

int os_file_stat(const char *path, os_file_status *status) {
    if (os_file_is_stream(path)) {
        *status = (os_file_status){0};
        return 0;
    }
    BY_HANDLE_FILE_INFORMATION found;
    wchar_t wide[OS_PATH_MAX];
    int error = describe_file(path, &found);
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

static os_file_id id_of(const BY_HANDLE_FILE_INFORMATION *found) {
    return (os_file_id){found->dwVolumeSerialNumber,
                        (uint64_t)found->nFileIndexHigh << 32 | found->nFileIndexLow};
}

bool os_file_identify(const char *path, os_file_id *id) {
    BY_HANDLE_FILE_INFORMATION found;
    if (os_file_is_stream(path) || describe_file(path, &found) != 0 ||
        found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return false;
    *id = id_of(&found);
    return true;
}

bool os_folder_identify(const char *path, os_file_id *id) {
    BY_HANDLE_FILE_INFORMATION found;
    if (os_file_is_stream(path) || describe_file(path, &found) != 0 ||
        !(found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
        return false;
    *id = id_of(&found);
    return true;
}

bool os_stream_identify(FILE *stream, os_file_id *id) {
    HANDLE file = (HANDLE)_get_osfhandle(fileno(stream));
    BY_HANDLE_FILE_INFORMATION found;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &found))
        return false;
    *id = id_of(&found);
    return true;
}

int os_file_open(const char *path, int *descriptor) {
    HANDLE file;
    int error = open_existing(path, GENERIC_READ, &file);
    if (error) return error;
    *descriptor = _open_osfhandle((intptr_t)file, O_RDONLY | O_BINARY);
    if (*descriptor < 0) CloseHandle(file);
    return *descriptor < 0 ? EMFILE : 0;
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
