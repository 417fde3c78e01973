/* The part of os.h that is Windows's own. <windows.h> stays out of it, since its macros take names
 * that the layers above use. */
#ifndef BASE_OS_WINDOWS_SYSTEM_H
#define BASE_OS_WINDOWS_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

#define OS_PATH_LIST_SEPARATOR ";"
#define OS_FOLDER_SEPARATORS "/\\"

typedef void *os_mutex;     /* SRWLOCK */
typedef void *os_condition; /* CONDITION_VARIABLE */
typedef void *os_once_flag; /* INIT_ONCE */
typedef void *os_thread;    /* HANDLE */
#define OS_MUTEX_INIT NULL
#define OS_CONDITION_INIT NULL
#define OS_ONCE_INIT NULL

/* Inline, as on POSIX, so that the libraries above anywarp's DLL can use them too. */
// NOLINTBEGIN(readability-redundant-declaration)
struct _RTL_SRWLOCK;
struct _RTL_CONDITION_VARIABLE;
struct _RTL_RUN_ONCE;
void AcquireSRWLockExclusive(struct _RTL_SRWLOCK *);
void ReleaseSRWLockExclusive(struct _RTL_SRWLOCK *);
__declspec(dllimport) int SleepConditionVariableSRW(struct _RTL_CONDITION_VARIABLE *,
                                                    struct _RTL_SRWLOCK *, unsigned long,
                                                    unsigned long);
__declspec(dllimport) void WakeConditionVariable(struct _RTL_CONDITION_VARIABLE *);
__declspec(dllimport) void WakeAllConditionVariable(struct _RTL_CONDITION_VARIABLE *);
__declspec(dllimport) int InitOnceBeginInitialize(struct _RTL_RUN_ONCE *, unsigned long, int *,
                                                  void **);
__declspec(dllimport) int InitOnceComplete(struct _RTL_RUN_ONCE *, unsigned long, void *);
__declspec(dllimport) int SwitchToThread(void);
// NOLINTEND(readability-redundant-declaration)

static inline void os_lock(os_mutex *mutex) { AcquireSRWLockExclusive((void *)mutex); }
static inline void os_unlock(os_mutex *mutex) { ReleaseSRWLockExclusive((void *)mutex); }
static inline void os_wake_one(os_condition *c) { WakeConditionVariable((void *)c); }
static inline void os_wake_all(os_condition *c) { WakeAllConditionVariable((void *)c); }
static inline void os_yield(void) { SwitchToThread(); }

static inline void os_wait(os_condition *condition, os_mutex *mutex) {
    SleepConditionVariableSRW((void *)condition, (void *)mutex, UINT32_MAX, 0);
}

static inline void os_once(os_once_flag *flag, void (*run)(void)) {
    int is_first = 0;
    InitOnceBeginInitialize((void *)flag, 0, &is_first, NULL);
    if (!is_first) return;
    run();
    InitOnceComplete((void *)flag, 0, NULL);
}

/* MinGW's own round twice. */
double os_fma(double a, double b, double c);
float os_fmaf(float a, float b, float c);

typedef intptr_t os_handle; /* of a process or an open file */

/* What MinGW's C library lacks. */
void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);
char *strndup(const char *text, size_t most);

#endif
