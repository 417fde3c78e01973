/* Running other programs on Windows. */
#include "base/buffer.h"
#include "base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

enum { ATTRIBUTE_JOB_LIST = 0x2000d }; /* MinGW 10's headers lack it */

/* Only .exe files, since a .bat or .cmd would be run by a shell. */
static bool find_exe(const char *stem, char path[OS_PATH_MAX]) {
    os_file_status file;
    const char *suffix = name_matches("*.exe", stem) ? "" : ".exe";
    return snprintf(path, OS_PATH_MAX, "%s%s", stem, suffix) < OS_PATH_MAX &&
           os_file_stat(path, &file) == 0 && file.is_regular;
}

typedef struct search {
    const char *name;
    char *found;
} search;

static bool try_folder(void *context, const char *folder) {
    const search *self = context;
    char stem[OS_PATH_MAX];
    return snprintf(stem, sizeof stem, "%s/%s", folder, self->name) < OS_PATH_MAX &&
           find_exe(stem, self->found);
}

bool os_find_program(const char *name, char path[OS_PATH_MAX]) {
    if (os_path_name(name) != name) return find_exe(name, path);
    return try_folders_on_path(try_folder, &(search){name, path});
}

/* As C libraries split a command line: backslashes count double only before a quote. */
static void append_quoted(buffer *line, const char *argument) {
    buffer_print(line, "%s\"", line->size ? " " : "");
    for (const char *at = argument; *at;) {
        size_t backslashes = strspn(at, "\\");
        buffer_append(line, at, backslashes);
        if (at[backslashes] == '"' || !at[backslashes]) buffer_append(line, at, backslashes);
        at += backslashes;
        if (*at == '"') buffer_append(line, "\\", 1);
        if (*at) buffer_append(line, at++, 1);
    }
    buffer_append(line, "\"", 1);
}

static wchar_t *command_line(const char *const *arguments) {
    buffer line = {0};
    for (; *arguments; arguments++) append_quoted(&line, *arguments);
    wchar_t *wide = line.failed ? NULL : to_utf16(buffer_text(&line));
    buffer_free(&line);
    return wide;
}

/* Only this process has the job open, so its end, however it comes, ends the members. */
static HANDLE job;

static void create_job(void) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

static int create_process(const wchar_t *path, wchar_t *line, HANDLE standard[3], HANDLE *process) {
    static os_once_flag once = OS_ONCE_INIT;
    os_once(&once, create_job);
    void *room[32];
    LPPROC_THREAD_ATTRIBUTE_LIST attributes = (void *)room;
    if (!InitializeProcThreadAttributeList(attributes, 2, 0, &(SIZE_T){sizeof room}))
        return last_system_error();
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdInput = standard[0],
                             .hStdOutput = standard[1],
                             .hStdError = standard[2]},
                            attributes};
    /* If the host program has no console, a window would flash up. */
    DWORD flags = EXTENDED_STARTUPINFO_PRESENT | (GetConsoleCP() ? 0 : CREATE_NO_WINDOW);
    PROCESS_INFORMATION started;
    bool is_started = UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                standard, 3 * sizeof *standard, NULL, NULL) &&
                      UpdateProcThreadAttribute(attributes, 0, ATTRIBUTE_JOB_LIST, &job, sizeof job,
                                                NULL, NULL) &&
                      CreateProcessW(path, line, NULL, NULL, TRUE, flags, NULL, NULL,
                                     &start.StartupInfo, &started);
    int error = is_started ? 0 : last_system_error();
    DeleteProcThreadAttributeList(attributes);
    if (!is_started) return error;
    CloseHandle(started.hThread);
    *process = started.hProcess;
    return 0;
}

/* A copy that a child can inherit. In place of what is not open, it is of NUL. */
static HANDLE heritable(HANDLE handle) {
    HANDLE self = GetCurrentProcess(), copy;
    if (handle != INVALID_HANDLE_VALUE &&
        DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
        return copy;
    return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                       &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, TRUE},
                       OPEN_EXISTING, 0, NULL);
}

int spawn(const char *path, const char *const *arguments, HANDLE output, HANDLE errors,
          HANDLE *process) {
    wchar_t wide[OS_PATH_MAX];
    int error = path_to_utf16(path, wide);
    if (error) return error;
    wchar_t *line = command_line(arguments);
    if (!line) return ENOMEM;
    HANDLE standard[] = {heritable(INVALID_HANDLE_VALUE), heritable(output), heritable(errors)};
    error = create_process(wide, line, standard, process);
    for (size_t i = 0; i < ARRAYSIZE(standard); i++) CloseHandle(standard[i]);
    free(line);
    return error;
}

/* A process that an exception ends has its code for a status, and those start with 0xC. */
os_exit collect_exit(HANDLE process) {
    DWORD status = 0;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    return status >> 28 == 0xc ? (os_exit){.signal = (int)status} : (os_exit){.code = (int)status};
}

static const char *exception_name(DWORD code) {
    switch (code) {
    case STATUS_ACCESS_VIOLATION: return " (access violation)";
    case STATUS_ILLEGAL_INSTRUCTION: return " (illegal instruction)";
    case STATUS_STACK_OVERFLOW: return " (stack overflow)";
    case STATUS_STACK_BUFFER_OVERRUN: return " (aborted)";
    case STATUS_CONTROL_C_EXIT: return " (interrupted)";
    default: return "";
    }
}

void os_describe_exit(os_exit exit, char *text, size_t capacity) {
    DWORD code = (DWORD)exit.signal;
    if (code)
        snprintf(text, capacity, "exception 0x%lX%s", code, exception_name(code));
    else
        snprintf(text, capacity, "exit status %d", exit.code);
}

bool os_exit_is_crash(os_exit exit) {
    enum { ABORT_STATUS = 3 }; /* of the C library's abort() */
    return exit.signal ? (DWORD)exit.signal != STATUS_CONTROL_C_EXIT : exit.code == ABORT_STATUS;
}

int os_run(const void *image, size_t size, const char *const *arguments, const char *log,
           os_exit *exit) {
    /* Windows runs only files, so an image becomes one beside the log. */
    char image_path[OS_PATH_MAX + 4];
    wchar_t wide[OS_PATH_MAX];
    snprintf(image_path, sizeof image_path, "%s.exe", log);
    int error = path_to_utf16(log, wide);
    if (error || (image && (error = os_file_replace(image_path, image, size, true)))) return error;
    HANDLE process = NULL,
           output = CreateFileW(wide, GENERIC_WRITE,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                CREATE_ALWAYS, 0, NULL);
    if (output == INVALID_HANDLE_VALUE) return last_system_error();
    error = spawn(image ? image_path : arguments[0], arguments, output, output, &process);
    CloseHandle(output);
    if (!error) *exit = collect_exit(process);
    return error;
}

void os_confine_debris(const char *folder) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    os_environment_set("TMP", folder);
    os_environment_set("TEMP", folder);
}
