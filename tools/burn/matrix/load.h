/* The insides of a burn_matrix. load.c and trial.c set it up, ring.c runs it, repeats.c adds passes
 * on full-entropy data, and evidence.c studies errors. */
#ifndef TOOLS_BURN_MATRIX_LOAD_H
#define TOOLS_BURN_MATRIX_LOAD_H

#include "base/common.h"
#include "burn/matrix.h"
#include "burn/matrix/arithmetic.h"
#include "burn/matrix/problem.h"

enum { BURN_RING_SIZE = 4, BURN_BLOCK = 256, BURN_MAX_SPARES = 4096 };

/* A pass's first row and first column are these lines of the operands. */
typedef struct burn_shift {
    size_t rows, columns;
} burn_shift;

/* A result buffer. Its own stream poisons and checks it while the others' GEMMs run. */
typedef struct burn_slot {
    aw_stream *stream;
    aw_event *poisoned, *started, *multiplied, *checked;
    void *result;
    bool is_repeat;
    burn_shift shift;
    uint64_t sums[BURN_MAX_N];
} burn_slot;

typedef struct burn_cell {
    uint64_t bits;
    int64_t whole;
} burn_cell;

typedef struct burn_workspace {
    burn_tables tables;
    uint64_t sums[BURN_RING_SIZE][BURN_MAX_N];
    burn_cell row[BURN_MAX_N];
} burn_workspace;

typedef struct burn_repeats {
    void *a, *b; /* NULL if this problem has no such passes */
    void *first_result;
    uint64_t random, queued, judged;
    enum { BURN_ORDER_UNKNOWN, BURN_ORDER_IS_FREE, BURN_ORDER_MATTERS } order;
    uint64_t first_sums[BURN_MAX_N], moved_sums[BURN_MAX_N];
} burn_repeats;

/* In pinned memory, because most of it is copied to or from the device. */
struct burn_matrix {
    aw_device *device;
    burn_matrix_options options;
    size_t free_bytes; /* of the device, before any load */
    aw_stream *stream; /* for the GEMMs */
    aw_module *module;
    burn_workspace *workspace; /* on the device */
    burn_slot ring[BURN_RING_SIZE];
    burn_problem problems[BURN_FORMAT_COUNT];
    bool is_sized[BURN_FORMAT_COUNT];
    int planted_errors_caught[BURN_FORMAT_COUNT];
    bool has_rounded[BURN_FORMAT_COUNT]; /* exact operands, the same way each time */
    uint64_t doubted_sums[BURN_MAX_N];
    burn_cell row[BURN_MAX_N], first_row[BURN_MAX_N];

    burn_problem *problem; /* the loaded one */
    void *a, *b;
    aw_kernel *sum_rows, *sum_row_bits, *read_row;
    burn_repeats repeats;
    void *spares[BURN_MAX_SPARES]; /* result buffers that wait their turn */
    size_t spare_count, spares_wanted;
    burn_matrix_fault fault;
    burn_tally trial; /* of the passes that sized the problem; the next step tallies its errors */

    uint64_t queued, retired; /* passes, each of which uses the next slot */
    uint64_t deferred;        /* retired unjudged, with the same sums as the oldest queued pass */
    double tallied_until;
};

static inline size_t burn_matrix_line_bytes(const burn_matrix *matrix) {
    return matrix->problem->k * aw_format_describe(matrix->problem->format)->operand_bytes;
}

static inline size_t burn_matrix_result_bytes(const burn_matrix *matrix) {
    const burn_problem *problem = matrix->problem;
    return problem->n * problem->n * aw_format_describe(problem->format)->result_bytes;
}

static inline burn_arithmetic burn_matrix_arithmetic(const burn_matrix *matrix, aw_format format) {
    return burn_arithmetic_of(aw_device_describe(matrix->device), format);
}

/* The instance of a kernel for the size of the problem's operands. */
aw_status burn_matrix_operand_kernel(burn_matrix *matrix, const char *stem, aw_kernel **kernel);

/* Times the loaded problem's product and proves its checker, which spoils the problem. */
aw_status burn_matrix_try(burn_matrix *matrix, double *seconds);

/* Adds to the tally's evidence from a slot whose sums are not those expected. */
aw_status burn_matrix_investigate(burn_matrix *matrix, const burn_slot *slot,
                                  const uint64_t *expected, burn_tally *tally);

/* Whether an exact pass whose sums are wrong has only errors that rounding could have made. */
aw_status burn_matrix_looks_rounded(burn_matrix *matrix, const burn_slot *slot, bool *is_rounded);

size_t burn_repeats_lines(size_t n); /* in each operand */
aw_status burn_repeats_load(burn_matrix *matrix);
burn_shift burn_repeats_next_shift(burn_matrix *matrix);

/* The sums that a finished pass should have, or NULL if it is the one for others to match. */
const uint64_t *burn_repeats_expect(burn_matrix *matrix, burn_slot *slot);

#endif
