/* A sparse Cholesky solver for one symmetric positive definite matrix, or for a batch with one
 * pattern. With AW_MATRIX_SYMMETRIC it takes indefinite ones too. docs/linalg/solver.md is the
 * guide.
 *
 * Patterns and lists are the host's. Values and vectors are in memory that the device can reach,
 * and always in the caller's own order. A call that takes a stream only queues work and can be
 * captured, unless it says that it waits. One solver does one thing at a time: use it from one
 * thread at once, and on one stream, or on streams that are ordered. Results repeat bit for bit on
 * one device, and a member's do not depend on the rest of its batch. */
#ifndef ANYWARP_CHOLESKY_H
#define ANYWARP_CHOLESKY_H

#include <anywarp/blocks.h>
#include <anywarp/kernel.h>

typedef struct aw_cholesky aw_cholesky;

/* Analysis */

enum {
    AW_PATTERN_WIDE_INDICES = 1, /* starts and indices are int64_t, and not int32_t */
    AW_PATTERN_ONE_BASED = 2,    /* they count from 1. All other numbers still count from 0. */
    AW_PATTERN_BY_COLUMNS = 4,   /* CSC, and not CSR */
    AW_PATTERN_ONE_TRIANGLE = 8, /* no value is compared with its mirror */
};

/* A compressed pattern of blocks. Entries may be in either triangle and in any order, but none may
 * repeat. The values are the blocks of the entries one after another, each column-major.
 *
 * Where (i, j) and (j, i) are both listed, the one below the diagonal is factored, and so it is
 * within a block on the diagonal. If the pattern lists any block with its mirror, or has only
 * diagonal blocks, the values are taken for the whole matrix, and aw_cholesky_check refuses them
 * unless they are symmetric to rounding or the mirrors are all zero.
 *
 * Without block_sizes it is plain CSR or CSC. The solver then finds the blocks for its own use, and
 * "block" in this header means one row. */
typedef struct aw_pattern {
    size_t struct_size;
    int64_t size;               /* block rows. The matrix has at most 2 billion rows. */
    const void *starts;         /* size + 1 */
    const void *indices;        /* for each entry */
    const int32_t *block_sizes; /* size, or NULL */
    uint64_t flags;
} aw_pattern;
#define AW_PATTERN(...) AW_OPTIONS_(aw_pattern, __VA_ARGS__)

typedef enum aw_ordering {
    /* Nested dissection, or minimum degree where that is predicted to be faster. */
    AW_ORDER_AUTOMATIC = 0,
    AW_ORDER_MINIMUM_DEGREE = 1,
    AW_ORDER_NESTED_DISSECTION = 2,
    AW_ORDER_NATURAL = 3,
    AW_ORDER_GIVEN = 4,
} aw_ordering;

typedef enum aw_precision {
    AW_PRECISION_DOUBLE = 0,
    AW_PRECISION_FLOAT = 1,
    AW_PRECISION_MIXED = 2, /* values and vectors are double, and the factor is float */
} aw_precision;

typedef enum aw_matrix_kind {
    AW_MATRIX_POSITIVE_DEFINITE = 0, /* A = L L' */
    /* A = L S L', where S is a diagonal of signs, and each element on L's diagonal has its
     * column's. This is L D L' with the root of |D| taken into L. The order is the analysis's, and
     * a pivot that is too small there is replaced, which refinement makes up for. */
    AW_MATRIX_SYMMETRIC = 1,
} aw_matrix_kind;

/* The blocks from `first` up to, but without, `end`. */
typedef struct aw_range {
    int64_t first, end;
} aw_range;

enum {
    /* The last stage is never factored, and takes no room for its fill. */
    AW_CHOLESKY_PARTIAL = 1,
    /* Otherwise, if no range is given and the solver does the ordering, it looks for one. */
    AW_CHOLESKY_NO_RANGE_DETECTION = 2,
    /* On the CPU, run the GPUs' kernels and not the native code. It is slow, and meant for tests.
     */
    AW_CHOLESKY_KERNELS = 4,
    /* The check does not look for singularity, which saves it a solve. It is for a caller, such as
     * an interior-point method, that has a use for a factor with no right digits. */
    AW_CHOLESKY_ALLOW_SINGULAR = 8,
    /* With AW_MATRIX_SYMMETRIC, aw_cholesky_solve only substitutes, and gives no verdict. It is for
     * a caller that refines for itself. One that changes a Schur complement in the storage needs
     * this flag and the last, since both of those tests are against the matrix that was loaded. */
    AW_CHOLESKY_UNREFINED = 16,
};

