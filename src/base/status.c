#include "base/status.h"

#include "base/os/os.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Room for the first screens of a compiler's log. */
enum { MESSAGE_CAPACITY = 8192 };
static _Thread_local char last_error[MESSAGE_CAPACITY];

const char *aw_last_error(void) { return last_error; }

const char *aw_status_name(aw_status status) {
    switch (status) {
    case AW_OK: return "ok";
    case AW_ERROR_INVALID_ARGUMENT: return "invalid argument";
    case AW_ERROR_OUT_OF_MEMORY: return "out of memory";
    case AW_ERROR_UNSUPPORTED: return "unsupported";
    case AW_ERROR_NO_LIBRARY: return "no library";
    case AW_ERROR_VERSION: return "unsupported version";
    case AW_ERROR_MISSING_SYMBOL: return "missing symbol";
    case AW_ERROR_NO_DEVICE: return "no device";
    case AW_ERROR_COMPILE: return "compile error";
    case AW_ERROR_NOT_FOUND: return "not found";
    case AW_ERROR_BAD_IMAGE: return "bad image";
    case AW_ERROR_DEVICE_LOST: return "device lost";
    case AW_ERROR_FORKED: return "used after fork";
    case AW_ERROR_SYSTEM: return "system error";
    case AW_ERROR_VENDOR: return "vendor error";
    case AW_ERROR_NOT_POSITIVE_DEFINITE: return "not positive definite";
    case AW_ERROR_NOT_CONVERGED: return "not converged";
    case AW_ERROR_SINGULAR: return "singular or unstable";
    }
    return "unknown status";
}

static void format_message(char message[MESSAGE_CAPACITY], const char *format, va_list arguments) {
    static const char cut[] = "\n[the rest is cut off]";
    if (vsnprintf(message, MESSAGE_CAPACITY, format, arguments) >= MESSAGE_CAPACITY)
        memcpy(message + MESSAGE_CAPACITY - sizeof cut, cut, sizeof cut);
}

void set_error(const char *format, ...) {
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, format, arguments);
    va_end(arguments);
    memcpy(last_error, message, strlen(message) + 1);
    log_message(AW_LOG_ERROR, "%s", message);
}

outcome outcome_keep(aw_status status) {
    return (outcome){status, status == AW_OK ? NULL : strdup(last_error)};
}

aw_status outcome_report(const outcome *kept) {
    if (kept->status == AW_OK) return AW_OK;
    return fail(kept->status, "%s", kept->message ? kept->message : aw_status_name(kept->status));
}

static const char *const level_names[] = {"off", "error", "warning", "info", "debug"};

static struct {
    os_mutex lock;
    _Atomic aw_log_level level;
    aw_log_function *function;
    void *context;
} logger = {.lock = OS_MUTEX_INIT};

static void log_to_standard_error(void *context UNUSED, aw_log_level level, const char *message) {
    fprintf(stderr, "anywarp %s: %s\n", level_names[level], message);
}

static void read_log_level(void) {
    const char *wanted = os_environment("ANYWARP_LOG");
    if (!wanted) return;
    logger.function = log_to_standard_error;
    logger.level = AW_LOG_INFO; /* for "1", "yes" and the like */
    for (size_t level = 0; level < COUNT_OF(level_names); level++)
        if (!strcmp(wanted, level_names[level])) logger.level = (aw_log_level)level;
    if (!strcmp(wanted, "0")) logger.level = AW_LOG_OFF;
}

static os_once_flag log_level_read = OS_ONCE_INIT;

void aw_set_log(aw_log_level level, aw_log_function *function, void *context) {
    os_once(&log_level_read, read_log_level);
    os_lock(&logger.lock);
    logger.level = level;
    logger.function = function;
    logger.context = context;
    os_unlock(&logger.lock);
}

void log_message(aw_log_level level, const char *format, ...) {
    os_once(&log_level_read, read_log_level);
    if (level > logger.level) return;
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    format_message(message, format, arguments);
    va_end(arguments);
    os_lock(&logger.lock);
    if (logger.function) logger.function(logger.context, level, message);
    os_unlock(&logger.lock);
}
