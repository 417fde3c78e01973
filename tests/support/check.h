/* Declaring tests, and checking calls. A program that has no main() of its own runs them all. */
#ifndef TESTS_SUPPORT_CHECK_H
#define TESTS_SUPPORT_CHECK_H

#include <anywarp/anywarp.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma push_macro("fail") /* the library has its own */
#undef fail
#include <cmocka.h>
#pragma pop_macro("fail")
#undef fail_msg

#include "base/common.h"

void register_test(const char *name, CMUnitTestFunction run);

/* cmocka would jump out of a crash with the library's locks held, and the next call would hang. */
void let_crashes_end_the_program(void);

#define TEST(name)                                                                               \
    static void name(void);                                                                      \
    static void name##_run(void **state) { (void)state, let_crashes_end_the_program(), name(); } \
    __attribute__((constructor)) static void name##_register(void) {                             \
        register_test(#name, name##_run);                                                        \
    }                                                                                            \
    static void name(void)

/* Runs the tests whose names match `pattern`, which may hold * and ?, or all with NULL. On Linux
 * it may hold !(NAME), and on Windows A|B means either. Gives the number that failed. */
int run_registered_tests(const char *title, const char *pattern, CMFixtureFunction set_up,
                         CMFixtureFunction tear_down);

_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

#define OK(call)                                          \
    do {                                                  \
        if ((call) != AW_OK) FAIL("%s", aw_last_error()); \
    } while (0)

/* The call fails with this status, and its message holds these words. */
#define FAILS(status, words, call) check_failure(__FILE__, __LINE__, status, words, call)
void check_failure(const char *file, int line, aw_status wanted, const char *words, aw_status got);

#define CONTAINS(text, words) check_contains(__FILE__, __LINE__, text, words)
void check_contains(const char *file, int line, const char *text, const char *words);

_Noreturn void skip_because(const char *format, ...) PRINTF_LIKE(1);

/* For a package that CI installs: there, this fails the test instead. */
_Noreturn void skip_for_lack_of(const char *format, ...) PRINTF_LIKE(1);

/* Seeded random numbers. */
uint64_t next_random(uint64_t *state);

#endif
