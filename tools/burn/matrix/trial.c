/* A format's first passes, on a small problem. They use the same kernels and the same judging as
 * the load itself, and a wrong answer here is as wrong as any later. */
#include "burn/matrix/load.h"

#include "base/status.h"

#include <inttypes.h>
#include <math.h>

enum { TIMED_RUNS = 3 };

/* The best of a few runs, since the first loads the vendor's kernel. */
static aw_status time_product(burn_matrix *self, burn_tally *tally, double *seconds) {
    *seconds = INFINITY;
    for (int run = 0; run < TIMED_RUNS; run++) {
        tally->busy_seconds = 0;
        TRY(burn_matrix_run(self, 0, tally));
        *seconds = fmin(*seconds, tally->busy_seconds);
    }
    return AW_OK;
}

static aw_status catch_planted(burn_matrix *self, burn_fault kind, bool plants,
                               const uint64_t **sums) {
    const burn_problem *problem = self->problem;
    *sums = self->ring[self->queued % BURN_RING_SIZE].sums;
    if (plants)
        burn_matrix_plant(self, (burn_matrix_fault){kind, problem->n - 1, problem->n / 3, 0});
    burn_tally tally = {0};
    TRY(burn_matrix_run(self, 0, &tally));
    if (tally.errors) return AW_OK;
    return fail(AW_ERROR_VENDOR, "the checker for %s missed a planted error (%s)",
                aw_format_describe(problem->format)->name, burn_fault_name(kind));
}

static void compare_sums(const burn_matrix *self, const uint64_t *first, const uint64_t *second,
                         burn_tally *tally) {
    size_t row = 0, wrong_rows = 0;
    for (size_t i = self->problem->n; i-- > 0;) {
        if (first[i] == second[i]) continue;
        row = i;
        wrong_rows++;
    }
    tally->errors += wrong_rows;
    if (!wrong_rows || json_array_size(tally->evidence) >= BURN_MAX_EVIDENCE) return;
    json_array_append_new(
        tally->evidence,
        json_pack("{s:o, s:s, s:I, s:I, s:I, s:I}", "summary",
                  json_sprintf("row %" PRIu64 " differed between two runs of one product", row),
                  "operands", "exact", "seed", (json_int_t)self->options.seed, "pass",
                  (json_int_t)self->retired, "wrong_rows", (json_int_t)wrong_rows, "row",
                  (json_int_t)row));
}

/* A planted error would hide a real one, so each pass is run twice and must give the same sums.
 * COMMON stays in the operand, so it is planted once and comes last. */
static aw_status prove_checker(burn_matrix *self, burn_tally *tally) {
    static const burn_fault kinds[] = {BURN_FAULT_FLIP, BURN_FAULT_NAN, BURN_FAULT_LOST_WRITE,
                                       BURN_FAULT_COMMON};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const uint64_t *first, *second;
        TRY(catch_planted(self, kinds[i], true, &first));
        TRY(catch_planted(self, kinds[i], kinds[i] != BURN_FAULT_COMMON, &second));
        compare_sums(self, first, second, tally);
        self->planted_errors_caught[self->problem->format]++;
    }
    return AW_OK;
}

aw_status burn_matrix_try(burn_matrix *matrix, double *seconds) {
    burn_tally tally = {.evidence = json_array()};
    aw_status status = time_product(matrix, &tally, seconds);
    if (status == AW_OK) status = prove_checker(matrix, &tally);
    json_decref(matrix->trial.evidence);
    matrix->trial = tally;
    return status;
}
