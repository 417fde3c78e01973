#include "gpu_burn/consumers.h"

#include <regex.h>

void check_match(const char *file, int line, const char *text, const char *pattern) {
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE), 0);
    int result = regexec(&compiled, text, 0, NULL, 0);
    regfree(&compiled);
    if (result) fail_at(file, line, "nothing matches %s in:\n%s", pattern, text);
}

static const char *until(const char *text, const char *ends) {
    return text_of("%.*s", (int)strcspn(text, ends), text);
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\n");
    return at + (*at != '\0');
}

static bool has_any(const char *text, const char *const *phrases) {
    while (*phrases && !strstr(text, *phrases)) phrases++;
    return *phrases;
}

/* It gives up at certain errors. Otherwise each GPU line after the first `done` is a metric. */
static void check_superbench(const char *log, const char *verdicts) {
    bool gives_up = has_any(log, AW_NAMES("No clients are alive!", "Couldn't init a GPU",
                                          "Failure during compute", "Low mem for result"));
    assert_int_equal(gives_up, strpbrk(verdicts, "di") != NULL);
    CONTAINS(log, "done");
    size_t count = 0;
    for (const char *at = next_line(next_line(strstr(log, "done"))); *at; at = next_line(at)) {
        const char *line = until(at, "\n");
        if (!strstr(line, "GPU") || strstr(line, "Tested")) continue;
        assert_true(count < strlen(verdicts));
        assert_string_equal(until(line, ":"), text_of("\tGPU %zu", count));
        assert_int_equal(strstr(line, "OK") != NULL, verdicts[count++] == 'o');
    }
    assert_int_equal(count, strlen(verdicts));
}

/* Every record has the three labels in order, and under each an item a GPU. */
static void check_progress(const char *log, size_t gpus) {
    const char *const items[] = {"-?[0-9]+ \\([0-9]+ Gflop/s\\) ",
                                 "[0-9]+ ( \\((WARNING|DIED)!\\))?", "([0-9]+ C|--) "};
    const char *lists[COUNT_OF(items)];
    for (size_t i = 0; i < COUNT_OF(items); i++)
        lists[i] = text_of("%s(- %s){%zu}", items[i], items[i], gpus - 1);
    const char *pattern = text_of("^[0-9]+\\.[0-9]%%  proc'd: %s  errors: %s  temps: %s$", lists[0],
                                  lists[1], lists[2]);
    CONTAINS(log, "\r");
    for (const char *at = log; (at = strchr(at, '\r'));) MATCHES(until(++at, "\r\n"), pattern);
}

/* The verdicts are the last lines, bare. */
static void check_ending(const char *log, const char *verdicts) {
    const char *ending = text_of("\ndone\n\nTested %zu GPUs:\n", strlen(verdicts));
    for (size_t i = 0; verdicts[i]; i++)
        ending = text_of("%s\tGPU %zu: %s\n", ending, i,
                         verdicts[i] == 'o'   ? "OK"
                         : verdicts[i] == 'i' ? "INCOMPLETE"
                                              : "FAULTY");
    assert_string_equal(strstr(log, "done") - 1, ending);
}

void check_consumers(const char *log, const char *verdicts) {
    check_superbench(log, verdicts);
    check_progress(log, strlen(verdicts));
    check_ending(log, verdicts);
    MATCHES(log, "^Initialized device [0-9]+ with [1-9][0-9]* MB of memory \\([1-9][0-9]* MB "
                 "available, using [1-9][0-9]* MB of it\\), using (FLOATS|DOUBLES)");
    MATCHES(log, "^Results are [1-9][0-9]* bytes each, thus performing [1-9][0-9]* iterations$");
    assert_int_equal(strstr(log, "100.0%  proc'd:") != NULL, strpbrk(verdicts, "of") != NULL);
    assert_int_equal(strstr(log, "(DIED!)") != NULL, strpbrk(verdicts, "di") != NULL);
    assert_int_equal(strcasestr(log, "faulty") != NULL, strpbrk(verdicts, "fd") != NULL);
}

long long errors_in_windows(const char *log, size_t gpu) {
    long long sum = 0;
    for (const char *at = log; (at = strstr(at, "errors: "));) {
        const char *item = at += strlen("errors: ");
        for (size_t i = 0; i < gpu; i++) item = strstr(item, "- ") + strlen("- ");
        const char *rest = until(at, "\r");
        if (strstr(rest, "\n\tSummary at:   ") || !strchr(at, '\r')) sum += strtoll(item, NULL, 10);
    }
    return sum;
}
