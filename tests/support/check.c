#include "support/check.h"

#include "base/os/os.h"
#include "support/system.h"

static struct CMUnitTest tests[1024];
static size_t test_count;

void register_test(const char *name, CMUnitTestFunction run) {
    if (test_count == COUNT_OF(tests)) abort();
    tests[test_count++] = (struct CMUnitTest){.name = name, .test_func = run};
}

int run_registered_tests(const char *title, const char *pattern, CMFixtureFunction set_up,
                         CMFixtureFunction tear_down) {
    static struct CMUnitTest chosen[COUNT_OF(tests)];
    remember_crash_handlers();
    size_t count = 0;
    for (size_t i = 0; i < test_count; i++)
        if (!pattern || test_is_chosen(pattern, tests[i].name))
            chosen[count++] =
                (struct CMUnitTest){tests[i].name, tests[i].test_func, set_up, tear_down, NULL};
    if (count == 0) {
        fprintf(stderr, "no test matches %s\n", pattern ? pattern : "*");
        return 1;
    }
    return _cmocka_run_group_tests(title, chosen, count, NULL, NULL);
}

#define PRINT_LINE(stream, format)           \
    do {                                     \
        va_list arguments;                   \
        va_start(arguments, format);         \
        vfprintf(stream, format, arguments); \
        fputc('\n', stream);                 \
        va_end(arguments);                   \
    } while (0)

void fail_at(const char *file, int line, const char *format, ...) {
    PRINT_LINE(stderr, format);
    _fail(file, line);
    abort();
}

void check_contains(const char *file, int line, const char *text, const char *words) {
    if (!text || !strstr(text, words))
        fail_at(file, line, "expected \"%s\" in: %s", words, text ? text : "(null)");
}

void check_failure(const char *file, int line, aw_status wanted, const char *words, aw_status got) {
    if (got != wanted)
        fail_at(file, line, "expected \"%s\", got \"%s\": %s", aw_status_name(wanted),
                aw_status_name(got), got == AW_OK ? "" : aw_last_error());
    check_contains(file, line, aw_last_error(), words);
}

void skip_because(const char *format, ...) {
    fputs("skipped: ", stdout);
    PRINT_LINE(stdout, format);
    skip();
    abort();
}

void skip_for_lack_of(const char *format, ...) {
    fputs("missing: ", stdout);
    PRINT_LINE(stdout, format);
    if (os_environment("ANYWARP_TEST_REQUIRE_ALL")) FAIL("ANYWARP_TEST_REQUIRE_ALL forbids a skip");
    skip();
    abort();
}

uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    uint64_t bits = (*state ^ *state >> 32) * 0xd6e8feb86659fd93u;
    return bits ^ bits >> 32;
}
