/* Checking the matrices that a routine is given. Vendors print, abort or fault on a bad one, so
 * none reaches them. `caller` and the names are for the message. */
#ifndef RUNTIME_MATRIX_ARGUMENT_H
#define RUNTIME_MATRIX_ARGUMENT_H

#include "runtime/runtime.h"

typedef enum matrix_part { WHOLE_MATRIX, LOWER_TRIANGLE, UPPER_TRIANGLE } matrix_part;

typedef struct matrix_argument {
    const char *name; /* "a", whose leading dimension is then "lda" */
    const void *start;
    int64_t rows, columns; /* as stored */
    int64_t leading;
    size_t element_bytes;
    bool is_unused; /* it is neither read nor written, so any pointer will do */

    matrix_part part; /* that is used */
    bool skips_diagonal;
    int64_t count, stride; /* of a batch; a count of 0 is a single matrix */
    bool is_listed;        /* `start` is the batch's array of pointers */
} matrix_argument;

/* `count` elements side by side. */
static inline matrix_argument array_argument(const char *name, const void *start, int64_t count,
                                             size_t element_bytes) {
    return (matrix_argument){name, start, count, 1, count, .element_bytes = element_bytes};
}

/* Its rows, columns and count are not negative. */
aw_status check_matrix(const char *caller, const aw_stream *stream, const matrix_argument *matrix);

/* As one row, whose leading dimension is its increment. That is left positive. */
aw_status check_vector(const char *caller, const aw_stream *stream, matrix_argument *vector);

/* These two take what has passed those checks, and refuse an element that is shared. */
aw_status check_members_apart(const char *caller, const matrix_argument *output);
aw_status check_apart(const char *caller, const matrix_argument *output,
                      const matrix_argument *other);

#endif
