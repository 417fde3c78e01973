/* Checking calls of anywarp-compat. Every library's success is 0. */
#ifndef TESTS_COMPAT_CHECKS_H
#define TESTS_COMPAT_CHECKS_H

#include "support/process.h"

#include <cuda.h>
#include <cuda_runtime.h>

#define WORKS(call)                                   \
    do {                                              \
        if (call) FAIL("%s", aw_compat_last_error()); \
    } while (0)

/* The call fails with this code, and the message holds these words. */
#define REFUSES(code, words, call)               \
    do {                                         \
        assert_int_equal(call, code);            \
        CONTAINS(aw_compat_last_error(), words); \
    } while (0)

#endif
