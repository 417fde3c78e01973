#include "cc/diagnostics.h"

#include <string.h>

/* How Clang refuses a launch from a kernel, without -rdc and with it, and a call of the runtime. */
static const struct {
    const char *headline, *note, *action;
} dynamic_parallelism[] = {
    {"kernel launch from __device__ or __global__", "", "launch one"},
    {"use of undeclared identifier cudaLaunchDevice", "", "launch one"},
    {"no matching function for call to 'aw_cuda", "call to __host__ function from",
     "call the runtime"},
};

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

/* With the notes that follow it. */
static size_t diagnostic_length(const char *headline) {
    const char *end = headline + line_length(headline);
    while (*end && !is_headline(end, line_length(end))) end += line_length(end);
    return (size_t)(end - headline);
}

static void show_headline(const char *line, size_t length, buffer *shown) {
    for (size_t i = 0; i < COUNT_OF(dynamic_parallelism); i++) {
        const char *text = dynamic_parallelism[i].headline;
        const char *at = memmem(line, length, text, strlen(text));
        if (!at || !holds(line, diagnostic_length(line), dynamic_parallelism[i].note)) continue;
        const char *end_of_colour = memchr(line, '\033', length) ? "\033[0m" : "";
        buffer_print(shown, "%.*sanywarp lacks dynamic parallelism, so a kernel cannot %s%s\n",
                     (int)(at - line), line, dynamic_parallelism[i].action, end_of_colour);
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