/* Blocks are eliminated in stages: each range in turn, then the rest, then those kept last. Cut c
 * is the place after c stages, so cut 0 is before them all. The ordering holds within each stage.
 */
typedef struct aw_cholesky_options {
    size_t struct_size;
    int64_t precision;    /* an aw_precision */
    int64_t members;      /* matrices in the batch; 0 means 1 */
    int64_t right_sides;  /* how many a solve works on at once; more take turns. See below for 0. */
    int64_t ordering;     /* an aw_ordering */
    const int64_t *order; /* every block, first to last. It implies AW_ORDER_GIVEN. */
    const aw_range *ranges;
    int64_t range_count;
    const int64_t *kept_last;
    int64_t kept_count;
    size_t memory_limit; /* bytes of device memory that the solver may hold; 0 means any */
    int64_t threads;     /* for the analysis and the CPU's numeric phase; 0 means all */
    uint64_t flags;
    int64_t kind; /* an aw_matrix_kind */
    /* For AW_MATRIX_SYMMETRIC: NULL, or one member's values on the host. They show the ordering
     * which diagonal elements are zero. Otherwise it knows only those that the pattern lacks. */
    const void *typical_values;
} aw_cholesky_options;
#define AW_CHOLESKY_OPTIONS(...) AW_OPTIONS_(aw_cholesky_options, __VA_ARGS__)

/* With right_sides and memory_limit both 0, a solve that is not captured takes memory for as many
 * right-hand sides as it has, up to 128, and to half of device_bytes or a sixteenth of the
 * device's memory, whichever is more. */

/* Works on the host alone, and keeps no pointer of the caller's. */
AW_API aw_status aw_cholesky_analyze(aw_device *device, const aw_pattern *matrix,
                                     const aw_cholesky_options *options, aw_cholesky **solver);

/* Makes another solver on the same analysis, with a factor of its own. Of the options it takes
 * precision, members, right_sides, memory_limit, AW_CHOLESKY_ALLOW_SINGULAR and
 * AW_CHOLESKY_UNREFINED. The kind is the analysis's. The two may then be used from different
 * threads, and destroyed in any order. Each counts the tables that they share. */
AW_API aw_status aw_cholesky_share(const aw_cholesky *analysed, const aw_cholesky_options *options,
                                   aw_cholesky **solver);

/* Waits for the device. It ends the graphs that use the solver. */
AW_API void aw_cholesky_destroy(aw_cholesky *solver);

/* The wall-clock time of one step of the analysis. The last, "tables", is 0 until the solver first
 * reserves its memory. Later releases may have other steps. */
typedef struct aw_cholesky_step {
    const char *name; /* lasts as long as the library */
    double seconds;
} aw_cholesky_step;

/* Owned by the solver. Sizes are for one member. */
typedef struct aw_cholesky_info {
    int64_t rows;
    int64_t value_count;
    int64_t members;
    int64_t ordering;        /* the one that was used */
    int64_t nonzeros;        /* of L, with its diagonal; if partial, also of the Schur complement */
    double flops;            /* the sum of the squared counts of the columns that are factored */
    int64_t storage_size;    /* elements that hold the factor, with padding */
    size_t member_bytes;     /* device memory for each member */
    size_t device_bytes;     /* all that aw_cholesky_reserve takes for this many members */
    int64_t found_blocks;    /* runs of the caller's blocks that have the same neighbours */
    int64_t fronts, levels;  /* of the tree of dense panels */
    int64_t stage_count;     /* the last cut inside the matrix is stage_count - 1 */
    const int64_t *cut_rows; /* stage_count + 1: the rows that are eliminated before each cut */
    const int64_t *order;    /* the rows in the order of elimination: row k of L is order[k] */
    const aw_cholesky_step *steps;
    int64_t step_count;
} aw_cholesky_info;

