/* These programs are written for CUDA, and know nothing of anywarp. Each prints its results, so
 * that two builds can be compared, and stops at the first that is wrong. */
#ifndef EXPECT_H
#define EXPECT_H

#include <stdio.h>
#include <stdlib.h>

static inline void require(long long value, long long wanted, const char *what, int line) {
    if (value == wanted) return;
    printf("WRONG at line %d: %s is %lld, and not %lld\n", line, what, value, wanted);
    fflush(stdout);
    _Exit(1);
}

static inline long long show(long long value, const char *what) {
    printf("%s: %lld\n", what, value);
    return value;
}

#define OK(call) require((long long)(call), 0, #call, __LINE__)
#define SHOW(value) show((long long)(value), #value)
#define EXPECT(value, wanted) \
    require(show((long long)(value), #value), (long long)(wanted), #value, __LINE__)

#endif
