/* Checking the arguments of a dense routine. Vendors print, abort or fault on a bad one, so none
 * reaches them. `caller` and the names are for the message. */
#ifndef LINALG_CHECK_H
#define LINALG_CHECK_H

#include "linalg/dense.h"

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

aw_status check_size(const char *caller, const char *name, int64_t size);
aw_status check_transpose(const char *caller, const char *name, aw_transpose letter,
                          bool *is_transposed);

/* `letters` is the two that it may be, and `is_second` tells which. */
aw_status check_letter(const char *caller, const char *name, int given, const char *letters,
                       bool *is_second);

/* Its rows, columns and count have passed check_size. */
aw_status check_matrix(const char *caller, const aw_stream *stream, const matrix_argument *matrix);

/* As one row, whose leading dimension is its increment. That is left positive. */
aw_status check_vector(const char *caller, const aw_stream *stream, matrix_argument *vector);

/* These two take what has passed those checks, and refuse an element that is shared. */
aw_status check_members_apart(const char *caller, const matrix_argument *output);
aw_status check_apart(const char *caller, const matrix_argument *output,
                      const matrix_argument *other);

#endif
