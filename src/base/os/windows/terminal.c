/* The console, and the start of a program, on Windows. */
#include "base/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

/* The C library's own splitting of the command line, which no header declares. */
__declspec(dllimport) int __wgetmainargs(int *argc, wchar_t ***argv, wchar_t ***environment,
                                         int expands_wildcards, int *new_mode);

static UINT code_page_before;

static void restore_code_page(void) { SetConsoleOutputCP(code_page_before); }

void os_program_begin(int *argc, char ***argv) {
    /* The vendors' DLLs load others by name, and must not look in the current directory either. */
    SetDllDirectoryW(L"");
    for (int descriptor = 0; descriptor < 3; descriptor++) _setmode(descriptor, O_BINARY);
    code_page_before = GetConsoleOutputCP();
    if (code_page_before != CP_UTF8 && SetConsoleOutputCP(CP_UTF8)) atexit(restore_code_page);

    int count;
    wchar_t **wide, **environment;
    if (__wgetmainargs(&count, &wide, &environment, false, &(int){0}) != 0) return;
    static char **arguments; /* they last as long as the program */
    arguments = calloc((size_t)count + 1, sizeof *arguments);
    for (int i = 0; i < count; i++)
        if (!arguments || !(arguments[i] = to_utf8(wide[i]))) return;
    *argc = count;
    *argv = arguments;
}

static HANDLE handle_of(FILE *stream) { return (HANDLE)_get_osfhandle(_fileno(stream)); }

/* A console takes escape sequences only once it is told to. */
bool os_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode) &&
           SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void os_terminal_size(FILE *stream, int *columns, int *rows) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    bool is_known = GetConsoleScreenBufferInfo(handle_of(stream), &screen);
    *columns = is_known ? screen.srWindow.Right - screen.srWindow.Left + 1 : 80;
    *rows = is_known ? screen.srWindow.Bottom - screen.srWindow.Top + 1 : 24;
}

bool os_is_stalled(FILE *stream UNUSED) { return false; } /* Windows does not tell */
