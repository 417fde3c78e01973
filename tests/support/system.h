/* What check.c needs of the system. posix/ and windows/ have it, and the starting of programs. */
#ifndef TESTS_SUPPORT_SYSTEM_H
#define TESTS_SUPPORT_SYSTEM_H

#include <stdbool.h>

void remember_crash_handlers(void); /* for let_crashes_end_the_program */
bool test_is_chosen(const char *pattern, const char *name);

/* From process.c: takes the text, and frees it when the test program ends. */
const char *keep_text(char *text);

#endif
