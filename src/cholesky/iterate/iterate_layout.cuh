/* What products and iterations pass to their kernels. Both C and kernels include it. */
#ifndef CHOLESKY_ITERATE_LAYOUT_CUH
#define CHOLESKY_ITERATE_LAYOUT_CUH

#include <anywarp/blocks.h>

enum { MOST_BLOCK_THREADS = 1024 };

typedef struct listed_row {
    int32_t row, block;
} listed_row;

/* The listed rows that one block of threads takes, with `lanes` threads to a row. */
typedef struct row_group {
    int32_t first, count;
    int32_t lanes; /* a power of two */
} row_group;

/* A matrix for each member, with d diagonal_scale + damping + added_diagonal[row] for each d. */
typedef struct mapped_matrix {
    aw_block_map map;
    const void *values, *added_diagonal;
    int64_t stride, rows;
    double diagonal_scale, damping;
    int64_t run; /* a lane sums so many entries of a row, and then adds that to its total */
} mapped_matrix;

typedef struct vector_set {
    void *first;
    int64_t leading, stride;
} vector_set;

typedef enum iteration_state {
    RUNNING,
    UNCONFIRMED, /* conjugate gradients think that they are done */
    CONVERGED,
    STAGNATED,
    OUT_OF_ITERATIONS,
    BAD_RHS,
    BAD_FACTOR,
    BAD_MATRIX,
    BAD_PRECONDITIONER,
} iteration_state;

/* The backward error is |r| / (|A| |x| + |b|). Taken row by row it cannot always be made small, and
 * taken over the whole vector it overlooks the rows that are light. So the maxima of both sides are
 * found as they are, and with each row divided by its diagonal element, or if A is indefinite by
 * its size; and so is the worst row. */
typedef enum maximum {
    MAX_RESIDUAL,
    MAX_BOUND,
    MAX_SCALED_RESIDUAL,
    MAX_SCALED_BOUND,
    MAX_ROW_ERROR,
    MAXIMUM_COUNT
} maximum;

/* The scalars of one vector's iteration. They begin as zeros. */
typedef struct progress {
    /* Both sides of an inner product are scaled by this, so that b may be of any size. */
    double scale;
    double b_squared;
    double residual; /* the true one, of the x that would be returned */
    int64_t iterations;
    int32_t state;
    uint32_t arrivals; /* blocks that have done their part of a sum */

    double aim, r_dot_z, alpha, beta; /* for conjugate gradients */

    uint64_t maxima[MAXIMUM_COUNT]; /* the bits of doubles, which are ordered as they are */

    int64_t solves; /* for refinement */
    double backward_error, row_error;
    int32_t idle_steps, is_best;
} progress;

/* The vectors of a launch, numbered through the members. Those that are not RUNNING are skipped. */
typedef struct vector_batch {
    int64_t count, total;      /* of each member, and of all */
    struct progress *progress; /* NULL if none is skipped */
} vector_batch;

/* All that the steps of an iteration share. */
typedef struct iteration_frame {
    vector_batch batch;
    const listed_row *rows; /* NULL for 0, 1, 2 and so on */
    int64_t row_count;
    double *partial_sums;            /* for each block of each vector */
    const double *diagonal, *scales; /* as in safeguards.cuh */
    int64_t matrix_rows;
    double tolerance, aim; /* for the backward error, and for |r| / |b| */
    double sufficient;     /* a backward error at which refinement stops, though it might gain */
    int64_t most_iterations;
} iteration_frame;

/* What an inner product is taken for. */
typedef enum purpose {
    SIZE_OF_B,
    ALIGNMENT,
    CURVATURE,
    RESIDUAL_OF_DESCENT,
    RESIDUAL_OF_REFINEMENT,
} purpose;

/* A square on the diagonal that a preconditioner inverts. It is made of whole blocks. */
typedef struct diagonal_tile {
    int64_t offset;  /* in the factor */
    int64_t inverse; /* among a member's inverses */
    int32_t first_row, size, leading;
} diagonal_tile;

typedef struct tile_inverses {
    const diagonal_tile *tiles;
    const int32_t *tile_of_block;
    double *values;
    int64_t stride;
} tile_inverses;

#endif
