/* With strtod alone, a file of 17-digit values takes 1.5 to 1.65 times as long to read. */
#include "solve/number.h"

#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Any double, written out in full, has fewer digits. */
enum { MOST_DIGITS = 1500, EXPONENT_DIGITS = 6, LARGEST_EXPONENT = 99999 };

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_sign(char c) { return c == '+' || c == '-'; }

static bool parse_exponent(word text, bool has_point, int64_t *exponent) {
    *exponent = 0;
    if (!text.length) return true;
    char mark = text.start[0];
    if (mark == 'e' || mark == 'E' || mark == 'd' || mark == 'D')
        return parse_integer(text.start + 1, text.length - 1, exponent);
    /* Fortran drops the letter to make room for a third digit: 0.15-100. */
    return has_point && is_sign(mark) && text.length == 4 && parse_integer(text.start, 4, exponent);
}

/* The locale cannot change how strtod reads a number that has no decimal point. */
static double round_slowly(char *digits, int count, int exponent) {
    char *place = digits + count;
    *place++ = 'e';
    *place++ = exponent < 0 ? '-' : '+';
    for (int i = EXPONENT_DIGITS, rest = abs(exponent); i--; rest /= 10)
        place[i] = (char)('0' + rest % 10);
    place[EXPONENT_DIGITS] = '\0';
    return strtod(digits, NULL);
}

/* Both operands are exact in a long double, so the result is off by less than its last place. That
 * settles the double, unless it is about halfway between two. */
static bool round_quickly(uint64_t whole, int exponent, double *value) {
    _Static_assert(LDBL_MANT_DIG >= 64, "long double is too narrow for 19 digits");
    static const long double powers[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,
                                         1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
                                         1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L,
                                         1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    size_t places = (size_t)abs(exponent);
    if (places >= COUNT_OF(powers)) return false;
    long double near = exponent < 0 ? whole / powers[places] : whole * powers[places];
    *value = (double)(near * (1 - 2 * LDBL_EPSILON));
    return *value == (double)(near * (1 + 2 * LDBL_EPSILON));
}

bool parse_real(word text, double *value) {
    char digits[MOST_DIGITS + sizeof "e+" + EXPONENT_DIGITS];
    int count = 0, before_point = -1;
    uint64_t whole = 0; /* the digits as one number */
    bool is_whole_exact = true;
    size_t at = text.length && is_sign(text.start[0]);
    for (; at < text.length; at++) {
        char c = text.start[at];
        if (is_digit(c) && count < MOST_DIGITS) {
            digits[count++] = c;
            is_whole_exact &= whole < UINT64_MAX / 10;
            whole = whole * 10 + (uint64_t)(c - '0');
        } else if (c == '.' && before_point < 0) {
            before_point = count;
        } else {
            break;
        }
    }
    int64_t written;
    word rest = {text.start + at, text.length - at};
    if (!count || !parse_exponent(rest, before_point >= 0, &written)) return false;
    int exponent = (int)MAX(-LARGEST_EXPONENT, MIN(written, LARGEST_EXPONENT));
    if (before_point >= 0) exponent -= count - before_point;

    if (!is_whole_exact || !round_quickly(whole, exponent, value))
        *value = round_slowly(digits, count, exponent);
    if (text.start[0] == '-') *value = -*value;
    return true;
}

typedef struct digit_counts {
    int written, significant; /* both without leading zeros, and the second without trailing ones */
} digit_counts;

static digit_counts count_digits(word text) {
    digit_counts counts = {0};
    for (size_t at = is_sign(text.start[0]); at < text.length; at++) {
        char c = text.start[at];
        if (c == '.') continue;
        if (!is_digit(c)) break;
        if (c != '0' || counts.written) counts.written++;
        if (c != '0') counts.significant = counts.written;
    }
    return counts;
}

int significant_digits(word text) { return count_digits(text).significant; }

bool could_be_float(word text, double value) {
    double size = fabs(value);
    if (size > FLT_MAX) return false;
    double error = fabs(size - (float)size);
    if (error <= DBL_EPSILON * size) return true;
    /* Beside a power of two, a float's shortest text can be off by two thirds of its last place. */
    return error <= 0.7 * pow(10, floor(log10(size)) + 1 - significant_digits(text));
}

bool looks_rounded_above_units(word text, double value) {
    enum { MOST_BY_HAND = 3 }; /* 1e3 and 2.5e6 mean what they say */
    int digits = count_digits(text).written;
    return digits > MOST_BY_HAND && fabs(value) >= pow(10, digits);
}
