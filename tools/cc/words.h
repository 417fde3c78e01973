/* Lists of words, and the ways in which compilers' flags pack several into one. */
#ifndef TOOLS_CC_WORDS_H
#define TOOLS_CC_WORDS_H

#include "base/strings.h"

#define ADD(list, ...) add_words(list, (const char *const[]){__VA_ARGS__, NULL})
void add_words(strings *list, const char *const *words);
void add_all(strings *list, const strings *more);
void add_once(strings *list, const char *word);
bool has_word(const strings *list, const char *word);

/* Splits at each of `separators`, and drops empty pieces. */
void split_plain(const char *text, const char *separators, strings *pieces);

/* Splits as a shell does: quotes and backslashes protect, and are removed. False if a quote is left
 * open. */
bool split_quoted(const char *text, const char *separators, strings *pieces);

/* Splits at commas as nvcc does: not at \, nor between double quotes, which stay. */
void split_at_commas(const char *text, strings *pieces);

/* Whether the first `length` bytes of `word` are one of the `choices`, which spaces separate. */
bool is_among(const char *word, size_t length, const char *choices);

bool has_prefix(const char *text, const char *prefix);
const char *extension_of(const char *path); /* without the dot; empty if there is none */
int stem_length(const char *name);          /* of a file's name without its extension */

#endif
