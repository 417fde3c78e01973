#include "cc/rules.h"

#include <string.h>

void append_for_make(buffer *to, const char *path) {
    for (; *path; path++)
        buffer_print(to, "%s%c", *path == '$' ? "$" : strchr(" #", *path) ? "\\" : "", *path);
}

void rule_read(const char *text, strings *prerequisites) {
    const char *colon = strchr(text, ':');
    for (const char *at = colon ? colon + 1 : ""; *at;) {
        if (strchr(" \n", *at) || has_prefix(at, "\\\n")) {
            at++;
            continue;
        }
        buffer path = {0};
        for (size_t length; *at && !strchr(" \n", *at); at += length) {
            length = has_prefix(at, "\\ ") ? 2 : 1;
            buffer_append(&path, at, length);
        }
        add_once(prerequisites, buffer_text(&path));
        prerequisites->failed |= path.failed;
        buffer_free(&path);
    }
}

void rule_write(const request *asked, const char *made, const strings *prerequisites, buffer *to) {
    if (!asked->rule_names.count) append_for_make(to, made);
    for (size_t i = 0; i < asked->rule_names.count; i++)
        buffer_print(to, "%s%s", i ? " " : "", asked->rule_names.items[i]);
    buffer_print(to, ":");
    for (size_t i = 0; i < prerequisites->count; i++)
        buffer_print(to, "%s%s", i ? " \\\n  " : " ", prerequisites->items[i]);
    buffer_print(to, "\n");
    for (size_t i = 1; asked->has_phony_rules && i < prerequisites->count; i++)
        buffer_print(to, "\n%s:\n", prerequisites->items[i]);
    to->failed |= prerequisites->failed;
}
