/* Reading words and numbers from lines of text. A # starts a comment. Whatever is wrong ends the
 * program, with a message that has the file and the line. */
#ifndef EXAMPLES_READER_H
#define EXAMPLES_READER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct word {
    const char *start;
    int length;
} word;

/* The latest numbers of one meaning that ended a line. They show whether the file's last is whole.
 */
typedef struct line_ends {
    const char *what;
    int64_t count;
    int narrowest, widest; /* from the decimal point on */
    word first;
    bool are_all_alike;
} line_ends;

typedef struct reader {
    const char *name;
    char *text; /* the whole file, which the caller frees */
    int64_t size;
    const char *at;
    int64_t line;
    line_ends ends;
} reader;

/* "-" is standard input. */
reader read_text(const char *path);

_Noreturn void refuse(const reader *r, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Moves to the next word, on this line or a later one. False at the end of the file. */
bool find_word(reader *r);

bool line_has_more(reader *r);
void end_line(reader *r);

/* These stay on the line. `what` is for messages: "a camera's number". A number that
 * runs into the end of the file is refused if it looks cut off, and warned of if it may be. */
word read_word(reader *r, const char *what);
double read_number(reader *r, const char *what);
int64_t read_integer(reader *r, const char *what, int64_t least, int64_t most);

#endif
