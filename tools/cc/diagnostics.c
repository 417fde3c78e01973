#include "cc/diagnostics.h"

#include <string.h>

/* How Clang refuses a launch from a kernel, without -rdc and with it. */
static const char *const dynamic_parallelism[] = {"kernel launch from __device__ or __global__",
                                                  "use of undeclared identifier cudaLaunchDevice"};

static bool holds(const char *line, size_t length, const char *text) {
    return memmem(line, length, text, strlen(text)) != NULL;
}

static size_t line_length(const char *line) {
    size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

/* The source that Clang quotes follows a line number and a bar. */
static bool is_headline(const char *line, size_t length) {
    return line[strspn(line, " 0123456789")] != '|' &&
           (holds(line, length, "error: ") || holds(line, length, "warning: "));
}

static bool is_count(const char *line, size_t length) {
    return *line >= '0' && *line <= '9' && holds(line, length, " generated when compiling for ");
}

static void show_headline(const char *line, size_t length, buffer *shown) {
    for (size_t i = 0; i < COUNT_OF(dynamic_parallelism); i++) {
        const char *text = dynamic_parallelism[i], *at = memmem(line, length, text, strlen(text));
        if (!at) continue;
        const char *end_of_colour = memchr(line, '\033', length) ? "\033[0m" : "";
        buffer_print(shown,
                     "%.*sanywarp lacks dynamic parallelism, so a kernel cannot launch one%s\n",
                     (int)(at - line), line, end_of_colour);
        return;
    }
    buffer_append(shown, line, length);
}

void diagnostics_merge(const char *log, strings *seen, buffer *shown) {
    strings headlines = {0};
    buffer includers = {0}; /* these lines belong to what follows them */
    bool is_new = true;
    for (size_t length; *log; log += length) {
        length = line_length(log);
        if (is_count(log, length)) continue;
        if (has_prefix(log, "In file included from ")) {
            buffer_append(&includers, log, length);
            continue;
        }
        bool starts = is_headline(log, length);
        if (starts) {
            strings_add(&headlines, "%.*s", (int)length, log);
            is_new = headlines.failed || !has_word(seen, headlines.items[headlines.count - 1]);
        }
        if (is_new) buffer_print(shown, "%s", buffer_text(&includers));
        buffer_free(&includers);
        if (is_new && starts) show_headline(log, length, shown);
        if (is_new && !starts) buffer_append(shown, log, length);
    }
    buffer_free(&includers);
    add_all(seen, &headlines);
    strings_free(&headlines);
}
