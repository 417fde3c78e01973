/* Small macros that every layer uses. */
#ifndef BASE_COMMON_H
#define BASE_COMMON_H

#include <anywarp/base.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define UNUSED __attribute__((unused)) /* after a parameter */

#if defined(__MINGW32__) && \
    !defined(__clang__) /* where "printf" means Microsoft's, which lacks %zu */
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#endif

#define TRY(call)                         \
    do {                                  \
        aw_status tried = (call);         \
        if (tried != AW_OK) return tried; \
    } while (0)

/* The same, but a failure first runs `undo`. */
#define TRY_OR_UNDO(call, undo)   \
    do {                          \
        aw_status tried = (call); \
        if (tried != AW_OK) {     \
            undo;                 \
            return tried;         \
        }                         \
    } while (0)

static inline size_t divide_up(size_t value, size_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline size_t round_up(size_t value, size_t step) { return divide_up(value, step) * step; }

#endif
