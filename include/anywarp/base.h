/* Statuses, messages, logging and the version. */
#ifndef ANYWARP_BASE_H
#define ANYWARP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define AW_VERSION_MAJOR 0
#define AW_VERSION_MINOR 1
#define AW_VERSION_PATCH 0

#if defined(__GNUC__) && !defined(_WIN32)
#define AW_VISIBLE_ __attribute__((visibility("default")))
#else
#define AW_VISIBLE_
#endif

/* AW_OPTIONS_ and AW_LIST_ make temporaries: use them in a call's arguments. */
#ifdef __cplusplus
#define AW_API extern "C" AW_VISIBLE_
template <class T> const T *aw_address_(const T &value) { return &value; }
template <class T, size_t N> const T *aw_list_(const T (&items)[N]) { return items; }
#define AW_OPTIONS_(type, ...) aw_address_(type{.struct_size = sizeof(type), __VA_ARGS__})
#define AW_LIST_(type, ...) aw_list_<type>({__VA_ARGS__, {}})
#else
#define AW_API AW_VISIBLE_
#define AW_OPTIONS_(type, ...) (&(const type){.struct_size = sizeof(type), __VA_ARGS__})
#define AW_LIST_(type, ...) ((type const[]){__VA_ARGS__, {0}})
#endif

/* Option structs start with their own size, so that they can grow. Zero is every field's default,
 * and NULL or an all-zero struct means all the defaults. Each has a macro that sets the size:
 *
 *     aw_stream_create(device, AW_STREAM_OPTIONS(.priority = 1), &stream);
 *
 * Structs that the library hands out by pointer may gain fields at their end. */

typedef enum aw_status {
    AW_OK = 0,
    AW_ERROR_INVALID_ARGUMENT = 1,
    AW_ERROR_OUT_OF_MEMORY = 2,
    AW_ERROR_UNSUPPORTED = 3,    /* this device or vendor library cannot do it */
    AW_ERROR_NO_LIBRARY = 4,     /* a vendor's library or a compiler was not found */
    AW_ERROR_VERSION = 5,        /* it was found, but is too old or too new */
    AW_ERROR_MISSING_SYMBOL = 6, /* it lacks a function that anywarp needs */
    AW_ERROR_NO_DEVICE = 7,
    AW_ERROR_COMPILE = 8, /* the message holds the compiler's log */
    AW_ERROR_NOT_FOUND = 9,
    AW_ERROR_BAD_IMAGE = 10,   /* compiled code is damaged, or is for another device */
    AW_ERROR_DEVICE_LOST = 11, /* a kernel or the hardware failed; the device stays lost */
    AW_ERROR_FORKED = 12,      /* the parent of this forked process had used a device */
    AW_ERROR_SYSTEM = 13,      /* the operating system refused: a file, a thread, a process */
    AW_ERROR_VENDOR = 14,      /* any other failure in a vendor's library */
    AW_ERROR_NOT_POSITIVE_DEFINITE = 15,
    AW_ERROR_NOT_CONVERGED = 16,
    AW_ERROR_SINGULAR = 17, /* or too unstable to factor in the order that was chosen */
} aw_status;

/* A status in a few words, such as "out of memory". */
AW_API const char *aw_status_name(aw_status status);

/* Why this thread's latest failed call failed. Valid until the thread's next call. */
AW_API const char *aw_last_error(void);

/* The version of the library in use, as "major.minor.patch". */
AW_API const char *aw_version(void);

typedef enum aw_log_level {
    AW_LOG_OFF = 0,
    AW_LOG_ERROR = 1,   /* every failed call */
    AW_LOG_WARNING = 2, /* compiler warnings, an unusable cache */
    AW_LOG_INFO = 3,    /* libraries loaded, kernels compiled */
    AW_LOG_DEBUG = 4,   /* cache hits, every place searched */
} aw_log_level;

/* Called from any thread, one call at a time. It must not call anywarp. */
typedef void aw_log_function(void *context, aw_log_level level, const char *message);

/* Sends messages up to `level` to `function`. Until this is called the library is silent, unless
 * the user asks for a log on standard error with ANYWARP_LOG=error, warning, info or debug. */
AW_API void aw_set_log(aw_log_level level, aw_log_function *function, void *context);

#endif
