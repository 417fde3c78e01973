/* Each test works in a folder of its own. */
#ifndef TESTS_CC_DRIVER_H
#define TESTS_CC_DRIVER_H

#include "support/process.h"

#include <unistd.h>

#define TOOLKIT BUILD_DIR "/lib/anywarp/toolkit"
#define PROJECT SOURCE_DIR "/tests/cc/driver/project"

#define RUN(...) process_run(AW_NAMES(__VA_ARGS__), NULL)
#define CC(...) RUN(text_of("%s/bin/anywarp", BUILD_DIR), "cc", __VA_ARGS__)

#define SUCCEEDS(call)         \
    do {                       \
        process done = (call); \
        EXITS(done, 0);        \
    } while (0)

#define PRINTS(text, ...)                    \
    do {                                     \
        process done = RUN(__VA_ARGS__);     \
        EXITS(done, 0);                      \
        assert_string_equal(done.out, text); \
    } while (0)

static inline void enter_new_folder(void) { assert_int_equal(chdir(temporary_folder()), 0); }

static inline void write_here(const char *name, const char *text) {
    write_file(text_of("./%s", name), text);
}

#endif
