/* Tests over the mocks of AMD's libraries. A process loads HIP once and for good, so the body of
 * each test runs in one of its own. */
#ifndef TESTS_HIP_HARNESS_H
#define TESTS_HIP_HARNESS_H

#include "hip_mock/control.h"
#include "support/process.h"

/* The folder of the mocks that belong with this release of HIP. */
const char *mocks_of(int major);

/* The number that ends the file name of a library, such as "hipblas", in that folder. */
int version_of(const char *name, int major);

/* Runs a program over them. `settings` is as process_run's environment, and has the last word. */
process run_over_mocks(int major, const char *const *arguments, const char *const *settings);

/* Runs the body of a HIP_TEST. */
process run_body(int major, const char *test, const char *const *settings);

/* In a body, the release of HIP that it runs over. Otherwise 0. */
int body_major(void);

/* If `last_words` is not NULL, the body must end its process with them. */
void run_body_over_each_release(const char *test, const char *last_words);

#define HIP_TEST_ENDING_WITH(last_words, name)             \
    static void name##_body(void);                         \
    TEST(name) {                                           \
        if (body_major())                                  \
            name##_body();                                 \
        else                                               \
            run_body_over_each_release(#name, last_words); \
    }                                                      \
    static void name##_body(void)

#define HIP_TEST(name) HIP_TEST_ENDING_WITH(NULL, name)

/* In a body, a function of the mocks, as the host program would call it: HIP(hipSetDevice)(1). */
#define HIP(function) ((__typeof__(&(function)))mock_symbol("amdhip64", #function))
void *mock_symbol(const char *name, const char *symbol);

#define HIP_OK(call) assert_int_equal(call, 0)

/* A new stream, which holds its device open. */
aw_stream *stream_on(const char *id);

#endif
