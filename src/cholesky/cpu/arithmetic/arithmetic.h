/* The dense arithmetic of supernodes, in vector instructions, for each type and kind of processor.
 * Most supernodes are so small that calling a BLAS would take longer than the work.
 *
 * Matrices are column-major, and leading dimensions count elements. No result depends on an
 * address, and nothing outside the operands is touched. */
#ifndef CHOLESKY_CPU_ARITHMETIC_H
#define CHOLESKY_CPU_ARITHMETIC_H

#include "base/scalar.h"
#include "cholesky/layout.cuh"

#include <stdbool.h>
#include <stddef.h>

/* c loses a b', where a is rows x depth and b is columns x depth. */
typedef struct product {
    void *c;
    const void *a, *b;
    int64_t c_leading, leading;
    int32_t rows, columns, depth;
    bool is_lower; /* only that triangle is wanted, but a few elements above it are written too */
    bool is_fresh; /* c is not read, and counts as zero */
    /* NULL, or L's diagonal in the columns of a and b, whose signs make it a S b'. */
    const void *diagonal;
} product;

typedef struct interval {
    int32_t first, end;
} interval;

/* For the rows i and columns j with i >= j, to(places[i] - shift, places[j] - shift) gains
 * from(i, j). runs[i] says for how many rows from i on the places are known to be consecutive. */
typedef struct extension {
    void *to;
    const void *from;
    int64_t to_leading, from_leading;
    const int32_t *places;
    const uint8_t *runs;
    int32_t shift;
    interval rows, columns;
} extension;

/* Part of a panel, for a solve. */
typedef struct slab {
    const void *values;
    int64_t leading;
    int32_t rows, columns;
} slab;

/* Rows of right-hand sides, `pitch` apart. unknown(i) loses l(i, k) known(k) for each k below
 * `depth`, where l(i, k) is l[i row_step + k depth_step]. */
typedef struct block_update {
    const void *l;
    int64_t row_step, depth_step;
    const double *known;
    const int32_t *known_rows; /* NULL, or which row known(k) is */
    double *unknown;
    int64_t pitch;
    int32_t rows, depth, columns;
    bool is_fresh;    /* the unknowns are not read, and count as zero */
    bool is_triangle; /* k stays below i, and then l(i, i) divides. The two are the same rows. */
} block_update;

typedef struct arithmetic {
    size_t element_bytes;

    void (*subtract_product)(const product *p);
    void (*extend_add)(const extension *e);
    /* L L' in place, or with a rule for each column L S L'. A bad pivot becomes NaN. */
    void (*factor)(void *a, int64_t leading, int32_t size, pivot_rule *rules);
    /* b becomes b / l', or b / (S l'), where l is a lower triangle. */
    void (*divide)(void *b, const void *l, int64_t leading, int32_t rows, int32_t columns,
                   bool is_signed);
    void (*assemble)(const assembly_target *target, const assembly_source *sources, void *factor,
                     const void *contributions, bool is_signed);

    /* Substitution with a slab that starts on the diagonal. x has an element for each row. */
    void (*forward)(slab l, double *x);
    void (*backward)(slab l, double *x);
    /* With one below the diagonal, y loses l x, or l' x. */
    void (*forward_below)(slab l, const double *x, double *y);
    void (*backward_below)(slab l, const double *x, double *y);
    void (*update_block)(const block_update *u);
} arithmetic;

/* On Windows, GCC does not align the stack for wide vectors. */
#if defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
#define HAS_WIDE_VECTORS
#endif

typedef enum instruction_set { ISA_PORTABLE, ISA_AVX2, ISA_AVX512 } instruction_set;

/* The processor has this one, and those before it. */
instruction_set best_instruction_set(void);
const arithmetic *arithmetic_for(instruction_set set, scalar type);

#endif
