#include "cc/words.h"

#include "base/os/os.h"

#include <string.h>

void add_words(strings *list, const char *const *words) {
    for (; *words; words++) strings_add(list, "%s", *words);
}

void add_all(strings *list, const strings *more) {
    if (more->count) add_words(list, strings_list(more));
    list->failed |= more->failed;
}

bool has_word(const strings *list, const char *word) {
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->items[i], word)) return true;
    return false;
}

void add_once(strings *list, const char *word) {
    if (!has_word(list, word)) ADD(list, word);
}

void split_plain(const char *text, const char *separators, strings *pieces) {
    for (size_t length; *(text += strspn(text, separators)); text += length) {
        length = strcspn(text, separators);
        strings_add(pieces, "%.*s", (int)length, text);
    }
}

bool split_quoted(const char *text, const char *separators, strings *pieces) {
    char quote = 0;
    while (*(text += strspn(text, separators))) {
        buffer piece = {0};
        for (; *text && (quote || !strchr(separators, *text)); text++) {
            if (*text == '\\' && text[1] && (!quote || (quote == '"' && strchr("\"\\", text[1]))))
                buffer_append(&piece, ++text, 1);
            else if (*text == quote)
                quote = 0;
            else if (!quote && strchr("\"'", *text))
                quote = *text;
            else
                buffer_append(&piece, text, 1);
        }
        strings_take(pieces, &piece);
    }
    return !quote;
}

void split_at_commas(const char *text, strings *pieces) {
    while (*(text += strspn(text, ","))) {
        buffer piece = {0};
        for (bool is_quoted = false; *text && (is_quoted || *text != ','); text++) {
            if (*text == '"') is_quoted = !is_quoted;
            if (has_prefix(text, "\\,")) text++;
            buffer_append(&piece, text, 1);
        }
        strings_take(pieces, &piece);
    }
}

bool is_among(const char *word, size_t length, const char *choices) {
    for (size_t size; *(choices += strspn(choices, " ")); choices += size) {
        size = strcspn(choices, " ");
        if (size == length && !strncmp(choices, word, length)) return true;
    }
    return false;
}

bool has_prefix(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

const char *extension_of(const char *path) {
    const char *dot = strrchr(os_path_name(path), '.');
    return dot ? dot + 1 : "";
}

int stem_length(const char *name) {
    const char *dot = strrchr(os_path_name(name), '.');
    return (int)(dot ? (size_t)(dot - name) : strlen(name));
}
