/* Just enough of C++'s tokens to find things in source, passing over comments and strings. */
#ifndef BASE_TOKEN_H
#define BASE_TOKEN_H

#include <stdbool.h>
#include <stddef.h>

/* A word, a number, a literal with its quotes, or one other character. */
typedef struct token {
    const char *start, *end; /* equal at the end of the text */
} token;

token token_from(const char *at);
bool token_is(token found, const char *text);

/* Given `#` or `__has_include`, finds the "name" or <name> that follows, with its brackets. */
bool find_included_name(token at, token *name);

/* 3 if the text starts with UTF-8's mark, or else 0. */
size_t byte_order_mark_size(const char *text, size_t size);

#endif
