/* The tables that the analysis makes and the numeric phases read. Both C and kernels include it. */
#ifndef CHOLESKY_LAYOUT_CUH
#define CHOLESKY_LAYOUT_CUH

#include <stdint.h>

/* Some consecutive columns of L, stored as one dense column-major panel whose first rows are the
 * pivots. Eliminating them leaves a contribution block: the lower triangle of a square of order
 * height - width, which is added to the parent or, for a root, to later phases. */
typedef struct supernode {
    int64_t panel;        /* in the factor */
    int64_t contribution; /* negative if there is none, or it is never formed */
    int64_t rows;         /* in the plan's rows, and in a solve's work vector */
    int32_t first;        /* the position of its first pivot */
    int32_t width, height, leading;
    int32_t inside;      /* how many of its rows are eliminated in its own phase */
    int32_t parent;      /* in the same phase, or else -1 */
    int32_t first_child; /* in the plan's children */
    int32_t child_count;
    int32_t round; /* of its phase. It starts only when the earlier rounds are done. */
    int32_t unused;
} supernode;

/* Where column j of a packed lower triangle would have its row 0. */
#define PACKED_COLUMN(j, order) ((int64_t)(j) * (2 * (order)-1 - (j)) >> 1)

/* Extend-add between phases. A block of the factor, and the roots of one phase that add to it.
 * Blocks on the diagonal have only their lower triangle. */
typedef struct assembly_target {
    int64_t offset, first_source;
    int32_t source_count, height, width, leading;
    int32_t is_diagonal;
    uint32_t rank; /* by offset, within its phase */
} assembly_target;

/* With a width, element (r, c) loses the sum over w < width of
 *     factor[offset + r + w leading] factor[offset - back + c + w leading],
 * each with the sign of its pivot. The source's panel begins at offset - top.
 * With none, it gains contributions[offset + r + c leading]. */
typedef struct assembly_source {
    int64_t offset;
    int32_t leading, back, width, top;
} assembly_source;

/* The same in a forward solve: x[row] gains work[source + shift] for each source. */
typedef struct assembly_row {
    int64_t first_source;
    int32_t source_count, shift;
    int32_t row, unused; /* in the caller's numbering */
} assembly_row;

/* For L S L': a pivot that is strictly between `low` and `high` gives way to the replacement. */
typedef struct pivot_rule {
    double low, high, replacement;
    int64_t was_used; /* the factorization sets it */
} pivot_rule;

enum {
    LEAF_WIDTH = 4,     /* the most pivots that a leaf has */
    PRODUCT_WIDTH = 16, /* a wider supernode always forms its contribution block */
    TARGET_SIZE = 15,   /* the most columns that an assembly target has */
    PATCH_SIZE = 3,
    TARGET_PATCHES = 25, /* the most squares of that size that it takes to cover one */
};

#endif
