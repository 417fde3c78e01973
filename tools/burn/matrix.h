/* GEMMs that keep a device busy, with every value of every result checked.
 *
 *     burn_matrix_create(device, &(burn_matrix_options){.seed = 1}, &matrix);
 *     burn_matrix_load(matrix, AW_FORMAT_BF16);
 *     burn_tally tally = {0};
 *     burn_matrix_run(matrix, 5, &tally);    // the rate is tally.flops / tally.seconds
 *     burn_matrix_destroy(matrix);
 */
#ifndef TOOLS_BURN_MATRIX_H
#define TOOLS_BURN_MATRIX_H

#include <anywarp/anywarp.h>

#include "burn/settings.h"
#include "burn/tally.h"

typedef struct burn_matrix burn_matrix;

typedef struct burn_matrix_options {
    uint64_t seed;
    double pass_seconds; /* problems shrink until a pass takes no longer; 0 for the default */
    int repeat_period;   /* one pass in so many is on full-entropy data; 0 for none */
    size_t spread_bytes; /* results move through more buffers, until about this much is in use */
} burn_matrix_options;

/* In device memory. An exact pass is
 * aw_gemm(stream, format, AW_TRANS, AW_NO_TRANS, n, n, k, 1, a, k, b, k, 0, c, n). */
typedef struct burn_matrix_operands {
    aw_format format;
    int64_t n, k;
    const void *a, *b;
    void *c; /* the caller may write to it while no pass is queued */
} burn_matrix_operands;

aw_status burn_matrix_create(aw_device *device, const burn_matrix_options *options,
                             burn_matrix **matrix);
void burn_matrix_destroy(burn_matrix *matrix);

/* Puts a format's problem on the device in place of the last one, sized to suit the device. The
 * first time, it fails unless the checker catches an error of each kind planted in a small problem.
 * Any real error in that problem goes into the next step's tally. */
aw_status burn_matrix_load(burn_matrix *matrix, aw_format format);
burn_matrix_operands burn_matrix_describe(const burn_matrix *matrix);

/* Runs checked passes, at least one, and adds them to the tally. The device is then idle. */
aw_status burn_matrix_run(burn_matrix *matrix, double seconds, burn_tally *tally);

/* The same in steps. A step queues a pass, and tallies an earlier one if enough are queued. */
aw_status burn_matrix_step(burn_matrix *matrix, burn_tally *tally);
aw_status burn_matrix_drain(burn_matrix *matrix, burn_tally *tally);

/* Gives the device's memory back, and remembers the problem for its next load. */
void burn_matrix_unload(burn_matrix *matrix);

/* A JSON object that describes the loaded problem. */
json_t *burn_matrix_parameters(const burn_matrix *matrix);

/* A JSON object that tells how the full-entropy passes have gone since the load. */
json_t *burn_matrix_details(const burn_matrix *matrix);

/* Real damage to the next pass. FLIP and NAN change one cell of its result, LOST_WRITE leaves the
 * last columns unwritten, and COMMON changes an operand until the next load. */
typedef struct burn_matrix_fault {
    burn_fault kind;
    size_t row, column, bit;
} burn_matrix_fault;

void burn_matrix_plant(burn_matrix *matrix, burn_matrix_fault fault);

#endif
