/* Seeded sparse symmetric problems, and dense references for them.
 *
 * Whatever a function here gives lasts until release_fixtures(), and one thread calls them all.
 * On the host, numbers are always double, and dense matrices are column-major and packed. */
#ifndef TESTS_SUPPORT_SPARSE_PROBLEM_H
#define TESTS_SUPPORT_SPARSE_PROBLEM_H

#include "support/check.h"

/* Memory */

void *fixture_memory(int64_t count, size_t item_bytes); /* zeroed */
void *fixture_upload(aw_stream *stream, const void *from, size_t bytes);
void *fixture_download(aw_stream *stream, const void *from, size_t bytes);

/* On the device they are floats if `is_float`. All three wait. */
void *upload_reals(aw_stream *stream, bool is_float, const double *from, int64_t count);
void write_reals(aw_stream *stream, bool is_float, void *to, const double *from, int64_t count);
double *download_reals(aw_stream *stream, bool is_float, const void *from, int64_t count);

double *copy_reals(const double *from, int64_t count);
double *random_reals(int64_t count, uint64_t seed); /* from -1 to 1, and exact as floats */

/* Call it before the device is closed. */
void release_fixtures(void);

/* Problems */

typedef enum problem_shape {
    SHAPE_RANDOM,
    SHAPE_GRID,
    SHAPE_BUNDLE, /* points of one size, each seen by a few of the cameras that follow them */
    SHAPE_DENSE,
    SHAPE_FOREST,
    SHAPE_DIAGONAL,
    SHAPE_PATH,
    SHAPE_STAR,    /* the last block is the hub */
    SHAPE_ANGULAR, /* short chains, each tied to some of a few last blocks */
    SHAPE_COUNT
} problem_shape;

typedef enum problem_triangles {
    TRIANGLE_LOWER,
    TRIANGLE_UPPER,
    TRIANGLE_BOTH,
    TRIANGLE_ANY, /* one of those three for each pair of blocks */
    TRIANGLE_COUNT
} problem_triangles;

typedef struct problem_recipe {
    uint64_t seed;
    problem_shape shape;
    int32_t blocks;
    int32_t smallest_block, largest_block; /* 0 means 1, and 12 */
    int32_t huge_block;                    /* the size of one block, or 0 */
    int32_t absent_diagonal; /* if not 0, each block whose number it divides has no diagonal */
    bool is_reversed;        /* the blocks are numbered from the other end */

    bool is_plain; /* CSR or CSC of single elements */
    bool is_shuffled;
    problem_triangles triangles;
    uint64_t pattern_flags;

    aw_precision precision;
    int64_t members;    /* 0 means 1 */
    int64_t padding;    /* after each member's values */
    bool is_indefinite; /* about half of the diagonal is negative, in each member other rows */
} problem_recipe;

/* Each member is strictly diagonally dominant, once any absent diagonal is made up for. */
typedef struct sparse_problem {
    problem_recipe recipe;
    aw_pattern pattern;
    int64_t rows, members;
    int64_t *first_rows; /* pattern.size + 1 */
    aw_range points;     /* the pattern's blocks that are a bundle's points, or a star's tips */

    bool is_float; /* values and vectors are floats on the device; these are exact as such */
    int64_t value_count, stride;
    double *values; /* members x stride, with NaN in each that must not be read */
    /* For each value, the element that it is, with row >= column. -1 if it is not read. */
    int32_t *value_rows, *value_columns;
    double *absent_diagonal; /* members x rows: what the values lack of the diagonal */
} sparse_problem;

/* A recipe of this shape and size, with all else but absent_diagonal drawn from the seed. */
problem_recipe random_recipe(uint64_t seed, problem_shape shape, int32_t blocks);

sparse_problem problem_create(problem_recipe recipe);

/* Draws new values for the same pattern. */
void problem_redraw(sparse_problem *self, uint64_t seed);

void *problem_upload(aw_stream *stream, const sparse_problem *self); /* all of the values */
const char *problem_name(const sparse_problem *self);                /* for messages */
int64_t problem_block_of(const sparse_problem *self, int64_t row);

/* The number of the value that is read for an element of either triangle, or -1. */
int64_t problem_find(const sparse_problem *self, int64_t row, int64_t column);

/* Both triangles, from the values as they are now. */
double *problem_dense(const sparse_problem *self, int64_t member);

/* References, for n x n matrices. They skip zeros, so a good order makes them quick. */

/* Element (i, j) of the result is (order[i], order[j]) of `a`. */
double *reference_permute(int64_t n, const double *a, const int64_t *order);

/* The first `columns` columns of L, with zeros above them, and then both triangles of the Schur
 * complement. A is L S L', where S is the signs of L's diagonal. A zero pivot fails the test. */
double *reference_factor(int64_t n, const double *a, int64_t columns);

/* In place, with the columns of L from `first` up to `end`, or with S times their transpose. */
void reference_forward(int64_t n, const double *l, int64_t first, int64_t end, double *x);
void reference_backward(int64_t n, const double *l, int64_t first, int64_t end, double *x);

/* These two take the whole factor. */
double *reference_solve(int64_t n, const double *l, const double *b);
double *reference_inverse(int64_t n, const double *l);

double *reference_multiply(int64_t n, const double *a, const double *x);

/* The largest difference as a fraction of the largest wanted magnitude. A NaN makes it infinite. */
double relative_difference(const double *got, const double *wanted, int64_t count);

#endif
