/* Matrix Market files. */
#ifndef TOOLS_SOLVE_MARKET_H
#define TOOLS_SOLVE_MARKET_H

#include "base/buffer.h"

typedef enum market_symmetry { MARKET_GENERAL, MARKET_SYMMETRIC, MARKET_SKEW } market_symmetry;

typedef struct market_entry {
    int32_t row, column; /* from 0 */
    double value;
    int64_t line;
} market_entry;

/* The entries as the file lists them, but without an array's zeros. */
typedef struct market {
    const char *name; /* for messages */
    int64_t banner_line, size_line;
    market_symmetry symmetry;
    int32_t rows, columns;
    bool is_array;
    bool holds_floats; /* off the diagonal, to judge by the digits */
    market_entry *entries;
    int32_t count;
    int64_t doubtful_line; /* 0, or the last line if its number may have been cut short */
} market;

/* "-" is standard input. Memory grows with what the file holds, whatever its header claims. Free
 * it after a failure too. */
aw_status market_read(const char *path, market *self);
void market_free(market *self);

/* Appends a file that holds a column-major array, with digits enough to give back every bit. */
void market_print(buffer *text, const double *values, int32_t rows, int32_t columns);

#endif
