#include "reader.h"

#include "program.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { LONGEST_WORD = 400 }; /* the largest double, as %f prints it, fits */

reader read_text(const char *path) {
    bool is_piped = !strcmp(path, "-");
    reader r = {.name = is_piped ? "standard input" : path, .line = 1};
    FILE *file = is_piped ? stdin : fopen(path, "rb");
    if (!file) quit(EXIT_BAD_INPUT, "cannot read %s: %s", r.name, strerror(errno));
    for (int64_t room = 1 << 16; !r.text || !feof(file); room *= 2) {
        r.text = reallocate(r.text, room + 1, 1);
        size_t got = fread(r.text + r.size, 1, (size_t)(room - r.size), file);
        if (ferror(file)) quit(EXIT_BAD_INPUT, "cannot read %s: %s", r.name, strerror(errno));
        if (memchr(r.text + r.size, '\0', got))
            quit(EXIT_BAD_INPUT,
                 "%s is not plain text. If it is compressed, pipe it through xzcat, bzcat or zcat, "
                 "and give - as the file. If it is UTF-16, save it as UTF-8",
                 r.name);
        r.size += (int64_t)got;
    }
    if (!is_piped) fclose(file);
    r.text[r.size] = '\0';
    r.at = r.text + (strncmp(r.text, "\xEF\xBB\xBF", 3) ? 0 : 3); /* a byte order mark */
    return r;
}

void refuse(const reader *r, const char *format, ...) {
    char cause[2 * LONGEST_WORD];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    quit(EXIT_BAD_INPUT, "%s, line %" PRId64 ": %s", r->name, r->line, cause);
}

bool line_has_more(reader *r) {
    r->at += strspn(r->at, " \t");
    if (*r->at == '#') r->at += strcspn(r->at, "\r\n");
    return *r->at && *r->at != '\r' && *r->at != '\n';
}

bool find_word(reader *r) {
    while (!line_has_more(r)) {
        if (!*r->at) return false;
        r->at += strncmp(r->at, "\r\n", 2) ? 1 : 2;
        if (*r->at) r->line++;
    }
    return true;
}

word read_word(reader *r, const char *what) {
    if (!line_has_more(r)) refuse(r, "the %s ends before %s", *r->at ? "line" : "file", what);
    size_t length = strcspn(r->at, " \t\r\n#");
    if (length > LONGEST_WORD) refuse(r, "'%.20s...' is too long to be %s", r->at, what);
    word found = {r->at, (int)length};
    r->at += length;
    return found;
}

void end_line(reader *r) {
    if (!line_has_more(r)) return;
    word extra = read_word(r, "anything");
    refuse(r, "the line should end before '%.*s'", extra.length, extra.start);
}

static int width_from_point(word number) {
    const char *point = memchr(number.start, '.', (size_t)number.length);
    return point ? number.length - (int)(point - number.start) : 0;
}

static bool begins(word part, word whole) {
    return part.length <= whole.length && !memcmp(part.start, whole.start, (size_t)part.length);
}

/* What is left of a number that was cut off is often a number too. It shows only where the others
 * are all the same, all have the same number of decimals, or all have many. */
static void judge_last_number(const reader *r, word last) {
    enum { TELLING_COUNT = 8, TELLING_WIDTH = 4, LONG_WIDTH = 10 };
    const line_ends *others = &r->ends;
    int width = width_from_point(last);
    if (others->count >= TELLING_COUNT) {
        bool is_uniform = others->narrowest >= TELLING_WIDTH && others->narrowest == others->widest;
        if (is_uniform && width == others->widest) return;
        if ((is_uniform && width < others->widest) ||
            (others->narrowest >= LONG_WIDTH && width + TELLING_WIDTH <= others->narrowest) ||
            (others->are_all_alike && begins(last, others->first) && !begins(others->first, last)))
            refuse(r,
                   "the file looks truncated: it ends in '%.*s', which is shorter than %s on "
                   "every other line. If it is whole, end the line",
                   last.length, last.start, others->what);
    }
    warning("%s, line %" PRId64 ": the last line has no ending. If the file was cut off there, "
            "'%.*s' is wrong",
            r->name, r->line, last.length, last.start);
}

static void check_line_end(reader *r, word number, const char *what) {
    bool ends_file = !*r->at;
    if (line_has_more(r)) return;
    line_ends *ends = &r->ends;
    int width = width_from_point(number);
    if (!ends->what || strcmp(ends->what, what) != 0)
        *ends = (line_ends){what, 0, width, width, number, true};
    if (ends_file) judge_last_number(r, number);
    ends->count++;
    if (width < ends->narrowest) ends->narrowest = width;
    if (width > ends->widest) ends->widest = width;
    ends->are_all_alike &= number.length == ends->first.length && begins(number, ends->first);
}

double read_number(reader *r, const char *what) {
    word found = read_word(r, what);
    char *end;
    double number = strtod(found.start, &end);
    if (end != r->at || !isfinite(number))
        refuse(r, "%s must be a finite number such as -1.5e3, not '%.*s'", what, found.length,
               found.start);
    check_line_end(r, found, what);
    return number;
}

/* NumPy's savetxt and the like print an id as they print any number: 1.0, or 1e3. */
static int64_t parse_whole_real(const reader *r, word found, const char *what) {
    enum { MOST_DIGITS_BY_HAND = 3 };
    char *end;
    double number = strtod(found.start, &end);
    if (end != r->at || number != floor(number))
        refuse(r, "%s must be a whole number, not '%.*s'", what, found.length, found.start);
    int digits = 0;
    for (const char *c = found.start; c < end && *c != 'e' && *c != 'E'; c++)
        digits += *c >= '0' && *c <= '9';
    /* %g makes 1.23457e+06 of ten different ids. */
    if (fabs(number) >= 0x1p53 || (digits > MOST_DIGITS_BY_HAND && fabs(number) >= pow(10, digits)))
        refuse(r, "%s, %.*s, may have been rounded. Write all of its digits, as an integer", what,
               found.length, found.start);
    return (int64_t)number;
}

int64_t read_integer(reader *r, const char *what, int64_t least, int64_t most) {
    word found = read_word(r, what);
    char *end;
    errno = 0;
    int64_t number = strtoll(found.start, &end, 10);
    bool overflows = end == r->at && errno;
    if (end != r->at) number = parse_whole_real(r, found, what);
    if (overflows || number < least || number > most)
        refuse(r, "%s must be from %" PRId64 " to %" PRId64 ", not %.*s", what, least, most,
               found.length, found.start);
    check_line_end(r, found, what);
    return number;
}
