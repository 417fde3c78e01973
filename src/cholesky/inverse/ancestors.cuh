/* Where Z(R, R) is for a supernode with other rows R. Both C and kernels include this file. */
#ifndef CHOLESKY_INVERSE_ANCESTORS_CUH
#define CHOLESKY_INVERSE_ANCESTORS_CUH

#include <stdint.h>

/* For one of those rows, where the ancestor that has it as a pivot keeps that column. The
 * supernode's row i, from there down, is at start + ancestor_tables.rows[rows + i]. */
typedef struct ancestor_column {
    int64_t start, rows;
} ancestor_column;

typedef struct ancestor_tables {
    const ancestor_column *columns; /* beside the plan's rows */
    const int32_t *rows;
} ancestor_tables;

#endif
