#include "cc/diagnostics.h"

#include <string.h>

/* In Clang's words: a launch from a kernel, and a use of the device's runtime. */
static const char *const dynamic_parallelism[] = {
    "kernel launch from __device__ or __global__ function",
    "reference to __global__ function",
    "call to __global__ function from __global__ function",
    "call to __global__ function from __device__ function",
    "cudaLaunchDevice",
    "cudaGetParameterBuffer"};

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

static bool is_about_dynamic_parallelism(const char *line, size_t length) {
    for (size_t i = 0; i < COUNT_OF(dynamic_parallelism); i++)
        if (holds(line, length, dynamic_parallelism[i])) return holds(line, length, "error: ");
    return false;
}

static void show_headline(const char *line, size_t length, buffer *shown) {
    if (is_about_dynamic_parallelism(line, length))
        buffer_print(shown, "%.*s (anywarp lacks dynamic parallelism)\n", (int)strcspn(line, "\n"),
                     line);
    else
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
