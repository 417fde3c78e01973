/* DLLs. Windows's own search takes in the current directory, where anyone may have left a file, so
 * it is given nothing but absolute paths. */
#include "base/os/windows/win32.h"

#include <psapi.h>
#include <string.h>

#define IMAGE_FOLDER_PREFIX "anywarp-module"
#define IMAGE_NAME "module.dll"

static _Thread_local struct {
    char text[OS_PATH_MAX + 256];
    bool is_absence;
} failure;

static HMODULE load(const char *path) {
    wchar_t wide[OS_PATH_MAX];
    HMODULE library = NULL;
    int error = path_to_utf16(path, wide);
    if (!error && GetFileAttributesW(wide) == INVALID_FILE_ATTRIBUTES) error = ENOENT;
    if (!error) {
        DWORD mode; /* a damaged file would put up a dialogue */
        SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
        /* What it needs comes from beside it, beside the program, or System32. */
        library = LoadLibraryExW(
            wide, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
        if (!library) error = last_system_error();
        SetThreadErrorMode(mode, NULL);
    }
    if (library || error == ENOENT) return library;
    failure.is_absence = false;
    snprintf(failure.text, sizeof failure.text, "%s: %s", path,
             error == error_from(ERROR_MOD_NOT_FOUND)    ? "a DLL that it needs is not beside it"
             : error == error_from(ERROR_BAD_EXE_FORMAT) ? "it is no DLL for 64-bit Windows"
                                                         : os_error_text(error));
    return NULL;
}

static bool keep_path(void *last, const char *path) {
    return snprintf(last, OS_PATH_MAX, "%s", path) > 0;
}

/* Of several that match, the last by name, which is the latest version. */
static HMODULE load_match(const char *pattern) {
    if (!strchr(os_path_name(pattern), '*')) return load(pattern);
    char last[OS_PATH_MAX] = "";
    os_each_match(pattern, keep_path, last);
    return load(last);
}

typedef struct search {
    const char *name;
    HMODULE found;
} search;

static bool try_folder(void *context, const char *folder) {
    search *self = context;
    char path[OS_PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, self->name) < OS_PATH_MAX &&
           (self->found = load_match(path));
}

static bool try_beside(search *self, HMODULE module) {
    char folder[OS_PATH_MAX];
    if (!module_path(module, folder)) return false;
    *strrchr(folder, '/') = '\0';
    return try_folder(self, folder);
}

void *os_library_open(const char *path) {
    failure.is_absence = true;
    snprintf(failure.text, sizeof failure.text, "%s: there is no such file", path);
    if (os_path_name(path) != path) return load_match(path);
    search wanted = {path, NULL};
    bool is_found = try_beside(&wanted, NULL) ||
                    try_beside(&wanted, GetModuleHandleW(L"ntdll.dll")) || /* in System32 */
                    try_folders_on_path(try_folder, &wanted);
    return is_found ? wanted.found : NULL;
}

void *os_library_if_loaded(const char *name) {
    HMODULE all[1024], held;
    DWORD bytes = 0;
    EnumProcessModules(GetCurrentProcess(), all, sizeof all, &bytes);
    for (size_t i = 0; i < min(bytes, sizeof all) / sizeof(void *); i++) {
        char path[OS_PATH_MAX];
        if (module_path(all[i], path) && name_matches(name, os_path_name(path)) &&
            GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (void *)all[i], &held))
            return held;
    }
    return NULL;
}

const char *os_library_error(void) { return failure.text; }

bool os_library_is_absent(const char *path UNUSED, const char *error UNUSED) {
    return failure.is_absence;
}

/* A list that ends with an empty name. NULL if the DLL needs no other. */
static const IMAGE_IMPORT_DESCRIPTOR *imports_of(const char *base) {
    const IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    DWORD at = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    return at ? (void *)(base + at) : NULL;
}

void *os_library_symbol(void *library, const char *name) {
    FARPROC found = GetProcAddress(library, name);
    const IMAGE_IMPORT_DESCRIPTOR *import = imports_of(library);
    for (; !found && import && import->Name; import++) {
        HMODULE needed = GetModuleHandleA((const char *)library + import->Name);
        if (needed) found = GetProcAddress(needed, name);
    }
    return (void *)found;
}

bool module_path(HMODULE module, char path[OS_PATH_MAX]) {
    wchar_t wide[OS_PATH_MAX];
    DWORD length = GetModuleFileNameW(module, wide, OS_PATH_MAX);
    return length > 0 && length < OS_PATH_MAX && path_to_utf8(wide, path);
}

bool os_library_path(void *library, char path[OS_PATH_MAX]) { return module_path(library, path); }

void os_library_trust_folder(const char *folder) {
    wchar_t wide[OS_PATH_MAX];
    if (path_to_utf16(folder, wide) == 0) SetDllDirectoryW(wide);
}

/* Windows keeps a file that is loaded, and then its folder too. */
static void remove_image(const char *path) {
    wchar_t wide[OS_PATH_MAX];
    if (path_to_utf16(path, wide) != 0) return;
    DeleteFileW(wide);
    *wcsrchr(wide, L'\\') = L'\0';
    RemoveDirectoryW(wide);
}

/* A newer one may be about to be loaded. */
static bool remove_if_stale(void *context UNUSED, const char *path) {
    os_file_status file;
    if (!os_file_stat(path, &file) && (double)file.modified < os_calendar_seconds() - 600)
        remove_image(path);
    return true;
}

/* A process leaves behind the images that it has loaded when it ends. */
static void remove_stale_images(const char *own_folder) {
    static atomic_bool is_done;
    if (atomic_exchange(&is_done, true)) return;
    char pattern[OS_PATH_MAX];
    snprintf(pattern, sizeof pattern, "%.*s" IMAGE_FOLDER_PREFIX "-*/" IMAGE_NAME,
             (int)(os_path_name(own_folder) - own_folder), own_folder);
    os_each_match(pattern, remove_if_stale, NULL);
}

/* Windows loads only from a file. */
const char *os_image_load(const void *bytes, size_t size, os_image *image) {
    char path[OS_PATH_MAX];
    int error = temporary_directory_create(IMAGE_FOLDER_PREFIX, path);
    if (error) return os_error_text(error);
    remove_stale_images(path);
    size_t length = strlen(path);
    snprintf(path + length, sizeof path - length, "/" IMAGE_NAME);
    error = os_file_replace(path, bytes, size, true);
    *image = (os_image){.library = error ? NULL : os_library_open(path)};
    if (image->library) return NULL;
    remove_image(path);
    return error ? os_error_text(error) : os_library_error();
}

void os_image_unload(os_image image) {
    char path[OS_PATH_MAX];
    bool is_known = module_path(image.library, path);
    FreeLibrary(image.library);
    if (is_known) remove_image(path);
}
