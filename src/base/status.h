/* Reporting failures, and logging. */
#ifndef BASE_STATUS_H
#define BASE_STATUS_H

#include "base/common.h"

/* Sets this thread's message. aw_last_error() may be among the arguments. */
void set_error(const char *format, ...) PRINTF_LIKE(1);
#define fail(status, ...) (set_error(__VA_ARGS__), (aw_status)(status))
#define invalid(...) fail(AW_ERROR_INVALID_ARGUMENT, __VA_ARGS__)
#define out_of_host_memory() fail(AW_ERROR_OUT_OF_MEMORY, "out of host memory")

#define REQUIRE(pointer)                                                      \
    do {                                                                      \
        if (!(pointer)) return invalid("%s: %s is NULL", __func__, #pointer); \
    } while (0)

/* An outcome kept to be reported again, on any thread. */
typedef struct outcome {
    aw_status status;
    char *message;
} outcome;

outcome outcome_keep(aw_status status);
aw_status outcome_report(const outcome *kept);

void log_message(aw_log_level level, const char *format, ...) PRINTF_LIKE(2);

#endif
