/* Passes on full-entropy operands, which round and so have no answer that the host could cheaply
 * know. They are checked against the first of them, with the rows and columns moved: each dot
 * product then runs on another multiprocessor and lane, and must keep its bits.
 *
 * Each operand is stored with its first lines again after its last, so a pass moves the lines just
 * by starting further in. */
#include "burn/matrix/load.h"

#include "burn/random.h"

#include <string.h>

size_t burn_repeats_lines(size_t n) { return n + n / 4; }

static aw_status generate(burn_matrix *self, uint64_t seed, void **operand) {
    const burn_problem *problem = self->problem;
    size_t lines = burn_repeats_lines(problem->n);
    aw_kernel *kernel;
    TRY(burn_matrix_operand_kernel(self, "scatter", &kernel));
    TRY(aw_alloc(self->device, AW_MEMORY_DEVICE, lines * burn_matrix_line_bytes(self), operand));
    return aw_launch(self->stream, kernel, AW_SHAPE(.grid = {1, lines}, .block = {BURN_BLOCK}),
                     AW_ARGS(*operand, problem->n, problem->k,
                             burn_formats[problem->format].exponent_bits, seed));
}

aw_status burn_repeats_load(burn_matrix *matrix) {
    burn_repeats *self = &matrix->repeats;
    /* New operands for each turn. */
    self->random += matrix->options.seed;
    TRY(generate(matrix, burn_random(&self->random), &self->a));
    TRY(generate(matrix, burn_random(&self->random), &self->b));
    return aw_alloc(matrix->device, AW_MEMORY_DEVICE, burn_matrix_result_bytes(matrix),
                    &self->first_result);
}

/* Until it is known whether the lines may move, passes go back and forth between two places. */
burn_shift burn_repeats_next_shift(burn_matrix *matrix) {
    burn_repeats *self = &matrix->repeats;
    size_t room = burn_repeats_lines(matrix->problem->n) - matrix->problem->n;
    bool is_odd = self->queued++ % 2;
    if (self->order == BURN_ORDER_MATTERS) return (burn_shift){0};
    if (self->order == BURN_ORDER_UNKNOWN)
        return is_odd ? (burn_shift){room - 1, room - 3} : (burn_shift){0};
    burn_shift shift = {.rows = burn_random(&self->random) % (room + 1)};
    shift.columns = burn_random(&self->random) % (room + 1);
    return shift;
}

/* A BLAS that splits some tiles' sums gives bits that depend on the place. It shows as a moved pass
 * that differs from the first, but is the same when done again. The lines then stay where they are.
 */
const uint64_t *burn_repeats_expect(burn_matrix *matrix, burn_slot *slot) {
    burn_repeats *self = &matrix->repeats;
    size_t bytes = matrix->problem->n * sizeof *slot->sums;
    uint64_t number = self->judged++;
    if (number == 0) {
        void *spare = self->first_result;
        self->first_result = slot->result;
        slot->result = spare;
        memcpy(self->first_sums, slot->sums, bytes);
        return NULL;
    }
    bool is_moved = slot->shift.rows || slot->shift.columns;
    if (!is_moved || self->order == BURN_ORDER_IS_FREE) return self->first_sums;
    if (self->order == BURN_ORDER_MATTERS) return self->moved_sums;
    if (number > 1) {
        bool is_repeated = !memcmp(slot->sums, self->moved_sums, bytes);
        self->order = is_repeated ? BURN_ORDER_MATTERS : BURN_ORDER_IS_FREE;
        return self->moved_sums;
    }
    if (!memcmp(slot->sums, self->first_sums, bytes)) {
        self->order = BURN_ORDER_IS_FREE;
        return self->first_sums;
    }
    memcpy(self->moved_sums, slot->sums, bytes);
    return NULL;
}
