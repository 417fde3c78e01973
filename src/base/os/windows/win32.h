/* Shared by the Windows implementation files. Text is UTF-8 outside them, and UTF-16 to Windows. */
#ifndef BASE_OS_WINDOWS_WIN32_H
#define BASE_OS_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#undef OPTIONAL /* base/library.h has its own */

#include "base/os/os.h"

#include <errno.h>

/* One of Windows's codes, as an error for os_error_text. */
int error_from(DWORD code);
static inline int last_system_error(void) { return error_from(GetLastError()); }

/* Windows counts tenths of a microsecond from 1601. */
static inline double seconds_since_1970(FILETIME time) {
    int64_t ticks = (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (double)(ticks - 116444736000000000) / 1e7;
}

/* The caller frees these. NULL if there is no memory. */
wchar_t *to_utf16(const char *text);
char *to_utf8(const wchar_t *text);

/* Absolute, and in the form that lifts the limit of 260 characters if it is that long. */
int path_to_utf16(const char *path, wchar_t wide[OS_PATH_MAX]);

/* With forward slashes, which Windows takes too. */
bool path_to_utf8(const wchar_t *wide, char path[OS_PATH_MAX]);

bool module_path(HMODULE module, char path[OS_PATH_MAX]); /* NULL is the program */

/* Whether a name matches a pattern with * and ?, in either case. */
bool name_matches(const char *pattern, const char *name);

/* Calls `try_folder` for each absolute folder on PATH until it succeeds. The others lead from the
 * current one. */
bool try_folders_on_path(bool (*try_folder)(void *context, const char *folder), void *context);

int temporary_directory_create(const char *prefix, char path[OS_PATH_MAX]);

/* file.c */
enum { MOST_AT_ONCE = 1 << 30 }; /* bytes to read or write */
bool is_directory_path(const wchar_t *path);
int describe_file(const char *path, BY_HANDLE_FILE_INFORMATION *found);

/* Others stay free to use, replace and remove the file. With no access, it may be a folder. */
int open_existing(const char *path, DWORD access, HANDLE *file);

/* security.c */
SECURITY_ATTRIBUTES *private_access(void); /* for this user alone; NULL on failure */
bool is_private_file(const wchar_t *path);

/* Starts a program that reads nothing and ends when this process does. It inherits only `output`
 * and `errors`, which stay the caller's. */
int spawn(const char *path, const char *const *arguments, HANDLE output, HANDLE errors,
          HANDLE *process);
os_exit collect_exit(HANDLE process); /* which it closes */

#endif
