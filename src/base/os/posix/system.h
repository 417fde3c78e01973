/* The part of os.h that is POSIX's own. */
#ifndef BASE_OS_POSIX_SYSTEM_H
#define BASE_OS_POSIX_SYSTEM_H

#include <math.h>
#include <pthread.h>
#include <sched.h>

#define OS_PATH_LIST_SEPARATOR ":"
#define OS_FOLDER_SEPARATORS "/"

typedef pthread_mutex_t os_mutex;
typedef pthread_cond_t os_condition;
typedef pthread_once_t os_once_flag;
typedef pthread_t os_thread;
#define OS_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define OS_CONDITION_INIT PTHREAD_COND_INITIALIZER
#define OS_ONCE_INIT PTHREAD_ONCE_INIT

static inline void os_lock(os_mutex *mutex) { pthread_mutex_lock(mutex); }
static inline void os_unlock(os_mutex *mutex) { pthread_mutex_unlock(mutex); }
static inline void os_wait(os_condition *c, os_mutex *mutex) { pthread_cond_wait(c, mutex); }
static inline void os_wake_one(os_condition *condition) { pthread_cond_signal(condition); }
static inline void os_wake_all(os_condition *condition) { pthread_cond_broadcast(condition); }
static inline void os_once(os_once_flag *flag, void (*run)(void)) { pthread_once(flag, run); }
static inline void os_yield(void) { sched_yield(); }

static inline double os_fma(double a, double b, double c) { return fma(a, b, c); }
static inline float os_fmaf(float a, float b, float c) { return fmaf(a, b, c); }

typedef int os_handle; /* of a process or an open file */

#endif
