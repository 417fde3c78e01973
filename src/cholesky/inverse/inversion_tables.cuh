/* Selected inversion on a GPU: the elements of Z, the inverse of A, wherever the factor has one.
 *
 * Take a supernode with pivots J and other rows R. With
 *     W(J) = inverse(L(J, J))   and   W(R) = -L(R, J) W(J),
 * Takahashi's recurrences are
 *     Z(R, J) = Z(R, R) W(R)    and   Z(J, J) = W(J)' S W(J) + W(R)' Z(R, J),
 * where S is the pivots' signs.
 * W needs only L, so it is made for all supernodes at once. Z(R, R) is in the panels of the
 * supernode's ancestors, so Z is made level by level from the roots. Both are laid out like the
 * factor.
 *
 * Both C and kernels include this file. */
#ifndef CHOLESKY_INVERSE_INVERSION_TABLES_CUH
#define CHOLESKY_INVERSE_INVERSION_TABLES_CUH

#include "cholesky/gpu/tasks.cuh"
#include "cholesky/inverse/ancestors.cuh"

enum {
    /* W(J) starts as triangles of this order along the diagonal, which are then joined in pairs. */
    FIRST_SPAN = 16,

    STRIP_ROWS = 8, /* a strip has a thread for each row, and needs no barrier */
    STRIP_COLUMNS = 4
};

/* A tile or a strip of a supernode's panel. */
typedef struct piece {
    int32_t supernode, row, column;
    int16_t height, width;
} piece;

typedef struct inversion_tables {
    const supernode *supernodes;
    ancestor_tables ancestors;

    const void *l;
    void *w, *z;
    void *signed_w; /* S W(J). For Cholesky it is W. */
    int64_t factor_size, members;
} inversion_tables;

#endif
