#include "support/system.h"

#include "base/os/windows/win32.h"
#include "support/process.h"

#include <io.h>
#include <signal.h>

void remember_crash_handlers(void) { SetErrorMode(SEM_NOGPFAULTERRORBOX); }

void let_crashes_end_the_program(void) {
    signal(SIGSEGV, SIG_DFL);
    signal(SIGFPE, SIG_DFL);
    signal(SIGILL, SIG_DFL);
    SetUnhandledExceptionFilter(NULL);
}

bool test_is_chosen(const char *pattern, const char *name) {
    for (int length; *pattern; pattern += length + (pattern[length] == '|')) {
        length = (int)strcspn(pattern, "|");
        if (name_matches(text_of("%.*s", length, pattern), name)) return true;
    }
    return false;
}

static FILE *scratch_file(void) {
    wchar_t path[OS_PATH_MAX];
    assert_int_equal(path_to_utf16(text_of("%s/output", temporary_folder()), path), 0);
    FILE *file = _wfopen(path, L"w+b");
    assert_non_null(file);
    return file;
}

static HANDLE handle_of(FILE *file) { return (HANDLE)_get_osfhandle(_fileno(file)); }

/* A child gets this process's environment, so that is changed while it starts. */
// NOLINTNEXTLINE(misc-no-recursion): once for each setting
static int spawn_with(const char *const *settings, const char *const *arguments, process *started) {
    if (!settings || !*settings) {
        HANDLE handle = NULL;
        int error = spawn(arguments[0], arguments, handle_of(started->out_file),
                          handle_of(started->err_file), &handle);
        started->id = (pid_t)handle;
        return error;
    }
    int length = (int)strcspn(*settings, "=");
    const char *name = text_of("%.*s", length, *settings), *before = os_environment(name);
    os_environment_set(name, (*settings)[length] ? *settings + length + 1 : "");
    int error = spawn_with(settings + 1, arguments, started);
    os_environment_set(name, before ? before : "");
    return error;
}

process process_start(const char *const *arguments, const char *const *environment) {
    process started = {.out_file = scratch_file(), .err_file = scratch_file()};
    int error = spawn_with(environment, arguments, &started);
    if (error) FAIL("cannot start %s: %s", arguments[0], os_error_text(error));
    return started;
}

static const char *read_and_close(FILE *file) {
    size_t size = (size_t)_filelengthi64(_fileno(file));
    char *text = calloc(size + 1, 1);
    rewind(file);
    assert_true(text && fread(text, 1, size, file) == size);
    fclose(file);
    return keep_text(text);
}

void process_finish(process *started) {
    os_exit exit = collect_exit((HANDLE)started->id);
    started->exit_status = exit.signal ? exit.signal : exit.code;
    started->out = read_and_close(started->out_file);
    started->err = read_and_close(started->err_file);
}
