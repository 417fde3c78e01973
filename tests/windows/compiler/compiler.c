/* Stands in for MinGW's g++.exe under Wine. It runs the same compiler's Linux build, whose messages
 * go to the test's own standard error. */
#include "base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

static void *wine_function(const char *library, const char *name) {
    return os_library_symbol(GetModuleHandleA(library), name);
}

/* "-IC:/folder" becomes "-I/the/prefix/drive_c/folder". */
static char *for_linux(char *argument) {
    char *(*linux_path)(const wchar_t *) = wine_function("kernel32", "wine_get_unix_file_name");
    int option = argument[0] == '-' ? 2 : 0;
    char *translated = argument;
    if (os_path_is_absolute(argument + option) &&
        asprintf(&translated, "%.*s%s", option, argument, linux_path(to_utf16(argument + option))) <
            0)
        abort();
    return translated;
}

int main(int argc, char **argv) {
    os_program_begin(&argc, &argv);
    argv[0] = CROSS_CXX;
    for (int i = 1; i < argc; i++) argv[i] = for_linux(argv[i]);
    int (*run_on_linux)(char **, int waits) = wine_function("ntdll", "__wine_unix_spawnvp");
    return run_on_linux(argv, true);
}
