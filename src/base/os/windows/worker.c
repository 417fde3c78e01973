/* Workers, and requests to stop, on Windows. */
#include "base/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>

enum { CHANNEL_BYTES = 1 << 20, EVENT_NAME_MAX = 48 };

int os_worker_start(const char *const *arguments, os_worker *worker) {
    char program[OS_PATH_MAX];
    HANDLE reading, writing, process = NULL;
    worker->channel = -1;
    if (!module_path(NULL, program)) return ENAMETOOLONG;
    if (!CreatePipe(&reading, &writing, NULL, CHANNEL_BYTES)) return last_system_error();
    int error = spawn(program, arguments, writing, GetStdHandle(STD_ERROR_HANDLE), &process);
    CloseHandle(writing);
    if (error) {
        CloseHandle(reading);
        return error;
    }
    *worker = (os_worker){(os_handle)process, (os_handle)reading};
    return 0;
}

/* False at the end of the channel. */
static bool peek(const os_worker *worker, DWORD *waiting) {
    return PeekNamedPipe((HANDLE)worker->channel, NULL, 0, NULL, waiting, NULL);
}

/* Windows cannot wait on such a pipe without reading from it. */
void os_worker_poll(const os_worker *workers, size_t count, double seconds) {
    bool had_request = os_stop_requested();
    for (double end = os_seconds() + seconds; os_seconds() < end; os_sleep(0.005)) {
        DWORD waiting;
        for (size_t i = 0; i < count; i++)
            if (workers[i].channel >= 0 && (!peek(&workers[i], &waiting) || waiting)) return;
        if (os_stop_requested() != had_request) return;
    }
}

bool os_worker_read(os_worker *worker, char *bytes, size_t capacity, size_t *size) {
    *size = 0;
    if (worker->channel < 0) return false;
    HANDLE channel = (HANDLE)worker->channel;
    DWORD waiting, count = 0;
    if (peek(worker, &waiting) &&
        (!waiting || ReadFile(channel, bytes, (DWORD)min(waiting, capacity), &count, NULL))) {
        *size = count;
        return true;
    }
    CloseHandle(channel);
    worker->channel = -1;
    return false;
}

bool os_worker_has_ended(const os_worker *worker, os_exit *exit) {
    if (WaitForSingleObject((HANDLE)worker->process, 0) != WAIT_OBJECT_0) return false;
    *exit = collect_exit((HANDLE)worker->process);
    return true;
}

/* Windows has no job control. */
bool os_worker_is_suspended(const os_worker *worker UNUSED) { return false; }

/* A process that catches requests to stop has an event of this name. */
static const char *stop_event_name(HANDLE process, char name[EVENT_NAME_MAX]) {
    snprintf(name, EVENT_NAME_MAX, "Local\\anywarp-stop-%lu", GetProcessId(process));
    return name;
}

/* Like SIGTERM, it ends a worker that does not catch it. */
void os_worker_ask_to_stop(const os_worker *worker) {
    char name[EVENT_NAME_MAX];
    HANDLE event =
        OpenEventA(EVENT_MODIFY_STATE, FALSE, stop_event_name((HANDLE)worker->process, name));
    if (!event) return os_worker_kill(worker);
    SetEvent(event);
    CloseHandle(event);
}

void os_worker_kill(const os_worker *worker) {
    TerminateProcess((HANDLE)worker->process, STATUS_CONTROL_C_EXIT);
}

/* Its parent's job sees to it that it does not outlive the parent. */
FILE *os_worker_begin(void) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); /* a crash asks nobody */
    int channel = _dup(_fileno(stdout));
    if (channel < 0) return NULL;
    _setmode(channel, O_BINARY);
    _dup2(_fileno(stderr), _fileno(stdout));
    SetStdHandle(STD_OUTPUT_HANDLE, GetStdHandle(STD_ERROR_HANDLE));
    return _fdopen(channel, "wb");
}

static atomic_bool stop_requested;

static BOOL WINAPI note_key(DWORD kind) {
    if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT) return FALSE;
    stop_requested = true;
    return TRUE;
}

static void *await_stop_event(void *event) {
    if (WaitForSingleObject(event, INFINITE) == WAIT_OBJECT_0) stop_requested = true;
    return NULL;
}

void os_catch_stop_requests(void) {
    SetConsoleCtrlHandler(note_key, TRUE);
    char name[EVENT_NAME_MAX];
    HANDLE event = CreateEventA(NULL, TRUE, FALSE, stop_event_name(GetCurrentProcess(), name));
    if (event && os_thread_start(await_stop_event, event, NULL) != 0) CloseHandle(event);
}

bool os_stop_requested(void) { return stop_requested; }
