#include "base/token.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

static const char *after(const char *at, const char *closing) {
    const char *found = strstr(at, closing);
    return found ? found + strlen(closing) : at + strlen(at);
}

static const char *skip_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\\");
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*')) return at;
        at = at[1] == '/' ? at + strcspn(at, "\r\n") : after(at + 2, "*/");
    }
}

/* R"tag(...)tag", from its first quote. */
static const char *after_raw_string(const char *quote) {
    enum { MAX_TAG = 16 };
    int length = 0;
    while (length < MAX_TAG && !strchr("(", quote[1 + length])) length++;
    char closing[MAX_TAG + 3];
    snprintf(closing, sizeof closing, ")%.*s\"", length, quote + 1);
    return after(quote, closing);
}

token token_from(const char *at) {
    const char *start = skip_blanks(at), *end = start + (*start != '\0');
    if (start[0] == 'R' && start[1] == '"') {
        end = after_raw_string(end);
    } else if (is_word_character(*start)) {
        bool is_number = isdigit((unsigned char)*start);
        while (is_word_character(*end) || (is_number && *end == '\'')) end++;
    } else if (*start == '"' || *start == '\'') {
        while (*end != *start && !strchr("\r\n", *end)) end += 1 + (end[0] == '\\' && end[1]);
        end += *end == *start;
    }
    return (token){start, end};
}

bool token_is(token found, const char *text) {
    size_t length = strlen(text);
    return (size_t)(found.end - found.start) == length && !strncmp(found.start, text, length);
}

bool find_included_name(token at, token *name) {
    const char *next = token_is(at, "#") ? "include" : token_is(at, "__has_include") ? "(" : NULL;
    if (!next || !token_is(at = token_from(at.end), next)) return false;
    const char *start = token_from(at.end).start;
    if (*start != '"' && *start != '<') return false;
    const char *last = start + 1 + strcspn(start + 1, *start == '"' ? "\"\r\n" : "<>\r\n");
    *name = (token){start, last + 1};
    return *last == (*start == '"' ? '"' : '>');
}

size_t byte_order_mark_size(const char *text, size_t size) {
    return size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
}