AW_API const aw_cholesky_info *aw_cholesky_describe(const aw_cholesky *solver);

/* Takes the device memory and loads the kernels, for `members` matrices, or with 0 for as many as
 * before. The first factorization does that too, unless it is captured. A new count of members
 * drops the factor, and ends the graphs that use the solver. After AW_ERROR_OUT_OF_MEMORY the
 * solver can try again, perhaps with fewer. */
AW_API aw_status aw_cholesky_reserve(aw_cholesky *solver, int64_t members);

/* Factoring */

/* The matrix is taken with d (1 + relative_damping) + damping + added_diagonal[row] in place of
 * each d on its diagonal. The values themselves are never changed. */
typedef struct aw_values_options {
    size_t struct_size;
    int64_t stride; /* from one member's values to the next's; 0 means value_count */
    double damping, relative_damping;
    const void *added_diagonal; /* NULL, or a vector for each member, one after another */

    /* Regularization, for AW_MATRIX_SYMMETRIC. It changes the factor alone: products and
     * refinement are with the matrix as it is without. */
    const int8_t *signs; /* NULL, or what each row's pivot should be: 1, -1, or 0 for either */
    double shift;        /* each diagonal element gains this times its row's expected sign */
    /* A pivot that has the wrong sign, or is smaller than the threshold, gives way to one of the
     * replacement's size. With 0, each is chosen from the size of the row's elements. */
    double pivot_threshold, pivot_replacement;
} aw_values_options;
#define AW_VALUES_OPTIONS(...) AW_OPTIONS_(aw_values_options, __VA_ARGS__)

/* Takes in new values and factors them, as far as the analysis allows. A matrix that is not
 * positive definite is no error here: aw_cholesky_check tells. */
AW_API aw_status aw_cholesky_factor(aw_stream *stream, aw_cholesky *solver, const void *values,
                                    const aw_values_options *options);

/* The same in steps. Loading brings the solver to cut 0. At a cut, its storage holds the columns
 * of L before the cut and the Schur complement after it, which may be changed before going on. */
AW_API aw_status aw_cholesky_load(aw_stream *stream, aw_cholesky *solver, const void *values,
                                  const aw_values_options *options);
AW_API aw_status aw_cholesky_advance(aw_stream *stream, aw_cholesky *solver, int64_t from_cut,
                                     int64_t to_cut);

/* About the columns that have been factored. A pivot is the square of an element on L's diagonal.
 */
typedef struct aw_cholesky_report {
    int64_t row, block; /* of what is wrong, or -1. If something is, the next two mean nothing. */
    double log_determinant;
    double smallest_pivot; /* as a fraction of the diagonal element that it began as */
} aw_cholesky_report;

/* Waits, and gives AW_ERROR_NOT_POSITIVE_DEFINITE if any member is unsymmetric or has a bad pivot:
 * one that is not finite, is nothing but rounding error, or is not above `tolerance` times the
 * element that it began as. A tolerance of 0 suits most. The other members are right. `reports` is
 * NULL, or the host's array with one for each member. It costs about one solve, or three for a
 * matrix that is ill-conditioned.
 *
 * With AW_MATRIX_SYMMETRIC a pivot may have either sign. The error is AW_ERROR_SINGULAR, which is
 * also given if refinement with this factor would not converge, or AW_ERROR_INVALID_ARGUMENT for
 * an unsymmetric matrix. That test takes memory on first use, and on the CPU the compiler. */
AW_API aw_status aw_cholesky_check(aw_stream *stream, aw_cholesky *solver, double tolerance,
                                   aw_cholesky_report *reports);

/* The same with no wait and no verdict, and `reports` in memory that the device can reach. It
 * always costs three solves. */
AW_API aw_status aw_cholesky_check_async(aw_stream *stream, aw_cholesky *solver, double tolerance,
                                         aw_cholesky_report *reports);

