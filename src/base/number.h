/* Numbers that people write, read alike in every locale. Each is false for any other text. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/common.h"

/* Digits, after a sign or none. Too large a number gives INT64_MAX, or its negative. */
bool parse_integer(const char *text, size_t length, int64_t *value);

/* Bytes, as in 4096, 500M, 1.5gb or 8GiB. K, M, G and T are powers of 1024 however they are spelt.
 */
bool parse_size(const char *text, uint64_t *bytes);

#endif
