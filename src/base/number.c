#include "base/number.h"

#include <string.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool parse_integer(const char *text, size_t length, int64_t *value) {
    size_t first = length && (*text == '+' || *text == '-');
    int64_t size = 0;
    for (size_t i = first; i < length; i++) {
        if (!is_digit(text[i])) return false;
        size = size < INT64_MAX / 10 ? size * 10 + (text[i] - '0') : INT64_MAX;
    }
    *value = first && *text == '-' ? -size : size;
    return first < length;
}

bool parse_size(const char *text, uint64_t *bytes) {
    static const char units[] = "KkMmGgTt";
    if (!is_digit(text[*text == '.'])) return false;
    long double size = 0, divisor = 1;
    for (; is_digit(*text); text++) size = size * 10 + (*text - '0');
    if (*text == '.')
        for (text++; is_digit(*text); text++) {
            size = size * 10 + (*text - '0');
            divisor *= 10;
        }
    const char *unit = *text ? strchr(units, *text) : NULL;
    if (unit) {
        size *= (long double)(1ull << (10 * ((unit - units) / 2 + 1)));
        text++;
        if ((*text == 'i' || *text == 'I') && text[1]) text++;
    }
    if (*text == 'B' || *text == 'b') text++;
    if (*text || !(size / divisor < 0x1p64L)) return false;
    *bytes = (uint64_t)(size / divisor);
    return true;
}
