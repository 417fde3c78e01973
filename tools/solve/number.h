/* Numbers as C and Fortran print them, read alike in every locale. */
#ifndef TOOLS_SOLVE_NUMBER_H
#define TOOLS_SOLVE_NUMBER_H

#include "base/common.h"

typedef struct word {
    const char *start;
    size_t length;
} word;

/* False unless the whole word is such a number, and so for "nan", "inf" and hexadecimal. It is
 * rounded correctly, and too large a one is infinite. */
bool parse_real(word text, double *value);

/* These take a word that parse_real has taken, and the value that it gave. */

/* From the first that is not zero to the last. */
int significant_digits(word text);

/* Whether some float, printed to as many digits, gives this. */
bool could_be_float(word text, double value);

/* As in 1.23457e+06, which is what %g makes of ten different whole numbers. */
bool looks_rounded_above_units(word text, double value);

#endif
