/* Threads and time on Windows. */
#include "base/os/windows/win32.h"

#include <process.h>
#include <stdlib.h>

enum { STACK_BYTES = 8 << 20 }; /* as on Linux */

typedef struct errand {
    void *(*run)(void *);
    void *argument;
} errand;

static unsigned WINAPI run_errand(void *given) {
    errand own = *(errand *)given;
    free(given);
    own.run(own.argument);
    return 0;
}

int os_thread_start(void *(*run)(void *), void *argument, os_thread *thread) {
    /* The library's threads never end, so from now on it must never be unloaded. */
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       (const void *)run_errand, &(HMODULE){NULL});
    errand *given = malloc(sizeof *given);
    if (!given) return ENOMEM;
    *given = (errand){run, argument};
    HANDLE started = (HANDLE)_beginthreadex(NULL, STACK_BYTES, run_errand, given,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!started) {
        free(given);
        return EAGAIN;
    }
    if (thread)
        *thread = started;
    else
        CloseHandle(started);
    return 0;
}

void os_thread_join(os_thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

void os_on_fork(void (*in_child)(void) UNUSED) {} /* Windows never forks */

double os_seconds(void) {
    LARGE_INTEGER ticks, each_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&each_second);
    return (double)ticks.QuadPart / (double)each_second.QuadPart;
}

double os_calendar_seconds(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return seconds_since_1970(now);
}

/* Sleep() alone would round up to 16 ms. */
void os_sleep(double seconds) {
    enum { HIGH_RESOLUTION = 2 };
    if (seconds <= 0) return;
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(seconds * 1e7) - 1};
    if (SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)(seconds * 1000) + 1);
    if (timer) CloseHandle(timer);
}