enum {
    /* The signs are those of the factor, and may not be the matrix's: some pivots were replaced,
     * and the check was not made or could not show that this did no harm; or the check failed. */
    AW_INERTIA_UNCERTAIN = 1,
};

/* About the columns that have been factored, of the matrix with its damping and shift. Later
 * releases may add to its end. The determinant is the factor's, and is not refined: it loses about
 * as many digits as smallest_pivot has zeros. */
typedef struct aw_cholesky_summary {
    int64_t row, block;         /* of what is wrong, or -1 */
    int64_t positive, negative; /* the inertia: how many eigenvalues have each sign */
    int64_t replaced_pivots;
    int64_t determinant_sign;
    double log_determinant; /* of its magnitude */
    double smallest_pivot;  /* in magnitude, as a fraction of the size of its row */
    uint64_t flags;
} aw_cholesky_summary;

/* The two checks, with a tolerance of 0 and a fuller report, for either kind of matrix. There is
 * one summary for each member, and summary_size is the sizeof one. They are filled even if the
 * verdict is an error. */
AW_API aw_status aw_cholesky_summarize(aw_stream *stream, aw_cholesky *solver,
                                       aw_cholesky_summary *summaries, size_t summary_size);
AW_API aw_status aw_cholesky_summarize_async(aw_stream *stream, aw_cholesky *solver,
                                             aw_cholesky_summary *summaries, size_t summary_size);

/* Solving */

/* The shape of all the vectors in one call. Each has every row of the matrix. */
typedef struct aw_vectors {
    size_t struct_size;
    int64_t count;   /* for each member; 0 means 1 */
    int64_t leading; /* from one vector to the next; 0 means the rows */
    int64_t stride;  /* from one member's to the next's; 0 means count x leading */
} aw_vectors;
#define AW_VECTORS(...) AW_OPTIONS_(aw_vectors, __VA_ARGS__)

/* Solves A x = b. Here and below, x may be b, and must not overlap it otherwise.
 *
 * With AW_MATRIX_SYMMETRIC, unless AW_CHOLESKY_UNREFINED, it is aw_cholesky_refine with the
 * solver's own copy of the matrix. So it waits, and fails rather than give a bad answer. It can be
 * captured once it has been called. A graph takes a fixed number of steps, and fills with NaN each
 * x that then misses the tolerance. */
AW_API aw_status aw_cholesky_solve(aw_stream *stream, aw_cholesky *solver, const aw_vectors *shape,
                                   const void *b, void *x);

/* Solve with L, and with its transpose, using only the columns between two cuts. Going forward to
 * a cut leaves the Schur complement's right-hand side in the rows after it. Going backward takes
 * those rows for solved. Rows before from_cut are just copied. With AW_MATRIX_SYMMETRIC, going
 * backward solves with S L', and neither is refined. */
AW_API aw_status aw_cholesky_forward(aw_stream *stream, aw_cholesky *solver, int64_t from_cut,
                                     int64_t to_cut, const aw_vectors *shape, const void *b,
                                     void *x);
AW_API aw_status aw_cholesky_backward(aw_stream *stream, aw_cholesky *solver, int64_t from_cut,
                                      int64_t to_cut, const aw_vectors *shape, const void *b,
                                      void *x);

/* The rest of this header makes its tables and takes its memory on first use, which therefore
 * cannot be captured. On the CPU, what takes a stream there needs the compiler, except export. */

/* y = alpha A x + beta y, with A damped as the options say. y must not overlap x. */
AW_API aw_status aw_cholesky_multiply(aw_stream *stream, aw_cholesky *solver, const void *values,
                                      const aw_values_options *options, const aw_vectors *shape,
                                      double alpha, const void *x, double beta, void *y);

/* The same with the Schur complement at `cut`, where the solver must stand. The rows before the
 * cut are neither read nor written. */
AW_API aw_status aw_cholesky_multiply_schur(aw_stream *stream, aw_cholesky *solver, int64_t cut,
                                            const aw_vectors *shape, double alpha, const void *x,
                                            double beta, void *y);

/* Iterations */

