/* The gpu_* functions return nothing, so the only way to refuse is to end the process. */
#include "lanes.h"

#include <stdarg.h>
#include <stdlib.h>

void give_up(const char *caller, const char *format, ...) {
    static os_mutex only_one_thread_exits = OS_MUTEX_INIT;
    static _Thread_local bool is_exiting;
    if (is_exiting) _Exit(EXIT_FAILURE); /* an exit handler has failed in its turn */
    is_exiting = true;
    os_lock(&only_one_thread_exits);

    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", caller);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE); /* which lets Fortran flush its files */
}
