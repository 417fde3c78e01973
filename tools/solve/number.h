/* Numbers as C and Fortran print them, read alike in every locale. */
#ifndef TOOLS_SOLVE_NUMBER_H
#define TOOLS_SOLVE_NUMBER_H

#include "base/common.h"

typedef struct word {
    const char *start;
    size_t length;
} word;

/* Each is false unless the whole word is such a number. Too large a one is INT64_MAX, its negative,
 * or infinite. A real is rounded correctly, and is never "nan", "inf" or hexadecimal. */
bool parse_integer(word text, int64_t *value);
bool parse_real(word text, double *value);

/* These take a word that parse_real has taken, and the value that it gave. */

/* From the first that is not zero to the last. */
int significant_digits(word text);

/* Whether some float, printed to as many digits, gives this. */
bool could_be_float(word text, double value);

/* As in 1.23457e+06, which is what %g makes of ten different whole numbers. */
bool looks_rounded_above_units(word text, double value);

#endif