typedef enum aw_preconditioner {
    AW_PRECONDITION_BLOCK_JACOBI = 0,
    AW_PRECONDITION_BLOCK_GAUSS_SEIDEL = 1, /* symmetric */
    AW_PRECONDITION_FLOAT_FACTOR = 2,       /* not after a partial analysis */
    AW_PRECONDITION_NONE = 3,
} aw_preconditioner;

typedef struct aw_iteration_options {
    size_t struct_size;
    double tolerance;        /* 0 means 1e-12, or in float 1e-5 */
    int64_t most_iterations; /* 0 means 30 for refinement, and 1000 for conjugate gradients */
    int64_t preconditioner;  /* an aw_preconditioner, for conjugate gradients */
} aw_iteration_options;
#define AW_ITERATION_OPTIONS(...) AW_OPTIONS_(aw_iteration_options, __VA_ARGS__)

typedef struct aw_iteration_report {
    int64_t iterations;
    double residual; /* |b - A x| / |b|, worked out anew from the x that is returned */
} aw_iteration_report;

/* Both of these wait. They stop when |b - A x| / |b| is within the tolerance. If rounding keeps it
 * above that, the backward error, |b - A x| / (|A| |x| + |b|), must be within it instead. Otherwise
 * they give AW_ERROR_NOT_CONVERGED, and x holds how far they got. `reports` is NULL, or the host's
 * array with one for each vector of each member. */

/* Solves A x = b and refines x, for these values and damping, which may differ a little from those
 * that were factored. With AW_PRECISION_MIXED, this gets double accuracy out of a float factor.
 * With no tolerance given, it goes on for as long as it gains. It also fails where
 * aw_cholesky_check would. */
AW_API aw_status aw_cholesky_refine(aw_stream *stream, aw_cholesky *solver, const void *values,
                                    const aw_values_options *values_options,
                                    const aw_iteration_options *options, const aw_vectors *shape,
                                    const void *b, void *x, aw_iteration_report *reports);

/* Solves with the Schur complement at `cut`, where the solver must stand, by conjugate gradients
 * from zero. Rows before the cut are just copied, so it fits between forward and backward. */
AW_API aw_status aw_cholesky_pcg(aw_stream *stream, aw_cholesky *solver, int64_t cut,
                                 const aw_iteration_options *options, const aw_vectors *shape,
                                 const void *b, void *x, aw_iteration_report *reports);

/* Looking inside */

/* "anywarp/blocks.h", for a kernel that assembles a matrix or changes a Schur complement. */
AW_API aw_header aw_blocks_header(void);

/* Where each block is among a member's values. The solver owns both maps; either may be NULL. */
AW_API aw_status aw_cholesky_matrix_map(aw_cholesky *solver, aw_block_map *for_host,
                                        aw_block_map *for_kernels);

/* Where each block of the Schur complement at `cut` is in a member's storage. Blocks keep their
 * numbers, and those before the cut have no entries. */
AW_API aw_status aw_cholesky_schur_map(aw_cholesky *solver, int64_t cut, aw_block_map *for_host,
                                       aw_block_map *for_kernels);

/* Device memory of the factor's type, with storage_size elements for each member. NULL until it is
 * reserved. */
AW_API void *aw_cholesky_storage(const aw_cholesky *solver);

/* Waits, and writes one member's L by columns to the host's arrays, with rows ascending: L L', or
 * L S L', is A with its rows and columns in `order`. The arrays take rows + 1, nonzeros and
 * nonzeros items. */
AW_API aw_status aw_cholesky_export(aw_stream *stream, aw_cholesky *solver, int64_t member,
                                    int64_t *starts, int64_t *rows, double *values);

/* Works out the blocks of the inverse of A that are in the pattern of A, which includes every
 * marginal covariance, by selected inversion. `inverse` is laid out like the values, with the same
 * stride, and its diagonal blocks are filled whole. The factor stays as it is. Like the
 * determinant, this is not refined, so with an indefinite matrix look at the summary first. */
AW_API aw_status aw_cholesky_invert(aw_stream *stream, aw_cholesky *solver, int64_t stride,
                                    void *inverse);

#endif
